//! Where `OCL_TRACE`'s spans go: into a file, or into the tables that are printed at the exit.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{PathBuf, is_separator};
use std::time::{Duration, Instant};
use std::{fmt, process, thread};

use super::chrome::{Group, Lane, Span};
use super::file::TraceFile;
use super::profiler::Profiler;
use super::table::{Table, Totals};
use crate::error::{Error, Result};

/// This much text is written even if the host never waits.
const BATCH_BYTES: usize = 32 << 10;

pub(super) struct Output {
    pub profiler: Profiler,
    host: Group,
    host_totals: Totals,
    sink: Sink,
}

enum Sink {
    File(TraceFile),
    Tables,
    Closed,
}

impl Output {
    /// For this value of `OCL_TRACE`, with a timeline that starts at `origin`.
    pub fn open(value: &OsStr, origin: Instant) -> Result<Output> {
        let mut profiler = Profiler::new(origin);
        let host = profiler.chrome.group("host");
        let sink = Sink::open(value, &mut profiler.chrome.text)?;
        Ok(Output { profiler, host, host_totals: Totals::default(), sink })
    }

    pub fn on_this_thread(&mut self, span: &Span<'_>) {
        thread_local!(static LANE: Cell<Option<Lane>> = const { Cell::new(None) });
        let chrome = &mut self.profiler.chrome;
        let lane = LANE.get().unwrap_or_else(|| {
            chrome.lane(self.host, thread::current().name().unwrap_or("thread"))
        });
        LANE.set(Some(lane));
        chrome.add_to(lane, span);
        self.host_totals.add(span.name, Duration::from_nanos(span.duration_ns), span.bytes);
    }

    pub fn save_a_full_batch(&mut self) {
        if self.profiler.chrome.text.len() >= BATCH_BYTES {
            self.save();
        }
    }

    /// Brings the file up to date. A full disk ends the trace, and not the program.
    pub fn save(&mut self) {
        let text = &mut self.profiler.chrome.text;
        let Sink::File(file) = &mut self.sink else { return text.clear() };
        if let Err(error) = file.append(text) {
            print(format_args!("OCL_TRACE: the trace ends early: {error}\n"));
            self.sink = Sink::Closed;
        }
    }

    pub fn close(&mut self) {
        self.save();
        match &mut self.sink {
            Sink::File(file) => file.close(),
            Sink::Tables => {
                let (device, host) = (self.profiler.totals.rows(), self.host_totals.rows());
                print(format_args!("{}\n\n{}\n", Table("device", &device), Table("host", &host)));
            }
            Sink::Closed => {}
        }
        self.sink = Sink::Closed;
    }
}

impl Sink {
    /// A file gets `first_text` at once, which shows whether it can be written.
    fn open(value: &OsStr, first_text: &mut String) -> Result<Sink> {
        let path = match value.to_str() {
            Some("table") => return Ok(Sink::Tables),
            Some(word) if !word.contains(|c| c == '.' || is_separator(c)) => {
                let problem =
                    format!("it is `table`, `0` or a path such as `trace.json`, not `{word}`");
                return Err(Error::invalid("OCL_TRACE", problem));
            }
            Some(text) => PathBuf::from(text.replace("%p", &process::id().to_string())),
            None => PathBuf::from(value),
        };
        match TraceFile::create(&path).and_then(|mut file| file.append(first_text).map(|()| file)) {
            Ok(file) => Ok(Sink::File(file)),
            Err(error) => {
                let text = format!("OCL_TRACE: `{}` can't be written: {error}", path.display());
                Err(io::Error::new(error.kind(), text).into())
            }
        }
    }
}

/// Unlike `eprint!`, it never panics, and other processes' lines don't land inside it.
fn print(text: fmt::Arguments<'_>) {
    let _ = io::stderr().write_all(fmt::format(text).as_bytes());
}
