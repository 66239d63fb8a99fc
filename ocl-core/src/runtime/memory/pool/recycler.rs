//! Keeps spare blocks, finds a free one among them, and allocates when there is none.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use super::block::Block;
use super::free_lists::{FreeLists, size_class};
use crate::api::{create_buffer, enqueue_write_buffer, finish};
use crate::error::{ErrorKind, Result};
use crate::handle::{CommandQueue, ContextFacts, SparePool, Users};
use crate::sys::{Locked, lock};
use crate::tables::MemFlags;

/// The spare memory of one context. It holds no queue or context, so a context can own it.
pub struct Recycler(Mutex<FreeLists<Block>>);

/// The size of the block for a buffer of `size_bytes`.
pub(super) fn block_bytes(facts: &ContextFacts, size_bytes: usize) -> usize {
    size_class(size_bytes).min(usize::try_from(facts.max_alloc_bytes).unwrap_or(usize::MAX))
}

impl SparePool for Recycler {
    #[inline]
    fn give_back(&self) -> bool {
        let evicted = self.lists().shrink_to(0);
        !evicted.is_empty()
    }
}

impl Recycler {
    /// It never keeps over a quarter of the memory of the queue's device.
    #[inline]
    pub fn new(queue: &CommandQueue) -> Result<Arc<Recycler>> {
        let (context, device) = queue.context_and_device()?;
        let cap_bytes = usize::try_from(device.global_mem_size_bytes()? / 4).unwrap_or(usize::MAX);
        let recycler = Arc::new(Recycler(Mutex::new(FreeLists::new(cap_bytes))));
        context.facts()?.spare.add(Arc::<Recycler>::downgrade(&recycler));
        Ok(recycler)
    }

    /// Frees spare memory until at most `keep_bytes` remain.
    #[inline]
    pub fn trim(&self, keep_bytes: usize) {
        let evicted = self.lists().shrink_to(keep_bytes);
        drop(evicted);
    }

    /// No block may be dropped or asked about under this lock, since that calls the driver.
    pub(super) fn lists(&self) -> Locked<'_, FreeLists<Block>> {
        lock(&self.0)
    }

    #[inline]
    pub(super) fn put(&self, block: Block) {
        let (size_bytes, users) = (block.size_bytes, block.record.users());
        let evicted = self.lists().put(size_bytes, users, block);
        drop(evicted);
    }

    /// The smallest free block among these sizes. If the borrower's commands will run `after` all
    /// those now on a queue, a block that is busy only there counts as free.
    #[inline]
    pub(super) fn take(
        &self,
        sizes: RangeInclusive<usize>,
        after: Option<&CommandQueue>,
    ) -> Option<Block> {
        // Out of order, unrelated work must not end up behind a command that waits for the host.
        let after =
            after.map(CommandQueue::timeline).filter(|it| it.is_in_order() || !it.may_be_stalled());
        let own = after.map(|timeline| Users::Before(timeline.id));
        if let Some(block) = self.lists().take(&sizes, own) {
            return Some(block);
        }
        let (oldest, mut found) = (self.lists().take_oldest(&sizes), None);
        for (users, block) in oldest {
            match found.is_none().then(|| block.record.is_unused()) {
                Some(Ok(true)) => found = Some(block),
                Some(Err(_)) => drop(block),
                _ => self.lists().put_back(block.size_bytes, users, block),
            }
        }
        found
    }

    /// A new block. If the driver is out of memory, it frees the spare ones and tries again.
    ///
    /// Some drivers allocate only at a buffer's first use. With a `committer`, an otherwise idle
    /// queue, that happens here, and not at a launch that nobody tries again.
    #[inline]
    pub(super) fn allocate(
        &self,
        queue: &CommandQueue,
        size_bytes: usize,
        committer: Option<&Mutex<CommandQueue>>,
    ) -> Result<Block> {
        let attempt = || {
            // SAFETY: there is no host data.
            let mem =
                unsafe { create_buffer::<_, u8>(queue, MemFlags::READ_WRITE, size_bytes, None) }?;
            mem.record().renew(None);
            if let Some(committer) = committer {
                // A migration would do, but NVIDIA's driver crashes when threads share a queue for
                // them.
                let (queue, none) = (lock(committer), None::<()>);
                // SAFETY: the write blocks.
                unsafe { enqueue_write_buffer(&queue, &mem, true, 0, &[0u8], none, none) }?;
                // Having blocked, it may still be pending, and would land on the borrower's first
                // byte.
                finish(&queue)?;
            }
            Block::new(mem, size_bytes)
        };
        attempt().or_else(|error| match error.kind() {
            ErrorKind::OutOfMemory | ErrorKind::OutOfResources => {
                self.trim(0);
                attempt()
            }
            _ => Err(error),
        })
    }
}
