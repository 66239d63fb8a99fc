//! Awaiting commands, on any executor.
//!
//! An [`Event`] is a future, and so is a reference to one. The command starts when it is enqueued,
//! not when the future is polled, and dropping the future neither blocks nor cancels it.
//!
//! A pending future first yields to its executor and polls again for a fraction of a millisecond,
//! since a driver's callback takes several times as long as a short kernel. Then it sleeps until
//! the callback comes. Drivers lose callbacks, so one helper thread, started on first use, also
//! checks the sleepers every few tens of milliseconds, and more often where no callback can be had.
//! That thread runs the closures given to this crate too, one at a time: keep them short.
//!
//! - A driver may hold commands back until their queue is *flushed*, and the awaited command may depend on another
//!   queue's. So a future flushes all queues of its context. Polling an event flushes too, and so does putting it in
//!   the wait list of another queue's command.
//! - Some drivers give a failed command the status "complete", so a future ends with `clWaitForEvents`.
//! - NVIDIA's driver keeps a core busy for as long as an event has a callback. There the helper thread polls instead,
//!   and rests for a thirty-second of the time waited so far.
//! - Waking a task can run any code, and an OpenCL call within a callback can deadlock. So a task is never woken or
//!   dropped on a driver's thread.

mod transfer;

use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

pub use transfer::{Storage, StorageMut, Transfer, TransferError};

use crate::error::Result;
use crate::handle::Event;
use crate::reactor::watch;

/// How long a thread's futures poll before they sleep.
const SPIN: Duration = Duration::from_micros(200);

/// The time to spin is a thread's, not a future's, so that ten thousand pending futures spin no
/// longer than one. Each command that ends grants it anew.
#[derive(Clone, Copy)]
enum Spin {
    Granted,
    Until(Instant),
}

thread_local!(static SPIN_STATE: Cell<Spin> = const { Cell::new(Spin::Granted) });

impl Event {
    fn poll_end(&self, cx: &mut Context<'_>) -> Poll<Result<()>> {
        let outcome = self.outcome().or_else(|| self.prepare_wake(cx).transpose());
        let Some(outcome) = outcome else { return Poll::Pending };
        SPIN_STATE.set(Spin::Granted);
        Poll::Ready(self.polled(outcome))
    }

    /// Arranges for another poll, and returns `Some` if the command completed meanwhile.
    fn prepare_wake(&self, cx: &mut Context<'_>) -> Result<Option<()>> {
        if !watch::has_sleepers(self) {
            match SPIN_STATE.get() {
                Spin::Granted => {
                    self.flush_dependencies()?;
                    SPIN_STATE.set(Spin::Until(Instant::now() + SPIN));
                }
                Spin::Until(end) if Instant::now() < end => {}
                Spin::Until(_) => return self.sleep(cx),
            }
            cx.waker().wake_by_ref();
            return Ok(None);
        }
        self.sleep(cx)
    }

    fn sleep(&self, cx: &mut Context<'_>) -> Result<Option<()>> {
        watch::wake_at_end(self, cx.waker())?;
        // A callback that is added after the end never fires on some drivers.
        self.outcome().transpose()
    }
}

impl Future for Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<()>> {
        self.poll_end(cx)
    }
}

impl Future for &Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<()>> {
        self.poll_end(cx)
    }
}
