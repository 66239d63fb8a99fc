//! OpenCL's constants, a file per object. One row is the only place that describes a constant. The
//! tables of queries have the same form, but their answers hold handles, so they are in `api/info/`.
//!
//! A file defines all its tables at once:
//!
//! ```text
//! define_tables! {
//!     /// An enumeration. The C type is `u32` unless given.
//!     pub enum ProgramBuildStatus: i32 {
//!         /// Docs.
//!         Success = CL_BUILD_SUCCESS;
//!     }
//!
//!     /// A bit field. The C type is `u64` unless given, and the default is no flag.
//!     pub struct MemFlags = READ_WRITE {
//!         /// Docs. The builder method is optional.
//!         READ_WRITE = CL_MEM_READ_WRITE => read_write;
//!     }
//!
//!     /// Queries and their results. The getters call `DeviceInfo::ask`, in `api/info/mod.rs`.
//!     pub enum DeviceInfo -> DeviceInfoResult for DeviceId {
//!         /// Docs. The type, or another named after `as`, implements `api::info::Decode`.
//!         #[requires(3.1 | "cl_khr_device_uuid")]
//!         Uuid = CL_DEVICE_UUID(0x106A) | CL_DEVICE_UUID_KHR => uuid: [u8; 16];
//!     }
//! }
//! ```
//!
//! - A number is given only where cl-sys lacks the constant, which then appears in `ffi`. So do
//!   further names, after `|`.
//! - `#[requires]` goes into the docs, and a query checks it before asking the driver, unless it
//!   is `#[unchecked]`. On a table, it serves the rows that have none.
//! - `#[unregistered]` tells the audit that Khronos's registry lacks the constant.
//! - `#[list(getter, ' ')]` adds a getter for the items of a text reply.
//! - Every enum converts from and to numbers. `#[derive(Primitive)]` is for those that the wrappers
//!   themselves convert. The derive's code is compiled in every build, so the others get the same
//!   impls from `conversions!`, whose code is compiled only where it is used.

mod context;
pub(crate) mod description;
mod device;
mod encoding;
mod event;
mod gl;
mod image;
mod kernel;
mod mem;
mod need;
pub(crate) mod numbers;
mod program;
mod queue;
mod sampler;
mod status;

pub use self::{
    context::*, device::*, event::*, gl::*, image::*, kernel::*, mem::*, program::*, queue::*,
    sampler::*, status::*,
};
pub(crate) use description::{Row, Table, debug_flags, gather, show_flags};
pub(crate) use encoding::{Encoded, Encoding, conversions};
pub(crate) use need::{Capability, Need};

// The only place where a floor reaches up. Extensions add rows and constants: see `ext/index.rs`.
pub(crate) use crate::ext::{define_tables, index::constants};

pub(crate) mod index {
    crate::tables::gather!(
        context, device, event, gl, image, kernel, mem, program, queue, sampler, status
    );
}
