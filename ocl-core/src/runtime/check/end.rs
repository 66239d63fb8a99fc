//! Prints the findings that the program never waited for, when their context or the process ends.
//!
//! No call is left to return them, and the program may have no logger.

use std::io::{self, Write};
use std::thread;

use super::Checker;

impl Checker {
    fn print_leftovers(&self, patient: &dyn Fn() -> bool) {
        for finding in self.reports.leftovers(patient) {
            let _ = writeln!(io::stderr(), "OCL_CHECK: {finding}");
        }
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.print_leftovers(&|| !thread::panicking());
    }
}

/// For the contexts that are still alive then. The newest exit handler runs first, and ours must come
/// before the drivers' own, so this is called again for each new device.
#[cfg(unix)]
pub(super) fn print_at_exit() {
    use std::process;
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
    use std::time::{Duration, Instant};

    use crate::handle::{Context, ContextState, Object};
    use crate::sys::{contain, libc, pin_this_module};

    /// A kernel may run for hours, and the program has asked to end.
    const PATIENCE: Duration = Duration::from_secs(10);
    /// The process that has the findings. A fork of it lacks the drivers' threads.
    static OWNER: AtomicU32 = AtomicU32::new(0);

    extern "C" fn print() {
        if OWNER.swap(0, SeqCst) == process::id() {
            let start = Instant::now();
            contain(|| {
                for context in Object::<ContextState>::all().into_iter().map(Context) {
                    context.local::<Checker>().print_leftovers(&|| start.elapsed() < PATIENCE);
                }
            });
        }
    }
    pin_this_module();
    OWNER.store(process::id(), SeqCst);
    // SAFETY: the function neither unwinds nor exits.
    unsafe { libc::atexit(print) };
}

/// Elsewhere the drivers may be gone when an exit handler runs.
#[cfg(not(unix))]
pub(super) fn print_at_exit() {}
