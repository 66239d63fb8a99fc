//! Evaluating an expression into a buffer or an array.

mod blocks;

use ocl_core::Mem;

use super::parts::{TILE_CL, element_wise, element_wise_into, tiled};
use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::layout::Layout;
use crate::array::{Expr, Number};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use crate::objects::Buffer;

static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", VALUE_CL), &["map"]);
static GPU: Template = Template::new(Path::Gpu, &cl_file!("gpu.cl", TILE_CL), &["map"]);
static CPU_STRUCTS: Template =
    Template::new(Path::Cpu, &cl_file!("structs.cl", VALUE_CL), &["map_structs"]);
static GPU_STRUCTS: Template = Template { path: Path::Gpu, ..CPU_STRUCTS };

/// The most memory that the variables of a work-group's items may take together.
const GROUP_PRIVATE_BYTES: usize = 256 << 10;

impl<T: Number> Expr<T> {
    /// Computes the expression into a new buffer. All its buffers must have one length. For an
    /// expression of arrays, [`to_array`](Self::to_array) also keeps the shape.
    ///
    /// ```
    /// # use ocl::{Buffer, Queue, algo};
    /// # let queue = Queue::builder().build()?;
    /// let x = Buffer::from_slice(&queue, &[1, 2, 3])?;
    /// assert_eq!((&x * &x + 1).eval()?.to_vec()?, [2, 5, 10]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the expression has no buffer, which would give the length, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn eval(&self) -> Result<Buffer<T>> {
        element_wise("algo::Expr::eval", self.stored(), &map)
    }

    /// Computes the expression into `out`, which may be one of its own buffers.
    ///
    /// ```
    /// # use ocl::{Buffer, Queue, algo};
    /// # let queue = Queue::builder().build()?;
    /// let x = Buffer::from_slice(&queue, &[1, 2, 3])?;
    /// (&x * &x + 1).eval_into(&x)?;
    /// assert_eq!(x.to_vec()?, [2, 5, 10]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `out` has another length or only partly overlaps an input, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn eval_into(&self, out: &Buffer<T>) -> Result<()> {
        element_wise_into("algo::Expr::eval_into", self.stored(), out.into(), &map)
    }
}

/// `out` has the input's shape, or without a layout, its length.
#[inline]
pub(in crate::array) fn map(launcher: &mut Launcher, input: &Input, out: Operand) -> Result<()> {
    match out.layout {
        _ if input.len == 0 => Ok(()),
        Some(layout) if input.is_struct() => map_structs(launcher, input, out.mem, layout),
        None if input.is_struct() => {
            map_structs(launcher, input, out.mem, &Layout::contiguous(&input.shape))
        }
        _ if input.walk().is_none() && out.is_flat() => map_flat(launcher, input, out.mem),
        Some(layout) => blocks::map(launcher, input, out.mem, layout),
        None => blocks::map(launcher, input, out.mem, &Layout::contiguous(&input.shape)),
    }
}

/// The input has no walk.
#[inline]
fn map_flat(launcher: &mut Launcher, input: &Input, out: &Mem) -> Result<()> {
    let program = launcher.program_reading(input, &|Variant { path, group }| match path {
        Path::Cpu => ProgramKey::new(&CPU, group),
        Path::Gpu | Path::Nvidia => tiled(&GPU, group, input.pack(), input.pack()),
    })?;
    let items = if program.path == Path::Cpu { 1 } else { input.pack() };
    let groups = input.len.div_ceil(program.group * items);
    let args = [&[Arg::Mem(out)][..], &Arg::for_input(input)];
    // SAFETY: it touches only indices below `input.len`, and no buffer is shorter.
    unsafe { launcher.launch(&program, "map", input.grid(groups), &args) }
}

#[inline]
fn map_structs(launcher: &mut Launcher, input: &Input, mem: &Mem, out: &Layout) -> Result<()> {
    let order = Vec::from_iter(0..input.shape.len());
    let input = input.walking(input.walk_along(launcher.call, &order, Some(out))?);
    let widest = 1 << (GROUP_PRIVATE_BYTES / input.private_bytes()).max(1).ilog2();
    let program = launcher.program_reading(&input, &|Variant { path, group }| {
        ProgramKey::new(
            if path == Path::Cpu { &CPU_STRUCTS } else { &GPU_STRUCTS },
            group.min(widest),
        )
    })?;
    let (groups, args) = (input.len.div_ceil(program.group), Arg::for_input(&input));
    // SAFETY: it takes only indices below `input.len` to the walk, whose layouts lie inside their buffers.
    unsafe {
        launcher.launch(&program, "map_structs", input.grid(groups), &[&[Arg::Mem(mem)], &args])
    }
}
