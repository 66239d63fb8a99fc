//! The total of all the elements of an input whose buffers have them side by side.

use ocl_core::Mem;

use super::chunks::{CHUNK_CL, CPU_CL, Chunks, GPU_CL};
use crate::array::expr::Input;
use crate::array::ops::parts::{BOARD_CL, Combiner};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Template, Variant, cl_file};

const KERNELS: &[&str] = &["reduce_chunks", "reduce_totals"];
static CPU: Template = Template::new(Path::Cpu, &CPU_CL, KERNELS);
static GPU: Template = Template::new(Path::Gpu, &GPU_CL, KERNELS);
static NVIDIA: Template =
    Template::new(Path::Nvidia, &cl_file!("nvidia.cl", CHUNK_CL, BOARD_CL), &["reduce_once"]);

/// The input is not empty, and has the combiner's checks.
#[inline]
pub(in crate::array::ops) fn reduce_flat(
    launcher: &mut Launcher,
    combiner: Combiner,
    input: &Input,
    out: &Mem,
) -> Result<()> {
    let is_short = launcher.fits_one_launch(input.grid(1).steps);
    let program = launcher.program_reading(input, &|variant: Variant| {
        let gpu = if variant.path == Path::Nvidia && is_short { &NVIDIA } else { &GPU };
        Chunks::key(variant, &CPU, gpu, combiner, input)
    })?;
    let chunks = Chunks::new(launcher, input, program, combiner)?;
    let groups = chunks.grid.groups;
    if chunks.program.path == Path::Nvidia {
        let args = [&[Arg::Mem(out)][..], &chunks.args];
        // SAFETY: it reads below the input's length. The last group to start waits, for notes that the
        // others post whatever the input holds.
        return unsafe { launcher.launch_with_board(&chunks.program, "reduce_once", groups, args) };
    }
    if groups == 1 {
        return chunks.write_totals(launcher, out);
    }
    let totals = chunks.totals(launcher)?;
    chunks.combine(launcher, &totals, out)
}
