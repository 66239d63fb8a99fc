//! The commands that may still be using an allocation: its last writers, and its readers since.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use super::{Mode, overlap};
use crate::error::Result;
use crate::handle::{CommandQueue, Timeline};

/// With this many uses, or twice as many as last time, the list is thinned out.
const MIN_THINNING: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Write,
    /// The fill of new memory.
    Zeros,
    /// Whatever C code does with a pointer. It keeps the memory alive, and orders nothing.
    Lent,
}

impl Kind {
    pub fn of(mode: Mode) -> Kind {
        if mode.writes() { Kind::Write } else { Kind::Read }
    }
}

#[derive(Clone)]
pub(super) struct Use {
    pub timeline: Arc<Timeline>,
    pub number: u64,
    pub kind: Kind,
    /// Whether unordered commands wait for it too. They do for zeros, of which the program doesn't know.
    pub binds: bool,
    bytes: Range<usize>,
    /// The id of the last in-order queue that has waited for it, and so needn't again.
    follower: u64,
}

impl Use {
    pub fn new(timeline: &Arc<Timeline>, number: u64, bytes: Range<usize>, kind: Kind) -> Use {
        Use {
            timeline: timeline.clone(),
            number,
            kind,
            binds: kind == Kind::Zeros,
            bytes,
            follower: 0,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.timeline.has_passed(self.number)
    }

    /// Whether the order of this use and such another one matters.
    pub fn conflicts(&self, bytes: &Range<usize>, kind: Kind) -> bool {
        let both_read = self.kind == Kind::Read && kind == Kind::Read;
        !both_read && self.kind != Kind::Lent && kind != Kind::Lent && overlap(&self.bytes, bytes)
    }

    /// Whether such another use is made to wait for this one.
    pub fn holds_up(&self, bytes: &Range<usize>, kind: Kind, is_ordered: bool) -> bool {
        self.conflicts(bytes, kind) && (is_ordered || self.binds)
    }

    /// Whether the queue's next command follows it in any case.
    pub fn precedes(&self, timeline: &Timeline) -> bool {
        timeline.is_in_order() && (self.timeline.id == timeline.id || self.follower == timeline.id)
    }

    /// Whether all that would wait for `earlier` would wait for this one too.
    fn covers(&self, earlier: &Use) -> bool {
        (self.kind == earlier.kind || self.kind == Kind::Write && earlier.kind == Kind::Read)
            && (self.binds || !earlier.binds)
            && self.bytes.start <= earlier.bytes.start
            && earlier.bytes.end <= self.bytes.end
    }
}

#[derive(Default)]
pub(super) struct Uses {
    all: Vec<Use>,
    thin_at: usize,
}

impl Uses {
    pub fn iter(&self) -> slice::Iter<'_, Use> {
        self.all.iter()
    }

    pub fn drop_passed(&mut self) {
        self.all.retain(|used| !used.has_passed());
    }

    /// Whether the queue's next command follows all that haven't ended.
    pub fn all_precede(&mut self, timeline: &Timeline) -> bool {
        self.drop_passed();
        self.iter().all(|used| used.kind == Kind::Lent || used.precedes(timeline))
    }

    /// Drops those that `has_ended` finds to have. It stops at an error.
    pub fn drop_ended(&mut self, has_ended: &mut dyn FnMut(&Use) -> Result<bool>) -> Result<()> {
        let mut outcome = Ok(());
        self.all.retain(|used| {
            outcome.is_err()
                || !has_ended(used).map_err(|error| outcome = Err(error)).unwrap_or(false)
        });
        outcome
    }

    /// Adds a use in place of those of its queue that it stands for. It has waited for all that hold it up.
    pub fn add(&mut self, new: Use, is_ordered: bool) {
        let timeline = &*new.timeline;
        self.all.retain_mut(|old| {
            let was_awaited = old.holds_up(&new.bytes, new.kind, is_ordered);
            if was_awaited && timeline.is_in_order() && old.timeline.id != timeline.id {
                old.follower = timeline.id;
            }
            // Another queue's use stays: if this one fails, it may end before that.
            let is_earlier = old.timeline.id == timeline.id
                && old.number <= new.number
                && (was_awaited || timeline.is_in_order() || old.kind == Kind::Lent);
            !(is_earlier && new.covers(old))
        });
        self.all.push(new);
    }

    /// Keeps the list short, so that a command costs the same however many are pending. If too many of
    /// the queue's are, one use of the range around them stands for them all.
    pub fn thin_out(&mut self, queue: &CommandQueue) {
        if self.all.len() < self.thin_at.max(MIN_THINNING) {
            return;
        }
        self.all.retain(|used| used.kind == Kind::Lent || !used.timeline.has_ended(used.number));
        for kind in [Kind::Read, Kind::Write] {
            // After an error they merely stay apart.
            let _ = self.merge(queue, kind);
        }
        self.thin_at = 2 * self.all.len();
    }

    fn merge(&mut self, queue: &CommandQueue, kind: Kind) -> Result<()> {
        let timeline = queue.timeline();
        let is_merged = |used: &Use| used.timeline.id == timeline.id && used.kind == kind;
        if self.iter().filter(|used| is_merged(used)).count() < MIN_THINNING / 4 {
            return Ok(());
        }
        let (mut start, mut end, mut number, mut events) = (usize::MAX, 0, 0, Vec::new());
        for used in self.iter().filter(|used| is_merged(used)) {
            (start, end) = (start.min(used.bytes.start), end.max(used.bytes.end));
            number = number.max(used.number);
            if !timeline.is_in_order() {
                events.extend(timeline.fence(used.number)?.map(|it| it.0.try_clone()).transpose()?);
            }
        }
        if !events.is_empty() {
            let (ticket, marker) = queue.counted_marker(&events)?;
            timeline.keep(ticket, marker);
            number = ticket.number;
        }
        let mut merged = Use::new(timeline, number, start..end, kind);
        merged.binds = self.iter().any(|used| is_merged(used) && used.binds);
        self.all.retain(|used| !is_merged(used));
        self.all.push(merged);
        Ok(())
    }
}
