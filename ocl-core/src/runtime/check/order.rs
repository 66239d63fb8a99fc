//! Which commands are sure to have ended before which.
//!
//! A command follows the earlier ones of its queue, those of its wait list, and all that the host
//! knows to have ended. That is a vector clock. In doubt it assumes more order than there is, such as
//! within an out-of-order queue, since that can only miss a fault and never invent one.

use std::mem;
use std::sync::Mutex;

use crate::error::Result;
use crate::handle::layer::{Shown, Work};
use crate::handle::{CommandQueue, Event};
use crate::sys::{Map, lock};

/// How many events keep their own clock. An older one counts as the last of its queue.
const MAX_EVENTS: usize = 1024;

/// Names a command: the address of its queue, and a number that rises.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    queue: usize,
    number: u64,
}

/// A set of commands: the last of each queue, which stands for the earlier ones too.
#[derive(Clone, Default)]
pub(super) struct Clock(Vec<Stamp>);

impl Clock {
    pub fn covers(&self, stamp: Stamp) -> bool {
        self.0.iter().any(|own| own.queue == stamp.queue && own.number >= stamp.number)
    }

    pub fn join(&mut self, other: &Clock) {
        for &stamp in &other.0 {
            self.add(stamp);
        }
    }

    fn add(&mut self, stamp: Stamp) {
        match self.0.iter_mut().find(|own| own.queue == stamp.queue) {
            Some(own) => own.number = own.number.max(stamp.number),
            None => self.0.push(stamp),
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
}

#[derive(Default)]
pub(super) struct Order(Mutex<State>);

#[derive(Default)]
struct State {
    commands: u64,
    host: Clock,
    queues: Map<Clock>,
    /// By address, which no other event can get while this one is held.
    events: Map<(Event, Clock)>,
    /// User events that may be unset, each with a command that waits on it.
    gates: Vec<(Event, Stamp)>,
    /// Whether there has been a command of which we don't know what it uses or follows.
    has_opaque: bool,
}

impl Order {
    pub fn begin(&self, shown: &Shown<'_>, waits: &[Event]) -> Result<Ticket> {
        let (mut clock, mut new_gates) = (Clock::default(), Vec::new());
        for event in waits.iter().filter(|event| event.is_valid()) {
            clock.join(&self.of_event(event));
            if event.queue_address()? == 0 && event.status_code()? > 0 {
                new_gates.push(event.try_clone()?);
            }
        }
        let (queue, mut state) = (shown.queue.as_ptr().addr(), lock(&self.0));
        state.commands += 1;
        let stamp = Stamp { queue, number: state.commands };
        state.has_opaque |= matches!(shown.work, Work::Opaque);
        // A user event's status is only a number that the driver keeps, so it may be asked here.
        state.gates.retain(|(event, _)| matches!(event.status_code(), Ok(1..)));
        for event in new_gates {
            if !state.gates.iter().any(|(known, at)| *known == event && at.queue == queue) {
                state.gates.push((event, stamp));
            }
        }
        clock.add(stamp);
        clock.join(&state.host);
        let of_queue = state.queues.get_or_insert_with(queue, Clock::default);
        of_queue.join(&clock);
        let clock = of_queue.clone();
        let is_certain = !state.has_opaque && !state.gates.iter().any(|gate| clock.covers(gate.1));
        Ok(Ticket { stamp, clock, is_certain })
    }

    pub fn enqueued(&self, ticket: &Ticket, event: &Event) {
        let Ok(held) = event.try_clone() else { return };
        let mut state = lock(&self.0);
        let is_full = state.events.entries().len() == MAX_EVENTS;
        let _released_unlocked = is_full.then(|| mem::take(&mut state.events));
        state.events.get_or_insert_with(event.as_ptr().addr(), || (held, ticket.clock.clone()));
        drop(state);
    }

    /// The host knows that these commands have ended.
    pub fn learn(&self, clock: &Clock) {
        lock(&self.0).host.join(clock);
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
