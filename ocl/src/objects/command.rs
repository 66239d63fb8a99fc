//! What every command has: a queue, events to wait on, and a place for its own event.

use std::cell::Cell;

use crate::internal::{Terms, Verdict, on_behalf_of_caller};
use ocl_core::{self as core, CommandQueue};

use crate::error::{BufferCmdError, Result};
use crate::objects::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
use crate::objects::{Event, Queue};

/// A command's place among the others.
#[derive(Debug)]
pub(crate) struct Placement<'c> {
    pub queue: Option<&'c CommandQueue>,
    pub ewait: ClWaitListPtrEnum<'c>,
    pub enew: ClNullEventPtrEnum<'c>,
    /// Whether it follows the earlier commands that use its memory.
    pub is_ordered: bool,
}

/// A [`Placement`] as the core's functions take it.
pub struct At<'a> {
    pub queue: &'a CommandQueue,
    /// Always `Some`.
    pub wait: Option<Terms<'a>>,
    pub event: Option<&'a mut core::Event>,
}

/// The host's side of a transfer.
#[derive(Debug)]
pub enum Host<'a, T> {
    /// A read fills it.
    Into(&'a mut [T]),
    /// A write copies it.
    From(&'a [T]),
}

impl<'a> At<'a> {
    /// The wait list, and the other terms of the command.
    #[inline]
    pub fn terms(&self) -> Terms<'a> {
        self.wait.unwrap_or_default()
    }

    pub fn reborrow(&mut self) -> At<'_> {
        At { queue: self.queue, wait: self.wait, event: self.event.as_deref_mut() }
    }
}

impl<'c> Placement<'c> {
    #[inline]
    pub fn new(queue: Option<&'c Queue>) -> Placement<'c> {
        let queue = queue.map(Queue::as_core);
        Placement {
            queue,
            ewait: ClWaitListPtrEnum::Null,
            enew: ClNullEventPtrEnum::Null,
            is_ordered: true,
        }
    }

    /// Uses `queue` unless one was chosen.
    pub fn or_on(self, queue: &'c Queue) -> Placement<'c> {
        Placement { queue: self.queue.or(Some(queue)), ..self }
    }

    #[inline]
    pub fn queue(&self) -> Result<&'c CommandQueue> {
        self.queue.ok_or_else(|| BufferCmdError::NoQueue.into())
    }

    /// Enqueues a command, with an event only if one was asked for.
    #[inline]
    #[track_caller]
    pub fn enq<R>(mut self, run: impl FnOnce(At<'_>) -> Result<R>) -> Result<R> {
        let mut event = core::Event::null();
        let wanted = !matches!(self.enew, ClNullEventPtrEnum::Null);
        let wait = Some(Terms::new(self.ewait.events(), self.is_ordered));
        let at = At { queue: self.queue()?, wait, event: wanted.then_some(&mut event) };
        let result = on_behalf_of_caller(|| run(at))?;
        if wanted {
            self.enew.put(event.into());
        }
        Ok(result)
    }

    /// Enqueues a command for awaiting, and returns its event. [`started`](Self::started) must
    /// follow, once whatever the command uses is safe from an early return.
    #[track_caller]
    pub fn submit<R>(&self, run: impl FnOnce(At<'_>) -> Result<R>) -> Result<(R, Event)> {
        self.submit_with(None, run)
    }

    /// As [`submit`](Self::submit), for a command that may bring data to the host.
    #[track_caller]
    pub fn submit_transfer<R>(
        &self,
        run: impl FnOnce(At<'_>) -> Result<R>,
    ) -> Result<(R, Event, Verdict)> {
        let verdict = Cell::default();
        let (result, event) = self.submit_with(Some(&verdict), run)?;
        Ok((result, event, verdict.take()))
    }

    #[track_caller]
    fn submit_with<R>(
        &self,
        verdict: Option<&Cell<Verdict>>,
        run: impl FnOnce(At<'_>) -> Result<R>,
    ) -> Result<(R, Event)> {
        // Behind an event that has already failed, a command may never end, or may run after all.
        for event in self.ewait.events().iter().filter(|event| event.is_valid()) {
            crate::internal::peek(event)?;
        }
        let mut event = core::Event::null();
        let terms = Terms { verdict, ..Terms::new(self.ewait.events(), self.is_ordered) };
        let at = At { queue: self.queue()?, wait: Some(terms), event: Some(&mut event) };
        let result = on_behalf_of_caller(|| run(at))?;
        Ok((result, event.into()))
    }

    /// Gets a submitted command going, and hands its event to whoever asked with `enew`.
    pub fn started(mut self, event: &core::Event) -> Result<()> {
        core::flush(self.queue()?)?;
        if !matches!(self.enew, ClNullEventPtrEnum::Null) {
            self.enew.put(event.try_clone()?.into());
        }
        Ok(())
    }

    /// Enqueues a command that uses no host memory, and gets it going.
    #[track_caller]
    pub fn enq_async(self, run: impl FnOnce(At<'_>) -> Result<()>) -> Result<Event> {
        let ((), event) = self.submit(run)?;
        self.started(&event)?;
        Ok(event)
    }
}

/// Gives a command with a field `order: Placement<$c>` its `queue`, `ewait`, `enew` and `unordered` methods.
macro_rules! ordered {
    ($c:lifetime) => {
        /// Uses this queue instead of the default one.
        #[inline]
        pub fn queue(mut self, queue: &$c $crate::objects::Queue) -> Self {
            self.order.queue = Some(queue);
            self
        }

        $crate::objects::command::ordered!($c, events);
    };
    ($c:lifetime, events) => {
        /// Makes the command wait on an event, a list or slice of them, or an `Option` of either.
        #[inline]
        pub fn ewait<'e: $c, Ewl: Into<$crate::objects::event::ClWaitListPtrEnum<'e>>>(mut self, ewait: Ewl) -> Self {
            self.order.ewait = ewait.into();
            self
        }

        /// Puts the command's event in an [`Event`](crate::Event), replacing what it held, or adds
        /// it to an [`EventList`](crate::EventList).
        #[inline]
        pub fn enew<'e: $c, En: Into<$crate::objects::event::ClNullEventPtrEnum<'e>>>(mut self, enew: En) -> Self {
            self.order.enew = enew.into();
            self
        }

        /// Leaves the command's [order](crate::builders#order) to OpenCL's own rule: it follows only its
        /// wait list and, on an in-order queue, that queue's earlier commands.
        #[inline]
        pub fn unordered(mut self) -> Self {
            self.order.is_ordered = false;
            self
        }
    };
}

/// Gives a map command with a field `flags: MapFlags` its access methods.
macro_rules! map_access {
    () => {
        /// Sets how the host will use the mapping. By default it may read and write.
        pub fn flags(mut self, flags: ocl_core::MapFlags) -> Self {
            self.flags = flags;
            self
        }

        /// The host will read.
        pub fn read(mut self) -> Self {
            self.flags |= ocl_core::MapFlags::READ;
            self
        }

        /// The host will write.
        pub fn write(mut self) -> Self {
            self.flags |= ocl_core::MapFlags::WRITE;
            self
        }

        /// The host will overwrite everything, so the old contents needn't be fetched.
        pub fn write_invalidate(self) -> Self {
            self.flags(ocl_core::MapFlags::WRITE_INVALIDATE_REGION)
        }

        fn access(&self) -> ocl_core::MapFlags {
            if self.flags.is_empty() {
                ocl_core::MapFlags::READ | ocl_core::MapFlags::WRITE
            } else {
                self.flags
            }
        }
    };
}

pub(crate) use {map_access, ordered};

/// A command that hands an object to or from another API.
pub(crate) type Handover = fn(&core::Mem, At<'_>) -> Result<()>;

/// What a command does: chosen once.
#[derive(Debug)]
pub(crate) enum Choice<K> {
    None,
    One(K),
    Several,
}

impl<K> Choice<K> {
    pub fn and(self, kind: K) -> Choice<K> {
        if matches!(self, Choice::None) { Choice::One(kind) } else { Choice::Several }
    }

    pub fn into_one(self, command: &str) -> Result<K> {
        let problem = match self {
            Choice::One(kind) => return Ok(kind),
            Choice::None => "nothing to do was chosen; call `read`, `write`, `copy` or `fill`",
            Choice::Several => "it does one thing, but several were chosen",
        };
        Err(crate::error::Error::invalid(command, problem))
    }
}
