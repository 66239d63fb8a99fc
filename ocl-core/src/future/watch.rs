//! The table of pending events that tasks or closures wait on.
//!
//! A driver's callback carries only the event's address, the key of this table. So one that is
//! late, doubled or meant for an earlier event at that address causes at worst a needless poll.
//!
//! Drivers hold their own locks while they call back. So no driver call is made, and no waker or
//! closure is run or dropped, while a shard is locked.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::{self, ManuallyDrop};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Waker;

use super::helper::{self, Helper};
use crate::callback::contain;
use crate::ffi::{self, cl, cl_event, cl_int};
use crate::support::{Gate, Need};
use crate::sync::lock;
use crate::{Event, Result};

type Closure = Box<dyn FnOnce(&Event, Result<()>) + Send>;

const COMPLETE: cl_int = ffi::CL_COMPLETE as cl_int;

/// The table's own reference to an event. Unlike a handle, it wakes nobody when dropped.
struct Watched(ManuallyDrop<Event>);

impl Drop for Watched {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { ffi::clReleaseEvent(self.0.as_ptr()) };
    }
}

struct Entry {
    event: Arc<Watched>,
    wakers: Vec<Waker>,
    /// Each with the status at which it is due.
    closures: Vec<(cl_int, Closure)>,
}

struct Shard {
    /// The length of `entries`, so that dropping an event usually takes no lock.
    len: AtomicUsize,
    entries: Mutex<BTreeMap<usize, Entry>>,
}

static SHARDS: [Shard; 61] =
    [const { Shard { len: AtomicUsize::new(0), entries: Mutex::new(BTreeMap::new()) } }; 61];

/// The number of entries in all shards.
static WATCHED: AtomicUsize = AtomicUsize::new(0);

impl Shard {
    #[inline]
    fn of(key: usize) -> &'static Shard {
        &SHARDS[key % SHARDS.len()]
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.len.load(Ordering::Relaxed) == 0
    }

    /// Changes an entry, and takes it out if `change` says so.
    fn edit<R>(&self, key: usize, change: impl FnOnce(&mut Entry) -> (R, bool)) -> Option<R> {
        let mut entries = lock(&self.entries);
        let (result, remove) = change(entries.get_mut(&key)?);
        let removed = remove.then(|| {
            self.len.fetch_sub(1, Ordering::Relaxed);
            WATCHED.fetch_sub(1, Ordering::SeqCst);
            entries.remove(&key)
        });
        drop(entries);
        drop(removed);
        Some(result)
    }
}

/// Adds to the event's entry, and returns the table's reference and whether the entry is new.
fn enter(helper: &Helper, event: Event, add: impl FnOnce(&mut Entry)) -> (Arc<Watched>, bool) {
    let key = event.as_ptr().addr();
    let (shard, ours) = (Shard::of(key), Arc::new(Watched(ManuallyDrop::new(event))));
    let mut entries = lock(&shard.entries);
    let new = !entries.contains_key(&key);
    let fresh = || Entry { event: ours.clone(), wakers: Vec::new(), closures: Vec::new() };
    add(entries.entry(key).or_insert_with(fresh));
    if new {
        shard.len.fetch_add(1, Ordering::Relaxed);
        if WATCHED.fetch_add(1, Ordering::SeqCst) == 0 {
            helper.check(key);
        }
    }
    drop(entries);
    (ours, new)
}

/// Gets the command going, and asks for a callback or else for closer polling.
fn arm(helper: &Helper, event: &Event, status: cl_int) -> Result<()> {
    let Some(context) = event.live_context()? else {
        helper.hurry();
        return Ok(());
    };
    context.flush_queues()?;
    let since =
        if status == COMPLETE { ffi::since::clSetEventCallback } else { Need::Version(2, 0) };
    let (event, wanted) =
        (event.as_ptr(), context.meets(&[since])? && !context.quirks()?.spins_for_callbacks);
    // SAFETY: the event is live, and the callback accepts any key.
    if !wanted || unsafe { cl!(clSetEventCallback(event, status, Some(reached), event)) }.is_err() {
        helper.hurry();
    }
    Ok(())
}

/// The driver's callback. Its status can't be trusted, and it must make no OpenCL call.
extern "system" fn reached(_: cl_event, _: cl_int, key: *mut c_void) {
    signal(key);
}

/// Has whoever waits on the event look at it again.
pub(crate) fn signal(event: cl_event) {
    let key = event.addr();
    let take =
        |entry: &mut Entry| ((mem::take(&mut entry.wakers), !entry.closures.is_empty()), false);
    let Some((wakers, has_closures)) = Shard::of(key).edit(key, take) else { return };
    if has_closures && let Ok(helper) = helper::start() {
        helper.check(key);
    }
    wake(wakers);
}

fn wake(wakers: Vec<Waker>) {
    wakers.into_iter().for_each(|waker| contain(|| waker.wake()));
}

pub(super) fn has_sleepers(event: &Event) -> bool {
    let key = event.as_ptr().addr();
    let shard = Shard::of(key);
    !shard.is_empty() && shard.edit(key, |entry| (!entry.wakers.is_empty(), false)) == Some(true)
}

/// Wakes the task when the event ends. The caller must then check the event once more.
pub(super) fn wake_at_end(event: &Event, waker: &Waker) -> Result<()> {
    let (helper, mut waker) = (helper::start()?, Some(waker.clone()));
    let (_, new) = enter(helper, event.try_clone()?, |entry| {
        let known = |waker: &mut Waker| entry.wakers.iter().any(|known| known.will_wake(waker));
        let unknown = waker.take_if(|waker| !known(waker));
        entry.wakers.extend(unknown);
    });
    if new { arm(helper, event, COMPLETE) } else { Ok(()) }
}

/// Runs `closure` on the helper thread when the event ends. It fails, dropping the closure, only if
/// there is no such thread.
pub(crate) fn after(
    event: Event,
    closure: impl FnOnce(&Event, Result<()>) + Send + 'static,
) -> Result<()> {
    at(event, COMPLETE, Box::new(closure))
}

/// As [`after`], for any status.
pub(crate) fn at(event: Event, status: cl_int, closure: Closure) -> Result<()> {
    let (helper, key) = (helper::start()?, event.checked_ptr()?.addr());
    let (event, _) = enter(helper, event, |entry| entry.closures.push((status, closure)));
    // The closure is in the table now, and gets any lasting error as the outcome.
    let _ = arm(helper, &event.0, status);
    helper.check(key);
    Ok(())
}

/// An [`Event`] has no room to note which task awaits it. So when any handle is dropped, all tasks
/// that await the event are woken and forgotten, and those that still care come back.
#[inline]
pub(crate) fn handle_dropped(event: cl_event) {
    fn forget_sleepers(shard: &Shard, key: usize) {
        let take = |entry: &mut Entry| (mem::take(&mut entry.wakers), entry.closures.is_empty());
        wake(shard.edit(key, take).unwrap_or_default());
    }
    let shard = Shard::of(event.addr());
    if !shard.is_empty() {
        forget_sleepers(shard, event.addr());
    }
}

pub(super) fn is_idle() -> bool {
    WATCHED.load(Ordering::SeqCst) == 0
}

pub(super) fn keys() -> impl Iterator<Item = usize> {
    SHARDS.iter().flat_map(|shard| lock(&shard.entries).keys().copied().collect::<Vec<_>>())
}

/// Asks the driver about one event, and wakes and runs what is due.
pub(super) fn check(key: usize) {
    let shard = Shard::of(key);
    let Some(watched) = shard.edit(key, |entry| (entry.event.clone(), false)) else { return };
    let event: &Event = &watched.0;
    // A query that fails ends the wait, and `outcome` then reports the error.
    let status = event.status_code().or_else(|_| event.status_code()).unwrap_or(-1);
    let ended = status <= COMPLETE;
    let due = shard.edit(key, |entry| {
        let closures: Vec<_> = entry.closures.extract_if(.., |(at, _)| status <= *at).collect();
        let wakers = if ended { mem::take(&mut entry.wakers) } else { Vec::new() };
        let spent = !closures.is_empty() && entry.closures.is_empty() && entry.wakers.is_empty();
        ((wakers, closures), ended || spent)
    });
    let (wakers, closures) = due.unwrap_or_default();
    wake(wakers);
    for (_, closure) in closures {
        let outcome =
            if ended { event.outcome().unwrap_or_else(|| event.settle()) } else { Ok(()) };
        contain(|| closure(event, outcome));
    }
}
