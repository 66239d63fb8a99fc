//! Which commands are sure to have ended before which.
//!
//! The memory's record orders `ocl`'s commands, but an unordered one may also follow another through any
//! chain of wait lists. So here a command has a vector clock: the earlier ones of its queue, and those
//! of its wait list. What has ended is left out, since the timelines know that.
//!
//! In doubt it assumes more order than there is, such as within an out-of-order queue, since that can
//! only miss a fault and never invent one.

use std::mem;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::handle::layer::{Enqueuing, Work};
use crate::handle::{CommandQueue, Event, Timeline};
use crate::sys::{Map, lock};

/// How many events keep their own clock. An older one counts as the last of its queue.
const MAX_EVENTS: usize = 1024;

/// Names a command, as a record does.
#[derive(Clone)]
pub(super) struct Stamp {
    timeline: Arc<Timeline>,
    number: u64,
}

impl Stamp {
    fn has_ended(&self) -> bool {
        self.timeline.has_passed(self.number) || self.number <= self.timeline.awaited.load(SeqCst)
    }

    fn is_beside(&self, other: &Stamp) -> bool {
        self.timeline.id == other.timeline.id
    }
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Stamp) -> bool {
        self.is_beside(other) && self.number == other.number
    }
}

/// A set of commands: all that have ended, and on each queue those up to a last one.
#[derive(Clone, Default)]
pub(super) struct Clock(Vec<Stamp>);

impl Clock {
    pub fn covers(&self, stamp: &Stamp) -> bool {
        stamp.has_ended()
            || self.0.iter().any(|own| own.is_beside(stamp) && own.number >= stamp.number)
    }

    pub fn join(&mut self, other: &Clock) {
        self.0.retain(|stamp| !stamp.has_ended());
        other.0.iter().filter(|stamp| !stamp.has_ended()).for_each(|stamp| self.add(stamp));
    }

    /// The host knows that these commands have ended.
    pub fn learn(&self) {
        for Stamp { timeline, number } in &self.0 {
            timeline.awaited.fetch_max(*number, SeqCst);
        }
    }

    fn add(&mut self, stamp: &Stamp) {
        match self.0.iter_mut().find(|own| own.is_beside(stamp)) {
            Some(own) => own.number = own.number.max(stamp.number),
            None => self.0.push(stamp.clone()),
        }
    }
}

/// A command's place in the order.
pub(super) struct Ticket {
    pub stamp: Stamp,
    /// The command, and all that it follows.
    pub clock: Clock,
    /// Whether that is the whole truth. Behind a user event it is not: the command also follows
    /// whatever the host does before it sets the event. Nor may anybody wait for such a command.
    pub is_certain: bool,
    /// Whether the records have made it follow all that it could race with.
    pub is_ordered: bool,
}

#[derive(Default)]
pub(super) struct Order(Mutex<State>);

#[derive(Default)]
struct State {
    /// By address.
    queues: Map<Clock>,
    /// By address, which no other event can get while this one is held.
    events: Map<(Event, Clock)>,
    /// User events that may be unset, each with a command that waits on it.
    gates: Vec<(Event, Stamp)>,
    /// Whether there has been a command of which we don't know what it uses or follows.
    has_opaque: bool,
}

impl Order {
    pub fn begin(&self, shown: &Enqueuing<'_>, waits: &[Event]) -> Result<Ticket> {
        let (mut clock, mut new_gates) = (Clock::default(), Vec::new());
        for event in waits.iter().filter(|event| event.is_valid()) {
            clock.join(&self.of_event(event));
            if event.queue_address()? == 0 && event.status_code()? > 0 {
                new_gates.push(event.try_clone()?);
            }
        }
        let (queue, mut state) = (shown.queue.as_ptr().addr(), lock(&self.0));
        let timeline = shown.queue.timeline().clone();
        let stamp = Stamp { number: timeline.turnstile.entered(), timeline };
        state.has_opaque |= matches!(shown.work, Work::Opaque);
        // A user event's status is only a number that the driver keeps, so it may be asked here.
        state.gates.retain(|(event, _)| matches!(event.status_code(), Ok(1..)));
        for event in new_gates {
            if !state.gates.iter().any(|(known, at)| *known == event && at.is_beside(&stamp)) {
                state.gates.push((event, stamp.clone()));
            }
        }
        clock.add(&stamp);
        let of_queue = state.queues.get_or_insert_with(queue, Clock::default);
        of_queue.join(&clock);
        let clock = of_queue.clone();
        let is_certain = !state.has_opaque && !state.gates.iter().any(|gate| clock.covers(&gate.1));
        Ok(Ticket { stamp, clock, is_certain, is_ordered: shown.is_ordered })
    }

    pub fn enqueued(&self, ticket: &Ticket, event: &Event) {
        let Ok(held) = event.try_clone() else { return };
        let mut state = lock(&self.0);
        let is_full = state.events.entries().len() == MAX_EVENTS;
        let _released_unlocked = is_full.then(|| {
            for (queue, clock) in mem::take(&mut state.queues).entries() {
                if !clock.0.iter().all(Stamp::has_ended) {
                    state.queues.get_or_insert_with(*queue, || clock.clone());
                }
            }
            mem::take(&mut state.events)
        });
        state.events.get_or_insert_with(event.as_ptr().addr(), || (held, ticket.clock.clone()));
        drop(state);
    }

    pub fn of_queue(&self, queue: &CommandQueue) -> Clock {
        lock(&self.0).queues.get(queue.as_ptr().addr()).cloned().unwrap_or_default()
    }

    pub fn of_event(&self, event: &Event) -> Clock {
        let queue = event.queue_address().unwrap_or(0);
        let state = lock(&self.0);
        match state.events.get(event.as_ptr().addr()) {
            Some((_, clock)) => clock.clone(),
            None => state.queues.get(queue).cloned().unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{create_command_queue, create_context, default_device, finish};

    #[test]
    fn a_queue_for_each_request_leaves_the_clocks_small() -> Result<()> {
        let (device, order) = (default_device()?, Order::default());
        let (context, mut last) = (create_context(None, &[device], None, None)?, [Event::null()]);
        for _ in 0..100 {
            let queue = create_command_queue(&context, device, None)?;
            let marker = queue.marker()?;
            let ticket = order.begin(&Enqueuing::own("a test", &queue, Work::Marker), &last)?;
            order.enqueued(&ticket, &marker);
            assert_eq!(ticket.clock.0.len(), 1);
            finish(&queue)?;
            last = [marker];
        }
        Ok(())
    }
}
