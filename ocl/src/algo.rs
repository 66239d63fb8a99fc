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
//! device, the context keeps the 256 programs that were used last, which take up to 2 MB each, and some
//! spare memory: see [`release_scratch`].
//!
//! Programs are kept on disk too: up to 64 MiB of them, in `ocl` in the user's folder for caches, unless
//! other users have access to that. `OCL_CACHE_DIR` names another folder, or with `0`, none. PoCL has a cache of
//! its own, and is slow to give a program to ours, so there only a named folder is used.
//!
//! # Arithmetic
//! | Case | Result |
//! |---|---|
//! | Integer overflow in an expression, `MIN / -1` included | Wraps, as in a release build of Rust |
//! | A sum of integers, of any kind | Exact, or it fails. [`scatter_add`] adds in any order, so with terms of both signs it may fail where only a part of the sum doesn't fit |
//! | A sum of floats, of any kind and length | Off by at most 1e-5 times the sum of the terms' absolute values; for `f64`, 2e-14 times |
//! | Shift count | Taken modulo the width |
//! | Float to integer | Saturates; NaN gives 0 |
//! | `a * b + c` | Rounded twice, as in Rust; `mul_add` rounds once |
//! | Maths functions | As accurate as the device. `f32` division and `sqrt` are correctly rounded where it offers that |
//! | `f16`, `bf16` | Computed as `f32`, and rounded to the nearest when stored or cast to. An integer is cast through `f32`. They need no extension |
//! | Floats in whatever sorts or searches | Every NaN comes last. All NaNs are equal, and so are -0.0 and 0.0 |
//! | `f32`s below 1.2e-38 | Some phones, and OpenCL over Direct3D, take them for 0 |
//!
//! Another device, driver or path may add floats in another order, and so give other last bits.
//!
//! # Paths
//! GPUs need kernels whose work-items share local memory, while CPUs do best with long, plain loops. So there
//! are three sets of kernels, called *paths*:
//!
//! | Path | Used on |
//! |---|---|
//! | `cpu` | All devices but the following |
//! | `gpu` | GPUs with work-groups of at least 64, and 8 KiB of local memory |
//! | NVIDIA | NVIDIA's driver, from compute capability 7.0 on. A work-group there may wait for earlier ones, which OpenCL doesn't promise to work |
//!
//! If a driver can't run some kernel in groups as large as planned, that program is built again for smaller
//! ones, or from the `cpu` kernels. Long work is split into several launches, since a system resets a GPU that
//! spends too long on one.
//!
//! Set `OCL_ALGO_PATH` to `cpu` or `gpu` to use that path on any device that can run it. It is read when a
//! context first uses a device for an algorithm.
//!
//! # Failures on the device
//! An index that is out of range, an integer division by zero, and a sum of integers that doesn't fit
//! its type show only while a kernel runs, after the call has returned. The failure stays with the
//! result: reading that, or anything computed from it, is an error of the kind
//! [`KernelFailed`](crate::error::ErrorKind::KernelFailed), with the values and the place of the call.
//!
//! The failure belongs to all that the launch could write, and passes to whatever is computed or copied from
//! that, by your own kernels too. It ends when the data is overwritten: by a write, a fill, a copy, a mapping with
//! `write_invalidate`, or an operation that sets a whole array or a view without gaps. A kernel in OpenCL C doesn't
//! end it, since the library can't tell what that writes. An operand that `select` discards doesn't fail, nor does
//! an element that [`compact`] drops.
//!
//! A read with `block(false)`, or by another library, is not told of a failure. If over 64 parts of one buffer wait
//! to be read, each from its own launch, a failure in one may be reported for the others too.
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
//! - the device lacks the type: `f64` needs `cl_khr_fp64`, and some phones have no 64-bit integers. To sum
//!   narrow integers there, `cast` them to 32 bits;
//! - an expression has over 65,536 operators or 1,024 different scalars, or more different buffers and
//!   views than a kernel of the device can take, which is typically 50 or more;
//! - the driver runs out of memory.
//!
//! If an unordered command changes an input meanwhile, the result is unspecified, but every kernel still ends and
//! stays inside its buffers.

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
