//! Keeping the elements that satisfy a predicate.

use ocl_core::Mem;

use super::expr::Input;
use super::job::{Arg, Job};
use super::operand::Operand;
use super::program::files;
use super::reduce::{Chunks, Combine};
use super::{Expr, Number, ensure};
use crate::{Buffer, Result};

/// The `values` where `keep` is true, in their order. `None` if there are none, since a buffer
/// can't be empty.
///
/// It blocks until they are counted. The input may have up to `u32::MAX` elements.
///
/// ```
/// use ocl::{Buffer, Context, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let context = Context::builder().build()?;
/// # let queue = Queue::new(&context, context.devices()[0], None)?;
/// let x = Buffer::from_slice(&queue, &[5, -2, 7, 0])?;
/// let places = algo::compact(algo::index::<u32>(), algo::expr(&x).gt(0))?;
/// assert_eq!(places.unwrap().to_vec()?, [0, 2]);
/// # Ok(())
/// # }
/// ```
pub fn compact<'a, T: Number>(
    values: impl Into<Expr<'a, T>>,
    keep: impl Into<Expr<'a, bool>>,
) -> Result<Option<Buffer<T>>> {
    const CALL: &str = "compact";
    let input = Input::filtered(CALL, values.into().graph, keep.into().graph)?;
    let mut job = Job::over(CALL, &[], &input.buffers)?;
    let counted = Counted::new(&mut job, &input)?;
    let count = job.read::<u32>(&counted.count)? as usize;
    let out = (count > 0).then(|| job.output(count)).transpose()?;
    if let Some(out) = &out {
        counted.write(&job, out.into())?;
    }
    job.finish()?;
    Ok(out)
}

/// Writes the result of [`compact`] to the start of `out`, and returns its length. It blocks.
///
/// `out` must not overlap the inputs. If it is too short, it is filled and the result is an error.
pub fn compact_into<'a, T: Number>(
    values: impl Into<Expr<'a, T>>,
    keep: impl Into<Expr<'a, bool>>,
    out: &Buffer<T>,
) -> Result<usize> {
    const CALL: &str = "compact_into";
    let input = Input::filtered(CALL, values.into().graph, keep.into().graph)?;
    let out = Operand::from(out);
    let mut job = Job::over(CALL, &[out], &input.buffers)?;
    input.buffers.iter().try_for_each(|buffer| out.check_disjoint(CALL, buffer))?;
    let counted = Counted::new(&mut job, &input)?;
    counted.write(&job, out)?;
    let count = job.finish_with::<u32>(&counted.count)? as usize;
    ensure!(count <= out.len, CALL, "{count} elements are kept, but the output holds {}", out.len);
    Ok(count)
}

/// A compaction after its first pass.
struct Counted<'a> {
    chunks: Chunks<'a>,
    /// How many elements each chunk keeps.
    totals: Mem,
    /// Their sum.
    count: Mem,
}

impl<'a> Counted<'a> {
    fn new(job: &mut Job, input: &Input<'a>) -> Result<Counted<'a>> {
        job.check_len(input.len, u32::MAX.into())?;
        let cpu = files![ops, expr, reduce_cpu, scan_cpu];
        let gpu = files![ops, expr, tile, group, reduce_gpu, scan_tile, scan_gpu];
        let chunks = Chunks::new(job, Combine::Add, input, cpu, gpu)?;
        let (totals, count) = (chunks.totals(job)?, job.scratch(size_of::<u32>())?);
        chunks.combine(job, &totals, &count)?;
        Ok(Counted { chunks, totals, count })
    }

    fn write(&self, job: &Job, out: Operand) -> Result<()> {
        let Chunks { program, count, args, .. } = &self.chunks;
        let first_args = [Arg::Mem(out.mem), Arg::ulong(out.len), Arg::Mem(&self.totals)];
        // SAFETY: it reads below the input's length, and checks each store against `out.len`
        // rather than trusting the totals.
        unsafe { job.launch(program, "compact_chunks", *count, &[&first_args, args]) }
    }
}
