//! Starting and resting the library's own threads.

use std::io;
use std::sync::mpsc::Receiver;
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

/// As much as a program's main thread usually has, since drivers compile on the caller's stack.
const STACK_BYTES: usize = 8 << 20;

/// Every thread of the library starts here.
pub(crate) fn spawn(
    name: &str,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work)
}

/// Waits for a message, for `time` at most. That may be a small fraction of a millisecond.
pub(super) fn rest<T>(messages: &Receiver<T>, time: Duration) -> Option<T> {
    messages.recv_timeout(time).ok()
}
