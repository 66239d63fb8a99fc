//! Array arithmetic, reductions, scans, sorting and random numbers, with no kernel to write and no
//! `unsafe`.
//!
//! ```
//! use ocl::{Buffer, Queue, algo};
//!
//! # fn main() -> ocl::Result<()> {
//! let queue = Queue::builder().build()?;
//! let x = Buffer::from_slice(&queue, &[3.0f32, -1.0, 2.0])?;
//!
//! // Operators build an expression, which runs as one kernel.
//! let y = (&x * &x + 1.0).eval()?;
//! assert_eq!(algo::sum(&y - &x)?, 13.0);
//!
//! algo::sort(&y)?;
//! assert_eq!(y.to_vec()?, [2.0, 5.0, 10.0]);
//! # Ok(())
//! # }
//! ```
//!
//! Wherever a function takes an expression, it also takes a buffer or an [array](crate::array), whose
//! elements it sees in row-major order.
//!
//! A call enqueues its work on the default queue of the output buffer, or else of the leftmost
//! input that has one. The work follows the earlier commands that use its memory, on any queue: see
//! [order](crate::builders#order). A call blocks only if it
//! returns a number or must count its result first, and then says so. A [`Job`] chooses another
//! queue, adds a wait list and events, or makes the calls for an async task.
//!
//! Results are the same on every run, but for two that depend on the order of the work-items:
//! [`scatter`] to one index twice, and [`scatter_add`] of floats.
//!
//! The first use of an algorithm with a type or a shape of expression compiles a program. For each
//! device, the context keeps the 256 programs that were used last, and some spare memory: see
//! [`release_scratch`]. With `OCL_CACHE_DIR` set, programs are kept on disk too.
//!
//! CPUs, GPUs and NVIDIA GPUs each have their own kernels. Setting `OCL_ALGO_PATH` to `cpu` or
//! `gpu` picks one of the two portable sets on any device that can run it.
//!
//! # Failures on the device
//! An index that is out of range, an integer division by zero, and a sum of integers that doesn't fit
//! its type show only while a kernel runs, after the call has returned. The failure stays with the
//! result: reading that, or anything computed from it, is an error of the kind
//! [`KernelFailed`](crate::error::ErrorKind::KernelFailed), with the values and the place of the call.
//!
//! Where something else is wanted, a function has a form that says so: [`gather_or`],
//! [`scatter_in_range`], [`wrapping_sum`]. Likewise [`max`] gives NaN if there is one, and [`nan_max`]
//! passes over it.
//!
//! # Errors
//! Any algorithm fails if:
//!
//! - the buffers of an expression differ in length, any differ in context, or none has a default queue;
//! - it must read a `WRITE_ONLY` buffer, or write a `READ_ONLY` one;
//! - the device lacks the type: `f64` needs `cl_khr_fp64`, and some phones have no 64-bit integers;
//! - an expression has over 65,536 operators or 1,024 different scalars, or more different buffers and
//!   views than a kernel of the device can take, which is typically 50 or more;
//! - the driver runs out of memory.

pub use crate::array::element::{Element, Float, Integer, Number};
pub use crate::array::expr::{Expr, IntoExpr, expr, index};
pub use crate::array::ops::compact::{compact, compact_into};
pub use crate::array::ops::gather::{gather, gather_or};
pub use crate::array::ops::random::{normal, normal_into, uniform, uniform_into};
pub use crate::array::ops::reduce::{
    dot, dot_into, max, max_into, min, min_into, nan_max, nan_max_into, nan_min, nan_min_into, sum,
    sum_into, wrapping_dot, wrapping_dot_into, wrapping_sum, wrapping_sum_into,
};
pub use crate::array::ops::runs::{
    max_by_key, min_by_key, nan_max_by_key, nan_min_by_key, sum_by_key, unique, wrapping_sum_by_key,
};
pub use crate::array::ops::scan::{
    exclusive_scan, exclusive_scan_into, inclusive_scan, inclusive_scan_into,
    wrapping_exclusive_scan, wrapping_exclusive_scan_into, wrapping_inclusive_scan,
    wrapping_inclusive_scan_into,
};
pub use crate::array::ops::scatter::{
    histogram, histogram_in_range, scatter, scatter_add, scatter_add_in_range, scatter_in_range,
    wrapping_scatter_add,
};
pub use crate::array::ops::search::{
    searchsorted, searchsorted_right, searchsorted_right_unchecked, searchsorted_unchecked,
};
pub use crate::array::ops::segments::{sum_segments, sum_segments_clamped, wrapping_sum_segments};
pub use crate::array::ops::sort::{argsort, sort, sort_by_key, sort_by_key_into, sort_into};
pub use crate::exec::{Job, release_scratch};
