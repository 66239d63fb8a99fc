//! Threads that sleep between transfers. Starting a dozen anew can take milliseconds.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::{io, mem};

use crate::reactor::thread;
use crate::sys::lock;

type Work<'j> = &'j (dyn Fn() + Sync);

struct Worker {
    orders: Arc<Orders>,
    thread: JoinHandle<()>,
}

/// What a thread looks at when it is unparked.
#[derive(Default)]
struct Orders {
    /// The thread holds the lock while it runs the work.
    work: Mutex<Option<Work<'static>>>,
    stop: AtomicBool,
}

impl Worker {
    fn start() -> io::Result<Worker> {
        let orders = Arc::new(Orders::default());
        let shared = orders.clone();
        let thread = thread::spawn("ocl-staging", move || {
            while !shared.stop.load(Ordering::Acquire) {
                let mut given = lock(&shared.work);
                if let Some(work) = given.take() {
                    work();
                } else {
                    drop(given);
                    std::thread::park();
                }
            }
        })?;
        Ok(Worker { orders, thread })
    }
}

#[derive(Default)]
pub(super) struct Workers(Vec<Worker>);

impl Workers {
    /// Runs `work` on this thread, and on up to `helpers` others that wake before that run ends.
    pub fn run(&mut self, helpers: usize, work: Work<'_>) {
        /// Waits for the workers that have begun, and takes the work back from the rest.
        struct Recall<'w>(&'w [Worker]);

        impl Drop for Recall<'_> {
            fn drop(&mut self) {
                self.0.iter().for_each(|worker| *lock(&worker.orders.work) = None);
            }
        }

        while self.0.len() < helpers {
            let Ok(worker) = Worker::start() else { break };
            self.0.push(worker);
        }
        let workers = &self.0[..helpers.min(self.0.len())];
        let recall = Recall(workers);
        // SAFETY: once `recall` is dropped, on return or unwinding, no worker has the work.
        let lent = unsafe { mem::transmute::<Work<'_>, Work<'static>>(work) };
        for worker in workers {
            *lock(&worker.orders.work) = Some(lent);
            worker.thread.thread().unpark();
        }
        work();
        drop(recall);
        assert!(
            !workers.iter().any(|worker| worker.orders.work.is_poisoned()),
            "a staging thread panicked"
        );
    }
}

impl Drop for Workers {
    /// Waits for the threads, so that a driver's state for them is gone before its context is.
    fn drop(&mut self) {
        for worker in &self.0 {
            worker.orders.stop.store(true, Ordering::Release);
            worker.thread.thread().unpark();
        }
        while let Some(worker) = self.0.pop() {
            drop(worker.thread.join());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_waits_for_every_thread_that_began() {
        let (mut workers, caller) = (Workers::default(), thread::current().id());
        for helpers in [3, 1, 5] {
            let (begun, ended) = (Barrier::new(helpers + 1), AtomicUsize::new(0));
            workers.run(helpers, &|| {
                begun.wait();
                if thread::current().id() != caller {
                    thread::sleep(Duration::from_millis(20));
                }
                ended.fetch_add(1, Relaxed);
            });
            assert_eq!(ended.into_inner(), helpers + 1);
        }
    }
}
