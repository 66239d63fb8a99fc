//! Counts a queue's commands, to tell without the driver when it is idle or has one user.

use std::sync::atomic::{
    AtomicBool, AtomicU64,
    Ordering::{Relaxed, SeqCst},
};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::{BareQueue, Event};
use crate::sys::lock;

/// The bit of `entered` that is set while one thread has the queue to itself.
const CLAIMED: u64 = 1 << 63;

/// How long a command waits for a claim before it has the claimant make way. It can't wait for good:
/// its thread may be the driver's own, in a callback, and the claimant may need that thread.
const PATIENCE: Duration = Duration::from_secs(5);

type MakeWay<'c> = &'c (dyn Fn() + Sync);

#[derive(Default)]
pub(crate) struct Activity {
    /// How many enqueue calls have begun.
    entered: AtomicU64,
    /// How many have returned.
    left: AtomicU64,
    /// How many of those enqueued a command that is known to have ended.
    finished: AtomicU64,
    /// While there is a claim, enqueues all that the claimant has left to do.
    make_way: Mutex<Option<MakeWay<'static>>>,
    /// Whether anyone needs to know when the commands of the queue end, once it has no handle.
    is_tracked: AtomicBool,
    /// Whether C code may enqueue commands that aren't counted here, on memory that must outlive them.
    is_exposed: AtomicBool,
    /// Set when the last handle has gone, and emptied when the commands have ended.
    tail: OnceLock<Mutex<Option<Arc<Tail>>>>,
}

/// What is left of a queue that has no handle any more.
pub(crate) struct Tail {
    /// It follows all commands. The driver may have refused it.
    pub marker: Option<Event>,
    pub queue: BareQueue,
}

impl Tail {
    pub fn is_complete(&self) -> bool {
        matches!(self.marker.as_ref().and_then(Event::outcome), Some(Ok(())))
    }
}

/// An enqueue call in progress.
pub(crate) struct Entry<'t>(&'t Activity);

/// While it lives, other threads' enqueue calls wait.
struct Claim<'t>(&'t Activity);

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
        while lock(&self.make_way).is_some() && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_micros(50));
        }
        // The lock keeps the claim from ending meanwhile.
        let mut make_way = lock(&self.make_way);
        make_way.take().inspect(|make_way| make_way());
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

    /// Whether [`enter`](Self::enter) would wait.
    #[inline]
    pub fn is_claimed(&self) -> bool {
        self.entered.load(SeqCst) & CLAIMED != 0
    }

    pub fn track(&self) {
        self.is_tracked.store(true, SeqCst);
    }

    #[inline]
    pub fn expose(&self) {
        self.is_exposed.store(true, Relaxed);
    }

    pub fn needs_tail(&self) -> bool {
        self.is_exposed.load(SeqCst) || self.is_tracked.load(SeqCst) && !self.is_idle()
    }

    pub fn close(&self, tail: Option<Arc<Tail>>) {
        self.tail.get_or_init(|| Mutex::new(tail));
    }

    /// `None` while the queue has a handle, and for a moment longer.
    pub fn closed(&self) -> Option<Option<Arc<Tail>>> {
        self.tail.get().map(|tail| lock(tail).clone())
    }

    /// Lets go of the driver's queue, whose commands have ended.
    pub fn drop_tail(&self) {
        let tail = self.tail.get().and_then(|tail| lock(tail).take());
        drop(tail);
    }

    /// Runs `drain`, which enqueues one command and says whether the queue ran empty up to it. If so,
    /// and no other thread enqueued meanwhile, runs `work`, and no other thread's command gets in
    /// before that has returned or `make_way` has.
    pub fn alone_after<R>(
        &self,
        drain: impl FnOnce() -> bool,
        make_way: MakeWay<'_>,
        work: impl FnOnce() -> R,
    ) -> Option<R> {
        let before = self.left.load(SeqCst);
        if self.entered.load(SeqCst) != before || !drain() {
            return None;
        }
        let mut place = lock(&self.make_way);
        self.entered.compare_exchange(before + 1, (before + 1) | CLAIMED, SeqCst, SeqCst).ok()?;
        let _claim = Claim(self);
        // SAFETY: the claim takes the closure back, on return or unwinding, under the lock that its
        // caller holds.
        *place = Some(unsafe { mem::transmute::<MakeWay<'_>, MakeWay<'static>>(make_way) });
        drop(place);
        Some(work())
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
        *lock(&self.0.make_way) = None;
        self.0.entered.fetch_and(!CLAIMED, SeqCst);
    }
}
