//! Running sums.

use super::expr::Input;
use super::job::{Arg, Job};
use super::map::{element_wise, element_wise_into};
use super::operand::Operand;
use super::program::{Source, files};
use super::reduce::{Chunks, Combine};
use super::target::{GROUP, Path};
use super::{Expr, Number};
use crate::{Buffer, Result};

/// The running sums of a buffer or an expression, each including its own element.
///
/// Integers wrap. Floats are not added strictly from the left, but in the same order on every run.
///
/// ```
/// use ocl::{Buffer, Context, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let context = Context::builder().build()?;
/// # let queue = Queue::new(&context, context.devices()[0], None)?;
/// let counts = Buffer::from_slice(&queue, &[3u32, 1, 4])?;
/// assert_eq!(algo::inclusive_scan(&counts)?.to_vec()?, [3, 4, 8]);
/// assert_eq!(algo::exclusive_scan(&counts)?.to_vec()?, [0, 3, 4]);
/// # Ok(())
/// # }
/// ```
pub fn inclusive_scan<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<Buffer<T>> {
    element_wise("inclusive_scan", values.into().graph, inclusive)
}

/// As [`inclusive_scan`], but each sum stops before its own element, so the first is 0.
pub fn exclusive_scan<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<Buffer<T>> {
    element_wise("exclusive_scan", values.into().graph, exclusive)
}

/// Writes the [`inclusive_scan`] to `out`, which may be the input.
pub fn inclusive_scan_into<'a, T: Number>(
    values: impl Into<Expr<'a, T>>,
    out: &Buffer<T>,
) -> Result<()> {
    element_wise_into("inclusive_scan_into", values.into().graph, out.into(), inclusive)
}

/// Writes the [`exclusive_scan`] to `out`, which may be the input.
pub fn exclusive_scan_into<'a, T: Number>(
    values: impl Into<Expr<'a, T>>,
    out: &Buffer<T>,
) -> Result<()> {
    element_wise_into("exclusive_scan_into", values.into().graph, out.into(), exclusive)
}

fn inclusive(job: &mut Job, input: &Input, out: Operand) -> Result<()> {
    scan(job, input, out, true)
}

pub(super) fn exclusive(job: &mut Job, input: &Input, out: Operand) -> Result<()> {
    scan(job, input, out, false)
}

/// `out` is as long as `input`.
fn scan(job: &mut Job, input: &Input, out: Operand, inclusive: bool) -> Result<()> {
    let first_args = [Arg::Mem(out.mem), Arg::uint(inclusive.into())];
    // Looking back would add floats in an order that depends on timing, and a 64-bit sum doesn't
    // fit in one word with its flag.
    if job.target.path == Path::Nvidia && out.ty.is_integer() && out.ty.size_bytes() <= 4 {
        return in_one_pass(job, input, first_args);
    }
    let cpu = files![ops, expr, reduce_cpu, scan_cpu];
    let gpu = files![ops, expr, tile, group, reduce_gpu, scan_tile, scan_gpu];
    let chunks = Chunks::new(job, Combine::Add, input, cpu, gpu)?;
    // The first chunk reads no totals.
    let totals = if chunks.count == 1 { out.mem.clone() } else { chunks.totals(job)? };
    let args = [&first_args[..], &[Arg::Mem(&totals)], &chunks.args];
    // SAFETY: it reads the totals of earlier groups, and other buffers below `input.len`.
    unsafe { job.launch(&chunks.program, "scan_chunks", chunks.count, &args) }
}

fn in_one_pass(job: &mut Job, input: &Input, first_args: [Arg; 2]) -> Result<()> {
    const ITEMS: usize = 32;
    /// The 64-bit words from one tile's status to the next.
    const STRIDE: usize = 4;

    let files = files![ops, expr, tile, group, scan_tile, warp, scan_nvidia];
    let mut source = Source::new(files, GROUP);
    source
        .define("PACK", input.pack())
        .define("ROWS", ITEMS / input.pack())
        .define("STRIDE", STRIDE);
    input.define(job, &mut source)?;
    Combine::Add.define(input.ty(), &mut source);
    let program = job.program(&source)?;

    let tiles = input.len.div_ceil(GROUP * ITEMS);
    let state = job.zeroed((1 + tiles) * STRIDE * 2)?;
    let args = [&first_args[..], &[Arg::Mem(&state)], &input.args()];
    // SAFETY: `state` is this job's alone and starts as zeros, so tickets are below `tiles`, and a
    // group waits only for statuses that running groups publish whatever the input holds.
    unsafe { job.launch(&program, "scan_once", tiles, &args) }
}
