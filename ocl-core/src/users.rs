//! Delays freeing memory that the driver doesn't count references to.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use crate::future::watch;
use crate::sync::lock;
use crate::{CommandQueue, Event, enqueue_marker_with_wait_list, finish, flush};

/// The queues that may hold a command that uses some memory.
#[derive(Debug, Default)]
pub(crate) struct Users {
    /// The queue that was added last, so that adding it again takes no lock.
    last: AtomicPtr<c_void>,
    queues: Mutex<Vec<CommandQueue>>,
}

impl Users {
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

    pub fn into_queues(self) -> Vec<CommandQueue> {
        mem::take(&mut lock(&self.queues))
    }

    /// Runs `free` once the commands now in those queues have ended, without waiting for that.
    pub fn when_idle(&mut self, free: impl FnOnce() + Send + 'static) {
        *self.last.get_mut() = ptr::null_mut();
        let queues = mem::take(&mut *lock(&self.queues));
        drain(queues, Box::new(free));
    }
}

fn drain(mut queues: Vec<CommandQueue>, free: Box<dyn FnOnce() + Send>) {
    let Some(queue) = queues.pop() else { return free() };
    let mut marker = Event::null();
    let marked = enqueue_marker_with_wait_list(&queue, None::<()>, Some(&mut marker), None);
    if marked.and_then(|()| flush(&queue)).is_err() {
        return finish_and_drain(&queue, queues, free);
    }
    // If there is no helper thread, `free` is dropped unrun and the memory leaks, which is safe.
    let _ = watch::after(marker, move |_, outcome| {
        // A marker fails as soon as one command before it does, while others may still run.
        if outcome.is_err() { finish_and_drain(&queue, queues, free) } else { drain(queues, free) }
    });
}

/// Leaks the memory if `queue` can't be seen to run empty. An on-device one took no command.
fn finish_and_drain(queue: &CommandQueue, rest: Vec<CommandQueue>, free: Box<dyn FnOnce() + Send>) {
    if finish(queue).is_ok() || matches!(queue.is_on_device(), Ok(true)) {
        drain(rest, free);
    }
}
