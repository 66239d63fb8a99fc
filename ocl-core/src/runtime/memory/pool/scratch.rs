//! Lends blocks to library code, for a few commands on one queue.
//!
//! That needs no lease, and so costs less. The borrower says when it is done, one marker serves all
//! its blocks, and the next borrower on that queue takes them at once, with no driver call.

use std::sync::Arc;

use super::Recycler;
use super::block::{Block, Marker};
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
    /// The memory may be used only by commands on `queue` that run after all that were enqueued
    /// before it was taken.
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
        // SAFETY: the block is live.
        let mem =
            block.handle.take().map_or_else(|| unsafe { Mem::retained(block.as_ptr()) }, Ok)?;
        // Library code passes scratch memory also for parameters that a launch won't use.
        mem.assume_contents();
        block.handle = Some(mem.clone());
        self.blocks.push(block);
        Ok(mem)
    }

    /// Gives the blocks back. They are busy until the queue's commands have ended, unless the
    /// borrower knows that its own `have_ended`.
    #[inline]
    pub fn finish(self, have_ended: bool) -> Result<()> {
        let is_busy = !have_ended && !self.blocks.is_empty();
        let marker = is_busy.then(|| Marker::enqueue(self.queue)).transpose()?;
        for mut block in self.blocks {
            // A handle that is still about could reach the next borrower's data.
            if block.handle.as_ref().is_some_and(|mem| Arc::strong_count(&mem.0) == 1) {
                block.markers.clear();
                block.markers.extend(marker.clone());
                self.recycler.put(block);
            }
        }
        Ok(())
    }
}
