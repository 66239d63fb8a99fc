//! OpenCL for Rust: builders for quick GPU compute, on top of thin and sound wrappers.
//!
//! ```
//! # futures::executor::block_on(async {
//! let pq = ocl::ProQue::builder()
//!     .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
//!     .dims(1 << 20)
//!     .build()?;
//! let buffer = ocl::Buffer::from_slice(pq.queue(), &vec![1.0f32; 1 << 20])?;
//! let kernel = pq.kernel_builder("add").arg(&buffer).arg(10.0f32).build()?;
//! unsafe { kernel.enq_async()? }.await?;
//! assert_eq!(buffer.to_vec()?[200_007], 11.0);
//! # Ok::<(), ocl::Error>(()) }).unwrap();
//! ```
//!
//! # The model
//!
//! OpenCL runs small functions, called kernels, many times in parallel on a [`Device`]: a GPU, or
//! the cores of a CPU. The Rust program that directs it is called the host. The host reaches
//! devices through their vendor's driver, a [`Platform`].
//!
//! Kernels are written in OpenCL C, and compiled at run time into a [`Program`]. A [`Kernel`] is
//! one of its functions, with arguments. A kernel can't see the host's memory, so its data lives in
//! [`Buffer`]s and [`Image`]s. All of these belong to a [`Context`], a group of devices.
//!
//! The host makes a device work by adding [commands](builders#commands) to a [`Queue`]: transfers,
//! and launches of kernels. A command can yield an [`Event`], which other commands can wait for and
//! a task can await. A [`ProQue`] is a context, a program and a queue in one.
//!
//! These types deref to their handles in [`core`], which has a typed getter for each query and a
//! wrapper for each C function. Lengths and offsets count elements in both layers.
//!
//! # Errors
//!
//! A method's section on errors lists the causes that are particular to it. Besides those, any call
//! that reaches the driver can fail because the driver is out of memory or has lost the device.
//! To act on an error rather than report it, match on its [`kind`](Error::kind).
//!
//! # Logging
//!
//! Messages go to your logger through the `log` crate. None is logged for each command.
//!
//! | Target | Says |
//! |---|---|
//! | `ocl::device` | Which device is the default and why, each new context's devices, and a platform whose driver failed |
//! | `ocl::build` | The compiler's warnings, and a type whose arguments can't be checked |
//! | `ocl::cache` | Each hit, each miss with its reason, and why a program wasn't stored |
//! | `ocl::quirks` | Each known fault of the driver that the library allows for, at the level `debug`. At `warn`, each fast kernel that the driver refused |
//! | `ocl::order` | That a blocking command must follow one that may be waiting for a user event |
//! | `ocl::check` | A late finding of `OCL_CHECK`, and an argument that it can't guard |
//!
//! A logger may block, panic, or call this library. It is never called while the library holds a lock, or on a
//! driver's thread. Messages that its own calls would cause are dropped.
//!
//! # Features
//!
//! `array` is on by default, and adds [`array`](mod@array), [`algo`] and kernels in Rust, [`lang`].
//! A program that uses only the builders compiles sooner with `default-features = false`.
//!
//! The others are off by default. Most make the types of the crate of that name work here.
//!
//! | Feature | What it adds |
//! |---|---|
//! | `bytemuck` | Any `Pod` type goes into a buffer, with `Buffer::from_pod`; the vectors of [`prm`] are `Pod` and `Zeroable` |
//! | `faer` | Eigenvalues and singular values of arrays, computed on the host by that crate |
//! | `half` | `f16` and `bf16` are elements, and [`prm`] has vectors such as `Half4` |
//! | `ndarray` | `Array::from_ndarray` and `Array::to_ndarray`, for ndarray 0.17 |
//! | `npy` | `Array::read_npy` and `Array::write_npy`, for NumPy's files |
//! | `num-complex` | `Complex32` and `Complex64` are elements, and pass for `float2` and `double2`; Fourier transforms of arrays |
//!
//! [`interop`] tells how to share buffers, queues and events with other OpenCL libraries.
#![cfg_attr(docsrs, feature(doc_cfg))]

// The macros name this crate, and `lang` uses them.
#[cfg(feature = "array")]
extern crate self as ocl;

// The floors, lowest first. Each uses only those before it.
mod internal;

pub mod error;

mod objects;

pub mod memory;

pub mod typed;

pub mod ext;

pub mod interop;

pub mod profile;

#[cfg(feature = "array")]
mod exec;

#[cfg(feature = "array")]
pub mod lang;

#[cfg(feature = "array")]
pub mod array;

// These only gather items of the floors.
#[doc(hidden)]
pub mod __private;
#[cfg(feature = "array")]
pub mod algo;
mod paths;

pub use ocl_core as core;
pub use ocl_core::{
    CommandQueueProperties, DeviceType, Error as OclCoreError, MapFlags, MemFlags, OclPrm, OclScl,
    OclVec, ffi, prm,
};
pub use ocl_macros::OclPrm;
/// ```
/// use ocl::Buffer;
///
/// ocl::kernels! {
///     struct Kernels {
///         fn scale(data: &Buffer<i32>, by: i32);
///     }
/// }
///
/// let pq = ocl::ProQue::builder()
///     .src("kernel void scale(global int* data, int by) { data[get_global_id(0)] *= by; }")
///     .build()?;
/// let mut kernels = Kernels::new(pq.program(), pq.queue())?;
/// let data = Buffer::from_slice(pq.queue(), &[1, 2, 3])?;
/// // SAFETY: each work-item touches its own element of the buffer.
/// unsafe { kernels.scale(&data, 2)?.global_work_size(3).enq()? };
/// assert_eq!(data.to_vec()?, [2, 4, 6]);
/// assert!(kernels.scale.work_group_size(pq.device())? >= 1);
/// # Ok::<(), ocl::Error>(())
/// ```
///
pub use ocl_macros::kernels;
#[cfg(feature = "array")]
pub use ocl_macros::{function, kernel};

pub use self::error::{BufferCmdError, Error, Result};
pub use self::objects::{
    Buffer, Context, Device, Event, EventArray, EventList, Extensions, FutureMemMap, Image, Kernel,
    MemMap, Platform, ProQue, Program, Queue, Sampler, SpatialDims,
};
pub use self::paths::{r#async, builders, enums, flags, pipe, svm, traits, util};
