//! Working memory, kept by the context and never shared by commands that may run at once.

use std::sync::Mutex;

use ocl_core::{CommandQueue, Event, Mem, MemFlags};

use super::lock;
use crate::Result;

/// Some device memory.
pub(super) struct Block {
    pub mem: Mem,
    size_bytes: usize,
}

/// The end of the last commands that use a block.
struct LastUse {
    /// An address only: a handle would keep the context alive. Should a new queue get the same
    /// address, the old one has finished.
    queue: usize,
    event: Event,
}

/// The blocks that no call is using, though its commands may still be.
#[derive(Default)]
pub(super) struct Scratch(Mutex<Vec<(Block, Option<LastUse>)>>);

impl Scratch {
    /// A block of at least `size_bytes`, for commands that will follow all those now on `queue`.
    pub fn take(&self, queue: &CommandQueue, size_bytes: usize) -> Result<Block> {
        let is_free = |last: &LastUse| {
            last.queue == queue.as_ptr().addr() || last.event.is_complete().unwrap_or(false)
        };
        // The smallest that fits. Failing that, the largest makes way for a new one, so that the
        // pool never holds more blocks than were once needed together.
        let nearest = {
            let mut blocks = lock(&self.0);
            let free = blocks.iter().enumerate().filter(|(_, (_, last))| last.iter().all(is_free));
            let nearest = free.min_by_key(|(_, (block, _))| {
                (block.size_bytes < size_bytes, block.size_bytes.abs_diff(size_bytes))
            });
            nearest.map(|(at, _)| at).map(|at| blocks.swap_remove(at).0)
        };
        if let Some(block) = nearest.filter(|block| block.size_bytes >= size_bytes) {
            return Ok(block);
        }
        // SAFETY: no host memory is involved.
        let mem = unsafe {
            ocl_core::create_buffer::<_, u8>(queue, MemFlags::READ_WRITE, size_bytes, None)
        }?;
        Ok(Block { mem, size_bytes })
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }

    /// Takes back blocks that are in use on `queue` until `event`, if there is one.
    pub fn give(&self, blocks: Vec<Block>, queue: &CommandQueue, event: Option<Event>) {
        let queue = queue.as_ptr().addr();
        let last_use = || event.clone().map(|event| LastUse { queue, event });
        lock(&self.0).extend(blocks.into_iter().map(|block| (block, last_use())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Queue};

    #[test]
    fn a_block_goes_to_another_queue_only_once_its_commands_have_ended() -> Result<()> {
        let context = Context::builder().build()?;
        let queue = || Queue::new(&context, context.devices()[0], None);
        let (first, second, pool) = (queue()?, queue()?, Scratch::default());
        let end = ocl_core::create_user_event(context.as_core())?;
        let lend = |queue: &Queue, size_bytes, until: Option<&Event>| -> Result<Mem> {
            let block = pool.take(queue, size_bytes)?;
            let mem = block.mem.clone();
            pool.give(vec![block], queue, until.cloned());
            Ok(mem)
        };

        let busy = lend(&first, 1000, Some(&end))?;
        assert_eq!(lend(&first, 900, Some(&end))?, busy);
        assert_ne!(lend(&second, 10, None)?, busy);
        ocl_core::set_user_event_status(&end, ocl_core::CommandExecutionStatus::Complete)?;
        assert_eq!(lend(&second, 1000, None)?, busy);

        // Larger blocks replace the old ones.
        (2..10).try_for_each(|n| lend(&second, n * 1000, None).map(drop))?;
        assert_eq!(lock(&pool.0).len(), 2);
        Ok(())
    }
}
