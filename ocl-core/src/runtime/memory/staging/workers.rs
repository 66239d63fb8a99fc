//! Threads that sleep between transfers. Starting a dozen anew can take milliseconds.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::{io, mem};

use crate::reactor::thread;
use crate::sys::lock;

type Work<'j> = &'j (dyn Fn() + Sync);

struct Worker {
    /// The thread holds the lock while it runs the work.
    work: Arc<Mutex<Option<Work<'static>>>>,
    bell: Sender<()>,
    thread: JoinHandle<()>,
}

impl Worker {
    fn start() -> io::Result<Worker> {
        let (work, (bell, rings)) = (Arc::new(Mutex::new(None::<Work<'_>>)), mpsc::channel());
        let shared = work.clone();
        let thread = thread::spawn("ocl-staging", move || {
            for () in rings {
                let mut given = lock(&shared);
                given.take().inspect(|work| work());
            }
        })?;
        Ok(Worker { work, bell, thread })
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
                self.0.iter().for_each(|worker| *lock(&worker.work) = None);
            }
        }

        let missing = helpers.saturating_sub(self.0.len());
        self.0.extend((0..missing).map_while(|_| Worker::start().ok()));
        let workers = &self.0[..helpers.min(self.0.len())];
        let recall = Recall(workers);
        // SAFETY: once `recall` is dropped, on return or unwinding, no worker has the work.
        let lent = unsafe { mem::transmute::<Work<'_>, Work<'static>>(work) };
        for worker in workers {
            *lock(&worker.work) = Some(lent);
            let _ = worker.bell.send(());
        }
        work();
        drop(recall);
        assert!(
            !workers.iter().any(|worker| worker.work.is_poisoned()),
            "a staging thread panicked"
        );
    }
}

impl Drop for Workers {
    /// Waits for the threads, so that a driver's state for them is gone before its context is.
    fn drop(&mut self) {
        let threads: Vec<_> = self.0.drain(..).map(|worker| worker.thread).collect();
        threads.into_iter().for_each(|thread| drop(thread.join()));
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
