//! Reductions: sums, dot products and extremes.

mod chunks;
mod flat;

pub(super) use chunks::{CPU_CL, Chunks, GPU_CL};
pub(super) use flat::reduce_flat;

use std::panic::Location;

use crate::internal::Scalar;

use super::axis::{self, Reduction};
use super::parts::{Combine, Combiner, overflow};
use crate::array::element::is_signed;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::{Element, Expr, Float, Integer, IntoExpr, Number, expr};
use crate::error::{Result, ensure};
use crate::exec::Launcher;
use crate::objects::Buffer;

/// The sum of a buffer or an expression. It blocks.
///
/// A sum of integers is exact. That of `bool`s, or of 8- or 16-bit integers, has
/// [64 bits](Element::Sum). At any length, an `f32` sum is off by at most 1e-5 times the sum of the
/// absolute values. It is the same on every run, but not on every device.
///
/// Since the result's type depends on the elements', Rust must know that. If a buffer was made of
/// literals alone, give one a suffix, as in `[1i32, 2]`.
///
/// ```
/// use ocl::{Buffer, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let bytes = Buffer::from_slice(&queue, &[200u8, 100])?;
/// assert_eq!(algo::sum(&bytes)?, 300u64);
/// assert_eq!(algo::sum(algo::expr(&bytes).gt(150))?, 1);
///
/// let large = Buffer::from_slice(&queue, &[i32::MAX, 1])?;
/// assert!(algo::sum(&large).is_err());
/// assert_eq!(algo::sum(algo::expr(&large).cast::<i64>())?, 1 << 31);
/// # Ok(())
/// # }
/// ```
///
/// # Errors
/// If a sum of integers doesn't fit its type, if there is no buffer to give the length, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn sum<T: Element>(values: impl IntoExpr<T>) -> Result<T::Sum> {
    to_host("algo::sum", Combine::Sum, values.into_expr().graph)
}

/// As [`sum`], but in the elements' own type, and it wraps around.
#[track_caller]
pub fn wrapping_sum<T: Integer>(values: impl IntoExpr<T>) -> Result<T> {
    to_host("algo::wrapping_sum", Combine::WrappingSum, values.into_expr().graph)
}

/// The least value, or NaN if there is one. It blocks.
///
/// # Errors
/// If it is given an empty array, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn min<T: Number>(values: impl IntoExpr<T>) -> Result<T> {
    to_host("algo::min", Combine::Min, values.into_expr().graph)
}

/// The greatest value, or NaN if there is one. It blocks. See [an example](sum).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn max<T: Number>(values: impl IntoExpr<T>) -> Result<T> {
    to_host("algo::max", Combine::Max, values.into_expr().graph)
}

/// As [`min`], but passes over NaN, unless there is nothing else. See [an example](sum).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn nan_min<T: Float>(values: impl IntoExpr<T>) -> Result<T> {
    to_host("algo::nan_min", Combine::NanMin, values.into_expr().graph)
}

/// As [`max`], but passes over NaN, unless there is nothing else. See [an example](sum).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn nan_max<T: Float>(values: impl IntoExpr<T>) -> Result<T> {
    to_host("algo::nan_max", Combine::NanMax, values.into_expr().graph)
}

/// The [`sum`] of the products of `a` and `b`.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let x = Buffer::from_slice(&queue, &[3.0f32, 4.0])?;
/// assert_eq!(algo::dot(&x, &x)?.sqrt(), 5.0);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If a product of integers doesn't fit the result's type, and as [`sum`].
#[track_caller]
pub fn dot<T: Number>(a: impl IntoExpr<T>, b: impl IntoExpr<T>) -> Result<T::Sum> {
    to_host("algo::dot", Combine::Sum, products(a.into_expr(), b.into_expr()))
}

/// As [`dot`], but in the elements' own type, and it wraps around.
#[track_caller]
pub fn wrapping_dot<T: Integer>(a: impl IntoExpr<T>, b: impl IntoExpr<T>) -> Result<T> {
    to_host("algo::wrapping_dot", Combine::WrappingSum, (expr(a) * b).graph)
}

/// Writes the [`sum`] to the first element of `out`, without blocking.
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// let x = ocl::Buffer::from_slice(&queue, &[1, 2, 3])?;
/// let total = ocl::Buffer::from_slice(&queue, &[0])?;
/// ocl::algo::sum_into::<i32>(&x, &total)?;
/// assert_eq!(total.to_vec()?, [6]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors). If a sum of integers
/// doesn't fit, [reading `out` fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn sum_into<T: Element>(values: impl IntoExpr<T>, out: &Buffer<T::Sum>) -> Result<()> {
    to_buffer("algo::sum_into", Combine::Sum, values.into_expr().graph, out.into())
}

/// Writes the [`wrapping_sum`] to the first element of `out`, without blocking. See [an example](sum_into).
///
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn wrapping_sum_into<T: Integer>(values: impl IntoExpr<T>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::wrapping_sum_into", Combine::WrappingSum, values.into_expr().graph, out.into())
}

/// Writes the [`min`] to the first element of `out`, without blocking. See [an example](sum_into).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn min_into<T: Number>(values: impl IntoExpr<T>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::min_into", Combine::Min, values.into_expr().graph, out.into())
}

/// Writes the [`max`] to the first element of `out`, without blocking. See [an example](sum_into).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn max_into<T: Number>(values: impl IntoExpr<T>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::max_into", Combine::Max, values.into_expr().graph, out.into())
}

/// Writes the [`nan_min`] to the first element of `out`, without blocking. See [an example](sum_into).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn nan_min_into<T: Float>(values: impl IntoExpr<T>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::nan_min_into", Combine::NanMin, values.into_expr().graph, out.into())
}

/// Writes the [`nan_max`] to the first element of `out`, without blocking. See [an example](sum_into).
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn nan_max_into<T: Float>(values: impl IntoExpr<T>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::nan_max_into", Combine::NanMax, values.into_expr().graph, out.into())
}

/// Writes the [`dot`] to the first element of `out`, without blocking.
///
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors). If a sum of integers
/// doesn't fit, [reading `out` fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn dot_into<T: Number>(
    a: impl IntoExpr<T>,
    b: impl IntoExpr<T>,
    out: &Buffer<T::Sum>,
) -> Result<()> {
    to_buffer("algo::dot_into", Combine::Sum, products(a.into_expr(), b.into_expr()), out.into())
}

/// Writes the [`wrapping_dot`] to the first element of `out`, without blocking. See [an example](sum_into).
///
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn wrapping_dot_into<T: Integer>(
    a: impl IntoExpr<T>,
    b: impl IntoExpr<T>,
    out: &Buffer<T>,
) -> Result<()> {
    to_buffer("algo::wrapping_dot_into", Combine::WrappingSum, (expr(a) * b).graph, out.into())
}

/// Those of integers are exact, or fail.
pub(in crate::array) fn products<T: Number>(a: Expr<T>, b: Expr<T>) -> Graph {
    match T::C_TYPE {
        ty if !ty.is_integer() => (a * b).graph,
        ty if ty.size_bytes() >= 4 => a.graph.checked_mul(&b.graph),
        ty if is_signed(ty) => (a.cast::<i32>() * b.cast()).graph,
        _ => (a.cast::<u32>() * b.cast()).graph,
    }
}

#[track_caller]
fn to_host<T: Number>(call: &'static str, combine: Combine, graph: Graph) -> Result<T> {
    let input = Input::new(call, &graph, None)?;
    let caller = Location::caller();
    Launcher::run(call, &[], &input.buffers, |launcher| {
        if combine == Combine::Sum && T::C_TYPE.is_integer() && input.len > 0 {
            // Checking it here saves reading a kernel's report too.
            let sum = exact_sum(launcher, &input, T::C_TYPE)?;
            return T::from_i128(sum).ok_or_else(|| {
                let problem = overflow(format_args!("the sum {sum}"), T::C_TYPE, true);
                let (file, line) = (caller.file(), caller.line());
                ocl_core::Error::KernelFailed(format!("{call}: {problem} (at {file}:{line})"))
                    .into()
            });
        }
        let out = launcher.scratch(T::STORED_C_TYPE, 1)?;
        total(launcher, combine, &input, Operand::new(&out, T::STORED_C_TYPE, 1))?;
        launcher.read(&out)
    })
}

#[inline]
#[track_caller]
fn to_buffer(call: &'static str, combine: Combine, graph: Graph, out: Operand) -> Result<()> {
    let input = Input::new(call, &graph, None)?;
    let out = Operand { len: out.len.min(1), ..out };
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        launcher.overwrites(&out);
        total(launcher, combine, &input, out)
    })
}

#[inline]
fn total(launcher: &mut Launcher, combine: Combine, input: &Input, out: Operand) -> Result<()> {
    if input.len == 0 {
        ensure!(combine.is_sum(), launcher.call, "the input is empty");
        return launcher.fill(out.mem, 0u8, out.size_bytes());
    }
    axis::reduce(launcher, Reduction::Total(combine), input, None, out)
}

/// Of integers, whose sum is wanted as `ty`. There is at least one.
#[inline]
fn exact_sum(launcher: &mut Launcher, input: &Input, ty: Scalar) -> Result<i128> {
    let combiner = Combiner::new(launcher, Combine::Sum, [input.ty(), ty], input.len)?.unfinished();
    let mem = combiner.scratch(launcher, 1)?;
    let out = Operand::new(&mem, combiner.result(), 1);
    axis::reduce_by(launcher, Reduction::Total(Combine::Sum), combiner, input, None, out)?;
    combiner.read_unfinished(launcher, &mem)
}
