//! Running sums.

use super::parts::{
    BOARD_CL, Combine, TILE_SCAN_CL, TOTAL_CL, element_wise, element_wise_into, narrowing, tiled,
};
use super::reduce::{self, Chunks};
use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::{Expr, Number};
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
/// Integers wrap. Each sum of floats is as accurate as a [`sum`](crate::algo::sum), and the same on
/// every run. On a CPU the sums of non-negative floats never fall; on a GPU they may, by a rounding
/// error.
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
/// # Errors
/// If there is no buffer to give the length, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn inclusive_scan<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<Buffer<T>> {
    element_wise("algo::inclusive_scan", values.into().graph, inclusive)
}

/// As [`inclusive_scan`], but each sum stops before its own element, so the first is 0.
#[track_caller]
pub fn exclusive_scan<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<Buffer<T>> {
    element_wise("algo::exclusive_scan", values.into().graph, exclusive)
}

/// Writes the [`inclusive_scan`] to `out`, which may be the input.
#[track_caller]
pub fn inclusive_scan_into<'a, T: Number>(
    values: impl Into<Expr<'a, T>>,
    out: &Buffer<T>,
) -> Result<()> {
    element_wise_into("algo::inclusive_scan_into", values.into().graph, out.into(), inclusive)
}

/// Writes the [`exclusive_scan`] to `out`, which may be the input.
#[track_caller]
pub fn exclusive_scan_into<'a, T: Number>(
    values: impl Into<Expr<'a, T>>,
    out: &Buffer<T>,
) -> Result<()> {
    element_wise_into("algo::exclusive_scan_into", values.into().graph, out.into(), exclusive)
}

#[inline]
pub(in crate::array) fn inclusive(
    launcher: &mut Launcher,
    input: &Input,
    out: Operand,
) -> Result<()> {
    narrowing(launcher, input.ty(), out, &mut |launcher, out| scan(launcher, input, out, true))
}

#[inline]
pub(super) fn exclusive(launcher: &mut Launcher, input: &Input, out: Operand) -> Result<()> {
    narrowing(launcher, input.ty(), out, &mut |launcher, out| scan(launcher, input, out, false))
}

/// `out` is as long as `input`, which is not empty.
#[inline]
fn scan(launcher: &mut Launcher, input: &Input, out: Operand, inclusive: bool) -> Result<()> {
    // The elements of a tile for each work-item, in nvidia.cl.
    let items = if out.ty.size_bytes() <= 4 { 32 } else { 16 };
    let program = launcher.program_reading(input, &|variant| {
        if variant.path == Path::Nvidia {
            return Combine::Add.define(out.ty, tiled(&NVIDIA, variant.group, input, items));
        }
        let cpu = if out.ty.is_integer() { &CPU } else { &CPU_FLOAT };
        Chunks::key(variant, cpu, &GPU, Combine::Add, input)
    })?;
    let first_args = [Arg::Mem(out.mem), Arg::uint(inclusive.into())];
    if program.path == Path::Nvidia {
        let tiles = input.len.div_ceil(program.group * items);
        let args = [&first_args[..], &Arg::for_input(input)];
        // SAFETY: tickets are below `tiles`, and a group waits only for notes that running groups post
        // whatever the input holds.
        return unsafe { launcher.launch_with_board(&program, "scan_once", tiles, args) };
    }
    let chunks = Chunks::new(launcher, input, program);
    // The first chunk reads no totals.
    let totals = if chunks.count == 1 { out.mem.clone() } else { chunks.totals(launcher)? };
    let args = [&first_args[..], &[Arg::Mem(&totals)], &chunks.args];
    // SAFETY: it reads the totals of earlier groups, and other buffers below `input.len`.
    unsafe { launcher.launch(&chunks.program, "scan_chunks", chunks.count, &args) }
}
