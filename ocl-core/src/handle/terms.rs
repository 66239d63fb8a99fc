//! What `ocl` asks of a command beyond OpenCL's own rules. It travels in the place of the wait list.

use std::cell::Cell;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::{Access, ClWaitListPtr, Event, Suspects};
use crate::error::Result;
use crate::sys::cl_event;

/// A wait list, and the terms on which its command is enqueued.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// The wait list.
    pub events: &'a [Event],
    /// Whether it also waits for the earlier commands that its memory makes it depend on.
    pub is_ordered: bool,
    /// Whether later commands wait for it even if they aren't ordered.
    pub binds: bool,
    /// What it reads and writes, if the caller knows that better than the wrapper.
    pub accesses: Option<&'a [Access<'a>]>,
    /// The launch itself, if it can fail.
    pub suspect: Option<&'a Suspects>,
    /// For a command that brings data to the host without blocking: gets its verdict.
    pub verdict: Option<&'a Cell<Verdict>>,
}

impl<'a> Terms<'a> {
    /// A wait list, with or without the order of the command's memory.
    #[inline]
    pub fn new(events: &'a [Event], is_ordered: bool) -> Terms<'a> {
        Terms { events, is_ordered, ..Terms::default() }
    }

    /// The same terms with another wait list.
    #[inline]
    pub fn after(self, events: &'a [Event]) -> Terms<'a> {
        Terms { events, ..self }
    }
}

impl fmt::Debug for Terms<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.fmt(f)
    }
}

// SAFETY: it forwards to the list.
unsafe impl ClWaitListPtr for Terms<'_> {
    unsafe fn as_ptr_ptr(&self) -> *const cl_event {
        self.events.as_ptr().cast()
    }

    fn count(&self) -> u32 {
        ClWaitListPtr::count(self.events)
    }

    #[inline]
    fn terms(&self) -> Terms<'_> {
        *self
    }
}

/// Whether the data that a command brings to the host was spoilt by a kernel's failure.
#[derive(Default)]
pub struct Verdict(Option<Box<dyn FnOnce() -> Result<()> + Send + Sync>>);

impl Verdict {
    pub(crate) fn new(check: impl FnOnce() -> Result<()> + Send + Sync + 'static) -> Verdict {
        Verdict(Some(Box::new(check)))
    }

    /// Fails if it was. The command must have completed.
    #[inline]
    pub fn check(self) -> Result<()> {
        self.0.map_or(Ok(()), |check| check())
    }
}

// It is used once, by value.
impl UnwindSafe for Verdict {}
impl RefUnwindSafe for Verdict {}

impl fmt::Debug for Verdict {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verdict").finish_non_exhaustive()
    }
}
