//! Lets running commands end before the process does.
//!
//! PoCL and rusticl compile a kernel on a thread of their own when it is launched. If the process exits
//! meanwhile, the compiler's static objects are destroyed under that thread, and it crashes. So the
//! exit waits for those drivers' queues, with or without a handle.
//!
//! The wait must come before all other exit handlers, and the compiler keeps adding to them. The C
//! library runs the exiting thread's thread-local destructors first, and then the newest handler. So
//! such a destructor registers ours.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

use super::{exit, watch};
use crate::handle::{Activity, CommandQueue, Event, Object, QueueState};
use crate::sys::{contain, libc};

/// A kernel may run for hours, and the program has asked to end.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// If the process computes nothing for this long, the commands wait for an event that won't come.
const STALL: Duration = Duration::from_secs(1);

/// The process that has such queues. A fork of it lacks the drivers' threads.
static OWNER: AtomicU32 = AtomicU32::new(0);
/// How many queues without a handle still have commands.
static ORPHANS: AtomicUsize = AtomicUsize::new(0);

/// Has the exit wait for the queue's commands.
pub(crate) fn wait_at_exit(queue: &CommandQueue) {
    OWNER.store(process::id(), SeqCst);
    hook_this_thread();
    queue.0.state.exit_guard.get_or_init(|| Arc::new(Guard(queue.activity().clone())));
}

/// Dropped after the queue's last handle.
struct Guard(Arc<Activity>);

impl Drop for Guard {
    fn drop(&mut self) {
        let tail = self.0.closed().flatten().filter(|_| !self.0.is_idle());
        let Some(Ok(marker)) = tail.and_then(|tail| tail.marker.as_ref()).map(Event::try_clone)
        else {
            return;
        };
        ORPHANS.fetch_add(1, SeqCst);
        if watch::after(marker, |_, _| _ = ORPHANS.fetch_sub(1, SeqCst)).is_err() {
            ORPHANS.fetch_sub(1, SeqCst);
        }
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
        if queue.0.state.exit_guard.get().is_some() && !queue.activity().is_idle() {
            markers.extend(queue.marker().ok().filter(|_| queue.flush().is_ok()));
        }
    }
    let is_running = || {
        ORPHANS.load(SeqCst) > 0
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
    exit::wait_for_threads();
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
