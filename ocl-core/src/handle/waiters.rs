//! The table of pending events that tasks or closures wait on.
//!
//! A driver's callback carries only the event's address, the key of this table. So one that is
//! late, doubled or meant for an earlier event at that address causes at worst a needless poll.
//!
//! Drivers hold their own locks while they call back. So no driver call is made, and no waker or
//! closure is run or dropped, while a shard is locked.

use std::collections::HashSet;
use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Waker;

use super::Event;
use crate::error::Result;
use crate::sys::{self, Map, cl_event, cl_int, contain, lock};

pub(crate) type Closure = Box<dyn FnOnce(&Event, Result<()>) + Send>;

/// The table's own reference to an event. Unlike a handle, it wakes nobody when dropped.
pub(crate) struct Watched(pub ManuallyDrop<Event>);

impl Drop for Watched {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { sys::clReleaseEvent(self.0.as_ptr()) };
    }
}

pub(crate) struct Entry {
    pub event: Arc<Watched>,
    pub sleepers: Sleepers,
    /// Each with the status at which it is due.
    pub closures: Vec<(cl_int, Closure)>,
}

pub(crate) struct Shard {
    /// The length of `entries`, so that dropping an event usually takes no lock.
    pub len: AtomicUsize,
    pub entries: Mutex<Map<Entry>>,
}

pub(crate) static SHARDS: [Shard; 61] =
    [const { Shard { len: AtomicUsize::new(0), entries: Mutex::new(Map::new()) } }; 61];

/// The number of entries in all shards.
pub(crate) static WATCHED: AtomicUsize = AtomicUsize::new(0);

impl Shard {
    #[inline]
    pub fn of(key: usize) -> &'static Shard {
        &SHARDS[key % SHARDS.len()]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len.load(Ordering::Relaxed) == 0
    }

    /// Changes an entry, and takes it out if `change` says so.
    pub fn edit<R>(&self, key: usize, change: impl FnOnce(&mut Entry) -> (R, bool)) -> Option<R> {
        let mut entries = lock(&self.entries);
        let (result, remove) = change(entries.get_mut(key)?);
        let removed = remove.then(|| {
            self.len.fetch_sub(1, Ordering::Relaxed);
            WATCHED.fetch_sub(1, Ordering::SeqCst);
            entries.remove(key)
        });
        drop(entries);
        drop(removed);
        Some(result)
    }
}

/// The tasks that await one event.
#[derive(Default)]
pub(crate) struct Sleepers {
    wakers: Vec<Waker>,
    /// What identifies each waker, so that a task that is polled again is listed once.
    known: HashSet<(usize, usize)>,
    /// How many handles of the event were dropped since the list was last empty.
    drops: usize,
}

impl Sleepers {
    pub fn is_empty(&self) -> bool {
        self.wakers.is_empty()
    }

    /// Lists the task, or gives back a waker that is listed already.
    pub fn add(&mut self, waker: Waker) -> Option<Waker> {
        if !self.known.insert((waker.data().addr(), ptr::from_ref(waker.vtable()).addr())) {
            return Some(waker);
        }
        self.wakers.push(waker);
        None
    }

    pub fn wake(self) {
        for waker in self.wakers {
            contain(|| waker.wake());
        }
    }
}

/// A dropped handle may be a cancelled task's, but an [`Event`] has no room to note which. So once half
/// of the tasks may be gone, all are woken and forgotten, and those that still care come back. That
/// is two polls for each cancellation at most.
#[inline]
pub(crate) fn handle_dropped(event: cl_event) {
    fn count_drop(shard: &Shard, key: usize) {
        let forgotten = shard.edit(key, |entry| {
            entry.sleepers.drops += 1;
            match entry.sleepers.drops * 2 >= entry.sleepers.wakers.len() {
                true => (mem::take(&mut entry.sleepers), entry.closures.is_empty()),
                false => (Sleepers::default(), false),
            }
        });
        forgotten.unwrap_or_default().wake();
    }
    let shard = Shard::of(event.addr());
    if !shard.is_empty() {
        count_drop(shard, event.addr());
    }
}
