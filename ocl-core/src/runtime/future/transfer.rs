//! Transfers that own their host memory.

use std::fmt::{self, Debug, Display};
use std::mem::{self, ManuallyDrop};
use std::ops::{Deref, DerefMut};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use crate::api::flush;
use crate::error::{Error, Result};
use crate::handle::{CommandQueue, Event, Verdict, waiters};
use crate::prm::OclPrm;
use crate::reactor::watch;
use crate::runtime::memory::PinnedVec;

pub(crate) mod sealed {
    pub trait Sealed {
        /// What a failed transfer hands back in place of storage that it had to leak.
        fn empty_stand_in() -> Self
        where
            Self: Sized;
    }
}

/// Host memory that a [`Transfer`] can own: `Vec<T>`, `Box<[T]>`, `Arc<[T]>` and [`PinnedVec`].
///
/// It is sealed, because its elements must stay in place even if it is leaked.
///
/// ```
/// use ocl_core::future::Transfer;
///
/// /// Takes what `ocl::Buffer::read_owned` has started.
/// async fn storage_of(read: Transfer<Vec<f32>>) -> Vec<f32> {
///     read.await.unwrap_or_else(|failure| failure.into_storage())
/// }
/// ```
pub trait Storage<T>: sealed::Sealed + Deref<Target = [T]> + Send + 'static {}

/// [`Storage`] that the device can write to. See [an example](Storage).
pub trait StorageMut<T>: Storage<T> + DerefMut {}

macro_rules! sealed {
    ($($storage:ty $(: $bound:ident)? = $empty:expr;)*) => {$(
        impl<T $(: $bound)?> sealed::Sealed for $storage {
            fn empty_stand_in() -> Self {
                $empty
            }
        }
    )*};
}
sealed! {
    Vec<T> = Vec::new();
    Box<[T]> = Box::default();
    Arc<[T]> = Arc::default();
    PinnedVec<T>: OclPrm = PinnedVec::empty();
}

impl<T: OclPrm> Storage<T> for Vec<T> {}
impl<T: OclPrm> Storage<T> for Box<[T]> {}
impl<T: OclPrm> Storage<T> for Arc<[T]> {}
impl<T: OclPrm> Storage<T> for PinnedVec<T> {}
impl<T, S: Storage<T> + DerefMut> StorageMut<T> for S {}

/// A running transfer. It resolves to the storage that it was given.
///
/// Dropping it doesn't block or cancel: the storage is freed when the command ends. Forgetting it
/// leaks the storage. See [an example](Storage).
pub struct Transfer<S: Send + 'static> {
    event: Event,
    /// Boxed so that moving the transfer doesn't assert unique access to memory that the driver is
    /// using, as moving a `Box<[T]>` would. `None` once handed back.
    storage: Option<Box<S>>,
    stand_in: fn() -> S,
    pub(crate) verdict: Verdict,
}

impl<S: Send + 'static> Transfer<S> {
    /// Starts a transfer: `enqueue` puts a command that uses the storage on `queue`, and returns
    /// its event.
    ///
    /// # Safety
    /// If `enqueue` fails, no command is using the storage. If it succeeds, none is once the event
    /// has ended.
    pub unsafe fn start<T>(
        queue: &CommandQueue,
        storage: S,
        enqueue: impl FnOnce(&mut S) -> Result<Event>,
    ) -> Result<Transfer<S>, TransferError<S>>
    where
        S: Storage<T>,
    {
        // A panic in `enqueue` leaks the storage, since the command may be running.
        let mut storage = ManuallyDrop::new(Box::new(storage));
        let event = enqueue(&mut storage);
        let storage = ManuallyDrop::into_inner(storage);
        match event {
            Ok(event) => {
                // Waiting flushes again, and reports an error that lasts.
                let _ = flush(queue);
                let (stand_in, verdict) = (S::empty_stand_in, Verdict::default());
                Ok(Transfer { event, storage: Some(storage), stand_in, verdict })
            }
            Err(error) => Err(TransferError::new(error, *storage)),
        }
    }

    /// The command's event, for other commands to wait on.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Blocks until the transfer has ended.
    pub fn wait(mut self) -> Result<S, TransferError<S>> {
        let outcome = self.event.wait();
        self.hand_back(outcome)
    }

    fn hand_back(&mut self, outcome: Result<()>) -> Result<S, TransferError<S>> {
        let storage = self.storage.take().expect("a transfer was used after it had resolved");
        match outcome.and_then(|()| mem::take(&mut self.verdict).check()) {
            Ok(()) => Ok(*storage),
            Err(error) if self.event.has_ended() => Err(TransferError::new(error, *storage)),
            Err(error) => {
                mem::forget(storage);
                Err(TransferError::new(error, (self.stand_in)()))
            }
        }
    }
}

impl<S: Send + 'static> Future for Transfer<S> {
    type Output = Result<S, TransferError<S>>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let outcome = ready!(self.event.poll_end(cx));
        Poll::Ready(self.hand_back(outcome))
    }
}

impl<S: Send + 'static> Drop for Transfer<S> {
    fn drop(&mut self) {
        let Some(storage) = self.storage.take() else { return };
        if matches!(self.event.outcome(), Some(Ok(()))) {
            return;
        }
        waiters::handle_dropped(self.event.as_ptr());
        // If the closure is dropped unrun, the storage must leak.
        let storage = ManuallyDrop::new(storage);
        let _ = watch::after(mem::take(&mut self.event), move |event, outcome| {
            if outcome.is_ok() || event.has_ended() {
                drop(ManuallyDrop::into_inner(storage));
            }
        });
    }
}

impl<S: Send + 'static> Debug for Transfer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transfer").field("event", &self.event).finish_non_exhaustive()
    }
}

/// A transfer that failed, with the storage that it was given. See [an example](Storage).
pub struct TransferError<S> {
    error: Error,
    storage: S,
}

impl<S> TransferError<S> {
    /// Pairs an error with storage that no command is using.
    pub fn new(error: Error, storage: S) -> TransferError<S> {
        TransferError { error, storage }
    }

    /// Why it failed.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// The storage. After a failed read its contents are unspecified.
    ///
    /// If the driver could not tell whether the command had ended, the storage was leaked, and this
    /// is an empty one.
    pub fn into_storage(self) -> S {
        self.storage
    }
}

impl<S> From<TransferError<S>> for Error {
    fn from(failed: TransferError<S>) -> Error {
        failed.error
    }
}

impl<S> Display for TransferError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.error, f)
    }
}

impl<S> Debug for TransferError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.error, f)
    }
}

impl<S> std::error::Error for TransferError<S> {}
