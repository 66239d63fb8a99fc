//! Lends a block as an ordinary buffer, which its holder may use on any queue and drop at any time.
//!
//! Such a buffer is a handle to the block, with a shorter length and a [`Lease`]. Its clones, views
//! and the kernels that have it as an argument share the lease, and every command tells the lease
//! its queue. When the lease ends, the block gets a marker in each of those queues that may be
//! busy.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::Recycler;
use super::block::{Block, Marker};
use crate::driver::cl;
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Mem, MemState, Pending, Usage};

/// The loan of a block, which ends when no handle can reach its memory.
struct Lease {
    block: Option<Block>,
    usage: Arc<Usage>,
    owner: Weak<Recycler>,
}

impl Recycler {
    /// A buffer of the block's first `size_bytes`, which is likely to be used on `queue`.
    #[inline]
    pub(super) fn lease(
        self: &Arc<Recycler>,
        mut block: Block,
        size_bytes: usize,
        queue: &CommandQueue,
    ) -> Result<Mem> {
        let (ptr, facts) = (block.as_ptr(), queue.place()?.context.facts()?);
        // All handles to one buffer share their state, so a new state needs the old one gone.
        block.handle = None;
        // SAFETY: the block is live.
        unsafe { cl!(clRetainMemObject(ptr)) }?;
        self.lists().stats.lent_bytes += block.size_bytes;
        let (usage, owner) = (Arc::<Usage>::default(), Arc::downgrade(self));
        let lease = Arc::new(Lease { block: Some(block), usage: usage.clone(), owner });
        // Now, so that no command on this queue has to take a lock.
        usage.used_by.add(queue);
        // SAFETY: the new reference is handed over.
        Ok(unsafe { Mem::adopt(ptr, MemState::leased(facts, size_bytes, usage, lease)) })
    }
}

impl Drop for Lease {
    #[inline]
    fn drop(&mut self) {
        let (Some(mut block), Some(owner)) = (self.block.take(), self.owner.upgrade()) else {
            return;
        };
        owner.lists().stats.lent_bytes -= block.size_bytes;
        // Nothing can unmap it any more, and no command may use mapped memory.
        if self.usage.mappings.load(Relaxed) > 0 {
            return;
        }
        for pending in self.usage.used_by.take() {
            block.markers.push(match pending {
                Pending::Queue(queue) if queue.activity().is_idle() => continue,
                Pending::Queue(queue) => match Marker::enqueue(&queue) {
                    Ok(marker) => marker,
                    Err(_) => return,
                },
                Pending::Tail(tail) => match tail.marker.as_ref().map(Event::try_clone) {
                    Some(Ok(event)) => Marker::of_closed_queue(event),
                    _ => return,
                },
            });
        }
        owner.put(block);
    }
}
