//! Reducing along axes, or over all the elements of a view.

use std::cmp::Reverse;

use crate::internal::Scalar;
use ocl_core::Mem;

use super::{OWN_PARAMETERS, Sizes};
use crate::array::expr::{Input, Operand};
use crate::array::ops::parts::{
    Combine, Combiner, PACKS_CL, RESULT_CL, TOTAL_CL, in_bulk, narrowing, tiled,
};
use crate::array::ops::reduce::reduce_flat;
use crate::error::Result;
use crate::exec::{Arg, ClFile, Launcher, Path, ProgramKey, Template, Variant, cl_file};

static REDUCE_CL: ClFile = cl_file!("reduce.cl", RESULT_CL, TOTAL_CL);
const KERNELS: &[&str] = &["reduce_axis"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", REDUCE_CL), KERNELS);
static GPU: Template = Template::new(Path::Gpu, &cl_file!("gpu.cl", REDUCE_CL, PACKS_CL), KERNELS);

/// The terms that a work-item of gpu.cl loads at a time.
const ITEMS: usize = 16;
/// This many work-items of a GPU should read side by side.
const NEIGHBOURS: usize = 32;
/// The work-groups that keep a GPU's compute unit busy.
const GROUPS_PER_UNIT: usize = 8;
/// A chunk has at least this many turns, to repay handing over its result.
const LEAST_TURNS: usize = 4;
/// The cells that keep a CPU's core busy, though they run at uneven speeds.
const CELLS_PER_CORE: usize = 32;
/// The terms that repay a work-item of cpu.cl.
const CPU_TERMS: usize = 1 << 14;
/// A shorter cell counts as this many terms, since entering each of its loops takes a turn too.
const CELL_TERMS: usize = 16;

/// What is wanted of the terms.
#[derive(Clone, Copy)]
pub(in crate::array) enum Reduction {
    Total(Combine),
    /// The position of the first term that is the minimum or maximum, as a `u32`. There are at most
    /// `u32::MAX`.
    Position(Combine),
}

/// Reduces along some axes, or without a list over all elements. The input is not empty, and `out` has
/// the results side by side.
#[inline]
pub(in crate::array) fn reduce(
    launcher: &mut Launcher,
    reduction: Reduction,
    input: &Input,
    axes: Option<&[usize]>,
    out: Operand,
) -> Result<()> {
    let (Reduction::Total(combine) | Reduction::Position(combine)) = reduction;
    let terms = axes.map_or(input.len, |axes| axes.iter().map(|&axis| input.shape[axis]).product());
    let combiner = Combiner::new(launcher, combine, [input.ty(), out.ty], terms)?;
    reduce_by(launcher, reduction, combiner, input, axes, out)
}

/// As [`reduce`], with a combiner that was made for that reduction of the input.
#[inline]
pub(in crate::array::ops) fn reduce_by(
    launcher: &mut Launcher,
    reduction: Reduction,
    combiner: Combiner,
    input: &Input,
    axes: Option<&[usize]>,
    out: Operand,
) -> Result<()> {
    in_bulk(launcher, input, |launcher, input| {
        let input = &*combiner.checks().on(launcher, input);
        let is_total = matches!(reduction, Reduction::Total(_));
        let ty = if is_total { combiner.result() } else { out.ty };
        narrowing(launcher, ty, out, &mut |launcher, out| {
            let (input, sizes) = match axes {
                Some(axes) => arrange_for_axes(launcher.call, input, axes)?,
                None if is_total && input.walk().is_none() => {
                    return reduce_flat(launcher, combiner, input, out.mem);
                }
                None => arrange_for_all(launcher.call, input, !is_total)?,
            };
            in_passes(launcher, reduction, combiner, &input, sizes, out.mem)
        })
    })
}

/// The input has been arranged, as `sizes`.
#[inline]
fn in_passes(
    launcher: &mut Launcher,
    reduction: Reduction,
    combiner: Combiner,
    input: &Input,
    mut sizes: Sizes,
    out: &Mem,
) -> Result<()> {
    let best = match reduction {
        Reduction::Total(_) => None,
        Reduction::Position(Combine::Min) => Some(("<", true)),
        Reduction::Position(Combine::Max) => Some((">", true)),
        Reduction::Position(Combine::NanMin) => Some(("<", false)),
        Reduction::Position(_) => Some((">", false)),
    };
    launcher.check_parameters(input, OWN_PARAMETERS)?;
    // A team hands its partial results over through local memory.
    let (is_along, pack) = (sizes.inner == 1, input.pack().min(64 / combiner.partial_bytes()));
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        let key = match path {
            Path::Cpu => ProgramKey::new(&CPU, 1)
                .define("PIECE", piece(is_along))
                .define("STRIP", strip(launcher)),
            Path::Gpu | Path::Nvidia => tiled(&GPU, group, pack, ITEMS),
        };
        combiner
            .define(key)
            .define_some("ALONG", is_along.then_some(true))
            .define_some("BEATS", best.map(|(operator, _)| operator))
            .define_some("NAN_WINS", best.map(|(_, nan_wins)| nan_wins))
    })?;

    let (input_args, mut earlier) = (Arg::for_input(input), None::<[Mem; 2]>);
    let most = launcher.item_share(input.cost());
    loop {
        let Pass { chunk, share, groups } = match program.path {
            Path::Cpu => Pass::on_cpu(launcher, sizes, most),
            _ => Pass::on_gpu(launcher, sizes, most, program.group, pack),
        };
        let next = sizes.in_chunks(chunk);
        let (is_last, has_places) = (next.n == 1, best.is_some());
        let written = [
            if !is_last || has_places {
                combiner.scratch(launcher, next.len())?
            } else {
                out.clone()
            },
            if !is_last && has_places {
                launcher.scratch(Scalar::Uint, next.len())?
            } else {
                out.clone()
            },
        ];
        let read = earlier.as_ref().unwrap_or(&written);
        let buffers = [&written[0], &written[1], &read[0], &read[1]].map(Arg::Mem);
        let (is_later, shares) = (earlier.is_some(), [Arg::Len(chunk), Arg::uint(share)]);
        let args =
            [&buffers[..], &[Arg::uint(is_later.into())], &sizes.args(), &shares, &input_args];
        let grid = if is_later { groups.into() } else { input.grid(groups) };
        // SAFETY: it reads indices below `sizes.len()`, which is the length of the input or of the
        // earlier results, and writes `next.len()` results. A best term is always one that it read.
        // On a CPU, it steps only along a run.
        unsafe { launcher.launch(&program, "reduce_axis", grid, &args) }?;
        if is_last {
            return Ok(());
        }
        (sizes, earlier) = (next, Some(written));
    }
}

/// Puts the reduced axes together, where kernels read best. The other axes keep their order, so the
/// results do.
#[inline]
fn arrange_for_axes<'a>(
    call: &str,
    input: &Input<'a>,
    axes: &[usize],
) -> Result<(Input<'a>, Sizes)> {
    let (shape, spreads) = (&input.shape, input.spreads(call)?);
    let (mut reduced, mut order): (Vec<_>, Vec<_>) =
        (0..shape.len()).filter(|&k| shape[k] != 1).partition(|k| axes.contains(k));
    reduced.sort_by_key(|&axis| Reverse(spreads[axis]));
    let results: usize = order.iter().map(|&k| shape[k]).product();
    let spread = reduced.last().map_or(usize::MAX, |&axis| spreads[axis]);
    let is_across = order.last().is_some_and(|&last| spreads[last] < spread);
    let inner = if is_across { input.walk_along(call, &order, None)?.run() } else { 1 };

    let (mut place, mut behind) = (order.len(), 1);
    while behind < inner {
        place -= 1;
        behind *= shape[order[place]];
    }
    order.splice(place..place, reduced);
    let sizes = Sizes { outer: results / inner, n: input.len / results, inner };
    Ok((input.walking(input.walk_along(call, &order, None)?), sizes))
}

/// All elements as one line. Unless the `order_matters`, the axes go as they lie in memory.
#[inline]
fn arrange_for_all<'a>(
    call: &str,
    input: &Input<'a>,
    order_matters: bool,
) -> Result<(Input<'a>, Sizes)> {
    let mut input = input.clone();
    if input.walk().is_some() && !order_matters {
        let layouts = input.layouts(call)?;
        let reach = |axis: usize| {
            let strides = layouts.iter().map(|layout| layout.strides()[axis].unsigned_abs());
            strides.fold(0, usize::saturating_add)
        };
        let mut order = Vec::from_iter(0..input.shape.len());
        order.sort_unstable_by_key(|&axis| Reverse(reach(axis)));
        let walk = input.walk_along(call, &order, None)?;
        input = input.walking(walk);
    }
    let sizes = Sizes { outer: 1, n: input.len, inner: 1 };
    Ok((input, sizes))
}

/// Few enough terms that adding them plainly loses little.
fn piece(is_along: bool) -> usize {
    if is_along { 256 } else { 32 }
}

/// The neighbouring results in a cell of cpu.cl. More read faster, but take private memory, and leave
/// each result less of a work-item's share.
fn strip(launcher: &Launcher) -> usize {
    if launcher.limits_items() { 32 } else { 1024 }
}

/// How a pass shares out its work. Each path's kernel says what `share` is. A work-item may
/// compute `most` elements.
struct Pass {
    chunk: usize,
    share: usize,
    groups: usize,
}

impl Pass {
    #[inline]
    fn on_cpu(launcher: &Launcher, sizes: Sizes, most: usize) -> Pass {
        let (Sizes { outer, n, inner }, strip) = (sizes, strip(launcher));
        // A short run takes several turns for each term.
        let (width, columns, most) = (inner.min(strip), outer * inner.div_ceil(strip), most / 4);
        let chunks = (CELLS_PER_CORE * launcher.compute_units()).div_ceil(columns);
        let chunk = n.div_ceil(chunks).max(CPU_TERMS / width).min(most / width);
        let chunk = chunk.max(1).next_multiple_of(piece(inner == 1));
        let share = (CPU_TERMS.min(most) / (n.clamp(CELL_TERMS, chunk) * width)).max(1);
        Pass { chunk, share, groups: (columns * sizes.in_chunks(chunk).n).div_ceil(share) }
    }

    #[inline]
    fn on_gpu(launcher: &Launcher, sizes: Sizes, most: usize, group: usize, pack: usize) -> Pass {
        let (Sizes { outer, n, inner }, compute_units) = (sizes, launcher.compute_units());
        let columns = outer * inner.div_ceil(pack);
        // A member's terms of one result in each turn, and the most members that read well.
        let (terms, largest) = match inner {
            1 => (ITEMS, group),
            _ => (ITEMS / pack, group / inner.div_ceil(pack).next_power_of_two().min(NEIGHBOURS)),
        };
        // A smaller team hands over less, so it is only as large as keeps the device busy.
        let busy = (GROUPS_PER_UNIT * compute_units * group).div_ceil(columns);
        let wanted = if inner == 1 { busy.max(NEIGHBOURS) } else { busy };
        let team = n.div_ceil(terms).min(wanted).next_power_of_two().min(largest);
        let turn = team * terms;
        let turns = (most / GROUPS_PER_UNIT / ITEMS).clamp(LEAST_TURNS, (1 << 30) / turn);
        let chunk = n.div_ceil(busy.div_ceil(team)).clamp(LEAST_TURNS * turn, turns * turn);
        let chunk = chunk.next_multiple_of(turn);
        let groups = columns.div_ceil(group / team) * sizes.in_chunks(chunk).n;
        Pass { chunk, share: team.ilog2() as usize, groups }
    }
}
