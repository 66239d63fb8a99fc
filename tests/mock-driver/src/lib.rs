//! An OpenCL driver that misbehaves on request, loaded through `LIBOPENCL_SO`.
//!
//! It exports every core entry point and keeps real bytes in its memory objects, but runs no
//! kernel code. Whatever could crash a real driver is recorded as a violation instead. A test
//! describes the machine with [`Platform`] and [`Device`], or takes one of the [`profiles`] of
//! real drivers, and steers it through [`Mock`].

#![allow(non_snake_case)]

#[macro_use]
mod entry;

mod abi;
pub mod cl;
mod command;
mod context;
mod control;
mod device;
mod event;
mod ext;
mod habits;
mod image;
mod kernel;
mod log;
mod memory;
mod objects;
mod platform;
pub mod profiles;
mod program;
mod queue;
mod sampler;
mod signature;
mod state;
mod svm;
mod transfer;

pub use control::{Callbacks, FailedEvents, Mock, Reply};
pub use device::Device;
pub use habits::{ArgInfo, Flushing, Habits};
pub use log::{Call, Value};
pub use platform::{Platform, Version};

/// What every file of entry points needs.
mod prelude {
    pub(crate) use crate::abi::*;
    pub(crate) use crate::cl::*;
    pub(crate) use crate::command::Command;
    pub(crate) use crate::objects::{Object, object};
    pub(crate) use crate::state::{Locked, State};
}
