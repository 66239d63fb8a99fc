//! Thin, sound wrappers of OpenCL 1.0 to 3.1 and its extensions.
//!
//! Each C function has one wrapper, named after it: `clEnqueueReadBuffer` is
//! [`enqueue_read_buffer`]. The `ocl` crate builds on these, and its types deref to the handles
//! here, so the two can be mixed freely.
//!
//! - **Lengths count elements.** `len` and `offset` are in units of `T`; whatever is in bytes ends
//!   in `_bytes`.
//! - **Handles count references.** Cloning shares the object, and dropping releases it.
//! - **Versions are checked at run time.** A call that the platform or device lacks is an error
//!   that says what it needs. Parameters for a version remain from ocl-core 0.11, and are ignored.
//! - **The OpenCL library is opened on first use**, so a program starts without one.
//!
//! ```
//! use ocl_core::{self as core, ArgVal, MemFlags};
//!
//! let device = core::default_device()?;
//! let context = core::create_context(None, &[device], None, None)?;
//! let queue = core::create_command_queue(&context, device, None)?;
//! let source = c"kernel void twice(global int* b) { b[get_global_id(0)] *= 2; }";
//! let program = core::create_build_program(&context, &[source.into()], None::<&[()]>, &c"".into())?;
//! let kernel = core::create_kernel(&program, "twice")?;
//!
//! let mut data = [1, 2, 3];
//! unsafe {
//!     let buffer = core::create_buffer(&context, MemFlags::COPY_HOST_PTR, 3, Some(&data))?;
//!     core::set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
//!     core::enqueue_kernel(&queue, &kernel, 1, None, &[3, 1, 1], None, None::<()>, None::<()>)?;
//!     core::enqueue_read_buffer(&queue, &buffer, true, 0, &mut data, None::<()>, None::<()>)?;
//! }
//! assert_eq!(data, [2, 4, 6]);
//! # Ok::<(), ocl_core::Error>(())
//! ```
//!
//! # Features
//!
//! All are off by default.
//!
//! | Feature | What it adds |
//! |---|---|
//! | `bytemuck` | The vectors of [`prm`] are `Pod` and `Zeroable` |
//! | `half` | `half::f16` and `half::bf16` are elements, and [`prm`] has vectors of `f16` |
//! | `num-complex` | `Complex32` and `Complex64` are elements, and pass for `float2` and `double2` |
#![doc = include_str!("wrappers.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

// The floors, lowest first. Each uses only those before it.
mod sys;

pub mod prm;

mod tables;

pub mod error;

mod length;

mod driver;

mod handle;

mod reactor;

mod api;

pub mod ext;

mod runtime;

// These only gather items of the floors.
#[doc(hidden)]
pub mod __private;
pub mod ffi;

pub use self::error::{Error, ProgramBuildError, Result};
#[doc(no_inline)]
pub use self::ext::{
    khr_d3d11_sharing::{
        create_from_d3d11_buffer, create_from_d3d11_texture2d, create_from_d3d11_texture3d,
        enqueue_acquire_d3d11_objects, enqueue_release_d3d11_objects,
    },
    khr_gl_sharing::{
        create_from_gl_buffer, create_from_gl_renderbuffer, create_from_gl_texture,
        create_from_gl_texture_2d, create_from_gl_texture_3d, enqueue_acquire_gl_objects,
        enqueue_release_gl_objects, get_gl_context_info_khr,
    },
};
pub use self::runtime::{future, memory};
pub use self::{api::*, driver::*, handle::*, prm::*, tables::*};

/// The paths that ocl-core 0.11 also gives these items.
#[doc(hidden)]
pub mod types {
    pub use crate as abs;
    pub use crate as enums;
    pub use crate as structs;
}
