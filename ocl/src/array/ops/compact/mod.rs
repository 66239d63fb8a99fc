//! Keeping the elements that satisfy a predicate.

use crate::internal::Scalar;
use ocl_core::Mem;

use super::parts::{Combiner, TILE_SCAN_CL, both_in_bulk};
use super::reduce::{self, Chunks};
use crate::array::expr::{Graph, Input, Operand};
use crate::array::{Expr, IntoExpr, Number};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::{Arg, Launcher, Path, Template, cl_file};
use crate::objects::Buffer;

const KERNELS: &[&str] = &["reduce_chunks", "reduce_totals", "compact_chunks"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", reduce::CPU_CL), KERNELS);
static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("gpu.cl", reduce::GPU_CL, TILE_SCAN_CL), KERNELS);

/// The `values` where `keep` is true, in their order. `None` if there are none, since a buffer
/// can't be empty.
///
/// It blocks until they are counted. The input may have up to `u32::MAX` elements. Arrays must have
/// equally many axes: to keep whole rows of a matrix, give the mask the shape `[rows, 1]`.
///
/// ```
/// use ocl::{Buffer, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let x = Buffer::from_slice(&queue, &[5, -2, 7, 0])?;
/// let places = algo::compact(algo::index::<u32>(), algo::expr(&x).gt(0))?;
/// assert_eq!(places.unwrap().to_vec()?, [0, 2]);
/// # Ok(())
/// # }
/// ```
///
/// # Errors
/// If the input is longer than that or has no buffer, if the mask has too few axes, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn compact<T: Number>(
    values: impl IntoExpr<T>,
    keep: impl IntoExpr<bool>,
) -> Result<Option<Buffer<T>>> {
    const CALL: &str = "algo::compact";
    let [values, guarded, keep] = graphs(values.into_expr(), keep.into_expr());
    let input = masked(CALL, &values, &keep)?;
    Launcher::run(CALL, &[], &input.buffers, |launcher| {
        if input.len == 0 {
            return Ok(None);
        }
        both_in_bulk(launcher, &input, [&guarded, &keep], |launcher, input| {
            let counted = Counted::new(launcher, input)?;
            let count = launcher.read::<u32>(&counted.count)? as usize;
            let out = (count > 0).then(|| launcher.output(count)).transpose()?;
            if let Some(out) = &out {
                counted.write(launcher, out.into())?;
            }
            Ok(out)
        })
    })
}

/// Writes the result of [`compact`] to the start of `out`, and returns its length. It blocks.
///
/// # Errors
/// If `out` overlaps an input or is too short, and as [`compact`]. One that is too short is filled.
#[track_caller]
pub fn compact_into<T: Number>(
    values: impl IntoExpr<T>,
    keep: impl IntoExpr<bool>,
    out: &Buffer<T>,
) -> Result<usize> {
    const CALL: &str = "algo::compact_into";
    let ([values, guarded, keep], out) =
        (graphs(values.into_expr(), keep.into_expr()), Operand::from(out));
    let input = masked(CALL, &values, &keep)?;
    let count = Launcher::run(CALL, &[out], &input.buffers, |launcher| {
        input.buffers.iter().try_for_each(|buffer| out.check_disjoint(CALL, buffer))?;
        if input.len == 0 {
            return Ok(0);
        }
        both_in_bulk(launcher, &input, [&guarded, &keep], |launcher, input| {
            let counted = Counted::new(launcher, input)?;
            counted.write(launcher, out)?;
            launcher.read::<u32>(&counted.count)
        })
    })? as usize;
    ensure!(count <= out.len, CALL, "{count} elements are kept, but the output holds {}", out.len);
    Ok(count)
}

/// The values, a form of them to store whole, in which no dropped one fails, and the mask.
fn graphs<T: Number>(values: Expr<T>, keep: Expr<bool>) -> [Graph; 3] {
    let guarded = keep.clone().select::<T>(values.clone(), T::default());
    [values.stored(), guarded.stored(), keep.graph]
}

/// The values and their mask, as one input.
#[inline]
fn masked<'a>(call: &str, values: &'a Graph, keep: &'a Graph) -> Result<Input<'a>> {
    let input = Input::filtered(call, values, keep)?;
    if let shape @ [_, _, ..] = &input.shape[..] {
        // NumPy lines such a mask up with the first axes, and broadcasting with the last.
        let mask = Input::new(call, keep, Some(1))?;
        ensure!(
            mask.len == 1 || mask.shape.len() == shape.len(),
            call,
            "the mask's shape {:?} has fewer axes than the values' {shape:?}; add the others with \
             `insert_axis`, such as axis 1 for a mask of rows",
            mask.shape
        );
    }
    Ok(input)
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
    #[inline]
    fn new(launcher: &mut Launcher, input: &'a Input) -> Result<Counted<'a>> {
        launcher.check_len(input.len, u32::MAX.into())?;
        let combiner = Combiner::adding(Scalar::Uint);
        let key = |variant| Chunks::key(variant, &CPU, &GPU, combiner, input);
        let chunks =
            Chunks::new(launcher, input, launcher.program_reading(input, &key)?, combiner)?;
        let (totals, count) = (chunks.totals(launcher)?, launcher.scratch(Scalar::Uint, 1)?);
        chunks.combine(launcher, &totals, &count)?;
        Ok(Counted { chunks, totals, count })
    }

    #[inline]
    fn write(&self, launcher: &mut Launcher, out: Operand) -> Result<()> {
        let Chunks { program, grid, args, .. } = &self.chunks;
        let first_args = [Arg::Mem(out.mem), Arg::Len(out.len), Arg::Mem(&self.totals)];
        // SAFETY: it reads below the input's length, and checks each store against `out.len`
        // rather than trusting the totals.
        unsafe { launcher.launch(program, "compact_chunks", *grid, &[&first_args, args]) }
    }
}
