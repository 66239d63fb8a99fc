//! Delays freeing memory that the driver doesn't count references to.

use super::watch;
use crate::handle::{Pending, Record};

type Free = Box<dyn FnOnce() + Send>;

/// Runs `free` once the queues that use the memory have got as far as they are now, without waiting for that. If that
/// can't be told, `free` is dropped unrun and the memory leaks, which is safe.
pub(crate) fn when_idle(record: &Record, free: impl FnOnce() + Send + 'static) {
    drain(record.queues(), Box::new(free));
}

#[inline]
fn drain(mut rest: Vec<Pending>, free: Free) {
    let Some(pending) = rest.pop() else { return free() };
    let marker = match &pending {
        Pending::Queue(queue) => queue.marker().ok().filter(|_| queue.flush().is_ok()),
        Pending::Tail(tail) => tail.marker.as_ref().and_then(|marker| marker.try_clone().ok()),
    };
    let Some(marker) = marker else { return finish_and_drain(&pending, rest, free) };
    let _ = watch::after(marker, move |_, outcome| {
        // A marker fails as soon as one command before it does, while others may still run.
        if outcome.is_err() { finish_and_drain(&pending, rest, free) } else { drain(rest, free) }
    });
}

#[inline]
fn finish_and_drain(pending: &Pending, rest: Vec<Pending>, free: Free) {
    let is_empty = match pending {
        // An on-device queue can't be finished, but took no command of the host.
        Pending::Queue(queue) => queue.finish().is_ok() || matches!(queue.is_on_device(), Ok(true)),
        Pending::Tail(tail) => tail.queue.finish().is_ok(),
    };
    if is_empty {
        drain(rest, free);
    }
}
