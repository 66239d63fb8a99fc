//! Counts a queue's commands, to tell without the driver when it is idle or has one user.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use super::Event;

/// The bit of `entered` that is set while one thread has the queue to itself.
const CLAIMED: u64 = 1 << 63;

/// How long a command waits for a claim. It has a limit, since the thread may be the driver's own,
/// in a callback, and the claimant may need it.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Activity {
    /// How many enqueue calls have begun.
    entered: AtomicU64,
    /// How many have returned.
    left: AtomicU64,
    /// How many of those enqueued a command that is known to have ended.
    finished: AtomicU64,
    /// Whether some memory must outlive the queue's commands, also those that C code enqueued.
    is_tracked: AtomicBool,
    ending: OnceLock<Ending>,
}

/// When the commands of a queue that has no handle left will have ended.
pub(crate) enum Ending {
    /// They have, or nobody asked.
    Done,
    /// When this marker completes.
    After(Event),
    /// The driver refused a marker.
    Unknown,
}

/// An enqueue call in progress.
pub(crate) struct Entry<'t>(&'t Activity);

/// While it lives, other threads' enqueue calls wait.
pub(crate) struct Claim<'t>(&'t Activity);

impl Activity {
    #[inline]
    pub fn enter(&self) -> Entry<'_> {
        if self.entered.fetch_add(1, SeqCst) & CLAIMED != 0 {
            self.wait_for_claimant();
        }
        Entry(self)
    }

    #[cold]
    fn wait_for_claimant(&self) {
        let start = Instant::now();
        while self.entered.load(SeqCst) & CLAIMED != 0 && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_micros(50));
        }
    }

    /// Runs `finish`, which succeeds only if every command enqueued before it has ended.
    pub fn finishing<E>(&self, finish: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let enqueued = self.left.load(SeqCst);
        finish()?;
        self.finished.fetch_max(enqueued, SeqCst);
        Ok(())
    }

    /// Whether the commands of all enqueue calls that have returned are known to have ended.
    pub fn is_idle(&self) -> bool {
        self.left.load(SeqCst) <= self.finished.load(SeqCst)
    }

    pub fn track(&self) {
        self.is_tracked.store(true, SeqCst);
    }

    pub fn is_tracked(&self) -> bool {
        self.is_tracked.load(SeqCst)
    }

    pub fn close(&self, ending: Ending) {
        self.ending.get_or_init(|| ending);
    }

    /// `None` while the queue has a handle, and for a moment longer.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.get()
    }

    /// Runs `drain`, which enqueues one command and says whether the queue ran empty up to it. If so,
    /// and no other thread enqueued meanwhile, claims the queue.
    pub fn claim_after(&self, drain: impl FnOnce() -> bool) -> Option<Claim<'_>> {
        let before = self.left.load(SeqCst);
        let alone = self.entered.load(SeqCst) == before
            && drain()
            && (self.entered)
                .compare_exchange(before + 1, (before + 1) | CLAIMED, SeqCst, SeqCst)
                .is_ok();
        alone.then(|| Claim(self))
    }
}

impl Drop for Entry<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.left.fetch_add(1, SeqCst);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.entered.fetch_and(!CLAIMED, SeqCst);
    }
}
