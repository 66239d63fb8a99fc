//! Making the driver's call for one command: counted, and shown to the layers.

use std::panic::Location;
use std::ptr;

use super::layer::{self, Enqueuing, Work};
use super::{CommandQueue, Event, Ticket, with_handles};
use crate::error::{Error, Result};
use crate::sys::{cl_bool, cl_command_queue, cl_event, cl_uint};

/// The arguments that all `clEnqueue*` calls have in common.
#[derive(Clone, Copy)]
pub(crate) struct Raw {
    pub queue: cl_command_queue,
    /// For a call that can block.
    pub block: cl_bool,
    pub count: cl_uint,
    pub list: *const cl_event,
    pub event: *mut cl_event,
}

pub(crate) type DriverCall<'a> = &'a mut dyn FnMut(Raw) -> Result<()>;

impl<'a> Enqueuing<'a> {
    /// A command that the library adds to the program's.
    pub fn own(call: &'static str, queue: &'a CommandQueue, work: Work<'a>) -> Enqueuing<'a> {
        let caller = layer::caller(Location::caller());
        Enqueuing { call, queue, blocks: false, is_ordered: true, work, caller }
    }

    /// Makes the call. The event is empty unless it was wanted, or a layer is on.
    #[inline]
    pub fn issue(
        &self,
        waits: &[Event],
        wants_event: bool,
        call: DriverCall<'_>,
    ) -> Result<(Ticket, Event)> {
        // It also covers the commands that a layer adds.
        let entry = self.queue.timeline().turnstile.enter();
        let event = match layer::are_on() {
            false => self.in_driver(waits, wants_event, call),
            true => self.through_layers(waits, call),
        }?;
        Ok((entry.leave(), event))
    }

    #[cold]
    fn through_layers(&self, waits: &[Event], call: DriverCall<'_>) -> Result<Event> {
        layer::command(layer::all(), self, waits, &mut |all| self.in_driver(all, true, call))
    }

    /// Some drivers allocate a buffer only at its first command. So if memory runs out here, the pools
    /// give back what they keep, and the call is made again.
    #[inline]
    fn in_driver(&self, waits: &[Event], wants_event: bool, call: DriverCall<'_>) -> Result<Event> {
        let (queue, block, mut created) =
            (self.queue.as_ptr(), self.blocks.into(), ptr::null_mut());
        let event = if wants_event { &raw mut created } else { ptr::null_mut() };
        with_handles(waits, |count, list| {
            loop {
                match call(Raw { queue, block, count, list, event }) {
                    Err(error) if is_relieved(self.queue, &error) => {}
                    outcome => return outcome,
                }
            }
        })?;
        // SAFETY: after success it is null or a reference that the call gave us.
        Ok(unsafe { Event::from_raw_create_ptr(created) })
    }
}

#[cold]
fn is_relieved(queue: &CommandQueue, error: &Error) -> bool {
    let facts = queue.place().and_then(|place| place.context.facts());
    facts.is_ok_and(|facts| facts.spare.relieves(error))
}
