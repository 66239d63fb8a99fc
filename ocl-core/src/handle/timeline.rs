//! Numbers a queue's commands, and knows how far they have got.
//!
//! A [record](super::record) names a command by its queue's timeline and its number. That costs no
//! event. Only when something must wait for the command does the timeline find an event for it: the
//! command's own if that was kept, and otherwise a marker, which ends after all that came before it.
//!
//! Behind a command that waits for a user event, a marker could make another queue wait for ever. Such a command
//! therefore gets a marker in front of it.

use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::sync::atomic::{
    AtomicBool, AtomicU64,
    Ordering::{Relaxed, SeqCst},
};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;

use super::waiters::Watched;
use super::{BareQueue, CommandQueue, Event, Object, QueueState, Turnstile, commands_may_stall};
use crate::error::Result;
use crate::sys::lock;

/// With this many events kept, or twice as many as last time, those that have ended are dropped.
const MIN_SWEEP: usize = 32;

pub(crate) struct Timeline {
    /// Never 0, and never used again.
    pub id: u64,
    pub turnstile: Turnstile,
    queue: OnceLock<Weak<Object<QueueState>>>,
    is_in_order: AtomicBool,
    /// All commands up to this number are known to have ended.
    finished: AtomicU64,
    /// As `finished`, by the looser rules of `OCL_CHECK`, which assumes order when in doubt.
    pub awaited: AtomicU64,
    /// The last command that may be waiting for the host.
    stalled_at: AtomicU64,
    kept: Mutex<Kept>,
    has_kept: AtomicBool,
    /// Whether the library must know when the commands end, even if no record asks.
    is_tracked: AtomicBool,
    /// Whether C code may enqueue commands that aren't counted here, on memory that must outlive them.
    is_exposed: AtomicBool,
    /// Set when the last handle has gone, and emptied when the commands have ended.
    tail: OnceLock<Mutex<Option<Arc<Tail>>>>,
}

/// Events by rising number. In order, an event ends after all commands up to its number. Out of order
/// it is that one command's, and a recorded command that has none here has ended.
#[derive(Default)]
struct Kept {
    events: VecDeque<(u64, SharedEvent)>,
    sweep_at: usize,
}

pub(crate) type SharedEvent = Arc<Watched>;

/// A command's place in its timeline.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    /// Counted when the enqueue call returns, so a marker that is enqueued after that follows it.
    pub number: u64,
    /// In order, the last command that is sure to have ended when this one has. That is itself, unless
    /// another thread was enqueuing too.
    pub covers: u64,
}

/// What is left of a queue that has no handle any more.
pub(crate) struct Tail {
    /// It follows all commands. The driver may have refused it.
    pub marker: Option<Event>,
    pub queue: BareQueue,
}

/// Where a timeline's unfinished commands are.
pub(crate) enum Pending {
    Queue(CommandQueue),
    Tail(Arc<Tail>),
}

impl Default for Timeline {
    fn default() -> Timeline {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Timeline {
            id: COUNT.fetch_add(1, Relaxed) + 1,
            turnstile: Turnstile::default(),
            queue: OnceLock::new(),
            is_in_order: true.into(),
            finished: 0.into(),
            awaited: 0.into(),
            stalled_at: 0.into(),
            kept: Mutex::default(),
            has_kept: false.into(),
            is_tracked: false.into(),
            is_exposed: false.into(),
            tail: OnceLock::new(),
        }
    }
}

impl Timeline {
    pub(super) fn attach(&self, queue: &CommandQueue, is_in_order: bool) {
        self.queue.get_or_init(|| Arc::downgrade(&queue.0));
        self.set_in_order(is_in_order);
    }

    pub fn set_in_order(&self, is_in_order: bool) {
        self.is_in_order.store(is_in_order, Relaxed);
    }

    #[inline]
    pub fn is_in_order(&self) -> bool {
        self.is_in_order.load(Relaxed)
    }

    /// The number of the last command whose enqueue call has returned.
    #[inline]
    pub fn last(&self) -> u64 {
        self.turnstile.left()
    }

    /// Whether the command is known to have ended, without asking the driver.
    #[inline]
    pub fn has_passed(&self, number: u64) -> bool {
        number <= self.finished.load(SeqCst)
    }

    pub fn is_idle(&self) -> bool {
        self.has_passed(self.last())
    }

    /// Notes that all commands up to this number have ended.
    #[inline]
    pub fn pass(&self, number: u64) {
        self.finished.fetch_max(number, SeqCst);
        if self.has_kept.load(SeqCst) {
            self.forget(|events| {
                events.drain(..events.partition_point(|kept| kept.0 <= number)).collect()
            });
        }
    }

    /// Notes a command that may wait for the host, such as for a user event.
    pub fn stall_at(&self, number: u64) {
        self.stalled_at.fetch_max(number, SeqCst);
    }

    /// Whether a new command could be held up until the host does something.
    #[inline]
    pub fn may_be_stalled(&self) -> bool {
        commands_may_stall() && !self.has_passed(self.stalled_at.load(SeqCst))
    }

    /// Keeps a command's event, for whoever will have to wait for it.
    pub fn keep(&self, ticket: Ticket, event: Event) -> SharedEvent {
        let number = if self.is_in_order() { ticket.covers } else { ticket.number };
        let event = Arc::new(Watched(ManuallyDrop::new(event)));
        let mut kept = lock(&self.kept);
        let at = kept.events.partition_point(|kept| kept.0 <= number);
        kept.events.insert(at, (number, event.clone()));
        self.has_kept.store(true, SeqCst);
        if kept.events.len() >= kept.sweep_at.max(MIN_SWEEP) {
            kept.sweep_at = 2 * kept.events.len();
            let all = kept.events.clone();
            drop(kept);
            self.sweep(&all);
        }
        event
    }

    fn sweep(&self, all: &VecDeque<(u64, SharedEvent)>) {
        for (number, event) in all.iter().rev() {
            if self.outcome(*number, event).is_some() && self.has_passed(*number) {
                break;
            }
        }
        let mut kept = lock(&self.kept);
        kept.sweep_at = 2 * kept.events.len();
    }

    /// Asks the driver about a kept event, and drops it if it has ended.
    fn outcome(&self, number: u64, event: &SharedEvent) -> Option<Result<()>> {
        let outcome = event.0.outcome()?;
        if outcome.is_ok() && self.is_in_order() {
            self.pass(number);
        } else if outcome.is_ok() || matches!(event.0.status_code(), Ok(..=0)) {
            self.forget(|events| {
                let first = events.partition_point(|kept| kept.0 < number);
                let at = events.range(first..).position(|kept| Arc::ptr_eq(&kept.1, event));
                at.and_then(|at| events.remove(first + at)).into_iter().collect()
            });
        }
        Some(outcome)
    }

    /// Releases the events that `take` removes, outside the lock.
    fn forget(
        &self,
        take: impl FnOnce(&mut VecDeque<(u64, SharedEvent)>) -> Vec<(u64, SharedEvent)>,
    ) {
        let mut kept = lock(&self.kept);
        let taken = take(&mut kept.events);
        self.has_kept.store(!kept.events.is_empty(), SeqCst);
        drop(kept);
        drop(taken);
    }

    fn kept_for(&self, number: u64) -> Option<(u64, SharedEvent)> {
        let events = &lock(&self.kept).events;
        let next = events.get(events.partition_point(|kept| kept.0 < number));
        next.filter(|kept| kept.0 == number || self.is_in_order()).cloned()
    }

    /// The kept events of the commands from this number on.
    #[inline]
    pub fn kept_since(&self, number: u64) -> Vec<SharedEvent> {
        let events = &lock(&self.kept).events;
        let first = events.partition_point(|kept| kept.0 < number);
        events.range(first..).map(|kept| kept.1.clone()).collect()
    }

    /// Whether a recorded command has ended, as far as can be told without a marker.
    pub fn has_ended(&self, number: u64) -> bool {
        self.has_passed(number)
            || match self.kept_for(number) {
                Some((at, event)) => matches!(self.outcome(at, &event), Some(Ok(()))),
                None => !self.is_in_order(),
            }
    }

    /// An event that ends after a recorded command, or `None` if that has ended.
    ///
    /// It fails if the event has. The command may then still be running, since a marker fails as soon
    /// as one command before it does.
    pub fn fence(&self, number: u64) -> Result<Option<SharedEvent>> {
        let (at, event) = match self.kept_for(number) {
            Some(kept) if !self.has_passed(number) => kept,
            None if self.is_in_order() && !self.has_passed(number) => match self.mark()? {
                Some(marked) => marked,
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        self.outcome(at, &event).map_or(Ok(Some(event)), |outcome| outcome.map(|()| None))
    }

    /// Keeps an event that follows all commands so far.
    fn mark(&self) -> Result<Option<(u64, SharedEvent)>> {
        let (ticket, event) = match self.pending() {
            None => return Ok(None),
            Some(Pending::Queue(queue)) => queue.counted_marker(&[])?,
            Some(Pending::Tail(tail)) => match &tail.marker {
                Some(marker) => {
                    (Ticket { number: u64::MAX, covers: u64::MAX }, marker.try_clone()?)
                }
                None => return tail.queue.finish().map(|()| self.drop_tail()).map(|()| None),
            },
        };
        Ok(Some((ticket.covers, self.keep(ticket, event))))
    }

    /// Comes before a command that may stall. A marker behind that command would stall too, and so
    /// would whatever waits for an earlier one by way of it.
    pub fn before_stall(&self) -> Result<()> {
        if self.is_in_order() && !self.is_idle() && self.kept_for(self.last()).is_none() {
            self.mark()?;
        }
        Ok(())
    }

    /// `None` if the queue has no handle, and its commands have ended.
    pub fn pending(&self) -> Option<Pending> {
        if let Some(queue) = self.queue.get()?.upgrade() {
            return Some(Pending::Queue(CommandQueue(queue)));
        }
        loop {
            match self.closed() {
                Some(tail) => return tail.map(Pending::Tail),
                // Another thread is closing the queue right now.
                None => thread::yield_now(),
            }
        }
    }

    /// Sends the commands to the device, for another queue that waits for one.
    pub fn nudge(&self) -> Result<()> {
        match self.pending() {
            Some(Pending::Queue(queue)) => queue.nudge(),
            // Closing has flushed it.
            _ => Ok(()),
        }
    }

    pub fn track(&self) {
        self.is_tracked.store(true, SeqCst);
    }

    #[inline]
    pub fn expose(&self) {
        self.is_exposed.store(true, Relaxed);
    }

    /// Whether someone must outlast the commands, given whether a record names any.
    pub(super) fn needs_tail(&self, is_recorded: bool) -> bool {
        self.is_exposed.load(SeqCst)
            || (is_recorded || self.is_tracked.load(SeqCst)) && !self.is_idle()
    }

    pub(super) fn close(&self, tail: Option<Arc<Tail>>) {
        if tail.is_none() {
            self.pass(u64::MAX);
        }
        self.tail.get_or_init(|| Mutex::new(tail));
    }

    /// `None` while the queue has a handle, and for a moment longer.
    pub fn closed(&self) -> Option<Option<Arc<Tail>>> {
        self.tail.get().map(|tail| lock(tail).clone())
    }

    /// Lets go of the driver's queue, whose commands have ended.
    pub fn drop_tail(&self) {
        self.pass(u64::MAX);
        let tail = self.tail.get().and_then(|tail| lock(tail).take());
        drop(tail);
    }
}
