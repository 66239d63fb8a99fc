//! The one way of every command into its queue.
//!
//! On one queue, a command is one driver call, with no allocation and no lock, which tests/mock/hot_path.rs counts.
//! These cases cost more:
//!
//! | Case | Extra cost |
//! |---|---|
//! | A wait list, once the process has had two queues or two contexts | A query for each event; for one of another queue, a lock and a flush |
//! | A blocking command with a wait list | An event, and queries that tell whether the command really ran |
//! | Memory on another queue than last time | A lock for each record. If a command there is pending: a marker or its event, a flush, and an event of its own |
//! | A part of a buffer, in a context with several queues | A lock for each record, and for a blocking command an event |
//! | Data with suspects | A lock for each record, and for a read by the host a read of their slots |
//! | An out-of-order queue | Those locks, and an event |
//! | A wait list, while a user event is unset | Those locks, an event, and perhaps a marker |
//! | Another thread is in a blocking transfer of the memory, one of the two writes, and this command needs a lock | A wait for it |
//! | An argument replaces the last handle of a buffer | A lock, and the buffer's release |
//! | A kernel's first launch with new sizes of local memory | A query |
//! | Another thread is in a staged transfer on the queue | A wait for it |

use super::notes::{hear_own, judge};
use crate::driver::Gate;
use crate::error::Result;
use crate::handle::layer::{self, Enqueuing, Span, Work};
use crate::handle::record::Suspects;
use crate::handle::record::promise::{doubt, suspects_of};
use crate::handle::{
    Access, Accesses, Booking, Claims, DriverCall, Event, Mode, Terms, Ticket, Verdict, Visit,
    commands_may_stall, events_may_be_foreign,
};

use crate::sys::{Level, Topic};

/// A [`Command`](super::Command), without its generic parts.
pub(super) struct Submission<'a> {
    pub shown: Enqueuing<'a>,
    /// Whether it may wait for the host by other means than its wait list.
    pub stalls: bool,
    /// Its memory, besides the spans and the kernel of its work.
    pub others: &'a [Access<'a>],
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

impl Accesses for Submission<'_> {
    #[inline]
    fn each(&self, mut visit: impl FnMut(&Access<'_>)) {
        match (self.terms.accesses, &self.shown.work) {
            (Some(declared), _) => return declared.iter().for_each(visit),
            (_, Work::Launch(launch)) => return launch.kernel().each_access(visit),
            (_, Work::Transfer { from, to, .. }) => {
                if let Some(Span { buffer, bytes, .. }) = from {
                    visit(&buffer.access(bytes.clone(), Mode::Read));
                }
                if let Some(Span { buffer, bytes, has_gaps, .. }) = to {
                    let mode = if *has_gaps { Mode::Write } else { Mode::Overwrite };
                    visit(&buffer.access(bytes.clone(), mode));
                }
            }
            _ => {}
        }
        self.others.iter().for_each(visit);
    }

    #[inline]
    fn binds(&self) -> bool {
        self.terms.binds
    }
}

impl Submission<'_> {
    /// Returns the command's event, if that was wanted.
    pub fn submit(&self, call: DriverCall<'_>) -> Result<Event> {
        self.conclude(self.enqueue(call)?)
    }

    #[inline]
    fn enqueue(&self, call: DriverCall<'_>) -> Result<Submitted> {
        let (queue, waits) = (self.shown.queue, self.terms.events);
        queue.host_ptr(self.shown.call)?;
        if !waits.is_empty() && (self.shown.blocks || events_may_be_foreign()) {
            self.vet()?;
        }
        let promises = suspects_of(waits)?;
        let stalls = self.stalls
            || promises.is_some()
            || commands_may_stall() && waits.iter().any(Event::is_valid);
        let (timeline, is_lone) = (queue.timeline(), queue.is_lone()?);
        // Other threads wait for a visit to end, so one that blocks must not wait for them.
        let is_stalled = timeline.may_be_stalled();
        let may_visit =
            !(stalls || is_stalled && self.shown.blocks) && self.terms.suspect.is_none();
        // A blocking call "succeeds" without doing anything if an event that it waits on fails.
        let has_waited = self.shown.blocks
            && waits.is_empty()
            && !matches!(self.shown.work, Work::Marker)
            && !queue.quirks()?.finishes_early;
        let may_widen = is_lone && !is_stalled;
        let visit = may_visit.then(|| Visit::begin(timeline, self, has_waited, may_widen));
        let visit = match visit {
            Some(None) if has_waited => self.visit_once_heard(may_widen)?,
            _ => visit.flatten(),
        };
        let Some(mut visit) = visit else { return self.book(stalls, promises, call) };

        let wants_event = self.wants_event || self.shown.blocks && !has_waited;
        let (ticket, event) = self.shown.issue(waits, wants_event, call)?;
        visit.number = ticket.number;
        if self.wants_event && !is_lone && timeline.is_in_order() {
            self.keep(ticket, &event)?;
        }
        Ok(Submitted { event, ticket, has_waited, verdict: Verdict::default() })
    }

    /// A blocking read of memory that is in doubt can visit it if the suspects prove innocent.
    #[inline(never)]
    fn visit_once_heard(&self, may_widen: bool) -> Result<Option<Visit<'_, Self>>> {
        let (queue, mut suspects) = (self.shown.queue, None);
        self.each(|access| suspects = Suspects::join(suspects.take(), access.suspects().as_ref()));
        let Some(suspects) = suspects else { return Ok(None) };
        hear_own(queue, &suspects)?;
        Ok(Visit::begin(queue.timeline(), self, true, may_widen))
    }

    /// The records are locked meanwhile, so the call must not block.
    #[inline(never)]
    fn book(
        &self,
        stalls: bool,
        promises: Option<Suspects>,
        call: DriverCall<'_>,
    ) -> Result<Submitted> {
        let (queue, terms, claims) = (self.shown.queue, &self.terms, Claims::of(self));
        let (timeline, mut booking) =
            (queue.timeline(), Booking::open(queue, &claims, terms.is_ordered, stalls)?);
        if self.shown.blocks && booking.may_stall && !booking.waits.is_empty() {
            let (call, caller) = (self.shown.call, layer::caller(self.shown.caller));
            Topic::Order.log_once(Level::Warn, format_args!(
                "{call} at {caller} blocks behind an earlier command on the same memory, which may be \
                 waiting for a user event; if this thread sets that event later, use `unordered`"
            ));
        }
        booking.suspects = Suspects::join(booking.suspects.take(), promises.as_ref());
        let stalls = booking.may_stall;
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
            Some(suspects) if self.shown.blocks || terms.verdict.is_some() => {
                judge(queue, suspects, terms.is_ordered, &mut waits)?
            }
            _ => Verdict::default(),
        };
        let wants_event = self.wants_event || self.shown.blocks || keeps;
        let (ticket, event) =
            Enqueuing { blocks: false, work: self.shown.work.clone(), ..self.shown }
                .issue(&waits, wants_event, call)?;
        if stalls {
            timeline.stall_at(ticket.number);
        }
        if keeps {
            self.keep(ticket, &event)?;
        }
        booking.commit(ticket, terms);
        if let Some(promises) = promises.filter(|_| self.wants_event) {
            doubt(&event, promises).inspect_err(|_| _ = self.wait_for(&event))?;
        }
        Ok(Submitted { event, ticket, has_waited: false, verdict })
    }

    /// Waits if the command blocks, and tells of a kernel's failure in what it has read.
    #[inline]
    fn conclude(&self, submitted: Submitted) -> Result<Event> {
        let Submitted { event, ticket, has_waited, verdict } = submitted;
        if !self.shown.blocks {
            if let Some(place) = self.terms.verdict {
                place.set(verdict);
            }
            return Ok(event);
        }
        if !has_waited {
            self.wait_for(&event)?;
        }
        // A write returns once the driver has copied the data, which it may not have stored yet.
        let timeline = self.shown.queue.timeline();
        if timeline.is_in_order() && (!has_waited || self.shown.call.starts_with("clEnqueueRead")) {
            timeline.pass(ticket.covers);
        }
        verdict.check().map(|()| event)
    }

    /// The caller's memory may be gone after this, so the command must have ended even after an error.
    #[inline(never)]
    fn wait_for(&self, event: &Event) -> Result<()> {
        event.wait().inspect_err(|_| {
            if !event.has_ended() {
                // If this fails as well, the device is lost.
                let _ = self.shown.queue.finish();
            }
        })
    }

    /// After an error the command has ended, so it needs no record, and uses no memory of the caller's.
    #[inline(never)]
    fn keep(&self, ticket: Ticket, event: &Event) -> Result<()> {
        let own = event.try_clone().inspect_err(|_| _ = self.wait_for(event))?;
        self.shown.queue.timeline().keep(ticket, own);
        Ok(())
    }

    /// Refuses events of another context, and gets those of other queues going. Before a blocking call,
    /// also refuses events that have failed, on which PoCL would hang.
    #[inline(never)]
    fn vet(&self) -> Result<()> {
        let mut pending = false;
        for event in self.terms.events.iter().filter(|event| event.is_valid()) {
            if events_may_be_foreign() {
                event.prepare_for(self.shown.call, self.shown.queue)?;
            }
            pending |= self.shown.blocks && event.outcome().transpose()?.is_none();
        }
        if pending { self.shown.queue.place()?.context.flush_queues() } else { Ok(()) }
    }
}
