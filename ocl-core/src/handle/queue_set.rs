//! Which queues may still be using some memory.

use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::{mem, ptr, thread};

use super::{Activity, CommandQueue, Object, QueueState, Tail};
use crate::sys::lock;

/// The queues that may hold a command that uses some memory. It keeps none alive beyond its
/// commands: a queue can cost a thread and megabytes.
#[derive(Default)]
pub(crate) struct QueueSet {
    /// The queue that was added last, so that adding it again takes no lock.
    last: AtomicPtr<Activity>,
    members: Mutex<Vec<Member>>,
}

struct Member {
    queue: Weak<Object<QueueState>>,
    activity: Arc<Activity>,
}

/// What there is to wait for on one queue.
pub(crate) enum Pending {
    /// Whatever is in this queue now.
    Queue(CommandQueue),
    /// The last commands of a queue that has no handle left.
    Tail(Arc<Tail>),
}

impl QueueSet {
    #[inline]
    pub fn add(&self, queue: &CommandQueue) {
        if !ptr::eq(self.last.load(Relaxed), Arc::as_ptr(queue.activity())) {
            self.add_another(queue);
        }
    }

    fn add_another(&self, queue: &CommandQueue) {
        let (activity, mut members) = (queue.activity(), lock(&self.members));
        self.last.store(Arc::as_ptr(activity).cast_mut(), Relaxed);
        if !members.iter().any(|member| Arc::ptr_eq(&member.activity, activity)) {
            activity.track();
            members.retain(|member| !member.is_spent());
            members.push(Member { queue: Arc::downgrade(&queue.0), activity: activity.clone() });
        }
    }

    /// Empties the set, once no handle to the memory is left.
    #[inline]
    pub fn take(&self) -> Vec<Pending> {
        self.last.store(ptr::null_mut(), Relaxed);
        let members = mem::take(&mut *lock(&self.members));
        members.iter().filter_map(Member::pending).collect()
    }
}

impl Member {
    fn is_spent(&self) -> bool {
        self.activity.closed().is_some_and(|tail| tail.is_none_or(|tail| tail.is_complete()))
    }

    fn pending(&self) -> Option<Pending> {
        if let Some(queue) = self.queue.upgrade() {
            return Some(Pending::Queue(CommandQueue(queue)));
        }
        loop {
            match self.activity.closed() {
                Some(tail) => {
                    return tail.filter(|tail| !tail.is_complete()).map(Pending::Tail);
                }
                // Another thread is closing the queue right now.
                None => thread::yield_now(),
            }
        }
    }
}
