//! Using the objects of other OpenCL libraries. The [module's page](super) has an example.

use crate::internal::share;
use ocl_core::ffi::{cl_command_queue, cl_context, cl_event, cl_mem};

use crate::error::Result;
use crate::error::ensure;
use crate::objects::{Buffer, Context, Event, Queue};
use ocl_core::OclPrm;

impl Context {
    /// Shares a context of [another library](crate::interop), which keeps its own reference.
    ///
    /// # Errors
    /// If `ptr` is null, or the driver refuses to retain it.
    ///
    /// # Safety
    /// `ptr` is null or a live context.
    #[inline]
    pub unsafe fn from_raw_shared(ptr: cl_context) -> Result<Context> {
        // SAFETY: the caller's contract.
        Ok(unsafe { share::context(ptr) }?.into())
    }
}

impl Queue {
    /// Shares a queue of [another library](crate::interop), which keeps its own reference. Its
    /// [`context`](Self::context) and [`device`](Self::device) come with it.
    ///
    /// # Errors
    /// If `ptr` is null, or the driver refuses to retain or to describe it.
    ///
    /// # Safety
    /// `ptr` is null or a live queue.
    #[inline]
    pub unsafe fn from_raw_shared(ptr: cl_command_queue) -> Result<Queue> {
        // SAFETY: the caller's contract.
        let queue = unsafe { share::queue(ptr) }?;
        // Asked now, so that `context` and `device` can't panic.
        queue.context_and_device()?;
        Ok(queue.into())
    }
}

impl<T: OclPrm> Buffer<T> {
    /// Shares a buffer of [another library](crate::interop), which keeps its own reference. `queue`
    /// becomes the default, and the length is as many whole `T`s as fit.
    ///
    /// # Errors
    /// - `ptr` is null, an image or a pipe, or the driver refuses to retain it.
    /// - It belongs to another context than `queue`.
    /// - It is too small for one `T`.
    ///
    /// # Safety
    /// `ptr` is null or a live memory object. If it uses host memory, that is aligned for `T` and
    /// outlives every use. While the other library has it mapped, it is not used here.
    pub unsafe fn from_raw_shared(queue: &Queue, ptr: cl_mem) -> Result<Buffer<T>> {
        const CALL: &str = "Buffer::from_raw_shared";
        // SAFETY: the caller's contract.
        let buffer = Buffer::from_core(unsafe { share::mem(ptr) }?, Some(queue.clone()))?;
        ensure!(
            buffer.context()? == *queue.context_and_device()?.0,
            CALL,
            "the buffer and the queue belong to different contexts"
        );
        ensure!(
            buffer.len() > 0,
            CALL,
            "the buffer has {} bytes, and one element needs {}",
            buffer.buffer_len::<u8>()?,
            size_of::<T>()
        );
        Ok(buffer)
    }
}

impl Event {
    /// Shares an event of [another library](crate::interop), which keeps its own reference. It
    /// flushes the event's queue, so that waiting for it or awaiting it comes to an end.
    ///
    /// # Errors
    /// If `ptr` is null, or the driver refuses to retain it or to flush.
    ///
    /// # Safety
    /// `ptr` is null or a live event. Unless its command has ended, its queue is live too.
    #[inline]
    pub unsafe fn from_raw_shared(ptr: cl_event) -> Result<Event> {
        // SAFETY: the caller's contract.
        Ok(unsafe { share::event(ptr) }?.into())
    }
}
