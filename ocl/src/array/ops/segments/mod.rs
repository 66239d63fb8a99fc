//! A total for each segment of an input.

use super::parts::{
    Checks, Combine, Combiner, LEVELS_CL, OutOfRange, RESULT_CL, Stored, TILE_CL, in_bulk,
    narrowing, tiled, with_two_inputs,
};
use crate::array::element::unsigned;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::{Element, Integer, IntoExpr, Number};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::{Arg, ClFile, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use crate::objects::Buffer;

static SEGMENTS_CL: ClFile = cl_file!("segments.cl", RESULT_CL, LEVELS_CL);
const KERNELS: &[&str] = &["find_long", "total_values", "total_entries", "total_segments"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", SEGMENTS_CL), KERNELS);
static GPU: Template = Template::new(Path::Gpu, &cl_file!("gpu.cl", SEGMENTS_CL, TILE_CL), KERNELS);

/// The sum of each segment of `values`: element `i` of the result is the sum of those in
/// `offsets[i]..offsets[i + 1]`. So it is one shorter than `offsets`.
///
/// Any mix of short and long segments is fast. Each sum has the type of a [`sum`](crate::algo::sum), is
/// as accurate, and is the same on every run.
///
/// With [`gather`](crate::algo::gather), it multiplies a sparse matrix by a vector:
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// // The rows [2, 0, 1], [0, 0, 0] and [0, 3, 0], with the zeros left out.
/// let entries = Buffer::from_slice(&queue, &[2.0f32, 1.0, 3.0])?;
/// let columns = Buffer::from_slice(&queue, &[0, 2, 1])?;
/// let row_starts = Buffer::from_slice(&queue, &[0, 2, 2, 3])?;
///
/// let x = Buffer::from_slice(&queue, &[1.0, 10.0, 100.0])?;
/// let product = algo::sum_segments(&entries * &algo::gather(&x, &columns)?, &row_starts)?;
/// assert_eq!(product.to_vec()?, [102.0, 0.0, 30.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two offsets, and as [any algorithm](crate::algo#errors).
/// [Reading the result fails](crate::algo#failures-on-the-device) if an offset is negative, beyond the
/// length of `values` or less than the one before it, or if a sum of integers doesn't fit its type.
#[track_caller]
pub fn sum_segments<T: Element, I: Integer>(
    values: impl IntoExpr<T>,
    offsets: impl IntoExpr<I>,
) -> Result<Buffer<T::Sum>> {
    sums(
        "algo::sum_segments",
        Combine::Sum,
        OutOfRange::Fails,
        [values.into_expr().graph, offsets.into_expr().graph],
    )
}

/// As [`sum_segments`], but offsets are held between 0 and the length of `values`, and a segment that
/// doesn't end after its start gives 0.
#[track_caller]
pub fn sum_segments_clamped<T: Element, I: Integer>(
    values: impl IntoExpr<T>,
    offsets: impl IntoExpr<I>,
) -> Result<Buffer<T::Sum>> {
    sums(
        "algo::sum_segments_clamped",
        Combine::Sum,
        OutOfRange::Tolerated,
        [values.into_expr().graph, offsets.into_expr().graph],
    )
}

/// As [`sum_segments`], but in the elements' own type, and it wraps around.
#[track_caller]
pub fn wrapping_sum_segments<T: Integer, I: Integer>(
    values: impl IntoExpr<T>,
    offsets: impl IntoExpr<I>,
) -> Result<Buffer<T>> {
    sums(
        "algo::wrapping_sum_segments",
        Combine::WrappingSum,
        OutOfRange::Fails,
        [values.into_expr().graph, offsets.into_expr().graph],
    )
}

#[track_caller]
fn sums<S: Number>(
    call: &'static str,
    combine: Combine,
    beyond: OutOfRange,
    inputs: [Graph; 2],
) -> Result<Buffer<S>> {
    with_two_inputs(call, inputs, |launcher, values, offsets| {
        let count = offsets.len;
        ensure!(count >= 2, call, "a segment needs two offsets, but there are only {count}");
        let out = launcher.output(count - 1)?;
        let offsets = Stored::new(launcher, offsets, offsets.ty())?;
        total(launcher, combine, values, &offsets, beyond, (&out).into())?;
        Ok(out)
    })
}

/// How the work is divided. segments.cl describes each number.
struct Sizes {
    fan: usize,
    short: usize,
    share: usize,
    segments: usize,
}

impl Sizes {
    /// With these, no term of a sum passes through more additions than total.cl allows.
    fn on(path: Path, combiner: Combiner) -> Sizes {
        // The totals of a share's packs must fit in local memory.
        let share = if combiner.is_paired { 8 } else { 16 };
        // A pair takes a turn of a loop for each element.
        let segments = if combiner.is_paired { 16 } else { 64 };
        match path {
            Path::Cpu => Sizes { fan: 128, short: 512, share: 1 << 14, segments },
            Path::Gpu | Path::Nvidia => Sizes { fan: 32, short: 128, share, segments: 1 },
        }
    }
}

/// `out` is one shorter than `offsets`.
#[inline]
pub(super) fn total(
    launcher: &mut Launcher,
    combine: Combine,
    values: &Input,
    offsets: &Stored,
    beyond: OutOfRange,
    out: Operand,
) -> Result<()> {
    let combiner = Combiner::new(launcher, combine, [values.ty(), out.ty], values.len)?;
    let indices = (beyond == OutOfRange::Fails).then_some(offsets.ty);
    in_bulk(launcher, values, |launcher, values| {
        let never_wraps = beyond == OutOfRange::Tolerated;
        let values = Checks { indices, never_wraps, ..combiner.checks() }.on(launcher, values);
        narrowing(launcher, combiner.result(), out, &mut |launcher, out| {
            write_totals(launcher, combiner, &values, offsets, beyond, out)
        })
    })
}

#[inline]
fn write_totals(
    launcher: &mut Launcher,
    combiner: Combiner,
    values: &Input,
    offsets: &Stored,
    beyond: OutOfRange,
    out: Operand,
) -> Result<()> {
    let program = launcher.program_reading(values, &|Variant { path, group }| {
        let sizes = Sizes::on(path, combiner);
        let key = match path {
            Path::Cpu => ProgramKey::new(&CPU, 1),
            _ => tiled(&GPU, group, values.pack().min(sizes.share), sizes.share),
        };
        combiner
            .define(key)
            .define("FAN", sizes.fan)
            .define("SHORT", sizes.short)
            .define("SHARE", sizes.share)
            .define("SEGMENTS", sizes.segments)
            .define("BITS", unsigned(combiner.partial_bytes()))
            .define("OFFSET", offsets.ty)
            .define("CHECKS_OFFSETS", beyond == OutOfRange::Fails)
    })?;
    let (len, input) = (values.len, Arg::for_input(values));
    let sizes @ Sizes { fan, short, .. } = Sizes::on(program.path, combiner);
    let (group, share) = (program.group, program.group * sizes.share);
    let segments = [Arg::Mem(&offsets.mem), Arg::Len(out.len)];
    let tree = combiner.scratch(launcher, (len / fan * 2).max(1))?;

    // If the segments are short on average, perhaps none needs the tree. For a large input, finding
    // that out costs less than making the tree.
    let is_flagged = len >= (1 << 17) * launcher.compute_units() && len / fan <= out.len;
    let flag = if is_flagged { launcher.zeroed(1)? } else { offsets.mem.clone() };
    if is_flagged {
        let args = [&[Arg::Mem(&flag)][..], &segments, &[Arg::Len(len)]];
        // SAFETY: it reads `out.len + 1` offsets, and writes the flag.
        unsafe { launcher.launch(&program, "find_long", out.len.div_ceil(share), &args) }?;
    }

    let making = [Arg::Mem(&tree), Arg::Mem(&flag), Arg::uint(is_flagged.into())];
    if len > short {
        // SAFETY: it reads below `len`, and the first level ends below `len / fan * 2`.
        unsafe {
            launcher.launch(
                &program,
                "total_values",
                values.grid(len.div_ceil(share)),
                &[&making, &input],
            )
        }?;
    }
    let mut entries = len / fan;
    while entries > short {
        let (groups, below) = ((entries / fan).div_ceil(group), [Arg::Len(entries)]);
        // SAFETY: it reads one level, and writes the next, which lies before it.
        unsafe { launcher.launch(&program, "total_entries", groups, &[&making, &below]) }?;
        entries /= fan;
    }

    let groups = out.len.div_ceil(group * sizes.segments);
    let args = [&[Arg::Mem(out.mem)][..], &segments, &[Arg::Mem(&tree)], &input];
    // SAFETY: it reads each offset once and holds it within `len`, so a range stays within each
    // level, and shrinks by `fan` from one to the next.
    unsafe { launcher.launch(&program, "total_segments", values.grid(groups), &args) }
}
