//! Running sums.

use super::parts::{
    BOARD_CL, Checks, Combine, Combiner, TILE_SCAN_CL, TOTAL_CL, element_wise, element_wise_into,
    in_bulk, narrowing, tiled,
};
use super::reduce::{self, Chunks};
use crate::array::expr::{Graph, Input, Operand, VALUE_CL};
use crate::array::{Element, Expr, Integer, IntoExpr, Number};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Template, cl_file};
use crate::objects::Buffer;

const KERNELS: &[&str] = &["reduce_chunks", "scan_chunks"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", reduce::CPU_CL), KERNELS);
static CPU_FLOAT: Template =
    Template::new(Path::Cpu, &cl_file!("cpu_float.cl", VALUE_CL, TOTAL_CL), KERNELS);
static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("gpu.cl", reduce::GPU_CL, TILE_SCAN_CL), KERNELS);
static NVIDIA: Template =
    Template::new(Path::Nvidia, &cl_file!("nvidia.cl", TILE_SCAN_CL, BOARD_CL), &["scan_once"]);

/// The running sums of a buffer or an expression, each including its own element.
///
/// Each has the type of a [`sum`](crate::algo::sum), is as accurate, and is the same on every run. On a
/// CPU the sums of non-negative floats never fall; on a GPU they may, by a rounding error.
///
/// ```
/// use ocl::{Buffer, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let counts = Buffer::from_slice(&queue, &[3u32, 1, 4])?;
/// assert_eq!(algo::inclusive_scan(&counts)?.to_vec()?, [3, 4, 8]);
/// assert_eq!(algo::exclusive_scan(&counts)?.to_vec()?, [0, 3, 4]);
/// # Ok(())
/// # }
/// ```
///
/// The exclusive scan of floats is exactly this one, moved along, only on a CPU. [`searchsorted`](crate::algo::searchsorted)
/// fails on sums that fall. So to sample from weights, scale them and scan them as integers, or search with
/// [`searchsorted_unchecked`](crate::algo::searchsorted_unchecked).
///
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors). If a sum of
/// integers doesn't fit its type, [reading the result fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn inclusive_scan<T: Element>(values: impl IntoExpr<T>) -> Result<Buffer<T::Sum>> {
    let (terms, scan) = Scan::new::<T, T::Sum>(values.into_expr(), Combine::Sum);
    scan.into_new("algo::inclusive_scan", terms)
}

/// As [`inclusive_scan`], but each sum stops before its own element, so the first is 0.
#[track_caller]
pub fn exclusive_scan<T: Element>(values: impl IntoExpr<T>) -> Result<Buffer<T::Sum>> {
    let (terms, scan) = Scan::new::<T, T::Sum>(values.into_expr(), Combine::Sum);
    scan.exclusive().into_new("algo::exclusive_scan", terms)
}

/// Writes the [`inclusive_scan`] to `out`, which may be the input.
///
/// # Errors
/// If `out` has another length, or overlaps an input without being it, and as [`inclusive_scan`].
#[track_caller]
pub fn inclusive_scan_into<T: Element>(
    values: impl IntoExpr<T>,
    out: &Buffer<T::Sum>,
) -> Result<()> {
    let (terms, scan) = Scan::new::<T, T::Sum>(values.into_expr(), Combine::Sum);
    scan.into_buffer("algo::inclusive_scan_into", terms, out.into())
}

/// Writes the [`exclusive_scan`] to `out`, which may be the input. See [an example](inclusive_scan).
///
/// # Errors
/// If `out` has another length, or overlaps an input without being it, and as [`inclusive_scan`].
#[track_caller]
pub fn exclusive_scan_into<T: Element>(
    values: impl IntoExpr<T>,
    out: &Buffer<T::Sum>,
) -> Result<()> {
    let (terms, scan) = Scan::new::<T, T::Sum>(values.into_expr(), Combine::Sum);
    scan.exclusive().into_buffer("algo::exclusive_scan_into", terms, out.into())
}

/// As [`inclusive_scan`], but in the elements' own type, and it wraps around.
#[track_caller]
pub fn wrapping_inclusive_scan<T: Integer>(values: impl IntoExpr<T>) -> Result<Buffer<T>> {
    let (terms, scan) = Scan::new::<T, T>(values.into_expr(), Combine::WrappingSum);
    scan.into_new("algo::wrapping_inclusive_scan", terms)
}

/// As [`exclusive_scan`], but in the elements' own type, and it wraps around. See [an example](inclusive_scan).
///
/// # Errors
/// As [`inclusive_scan`], but never for a sum that doesn't fit.
#[track_caller]
pub fn wrapping_exclusive_scan<T: Integer>(values: impl IntoExpr<T>) -> Result<Buffer<T>> {
    let (terms, scan) = Scan::new::<T, T>(values.into_expr(), Combine::WrappingSum);
    scan.exclusive().into_new("algo::wrapping_exclusive_scan", terms)
}

/// Writes the [`wrapping_inclusive_scan`] to `out`, which may be the input. See [an example](inclusive_scan).
///
/// # Errors
/// If `out` has another length, or overlaps an input without being it, and as [`inclusive_scan`].
#[track_caller]
pub fn wrapping_inclusive_scan_into<T: Integer>(
    values: impl IntoExpr<T>,
    out: &Buffer<T>,
) -> Result<()> {
    let (terms, scan) = Scan::new::<T, T>(values.into_expr(), Combine::WrappingSum);
    scan.into_buffer("algo::wrapping_inclusive_scan_into", terms, out.into())
}

/// Writes the [`wrapping_exclusive_scan`] to `out`, which may be the input. See [an example](inclusive_scan).
///
/// # Errors
/// If `out` has another length, or overlaps an input without being it, and as [`inclusive_scan`].
#[track_caller]
pub fn wrapping_exclusive_scan_into<T: Integer>(
    values: impl IntoExpr<T>,
    out: &Buffer<T>,
) -> Result<()> {
    let (terms, scan) = Scan::new::<T, T>(values.into_expr(), Combine::WrappingSum);
    scan.exclusive().into_buffer("algo::wrapping_exclusive_scan_into", terms, out.into())
}

/// A kind of running sums, whose terms have the type that the sums are computed in.
#[derive(Clone, Copy)]
pub(in crate::array) struct Scan {
    is_inclusive: bool,
    is_checked: bool,
}

impl Scan {
    /// For counts whose total is known to fit.
    pub(super) const OFFSETS: Scan = Scan { is_inclusive: false, is_checked: false };

    /// The terms and the inclusive scan for sums of the type `S`.
    pub fn new<T: Element, S: Element>(values: Expr<T>, combine: Combine) -> (Graph, Scan) {
        // No buffer has room for so many narrow terms that their wide sums could overflow.
        let is_checked =
            combine == Combine::Sum && T::C_TYPE.is_integer() && T::C_TYPE == S::C_TYPE;
        (values.graph.cast(S::C_TYPE), Scan { is_inclusive: true, is_checked })
    }

    fn exclusive(self) -> Scan {
        Scan { is_inclusive: false, ..self }
    }

    pub(super) fn checks(self, input: &Input) -> Checks {
        Checks { sums: self.is_checked.then_some(input.ty()), ..Checks::default() }
    }

    #[track_caller]
    fn into_new<S: Number>(self, call: &'static str, terms: Graph) -> Result<Buffer<S>> {
        element_wise(call, terms, &|launcher, input, out| self.run(launcher, input, out))
    }

    #[track_caller]
    fn into_buffer(self, call: &'static str, terms: Graph, out: Operand) -> Result<()> {
        element_wise_into(call, terms, out, &|launcher, input, out| self.run(launcher, input, out))
    }

    /// `out` is as long as `input`, which is not empty.
    #[inline]
    pub fn run(self, launcher: &mut Launcher, input: &Input, out: Operand) -> Result<()> {
        in_bulk(launcher, input, |launcher, input| {
            let input = self.checks(input).on(launcher, input);
            narrowing(launcher, input.ty(), out, &mut |launcher, out| {
                self.launch(launcher, &input, out)
            })
        })
    }

    #[inline]
    fn launch(self, launcher: &mut Launcher, input: &Input, out: Operand) -> Result<()> {
        // The elements of a tile for each work-item, in nvidia.cl.
        let items = if out.ty.size_bytes() <= 4 { 32 } else { 16 };
        let (combiner, is_short) =
            (Combiner::adding(out.ty), launcher.fits_one_launch(input.grid(1).steps));
        let program = launcher.program_reading(input, &|variant| {
            let cpu = if out.ty.is_integer() { &CPU } else { &CPU_FLOAT };
            let key = match variant.path {
                Path::Nvidia if is_short => {
                    combiner.define(tiled(&NVIDIA, variant.group, input.pack(), items))
                }
                _ => Chunks::key(variant, cpu, &GPU, combiner, input),
            };
            key.define("CHECKS_STEPS", self.is_checked)
        })?;
        let first_args = [Arg::Mem(out.mem), Arg::uint(self.is_inclusive.into())];
        if program.path == Path::Nvidia {
            let tiles = input.len.div_ceil(program.group * items);
            let args = [&first_args[..], &Arg::for_input(input)];
            // SAFETY: tickets are below `tiles`, and a group waits only for notes that running groups
            // post whatever the input holds.
            return unsafe { launcher.launch_with_board(&program, "scan_once", tiles, args) };
        }
        let chunks = Chunks::new(launcher, input, program, combiner)?;
        // The first chunk reads no totals.
        let totals =
            if chunks.grid.groups == 1 { out.mem.clone() } else { chunks.totals(launcher)? };
        let args = [&first_args[..], &[Arg::Mem(&totals)], &chunks.args];
        // SAFETY: it reads the totals of earlier groups, and other buffers below `input.len`.
        unsafe { launcher.launch(&chunks.program, "scan_chunks", chunks.grid, &args) }
    }
}
