//! Reducing along an axis, or over all the elements of a view.

use std::cmp::Reverse;

use crate::internal::Scalar;
use ocl_core::Mem;

use super::{OWN_PARAMETERS, Sizes};
use crate::array::expr::{Input, VALUE_CL};
use crate::array::ops::parts::{COMBINE_CL, Combine, PACKS_CL, TOTAL_CL, tiled};
use crate::array::ops::reduce as flat;
use crate::error::Result;
use crate::exec::{Arg, ClFile, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

static REDUCE_CL: ClFile = cl_file!("reduce.cl", VALUE_CL, COMBINE_CL);
const KERNELS: &[&str] = &["reduce_axis"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", REDUCE_CL), KERNELS);
static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("gpu.cl", REDUCE_CL, PACKS_CL, TOTAL_CL), KERNELS);

/// The terms that a work-item of gpu.cl loads at a time.
const ITEMS: usize = 16;
/// This many work-items of a GPU should read side by side.
const NEIGHBOURS: usize = 32;
/// The work-groups that keep a GPU's compute unit busy.
const GROUPS_PER_UNIT: usize = 8;
/// A chunk has at least this many turns, to repay handing over its result.
const LEAST_TURNS: usize = 4;
/// The neighbouring results in a cell of cpu.cl. More would read faster, but take private memory.
const STRIP: usize = 1024;
/// The terms for a work-item of cpu.cl, unless one cell has more. llvmpipe ends its loops after
/// 65,535 turns.
const CPU_TERMS: usize = 1 << 14;
/// A shorter cell counts as this many terms, since entering each of its loops takes a turn too.
const CELL_TERMS: usize = 16;

/// What is wanted of the terms.
#[derive(Clone, Copy)]
pub(in crate::array) enum Reduction {
    Total(Combine),
    /// The position of the first least term, as a `u32`. There are at most `u32::MAX`, and not 0.
    ArgMin,
    ArgMax,
}

/// Reduces along an axis, or without one over all elements. The input is not empty, and `out` has
/// room for the results.
#[inline]
pub(in crate::array) fn reduce(
    launcher: &mut Launcher,
    reduction: Reduction,
    input: &Input,
    axis: Option<usize>,
    out: &Mem,
) -> Result<()> {
    let (combine, beats) = match reduction {
        Reduction::Total(combine) => (combine, None),
        Reduction::ArgMin => (Combine::Min, Some("((a) < (b))")),
        Reduction::ArgMax => (Combine::Max, Some("((a) > (b))")),
    };
    let (input, mut sizes) = match axis {
        Some(axis) => arrange_for_axis(launcher.call, input, axis)?,
        None if beats.is_none() && input.walk().is_none() => {
            return flat::reduce(launcher, combine, input, out);
        }
        None => arrange_for_all(launcher.call, input, beats.is_some())?,
    };
    launcher.check_parameters(&input, OWN_PARAMETERS)?;
    let is_along = sizes.inner == 1;
    let program = launcher.program_reading(&input, &|Variant { path, group }| {
        let key = match path {
            Path::Cpu => {
                ProgramKey::new(&CPU, 1).define("CHUNK", cpu_chunk(is_along)).define("STRIP", STRIP)
            }
            Path::Gpu | Path::Nvidia => tiled(&GPU, group, &input, ITEMS),
        };
        let key = if is_along { key.define("ALONG", true) } else { key };
        let key = beats.into_iter().fold(key, |key, b| key.define("BEATS(a, b)", b));
        combine.define(input.ty(), key)
    })?;

    let (input_args, mut earlier) = (Arg::for_input(&input), None::<[Mem; 2]>);
    loop {
        let Pass { chunk, share, groups } = match program.path {
            Path::Cpu => Pass::on_cpu(sizes),
            _ => Pass::on_gpu(sizes, &program, input.pack(), launcher.compute_units()),
        };
        let results = sizes.in_chunks(chunk);
        // Over all elements, the runs' results are the next pass's terms.
        let next = axis.map_or(Sizes { outer: 1, n: results.len(), inner: 1 }, |_| results);
        let (is_last, has_places) = (next.n == 1, beats.is_some());
        let mut place = |ty, is_wanted: bool| match is_wanted {
            true => launcher.scratch(ty, next.len()),
            false => Ok(out.clone()),
        };
        let written = [
            place(input.ty(), !is_last || has_places)?,
            place(Scalar::Uint, !is_last && has_places)?,
        ];
        let read = earlier.as_ref().unwrap_or(&written);
        let buffers = [&written[0], &written[1], &read[0], &read[1]].map(Arg::Mem);
        let how = [earlier.is_some().into(), axis.map_or(sizes.n, |_| 0)].map(Arg::uint);
        let shares = [Arg::Len(chunk), Arg::uint(share)];
        let args = [&buffers[..], &how, &sizes.args(), &shares, &input_args];
        // SAFETY: it reads indices below `sizes.len()`, which is the length of the input or of the
        // earlier results, and writes `next.len()` results. A best term is always one that it read.
        // On a CPU, it steps only along a run, and the arranged input's runs are long enough.
        unsafe { launcher.launch(&program, "reduce_axis", groups, &args) }?;
        if is_last {
            return Ok(());
        }
        (sizes, earlier) = (next, Some(written));
    }
}

/// Puts the reduced axis where kernels read best. The other axes keep their order, so the results do.
#[inline]
fn arrange_for_axis<'a>(call: &str, input: &Input<'a>, axis: usize) -> Result<(Input<'a>, Sizes)> {
    let (shape, spreads) = (&input.shape, input.spreads(call)?);
    let mut order = Vec::from_iter((0..shape.len()).filter(|&k| k != axis && shape[k] != 1));
    let results: usize = order.iter().map(|&k| shape[k]).product();
    let is_across = order.last().is_some_and(|&last| spreads[last] < spreads[axis]);
    let inner = if is_across { input.walk_along(call, &order, None)?.run() } else { 1 };

    let (mut place, mut behind) = (order.len(), 1);
    while behind < inner {
        place -= 1;
        behind *= shape[order[place]];
    }
    order.insert(place, axis);
    let sizes = Sizes { outer: results / inner, n: shape[axis], inner };
    Ok((input.clone().walking(input.walk_along(call, &order, None)?), sizes))
}

/// Each run is reduced first. Unless the `order_matters`, the axes go as they lie in memory.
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
    let sizes = Sizes { outer: input.len / input.run().max(1), n: input.run(), inner: 1 };
    Ok((input, sizes))
}

/// Few enough terms that adding them plainly loses little.
fn cpu_chunk(is_along: bool) -> usize {
    if is_along { 256 } else { 32 }
}

/// How a pass shares out its work. Each path's kernel says what `share` is.
struct Pass {
    chunk: usize,
    share: usize,
    groups: usize,
}

impl Pass {
    #[inline]
    fn on_cpu(sizes: Sizes) -> Pass {
        let Sizes { outer, n, inner } = sizes;
        let chunk = cpu_chunk(inner == 1);
        let cells = outer * sizes.in_chunks(chunk).n * inner.div_ceil(STRIP);
        let share = (CPU_TERMS / (n.clamp(CELL_TERMS, chunk) * inner.min(STRIP))).max(1);
        Pass { chunk, share, groups: cells.div_ceil(share) }
    }

    #[inline]
    fn on_gpu(sizes: Sizes, program: &Program, pack: usize, compute_units: usize) -> Pass {
        let (Sizes { outer, n, inner }, group) = (sizes, program.group);
        let columns = outer * inner.div_ceil(pack);
        // A member's terms of one result in each turn, and the most members that read well.
        let (terms, most) = match inner {
            1 => (ITEMS, group),
            _ => (ITEMS / pack, group / inner.div_ceil(pack).next_power_of_two().min(NEIGHBOURS)),
        };
        // A smaller team hands over less, so it is only as large as keeps the device busy.
        let busy = (GROUPS_PER_UNIT * compute_units * group).div_ceil(columns);
        let wanted = if inner == 1 { busy.max(NEIGHBOURS) } else { busy };
        let team = n.div_ceil(terms).min(wanted).next_power_of_two().min(most);
        let turn = team * terms;
        let chunk = n.div_ceil(busy.div_ceil(team)).clamp(LEAST_TURNS * turn, 1 << 30);
        let chunk = chunk.next_multiple_of(turn);
        let groups = columns.div_ceil(group / team) * sizes.in_chunks(chunk).n;
        Pass { chunk, share: team.ilog2() as usize, groups }
    }
}
