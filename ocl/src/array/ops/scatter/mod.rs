//! Writing or adding elements at their indices, and counting indices.

mod add;

use super::parts::{
    CHECKS_CL, Checks, Combine, OutOfRange, SPACED_CL, both_in_bulk, narrowing, store,
};
use crate::array::expr::{Graph, Input, Operand, VALUE_CL};
use crate::array::{Integer, IntoExpr, Number, expr};
use crate::error::{Result, ensure};
use crate::exec::{Arg, ClFile, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use crate::internal::Scalar;
use crate::objects::Buffer;

static INDICES_CL: ClFile = cl_file!("indices.cl", VALUE_CL, CHECKS_CL);
static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("scatter.cl", INDICES_CL, SPACED_CL), &["scatter"]);
static GPU: Template = Template { path: Path::Gpu, ..CPU };

/// Writes each of the `values` to `out` at its index.
///
/// If an index occurs more than once, the element gets one of its values. Which one depends on the
/// order of the work-items, and can differ from run to run.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let out = Buffer::from_slice(&queue, &[0.0f32; 4])?;
/// let values = Buffer::from_slice(&queue, &[1.0, 2.0])?;
/// let indices = Buffer::from_slice(&queue, &[3, 0])?;
/// algo::scatter(&values, &indices, &out)?;
/// assert_eq!(out.to_vec()?, [2.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `values` and `indices` differ in length, if `out` overlaps either, and as
/// [any algorithm](crate::algo#errors). If an index is negative, or beyond the end of `out`,
/// [reading `out` fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn scatter<T: Number, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
    out: &Buffer<T>,
) -> Result<()> {
    put(
        "algo::scatter",
        OutOfRange::Fails,
        [values.into_expr().stored(), indices.into_expr().graph],
        out.into(),
    )
}

/// As [`scatter`], but a value whose index is out of range is left out.
#[track_caller]
pub fn scatter_in_range<T: Number, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
    out: &Buffer<T>,
) -> Result<()> {
    put(
        "algo::scatter_in_range",
        OutOfRange::Tolerated,
        [values.into_expr().stored(), indices.into_expr().graph],
        out.into(),
    )
}

/// Adds each of the `values` to the element of `out` at its index, however often an index occurs.
///
/// Integers are added exactly, and floats as accurately as by [`sum`](crate::algo::sum). On a GPU, they
/// are added in the order in which the work-items come, so the last bits of a float can differ from run
/// to run. Those of [`sum_by_key`](crate::algo::sum_by_key) never do.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let balances = Buffer::from_slice(&queue, &[10.0f32, 10.0, 10.0])?;
/// let amounts = Buffer::from_slice(&queue, &[1.0, -2.5, 4.0])?;
/// let accounts = Buffer::from_slice(&queue, &[2, 0, 2])?;
/// algo::scatter_add(&amounts, &accounts, &balances)?;
/// assert_eq!(balances.to_vec()?, [7.5, 10.0, 15.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// As [`scatter`]. Reading `out` also fails if a sum of integers doesn't fit its type, and may fail if
/// the sum of some of its terms doesn't.
#[track_caller]
pub fn scatter_add<T: Number, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
    out: &Buffer<T>,
) -> Result<()> {
    add_at(
        "algo::scatter_add",
        Combine::Sum,
        OutOfRange::Fails,
        [values.into_expr().graph, indices.into_expr().graph],
        out.into(),
    )
}

/// As [`scatter_add`], but a value whose index is out of range is left out.
#[track_caller]
pub fn scatter_add_in_range<T: Number, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
    out: &Buffer<T>,
) -> Result<()> {
    add_at(
        "algo::scatter_add_in_range",
        Combine::Sum,
        OutOfRange::Tolerated,
        [values.into_expr().graph, indices.into_expr().graph],
        out.into(),
    )
}

/// As [`scatter_add`], but the sums wrap around.
#[track_caller]
pub fn wrapping_scatter_add<T: Integer, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
    out: &Buffer<T>,
) -> Result<()> {
    add_at(
        "algo::wrapping_scatter_add",
        Combine::WrappingSum,
        OutOfRange::Fails,
        [values.into_expr().graph, indices.into_expr().graph],
        out.into(),
    )
}

/// How often each of the numbers `0..len` occurs among the `indices`.
///
/// To count floats, compute their bins in the expression, or find them with
/// [`searchsorted`](crate::algo::searchsorted).
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let ages = Buffer::from_slice(&queue, &[4.0f32, 25.5, 29.0, 43.0])?;
/// let decades = (&ages / 10.0).floor().cast::<i32>();
/// assert_eq!(algo::histogram(&decades, 5)?.to_vec()?, [1, 0, 2, 0, 1]);
/// assert_eq!(algo::histogram_in_range(&decades, 3)?.to_vec()?, [1, 0, 2]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `len` is 0, if there are over `u32::MAX` elements to count, and as
/// [any algorithm](crate::algo#errors). If another number occurs,
/// [reading the result fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn histogram<I: Integer>(indices: impl IntoExpr<I>, len: usize) -> Result<Buffer<u32>> {
    count("algo::histogram", OutOfRange::Fails, indices.into_expr().graph, len)
}

/// As [`histogram`], but other numbers are left out.
#[track_caller]
pub fn histogram_in_range<I: Integer>(
    indices: impl IntoExpr<I>,
    len: usize,
) -> Result<Buffer<u32>> {
    count("algo::histogram_in_range", OutOfRange::Tolerated, indices.into_expr().graph, len)
}

#[inline]
#[track_caller]
fn count(call: &'static str, beyond: OutOfRange, bins: Graph, len: usize) -> Result<Buffer<u32>> {
    ensure!(len > 0, call, "there must be at least one bin");
    let ones = expr(1u32).graph;
    let input = Input::paired(call, &ones, &bins)?;
    Launcher::run(call, &[], &input.buffers, |launcher| {
        launcher.check_len(input.len, u32::MAX.into())?;
        let out = launcher.output::<u32>(len)?;
        launcher.fill(out.as_core(), 0u32, len)?;
        both_in_bulk(launcher, &input, [&ones, &bins], |launcher, input| {
            add::add(launcher, Combine::WrappingSum, beyond, input, (&out).into())
        })?;
        Ok(out)
    })
}

#[inline]
#[track_caller]
fn add_at(
    call: &'static str,
    combine: Combine,
    beyond: OutOfRange,
    [values, indices]: [Graph; 2],
    out: Operand,
) -> Result<()> {
    update(call, [&values, &indices], out, &|launcher, input| {
        out.check_readable(call)?;
        let ty = if out.ty.is_short_float() { Scalar::Float } else { out.ty };
        narrowing(launcher, ty, out, &mut |launcher, sums| {
            if sums.ty != out.ty {
                store(launcher, Graph::buffer(out).widened(sums.ty), sums)?;
            }
            both_in_bulk(launcher, input, [&values, &indices], |launcher, input| {
                add::add(launcher, combine, beyond, input, sums)
            })
        })
    })
}

#[inline]
#[track_caller]
fn put(
    call: &'static str,
    beyond: OutOfRange,
    [values, indices]: [Graph; 2],
    out: Operand,
) -> Result<()> {
    update(call, [&values, &indices], out, &|launcher, input| write(launcher, beyond, input, out))
}

/// Runs an algorithm that changes some elements of `out`.
#[inline]
#[track_caller]
fn update(
    call: &'static str,
    [values, indices]: [&Graph; 2],
    out: Operand,
    algorithm: &dyn Fn(&mut Launcher, &Input) -> Result<()>,
) -> Result<()> {
    let input = Input::paired(call, values, indices)?;
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        // Nothing else bounds the work of a huge broadcast, since nothing is allocated for it.
        launcher.check_len(input.len, 1 << 36)?;
        input.buffers.iter().try_for_each(|buffer| out.check_disjoint(call, buffer))?;
        algorithm(launcher, &input)
    })
}

/// The elements for each work-item.
fn items(path: Path) -> usize {
    if path == Path::Cpu { 1 } else { 4 }
}

#[inline]
fn write(launcher: &mut Launcher, beyond: OutOfRange, input: &Input, out: Operand) -> Result<()> {
    if input.len == 0 {
        return Ok(());
    }
    let checks = Checks {
        indices: (beyond == OutOfRange::Fails).then_some(input.ty()),
        ..Checks::default()
    };
    let input = &*checks.on(launcher, input);
    let is_staged = out.ty.size_bytes() < 4 && launcher.capabilities().mixes_narrow_stores;
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        ProgramKey::new(if path == Path::Cpu { &CPU } else { &GPU }, group)
            .define("ITEMS", items(path))
            .define("STAGED", is_staged)
            .define("CHECKS_INDICES", checks.indices.is_some())
    })?;
    let stage = if is_staged { launcher.scratch(Scalar::Uint, out.len)? } else { out.mem.clone() };
    let grid = input.grid(input.len.div_ceil(program.group * items(program.path)));
    for is_copying in 0..=usize::from(is_staged) {
        let own = [Arg::Mem(out.mem), Arg::Len(out.len), Arg::Mem(&stage), Arg::uint(is_copying)];
        // SAFETY: it reads below `input.len`, and checks each index against `out.len`.
        unsafe { launcher.launch(&program, "scatter", grid, &[&own, &Arg::for_input(input)]) }?;
    }
    Ok(())
}
