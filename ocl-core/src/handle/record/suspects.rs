//! Sets of launches that may have failed.
//!
//! A kernel that can fail gets a *slot* in a [`Page`] of device memory, where it leaves a [`Note`] if it
//! does. Until the host has seen that slot, the launch is a suspect of all that is computed from its
//! results.
//!
//! Each command passes the suspects of what it reads on to what it writes. A read by the host fetches their slots
//! along with the data. Full pages are read in the background, so a long loop keeps few suspects.

use std::ops::Range;
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{array, fmt};

use crate::error::{Detail, Error};
use crate::handle::Mem;
use crate::sys::{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, lock};

/// The slots of a page.
pub(crate) const SLOTS: usize = 512;
/// The 32-bit words of a slot: the check, an unused one, and the low and the high half of each value.
pub(crate) const NOTE_WORDS: usize = 8;

/// What a kernel tells of its failure.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    /// Which of its checks has failed. It is never 0.
    pub check: u32,
    /// What they mean depends on the check.
    pub values: [u64; 3],
}

/// Puts a kernel's note into words.
pub type Explain = Arc<dyn Fn(Note) -> String + Send + Sync>;

/// A launch that can fail, as an error names it.
pub(crate) struct Site {
    pub call: &'static str,
    pub caller: &'static Location<'static>,
    pub explain: Explain,
}

/// Some slots of a page.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Slots([u64; SLOTS / 64]);

impl Slots {
    pub const ALL: Slots = Slots([u64::MAX; SLOTS / 64]);

    fn one(slot: usize) -> Slots {
        Slots(array::from_fn(|word| u64::from(word == slot / 64) << (slot % 64)))
    }

    fn with(self, other: Slots) -> Slots {
        Slots(array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn without(self, other: Slots) -> Slots {
        Slots(array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn has(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    /// From the first to the last, or `None` if there are none.
    pub fn span(&self) -> Option<Range<usize>> {
        let first = self.0.iter().position(|&word| word != 0)?;
        let last = self.0.iter().rposition(|&word| word != 0)?;
        let (below, above) = (self.0[first].trailing_zeros(), self.0[last].leading_zeros());
        Some(first * 64 + below as usize..(last + 1) * 64 - above as usize)
    }
}

/// The notes of up to [`SLOTS`] launches of one queue.
pub(crate) struct Page {
    /// It starts as zeros. The page of a [promise](super::promise) has none, and only one slot.
    pub mem: Option<Mem>,
    /// The id of the queue's timeline.
    pub queue: u64,
    /// Later pages have higher ones.
    serial: u64,
    state: Mutex<Findings>,
}

#[derive(Default)]
struct Findings {
    /// By slot.
    sites: Vec<Site>,
    innocent: Slots,
    guilty: Slots,
    /// The errors of the guilty.
    errors: Vec<(usize, String)>,
}

impl Page {
    #[inline]
    pub fn new(mem: Option<Mem>, queue: u64) -> Arc<Page> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Arc::new(Page { mem, queue, serial: COUNT.fetch_add(1, Relaxed), state: Mutex::default() })
    }

    #[inline]
    pub(super) fn of_promise() -> (Arc<Page>, Suspects) {
        let page = Page::new(None, 0);
        (page.clone(), Suspects { newest: (page, Slots::one(0)), older: None })
    }

    /// Does for a promise what [`see`](Self::see) does for launches.
    #[inline]
    pub(super) fn settle(&self, error: Option<String>) {
        let state = &mut *lock(&self.state);
        *(if error.is_some() { &mut state.guilty } else { &mut state.innocent }) = Slots::one(0);
        state.errors.extend(error.map(|text| (0, text)));
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        lock(&self.state).sites.len() == SLOTS
    }

    /// Gives a launch the next slot. The page is not full.
    #[inline]
    pub fn take_slot(self: &Arc<Page>, site: Site) -> (usize, Suspects) {
        let sites = &mut lock(&self.state).sites;
        let slot = sites.len();
        sites.push(site);
        (slot, Suspects { newest: (self.clone(), Slots::one(slot)), older: None })
    }

    /// Those of the slots that the host hasn't seen yet.
    pub fn unseen(&self, slots: Slots) -> Slots {
        let state = lock(&self.state);
        slots.without(state.innocent).without(state.guilty)
    }

    /// Takes in the `words` of the slots' span. An empty slot proves innocence only if its launch
    /// `has_ended`.
    pub fn see(&self, slots: Slots, words: &[u32], has_ended: bool) {
        let state = &mut *lock(&self.state);
        for (slot, note) in slots.span().unwrap_or_default().zip(words.chunks(NOTE_WORDS)) {
            if !slots.has(slot) || state.guilty.has(slot) {
                continue;
            }
            if note[0] != 0 {
                let Site { call, caller, explain } = &state.sites[slot];
                let value =
                    |k: usize| u64::from(note[2 * k + 3]) << 32 | u64::from(note[2 * k + 2]);
                let what = explain(Note { check: note[0], values: array::from_fn(value) });
                let (file, line) = (caller.file(), caller.line());
                state.errors.push((slot, format!("{call}: {what} (at {file}:{line})")));
                state.guilty = state.guilty.with(Slots::one(slot));
            } else if has_ended {
                state.innocent = state.innocent.with(Slots::one(slot));
            }
        }
    }

    /// The error of the first of the slots that is known to have one.
    fn error(&self, slots: Slots) -> Option<Error> {
        let state = lock(&self.state);
        let first = slots.without(Slots::ALL.without(state.guilty)).span()?.start;
        let text = state.errors.iter().find(|error| error.0 == first)?.1.clone();
        if self.mem.is_some() {
            return Some(Error::KernelFailed(text));
        }
        Err::<(), _>(Error::command_failed(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST))
            .detail(|| text)
            .err()
    }

    fn acquits(&self, slots: Slots) -> bool {
        slots.without(lock(&self.state).innocent) == Slots::default()
    }
}

type Entry = (Arc<Page>, Slots);

/// Launches that may have failed. There is at least one.
///
/// A loop adds a launch of the newest page at each step. The other pages are shared, so that this takes
/// constant time however far the device lags behind.
#[derive(Clone)]
pub struct Suspects {
    newest: Entry,
    /// By rising serial.
    older: Option<Arc<Vec<Entry>>>,
}

impl Suspects {
    /// The oldest page comes first.
    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.older.as_deref().map_or(&[][..], Vec::as_slice).iter().chain([&self.newest])
    }

    pub(super) fn are_cleared(&self) -> bool {
        self.entries().rev().all(|(page, slots)| page.acquits(*slots))
    }

    /// The error of the first that is known to have failed. Later failures may be its effects.
    pub(crate) fn error(&self) -> Option<Error> {
        self.entries().find_map(|(page, slots)| page.error(*slots))
    }

    /// Those of both, but perhaps not the ones that are known to be innocent.
    pub(crate) fn join(a: Option<Suspects>, b: Option<&Suspects>) -> Option<Suspects> {
        let (Some(a), Some(b)) = (&a, b) else { return a.or_else(|| b.cloned()) };
        let shares_older =
            a.older.as_ref().zip(b.older.as_ref()).is_none_or(|(a, b)| Arc::ptr_eq(a, b));
        if shares_older && Arc::ptr_eq(&a.newest.0, &b.newest.0) {
            let newest = (a.newest.0.clone(), a.newest.1.with(b.newest.1));
            return Some(Suspects { newest, older: a.older.clone().or_else(|| b.older.clone()) });
        }
        let mut all = Vec::<Entry>::new();
        for (page, slots) in a.entries().chain(b.entries()) {
            let at = all.partition_point(|known| known.0.serial < page.serial);
            match all.get_mut(at) {
                Some(known) if known.0.serial == page.serial => known.1 = known.1.with(*slots),
                _ if page.acquits(*slots) => {}
                _ => all.insert(at, (page.clone(), *slots)),
            }
        }
        // Only the first failure is reported.
        if let Some(first) = all.iter().position(|(page, slots)| page.error(*slots).is_some()) {
            all.truncate(first + 1);
        }
        let newest = all.pop()?;
        // With a list that one of them has, a loop's buffers soon all share theirs again.
        let is_same = |(a, b): (&Entry, &Entry)| Arc::ptr_eq(&a.0, &b.0) && a.1 == b.1;
        let known = [a, b].into_iter().flat_map(|it| &it.older).filter(|it| it.len() == all.len());
        let known =
            known.filter(|it| it.iter().zip(&all).all(is_same)).min_by_key(|it| Arc::as_ptr(it));
        let older = known.cloned().or_else(|| (!all.is_empty()).then(|| Arc::new(all)));
        Some(Suspects { newest, older })
    }
}

impl fmt::Debug for Suspects {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Suspects").finish_non_exhaustive()
    }
}
