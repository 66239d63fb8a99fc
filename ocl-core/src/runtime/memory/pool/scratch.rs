//! Lends blocks to library code, for a few commands on one queue.
//!
//! That needs no lease, and so costs less. The borrower says when it is done, and the next one on that
//! queue takes the blocks at once, with no driver call.

use std::sync::Arc;

use super::Recycler;
use super::block::Block;
use super::recycler::block_bytes;
use crate::api::sized_allocation_bytes;
use crate::error::Result;
use crate::handle::{CommandQueue, Mem};

/// The blocks that one borrower has taken. If it is dropped before [`Scratch::finish`], they go
/// back to the driver.
pub struct Scratch<'a> {
    recycler: &'a Recycler,
    queue: &'a CommandQueue,
    blocks: Vec<Block>,
}

impl<'a> Scratch<'a> {
    /// The memory may be used only by ordered commands, since the last borrower's may be pending.
    pub fn new(recycler: &'a Recycler, queue: &'a CommandQueue) -> Scratch<'a> {
        Scratch { recycler, queue, blocks: Vec::new() }
    }

    /// A buffer of at least `len` elements, with arbitrary contents.
    #[inline]
    pub fn take(&mut self, call: &'static str, len: usize, element_bytes: usize) -> Result<Mem> {
        let Scratch { recycler, queue, .. } = *self;
        let facts = queue.place()?.context.facts()?;
        let size_bytes =
            block_bytes(facts, sized_allocation_bytes(call, facts, len, element_bytes)?);
        let mut block = match recycler.take(size_bytes..=usize::MAX, Some(queue)) {
            Some(block) => block,
            None => {
                // A smaller block makes way, or growing inputs would leave one of each size.
                let smaller = recycler.lists().largest_below(size_bytes);
                drop(smaller.and_then(|size| recycler.take(size..=size, Some(queue))));
                recycler.allocate(queue, size_bytes, None)?
            }
        };
        let mem = match block.handle.take() {
            Some(mem) => mem,
            // SAFETY: the new reference is handed over.
            None => unsafe { Mem::adopt(block.as_ptr(), block.retain(facts, block.size_bytes)?) },
        };
        block.record.renew(None);
        block.handle = Some(mem.clone());
        recycler.lists().lend(block.size_bytes);
        self.blocks.push(block);
        Ok(mem)
    }

    /// Gives the blocks back.
    #[inline]
    pub fn finish(mut self) {
        while let Some(block) = self.give_up() {
            // A handle that is still about could reach the next borrower's data.
            if block.handle.as_ref().is_some_and(|mem| Arc::strong_count(&mem.0) == 1) {
                self.recycler.put(block);
            }
        }
    }

    #[inline]
    fn give_up(&mut self) -> Option<Block> {
        self.blocks
            .pop()
            .inspect(|block| self.recycler.lists().stats.lent_bytes -= block.size_bytes)
    }
}

impl Drop for Scratch<'_> {
    #[inline]
    fn drop(&mut self) {
        while self.give_up().is_some() {}
    }
}
