//! The profiler, and its two users.
//!
//! `profiler` puts commands on one `clock`, and writes a timeline (`chrome`) and a `table`. `report`
//! feeds it the commands that a program has picked. The rest is `OCL_TRACE`: a [`Layer`] that feeds
//! it every command, build and wait.
//!
//! For that, each queue is made with profiling, and each command's event is kept until the command
//! has ended. No thread watches them: they are collected whenever the program enqueues or waits.

mod chrome;
mod clock;
mod collect;
mod exit;
mod file;
mod output;
mod profiler;
mod recorder;
pub(crate) mod report;
pub(crate) mod table;

use std::env;
use std::ffi::OsString;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use self::chrome::{Notes, Span};
use self::output::Output;
use self::profiler::Label;
use self::recorder::{Pending, Recorder, key};
use crate::error::Result;
use crate::handle::layer::{self, Awaited, Block, Build, Enqueue, Enqueuing, Layer, Wait, Work};
use crate::handle::{CommandQueue, Event, Origin};
use crate::sys::lock;
use crate::tables::CommandQueueProperties;

/// `None` until the output is open.
static RECORDER: Mutex<Option<Recorder>> = Mutex::new(None);

struct Trace {
    value: OsString,
    origin: Instant,
}

/// The layer, if the environment asks for it.
pub(super) fn from_env() -> Option<&'static dyn Layer> {
    static TRACE: OnceLock<Trace> = OnceLock::new();
    let value = env::var_os("OCL_TRACE")?;
    if value.is_empty() || value == "0" {
        return None;
    }
    let trace = TRACE.get_or_init(|| Trace { value, origin: Instant::now() });
    // Builds may come before the first queue, which reports any error.
    let _ = trace.open();
    Some(trace)
}

impl Trace {
    fn open(&self) -> Result<()> {
        let mut recorder = lock(&RECORDER);
        if recorder.is_none() {
            *recorder = Some(Recorder::new(Output::open(&self.value, self.origin)?));
            exit::close_at_exit();
        }
        Ok(())
    }

    /// Gives the queue a track, unless it has one.
    fn follow(&self, queue: &CommandQueue) -> Result<()> {
        if matches!(&*lock(&RECORDER), Some(it) if it.tracks.get(key(queue)).is_some()) {
            return Ok(());
        }
        self.open()?;
        let device = queue.place()?.device;
        let name = device.label();
        // If it is dropped while busy, the library then learns when its commands end.
        queue.timeline().track();
        if let Some(recorder) = &mut *lock(&RECORDER) {
            if recorder.add_queue(queue, device, &name) {
                exit::close_at_exit();
            }
        }
        Ok(())
    }
}

impl Layer for Trace {
    fn new_queue(&self, flags: &mut CommandQueueProperties) -> Result<()> {
        if !flags.contains(CommandQueueProperties::ON_DEVICE) {
            *flags |= CommandQueueProperties::PROFILING_ENABLE;
        }
        self.open()
    }

    fn command(&self, shown: &Enqueuing<'_>, waits: &[Event], next: Enqueue<'_>) -> Result<Event> {
        self.follow(shown.queue)?;
        let (name, bytes, notes) = describe(shown);
        let wait = if shown.blocks { Some(format!("wait for {name}")) } else { None };
        if shown.blocks {
            save();
        }
        let enqueued = Instant::now();
        let outcome = next(waits);
        if let Some(wait) = &wait {
            waited(enqueued, wait, &caller(shown));
        }
        let key = key(shown.queue);
        if let Ok(event) = &outcome {
            let event = Pending::watch(event);
            collect::later(key, Pending { event, label: Label { name, bytes, notes, enqueued } });
        }
        if shown.blocks {
            collect::all();
            save();
        }
        outcome
    }

    fn wait(&self, wait: &Wait<'_>, next: Block<'_>) -> Result<()> {
        // The program may never come back.
        save();
        let began = Instant::now();
        let outcome = next();
        if wait.blocks {
            let name = match wait.on {
                Awaited::Queue(_) => "wait for a queue",
                Awaited::Events(_) => "wait for events",
            };
            waited(began, name, &Notes::default());
        }
        collect::all();
        save();
        outcome
    }

    fn ended(&self, _: &Event) {
        collect::all();
    }

    fn finish(&self, _: &CommandQueue, next: Block<'_>) -> Result<()> {
        let outcome = next();
        collect::all();
        outcome
    }

    fn staged(&self, shown: &Enqueuing<'_>, _: &Event, [asked, began]: [Instant; 2]) -> Result<()> {
        let (name, bytes, notes) = describe(shown);
        let name = format!("{name} (staged)");
        if let Some(recorder) = &mut *lock(&RECORDER) {
            let span = recorder.output.profiler.since(began, "command", &name, &notes);
            recorder.record_span(key(shown.queue), &Span { bytes, ..span });
        }
        waited(asked, &format!("wait for {name}"), &notes);
        save();
        Ok(())
    }

    fn built(&self, build: &Build<'_>) {
        let (took, mut notes) = (build.began.elapsed(), Notes::default());
        let step = match (build.call, build.program) {
            ("clCompileProgram", _) => "compile",
            ("clLinkProgram", _) => "link",
            (_, Some(program)) if program.0.state.origin == Origin::Binary => "build from a binary",
            _ => "build",
        };
        let name = format!("{step}{}", if build.program.is_some() { "" } else { " (failed)" });
        notes.text("options", &build.options.to_string_lossy());
        if let Some(program) = build.program {
            if let Ok(kernels) = program.kernel_names() {
                notes.text("kernels", &kernels);
            }
        }
        if let Some(recorder) = &mut *lock(&RECORDER) {
            let span = recorder.output.profiler.since(build.began, "build", &name, &notes);
            recorder.output.on_this_thread(&Span { duration_ns: took.as_nanos() as u64, ..span });
            recorder.output.save();
        }
    }
}

/// The command's name, bytes and notes.
fn describe(shown: &Enqueuing<'_>) -> (String, Option<u64>, Notes) {
    let mut notes = caller(shown);
    let (name, bytes) = match &shown.work {
        Work::Launch(launch) => {
            notes.sizes("global", launch.global);
            if let Some(local) = launch.local {
                notes.sizes("local", local);
            }
            let kernel = launch.kernel().function_name().unwrap_or_default();
            let Some(call) = layer::operation() else {
                return (kernel, None, notes);
            };
            notes.text("kernel", &kernel);
            let (file, line) = (shown.caller.file(), shown.caller.line());
            return (format!("{call} at {file}:{line}"), None, notes);
        }
        Work::Transfer { bytes, .. } => (name_of(shown.call), Some(*bytes as u64)),
        // One may stand in for a command that has nothing to do, whose `call` it has.
        Work::Marker => ("Marker", None),
        Work::Barrier => ("Barrier", None),
        _ => (name_of(shown.call), None),
    };
    (name.to_owned(), bytes, notes)
}

fn name_of(call: &str) -> &str {
    call.strip_prefix("clEnqueue").unwrap_or(call)
}

fn caller(shown: &Enqueuing<'_>) -> Notes {
    let mut notes = Notes::default();
    notes.text("at", &format!("{}:{}", shown.caller.file(), shown.caller.line()));
    notes
}

/// Records that this thread has waited since `began`.
fn waited(began: Instant, name: &str, notes: &Notes) {
    if let Some(recorder) = &mut *lock(&RECORDER) {
        let span = recorder.output.profiler.since(began, "wait", name, notes);
        recorder.output.on_this_thread(&span);
    }
}

fn save() {
    if let Some(recorder) = &mut *lock(&RECORDER) {
        recorder.output.save();
    }
}
