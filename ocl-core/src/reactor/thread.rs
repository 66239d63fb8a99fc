//! Starting and resting the library's own threads.

use std::io;
use std::sync::mpsc::Receiver;
use std::thread::{Builder, JoinHandle, sleep};
use std::time::{Duration, Instant};

use crate::sys;

/// As much as a program's main thread usually has, since drivers compile on the caller's stack.
const STACK_BYTES: usize = 8 << 20;

/// Every thread of the library starts here.
pub(crate) fn spawn(
    name: &str,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    sys::pin_this_module();
    // Boxed, so that the code that starts a thread is generated once.
    let work: Box<dyn FnOnce() + Send> = Box::new(work);
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work)
}

/// Waits for a message, for `time` at most. That may be a small fraction of a millisecond.
pub(super) fn rest<T>(messages: &Receiver<T>, time: Duration) -> Option<T> {
    /// On Windows, a wait with a timeout ends only at a tick of the system's clock.
    const TICK: Duration = Duration::from_millis(16);
    if cfg!(windows) && time < TICK {
        return sleep_and_look(messages, time);
    }
    messages.recv_timeout(time).ok()
}

/// On Windows, `sleep` uses a high-resolution timer. But no message can cut it short, so this
/// sleeps in short steps and looks between them.
fn sleep_and_look<T>(messages: &Receiver<T>, time: Duration) -> Option<T> {
    const STEP: Duration = Duration::from_micros(500);
    let start = Instant::now();
    loop {
        let (message, left) = (messages.try_recv().ok(), time.saturating_sub(start.elapsed()));
        if message.is_some() || left.is_zero() {
            return message;
        }
        sleep(left.min(STEP));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rest_in_steps_lasts_its_time_unless_a_message_comes() {
        let (sender, messages) = std::sync::mpsc::channel();
        let (start, time) = (Instant::now(), Duration::from_millis(2));
        assert_eq!(sleep_and_look(&messages, time), None);
        assert!(start.elapsed() >= time);
        spawn("sender", move || sender.send(7).unwrap()).unwrap();
        assert_eq!(sleep_and_look(&messages, Duration::MAX), Some(7));
    }
}
