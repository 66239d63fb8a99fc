//! The thin wrappers: a function for each C function, in a module for each kind of object.

mod buffer;
mod context;
mod default_device;
mod device;
mod enqueue;
mod event;
pub(crate) mod extension;
mod image;
pub(crate) mod info;
pub(crate) mod kernel;
mod mem;
mod pipe;
mod platform;
pub(crate) mod program;
pub(crate) mod promoted;
mod queue;
mod sampler;
mod sub_device;
mod svm;
mod versions;

pub use self::extension::ExtensionFunctions;
pub(crate) use self::extension::{Function, extension_functions};
pub use self::{
    buffer::*, context::*, default_device::*, device::*, enqueue::*, event::*, image::*, info::*,
    kernel::*, mem::*, pipe::*, platform::*, program::*, queue::*, sampler::*, sub_device::*,
    svm::*, versions::*,
};
