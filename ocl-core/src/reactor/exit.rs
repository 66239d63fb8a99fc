//! Keeps the library's threads out of drivers that the process's exit is tearing down.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use crate::sys::{contain, libc};

/// How long the exit waits for a thread to end what it has begun.
const PATIENCE: Duration = Duration::from_millis(400);

static BUSY: AtomicUsize = AtomicUsize::new(0);
static EXITING: AtomicBool = AtomicBool::new(false);

/// Runs `work` on one of the library's threads, or never returns.
pub(super) fn unless_exiting(work: impl FnOnce()) {
    BUSY.fetch_add(1, SeqCst);
    if EXITING.load(SeqCst) {
        BUSY.fetch_sub(1, SeqCst);
        loop {
            thread::park();
        }
    }
    contain(work);
    BUSY.fetch_sub(1, SeqCst);
}

pub(super) fn is_busy() -> bool {
    BUSY.load(SeqCst) > 0
}

/// The drivers were loaded before this is called, so their exit handlers run after ours.
pub(super) fn stop_threads_at_exit() {
    extern "C" fn stop() {
        EXITING.store(true, SeqCst);
        let start = Instant::now();
        while is_busy() && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_micros(100));
        }
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the function neither unwinds nor exits.
    REGISTERED.call_once(|| _ = unsafe { libc::atexit(stop) });
}
