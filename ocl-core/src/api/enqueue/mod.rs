//! Commands.
//!
//! Each takes a queue first, and a wait list and a place for its event last. A command with nothing
//! to do succeeds, and leaves a marker in its stead if anything is ordered by it.

mod buffer;
mod image;
mod kernel;
mod map;
mod native;
mod order;
mod svm;

use std::panic::Location;
use std::ptr;

pub use buffer::*;
pub use image::*;
pub use kernel::*;
pub use map::*;
pub use native::*;
pub use order::*;
pub use svm::*;

use crate::error::{Error, Result};
use crate::handle::layer::{self, Shown, Work};
use crate::handle::{
    ClNullEventPtr, ClWaitListPtr, CommandQueue, Event, InContext, Mem, events_may_be_foreign,
    with_handles,
};
use crate::sys::{cl_command_queue, cl_event, cl_mem, cl_uint};

/// What all commands have in common.
pub(crate) struct Command<'q, Ewl, En> {
    pub call: &'static str,
    pub queue: &'q CommandQueue,
    block: bool,
    work: Work<'q>,
    caller: &'static Location<'static>,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
}

/// The arguments that all `clEnqueue*` calls have in common.
#[derive(Clone, Copy)]
pub(crate) struct Raw {
    pub queue: cl_command_queue,
    pub count: cl_uint,
    pub list: *const cl_event,
    pub event: *mut cl_event,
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
        Command { call, queue, block: false, work, caller, wait_list, new_event }
    }

    /// Says that the call blocks.
    #[inline]
    pub fn blocking(self, block: bool) -> Self {
        Command { block, ..self }
    }

    /// Says what the command does, for the [layers](layer).
    #[inline]
    pub fn doing(self, work: Work<'q>) -> Self {
        Command { work, ..self }
    }

    /// The C handle of an object that the queue's driver can take. A pooled one learns of the queue.
    #[inline]
    pub fn handle(&self, mem: &Mem) -> Result<cl_mem> {
        self.queue.ensure_same_context(self.call, mem)?;
        mem.used_on(self.queue);
        Ok(mem.raw())
    }

    /// Makes the call, and delivers its event.
    #[inline]
    pub fn submit<R>(self, mut call: impl FnMut(Raw) -> Result<R>) -> Result<R> {
        let queue = self.queue.host_ptr(self.call)?;
        let waits = self.wait_list.as_ref().map_or(&[][..], Ewl::events);
        // A blocking call "succeeds" without doing anything if an event that it waits on fails.
        let verify = self.block && !waits.is_empty();
        if !waits.is_empty() && (verify || events_may_be_foreign()) {
            vet(self.call, self.queue, waits, self.block)?;
        }
        if layer::are_on() {
            let Command { call: name, queue, block: blocks, work, caller, .. } = self;
            let mut result = None;
            let shown = Shown { call: name, queue, blocks, work, caller: layer::caller(caller) };
            let created = submit_through_layers(&shown, waits, &mut |raw| {
                result = Some(attempt(queue, raw, &mut call)?);
                Ok(())
            })?;
            if let Some(mut place) = self.new_event {
                created.store_in(&mut place);
            }
            return Ok(result.expect("a layer enqueues or fails"));
        }
        let mut created = ptr::null_mut();
        let event =
            if verify || self.new_event.is_some() { &raw mut created } else { ptr::null_mut() };
        let result = with_handles(waits, |count, list| {
            let _entry = self.queue.activity().enter();
            attempt(self.queue, Raw { queue, count, list, event }, &mut call)
        })?;
        // SAFETY: after success it is null or a reference that the call gave us.
        let created = unsafe { Event::from_raw_create_ptr(created) };
        if verify {
            created.wait_unshown()?;
        }
        if let Some(mut place) = self.new_event {
            created.store_in(&mut place);
        }
        Ok(result)
    }

    /// As [`submit`](Self::submit), and drops `held` once the command has ended.
    pub fn submit_holding(
        self,
        held: impl Send + 'static,
        call: impl FnMut(Raw) -> Result<()>,
    ) -> Result<()> {
        crate::reactor::helper::start()?;
        let mut event = Event::null();
        let Command { call: name, queue, block, work, caller, wait_list, new_event } = self;
        Command { call: name, queue, block, work, caller, wait_list, new_event: Some(&mut event) }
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

/// Makes the call. Some drivers allocate a buffer only at its first command, so if memory runs out
/// here, the pools give back what they keep and the call is made again.
#[inline(always)]
fn attempt<R>(
    queue: &CommandQueue,
    raw: Raw,
    call: &mut impl FnMut(Raw) -> Result<R>,
) -> Result<R> {
    loop {
        match call(raw) {
            Err(error) if is_relieved(queue, &error) => {}
            result => return result,
        }
    }
}

#[cold]
fn is_relieved(queue: &CommandQueue, error: &Error) -> bool {
    let facts = queue.place().and_then(|place| place.context.facts());
    facts.is_ok_and(|facts| facts.spare.relieves(error))
}

/// The rest of [`Command::submit`] when a layer is on. Every command then has an event.
#[cold]
fn submit_through_layers(
    shown: &Shown<'_>,
    waits: &[Event],
    call: &mut dyn FnMut(Raw) -> Result<()>,
) -> Result<Event> {
    // It also covers the commands that a layer adds.
    let _entry = shown.queue.activity().enter();
    layer::command(layer::all(), shown, waits, &mut |layers_waits| {
        let (queue, mut created) = (shown.queue.as_ptr(), ptr::null_mut());
        let event = &raw mut created;
        with_handles(layers_waits, |count, list| call(Raw { queue, count, list, event }))?;
        // SAFETY: after success it is null or a reference that the call gave us.
        let created = unsafe { Event::from_raw_create_ptr(created) };
        if shown.blocks && !waits.is_empty() {
            created.wait_unshown()?;
        }
        Ok(created)
    })
}

/// Refuses events of another context, and gets those of other queues going. Before a blocking call,
/// also refuses events that have failed, on which PoCL would hang.
fn vet(call: &'static str, queue: &CommandQueue, waits: &[Event], block: bool) -> Result<()> {
    let mut pending = false;
    for event in waits.iter().filter(|event| event.is_valid()) {
        if events_may_be_foreign() {
            event.prepare_for(call, queue)?;
        }
        pending |= block && event.outcome().transpose()?.is_none();
    }
    if pending { queue.place()?.context.flush_queues() } else { Ok(()) }
}

/// Submits a [`Command`] through a core function, whose common arguments are left out.
macro_rules! enqueue {
    ($command:expr, $name:ident($($arg:expr),* $(,)?) $(if $gate:expr)?) => {
        $command.submit(|raw| {
            $crate::driver::cl!($name(raw.queue, $($arg,)* raw.count, raw.list, raw.event) $(if $gate)?)
        })
    };
}
pub(crate) use enqueue;
