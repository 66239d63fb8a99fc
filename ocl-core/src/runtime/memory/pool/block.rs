//! A piece of device memory that outlives its borrowers.

use std::sync::Arc;

use crate::driver::cl;
use crate::error::Result;
use crate::handle::{ContextFacts, Mem, MemState, Record};
use crate::sys::{self, cl_mem};

/// A reference to a driver's buffer. It is no [`Mem`], since a lease needs a handle of its own.
pub(super) struct Block {
    ptr: cl_mem,
    pub size_bytes: usize,
    /// A borrower gives the block back without waiting for its commands, which this still has.
    pub record: Arc<Record>,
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
        let (ptr, record) = (mem.raw(), mem.record().clone());
        // SAFETY: the buffer is live, and the block takes the new reference.
        unsafe { cl!(clRetainMemObject(ptr)) }?;
        Ok(Block { ptr, size_bytes, record, handle: Some(mem) })
    }

    /// The driver's buffer, live while the block is.
    pub fn as_ptr(&self) -> cl_mem {
        self.ptr
    }

    /// Makes room for a new handle, and returns the state of one to the first `size_bytes`. The driver's
    /// buffer has gained a reference, which is that handle's.
    #[inline]
    pub fn retain(&mut self, facts: &Arc<ContextFacts>, size_bytes: usize) -> Result<MemState> {
        // All handles to one buffer share their state, so a new state needs the old one gone.
        self.handle = None;
        // SAFETY: the block is live.
        unsafe { cl!(clRetainMemObject(self.ptr)) }?;
        Ok(MemState::of_block(facts, size_bytes, &self.record))
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference. The driver keeps the memory for pending commands.
        unsafe { sys::clReleaseMemObject(self.ptr) };
    }
}
