//! Writing or adding elements at their indices, and counting indices.

mod add;

use super::parts::{SPACED_CL, narrowing, store};
use crate::array::expr::{Graph, Input, Operand, VALUE_CL};
use crate::array::{Expr, Integer, Number, expr};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use crate::objects::Buffer;

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("scatter.cl", VALUE_CL, SPACED_CL), &["scatter"]);
static GPU: Template = Template { path: Path::Gpu, ..CPU };

/// Writes each of the `values` to `out` at its index. An index that is negative, or beyond the end
/// of `out`, is left out.
///
/// If an index occurs more than once, the element gets one of its values. Which one depends on the
/// order of the work-items, and can differ from run to run.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let out = Buffer::from_slice(&queue, &[0.0f32; 4])?;
/// let values = Buffer::from_slice(&queue, &[1.0, 2.0, 3.0])?;
/// let indices = Buffer::from_slice(&queue, &[3, 0, 9])?;
/// algo::scatter(&values, &indices, &out)?;
/// assert_eq!(out.to_vec()?, [2.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `values` and `indices` differ in length, if `out` overlaps either, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn scatter<'a, T: Number, I: Integer>(
    values: impl Into<Expr<'a, T>>,
    indices: impl Into<Expr<'a, I>>,
    out: &Buffer<T>,
) -> Result<()> {
    run("algo::scatter", values.into().stored(), indices.into().graph, out.into(), write)
}

/// Adds each of the `values` to the element of `out` at its index, however often an index occurs.
/// An index that is negative, or beyond the end of `out`, is left out. Integers wrap.
///
/// On a GPU, floats are added in the order in which the work-items come, so the last bits of a sum
/// can differ from run to run. Its error can grow with the number of terms, as in a plain loop.
/// [`sum_by_key`](crate::algo::sum_by_key) has neither drawback.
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
/// As [`scatter`].
#[track_caller]
pub fn scatter_add<'a, T: Number, I: Integer>(
    values: impl Into<Expr<'a, T>>,
    indices: impl Into<Expr<'a, I>>,
    out: &Buffer<T>,
) -> Result<()> {
    let (values, indices) = (values.into().graph, indices.into().graph);
    run("algo::scatter_add", values, indices, out.into(), |launcher, input, out| {
        out.check_readable(launcher.call)?;
        narrowing(launcher, T::C_TYPE, out, &mut |launcher, sums| {
            if sums.ty != out.ty {
                store(launcher, Graph::buffer(out).widened(sums.ty), sums)?;
            }
            add::add(launcher, input, sums)
        })
    })
}

/// How often each of the numbers `0..len` occurs among the `indices`. Other numbers are left out.
///
/// To count floats, compute their bins in the expression, or find them with
/// [`searchsorted`](crate::algo::searchsorted).
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let ages = Buffer::from_slice(&queue, &[4.0f32, 25.5, 29.0, 93.0])?;
/// let decades = (&ages / 10.0).floor().cast::<i32>();
/// assert_eq!(algo::histogram(decades, 3)?.to_vec()?, [1, 0, 2]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `len` is 0, if there are over `u32::MAX` elements to count, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn histogram<'a, I: Integer>(
    indices: impl Into<Expr<'a, I>>,
    len: usize,
) -> Result<Buffer<u32>> {
    count(indices.into().graph, len)
}

#[inline]
#[track_caller]
fn count(bins: Graph, len: usize) -> Result<Buffer<u32>> {
    const CALL: &str = "algo::histogram";
    ensure!(len > 0, CALL, "there must be at least one bin");
    let ones = expr(1u32).graph;
    let input = Input::paired(CALL, &ones, &bins)?;
    Launcher::run(CALL, &[], &input.buffers, |launcher| {
        launcher.check_len(input.len, u32::MAX.into())?;
        let out = launcher.output::<u32>(len)?;
        launcher.fill(out.as_core(), 0u32, len)?;
        add::add(launcher, &input, (&out).into())?;
        Ok(out)
    })
}

#[inline]
#[track_caller]
fn run(
    call: &'static str,
    values: Graph,
    indices: Graph,
    out: Operand,
    algorithm: fn(&mut Launcher, &Input, Operand) -> Result<()>,
) -> Result<()> {
    let input = Input::paired(call, &values, &indices)?;
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        // Nothing else bounds the work of a huge broadcast, since nothing is allocated for it.
        launcher.check_len(input.len, 1 << 36)?;
        input.buffers.iter().try_for_each(|buffer| out.check_disjoint(call, buffer))?;
        algorithm(launcher, &input, out)
    })
}

/// The elements for each work-item.
fn items(path: Path) -> usize {
    if path == Path::Cpu { 1 } else { 4 }
}

#[inline]
fn write(launcher: &mut Launcher, input: &Input, out: Operand) -> Result<()> {
    if input.len == 0 {
        return Ok(());
    }
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        ProgramKey::new(if path == Path::Cpu { &CPU } else { &GPU }, group)
            .define("ITEMS", items(path))
    })?;
    let groups = input.len.div_ceil(program.group * items(program.path));
    let args = [&[Arg::Mem(out.mem), Arg::Len(out.len)][..], &Arg::for_input(input)];
    // SAFETY: it reads below `input.len`, and checks each index against `out.len`.
    unsafe { launcher.launch(&program, "scatter", groups, &args) }
}
