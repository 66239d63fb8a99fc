//! What happens after a call has returned: drivers' callbacks, and the thread that waits for events
//! and runs closures.

pub(crate) mod callback;
pub(crate) mod helper;
mod idle;
pub(crate) mod thread;
pub(crate) mod watch;

pub(crate) use idle::when_idle;
