//! Delays freeing memory that the driver doesn't count references to.

use super::watch;
use crate::handle::{CommandQueue, QueueSet};

/// Runs `free` once the commands now in the queues have ended, without waiting for that.
pub(crate) fn when_idle(used_by: &QueueSet, free: impl FnOnce() + Send + 'static) {
    drain(used_by.take(), Box::new(free));
}

fn drain(mut queues: Vec<CommandQueue>, free: Box<dyn FnOnce() + Send>) {
    let Some(queue) = queues.pop() else { return free() };
    let Ok(marker) = queue.marker().and_then(|marker| queue.flush().map(|()| marker)) else {
        return finish_and_drain(&queue, queues, free);
    };
    // If there is no helper thread, `free` is dropped unrun and the memory leaks, which is safe.
    let _ = watch::after(marker, move |_, outcome| {
        // A marker fails as soon as one command before it does, while others may still run.
        if outcome.is_err() { finish_and_drain(&queue, queues, free) } else { drain(queues, free) }
    });
}

/// Leaks the memory if `queue` can't be seen to run empty. An on-device one took no command.
fn finish_and_drain(queue: &CommandQueue, rest: Vec<CommandQueue>, free: Box<dyn FnOnce() + Send>) {
    if queue.finish().is_ok() || matches!(queue.is_on_device(), Ok(true)) {
        drain(rest, free);
    }
}
