//! Commands.
//!
//! Each takes a queue first, and a wait list and a place for its event last. A command with nothing
//! to do succeeds, and leaves a marker in its stead if anything is ordered by it.

mod buffer;
mod image;
mod kernel;
mod map;
mod native;
pub(crate) mod notes;
mod order;
mod submit;
mod svm;

use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;

pub use buffer::*;
pub use image::*;
pub use kernel::*;
pub use map::*;
pub use native::*;
pub use order::*;
pub use svm::*;

use self::submit::Submission;
use crate::error::{Error, Result};
use crate::handle::layer::{self, Enqueuing, Work};
use crate::handle::{
    Access, ClNullEventPtr, ClWaitListPtr, CommandQueue, Event, InContext, Mem, Raw,
    WAITS_FOR_OUTSIDERS,
};
use crate::sys::cl_mem;

/// What all commands have in common.
pub(crate) struct Command<'q, Ewl, En> {
    pub call: &'static str,
    pub queue: &'q CommandQueue,
    block: bool,
    stalls: bool,
    work: Work<'q>,
    /// Its memory, besides the spans and the kernel of `work`.
    accesses: &'q [Access<'q>],
    caller: &'static Location<'static>,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
}

impl<'q, Ewl: ClWaitListPtr, En: ClNullEventPtr> Command<'q, Ewl, En> {
    #[inline]
    #[track_caller]
    pub fn new(
        call: &'static str,
        queue: &'q CommandQueue,
        wait_list: Option<Ewl>,
        new_event: Option<En>,
    ) -> Self {
        let (work, caller) = (Work::Other, Location::caller());
        Command {
            call,
            queue,
            block: false,
            stalls: false,
            work,
            accesses: &[],
            caller,
            wait_list,
            new_event,
        }
    }

    /// Says that the call blocks.
    #[inline]
    pub fn blocking(self, block: bool) -> Self {
        Command { block, ..self }
    }

    /// Says that it waits for something else than the queue and its wait list, which may be the host.
    pub fn stalling(self) -> Self {
        WAITS_FOR_OUTSIDERS.store(true, Relaxed);
        Command { stalls: true, ..self }
    }

    /// Says what the command does. A transfer's spans and a kernel's arguments count as its memory.
    #[inline]
    pub fn doing(self, work: Work<'q>) -> Self {
        Command { work, ..self }
    }

    /// Says which other memory it reads and writes.
    #[inline]
    pub fn using(self, accesses: &'q [Access<'q>]) -> Self {
        Command { accesses, ..self }
    }

    /// The C handle of an object that the queue's driver can take.
    #[inline]
    pub fn handle(&self, mem: &Mem) -> Result<cl_mem> {
        self.queue.ensure_same_context(self.call, mem).map(|()| mem.raw())
    }

    /// Makes the call in its place in the order, and delivers its event. A call that can block must do
    /// so only if [`Raw::block`] says so.
    #[inline]
    pub fn submit(self, mut call: impl FnMut(Raw) -> Result<()>) -> Result<()> {
        let Command { call: name, queue, block: blocks, stalls, work, accesses: others, .. } = self;
        let terms = self.wait_list.as_ref().map(Ewl::terms).unwrap_or_default();
        let caller = if layer::are_on() { layer::caller(self.caller) } else { self.caller };
        let shown =
            Enqueuing { call: name, queue, blocks, is_ordered: terms.is_ordered, work, caller };
        let wants_event = self.new_event.is_some();
        let created = Submission { shown, stalls, others, terms, wants_event }.submit(&mut call)?;
        if let Some(mut place) = self.new_event {
            created.store_in(&mut place);
        }
        Ok(())
    }

    /// As [`submit`](Self::submit), and drops `held` once the command has ended.
    pub fn submit_holding(
        self,
        held: impl Send + 'static,
        call: impl FnMut(Raw) -> Result<()>,
    ) -> Result<()> {
        crate::reactor::helper::start()?;
        let mut event = Event::null();
        let Command {
            call: name,
            queue,
            block,
            stalls,
            work,
            accesses,
            caller,
            wait_list,
            new_event,
        } = self;
        let own = Some(&mut event);
        Command {
            call: name,
            queue,
            block,
            stalls,
            work,
            accesses,
            caller,
            wait_list,
            new_event: own,
        }
        .submit(call)?;
        let copy = new_event.map(|place| Ok::<_, Error>((event.try_clone()?, place)));
        crate::reactor::watch::after(event, move |_, _| drop(held))?;
        if let Some((copy, mut place)) = copy.transpose()? {
            copy.store_in(&mut place);
        }
        Ok(())
    }

    /// Does nothing, in the command's place in the order.
    #[cold]
    pub fn skip(self) -> Result<()> {
        if self.new_event.is_none() && self.wait_list.as_ref().is_none_or(|list| list.count() == 0)
        {
            return Ok(());
        }
        self.marker()
    }
}

/// Submits a [`Command`] through a core function, whose common arguments are left out. One that can
/// block takes its flag from `|block|`.
macro_rules! enqueue {
    ($command:expr, $(|$block:ident|)? $name:ident($($arg:expr),* $(,)?) $(if $gate:expr)?) => {
        $command.submit(|raw| {
            $(let $block = raw.block;)?
            $crate::driver::cl!($name(raw.queue, $($arg,)* raw.count, raw.list, raw.event) $(if $gate)?)
        })
    };
}
pub(crate) use enqueue;
