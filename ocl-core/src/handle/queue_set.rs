//! Which queues may still be using some memory.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use super::CommandQueue;
use crate::sys::lock;

/// The queues that may hold a command that uses some memory.
#[derive(Debug, Default)]
pub(crate) struct QueueSet {
    /// The queue that was added last, so that adding it again takes no lock.
    last: AtomicPtr<c_void>,
    queues: Mutex<Vec<CommandQueue>>,
}

impl QueueSet {
    #[inline]
    pub fn add(&self, queue: &CommandQueue) {
        if ptr::eq(self.last.load(Ordering::Relaxed), queue.as_ptr()) {
            return;
        }
        let mut queues = lock(&self.queues);
        if !queues.contains(queue) {
            queues.push(queue.clone());
        }
        self.last.store(queue.as_ptr(), Ordering::Relaxed);
    }

    /// Empties the set, once no handle to the memory is left.
    pub fn take(&self) -> Vec<CommandQueue> {
        self.last.store(ptr::null_mut(), Ordering::Relaxed);
        mem::take(&mut lock(&self.queues))
    }
}
