//! The modules that gather items by kind.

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
pub mod builders {
    pub use ocl_core::{ContextProperties, ImageDescriptor, ImageFormat};

    pub use crate::buffer::{
        BufferBuilder, BufferCmd, BufferMapCmd, BufferReadCmd, BufferWriteCmd,
    };
    pub use crate::context::ContextBuilder;
    pub use crate::device::DeviceSpecifier;
    pub use crate::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
    pub use crate::image::{ImageBuilder, ImageCmd, ImageMapCmd};
    pub use crate::kernel::{KernelBuilder, KernelCmd, WorkGroupLimits};
    pub use crate::mem_map::MemUnmapCmd;
    pub use crate::pro_que::ProQueBuilder;
    pub use crate::program::{BuildOpt, ProgramBuilder};
    pub use crate::queue::{QueCtx, QueueBuilder};
    pub use crate::transfer::TransferCmd;
}

/// Every enumeration, query and query result.
pub mod enums {
    pub use ocl_core::__private::table_index::enums::*;
    pub use ocl_core::{ArgVal, ContextPropertyValue, Partition};

    pub use crate::buffer::{ReadDst, WriteSrc};
    pub use crate::device::DeviceSpecifier;
    pub use crate::image::FillColor;
    pub use crate::kernel::{ArgIdxSpecifier, ArgValConverter};
    pub use crate::program::CacheOutcome;
}

/// Every bit field, and each flag under its C name without `CL_`.
pub mod flags {
    pub use ocl_core::__private::table_index::flags::*;
}

/// The traits that appear in bounds.
pub mod traits {
    pub use ocl_core::{OclPrm, OclScl, OclVec};

    pub use crate::dims::{MemLen, WorkDims};
    pub use crate::event::IntoMarker;
}

/// Futures of transfers and mappings.
///
/// An [`Event`](crate::Event) is a future too; [`core::future`](ocl_core::future) says how they all
/// wait.
pub mod r#async {
    pub use ocl_core::future::{Storage, StorageMut, Transfer, TransferError};

    pub use crate::mem_map::{FutureMemMap, MemMap};
    pub use crate::transfer::{Borrowed, Owned, Scope, Transferable};
}

/// Arithmetic on lengths.
pub mod util {
    /// `len`, rounded up to a multiple of `incr`. An `incr` of 0 leaves it as it is, and a result
    /// that overflows is `usize::MAX`, which every length check refuses.
    pub fn padded_len(len: usize, incr: usize) -> usize {
        len.checked_next_multiple_of(incr.max(1)).unwrap_or(usize::MAX)
    }
}
