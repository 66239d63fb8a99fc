//! OpenCL's constants, a file per object. One row is the only place that describes a constant. The
//! tables of queries have the same form, but their answers hold handles, so they are in `api/info/`.
//!
//! ```text
//! enum_table! {
//!     /// Docs. The C type is `u32` unless given.
//!     pub enum ProgramBuildStatus: i32;
//!     /// Docs.
//!     Success = CL_BUILD_SUCCESS;
//! }
//! flags_table! {
//!     /// Docs. The C type is `u64` unless given, and the default is no flag.
//!     pub struct MemFlags = READ_WRITE;
//!     /// Docs. The builder method is optional.
//!     READ_WRITE = CL_MEM_READ_WRITE => read_write;
//! }
//! info_table! {
//!     /// Docs. The getters call `DeviceInfo::ask`, which `info/` defines.
//!     pub enum DeviceInfo -> DeviceInfoResult for DeviceId;
//!     /// Docs. The type, or another named after `as`, implements `info::Decode`.
//!     #[requires(3.1 | "cl_khr_device_uuid")]
//!     Uuid = CL_DEVICE_UUID(0x106A) | CL_DEVICE_UUID_KHR => uuid: [u8; 16];
//! }
//! ```
//!
//! - A number is given only where cl-sys lacks the constant, which then appears in `ffi`. So do
//!   further names, after `|`.
//! - `#[requires]` goes into the docs, and a query checks it before asking the driver, unless it
//!   is `#[unchecked]`. On a table, it serves the rows that have none.
//! - `#[unregistered]` tells the audit that Khronos's registry lacks the constant.
//! - `#[list(getter, ' ')]` adds a getter for the items of a text reply.
//! - A new table goes into `ext/index.rs`. Extensions add rows as `ext/rows.rs` describes.

mod context;
pub(crate) mod description;
mod device;
mod event;
mod gl;
mod image;
mod kernel;
mod mem;
mod need;
mod numbers;
mod program;
mod queue;
mod sampler;
mod status;

pub use self::{
    context::*, device::*, event::*, gl::*, image::*, kernel::*, mem::*, program::*, queue::*,
    sampler::*, status::*,
};
pub(crate) use description::{Row, Table, show_flags};
pub(crate) use need::{Capability, Need};

/// What `ffi` has besides the constants of cl-sys.
pub(crate) mod constants {
    pub use crate::ext::index::constants::*;
    pub use crate::ext::numbers::constants::*;
    pub use crate::tables::numbers::*;
}
