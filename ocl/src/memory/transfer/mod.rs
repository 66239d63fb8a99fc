//! Transfers that don't block, in safe code: they own their host memory, or borrow it in a scope.

mod owned;
mod scope;

use ocl_core as core;
pub use owned::Owned;
pub use scope::{Borrowed, Scope};

use self::sealed::Target;
use crate::error::Result;
use crate::objects::command::{At, Host, Placement, ordered};
use crate::objects::image::{Area, area_methods};
use crate::objects::{Buffer, Image, Queue};
use ocl_core::OclPrm;

/// A [`Buffer`] or an [`Image`].
pub trait Transferable<T: OclPrm>: Target<T> {}

impl<T: OclPrm> Transferable<T> for Buffer<T> {}
impl<T: OclPrm> Transferable<T> for Image<T> {}

mod sealed {
    use super::*;

    pub trait Target<T> {
        /// Which part is transferred.
        type Part: Default + std::fmt::Debug;

        fn queue(&self) -> Option<&Queue>;

        /// Enqueues a transfer that doesn't block.
        ///
        /// # Safety
        /// The slice stays valid and otherwise unused until the command has ended.
        unsafe fn transfer(&self, at: At<'_>, part: &Self::Part, host: Host<'_, T>) -> Result<()>;
    }
}

impl<T: OclPrm> Target<T> for Buffer<T> {
    /// The offset.
    type Part = usize;

    fn queue(&self) -> Option<&Queue> {
        self.default_queue()
    }

    unsafe fn transfer(&self, at: At<'_>, &offset: &usize, host: Host<'_, T>) -> Result<()> {
        // SAFETY: the caller's contract.
        Ok(unsafe {
            match host {
                Host::Into(data) => core::enqueue_read_buffer(
                    at.queue, self, false, offset, data, at.wait, at.event,
                ),
                Host::From(data) => core::enqueue_write_buffer(
                    at.queue, self, false, offset, data, at.wait, at.event,
                ),
            }
        }?)
    }
}

impl<T: OclPrm> Target<T> for Image<T> {
    type Part = Area;

    fn queue(&self) -> Option<&Queue> {
        self.default_queue()
    }

    unsafe fn transfer(&self, at: At<'_>, area: &Area, host: Host<'_, T>) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { area.transfer(at, self, host, false) }
    }
}

/// A [command](crate::builders#commands) that reads or writes a buffer or image `M` without
/// blocking.
///
/// The device goes on using the host's memory after `enq` has returned, so something must keep the
/// program from freeing or touching it. Either the transfer owns the memory (`H` is [`Owned`], from
/// [`Buffer::read_owned`] or [`Buffer::write_owned`]), or it borrows it within a [`Queue::scope`],
/// which waits before it returns (`H` is [`Borrowed`]).
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct TransferCmd<'c, T: OclPrm, M: Transferable<T>, H> {
    target: &'c M,
    order: Placement<'c>,
    part: M::Part,
    host: H,
}

impl<'c, T: OclPrm, M: Transferable<T>, H> TransferCmd<'c, T, M, H> {
    fn new(target: &'c M, host: H) -> Self {
        TransferCmd {
            target,
            order: Placement::new(target.queue()),
            part: M::Part::default(),
            host,
        }
    }

    ordered!('c);
}

impl<T: OclPrm, H> TransferCmd<'_, T, Buffer<T>, H> {
    /// Starts at this element of the buffer.
    pub fn offset(self, offset: usize) -> Self {
        TransferCmd { part: offset, ..self }
    }
}

impl<T: OclPrm, H> TransferCmd<'_, T, Image<T>, H> {
    area_methods!(part);
}
