//! Evaluating an expression whose operands or output have strides.

use std::cmp::Reverse;

use crate::array::expr::{Input, VALUE_CL};
use crate::array::layout::{Layout, PerAxis};
use crate::array::ops::parts::{PACKS_CL, tiled};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use ocl_core::Mem;

const KERNELS: &[&str] = &["map_blocks"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu_blocks.cl", VALUE_CL), KERNELS);
static GPU: Template = Template::new(Path::Gpu, &cl_file!("gpu_blocks.cl", PACKS_CL), KERNELS);

/// The elements for each work-item of a GPU, and at most for each of a CPU.
const GPU_ITEMS: usize = 16;
const CPU_ITEMS: usize = 1 << 14;

/// `out` has the input's shape, which is not empty.
#[inline]
pub(super) fn map(launcher: &mut Launcher, input: &Input, mem: &Mem, out: &Layout) -> Result<()> {
    let (order, crosses) = order(out, &input.spreads(launcher.call)?);
    let input = input.walking(input.walk_along(launcher.call, &order, Some(out))?);
    if input.walk().is_none() {
        return super::map_flat(launcher, &input, mem);
    }
    let program = launcher.program_reading(&input, &|Variant { path, group }| match path {
        Path::Cpu => ProgramKey::new(&CPU, 1),
        Path::Gpu | Path::Nvidia => tiled(&GPU, group, input.pack(), GPU_ITEMS),
    })?;
    let (len, run, pack, group) = (input.len, input.run(), input.pack(), program.group);
    let (width, sizes, groups) = if program.path == Path::Cpu {
        // A crossing block is one cache line of the output wide.
        let items = CPU_ITEMS.min(launcher.item_share(input.cost()).div_ceil(2));
        let columns = run.min(items).min(if crosses { 4 * pack.max(4) } else { items });
        let rows = items / columns;
        (run, [columns, rows], run.div_ceil(columns) * (len / run).div_ceil(rows))
    } else {
        let packs = run.div_ceil(pack).next_power_of_two().min(8);
        let (width, packs) = if crosses { (run, packs) } else { (group * pack, group) };
        let (across, rows) = (width.div_ceil(packs * pack), group / packs * GPU_ITEMS / pack);
        (width, [packs.ilog2() as usize, across], across * len.div_ceil(width).div_ceil(rows))
    };
    let args =
        [&[Arg::Mem(mem), Arg::Len(width)][..], &sizes.map(Arg::uint), &Arg::for_input(&input)];
    // SAFETY: it takes only indices below `input.len` to the walk, whose layouts lie inside their
    // buffers. On a CPU, it stays within a run from there.
    unsafe { launcher.launch(&program, "map_blocks", input.grid(groups), &args) }
}

/// The axes in the order of the output's memory, and whether the inputs run across that. If so,
/// their best axis comes second to last.
#[inline]
fn order(out: &Layout, spreads: &[usize]) -> (PerAxis<usize>, bool) {
    let mut order = PerAxis::from_iter((0..spreads.len()).filter(|&axis| out.shape()[axis] > 1));
    order.sort_unstable_by_key(|&axis| Reverse(out.strides()[axis].unsigned_abs()));
    let [outer @ .., last] = &mut order[..] else { return (order, false) };
    let best = (0..outer.len()).rev().min_by_key(|&at| spreads[outer[at]]);
    // An input that is in order keeps the other axis from being the better one, but a transposed one
    // beside it still needs narrow blocks.
    let best = best.filter(|&at| spreads[*last] >= 32 && spreads[outer[at]] < 2 * spreads[*last]);
    if let Some(at) = best {
        outer[at..].rotate_left(1);
    }
    (order, best.is_some())
}
