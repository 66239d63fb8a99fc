//! A piece of device memory, and how to tell that no command uses it any more.
//!
//! A borrower gives a block back without waiting for its commands. So the block gets a marker from
//! each queue that may hold one: an event that completes after all that was in the queue by then.

use std::sync::Arc;

use crate::driver::cl;
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Mem};
use crate::sys::{self, cl_mem};

pub(super) struct Marker {
    event: Event,
    /// Only an address, since a handle would keep the context alive. Should a new queue get the
    /// same one, the old queue has finished.
    queue: Option<usize>,
}

impl Marker {
    /// It isn't flushed, but goes with the queue's next commands.
    pub fn enqueue(queue: &CommandQueue) -> Result<Arc<Marker>> {
        Ok(Arc::new(Marker { event: queue.marker()?, queue: Some(queue.as_ptr().addr()) }))
    }

    /// The last command of a queue that takes no more.
    pub fn of_closed_queue(event: Event) -> Arc<Marker> {
        Arc::new(Marker { event, queue: None })
    }

    fn is_on(&self, queue: &CommandQueue) -> bool {
        self.queue == Some(queue.as_ptr().addr())
    }
}

/// A reference to a driver's buffer. It is no [`Mem`], since a lease needs a handle of its own.
pub(super) struct Block {
    ptr: cl_mem,
    pub size_bytes: usize,
    pub markers: Vec<Arc<Marker>>,
    /// A handle to the whole block, which nothing else has while the block is spare.
    pub handle: Option<Mem>,
}

// SAFETY: calls on buffers are thread-safe.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    #[inline]
    pub fn new(mem: Mem, size_bytes: usize) -> Result<Block> {
        let ptr = mem.raw();
        // SAFETY: the buffer is live, and the block takes the new reference.
        unsafe { cl!(clRetainMemObject(ptr)) }?;
        Ok(Block { ptr, size_bytes, markers: Vec::new(), handle: Some(mem) })
    }

    /// The driver's buffer, live while the block is.
    pub fn as_ptr(&self) -> cl_mem {
        self.ptr
    }

    /// Whether any commands that may still use it are on `queue`. It makes no driver call.
    pub fn is_used_only_on(&self, queue: &CommandQueue) -> bool {
        self.markers.iter().all(|marker| marker.is_on(queue))
    }

    /// Whether no command can use it, but for those on the queue `except`. After an error that
    /// can't be told: a marker fails as soon as one command before it does.
    #[inline]
    pub fn is_free(&mut self, except: Option<&CommandQueue>) -> Result<bool> {
        let counts = |marker: &Arc<Marker>| !except.is_some_and(|queue| marker.is_on(queue));
        while let Some(at) = self.markers.iter().rposition(counts) {
            if self.markers[at].event.outcome().transpose()?.is_none() {
                return Ok(false);
            }
            self.markers.remove(at);
        }
        Ok(true)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference. The driver keeps the memory for pending commands.
        unsafe { sys::clReleaseMemObject(self.ptr) };
    }
}
