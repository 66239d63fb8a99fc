//! What happens after a call has returned: drivers' callbacks, and the threads that watch events,
//! wake tasks and run closures.

pub(crate) mod callback;
mod exit;
pub(crate) mod helper;
mod idle;
#[cfg(target_os = "linux")]
pub(crate) mod last_commands;
pub(crate) mod thread;
pub(crate) mod watch;
mod worker;

pub(crate) use idle::when_idle;
pub(crate) use worker::Worker;
