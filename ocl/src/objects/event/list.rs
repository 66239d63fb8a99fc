//! Lists of events.

use std::cell::Ref;
use std::ops::{Deref, DerefMut};
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{self, Poll, ready};
use std::{fmt, slice, vec};

use futures::Stream;
use ocl_core::{self as core, ClNullEventPtr, ClWaitListPtr, ffi::cl_event};

use super::completions::Completions;
use super::{ClWaitListPtrEnum, Event, EventArray, as_core_slice, wait_list};
use crate::error::Result;
use crate::objects::Queue;

/// Events to collect from commands with `enew`, and to wait on together.
///
/// It is a future that resolves when all have completed, or to the first error in list order; so is
/// a reference to it.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[0; 4])?;
/// let mut fills = ocl::EventList::new();
/// for i in 0..4 {
///     buffer.cmd().offset(i).fill(i as i32, Some(1)).enew(&mut fills).enq()?;
/// }
/// futures::executor::block_on(&fills)?;
/// assert_eq!(buffer.to_vec()?, [0, 1, 2, 3]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Default)]
pub struct EventList {
    events: Vec<Event>,
    /// How many leading events a poll has seen complete, so that awaiting takes linear time.
    seen: AtomicUsize,
}

wait_list!(EventList, self => as_core_slice(self));

impl EventList {
    /// An empty list.
    pub fn new() -> EventList {
        EventList::default()
    }

    /// An empty list with room for `cap` events.
    pub fn with_capacity(cap: usize) -> EventList {
        Vec::with_capacity(cap).into()
    }

    /// The events, for any change but adding to the end.
    pub(super) fn edit(&mut self) -> &mut Vec<Event> {
        *self.seen.get_mut() = 0;
        &mut self.events
    }

    /// Adds an event.
    pub fn push<E: Into<Event>>(&mut self, event: E) {
        self.events.push(event.into());
    }

    /// Removes the last event.
    pub fn pop(&mut self) -> Option<Event> {
        self.edit().pop()
    }

    /// Removes all events.
    pub fn clear(&mut self) {
        self.edit().clear();
    }

    /// Removes the events that have completed, and the empty ones.
    ///
    /// # Errors
    /// If a command has failed. Its event stays in the list.
    #[inline]
    pub fn clear_completed(&mut self) -> Result<()> {
        let mut result = Ok(());
        self.edit().retain(|event| {
            !event.is_empty()
                && !event.is_complete().unwrap_or_else(|error| {
                    result = Err(error.into());
                    false
                })
        });
        result
    }

    /// Blocks until all events have ended, with one call of `clWaitForEvents`.
    ///
    /// # Errors
    /// If a command failed, or the driver refuses events of different contexts.
    #[inline]
    pub fn wait_for(&self) -> Result<()> {
        Ok(core::wait_for_events(ClWaitListPtr::count(self), self)?)
    }

    /// Blocks until all events have ended, with the result that awaiting would give.
    ///
    /// # Errors
    /// That of the first command in the list that failed. It waits for the others all the same.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        self.iter().filter(|event| !event.is_empty()).map(Event::wait).fold(Ok(()), Result::and)
    }

    /// Yields the index and outcome of each event, in the order they end.
    ///
    /// ```
    /// use futures::{StreamExt, executor::block_on};
    ///
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[0; 4])?;
    /// let mut fills = ocl::EventList::new();
    /// buffer.cmd().fill(1, None).enew(&mut fills).enq()?;
    /// buffer.cmd().fill(2, None).enew(&mut fills).enq()?;
    /// let ended: Vec<_> = block_on(fills.completions().collect());
    /// assert!(ended.len() == 2 && ended.iter().all(|(_, outcome)| outcome.is_ok()));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    #[inline]
    pub fn completions(self) -> impl Stream<Item = (usize, Result<()>)> + Send + Unpin {
        Completions::new(self.into_iter())
    }

    /// An event that completes after these or, with none, after all earlier commands of `queue`.
    ///
    /// # Errors
    /// As for [`Queue::enqueue_marker`].
    #[inline]
    pub fn enqueue_marker(&self, queue: &Queue) -> Result<Event> {
        queue.enqueue_marker(Some(self))
    }

    /// The events.
    pub fn as_slice(&self) -> &[Event] {
        &self.events
    }

    /// The events.
    pub fn as_mut_slice(&mut self) -> &mut [Event] {
        self.edit()
    }
}

impl Future for &EventList {
    type Output = Result<()>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Result<()>> {
        for (index, mut event) in self.iter().enumerate().skip(self.seen.load(Ordering::Acquire)) {
            if !event.is_empty() {
                ready!(Pin::new(&mut event).poll(cx))?;
            }
            self.seen.fetch_max(index + 1, Ordering::Release);
        }
        Poll::Ready(Ok(()))
    }
}

impl Future for EventList {
    type Output = Result<()>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut &*self).poll(cx)
    }
}

impl Clone for EventList {
    #[inline]
    fn clone(&self) -> EventList {
        self.events.clone().into()
    }
}

impl fmt::Debug for EventList {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.fmt(f)
    }
}

impl Deref for EventList {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.events
    }
}

impl DerefMut for EventList {
    fn deref_mut(&mut self) -> &mut [Event] {
        self.edit()
    }
}

impl IntoIterator for EventList {
    type Item = Event;
    type IntoIter = vec::IntoIter<Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.events.into_iter()
    }
}

impl<'a> IntoIterator for &'a EventList {
    type Item = &'a Event;
    type IntoIter = slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.events.iter()
    }
}

impl<E: Into<Event>> FromIterator<E> for EventList {
    fn from_iter<I: IntoIterator<Item = E>>(events: I) -> EventList {
        events.into_iter().map(E::into).collect::<Vec<_>>().into()
    }
}

// SAFETY: the slot is an event of the list.
unsafe impl ClNullEventPtr for &mut EventList {
    fn alloc_new(&mut self) -> *mut cl_event {
        let index = self.events.len();
        self.events.push(Event::empty());
        (&mut self.events[index]).alloc_new()
    }
}

/// Events that can be merged into one. See [an example](EventList).
pub trait IntoMarker {
    /// An event that completes after these, or `None` if there are none.
    ///
    /// # Errors
    /// As for [`Queue::enqueue_marker`].
    fn into_marker(self, queue: &Queue) -> Result<Option<Event>>;
}

impl<L: Into<EventList>> IntoMarker for L {
    fn into_marker(self, queue: &Queue) -> Result<Option<Event>> {
        let list = self.into();
        (!list.is_empty()).then(|| list.enqueue_marker(queue)).transpose()
    }
}

/// Any nesting of references, options, slices and arrays around events.
pub trait Events {
    fn clone_to(&self, list: &mut EventList);
}

macro_rules! nestings {
    ($([$($generics:tt)*] $source:ty, $this:ident => $inner:expr;)*) => {$(
        impl<$($generics)*> Events for $source {
            #[inline]
            fn clone_to(&$this, list: &mut EventList) {
                $inner.into_iter().for_each(|inner| Events::clone_to(inner, list));
            }
        }
    )*};
}
nestings! {
    [] Event, self => [self.as_core()];
    [] EventList, self => self.iter();
    [] EventArray, self => self.iter();
    [] ClWaitListPtrEnum<'_>, self => self.events();
    [] Box<dyn ClWaitListPtr>, self => self.events();
    [] Ref<'_, dyn ClWaitListPtr>, self => self.events();
    [E: Events + ?Sized] &E, self => [*self];
    [E: Events] Option<E>, self => self;
    [E: Events] [E], self => self;
    [E: Events] Vec<E>, self => self;
    [E: Events, const N: usize] [E; N], self => self;
}

impl Events for core::Event {
    fn clone_to(&self, list: &mut EventList) {
        list.push(self.clone());
    }
}

macro_rules! conversions {
    ($([$($generics:tt)*] $source:ty;)*) => {$(
        impl<$($generics)*> From<$source> for EventList {
            #[inline]
            fn from(source: $source) -> EventList {
                let mut list = EventList::new();
                source.clone_to(&mut list);
                list
            }
        }
    )*};
}
conversions! {
    [] Event;
    [] core::Event;
    [] EventArray;
    [] ClWaitListPtrEnum<'_>;
    [] Box<dyn ClWaitListPtr>;
    [] Ref<'_, dyn ClWaitListPtr>;
    [E: Events + ?Sized] &E;
    [E: Events] Option<E>;
    [E: Events, const N: usize] [E; N];
}

impl From<Vec<Event>> for EventList {
    fn from(events: Vec<Event>) -> EventList {
        EventList { events, seen: AtomicUsize::new(0) }
    }
}
