//! Events: the state of a command, or a signal from the host.

use std::mem::{self, ManuallyDrop};
use std::ptr;

use super::record::promise;
use super::waiters;
use super::{ClEventPtrRef, ClNullEventPtr, ClWaitListPtr};
use crate::driver::{Abilities, Gate, cl, counted};
use crate::error::{Error, Result, ensure};
use crate::sys::{self, cl_event, cl_uint};

/// An event, or an empty place for one. Clones share it.
///
/// It is a [`Future`] that resolves when the command has ended; see [`future`](crate::future).
///
/// ```
/// use ocl_core::{self as core, Event};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// # let queue = core::create_command_queue(&context, device, None)?;
/// let (gate, mut passed) = (Event::user(&context)?, Event::null());
/// core::enqueue_marker_with_wait_list(&queue, Some(&gate), Some(&mut passed), None)?;
/// gate.set_complete()?;
/// passed.wait_for()?;
/// # Ok::<(), core::Error>(())
/// ```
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

    /// The C handle with a new reference, for other code to keep and to release.
    ///
    /// # Errors
    /// If the event is empty, or the driver refuses to retain it.
    #[inline]
    pub fn retain_raw(&self) -> Result<cl_event> {
        self.try_clone().map(Event::into_raw)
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

    /// Moves the event to the place for a new one.
    #[inline]
    pub fn store_in(self, place: &mut (impl ClNullEventPtr + ?Sized)) {
        // SAFETY: the trait promises null or a slot whose owner takes over the reference.
        if let Some(slot) = unsafe { place.alloc_new().as_mut() } {
            *slot = self.into_raw();
        }
    }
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
            promise::event_dropped(self);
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
