//! Where spans go: into a file, or into the totals that are printed at the exit.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{PathBuf, is_separator};
use std::time::Duration;
use std::{fmt, process, thread};

use super::chrome::{Chrome, Group, Lane, Lanes, Span};
use super::file::TraceFile;
use super::table::{Table, Total};
use crate::error::{Error, Result};

/// This much text is written even if the host never waits.
const BATCH_BYTES: usize = 32 << 10;

pub(super) struct Output {
    chrome: Chrome,
    host: Group,
    sink: Sink,
}

enum Sink {
    File(TraceFile),
    /// Each is in the order of names.
    Tables {
        device: Vec<Total>,
        host: Vec<Total>,
    },
    Closed,
}

impl Output {
    /// For this value of `OCL_TRACE`.
    pub fn open(value: &OsStr) -> Result<Output> {
        let mut chrome = Chrome::begin();
        let host = chrome.group("host");
        let path = match value.to_str() {
            Some("table") => {
                let sink = Sink::Tables { device: Vec::new(), host: Vec::new() };
                return Ok(Output { chrome, host, sink });
            }
            Some(word) if !word.contains(|c| c == '.' || is_separator(c)) => {
                let problem =
                    format!("it is `table`, `0` or a path such as `trace.json`, not `{word}`");
                return Err(Error::invalid("OCL_TRACE", problem));
            }
            Some(text) => PathBuf::from(text.replace("%p", &process::id().to_string())),
            None => PathBuf::from(value),
        };
        let file = TraceFile::create(&path);
        match file.and_then(|mut file| file.append(&mut chrome.text).map(|()| file)) {
            Ok(file) => Ok(Output { chrome, host, sink: Sink::File(file) }),
            Err(error) => {
                let text = format!("OCL_TRACE: `{}` can't be written: {error}", path.display());
                Err(io::Error::new(error.kind(), text).into())
            }
        }
    }

    pub fn device(&mut self, name: &str) -> Group {
        self.chrome.group(name)
    }

    pub fn on_queue(&mut self, lanes: &mut Lanes, span: &Span<'_>) {
        match &mut self.sink {
            Sink::File(_) => self.chrome.add(lanes, span),
            Sink::Tables { device, .. } => count(device, span),
            Sink::Closed => {}
        }
        if self.chrome.text.len() >= BATCH_BYTES {
            self.save();
        }
    }

    pub fn on_this_thread(&mut self, span: &Span<'_>) {
        thread_local!(static LANE: Cell<Option<Lane>> = const { Cell::new(None) });
        match &mut self.sink {
            Sink::File(_) => {
                let lane = LANE.get().unwrap_or_else(|| {
                    self.chrome.lane(self.host, thread::current().name().unwrap_or("thread"))
                });
                LANE.set(Some(lane));
                self.chrome.add_to(lane, span);
            }
            Sink::Tables { host, .. } => count(host, span),
            Sink::Closed => {}
        }
    }

    /// Brings the file up to date. A full disk ends the trace, and not the program.
    pub fn save(&mut self) {
        let Sink::File(file) = &mut self.sink else { return self.chrome.text.clear() };
        if let Err(error) = file.append(&mut self.chrome.text) {
            print(format_args!("OCL_TRACE: the trace ends early: {error}\n"));
            self.sink = Sink::Closed;
        }
    }

    pub fn close(&mut self) {
        self.save();
        match &mut self.sink {
            Sink::File(file) => file.close(),
            Sink::Tables { device, host } => {
                let (device, host) = (costliest_first(device), costliest_first(host));
                print(format_args!("{}\n\n{}\n", Table("device", device), Table("host", host)));
            }
            Sink::Closed => {}
        }
        self.sink = Sink::Closed;
    }
}

/// There are only as many names as kernels and kinds of command, so a list will do.
fn count(totals: &mut Vec<Total>, span: &Span<'_>) {
    let index = totals.partition_point(|total| total.name.as_str() < span.name);
    if index == totals.len() || totals[index].name != span.name {
        totals.insert(index, Total::new(span.name));
    }
    totals[index].add(Duration::from_nanos(span.duration_ns), span.bytes);
}

/// By hand, since the standard sort would add to every user's build.
fn costliest_first(totals: &mut [Total]) -> &[Total] {
    for mut index in 1..totals.len() {
        while index > 0 && totals[index - 1].time < totals[index].time {
            totals.swap(index - 1, index);
            index -= 1;
        }
    }
    totals
}

/// Unlike `eprint!`, it never panics, and other processes' lines don't land inside it.
fn print(text: fmt::Arguments<'_>) {
    let _ = io::stderr().write_all(fmt::format(text).as_bytes());
}
