//! One record for each allocation: which commands may still be using it, and what it holds.
//!
//! Every command says what it reads and writes, as a list of [`Access`]es. From the records follow its
//! order among other queues' commands, the zeros in new memory, when memory can be used again or
//! freed, and which kernels' failures a read must report. A record belongs to the allocation, so
//! views share it and it survives the pool.
//!
//! A command enters itself in one of two ways:
//!
//! - Most memory is used by one in-order queue, its *home*, where there is nothing to decide. Such a
//!   command only pays a [`Visit`], which takes no lock.
//! - Any other makes a [`Booking`], which locks the records until the command is in its queue.

mod booking;
mod doubts;
pub(crate) mod promise;
mod suspects;
mod uses;
mod zeros;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

pub(crate) use self::booking::{Booking, Claims};
use self::doubts::Doubts;
pub use self::suspects::{Explain, Note, Suspects};
pub(crate) use self::suspects::{NOTE_WORDS, Page, SLOTS, Site, Slots};
use self::uses::{Kind, Use, Uses};
pub(crate) use self::zeros::Blank;
use super::turnstile::wait_patiently;
use super::{CommandQueue, Pending, Timeline};
use crate::error::Result;
use crate::sys::{Locked, lock};

/// The bytes of a whole allocation, whatever its size.
pub(crate) const WHOLE: Range<usize> = 0..usize::MAX;

/// What a command does with a range of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It only reads.
    Read,
    /// It may write any of the bytes, and reads none.
    Write,
    /// It writes all of the bytes, and reads none.
    Overwrite,
    /// It may read and write any of the bytes.
    Update,
}

impl Mode {
    #[inline]
    pub(crate) fn reads(self) -> bool {
        matches!(self, Mode::Read | Mode::Update)
    }

    #[inline]
    fn writes(self) -> bool {
        self != Mode::Read
    }
}

/// A command's use of a range of one allocation.
#[derive(Clone)]
pub struct Access<'a> {
    record: Cow<'a, Arc<Record>>,
    bytes: Range<usize>,
    /// What it does there.
    pub mode: Mode,
}

impl<'a> Access<'a> {
    #[inline]
    pub(crate) fn new(record: &'a Arc<Record>, bytes: Range<usize>, mode: Mode) -> Access<'a> {
        Access { record: Cow::Borrowed(record), bytes, mode }
    }

    /// A use of `len` of an allocation's `all` elements, from `offset` on.
    pub(crate) fn of<T>(
        record: &'a Arc<Record>,
        [offset, len, all]: [usize; 3],
        mode: Mode,
    ) -> Self {
        let (start, end) = (offset * size_of::<T>(), (offset + len) * size_of::<T>());
        Access::new(record, start..if offset + len == all { WHOLE.end } else { end }, mode)
    }

    /// The same, with a reference of its own to the record. That doesn't keep the memory alive.
    #[inline]
    pub fn to_static(&self) -> Access<'static> {
        Access {
            record: Cow::Owned(self.record().clone()),
            bytes: self.bytes.clone(),
            mode: self.mode,
        }
    }

    /// The launches whose failure would spoil what it reads.
    #[inline]
    pub(crate) fn suspects(&self) -> Option<Suspects> {
        self.mode.reads().then(|| lock(&self.record.state).doubts.about(&self.bytes, None))?
    }

    pub(crate) fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    #[inline]
    pub(crate) fn record(&self) -> &Arc<Record> {
        &self.record
    }
}

impl PartialEq for Access<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.record, &other.record)
            && (&self.bytes, self.mode) == (&other.bytes, other.mode)
    }
}

impl fmt::Debug for Access<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of bytes {:?}", self.mode, self.bytes)
    }
}

/// A command's accesses, which are visited so that no list has to be allocated.
pub(crate) trait Accesses {
    fn each(&self, visit: impl FnMut(&Access<'_>));

    /// Whether unordered commands must wait for it too.
    fn binds(&self) -> bool;
}

#[derive(Default)]
pub(crate) struct Record {
    /// The id of `State::home` while commands may visit, or else 0.
    home: AtomicU64,
    /// How many commands are on their way into a queue without holding the lock.
    visitors: AtomicUsize,
    /// As `visitors`, for the commands that [bind](Accesses::binds).
    binding_visitors: AtomicUsize,
    /// How many blocking reads are under way. They need no number, since they have ended when they return.
    blocking_reads: AtomicUsize,
    /// The numbers of the home's last read and last write that are not in `State::uses` yet, or 0.
    /// The second pair is for the commands that bind.
    unlisted: [[AtomicU64; 2]; 2],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// An in-order queue whose next command would follow all of `uses` anyway. There is none while the
    /// memory is blank or in doubt.
    home: Option<Arc<Timeline>>,
    uses: Uses,
    /// `Some` while the memory is owed its zeros.
    blank: Option<Blank>,
    doubts: Doubts,
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl Record {
    fn lock(&self) -> Locked<'_, State> {
        let mut state = lock(&self.state);
        self.list_visits(&mut state);
        state
    }

    fn list_visits(&self, state: &mut State) {
        let State { home: Some(home), uses, .. } = state else { return };
        for (pair, binds) in self.unlisted.iter().zip([false, true]) {
            for (unlisted, kind) in pair.iter().zip([Kind::Read, Kind::Write]) {
                if unlisted.load(SeqCst) > 0 {
                    let mut used = Use::new(home, unlisted.swap(0, SeqCst), WHOLE, kind);
                    used.binds = binds;
                    uses.add(used, false);
                }
            }
        }
    }

    /// Locks the record, once all visits have ended. No new one can begin. Blocking reads may go on,
    /// unless the caller `writes`.
    fn lock_alone(&self, writes: bool) -> Locked<'_, State> {
        let mut state = lock(&self.state);
        self.home.store(0, SeqCst);
        let binds = || self.binding_visitors.load(SeqCst) > 0;
        let is_alone = || {
            self.visitors.load(SeqCst) == 0
                && !binds()
                && !(writes && self.blocking_reads.load(SeqCst) > 0)
        };
        if !is_alone() && !wait_patiently(&is_alone) {
            // A call that has blocked for so long is in the queue, although it has no number yet.
            let [_, write] = &self.unlisted[usize::from(binds())];
            state.home.iter().for_each(|home| write.store(home.last() + 1, SeqCst));
        }
        self.list_visits(&mut state);
        // The queue of a blocking read must stay known, for a writer that runs out of patience.
        if writes || self.blocking_reads.load(SeqCst) == 0 {
            state.home = None;
        }
        state
    }

    /// Makes the queue the record's home, if it can be.
    fn settle(&self, state: &mut State, timeline: &Arc<Timeline>) {
        if timeline.is_in_order()
            && state.home.as_ref().is_none_or(|home| home.id == timeline.id)
            && self.blocking_reads.load(SeqCst) == 0
            && state.blank.is_none()
            && state.doubts.are_cleared()
            && state.uses.all_precede(timeline)
        {
            state.home = Some(timeline.clone());
            self.home.store(timeline.id, SeqCst);
        }
    }

    /// Starts the memory's next life: its old contents are in no doubt, and it may be owed zeros.
    #[inline]
    pub fn renew(&self, blank: Option<Blank>) {
        if blank.is_some() || self.home.load(SeqCst) == 0 {
            let mut state = self.lock_alone(true);
            (state.blank, state.doubts) = (blank, Doubts::default());
        }
    }

    /// The zeros that the memory is owed, which are now the caller's to write or to skip.
    pub fn take_blank(&self) -> Option<Blank> {
        lock(&self.state).blank.take()
    }

    /// Writes the zeros that the memory is owed, for other code that is about to get it.
    #[inline]
    pub fn expose(&self) {
        if self.home.load(SeqCst) == 0 {
            let mut state = lock(&self.state);
            // Even after an error, no later fill may undo what that code writes.
            let _ = state.blank.take().map(|blank| blank.fill_now());
        }
    }

    /// Waits for zeros that are on their way, before other code gets a part that no command has used.
    pub fn await_zeros(&self) {
        for Use { timeline, number, .. } in
            self.commands().iter().filter(|it| it.kind == Kind::Zeros)
        {
            if let Ok(Some(event)) = timeline.fence(*number) {
                let _ = event.0.wait_unshown();
            }
        }
    }

    /// The count of a visit's kind.
    #[inline]
    fn count(&self, mode: Mode, blocks: bool, binds: bool) -> &AtomicUsize {
        match blocks && mode == Mode::Read {
            true => &self.blocking_reads,
            false if binds => &self.binding_visitors,
            false => &self.visitors,
        }
    }

    /// Notes that C code may use the memory on this queue, at any time.
    pub fn lend_to(&self, queue: &CommandQueue) {
        let uses = &mut self.lock().uses;
        uses.drop_passed();
        uses.add(Use::new(queue.timeline(), u64::MAX, WHOLE, Kind::Lent), false);
    }

    /// Whose commands may still be using the memory. It makes no driver call.
    #[inline]
    pub fn users(&self) -> Users {
        let mut state = self.lock();
        state.uses.drop_passed();
        let mut ids = state.uses.iter().map(|used| used.timeline.id);
        match (ids.next(), &state.home) {
            (None, _) => Users::None,
            (Some(_), Some(home)) if self.home.load(SeqCst) != 0 => Users::Before(home.id),
            (Some(id), _) if ids.all(|other| other == id) => Users::Before(id),
            (Some(_), _) => Users::Several,
        }
    }

    /// The queues that may hold a command which uses the memory.
    pub fn queues(&self) -> Vec<Pending> {
        let mut timelines = Vec::<Arc<Timeline>>::new();
        for used in self.lock().uses.iter().filter(|used| !used.has_passed()) {
            if timelines.iter().all(|known| known.id != used.timeline.id) {
                timelines.push(used.timeline.clone());
            }
        }
        timelines.iter().filter_map(|timeline| timeline.pending()).collect()
    }

    /// The commands that use the memory. No lock is held while the caller asks about them.
    #[inline]
    fn commands(&self) -> Vec<Use> {
        self.lock().uses.iter().filter(|used| used.kind != Kind::Lent).cloned().collect()
    }

    /// Whether all commands that use the memory have ended. It never waits, and fails as a
    /// [fence](Timeline::fence) does.
    #[inline]
    pub fn is_unused(&self) -> Result<bool> {
        for Use { timeline, number, .. } in self.commands() {
            // A marker would wait for a staged transfer.
            let is_claimed = timeline.turnstile.is_claimed() && !timeline.has_passed(number);
            if is_claimed || timeline.fence(number)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Waits for all commands that use the memory.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        let mut outcome = Ok(());
        for Use { timeline, number, .. } in self.commands() {
            let waited = timeline.fence(number);
            let waited = waited.and_then(|fence| fence.map_or(Ok(()), |event| event.0.wait()));
            outcome = outcome.and(waited);
        }
        outcome
    }
}

/// The commands that may still be using some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Users {
    None,
    /// All are on the timeline with this id, or come before its next command.
    Before(u64),
    Several,
}

/// A command on its way into the home of all its memory.
pub(crate) struct Visit<'a, A: Accesses> {
    accesses: &'a A,
    blocks: bool,
    /// The command's number, once it has one.
    pub number: u64,
}

impl<'a, A: Accesses> Visit<'a, A> {
    /// `None` if the command needs a [`Booking`]. If it `blocks`, a read has ended by the end of the visit.
    ///
    /// A visit counts as a use of the whole allocation. So unless `may_widen`, it is only for commands
    /// that are such a use: others would hold up another queue's work on another part.
    #[inline]
    pub fn begin(
        timeline: &Arc<Timeline>,
        accesses: &'a A,
        blocks: bool,
        may_widen: bool,
    ) -> Option<Self> {
        let (mut has_moved_in, id) =
            (false, if timeline.is_in_order() { timeline.id } else { u64::MAX });
        loop {
            let (visit, mut is_home, mut suits) =
                (Visit { accesses, blocks, number: 0 }, true, true);
            accesses.each(|Access { record, bytes, mode }| {
                record.count(*mode, blocks, accesses.binds()).fetch_add(1, SeqCst);
                is_home &= record.home.load(SeqCst) == id;
                suits &= may_widen || *bytes == WHOLE;
            });
            if is_home && suits {
                return Some(visit);
            }
            drop(visit);
            if !suits || has_moved_in || !move_in(timeline, accesses) {
                return None;
            }
            has_moved_in = true;
        }
    }
}

/// Makes the queue the home of all the memory, if its next command would find nothing to wait for.
#[cold]
fn move_in(timeline: &Arc<Timeline>, accesses: &impl Accesses) -> bool {
    let mut is_home = timeline.is_in_order();
    accesses.each(|Access { record, .. }| {
        if is_home && record.home.load(SeqCst) != timeline.id {
            record.settle(&mut record.lock_alone(false), timeline);
            is_home = record.home.load(SeqCst) == timeline.id;
        }
    });
    is_home
}

impl<A: Accesses> Drop for Visit<'_, A> {
    #[inline]
    fn drop(&mut self) {
        let binds = self.accesses.binds();
        self.accesses.each(|Access { record, mode, .. }| {
            if mode.writes() || !self.blocks {
                let pair = &record.unlisted[usize::from(binds)];
                pair[usize::from(mode.writes())].fetch_max(self.number, SeqCst);
            }
            record.count(*mode, self.blocks, binds).fetch_sub(1, SeqCst);
        });
    }
}

/// Keeps other queues' commands away from memory, during a blocking transfer that no queue's order covers.
pub(crate) struct Stay<'a>(&'a AtomicUsize);

impl<'a> Stay<'a> {
    /// `None` unless the queue's next command could make the access at once.
    pub fn begin(timeline: &Arc<Timeline>, access: &'a Access<'_>) -> Option<Stay<'a>> {
        let (record, kind) = (&**access.record(), Kind::of(access.mode));
        let mut state = record.lock_alone(access.mode.writes());
        state.uses.drop_passed();
        let must_wait =
            |used: &Use| used.conflicts(&access.bytes, kind) && !used.precedes(timeline);
        if state.uses.iter().any(must_wait) {
            return None;
        }
        let count = record.count(access.mode, true, false);
        count.fetch_add(1, SeqCst);
        Some(Stay(count))
    }
}

impl Drop for Stay<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}
