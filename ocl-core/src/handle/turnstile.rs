//! Counts a queue's enqueue calls, and lets a staged transfer have the queue to itself.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::Ticket;
use crate::sys::lock;

/// The bit of `entered` that is set while one thread has the queue to itself.
const CLAIMED: u64 = 1 << 63;

/// How long a command waits for another thread's blocking transfer. It can't wait for good: its own
/// thread may be the driver's, in a callback, and the transfer may need that thread.
const PATIENCE: Duration = Duration::from_secs(5);

/// Waits a while for `is_over`, and says whether that came.
#[cold]
pub(super) fn wait_patiently(is_over: &dyn Fn() -> bool) -> bool {
    let start = Instant::now();
    while !is_over() {
        match start.elapsed() {
            waited if waited >= PATIENCE => return false,
            waited if waited < Duration::from_micros(50) => thread::yield_now(),
            _ => thread::sleep(Duration::from_micros(50)),
        }
    }
    true
}

type MakeWay<'c> = &'c (dyn Fn() + Sync);

#[derive(Default)]
pub(crate) struct Turnstile {
    /// How many enqueue calls have begun.
    entered: AtomicU64,
    /// How many have returned.
    left: AtomicU64,
    /// While there is a claim, enqueues all that the claimant has left to do.
    make_way: Mutex<Option<MakeWay<'static>>>,
}

/// An enqueue call in progress.
pub(super) struct Entry<'t> {
    turnstile: &'t Turnstile,
    before: u64,
}

/// While it lives, other threads' enqueue calls wait.
struct Claim<'t>(&'t Turnstile);

impl Turnstile {
    #[inline]
    pub(super) fn enter(&self) -> Entry<'_> {
        if self.entered.fetch_add(1, SeqCst) & CLAIMED != 0 {
            self.wait_for_claimant();
        }
        Entry { turnstile: self, before: self.left() }
    }

    #[inline]
    pub(super) fn left(&self) -> u64 {
        self.left.load(SeqCst)
    }

    /// How many enqueue calls have begun. Within one, that is its number, or a little more.
    pub fn entered(&self) -> u64 {
        self.entered.load(SeqCst) & !CLAIMED
    }

    #[cold]
    fn wait_for_claimant(&self) {
        wait_patiently(&|| lock(&self.make_way).is_none());
        // The lock keeps the claim from ending meanwhile.
        let mut make_way = lock(&self.make_way);
        make_way.take().inspect(|make_way| make_way());
    }

    /// Whether an enqueue call would wait.
    #[inline]
    pub fn is_claimed(&self) -> bool {
        self.entered.load(SeqCst) & CLAIMED != 0
    }

    /// Whether another thread is in an enqueue call.
    pub fn is_in_use(&self) -> bool {
        self.left() != self.entered.load(SeqCst)
    }

    /// Runs `work`, unless a call has begun after the one numbered `last`. No other thread's command
    /// gets in before `work` has returned or `make_way` has.
    pub fn alone_after(&self, last: u64, make_way: MakeWay<'_>, work: impl FnOnce()) {
        let mut place = lock(&self.make_way);
        if self.entered.compare_exchange(last, last | CLAIMED, SeqCst, SeqCst).is_err() {
            return;
        }
        let _claim = Claim(self);
        // SAFETY: the claim takes the closure back, on return or unwinding, under the lock that its
        // caller holds.
        *place = Some(unsafe { mem::transmute::<MakeWay<'_>, MakeWay<'static>>(make_way) });
        drop(place);
        work();
    }
}

impl Entry<'_> {
    /// Ends a call that has enqueued its command.
    #[inline]
    pub fn leave(self) -> Ticket {
        let (number, before) = (self.turnstile.left.fetch_add(1, SeqCst) + 1, self.before);
        mem::forget(self);
        Ticket { number, covers: if number == before + 1 { number } else { before } }
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        self.turnstile.left.fetch_add(1, SeqCst);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        *lock(&self.0.make_way) = None;
        self.0.entered.fetch_and(!CLAIMED, SeqCst);
    }
}
