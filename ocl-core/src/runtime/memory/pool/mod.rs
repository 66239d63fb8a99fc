//! Recycles device memory, since a driver can take longer to allocate than to run a kernel.
//!
//! A [`Recycler`] keeps spare blocks. It lends them in two ways: under a lease, as the buffers of a
//! [`Pool`] and the results of `ocl::algo`, and as the [`Scratch`] memory of the latter.

mod block;
mod free_lists;
mod lease;
mod recycler;
mod scratch;

use std::fmt;
use std::sync::{Arc, Mutex};

pub use self::free_lists::PoolStats;
pub use self::recycler::Recycler;
use self::recycler::block_bytes;
pub use self::scratch::Scratch;
use super::is_discrete;
use crate::api::{allocation_bytes, create_command_queue};
use crate::error::Result;
use crate::handle::{CommandQueue, Mem};
use crate::prm::OclPrm;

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
    recycler: Arc<Recycler>,
}

impl Pool {
    /// A pool in the queue's context, whose buffers work with any queue of the context.
    ///
    /// It keeps up to twice as much as it has ever lent at once, or 32 MiB if that is more, and never
    /// over a quarter of the device's memory.
    #[inline]
    pub fn new(queue: &CommandQueue) -> Result<Pool> {
        let (context, device) = queue.context_and_device()?;
        let own_queue =
            || create_command_queue(context, device, None).map(Mutex::new).map(Arc::new);
        let committer = is_discrete(device)?.then(own_queue).transpose()?;
        Ok(Pool { queue: queue.clone(), committer, recycler: Recycler::new(queue)? })
    }

    /// A read-write buffer of `len` elements, which [reads as zeros](Mem::skip_zeros). If the driver is out of
    /// memory, the pool frees what it holds and tries again.
    ///
    /// # Errors
    /// If `len` is 0, the size exceeds the device's limit for one allocation, or memory runs out.
    pub fn buffer<T: OclPrm>(&self, len: usize) -> Result<Mem> {
        let Pool { queue, committer, recycler } = self;
        let facts = queue.place()?.context.facts()?;
        let size_bytes = allocation_bytes::<T>("Pool::buffer", facts, len)?;
        let class = block_bytes(facts, size_bytes);
        let (block, hit) = match recycler.take(class..=class, None) {
            Some(block) => (block, true),
            None => (recycler.allocate(queue, class, committer.as_deref())?, false),
        };
        let buffer = recycler.lease(block, size_bytes, queue, true)?;
        buffer.owe_zeros()?;
        let stats = &mut recycler.lists().stats;
        *(if hit { &mut stats.hits } else { &mut stats.misses }) += 1;
        Ok(buffer)
    }

    /// Frees spare memory until the pool holds at most `keep_bytes`.
    #[inline]
    pub fn trim(&self, keep_bytes: usize) {
        self.recycler.trim(keep_bytes);
    }

    /// Limits the spare memory that the pool holds. Buffers that are alive don't count.
    #[inline]
    pub fn set_cap_bytes(&self, cap_bytes: usize) {
        self.recycler.lists().stats.cap_bytes = cap_bytes;
        self.trim(cap_bytes);
    }

    /// What the pool has done, and what it has now.
    pub fn stats(&self) -> PoolStats {
        self.recycler.lists().stats
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("queue", &self.queue).field("stats", &self.stats()).finish()
    }
}
