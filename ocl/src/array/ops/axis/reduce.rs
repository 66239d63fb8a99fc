//! Reducing along axes, or over all the elements of a view.

use std::cmp::Reverse;
use std::ptr;

use crate::internal::Scalar;
use ocl_core::Mem;

use super::{OWN_PARAMETERS, Sizes, real};
use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::ops::parts::{
    Combine, Combiner, PACKS_CL, RESULT_CL, SPACED_CL, TOTAL_CL, in_bulk, narrowing, tiled,
};
use crate::array::ops::reduce::reduce_flat;
use crate::error::Result;
use crate::exec::{Arg, ClFile, Launcher, Path, ProgramKey, Template, Variant, cl_file};

static REDUCE_CL: ClFile = cl_file!("reduce.cl");
static CELLS_CL: ClFile = cl_file!("cpu_cells.cl");
static MOMENTS_CL: ClFile = cl_file!("moments.cl", VALUE_CL);

/// The kernel of each kind of device, for one kind of partial results.
struct Templates {
    cpu: Template,
    gpu: Template,
    gpu_short: Template,
}

macro_rules! templates {
    ($cpu:literal, $($partials:path),*) => {{
        const KERNELS: &[&str] = &["reduce_axis"];
        Templates {
            cpu: Template::new(Path::Cpu, &cl_file!($cpu, $($partials),*, REDUCE_CL, CELLS_CL), KERNELS),
            gpu: Template::new(Path::Gpu, &cl_file!("gpu.cl", $($partials),*, REDUCE_CL, PACKS_CL), KERNELS),
            gpu_short: Template::new(Path::Gpu, &cl_file!("gpu_short.cl", $($partials),*, REDUCE_CL, SPACED_CL), KERNELS),
        }
    }};
}

static TOTALS: Templates = templates!("cpu.cl", RESULT_CL, TOTAL_CL);
static MOMENTS: Templates = templates!("cpu_moments.cl", MOMENTS_CL);

/// The numbers in a partial result of moments.cl.
const MOMENTS_WORDS: usize = 4;
/// The terms that a work-item of gpu.cl loads at a time.
const ITEMS: usize = 16;
/// Those that a work-item of gpu_short.cl loads, unless one result has more.
const SHORT_ITEMS: usize = 12;
/// This many work-items of a GPU should read side by side.
const NEIGHBOURS: usize = 32;
/// The work-groups that keep a GPU's compute unit busy.
const GROUPS_PER_UNIT: usize = 8;
/// Those that it runs at once, even if they need many registers.
const RESIDENT_GROUPS: usize = 3;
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
    /// Of floats: the sum of their squared distances from their mean, over `divisor`, or the root of that.
    Spread {
        divisor: f64,
        is_root: bool,
    },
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
    let combine = match reduction {
        Reduction::Total(combine) | Reduction::Position(combine) => combine,
        Reduction::Spread { .. } => Combine::Sum,
    };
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
        let is_position = matches!(reduction, Reduction::Position(_));
        let ty = if is_position { out.ty } else { combiner.result() };
        narrowing(launcher, ty, out, &mut |launcher, out| {
            let (input, sizes) = match axes {
                Some(axes) => arrange_for_axes(launcher.call, input, axes)?,
                None if is_total && input.walk().is_none() => {
                    return reduce_flat(launcher, combiner, input, out.mem);
                }
                None => arrange_for_all(launcher.call, input, is_position)?,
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
        Reduction::Total(_) | Reduction::Spread { .. } => None,
        Reduction::Position(Combine::Min) => Some(("<", true)),
        Reduction::Position(Combine::Max) => Some((">", true)),
        Reduction::Position(Combine::NanMin) => Some(("<", false)),
        Reduction::Position(_) => Some((">", false)),
    };
    let (templates, words, finish) = match reduction {
        Reduction::Spread { divisor, is_root } => {
            (&MOMENTS, MOMENTS_WORDS, &[real(input.ty(), divisor), Arg::uint(is_root.into())][..])
        }
        _ => (&TOTALS, 1, &[][..]),
    };
    launcher.check_parameters(input, OWN_PARAMETERS)?;
    // A team hands its partial results over through local memory.
    let pack = input.pack().min(64 / (words * combiner.partial_bytes()));
    let (is_along, short) = (sizes.inner == 1, short_items(input, sizes));
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        let key = match (path, short) {
            (Path::Cpu, _) => ProgramKey::new(&templates.cpu, 1)
                .define("PIECE", piece(is_along))
                .define("STRIP", strip(launcher)),
            (_, Some(items)) => ProgramKey::new(&templates.gpu_short, group)
                .define("TERMS", sizes.n)
                .define("ITEMS", items),
            (_, None) => tiled(&templates.gpu, group, pack, ITEMS),
        };
        let key = if ptr::eq(templates, &TOTALS) { combiner.define(key) } else { key };
        key.define_some("ALONG", is_along.then_some(true))
            .define_some("BEATS", best.map(|(operator, _)| operator))
            .define_some("NAN_WINS", best.map(|(_, nan_wins)| nan_wins))
    })?;

    let (input_args, mut earlier) = (Arg::for_input(input), None::<[Mem; 2]>);
    let most = launcher.item_share(input.cost());
    loop {
        let is_later = earlier.is_some();
        let Pass { chunk, share, groups } = match (program.path, short) {
            (Path::Cpu, _) => Pass::on_cpu(launcher, sizes, most),
            (_, Some(items)) => Pass {
                chunk: sizes.n,
                share: 0,
                groups: sizes.outer.div_ceil(items * program.group),
            },
            (_, None) => Pass::on_gpu(launcher, sizes, most, program.group, pack, is_later),
        };
        let next = sizes.in_chunks(chunk);
        let (is_last, has_places) = (next.n == 1, best.is_some());
        let written = [
            if !is_last || has_places {
                combiner.scratch(launcher, words * next.len())?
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
        let shares = [Arg::Len(chunk), Arg::uint(share)];
        let args = [
            &buffers[..],
            &[Arg::uint(is_later.into())],
            &sizes.args(),
            &shares,
            finish,
            &input_args,
        ];
        let grid = if is_later { groups.into() } else { input.grid(groups) };
        // SAFETY: it reads indices below `sizes.len()`, which is the length of the input or of the
        // earlier results, and writes `next.len()` results. A best term is always one that it read.
        // It steps only along a run.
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

/// The results for each work-item of gpu_short.cl, if that suits the input. gpu.cl loads whole packs faster.
fn short_items(input: &Input, Sizes { n, inner, .. }: Sizes) -> Option<usize> {
    let is_short = n < SHORT_ITEMS || (n < NEIGHBOURS && n % input.pack() != 0);
    (inner == 1 && is_short && input.run() % n == 0).then(|| (SHORT_ITEMS / n).max(1))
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
    fn on_gpu(
        launcher: &Launcher,
        sizes: Sizes,
        most: usize,
        group: usize,
        pack: usize,
        is_later: bool,
    ) -> Pass {
        let (Sizes { outer, n, inner }, compute_units) = (sizes, launcher.compute_units());
        let columns = outer * inner.div_ceil(pack);
        // A member's terms of one result in each turn, and the most members that read well.
        let (terms, largest) = match inner {
            1 => (ITEMS, group),
            _ => (ITEMS / pack, group / inner.div_ceil(pack).next_power_of_two().min(NEIGHBOURS)),
        };
        // A smaller team hands over less, so it is only as large as keeps the device busy.
        let busy = (GROUPS_PER_UNIT * compute_units * group).div_ceil(columns);
        let neighbours =
            if inner == 1 { (n / (LEAST_TURNS * terms)).clamp(2, NEIGHBOURS) } else { 1 };
        let useful = if is_later { n } else { n.div_ceil(terms) };
        let team = useful.min(busy.max(neighbours)).next_power_of_two().min(largest);
        let (turn, blocks) = (team * terms, columns.div_ceil(group / team));
        // Best of all, the groups just fill the device, and so start and hand over only once.
        let chunks = match RESIDENT_GROUPS * compute_units / blocks {
            chunks @ 4.. => chunks,
            _ => busy.div_ceil(team),
        };
        let turns = (most / GROUPS_PER_UNIT / ITEMS).clamp(LEAST_TURNS, (1 << 30) / turn);
        let chunk =
            n.div_ceil(chunks).clamp(LEAST_TURNS * turn, turns * turn).next_multiple_of(turn);
        Pass { chunk, share: team.ilog2() as usize, groups: blocks * sizes.in_chunks(chunk).n }
    }
}
