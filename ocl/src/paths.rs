//! The public modules that only gather items of the floors.

/// Every builder and command.
///
/// A builder collects the settings of a new object, and creates it in `build`. Its setters can't
/// fail: whatever is wrong with the settings is an error from `build`.
///
/// # Commands
/// A command is a piece of work for a device, such as a transfer or the launch of a kernel. A
/// method such as [`Buffer::read`](crate::Buffer::read) only describes one. Its `enq` method then
/// *enqueues* it, which means to add it to a [`Queue`](crate::Queue). Before that, `queue` can
/// choose another queue than the object's default one, `ewait` can name [events](crate::Event) that
/// the command must wait for, and `enew` can ask for the command's own event.
///
/// Enqueuing any command fails if:
/// - it was given no queue, and its object has no default queue;
/// - the queue, the objects and the events are not all of one context;
/// - the queue is an on-device queue, which only kernels can use;
/// - the command blocks or can be awaited, and an event that it waits for has already failed.
///
/// A command that doesn't block can still fail after `enq` has returned. Its event tells of that.
///
/// A command that brings data to the host fails with
/// [`KernelFailed`](crate::error::ErrorKind::KernelFailed) if a kernel failed while computing that data.
///
/// # Order
/// Two commands that use the same memory, at least one of them writing it, run in the order in which
/// they were enqueued. That holds on any queues of a context, also on out-of-order ones, so most
/// programs need no events. Commands on separate memory, or on ranges that don't overlap, are free to
/// run at the same time. A kernel counts as writing all of each argument that isn't `const` or
/// read-only.
///
/// ```
/// let first = ocl::Queue::builder().build()?;
/// let second = ocl::Queue::builder().context(&first.context()).build()?;
/// let buffer = ocl::Buffer::<i32>::builder().queue(first).len(4).build()?;
/// buffer.cmd().fill(7, None).enq()?;
/// // This read waits for the other queue's fill.
/// let mut data = [0; 4];
/// buffer.read(&mut data).queue(&second).enq()?;
/// assert_eq!(data, [7; 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// A command on an image counts as using all of it, and pipes order nothing.
///
/// `unordered` makes a command follow only its own queue and its wait list, as in C. It still waits for a
/// kernel in Rust, which a race would make unsafe. You need it in two cases:
/// - Launches on several queues write different parts of one buffer, and should run at the same time.
/// - A command waits for an event that you will complete later, and another queue must first write its input.
///   An ordered write would wait for that command, and so for ever if it blocks.
///
/// A command may wait for more than it must. When memory first moves to another queue, the command waits for
/// all that the first queue has been given, short of a command that waits for a user event. And when over 64
/// ranges of one buffer have commands pending, those of one queue count as one range.
pub mod builders {
    pub use ocl_core::{ContextProperties, ImageDescriptor, ImageFormat};

    pub use crate::memory::transfer::TransferCmd;
    pub use crate::objects::buffer::{
        BufferBuilder, BufferCmd, BufferMapCmd, BufferReadCmd, BufferWriteCmd,
    };
    pub use crate::objects::context::ContextBuilder;
    pub use crate::objects::device::DeviceSpecifier;
    pub use crate::objects::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
    pub use crate::objects::image::{ImageBuilder, ImageCmd, ImageMapCmd};
    pub use crate::objects::kernel::{KernelBuilder, KernelCmd, WorkGroupLimits};
    pub use crate::objects::mapping::MemUnmapCmd;
    pub use crate::objects::pro_que::ProQueBuilder;
    pub use crate::objects::program::{BuildOpt, ProgramBuilder};
    pub use crate::objects::queue::{QueCtx, QueueBuilder};
}

/// Every enumeration, query and query result.
pub mod enums {
    pub use crate::internal::table_index::enums::*;
    pub use ocl_core::{ArgVal, ContextPropertyValue, Partition};

    pub use crate::objects::buffer::{ReadDst, WriteSrc};
    pub use crate::objects::device::DeviceSpecifier;
    pub use crate::objects::image::FillColor;
    pub use crate::objects::kernel::{ArgIdxSpecifier, ArgValConverter};
    pub use crate::objects::program::CacheOutcome;
}

/// Every bit field, and each flag under its C name without `CL_`.
pub mod flags {
    pub use crate::internal::table_index::flags::*;
}

/// The traits that appear in bounds.
pub mod traits {
    pub use ocl_core::{OclPrm, OclScl, OclVec};

    pub use crate::objects::dims::{MemLen, WorkDims};
    pub use crate::objects::event::IntoMarker;
}

/// Futures of transfers and mappings.
///
/// An [`Event`](crate::Event) is a future too; [`core::future`](ocl_core::future) says how they all
/// wait.
pub mod r#async {
    pub use crate::objects::event::Signalling;
    pub use ocl_core::future::{Storage, StorageMut, Transfer, TransferError};

    pub use crate::memory::transfer::{Borrowed, Owned, Scope, Transferable};
    pub use crate::objects::mapping::{FutureMemMap, MemMap};
}

/// Arithmetic on lengths.
pub mod util {
    pub use crate::objects::dims::padded_len;
}

/// Pipes: queues of values from one kernel to another.
pub mod pipe {
    pub use crate::objects::pipe::Pipe;
}

/// Shared virtual memory: arrays whose addresses mean the same to the host and to kernels.
pub mod svm {
    pub use crate::memory::svm::{SvmCmd, SvmMap, SvmVec};
}
