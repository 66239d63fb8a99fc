//! Evaluating an expression whose operands or output have strides.

use std::cmp::Reverse;

use super::Tiling;
use crate::array::expr::{Aliasing, Input, VALUE_CL, Walk};
use crate::array::layout::{Layout, PerAxis};
use crate::array::ops::parts::{PACKS_CL, tiled};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("cpu_blocks.cl", VALUE_CL), &["map_blocks"]);
static GPU_PACKS: Template =
    Template::new(Path::Gpu, &cl_file!("gpu_blocks.cl", PACKS_CL), &["map_blocks"]);
static GPU_RUNS: Template =
    Template::new(Path::Gpu, &cl_file!("gpu_runs.cl", VALUE_CL), &["map_runs"]);

/// The most elements for each work-item of a CPU.
const CPU_ITEMS: usize = 1 << 14;
/// The elements for each work-item of a GPU that takes packs.
const PACKED_ITEMS: usize = 16;

/// The input has a walk, in the [`order`] that `crosses` came with.
#[inline]
pub(super) fn tiling(
    launcher: &Launcher,
    input: &Input,
    crosses: bool,
    aliasing: Aliasing,
) -> Result<Tiling> {
    let pack = input.pack();
    let is_aligned = input.walk().is_some_and(|walk| walk.grain() % pack == 0);
    // Elements of 4 bytes keep a GPU's memory busy even if they are loaded one by one.
    let is_narrow = pack > 4;
    // A pack also loads a value that its run repeats only once, such as a row's total.
    let repeats = !crosses && input.walk().is_some_and(Walk::repeats_along_runs);
    let takes_packs = is_aligned && (is_narrow || repeats);
    // More lanes share the work of finding a place in a table, but would idle in a short run.
    let has_long_gathers = input.run() >= 256 && input.buffers.iter().any(|buffer| buffer.is_table);
    let lanes = if is_narrow || crosses || has_long_gathers { 8 } else { 4 };
    // It speeds up a stencil, whose loads share cache lines, but not a transpose or narrow elements.
    let restrict = (aliasing == Aliasing::Apart && !crosses && !is_narrow).then_some("restrict");
    let program = launcher.program_reading(input, &|Variant { path, group }| match path {
        Path::Cpu => ProgramKey::new(&CPU, 1),
        _ if takes_packs => tiled(&GPU_PACKS, group, pack, PACKED_ITEMS),
        _ => ProgramKey::new(&GPU_RUNS, group)
            .define("LANES", lanes)
            .define_some("RESTRICT", restrict),
    })?;

    let (len, run, group) = (input.len, input.run(), program.group);
    let (kernel, side, sizes, groups) = if program.path == Path::Cpu {
        // A crossing block is one cache line of the output wide.
        let items = CPU_ITEMS.min(launcher.item_share(input.cost()).div_ceil(2));
        let columns = run.min(items).min(if crosses { 4 * pack.max(4) } else { items });
        let rows = items / columns;
        ("map_blocks", run, [columns, rows], run.div_ceil(columns) * (len / run).div_ceil(rows))
    } else if takes_packs {
        let packs = run.div_ceil(pack).next_power_of_two().min(8);
        let (width, packs) = if crosses { (run, packs) } else { (group * pack, group) };
        let (across, rows) = (width.div_ceil(packs * pack), group / packs * PACKED_ITEMS / pack);
        let groups = across * len.div_ceil(width).div_ceil(rows);
        ("map_blocks", width, [packs.ilog2() as usize, across], groups)
    } else {
        // A block of several runs has them in its cache, for a transpose or a stencil. Where stores
        // straddle cache lines, a wider one splits fewer.
        let usual = match (crosses, is_aligned) {
            (true, true) => 8,
            (true, false) => 16,
            (false, _) => 32,
        };
        let height = len / run;
        let widest = (group / height.min(group).next_power_of_two()).max(usual);
        let abreast = run.div_ceil(lanes).min(widest).next_power_of_two();
        let across = run.div_ceil(abreast * lanes);
        let groups = across * height.div_ceil(group / abreast);
        ("map_runs", height, [abreast.ilog2() as usize, across], groups)
    };
    let sizes = vec![Arg::Len(side), Arg::uint(sizes[0]), Arg::uint(sizes[1])];
    Ok(Tiling { program, kernel, groups, sizes })
}

/// The axes in the order of the output's memory, and whether the inputs run across that. If so,
/// their best axis comes second to last.
#[inline]
pub(super) fn order(out: &Layout, spreads: &[usize]) -> (PerAxis<usize>, bool) {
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
