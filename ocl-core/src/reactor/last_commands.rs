//! Lets running commands end before the process does.
//!
//! PoCL and rusticl compile a kernel on a thread of their own when it is launched. If the process exits
//! meanwhile, the compiler's static objects are destroyed under that thread, and it crashes. So the
//! exit waits for those drivers' queues, with or without a handle, and for other [`Unfinished`] work.
//!
//! The wait must come before all other exit handlers, and the compiler keeps adding to them. The C
//! library runs the exiting thread's thread-local destructors first, and then the newest handler. So
//! such a destructor registers ours.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

use super::exit;
use crate::driver::Gate;
use crate::handle::{CommandQueue, Object, QueueState};
use crate::sys::{contain, libc};

/// A kernel may run for hours, and the program has asked to end.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// If the process computes nothing for this long, the commands wait for an event that won't come.
const STALL: Duration = Duration::from_secs(1);

/// The process that has something to wait for. A fork of it lacks the drivers' threads.
static OWNER: AtomicU32 = AtomicU32::new(0);
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

/// Has the exit wait, if this thread or the main one starts it.
pub(crate) fn hook_exit() {
    OWNER.store(process::id(), SeqCst);
    hook_this_thread();
}

/// Work in a driver that the exit waits for, until this is dropped.
pub(crate) struct Unfinished(());

impl Unfinished {
    pub fn new() -> Unfinished {
        hook_exit();
        UNFINISHED.fetch_add(1, SeqCst);
        Unfinished(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        UNFINISHED.fetch_sub(1, SeqCst);
    }
}

struct Hook;

impl Drop for Hook {
    fn drop(&mut self) {
        if OWNER.load(SeqCst) == process::id() {
            // SAFETY: the function neither unwinds nor exits.
            unsafe { libc::atexit(at_exit) };
        }
    }
}

extern "C" fn hook_this_thread() {
    thread_local!(static HOOK: Hook = const { Hook });
    let _ = HOOK.try_with(|_| ());
}

/// Runs before `main`. The main thread usually ends the process, and may never call this library.
#[used]
#[unsafe(link_section = ".init_array")]
static HOOK_MAIN_THREAD: extern "C" fn() = hook_this_thread;

extern "C" fn at_exit() {
    // Every thread that has ended left a copy of this handler.
    if OWNER.swap(0, SeqCst) == process::id() {
        contain(wait_for_commands);
    }
}

fn wait_for_commands() {
    let mut markers = Vec::new();
    for queue in Object::<QueueState>::all().into_iter().map(CommandQueue) {
        if !queue.timeline().is_idle()
            && queue.quirks().is_ok_and(|its| its.crashes_if_busy_at_exit)
        {
            markers.extend(queue.uncounted_marker().ok().filter(|_| queue.flush().is_ok()));
        }
    }
    let is_running = || {
        UNFINISHED.load(SeqCst) > 0
            || exit::is_busy()
            || markers.iter().any(|marker| matches!(marker.status_code(), Ok(1..)))
    };
    let start = Instant::now();
    let mut progress = (start, processor_time());
    while is_running() && start.elapsed() < LONGEST_WAIT && progress.0.elapsed() < STALL {
        thread::sleep((start.elapsed() / 8).max(Duration::from_micros(100)).min(STALL / 50));
        // Polling takes a little time too.
        if processor_time() > progress.1 + STALL / 20 {
            progress = (Instant::now(), processor_time());
        }
    }
    // Releasing one could leave a driver's thread to destroy a context during the exit.
    mem::forget(markers);
}

fn processor_time() -> Duration {
    // SAFETY: zeros are a time, and the call writes only to it.
    let time = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
