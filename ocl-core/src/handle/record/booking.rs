//! Entering a command in its records, when there is something to decide.

use std::sync::Arc;

use super::uses::{Kind, Use};
use super::{Access, Accesses, Doubts, Mode, State, Suspects, WHOLE};
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Terms, Ticket};
use crate::sys::Locked;

/// A command's accesses, by the address of their record. All threads lock records in that order.
pub(crate) struct Claims(Vec<Access<'static>>);

impl Claims {
    pub fn of(accesses: &impl Accesses) -> Claims {
        let mut claims = Vec::<Access<'_>>::new();
        accesses.each(|access| {
            let address = Arc::as_ptr(&access.record);
            let at = claims.partition_point(|it| Arc::as_ptr(&it.record) <= address);
            claims.insert(at, access.to_static());
        });
        Claims(claims)
    }
}

/// A command's records, locked. If it is dropped without a [`commit`](Self::commit), the command
/// doesn't count.
pub(crate) struct Booking<'c> {
    queue: &'c CommandQueue,
    is_ordered: bool,
    held: Vec<(&'c [Access<'static>], Locked<'c, State>)>,
    /// What the command must wait for.
    pub waits: Vec<Event>,
    /// Whether it, or one of those, may be waiting for the host.
    pub may_stall: bool,
    /// The launches whose failure would spoil what the command reads.
    pub suspects: Option<Suspects>,
}

impl<'c> Booking<'c> {
    /// A command that `stalls` may be waiting for the host.
    pub fn open(
        queue: &'c CommandQueue,
        claims: &'c Claims,
        is_ordered: bool,
        stalls: bool,
    ) -> Result<Self> {
        let (held, waits) = (Vec::new(), Vec::new());
        let mut booking =
            Booking { queue, is_ordered, held, waits, may_stall: stalls, suspects: None };
        for claims in claims.0.chunk_by(|a, b| Arc::ptr_eq(&a.record, &b.record)) {
            let mut state = claims[0].record.lock_alone(claims.iter().any(|it| it.mode.writes()));
            booking.write_zeros(claims, &mut state)?;
            state.uses.drop_passed();
            let State { uses, doubts, .. } = &mut *state;
            uses.drop_ended(&mut |used| booking.wait_for(used, claims, doubts))?;
            for claim in claims.iter().filter(|claim| claim.mode.reads()) {
                booking.suspects = state.doubts.about(&claim.bytes, booking.suspects.take());
            }
            booking.held.push((claims, state));
        }
        Ok(booking)
    }

    pub fn has_memory(&self) -> bool {
        !self.held.is_empty()
    }

    /// Fills new memory, unless the command is sure to overwrite it.
    fn write_zeros(&self, claims: &[Access<'_>], state: &mut State) -> Result<()> {
        let Some(blank) = &state.blank else { return Ok(()) };
        if !self.may_stall
            && claims.iter().any(|claim| claim.mode == Mode::Overwrite && claim.bytes == WHOLE)
            && !claims.iter().any(|claim| claim.mode.reads())
        {
            return Ok(());
        }
        if let Some(number) = blank.fill_on(self.queue)? {
            state.uses.add(Use::new(self.queue.timeline(), number, WHOLE, Kind::Zeros), false);
        }
        state.blank = None;
        Ok(())
    }

    /// Has the command wait for an earlier one if it must. Says whether that was found to have ended.
    fn wait_for(&mut self, used: &Use, claims: &[Access<'_>], doubts: &Doubts) -> Result<bool> {
        let (own, Use { timeline, number, .. }) = (self.queue.timeline(), used);
        // An empty note proves nothing before its launch has ended, so a read follows all its suspects.
        let holds_up = |Access { bytes, mode, .. }: &Access<'_>| {
            used.holds_up(bytes, Kind::of(*mode), self.is_ordered)
                || mode.reads() && used.holds_up(&doubts.around(bytes), Kind::Read, self.is_ordered)
        };
        if used.precedes(own) || !claims.iter().any(holds_up) {
            return Ok(false);
        }
        let event = match timeline.fence(*number) {
            Ok(Some(event)) => event,
            // Behind an event that has failed, a command may never end.
            Err(error) if !error.is_of_ended_command() => return Err(error),
            _ => return Ok(true),
        };
        if !self.waits.contains(&event.0) {
            self.waits.push(event.0.try_clone()?);
            self.may_stall |= timeline.may_be_stalled();
            if timeline.id != own.id {
                timeline.nudge()?;
            }
        }
        Ok(false)
    }

    /// Enters the command, which is now in its queue.
    pub fn commit(self, ticket: Ticket, &Terms { suspect, binds, .. }: &Terms<'_>) {
        let (timeline, suspects) = (self.queue.timeline(), Suspects::join(self.suspects, suspect));
        for (claims, mut state) in self.held {
            state.blank = None;
            for Access { bytes, mode, .. } in claims {
                let mut used = Use::new(timeline, ticket.number, bytes.clone(), Kind::of(*mode));
                used.binds = binds;
                state.uses.add(used, self.is_ordered);
                state.doubts.change(bytes, *mode, suspects.as_ref());
            }
            state.uses.thin_out(self.queue);
            claims[0].record.settle(&mut state, timeline);
        }
    }
}
