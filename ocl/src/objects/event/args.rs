//! What a command's `ewait` and `enew` accept.

use std::cell::Ref;
use std::ptr;

use ocl_core::{self as core, ClNullEventPtr, ClWaitListPtr, ffi::cl_event};

use super::{Event, EventArray, EventList, as_core_slice, wait_list};
use crate::error::Result;
use crate::objects::Queue;

/// Events for a command to wait on. `ewait` converts its argument to this. See [an example](crate::Event).
#[derive(Debug)]
#[non_exhaustive]
pub enum ClWaitListPtrEnum<'a> {
    /// None.
    Null,
    /// One core event.
    EventCoreOwned(core::Event),
    /// One event.
    EventOwned(Event),
    /// One borrowed core event.
    EventCore(&'a core::Event),
    /// One borrowed event.
    Event(&'a Event),
    /// A list.
    EventList(&'a EventList),
    /// A slice.
    EventSlice(&'a [Event]),
    /// A slice of core events.
    EventCoreSlice(&'a [core::Event]),
    /// A list in a `RefCell`.
    RefEventList(Ref<'a, EventList>),
    /// Any wait list in a `RefCell`.
    RefTraitObj(Ref<'a, dyn ClWaitListPtr>),
    /// Any wait list.
    BoxTraitObj(Box<dyn ClWaitListPtr>),
}

wait_list!(ClWaitListPtrEnum<'_>, self => self.events());

impl ClWaitListPtrEnum<'_> {
    #[inline]
    pub(crate) fn events(&self) -> &[core::Event] {
        match self {
            Self::Null => &[],
            Self::EventCoreOwned(event) => event.events(),
            Self::EventOwned(event) => event.events(),
            Self::EventCore(event) => event.events(),
            Self::Event(event) => event.events(),
            Self::EventList(list) => as_core_slice(list),
            Self::EventSlice(events) => as_core_slice(events),
            Self::EventCoreSlice(events) => events,
            Self::RefEventList(list) => as_core_slice(list),
            Self::RefTraitObj(list) => list.events(),
            Self::BoxTraitObj(list) => list.events(),
        }
    }

    /// An event that completes after these or, with none, after all earlier commands of `queue`.
    ///
    /// # Errors
    /// As for [`Queue::enqueue_marker`].
    #[inline]
    pub fn into_marker(self, queue: &Queue) -> Result<Event> {
        queue.enqueue_marker(Some(self))
    }

    /// A list of clones of the events.
    pub fn to_list(&self) -> EventList {
        EventList::from(self.events())
    }
}

/// A place for a command's event. `enew` converts its argument to this. See [an example](crate::Event).
#[derive(Debug)]
#[non_exhaustive]
pub enum ClNullEventPtrEnum<'a> {
    /// No event is wanted.
    Null,
    /// It replaces this one.
    Event(&'a mut Event),
    /// It is added to this list.
    EventList(&'a mut EventList),
    /// It replaces this core event.
    EventCore(&'a mut core::Event),
}

impl ClNullEventPtrEnum<'_> {
    #[inline]
    pub(crate) fn put(&mut self, event: Event) {
        match self {
            Self::Null => {}
            Self::Event(place) => **place = event,
            Self::EventList(list) => list.push(event),
            Self::EventCore(place) => **place = event.into(),
        }
    }
}

// SAFETY: it forwards to the place.
unsafe impl ClNullEventPtr for ClNullEventPtrEnum<'_> {
    fn alloc_new(&mut self) -> *mut cl_event {
        match self {
            Self::Null => ptr::null_mut(),
            Self::Event(place) => place.alloc_new(),
            Self::EventList(list) => list.alloc_new(),
            Self::EventCore(place) => place.alloc_new(),
        }
    }
}

macro_rules! conversions {
    ($target:ident { $($value:ident: $source:ty => $variant:ident($inner:expr);)* }) => {
        $(impl<'a> From<$source> for $target<'a> {
            #[inline]
            fn from($value: $source) -> Self {
                Self::$variant($inner)
            }
        })*

        impl From<()> for $target<'_> {
            fn from((): ()) -> Self {
                Self::Null
            }
        }

        impl<'a, E: Into<$target<'a>>> From<Option<E>> for $target<'a> {
            #[inline]
            fn from(option: Option<E>) -> Self {
                option.map_or(Self::Null, E::into)
            }
        }
    };
}

conversions!(ClWaitListPtrEnum {
    event: core::Event => EventCoreOwned(event);
    event: Event => EventOwned(event);
    event: &'a core::Event => EventCore(event);
    event: &'a mut core::Event => EventCore(event);
    event: &'a Event => Event(event);
    event: &'a mut Event => Event(event);
    list: &'a EventList => EventList(list);
    list: &'a mut EventList => EventList(list);
    events: &'a EventArray => EventSlice(events);
    events: &'a [Event] => EventSlice(events);
    events: &'a mut [Event] => EventSlice(events);
    events: &'a Vec<Event> => EventSlice(events);
    events: &'a [core::Event] => EventCoreSlice(events);
    list: Ref<'a, EventList> => RefEventList(list);
    list: Ref<'a, dyn ClWaitListPtr> => RefTraitObj(list);
    list: Box<dyn ClWaitListPtr> => BoxTraitObj(list);
});

impl<'a, const N: usize> From<&'a [Event; N]> for ClWaitListPtrEnum<'a> {
    fn from(events: &'a [Event; N]) -> Self {
        Self::EventSlice(events)
    }
}

conversions!(ClNullEventPtrEnum {
    place: &'a mut Event => Event(place);
    place: &'a mut core::Event => EventCore(place);
    list: &'a mut EventList => EventList(list);
});
