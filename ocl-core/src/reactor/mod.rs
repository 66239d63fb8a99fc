//! What happens after a call has returned: drivers' callbacks, and the threads that watch events,
//! wake tasks and run closures.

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
