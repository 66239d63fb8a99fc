//! Events.

mod args;
mod array;
mod completions;
mod list;
mod signal;

use std::pin::Pin;
use std::task::{self, Poll};
use std::{ptr, slice};

pub use args::{ClNullEventPtrEnum, ClWaitListPtrEnum};
pub use array::EventArray;
pub use list::{EventList, IntoMarker};
use ocl_core::{
    self as core, ClContextPtr, ClEventPtrRef, ClNullEventPtr, ClWaitListPtr, CommandQueue,
    EventInfo, EventInfoResult, ProfilingInfo, ProfilingInfoResult, ffi::cl_event,
};

pub use signal::Signalling;

use self::signal::Signal;
use crate::error::Result;
use crate::objects::handle_macros::{displays_info, newtype};

/// The state of one command: whether it has ended, and how. Clones share it.
///
/// A command has an event only if it is asked for one, with `enew` or `enq_async`. The host can
/// [`wait`](Self::wait) for it, and other commands can, with `ewait`. A [user event](Self::user)
/// belongs to no command, and is completed by the host.
///
/// An event is a future that resolves when the command has ended, on any executor; so is a
/// reference to it. Dropping it neither blocks nor cancels the command.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[0; 16])?;
/// let filled = buffer.cmd().fill(7, None).enq_async()?;
/// futures::executor::block_on(&filled)?;
/// assert!(filled.is_complete()?);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Event(core::Event);

newtype!(Event, core::Event);
displays_info!(Event, info, EventInfo::ALL);

impl Event {
    /// An empty place, for a command's `enew`. Wait lists ignore it.
    #[inline]
    pub fn empty() -> Event {
        Event(core::Event::null())
    }

    /// An event that the host completes with [`set_complete`](core::Event::set_complete). Commands
    /// that wait for it are held back until then, so it must be completed on every path;
    /// [`from_future`](Self::from_future) sees to that.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let go = ocl::Event::user(&queue)?;
    /// assert!(!go.is_complete()?);
    /// go.set_complete()?;
    /// assert!(go.is_complete()?);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the platform is older than OpenCL 1.1.
    pub fn user<C: ClContextPtr>(context: C) -> Result<Event> {
        Ok(Event(core::Event::user(context)?))
    }

    /// Makes device work wait on a Rust future: the event completes when `future` does.
    ///
    /// The second value is that future, to await or spawn. If it is dropped unfinished, or panics, the
    /// event is an error of the kind `CommandFailed`. So are the events of the commands that wait for it,
    /// and reads of what those wrote. They do run, since the queue would otherwise be stuck for ever.
    ///
    /// ```
    /// # futures::executor::block_on(async {
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[0])?;
    /// let (downloaded, download) = ocl::Event::from_future(&queue, async { /* a download, say */ })?;
    /// let filled = buffer.cmd().fill(1, None).ewait(&downloaded).enq_async()?;
    /// download.await;
    /// filled.await?;
    /// assert_eq!(buffer.to_vec()?, [1]);
    /// # Ok::<(), ocl::Error>(()) }).unwrap();
    /// ```
    ///
    /// # Errors
    /// As for [`user`](Self::user).
    pub fn from_future<C: ClContextPtr, F: IntoFuture>(
        context: C,
        future: F,
    ) -> Result<(Event, Signalling<F::IntoFuture>)> {
        let event = Event::user(context)?;
        let signal = Signal::new(event.try_clone()?)?;
        Ok((event, Signalling::new(future.into_future(), signal)))
    }

    /// Whether this is an empty place.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_null()
    }

    /// Blocks until the command has ended, with the result that awaiting would give.
    ///
    /// # Errors
    /// If the command failed, or the event is [empty](Self::empty).
    pub fn wait(&self) -> Result<()> {
        Ok(self.0.wait()?)
    }

    /// Completes `user_event` when this event ends. If this one has failed, so has that, as after an
    /// abandoned [`from_future`](Self::from_future).
    ///
    /// # Errors
    /// If this event is [empty](Self::empty), or the library's background thread can't be started.
    /// `user_event` then fails at once.
    ///
    /// # Safety
    /// None; the signature is that of ocl 0.19.
    #[inline]
    pub unsafe fn register_event_relay(&self, user_event: Event) -> Result<()> {
        let mut signal = Signal::new(user_event.0)?;
        Ok(self
            .on_complete(move |outcome| signal.settle(outcome.err().map(|why| why.to_string())))?)
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the event is [empty](Self::empty), the platform is too old for the query, or it asks for
    /// a queue or a context whose last handle is gone.
    #[inline]
    pub fn info(&self, info_kind: EventInfo) -> Result<EventInfoResult> {
        Ok(core::get_event_info(&self.0, info_kind)?)
    }

    /// A time stamp of the command, in nanoseconds on the device's clock.
    ///
    /// # Errors
    /// Unless this is the event of a completed command on a
    /// [profiling](crate::builders::QueueBuilder::profiling) queue.
    #[inline]
    pub fn profiling_info(&self, info_kind: ProfilingInfo) -> Result<ProfilingInfoResult> {
        Ok(core::get_event_profiling_info(&self.0, info_kind)?)
    }

    /// The command's queue.
    ///
    /// # Errors
    /// If the event is empty or a user event, or the last handle to the queue is gone: an event
    /// doesn't keep its queue alive.
    #[inline]
    pub fn queue_core(&self) -> Result<CommandQueue> {
        Ok(self.0.command_queue()?)
    }

    /// The C handle, with this value's reference.
    pub fn into_raw(self) -> cl_event {
        self.0.into_raw()
    }

    /// Undoes [`into_raw`](Self::into_raw).
    ///
    /// # Safety
    /// `ptr` is null, or a live event to which the caller gives up one reference.
    pub unsafe fn from_raw(ptr: cl_event) -> Event {
        // SAFETY: the caller's contract.
        Event(unsafe { core::Event::from_raw(ptr) })
    }
}

#[inline]
fn as_core_slice(events: &[Event]) -> &[core::Event] {
    // SAFETY: `Event` is a transparent wrapper.
    unsafe { slice::from_raw_parts(events.as_ptr().cast(), events.len()) }
}

impl Future for Event {
    type Output = Result<()>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut &*self).poll(cx)
    }
}

impl Future for &Event {
    type Output = Result<()>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut &self.0).poll(cx).map_err(Into::into)
    }
}

impl AsRef<core::Event> for Event {
    fn as_ref(&self) -> &core::Event {
        &self.0
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl<'e> ClEventPtrRef<'e> for Event {
    unsafe fn as_ptr_ref(&'e self) -> &'e cl_event {
        // SAFETY: the caller's contract.
        unsafe { self.0.as_ptr_ref() }
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClNullEventPtr for &mut Event {
    fn alloc_new(&mut self) -> *mut cl_event {
        (&mut self.0).alloc_new()
    }
}

/// Implements `ClWaitListPtr` through the slice of core events that `$events` gives.
macro_rules! wait_list {
    ($list:ty, $this:ident => $events:expr) => {
        // SAFETY: it forwards to a slice that borrows from `self`.
        unsafe impl ocl_core::ClWaitListPtr for $list {
            unsafe fn as_ptr_ptr(&$this) -> *const ocl_core::ffi::cl_event {
                <[ocl_core::Event]>::as_ptr($events).cast()
            }

            fn count(&$this) -> u32 {
                ocl_core::ClWaitListPtr::count($events)
            }
        }
    };
}
use wait_list;

// SAFETY: it forwards to the core handle.
unsafe impl ClWaitListPtr for Event {
    unsafe fn as_ptr_ptr(&self) -> *const cl_event {
        ptr::from_ref(&self.0).cast()
    }

    fn count(&self) -> u32 {
        self.0.count()
    }
}
