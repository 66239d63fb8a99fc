//! Delays freeing memory that the driver doesn't count references to.

use super::watch;
use crate::handle::{CommandQueue, Pending, QueueSet};

type Free = Box<dyn FnOnce() + Send>;

/// Runs `free` once the commands now in the queues have ended, without waiting for that. If that
/// can't be told, `free` is dropped unrun and the memory leaks, which is safe.
pub(crate) fn when_idle(used_by: &QueueSet, free: impl FnOnce() + Send + 'static) {
    drain(used_by.take(), Box::new(free));
}

fn drain(mut rest: Vec<Pending>, free: Free) {
    let (marker, queue) = match rest.pop() {
        None => return free(),
        Some(Pending::Unknown) => return,
        Some(Pending::Marker(marker)) => (marker, None),
        Some(Pending::Queue(queue)) => {
            match queue.marker().and_then(|marker| queue.flush().map(|()| marker)) {
                Ok(marker) => (marker, Some(queue)),
                Err(_) => return finish_and_drain(&queue, rest, free),
            }
        }
    };
    let _ = watch::after(marker, move |_, outcome| match (outcome, queue) {
        (Ok(()), _) => drain(rest, free),
        // A marker fails as soon as one command before it does, while others may still run.
        (Err(_), Some(queue)) => finish_and_drain(&queue, rest, free),
        (Err(_), None) => {}
    });
}

/// An on-device queue can't be finished, but took no command of the host.
fn finish_and_drain(queue: &CommandQueue, rest: Vec<Pending>, free: Free) {
    if queue.finish().is_ok() || matches!(queue.is_on_device(), Ok(true)) {
        drain(rest, free);
    }
}
