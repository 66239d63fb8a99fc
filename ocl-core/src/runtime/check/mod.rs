//! `OCL_CHECK`: a [`Layer`] that finds faults which a driver lets pass.
//!
//! | File | Finds |
//! |---|---|
//! | `guard.rs` | A kernel's writes outside its memory, and to a `READ_ONLY` buffer |
//! | `history.rs` | A read of a buffer that nothing has written, and races between queues |
//!
//! A fault that is certain fails the call. But what a kernel did is known only once it has run, so
//! `reports.rs` keeps such a finding for a wait that covers the kernel, which `order.rs` can tell.
//!
//! It misses these, besides what docs/debugging.md lists:
//!
//! - A write of the very bytes that were there, or through a `const` pointer to a buffer that isn't `READ_ONLY`.
//! - Overruns of a buffer of 2 GiB or of the device's largest size, and of one that is passed together with an
//!   overlapping sub-buffer or image. The log has a warning for such a buffer.
//! - Reads of the unwritten part of a buffer that is partly written, and races within one out-of-order queue.
//! - Races and unwritten reads where the order or the writes can't be known: behind a user event that is not yet set,
//!   in a buffer whose C handle was taken, and in a context that has used semaphores, command buffers, native kernels
//!   or another API's objects.

mod end;
mod guard;
mod history;
mod order;
mod plan;
mod reports;
mod shadow;
mod tools;

use std::env;
use std::fmt::{self, Display};
use std::panic::Location;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use self::guard::Lane;
use self::order::{Clock, Order, Ticket};
use self::reports::Reports;
use self::tools::Toolbox;
use crate::error::{Error, Result};
use crate::handle::layer::{self, Awaited, Block, Enqueue, Enqueuing, Layer, Wait, Work};
use crate::handle::{CommandQueue, Event};
use crate::sys::lock;

struct Check;

/// The layer, if the environment asks for it.
pub(super) fn from_env() -> Result<Option<&'static dyn Layer>> {
    let value = env::var_os("OCL_CHECK").unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" | "0" => Ok(None),
        "1" => Ok(Some(&Check)),
        other => Err(Error::invalid("OCL_CHECK", format_args!("it is `1` or `0`, not `{other}`"))),
    }
}

/// What is known about one context.
#[derive(Default)]
struct Checker {
    order: Order,
    reports: Reports,
    toolbox: Toolbox,
}

/// A command, as a finding names it.
#[derive(Clone)]
struct Culprit {
    /// "kernel `blur`", the C function, or a call such as `Array::sum`.
    name: Arc<str>,
    caller: &'static Location<'static>,
}

impl Culprit {
    fn new(command: &str, caller: &'static Location<'static>) -> Culprit {
        Culprit { name: layer::operation().unwrap_or(command).into(), caller }
    }

    /// The finding that the command `did` something.
    fn did(&self, did: fmt::Arguments<'_>) -> String {
        format!("{} {did} ({})", self.name, self.place())
    }

    fn place(&self) -> impl Display {
        format!("enqueued at {}:{}", self.caller.file(), self.caller.line())
    }
}

impl Checker {
    fn of(queue: &CommandQueue) -> Result<Arc<Checker>> {
        Ok(queue.place()?.context.local())
    }

    /// `None` if the event is empty, or its context has no handle left.
    fn of_event(event: &Event) -> Option<Arc<Checker>> {
        Some(event.live_context().ok()??.local())
    }

    fn enqueue(
        &self,
        shown: &Enqueuing<'_>,
        waits: &[Event],
        next: Enqueue<'_>,
    ) -> Result<(Event, Ticket)> {
        // A launch is several commands now, and another thread's must not get between them.
        let lane = shown.queue.attachments().get::<Mutex<Lane>>();
        let mut lane = lock(&lane);
        let (ticket, caller) = (self.order.begin(shown, waits)?, shown.caller);
        let uses = match &shown.work {
            Work::Launch(launch) => {
                let culprit = Culprit::new(&launch.kernel().label(), caller);
                let launch = guard::Launch { kernel: launch.kernel(), culprit, ticket: &ticket };
                return Ok((lane.launch(self, shown.queue, &launch, waits, next)?, ticket));
            }
            Work::Transfer { from, to, .. } => {
                history::of_transfer(&Culprit::new(shown.call, caller), from, to)?
            }
            _ => Vec::new(),
        };
        let suspicions = history::judge(&uses, &ticket)?;
        history::record(uses, &ticket);
        // A call that blocks holds up other threads only if it must: if it writes, and they can't be
        // what it is waiting for.
        let writes = matches!(shown.work, Work::Transfer { to: Some(_), .. });
        let _lane = (!shown.blocks || writes && ticket.is_certain).then_some(lane);
        let event = next(waits)?;
        self.reports.suspect(&ticket.stamp, suspicions);
        Ok((event, ticket))
    }
}

impl Layer for Check {
    fn command(&self, shown: &Enqueuing<'_>, waits: &[Event], next: Enqueue<'_>) -> Result<Event> {
        let checker = Checker::of(shown.queue)?;
        checker.reports.catch_up()?;
        let (event, ticket) = checker.enqueue(shown, waits, next)?;
        checker.order.enqueued(&ticket, &event);
        // Staging waits for its turn with a marker, and would drop an error.
        if shown.blocks && !matches!(shown.work, Work::Marker) {
            ticket.clock.learn();
            checker.reports.deliver(&ticket.clock)?;
        }
        Ok(event)
    }

    fn staged(&self, shown: &Enqueuing<'_>, last: &Event, _: [Instant; 2]) -> Result<()> {
        self.command(shown, &[], &mut |_| last.try_clone()).map(drop)
    }

    fn wait(&self, wait: &Wait<'_>, next: Block<'_>) -> Result<()> {
        let (mut checker, mut clock) = (None, Clock::default());
        match wait.on {
            Awaited::Queue(queue) => {
                clock = checker.insert(Checker::of(queue)?).order.of_queue(queue);
            }
            Awaited::Events(events) => {
                for event in events {
                    if let Some(its) = Checker::of_event(event) {
                        clock.join(&checker.insert(its).order.of_event(event));
                    }
                }
            }
        }
        next()?;
        checker.map_or(Ok(()), |checker| checker.reports.deliver(&clock))
    }

    fn ended(&self, event: &Event) {
        if let Some(checker) = Checker::of_event(event) {
            checker.order.of_event(event).learn();
        }
    }

    fn finish(&self, queue: &CommandQueue, next: Block<'_>) -> Result<()> {
        let checker = Checker::of(queue)?;
        let clock = checker.order.of_queue(queue);
        next().map(|()| clock.learn())
    }

    fn timed_by(&self, event: &Event) -> Option<Event> {
        Checker::of_event(event)?.reports.launch_behind(event)
    }

    fn guard_bytes(&self) -> usize {
        guard::GUARD_BYTES
    }
}
