//! What happens after a call has returned: drivers' callbacks, and the threads that watch events,
//! wake tasks and run closures.
//!
//! The library has these threads, each started on first use by `thread.rs`:
//!
//! | Thread | Job |
//! |---|---|
//! | `ocl-helper` | Sweeps the pending events, and runs users' closures |
//! | `ocl-waker` | Wakes tasks for drivers' callbacks |
//! | `ocl-unpin` | Frees the memory of dropped `PinnedVec`s, which can wait for the device |
//! | `ocl-staging` | Copies the chunks of a staged transfer; up to eleven for a context |
//! | `ocl-job` | Runs the closures of `Job::run_async` for one queue, and ends after a second without any |
//! | `ocl-build` | Runs one build that has a callback |

pub(crate) mod callback;
mod exit;
pub(crate) mod helper;
mod idle;
pub(crate) mod lanes;
#[cfg(target_os = "linux")]
mod last_commands;
mod orphans;
pub(crate) mod thread;
pub(crate) mod watch;
mod worker;

pub(crate) use idle::when_idle;
pub(crate) use last_commands::{Unfinished, hook_exit};
pub(crate) use orphans::follow;
pub(crate) use worker::Worker;

/// Other systems have no way to run a handler before the drivers' own.
#[cfg(not(target_os = "linux"))]
mod last_commands {
    pub(crate) fn hook_exit() {}

    pub(crate) struct Unfinished(());

    impl Unfinished {
        pub fn new() -> Unfinished {
            Unfinished(())
        }
    }
}
