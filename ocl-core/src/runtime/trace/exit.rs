//! Ends the trace with the process, be it by a return from `main`, a panic or `process::exit`.

use super::RECORDER;
use crate::sys::{contain, pin_this_module};

/// The newest exit handler runs first, and ours must come before the drivers' own. So this is called
/// again for each new device.
#[cfg(unix)]
pub(super) fn close_at_exit() {
    use std::process;
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use crate::sys::{libc, lock};

    /// The process that has the trace to close. A fork of it must leave that alone.
    static OWNER: AtomicU32 = AtomicU32::new(0);

    extern "C" fn close() {
        if OWNER.swap(0, SeqCst) == process::id() {
            contain(|| {
                super::collect::last_time();
                if let Some(recorder) = &mut *lock(&RECORDER) {
                    recorder.close();
                }
            });
        }
    }
    pin_this_module();
    OWNER.store(process::id(), SeqCst);
    // SAFETY: the function neither unwinds nor exits.
    unsafe { libc::atexit(close) };
}

/// On Windows `process::exit` runs no exit handler, but the loader does tell each module's
/// thread-local storage. Wine's loader doesn't tell a program's, so there is an exit handler too. By
/// then the drivers may be gone, and so may the other threads, even one that holds a lock.
#[cfg(windows)]
pub(super) fn close_at_exit() {
    use std::ffi::c_void;

    use crate::sys::libc;

    const PROCESS_DETACH: u32 = 0;

    #[used]
    #[unsafe(link_section = ".CRT$XLB")]
    static CALLBACK: extern "system" fn(*mut c_void, u32, *mut c_void) = told;

    extern "system" fn told(_: *mut c_void, reason: u32, _: *mut c_void) {
        if reason == PROCESS_DETACH {
            close();
        }
    }
    extern "C" fn close() {
        contain(|| {
            if let Ok(Some(recorder)) = RECORDER.try_lock().as_deref_mut() {
                recorder.close();
            }
        });
    }
    pin_this_module();
    // SAFETY: the read keeps the linker from dropping the static. The function neither unwinds nor exits.
    unsafe {
        (&raw const CALLBACK).read_volatile();
        libc::atexit(close);
    }
}
