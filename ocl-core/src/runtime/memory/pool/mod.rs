//! Recycles buffers.
//!
//! A pooled buffer is a handle to a block, with a shorter length and a [`Lease`]. Its clones, views
//! and the kernels that have it as an argument share the lease, and every command tells the lease its
//! queue. When the lease ends, the block gets a marker in each of those queues that may be busy, and
//! is lent again only once the markers have completed.

mod shelves;

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};

pub use self::shelves::PoolStats;
use self::shelves::{Shelves, size_class};
use super::is_discrete;
use crate::api::{
    allocation_bytes, create_buffer, create_command_queue, enqueue_write_buffer, finish,
};
use crate::driver::cl;
use crate::error::{Error, Result};
use crate::handle::{CommandQueue, Event, Mem, MemState, Pending, Usage};
use crate::prm::OclPrm;
use crate::sys::{self, cl_mem, lock};
use crate::tables::MemFlags;

const CALL: &str = "Pool::buffer";

/// How many busy blocks are asked about before a new one is made.
const MAX_TRIES: usize = 8;

/// Keeps the memory of dropped buffers for new ones. Clones share it.
///
/// ```
/// let device = ocl_core::default_device()?;
/// let context = ocl_core::create_context(None, &[device], None, None)?;
/// let pool = ocl_core::memory::Pool::new(&ocl_core::create_command_queue(&context, device, None)?)?;
/// drop(pool.buffer::<f32>(1000)?);
/// assert_eq!(pool.buffer::<u8>(4001)?.buffer_len::<u8>()?, 4001);
/// assert_eq!(pool.stats().hits, 1);
/// # Ok::<(), ocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Pool {
    queue: CommandQueue,
    /// A queue of the pool's own, on a device whose driver may allocate only on first use.
    committer: Option<Arc<Mutex<CommandQueue>>>,
    shelves: Arc<Mutex<Shelves<Block>>>,
}

/// A reference to a driver's buffer. It is no [`Mem`], since each loan needs a handle of its own.
struct Block {
    ptr: cl_mem,
    size_bytes: usize,
    /// They complete after the commands that may still use the block.
    markers: Vec<Event>,
}

// SAFETY: calls on buffers are thread-safe.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    /// Whether no command can use it. After an error that can't be told: a marker fails as soon as
    /// one command before it does.
    fn is_free(&mut self) -> Result<bool> {
        while let Some(marker) = self.markers.last() {
            if marker.outcome().transpose()?.is_none() {
                return Ok(false);
            }
            self.markers.pop();
        }
        Ok(true)
    }

    fn shelve(self, shelves: &Mutex<Shelves<Block>>) {
        let (size_bytes, is_free) = (self.size_bytes, self.markers.is_empty());
        let evicted = lock(shelves).put(size_bytes, self, is_free);
        drop(evicted);
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference. The driver keeps the memory for pending commands.
        unsafe { sys::clReleaseMemObject(self.ptr) };
    }
}

impl Pool {
    /// A pool in the queue's context, which keeps up to a quarter of its device's memory. The
    /// buffers work with any queue of the context.
    pub fn new(queue: &CommandQueue) -> Result<Pool> {
        let (context, device) = queue.context_and_device()?;
        let own_queue =
            || create_command_queue(context, device, None).map(Mutex::new).map(Arc::new);
        let committer = is_discrete(device)?.then(own_queue).transpose()?;
        let cap_bytes = usize::try_from(device.global_mem_size_bytes()? / 4).unwrap_or(usize::MAX);
        let shelves = Arc::new(Mutex::new(Shelves::new(cap_bytes)));
        Ok(Pool { queue: queue.clone(), committer, shelves })
    }

    /// A read-write buffer of `len` elements, with unspecified contents. If the driver is out of
    /// memory, the pool frees what it holds and tries again.
    pub fn buffer<T: OclPrm>(&self, len: usize) -> Result<Mem> {
        let facts = self.queue.place()?.context.facts()?;
        let size_bytes = allocation_bytes::<T>(CALL, facts, len)?;
        let limit = usize::try_from(facts.max_alloc_bytes).unwrap_or(usize::MAX);
        let class = size_class(size_bytes).min(limit);
        let (block, hit) = match self.recycle(class) {
            Some(block) => (block, true),
            None => (self.allocate(class).or_else(|error| self.retry(class, error))?, false),
        };
        let ptr = block.ptr;
        // SAFETY: the block is live.
        unsafe { cl!(clRetainMemObject(ptr)) }?;
        {
            let stats = &mut lock(&self.shelves).stats;
            *(if hit { &mut stats.hits } else { &mut stats.misses }) += 1;
            stats.lent_bytes += class;
        }
        let shelves = Arc::downgrade(&self.shelves);
        let usage = Arc::<Usage>::default();
        let lease = Arc::new(Lease { block: Some(block), usage: usage.clone(), shelves });
        // Now, so that no command on this queue has to take a lock.
        usage.used_by.add(&self.queue);
        // SAFETY: the new reference is handed over.
        Ok(unsafe { Mem::adopt(ptr, MemState::leased(facts, size_bytes, usage, lease)) })
    }

    fn recycle(&self, size_bytes: usize) -> Option<Block> {
        let count = lock(&self.shelves).count(size_bytes);
        for _ in 0..count.min(MAX_TRIES) {
            let mut block = lock(&self.shelves).take(size_bytes)?;
            match block.is_free() {
                Ok(true) => return Some(block),
                Ok(false) => block.shelve(&self.shelves),
                Err(_) => drop(block),
            }
        }
        None
    }

    fn allocate(&self, size_bytes: usize) -> Result<Block> {
        // SAFETY: there is no host data.
        let mem =
            unsafe { create_buffer::<_, u8>(&self.queue, MemFlags::READ_WRITE, size_bytes, None) }?;
        // A lack of memory must show here, not at a launch that nobody tries again.
        if let Some(queue) = &self.committer {
            // A migration would do, but NVIDIA's driver crashes when threads share a queue for them.
            let queue = lock(queue);
            // SAFETY: the write blocks.
            unsafe { enqueue_write_buffer(&queue, &mem, true, 0, &[0u8], None::<()>, None::<()>) }?;
            // Having blocked, it may still be pending, and would land on the borrower's first byte.
            finish(&queue)?;
        }
        // SAFETY: the buffer is live, and the block takes the new reference.
        unsafe { cl!(clRetainMemObject(mem.as_ptr())) }?;
        Ok(Block { ptr: mem.as_ptr(), size_bytes, markers: Vec::new() })
    }

    #[cold]
    fn retry(&self, size_bytes: usize, error: Error) -> Result<Block> {
        let out_of_memory = matches!(
            error.api_code(),
            Some(
                sys::CL_MEM_OBJECT_ALLOCATION_FAILURE
                    | sys::CL_OUT_OF_RESOURCES
                    | sys::CL_OUT_OF_HOST_MEMORY
            )
        );
        if !out_of_memory {
            return Err(error);
        }
        self.trim(0);
        self.allocate(size_bytes)
    }

    /// Frees spare memory until the pool holds at most `keep_bytes`.
    pub fn trim(&self, keep_bytes: usize) {
        let evicted = lock(&self.shelves).shrink_to(keep_bytes);
        drop(evicted);
    }

    /// Limits the spare memory that the pool holds. Buffers that are alive don't count.
    pub fn set_cap_bytes(&self, cap_bytes: usize) {
        lock(&self.shelves).stats.cap_bytes = cap_bytes;
        self.trim(cap_bytes);
    }

    /// What the pool has done, and what it has now.
    pub fn stats(&self) -> PoolStats {
        lock(&self.shelves).stats
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("queue", &self.queue).field("stats", &self.stats()).finish()
    }
}

/// The loan of a block, which ends when no handle can reach its memory.
struct Lease {
    block: Option<Block>,
    usage: Arc<Usage>,
    shelves: Weak<Mutex<Shelves<Block>>>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let (Some(mut block), Some(shelves)) = (self.block.take(), self.shelves.upgrade()) else {
            return;
        };
        lock(&shelves).stats.lent_bytes -= block.size_bytes;
        // Nothing can unmap it any more, and no command may use mapped memory.
        if self.usage.mappings.load(Relaxed) > 0 {
            return;
        }
        for pending in self.usage.used_by.take() {
            block.markers.push(match pending {
                Pending::Queue(queue) if queue.activity().is_idle() => continue,
                // Not flushed: the marker goes with the queue's next commands.
                Pending::Queue(queue) => match queue.marker() {
                    Ok(marker) => marker,
                    Err(_) => return,
                },
                Pending::Marker(marker) => marker,
                Pending::Unknown => return,
            });
        }
        block.shelve(&shelves);
    }
}
