//! The short event list of ocl 0.19.

use std::ops::{Deref, DerefMut};
use std::pin::Pin;
use std::task::{self, Poll};

use ocl_core::{self as core, ClNullEventPtr, ffi::cl_event};

use super::list::Events;
use super::{Event, EventList, as_core_slice, wait_list};
use crate::error::Result;

/// An [`EventList`], to which it derefs, whose `push` refuses a ninth event. It remains from
/// ocl 0.19; new code has no reason to prefer it.
#[derive(Clone, Debug, Default)]
pub struct EventArray(EventList);

wait_list!(EventArray, self => as_core_slice(self));

impl EventArray {
    /// An empty array.
    pub fn new() -> EventArray {
        EventArray::default()
    }

    /// Adds an event.
    ///
    /// # Errors
    /// If there are eight already. The error is the event.
    pub fn push<E: Into<Event>>(&mut self, event: E) -> Result<(), Event> {
        if self.len() >= 8 {
            return Err(event.into());
        }
        self.0.push(event);
        Ok(())
    }

    /// Removes an event, and puts the last in its place.
    ///
    /// # Panics
    /// If there is none at `idx`.
    pub fn swap_remove(&mut self, idx: usize) -> Event {
        self.0.edit().swap_remove(idx)
    }

    /// Removes an event.
    ///
    /// # Panics
    /// If there is none at `idx`.
    pub fn remove(&mut self, idx: usize) -> Event {
        self.0.edit().remove(idx)
    }
}

impl Deref for EventArray {
    type Target = EventList;

    fn deref(&self) -> &EventList {
        &self.0
    }
}

impl DerefMut for EventArray {
    fn deref_mut(&mut self) -> &mut EventList {
        &mut self.0
    }
}

impl Future for EventArray {
    type Output = Result<()>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut &self.0).poll(cx)
    }
}

impl From<Event> for EventArray {
    #[inline]
    fn from(event: Event) -> EventArray {
        EventArray(event.into())
    }
}

impl From<core::Event> for EventArray {
    fn from(event: core::Event) -> EventArray {
        EventArray(event.into())
    }
}

impl<E: Events + ?Sized> From<&E> for EventArray {
    fn from(events: &E) -> EventArray {
        EventArray(events.into())
    }
}

// SAFETY: it forwards to the list.
unsafe impl ClNullEventPtr for &mut EventArray {
    fn alloc_new(&mut self) -> *mut cl_event {
        (&mut self.0).alloc_new()
    }
}
