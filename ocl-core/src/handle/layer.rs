//! How the lower floors show what a program does to the debugging modes in `runtime/`.
//!
//! A mode, such as `OCL_CHECK`, is a [`Layer`] between the wrappers and the driver. The environment
//! chooses the layers once, when the first context or queue appears. Without any, a command or a wait
//! pays for one branch, on [`are_on`].

use std::any::Any;
use std::cell::Cell;
use std::ffi::CStr;
use std::ops::Range;
use std::panic::Location;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{CommandQueue, Event, Mem, Program};
use crate::error::Result;
use crate::sys::remember;
use crate::tables::CommandQueueProperties;

/// Makes the driver's call, or has the next layer do so, with this wait list. It works once.
pub(crate) type Enqueue<'a> = &'a mut dyn FnMut(&[Event]) -> Result<Event>;

/// Does the waiting, or has the next layer do so.
pub(crate) type Block<'a> = &'a mut dyn FnMut() -> Result<()>;

/// A layer's own commands and waits go straight to the driver, with `cl!`, so no layer sees them.
pub(crate) trait Layer: Sync {
    /// A queue is about to be created with these flags.
    fn new_queue(&self, _flags: &mut CommandQueueProperties) -> Result<()> {
        Ok(())
    }

    /// Enqueues a command through `next`, and returns the event that stands for it.
    fn command(&self, command: &Enqueuing<'_>, waits: &[Event], next: Enqueue<'_>)
    -> Result<Event>;

    /// The program waits, in `next`. An error goes to the program.
    fn wait(&self, wait: &Wait<'_>, next: Block<'_>) -> Result<()>;

    /// The host, be it the program or this library, has learned that an event has ended.
    fn ended(&self, _event: &Event) {}

    /// The host, be it the program or this library, finishes a queue in `next`.
    fn finish(&self, _queue: &CommandQueue, next: Block<'_>) -> Result<()> {
        next()
    }

    /// The compiler or the linker has just returned.
    fn built(&self, _build: &Build<'_>) {}

    /// A staged transfer has ended with the event `last`. No layer saw its chunks. The times are when
    /// it was asked for, and when the queue had run empty for it.
    fn staged(&self, transfer: &Enqueuing<'_>, last: &Event, times: [Instant; 2]) -> Result<()>;

    /// The event that has the command's times, if the layer gave the program another.
    fn timed_by(&self, _event: &Event) -> Option<Event> {
        None
    }

    /// See [`guard_bytes`].
    fn guard_bytes(&self) -> usize {
        0
    }
}

/// A run of the compiler or the linker.
pub(crate) struct Build<'a> {
    /// The C function.
    pub call: &'static str,
    /// `None` if it failed.
    pub program: Option<&'a Program>,
    pub options: &'a CStr,
    pub began: Instant,
}

impl Build<'_> {
    /// Shows it to the layers.
    pub fn show(self) {
        for layer in all() {
            layer.built(&self);
        }
    }
}

/// A command, as layers see it.
pub(crate) struct Enqueuing<'a> {
    /// The C function.
    pub call: &'static str,
    pub queue: &'a CommandQueue,
    /// Whether the call returns only when the command has ended.
    pub blocks: bool,
    /// Whether it waits for all the commands that its memory makes it depend on.
    pub is_ordered: bool,
    pub work: Work<'a>,
    /// Where the program made the call.
    pub caller: &'static Location<'static>,
}

/// What a command does.
#[derive(Clone)]
pub(crate) enum Work<'a> {
    Launch(Launch<'a>),
    /// A read, write, copy, fill or mapping. A side is `None` unless it is a buffer.
    Transfer {
        from: Option<Span<'a>>,
        to: Option<Span<'a>>,
        bytes: usize,
    },
    /// Ends after its wait list or, without one, after all earlier commands.
    Marker,
    /// A marker that also holds up all later commands.
    Barrier,
    /// May use any memory, or order queues by other means than events.
    Opaque,
    Other,
}

impl Work<'_> {
    /// A transfer in which no buffer takes part.
    #[inline]
    pub fn moving(bytes: usize) -> Self {
        Work::Transfer { from: None, to: None, bytes }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    /// A `Kernel`, which this floor can't name: `Launch::kernel` gives it back.
    pub kernel: &'a dyn Any,
    pub global: &'a [usize],
    pub local: Option<&'a [usize]>,
}

/// The part of a buffer that a transfer uses.
#[derive(Clone)]
pub(crate) struct Span<'a> {
    pub buffer: &'a Mem,
    pub bytes: Range<usize>,
    pub element_bytes: usize,
    /// Whether it is a box, which leaves out some of those bytes.
    pub has_gaps: bool,
}

/// A wait of the program's, other than a blocking command.
pub(crate) struct Wait<'a> {
    pub on: Awaited<'a>,
    /// If not, a poll or a future has just found the event complete.
    pub blocks: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Awaited<'a> {
    Queue(&'a CommandQueue),
    /// Some may be empty.
    Events(&'a [Event]),
}

/// The outermost comes first.
pub(crate) type Layers = Vec<&'static dyn Layer>;

static LAYERS: OnceLock<Layers> = OnceLock::new();
static ARE_ON: AtomicBool = AtomicBool::new(false);

/// Reads the environment, if that hasn't been done.
pub(crate) fn start() -> Result<()> {
    // The one import that points up. `.ci/run floors` knows it.
    let layers = remember(&LAYERS, crate::runtime::layers_from_env)?;
    if !layers.is_empty() {
        ARE_ON.store(true, Ordering::Relaxed);
    }
    Ok(())
}

#[inline(always)]
pub(crate) fn are_on() -> bool {
    ARE_ON.load(Ordering::Relaxed)
}

pub(crate) fn all() -> &'static [&'static dyn Layer] {
    LAYERS.get().map_or(&[], Vec::as_slice)
}

/// How much room a layer wants on each side of memory that kernels get by its address.
pub(crate) fn guard_bytes() -> usize {
    all().iter().fold(0, |most, layer| most.max(layer.guard_bytes()))
}

#[inline]
pub(crate) fn timed_by(event: &Event) -> Option<Event> {
    all().iter().find_map(|layer| layer.timed_by(event))
}

thread_local!(static CALLER: Cell<Option<&'static Location<'static>>> = const { Cell::new(None) });

/// Runs `enqueue`, whose commands count as made by this function's outermost caller. `#[track_caller]`
/// alone doesn't reach through a closure.
#[inline(always)]
#[track_caller]
pub fn on_behalf_of_caller<R>(enqueue: impl FnOnce() -> R) -> R {
    struct Restore(Option<&'static Location<'static>>);
    impl Drop for Restore {
        #[inline(always)]
        fn drop(&mut self) {
            CALLER.set(self.0);
        }
    }
    let outer = Restore(CALLER.get());
    CALLER.set(outer.0.or(Some(Location::caller())));
    enqueue()
}

/// Where the program made the call that has led to the wrapper's, which was made at `own`.
pub(crate) fn caller(own: &'static Location<'static>) -> &'static Location<'static> {
    CALLER.get().unwrap_or(own)
}

thread_local!(static OPERATION: Cell<Option<&'static str>> = const { Cell::new(None) });

/// Runs `enqueue`, whose commands are the steps of a call such as `Array::sum`. Layers name that, since
/// the program knows nothing of its kernels. If one such call makes another, they name the outer.
#[inline(always)]
pub fn as_operation<R>(name: &'static str, enqueue: impl FnOnce() -> R) -> R {
    struct Restore(Option<&'static str>);
    impl Drop for Restore {
        #[inline(always)]
        fn drop(&mut self) {
            OPERATION.set(self.0);
        }
    }
    let outer = Restore(OPERATION.get());
    OPERATION.set(outer.0.or(Some(name)));
    enqueue()
}

/// The call that this thread's commands are the steps of.
#[inline]
pub fn operation() -> Option<&'static str> {
    OPERATION.get()
}

/// Passes a command down through `layers` to `last`.
pub(crate) fn command(
    layers: &[&dyn Layer],
    shown: &Enqueuing<'_>,
    waits: &[Event],
    last: Enqueue<'_>,
) -> Result<Event> {
    let [first, rest @ ..] = layers else { return last(waits) };
    first.command(shown, waits, &mut |waits| command(rest, shown, waits, last))
}

/// Runs `last` inside `around` of each of `layers`.
#[cold]
fn nested(
    layers: &[&dyn Layer],
    around: &dyn Fn(&dyn Layer, Block<'_>) -> Result<()>,
    last: Block<'_>,
) -> Result<()> {
    let [first, rest @ ..] = layers else { return last() };
    around(*first, &mut || nested(rest, around, last))
}

/// Runs `block`, in which the program waits. An event behind a broken promise is an error.
#[inline]
pub(crate) fn wait(on: Awaited<'_>, blocks: bool, block: Block<'_>) -> Result<()> {
    match are_on() {
        true => nested(all(), &|layer, next| layer.wait(&Wait { on, blocks }, next), block),
        false => block(),
    }?;
    match on {
        Awaited::Events(events) => super::record::promise::suspects_of(events).map(drop),
        Awaited::Queue(_) => Ok(()),
    }
}

/// Runs `block`, which finishes the queue.
#[inline]
pub(crate) fn finish(queue: &CommandQueue, block: Block<'_>) -> Result<()> {
    if !are_on() {
        return block();
    }
    nested(all(), &|layer, next| layer.finish(queue, next), block)
}

/// Tells the layers that the host knows these events to have ended.
#[inline]
pub(crate) fn ended(events: &[Event]) {
    #[cold]
    fn tell(events: &[Event]) {
        for event in events.iter().filter(|event| event.is_valid()) {
            all().iter().for_each(|layer| layer.ended(event));
        }
    }
    if are_on() {
        tell(events);
    }
}
