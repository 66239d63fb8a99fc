//! Recycling buffers.

use ocl_core as core;

use crate::error::Result;
use crate::objects::handle_macros::wraps;
use crate::objects::{Buffer, Queue, SpatialDims};
use ocl_core::OclPrm;

/// Keeps the memory of dropped buffers for new ones, since a driver takes longer to allocate than
/// to run a short kernel. Clones share it.
///
/// Its buffers are ordinary ones, and can be dropped at any time. Their memory is used again only
/// when no clone, view, kernel argument or pending command can reach it. The pool can't see commands
/// that other libraries enqueue on a raw handle: keep the buffer until those have ended.
///
/// It derefs to the [core's pool](core::memory::Pool), which has `stats`, `trim` and
/// `set_cap_bytes`.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let pool = ocl::memory::Pool::new(&queue)?;
/// for round in 0..10 {
///     let scratch = pool.buffer::<i32>(1000)?;
///     scratch.cmd().fill(round, None).enq()?;
///     queue.finish()?;
/// }
/// assert_eq!((pool.stats().misses, pool.stats().hits), (1, 9));
/// pool.trim(0);
/// assert_eq!(pool.stats().held_bytes, 0);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// So that similar sizes can share memory, they are rounded up by less than an eighth, and to at least 256 bytes. A
/// buffer's `len()` is what you asked for, and its `size_bytes()` the rounded size. Beyond its cap, the pool frees the
/// sizes that were unused longest. If the driver runs out of memory for any buffer or command of the context, all of
/// that context's pools are emptied, and the call is made again.
#[derive(Clone, Debug)]
pub struct Pool {
    core: core::memory::Pool,
    queue: Queue,
}

wraps!(Pool, core: core::memory::Pool);

impl Pool {
    /// A pool whose buffers have `queue` as their default. It keeps up to twice as much as it has ever
    /// lent at once, or 32 MiB if that is more, and never over a quarter of the device's memory.
    ///
    /// # Errors
    /// Only if the driver doesn't describe the queue's device.
    #[inline]
    pub fn new(queue: &Queue) -> Result<Pool> {
        Ok(Pool { core: core::memory::Pool::new(queue)?, queue: queue.clone() })
    }

    /// A read-write buffer of `len` elements, which [reads as zeros](core::Mem::skip_zeros). If the driver is out of
    /// memory, the pool frees what it holds and tries again.
    ///
    /// # Errors
    /// If `len` is 0, the size exceeds the device's limit for one allocation, or memory runs out.
    pub fn buffer<T: OclPrm>(&self, len: impl Into<SpatialDims>) -> Result<Buffer<T>> {
        Buffer::from_core(self.core.buffer::<T>(len.into().to_len())?, Some(self.queue.clone()))
    }
}
