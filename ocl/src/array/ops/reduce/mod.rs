//! Reductions: sums, dot products and extremes.

mod chunks;

pub(super) use chunks::{CPU_CL, Chunks, GPU_CL};

use ocl_core::Mem;

use super::axis::{self, Reduction};
use super::parts::{BOARD_CL, Combine, narrowing};
use crate::array::expr::{Graph, Input, Operand};
use crate::array::{Expr, Number, expr};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::{Arg, Launcher, Path, Template, Variant, cl_file};
use crate::objects::Buffer;

const KERNELS: &[&str] = &["reduce_chunks", "reduce_totals"];
static CPU: Template = Template::new(Path::Cpu, &CPU_CL, KERNELS);
static GPU: Template = Template::new(Path::Gpu, &GPU_CL, KERNELS);
static NVIDIA: Template = Template::new(
    Path::Nvidia,
    &cl_file!("nvidia.cl", chunks::CHUNK_CL, BOARD_CL),
    &["reduce_once"],
);

/// The sum of a buffer or an expression. Integers wrap: [`cast`](Expr::cast) them for a wider sum.
///
/// It blocks. At any length, an `f32` sum is off by at most 1e-5 times the sum of the absolute
/// values. It is the same on every run, but not on every device.
///
/// ```
/// use ocl::{Buffer, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let bytes = Buffer::from_slice(&queue, &[200u8, 100])?;
/// assert_eq!(algo::sum(algo::expr(&bytes).cast::<u64>())?, 300);
/// # Ok(())
/// # }
/// ```
///
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn sum<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("algo::sum", Combine::Add, values.into().graph)
}

/// The least value. NaN is ignored, unless there is nothing else.
///
/// # Errors
/// If it is given an empty array, and as [`sum`].
#[track_caller]
pub fn min<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("algo::min", Combine::Min, values.into().graph)
}

/// The greatest value. NaN is ignored, unless there is nothing else.
///
/// # Errors
/// As [`min`].
#[track_caller]
pub fn max<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("algo::max", Combine::Max, values.into().graph)
}

/// The [`sum`] of `a * b`.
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
/// As [`sum`].
#[track_caller]
pub fn dot<'a, T: Number>(a: impl Into<Expr<'a, T>>, b: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("algo::dot", Combine::Add, (expr(a) * b).graph)
}

/// Writes the [`sum`] to the first element of `out`, without blocking.
#[track_caller]
pub fn sum_into<'a, T: Number>(values: impl Into<Expr<'a, T>>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::sum_into", Combine::Add, values.into().graph, out.into())
}

/// Writes the [`min`] to the first element of `out`, without blocking.
#[track_caller]
pub fn min_into<'a, T: Number>(values: impl Into<Expr<'a, T>>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::min_into", Combine::Min, values.into().graph, out.into())
}

/// Writes the [`max`] to the first element of `out`, without blocking.
#[track_caller]
pub fn max_into<'a, T: Number>(values: impl Into<Expr<'a, T>>, out: &Buffer<T>) -> Result<()> {
    to_buffer("algo::max_into", Combine::Max, values.into().graph, out.into())
}

/// Writes the [`dot`] product to the first element of `out`, without blocking.
#[track_caller]
pub fn dot_into<'a, T: Number>(
    a: impl Into<Expr<'a, T>>,
    b: impl Into<Expr<'a, T>>,
    out: &Buffer<T>,
) -> Result<()> {
    to_buffer("algo::dot_into", Combine::Add, (expr(a) * b).graph, out.into())
}

#[track_caller]
fn to_host<T: Number>(call: &'static str, combine: Combine, graph: Graph) -> Result<T> {
    let input = Input::new(call, &graph, None)?;
    Launcher::run(call, &[], &input.buffers, |launcher| {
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
        ensure!(matches!(combine, Combine::Add), launcher.call, "the input is empty");
        return launcher.fill(out.mem, 0u8, out.size_bytes());
    }
    narrowing(launcher, input.ty(), out, &mut |launcher, out| {
        axis::reduce(launcher, Reduction::Total(combine), input, None, out.mem)
    })
}

/// Reduces all of an input that is not empty.
#[inline]
pub(super) fn reduce(
    launcher: &mut Launcher,
    combine: Combine,
    input: &Input,
    out: &Mem,
) -> Result<()> {
    let key = |variant: Variant| {
        let gpu = if variant.path == Path::Nvidia { &NVIDIA } else { &GPU };
        Chunks::key(variant, &CPU, gpu, combine, input)
    };
    let chunks = Chunks::new(launcher, input, launcher.program_reading(input, &key)?);
    if chunks.program.path == Path::Nvidia {
        let groups = chunks.count + usize::from(chunks.count > 1);
        let args = [&[Arg::Mem(out)][..], &chunks.args];
        // SAFETY: it reads below the input's length. One group waits, for notes that the others post
        // whatever the input holds.
        return unsafe { launcher.launch_with_board(&chunks.program, "reduce_once", groups, args) };
    }
    if chunks.count == 1 {
        return chunks.write_totals(launcher, out);
    }
    let totals = chunks.totals(launcher)?;
    chunks.combine(launcher, &totals, out)
}
