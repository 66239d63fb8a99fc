//! A queue without a handle.

use super::CommandQueue;
use crate::driver::cl;
use crate::error::Result;
use crate::sys::{self, cl_command_queue};

/// A reference to a driver's queue. Unlike a handle, it doesn't keep the context's
/// [locals](super::Context::local) alive, so they can hold it.
pub(crate) struct BareQueue(cl_command_queue);

// SAFETY: calls on queues are thread-safe.
unsafe impl Send for BareQueue {}
// SAFETY: as above.
unsafe impl Sync for BareQueue {}

impl BareQueue {
    pub fn of(queue: &CommandQueue) -> Result<BareQueue> {
        // SAFETY: the queue is live, and `drop` releases the new reference.
        unsafe { cl!(clRetainCommandQueue(queue.as_ptr())) }?;
        Ok(BareQueue(queue.as_ptr()))
    }

    /// # Safety
    /// The caller hands over a reference to `queue`.
    pub unsafe fn adopt(queue: cl_command_queue) -> BareQueue {
        BareQueue(queue)
    }

    pub fn as_ptr(&self) -> cl_command_queue {
        self.0
    }

    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { cl!(clFlush(self.0)) }
    }

    pub fn finish(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { cl!(clFinish(self.0)) }
    }
}

impl Drop for BareQueue {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { sys::clReleaseCommandQueue(self.0) };
    }
}
