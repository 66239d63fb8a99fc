//! Finding out when pending events end, and telling the tasks and closures that wait for them.

use std::ffi::c_void;
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::Waker;

use super::helper::{self, Helper};
use super::{Worker, callback};
use crate::driver::{Gate, cl, since};
use crate::error::Result;
use crate::handle::Event;
use crate::handle::waiters::{Closure, Entry, SHARDS, Shard, Sleepers, WATCHED, Watched};
use crate::sys::{self, cl_event, cl_int, contain, lock};
use crate::tables::Need;

const COMPLETE: cl_int = sys::CL_COMPLETE as cl_int;

/// Wakes tasks on behalf of drivers' callbacks. Waking can run any code, even drop the task, and an
/// OpenCL call within a callback can deadlock. Nor may a task wait behind the helper's closures.
static WAKER: Worker = Worker::new("ocl-waker");

/// Adds to the event's entry, and returns the table's reference and whether the entry is new.
fn enter(helper: &Helper, event: Event, add: impl FnOnce(&mut Entry)) -> (Arc<Watched>, bool) {
    let key = event.as_ptr().addr();
    let (shard, ours) = (Shard::of(key), Arc::new(Watched(ManuallyDrop::new(event))));
    let mut entries = lock(&shard.entries);
    let new = entries.get(key).is_none();
    let fresh =
        || Entry { event: ours.clone(), sleepers: Sleepers::default(), closures: Vec::new() };
    add(entries.get_or_insert_with(key, fresh));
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
    let since = if status == COMPLETE { since!(clSetEventCallback) } else { Need::Version(2, 0) };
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
fn signal(event: cl_event) {
    let key = event.addr();
    let take =
        |entry: &mut Entry| ((mem::take(&mut entry.sleepers), !entry.closures.is_empty()), false);
    let Some((sleepers, has_closures)) = Shard::of(key).edit(key, take) else { return };
    if let Some(Ok(helper)) = has_closures.then(helper::start) {
        helper.check(key);
    }
    if !sleepers.is_empty() {
        WAKER.run(move || sleepers.wake());
    }
}

/// Runs `end`, which ends a user event, and tells those who wait on it. That is sooner than a poll, and
/// surer than a callback.
pub(crate) fn ending(event: cl_event, end: &dyn Fn() -> Result<()>) -> Result<()> {
    let key = event.addr();
    // Taken before the driver calls back, which would send each task by way of another thread.
    let take = |entry: &mut Entry| (mem::take(&mut entry.sleepers), false);
    let sleepers = (!callback::is_running()).then(|| Shard::of(key).edit(key, take)).flatten();
    let outcome = end();
    sleepers.unwrap_or_default().wake();
    signal(event);
    outcome
}

pub(crate) fn has_sleepers(event: &Event) -> bool {
    let key = event.as_ptr().addr();
    let shard = Shard::of(key);
    !shard.is_empty() && shard.edit(key, |entry| (!entry.sleepers.is_empty(), false)) == Some(true)
}

/// Wakes the task when the event ends. The caller must then check the event once more.
pub(crate) fn wake_at_end(event: &Event, waker: &Waker) -> Result<()> {
    WAKER.start()?;
    let (helper, waker, mut spare) = (helper::start()?, waker.clone(), None);
    let (_, new) = enter(helper, event.try_clone()?, |entry| spare = entry.sleepers.add(waker));
    drop(spare);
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

pub(super) fn is_idle() -> bool {
    WATCHED.load(Ordering::SeqCst) == 0
}

pub(super) fn keys() -> Vec<usize> {
    let mut keys = Vec::new();
    for shard in &SHARDS {
        for &(key, _) in lock(&shard.entries).entries() {
            keys.push(key);
        }
    }
    keys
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
        let closures: Vec<_>;
        (closures, entry.closures) = entry.closures.drain(..).partition(|(at, _)| status <= *at);
        let sleepers = if ended { mem::take(&mut entry.sleepers) } else { Sleepers::default() };
        let spent = !closures.is_empty() && entry.closures.is_empty() && entry.sleepers.is_empty();
        ((sleepers, closures), ended || spent)
    });
    let (sleepers, closures) = due.unwrap_or_default();
    sleepers.wake();
    for (_, closure) in closures {
        let outcome =
            if ended { event.outcome().unwrap_or_else(|| event.settle()) } else { Ok(()) };
        contain(|| closure(event, outcome));
    }
}
