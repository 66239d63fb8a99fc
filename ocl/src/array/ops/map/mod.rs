//! Evaluating an expression into a buffer or an array.

mod blocks;

use std::borrow::Cow;
use std::sync::Arc;

use ocl_core::Mem;

use super::parts::{TILE_CL, element_wise, element_wise_into, tiled};
use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::layout::Layout;
use crate::array::{Expr, Number};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Program, ProgramKey, Step, Template, Variant, cl_file};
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
    Mapping::new(launcher, input, out)?.map_or(Ok(()), |mapping| mapping.launch(launcher))
}

/// The launch that writes an input's values.
pub(in crate::array) struct Mapping<'a> {
    out: &'a Mem,
    /// If it has a walk, that has a track for `out`.
    input: Cow<'a, Input<'a>>,
    tiling: Tiling,
}

/// One of this folder's kernels, and how it shares out the elements.
struct Tiling {
    program: Arc<Program>,
    kernel: &'static str,
    groups: usize,
    /// The arguments between the output and the input's.
    sizes: Vec<Arg<'static>>,
}

impl<'a> Mapping<'a> {
    /// As for [`map`]. There is none if there is no element.
    #[inline]
    pub fn new(
        launcher: &Launcher,
        input: &'a Input<'a>,
        out: Operand<'a>,
    ) -> Result<Option<Self>> {
        if input.len == 0 {
            return Ok(None);
        }
        if input.is_flat() && out.is_flat() && !input.is_struct() {
            let tiling = flat(launcher, input)?;
            return Ok(Some(Mapping { out: out.mem, input: Cow::Borrowed(input), tiling }));
        }
        let layout =
            out.layout.map_or_else(|| Cow::Owned(Layout::contiguous(&input.shape)), Cow::Borrowed);
        let (order, crosses) = match input.is_struct() {
            true => ((0..input.shape.len()).collect(), false),
            false => blocks::order(&layout, &input.spreads(launcher.call)?),
        };
        let input = input.walking(input.walk_along(launcher.call, &order, Some(&layout))?);
        let tiling = match input.walk() {
            _ if input.is_struct() => structs(launcher, &input),
            None => flat(launcher, &input),
            Some(_) => blocks::tiling(launcher, &input, crosses, out.aliasing(&input.buffers)?),
        }?;
        Ok(Some(Mapping { out: out.mem, input: Cow::Owned(input), tiling }))
    }

    #[inline]
    pub fn launch(&self, launcher: &mut Launcher) -> Result<()> {
        let Tiling { program, kernel, groups, sizes } = &self.tiling;
        let args = [&[Arg::Mem(self.out)], &sizes[..], &Arg::for_input(&self.input)];
        // SAFETY: each kernel computes only elements below `input.len`, and takes `BESIDE` only within a run.
        // With no walk, no buffer is shorter. A walk's layouts lie inside their buffers.
        unsafe { launcher.launch(program, kernel, self.input.grid(*groups), &args) }
    }

    /// The same launch, for any output of the same type and layout.
    pub fn keep(&self, launcher: &Launcher) -> Result<Option<Step>> {
        // A buffer of scalars counts as written, so it would pass one launch's failure on to the next.
        if self.input.has_spilled() {
            return Ok(None);
        }
        let Tiling { program, kernel, groups, sizes } = &self.tiling;
        let args = [&sizes[..], &Arg::for_input(&self.input)];
        // SAFETY: they are those of `launch`.
        unsafe { launcher.keep(program, kernel, self.input.grid(*groups), &args) }
    }
}

/// The input has no walk.
#[inline]
fn flat(launcher: &Launcher, input: &Input) -> Result<Tiling> {
    let program = launcher.program_reading(input, &|Variant { path, group }| match path {
        Path::Cpu => ProgramKey::new(&CPU, group),
        Path::Gpu | Path::Nvidia => tiled(&GPU, group, input.pack(), input.pack()),
    })?;
    let items = if program.path == Path::Cpu { 1 } else { input.pack() };
    let groups = input.len.div_ceil(program.group * items);
    Ok(Tiling { program, kernel: "map", groups, sizes: Vec::new() })
}

#[inline]
fn structs(launcher: &Launcher, input: &Input) -> Result<Tiling> {
    let widest = 1 << (GROUP_PRIVATE_BYTES / input.private_bytes()).max(1).ilog2();
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        ProgramKey::new(
            if path == Path::Cpu { &CPU_STRUCTS } else { &GPU_STRUCTS },
            group.min(widest),
        )
    })?;
    let groups = input.len.div_ceil(program.group);
    Ok(Tiling { program, kernel: "map_structs", groups, sizes: Vec::new() })
}
