//! Events: the state of a command, or a signal from the host.

use std::mem::{self, ManuallyDrop};
use std::time::Duration;
use std::{ptr, slice, thread};

use super::waiters;
use super::{ClEventPtrRef, ClNullEventPtr, ClWaitListPtr, CommandQueue, Context, Object};
use crate::driver::{Abilities, Gate, Plain, cl, counted};
use crate::error::{Error, Result, ensure};
use crate::sys::{self, cl_event, cl_int, cl_uint};

/// An event, or an empty place for one. Clones share it.
///
/// It is a [`Future`] that resolves when the command has ended; see [`future`](crate::future).
#[derive(Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Event(cl_event);

// SAFETY: calls on events are thread-safe.
unsafe impl Send for Event {}
// SAFETY: as above.
unsafe impl Sync for Event {}

impl Event {
    /// An empty place, for a command to put its event in.
    #[inline]
    pub const fn null() -> Event {
        Event(ptr::null_mut())
    }

    /// Takes over the reference that an enqueue call returned.
    ///
    /// # Safety
    /// `ptr` is null, or a live event to which the caller gives up one reference.
    #[inline]
    pub unsafe fn from_raw_create_ptr(ptr: cl_event) -> Event {
        Event(ptr)
    }

    /// Undoes [`into_raw`](Self::into_raw).
    ///
    /// # Safety
    /// As for [`from_raw_create_ptr`](Self::from_raw_create_ptr).
    pub unsafe fn from_raw(ptr: cl_event) -> Event {
        Event(ptr)
    }

    /// Shares an event that other code owns. That code must flush the event's queue.
    ///
    /// # Safety
    /// `ptr` is null or a live event.
    pub unsafe fn from_raw_copied_ptr(ptr: cl_event) -> Result<Event> {
        ensure!(!ptr.is_null(), "Event", "the handle is null");
        // SAFETY: the caller's contract.
        unsafe { cl!(clRetainEvent(ptr)) }?;
        Ok(Event(ptr))
    }

    /// The C handle, with this value's reference.
    pub fn into_raw(self) -> cl_event {
        ManuallyDrop::new(self).0
    }

    /// The C handle, valid while `self` lives. Null if the event is empty.
    #[inline]
    pub fn as_ptr(&self) -> cl_event {
        self.0
    }

    /// The place of the C handle.
    ///
    /// # Safety
    /// The caller doesn't release the event.
    pub unsafe fn as_ptr_ref(&self) -> &cl_event {
        &self.0
    }

    /// The place of the C handle.
    ///
    /// # Safety
    /// What is written there is null or an owned reference to an event.
    pub unsafe fn as_ptr_mut(&mut self) -> &mut cl_event {
        &mut self.0
    }

    /// Whether this is an empty place.
    #[inline]
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Whether this is an event, not an empty place.
    #[inline]
    pub fn is_valid(&self) -> bool {
        !self.is_null()
    }

    /// Whether the command has completed. A command that failed is an error.
    pub fn is_complete(&self) -> Result<bool> {
        Ok(self.outcome().transpose()?.is_some())
    }

    /// Blocks until the command has ended. A command that failed is an error.
    pub fn wait_for(&self) -> Result<()> {
        self.checked_ptr()?;
        wait_for_all(slice::from_ref(self))
    }

    #[inline]
    pub(crate) fn checked_ptr(&self) -> Result<cl_event> {
        ensure!(self.is_valid(), "Event", "it is empty: no command has been enqueued with it");
        Ok(self.0)
    }

    /// As `clone`, but an empty event or a driver that refuses is an error.
    pub fn try_clone(&self) -> Result<Event> {
        // SAFETY: the event is live.
        unsafe { Event::from_raw_copied_ptr(self.checked_ptr()?) }
    }

    /// The execution status as a number: positive until the command ends, negative if it failed.
    pub(crate) fn status_code(&self) -> Result<cl_int> {
        // A driver that writes nothing leaves a status that is neither pending nor complete.
        self.word(sys::CL_EVENT_COMMAND_EXECUTION_STATUS, sys::CL_INVALID_EVENT)
    }

    /// A number or an address as the driver gives it, over `blank`.
    fn word<T: Plain>(&self, name: sys::cl_event_info, mut blank: T) -> Result<T> {
        let (event, value) = (self.checked_ptr()?, (&raw mut blank).cast());
        // SAFETY: `value` has room for the size given, and any bytes are a `T`.
        unsafe { cl!(clGetEventInfo(event, name, size_of::<T>(), value, ptr::null_mut())) }?;
        Ok(blank)
    }

    /// How the command ended, or `None` if it hasn't. Never blocks.
    pub(crate) fn outcome(&self) -> Option<Result<()>> {
        match self.status_code() {
            Ok(1..) => None,
            // Some drivers report a failed command as complete. Only a wait tells the truth, and
            // only a wait makes the command's writes visible.
            Ok(0) => Some(self.wait_for()),
            Ok(code) => Some(Err(Error::command_failed(code))),
            Err(error) => Some(Err(error)),
        }
    }

    /// As [`wait_for`](Self::wait_for), but after an error too, the driver has let go of the
    /// command's host memory.
    pub(crate) fn settle(&self) -> Result<()> {
        let outcome = self.wait_for();
        let failed = Some(sys::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        if outcome.as_ref().is_err_and(|error| error.api_code() != failed) {
            // The wait itself failed. If the status can't be had either, the device is lost.
            while matches!(self.status_code(), Ok(1..)) {
                thread::sleep(Duration::from_millis(1));
            }
        }
        outcome
    }

    /// The event's context, if it still has a handle; if not, neither has any of its queues. This
    /// retains nothing, which Intel refuses for a context that the program has released.
    pub(crate) fn live_context(&self) -> Result<Option<Context>> {
        match self.word(sys::CL_EVENT_CONTEXT, ptr::null_mut()) {
            // OpenCL 1.0 can only tell it through the queue.
            Err(error) if error.api_code() == Some(sys::CL_INVALID_VALUE) => {
                let queue = Object::live(self.word(sys::CL_EVENT_COMMAND_QUEUE, ptr::null_mut())?);
                queue.map(|queue| Ok(CommandQueue(queue).place()?.context.clone())).transpose()
            }
            context => Ok(Object::live(context?).map(Context)),
        }
    }

    /// Blocks until the command has ended, with the result that awaiting would give. Unlike
    /// [`wait_for`](Self::wait_for), it first flushes the queues that the command may depend on.
    pub fn wait(&self) -> Result<()> {
        let flushed = self.flush_dependencies();
        self.settle().and(flushed)
    }

    pub(crate) fn flush_dependencies(&self) -> Result<()> {
        self.live_context()?.map_or(Ok(()), |context| context.flush_queues())
    }

    /// Moves the event to the place for a new one.
    #[inline]
    pub fn store_in(self, place: &mut (impl ClNullEventPtr + ?Sized)) {
        // SAFETY: the trait promises null or a slot whose owner takes over the reference.
        if let Some(slot) = unsafe { place.alloc_new().as_mut() } {
            *slot = self.into_raw();
        }
    }
}

pub(crate) fn wait_for_all(events: &[Event]) -> Result<()> {
    with_handles(events, |count, list| match count {
        0 => Ok(()),
        // SAFETY: the events are live.
        _ => unsafe { cl!(clWaitForEvents(count, list)) },
    })
}

/// Calls `with` on the count and address of the events that aren't empty.
#[inline]
pub(crate) fn with_handles<R>(
    events: &[Event],
    with: impl FnOnce(cl_uint, *const cl_event) -> R,
) -> R {
    let kept: Vec<cl_event>;
    let (count, list) = if events.iter().all(Event::is_valid) {
        let (count, list) = counted(events);
        (count, list.cast())
    } else {
        kept = events.iter().filter(|event| event.is_valid()).map(Event::as_ptr).collect();
        counted(&kept)
    };
    with(count, list)
}

/// An event doesn't keep its queue or context alive.
#[cold]
pub(crate) fn no_handle_left(what: &str) -> Error {
    Error::invalid("Event", format_args!("no handle to its {what} is left, so that may be gone"))
}

impl Default for Event {
    fn default() -> Event {
        Event::null()
    }
}

impl Clone for Event {
    /// # Panics
    /// If the driver refuses to retain the event.
    fn clone(&self) -> Event {
        if self.is_null() {
            Event::null()
        } else {
            self.try_clone().unwrap_or_else(|e| panic!("{e}"))
        }
    }
}

impl Drop for Event {
    #[inline]
    fn drop(&mut self) {
        if self.is_valid() {
            waiters::handle_dropped(self.0);
            // SAFETY: this value owns one reference.
            unsafe { sys::clReleaseEvent(self.0) };
        }
    }
}

impl AsRef<Event> for Event {
    fn as_ref(&self) -> &Event {
        self
    }
}

impl Gate for Event {
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        self.live_context()?.ok_or_else(|| no_handle_left("context"))?.abilities(with)
    }
}

// SAFETY: the value holds null or a reference.
unsafe impl<'e> ClEventPtrRef<'e> for Event {
    unsafe fn as_ptr_ref(&'e self) -> &'e cl_event {
        &self.0
    }
}

// SAFETY: it forwards to the event.
unsafe impl<'e, E: ClEventPtrRef<'e>> ClEventPtrRef<'e> for &E {
    unsafe fn as_ptr_ref(&'e self) -> &'e cl_event {
        // SAFETY: the caller's contract.
        unsafe { E::as_ptr_ref(self) }
    }
}

// SAFETY: the slot is this value's, which releases what it holds.
unsafe impl ClNullEventPtr for &mut Event {
    #[inline]
    fn alloc_new(&mut self) -> *mut cl_event {
        drop(mem::take(*self));
        &mut self.0
    }
}

// SAFETY: the value holds null or a reference.
unsafe impl ClWaitListPtr for Event {
    unsafe fn as_ptr_ptr(&self) -> *const cl_event {
        &self.0
    }

    fn count(&self) -> u32 {
        self.is_valid().into()
    }
}

// SAFETY: `Event` is a transparent handle.
unsafe impl ClWaitListPtr for [Event] {
    unsafe fn as_ptr_ptr(&self) -> *const cl_event {
        self.as_ptr().cast()
    }

    fn count(&self) -> u32 {
        counted(self).0
    }
}
