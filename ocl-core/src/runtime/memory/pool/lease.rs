//! Lends a block as an ordinary buffer, which its holder may use on any queue and drop at any time.
//!
//! Such a buffer is a handle to the block, with a shorter length and a [`Lease`]. Its clones, views
//! and the kernels that have it as an argument share the lease. When that ends, the block goes back to
//! the pool, and its record tells when the commands have ended.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::Recycler;
use super::block::Block;
use super::recycler::block_bytes;
use crate::api::sized_allocation_bytes;
use crate::error::Result;
use crate::handle::{CommandQueue, Mem, Usage};

/// The loan of a block, which ends when no handle can reach its memory.
struct Lease {
    block: Option<Block>,
    usage: Arc<Usage>,
    owner: Weak<Recycler>,
}

impl Recycler {
    /// A buffer with arbitrary contents that passes for an ordinary one. The last borrower's commands
    /// may be pending on `queue`, so its first command must be an ordered write.
    #[inline]
    pub fn lend(
        self: &Arc<Recycler>,
        call: &'static str,
        queue: &CommandQueue,
        len: usize,
        element_bytes: usize,
    ) -> Result<Mem> {
        let facts = queue.place()?.context.facts()?;
        let size_bytes = sized_allocation_bytes(call, facts, len, element_bytes)?;
        let class = block_bytes(facts, size_bytes);
        let spare = self.take(class..=class, Some(queue));
        let block = spare.map_or_else(|| self.allocate(queue, class, None), Ok)?;
        block.record.renew(None);
        self.lease(block, size_bytes, queue, false)
    }

    /// A buffer of the block's first `size_bytes`, in the context of `queue`.
    ///
    /// Unless the user `asked_for` a pool, the buffer must pass for an ordinary one: once its C
    /// handle has been taken, the block goes back to the driver, which sees everybody's commands.
    #[inline]
    pub(super) fn lease(
        self: &Arc<Recycler>,
        mut block: Block,
        size_bytes: usize,
        queue: &CommandQueue,
        asked_for: bool,
    ) -> Result<Mem> {
        let (ptr, state) =
            (block.as_ptr(), block.retain(queue.place()?.context.facts()?, size_bytes)?);
        self.lists().lend(block.size_bytes);
        let usage = Arc::new(Usage { is_asked_for: asked_for, ..Usage::default() });
        let owner = Arc::downgrade(self);
        let lease = Arc::new(Lease { block: Some(block), usage: usage.clone(), owner });
        // SAFETY: the new reference is handed over.
        Ok(unsafe { Mem::adopt(ptr, state.leased(usage, lease)) })
    }
}

impl Drop for Lease {
    #[inline]
    fn drop(&mut self) {
        let (Some(block), Some(owner)) = (self.block.take(), self.owner.upgrade()) else {
            return;
        };
        owner.lists().stats.lent_bytes -= block.size_bytes;
        // Nothing can unmap it any more, and no command may use mapped memory.
        let is_mapped = self.usage.mappings.load(Relaxed) > 0;
        if !is_mapped && !self.usage.has_escaped.load(Relaxed) {
            owner.put(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{create_command_queue, create_context, default_device};

    #[test]
    #[allow(clippy::disallowed_methods, reason = "it plays the user")]
    fn a_block_is_kept_unless_other_code_may_still_use_it() -> Result<()> {
        let device = default_device()?;
        let queue =
            create_command_queue(&create_context(None, &[device], None, None)?, device, None)?;
        let is_kept = |asked_for, act: fn(&Mem)| -> Result<bool> {
            let recycler = Recycler::new(&queue)?;
            act(&recycler.lease(recycler.allocate(&queue, 256, None)?, 256, &queue, asked_for)?);
            let stats = recycler.lists().stats;
            assert_eq!(stats.lent_bytes, 0);
            Ok(stats.held_bytes == 256)
        };
        let look = |mem: &Mem| assert!(mem.flags().is_ok() && *mem == mem.clone());
        let lend = |mem: &Mem| assert!(!mem.as_ptr().is_null());
        // SAFETY: the new reference is handed over.
        let retain =
            |mem: &Mem| drop(unsafe { Mem::from_raw_create_ptr(mem.retain_raw().unwrap()) });
        for asked_for in [false, true] {
            assert!(is_kept(asked_for, look)?);
            assert_eq!(is_kept(asked_for, lend)?, asked_for);
            assert!(!is_kept(asked_for, retain)?);
        }
        Ok(())
    }
}
