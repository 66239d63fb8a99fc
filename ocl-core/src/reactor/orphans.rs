//! Follows the commands of a queue that has lost its last handle, and then lets the queue go.

use std::sync::Arc;

use super::{Unfinished, hook_exit, watch};
use crate::driver::{Gate, Quirks};
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Timeline};
use crate::tables::CommandQueueProperties;

/// Prepares a new queue for that.
pub(crate) fn follow(queue: &CommandQueue, flags: CommandQueueProperties) -> Result<()> {
    let (quirks, timeline) = (queue.quirks()?, queue.timeline().clone());
    let is_unordered = flags.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if quirks.crashes_if_busy_at_exit || quirks.hangs_on_orphaned_commands && is_unordered {
        timeline.track();
    }
    if quirks.crashes_if_busy_at_exit {
        hook_exit();
    }
    // Watching an event flushes the context's other queues.
    if !quirks.blocks_in_flush {
        queue.0.state.follower.get_or_init(|| Arc::new(Follower { timeline, quirks }));
    }
    Ok(())
}

/// Dropped after the queue's last handle.
struct Follower {
    timeline: Arc<Timeline>,
    quirks: Quirks,
}

impl Drop for Follower {
    fn drop(&mut self) {
        let Some(tail) = self.timeline.closed().flatten() else { return };
        let Some(Ok(marker)) = tail.marker.as_ref().map(Event::try_clone) else { return };
        let (timeline, must_finish) =
            (self.timeline.clone(), self.quirks.hangs_on_orphaned_commands);
        // Intel's CPU driver can crash at the exit if this queue is still unreleased.
        let unfinished = (self.quirks.crashes_if_busy_at_exit || must_finish).then(Unfinished::new);
        hook_exit();
        let _ = watch::after(marker, move |_, outcome| {
            // A marker fails as soon as one command before it does, while others may still run.
            if outcome.is_ok() && (!must_finish || tail.queue.finish().is_ok()) {
                timeline.drop_tail();
            }
            drop((tail, unfinished));
        });
    }
}
