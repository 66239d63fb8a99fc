//! The one way of every command into its queue.

use std::panic::Location;

use super::notes::judge;
use crate::error::Result;
use crate::handle::layer::{self, Enqueuing, Work};
use crate::handle::record::Suspects;
use crate::handle::record::promise::{doubt, suspects_of};
use crate::handle::{
    Accesses, Booking, Claims, CommandQueue, DriverCall, Event, Terms, Ticket, Verdict, Visit,
    commands_may_stall, events_may_be_foreign,
};

use crate::sys::{Level, Topic};

/// A [`Command`](super::Command), without its generic parts.
pub(super) struct Submission<'a> {
    pub call: &'static str,
    pub queue: &'a CommandQueue,
    pub blocks: bool,
    /// Whether it may wait for the host by other means than its wait list.
    pub stalls: bool,
    pub work: &'a Work<'a>,
    pub caller: &'static Location<'static>,
    pub accesses: Accesses<'a>,
    pub terms: Terms<'a>,
    pub wants_event: bool,
}

/// What is left to do once the command is in its queue.
struct Submitted {
    event: Event,
    ticket: Ticket,
    /// Whether the driver's call has blocked, and is to be trusted.
    has_waited: bool,
    verdict: Verdict,
}

impl Submission<'_> {
    /// Returns the command's event, if that was wanted.
    pub fn submit(&self, call: DriverCall<'_>) -> Result<Event> {
        self.conclude(self.enqueue(call)?)
    }

    #[inline]
    fn enqueue(&self, call: DriverCall<'_>) -> Result<Submitted> {
        let (queue, waits) = (self.queue, self.terms.events);
        queue.host_ptr(self.call)?;
        if !waits.is_empty() && (self.blocks || events_may_be_foreign()) {
            self.vet()?;
        }
        let promises = suspects_of(waits)?;
        let stalls = self.stalls
            || promises.is_some()
            || commands_may_stall() && waits.iter().any(Event::is_valid);
        let (timeline, is_lone) = (queue.timeline(), queue.is_lone()?);
        // Other threads wait for a visit to end, so one that blocks must not wait for them.
        let is_stalled = timeline.may_be_stalled();
        let may_visit = !(stalls || is_stalled && self.blocks) && self.terms.suspect.is_none();
        let visit =
            may_visit.then(|| Visit::begin(timeline, self.accesses, is_lone && !is_stalled));
        let Some(Some(mut visit)) = visit else { return self.book(stalls, promises, call) };

        // A blocking call "succeeds" without doing anything if an event that it waits on fails.
        let is_marker = matches!(self.work, Work::Marker);
        let has_waited = self.blocks && waits.is_empty() && !is_marker;
        let wants_event = self.wants_event || self.blocks && !has_waited;
        let (ticket, event) = self.enqueuing(self.blocks).issue(waits, wants_event, call)?;
        visit.number = ticket.number;
        if self.wants_event && !is_lone && timeline.is_in_order() {
            self.keep(ticket, &event)?;
        }
        Ok(Submitted { event, ticket, has_waited, verdict: Verdict::default() })
    }

    /// The records are locked meanwhile, so the call must not block.
    fn book(
        &self,
        stalls: bool,
        promises: Option<Suspects>,
        call: DriverCall<'_>,
    ) -> Result<Submitted> {
        let (queue, terms, claims) = (self.queue, &self.terms, Claims::of(self.accesses));
        let (timeline, mut booking) =
            (queue.timeline(), Booking::open(queue, &claims, terms.is_ordered)?);
        if self.blocks && booking.may_stall {
            let (call, caller) = (self.call, layer::caller(self.caller));
            Topic::Order.log_once(Level::Warn, format_args!(
                "{call} at {caller} blocks behind an earlier command on the same memory, which may be \
                 waiting for a user event; if this thread sets that event later, use `unordered`"
            ));
        }
        booking.suspects = Suspects::join(booking.suspects.take(), promises.as_ref());
        let stalls = stalls || booking.may_stall;
        if stalls {
            timeline.before_stall()?;
        }
        // Memory that has changed its queue is likely to do so again, and its event is more exact than a
        // marker.
        let keeps = match timeline.is_in_order() {
            true => stalls || !booking.waits.is_empty() || self.wants_event,
            false => booking.has_memory(),
        };
        let (implied, mut waits) = (booking.waits.len(), std::mem::take(&mut booking.waits));
        for event in terms.events {
            if event.is_valid() && !waits[..implied].contains(event) {
                waits.push(event.try_clone()?);
            }
        }
        let verdict = match &booking.suspects {
            Some(suspects) if self.blocks || terms.verdict.is_some() => {
                judge(queue, suspects, terms.is_ordered, &mut waits)?
            }
            _ => Verdict::default(),
        };
        let wants_event = self.wants_event || self.blocks || keeps;
        let (ticket, event) = self.enqueuing(false).issue(&waits, wants_event, call)?;
        if stalls {
            timeline.stall_at(ticket.number);
        }
        if keeps {
            self.keep(ticket, &event)?;
        }
        booking.commit(ticket, terms.suspect);
        if let Some(promises) = promises.filter(|_| self.wants_event) {
            doubt(&event, promises).inspect_err(|_| _ = self.wait_for(&event))?;
        }
        Ok(Submitted { event, ticket, has_waited: false, verdict })
    }

    /// Waits if the command blocks, and tells of a kernel's failure in what it has read.
    #[inline]
    fn conclude(&self, submitted: Submitted) -> Result<Event> {
        let Submitted { event, ticket, has_waited, verdict } = submitted;
        if !self.blocks {
            if let Some(place) = self.terms.verdict {
                place.set(verdict);
            }
            return Ok(event);
        }
        if !has_waited {
            self.wait_for(&event)?;
        }
        // A write returns once the driver has copied the data, which it may not have stored yet.
        let timeline = self.queue.timeline();
        if timeline.is_in_order() && (!has_waited || self.call.starts_with("clEnqueueRead")) {
            timeline.pass(ticket.covers);
        }
        verdict.check().map(|()| event)
    }

    /// The caller's memory may be gone after this, so the command must have ended even after an error.
    fn wait_for(&self, event: &Event) -> Result<()> {
        event.wait().inspect_err(|_| {
            if !event.has_ended() {
                // If this fails as well, the device is lost.
                let _ = self.queue.finish();
            }
        })
    }

    /// After an error the command has ended, so it needs no record, and uses no memory of the caller's.
    fn keep(&self, ticket: Ticket, event: &Event) -> Result<()> {
        let own = event.try_clone().inspect_err(|_| _ = self.wait_for(event))?;
        self.queue.timeline().keep(ticket, own);
        Ok(())
    }

    #[inline]
    fn enqueuing(&self, blocks: bool) -> Enqueuing<'_> {
        let Submission { call, queue, terms: Terms { is_ordered, .. }, .. } = *self;
        let caller = if layer::are_on() { layer::caller(self.caller) } else { self.caller };
        Enqueuing { call, queue, blocks, is_ordered, work: self.work.clone(), caller }
    }

    /// Refuses events of another context, and gets those of other queues going. Before a blocking call,
    /// also refuses events that have failed, on which PoCL would hang.
    fn vet(&self) -> Result<()> {
        let mut pending = false;
        for event in self.terms.events.iter().filter(|event| event.is_valid()) {
            if events_may_be_foreign() {
                event.prepare_for(self.call, self.queue)?;
            }
            pending |= self.blocks && event.outcome().transpose()?.is_none();
        }
        if pending { self.queue.place()?.context.flush_queues() } else { Ok(()) }
    }
}
