//! Running sums along an axis.

use ocl_core::Mem;

use super::held::{HELD_CL, Holding};
use super::{OWN_PARAMETERS, Sizes};
use crate::array::expr::{Graph, Input, Operand, VALUE_CL};
use crate::array::ops::parts::{
    CHECKS_CL, COMBINE_CL, Combiner, Stored, TILE_SCAN_CL, in_bulk, narrowing,
};
use crate::array::ops::scan::Scan;
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("scan.cl", VALUE_CL, COMBINE_CL, CHECKS_CL), &["scan_axis"]);
static GPU: Template = Template { path: Path::Gpu, ..CPU };
static HELD: Template =
    Template::new(Path::Gpu, &cl_file!("scan_held.cl", HELD_CL, TILE_SCAN_CL), &["scan_lines"]);

/// Few enough terms that adding them plainly loses little.
const SPAN: usize = 32;
/// The most packs for each work-item of scan_held.cl. The total of each takes local memory.
const MOST_ROWS: usize = 8;

/// scan.cl's `STRIP` and `SHARE`.
fn strip_and_share(path: Path, is_along: bool) -> (usize, usize) {
    match path {
        Path::Cpu if is_along => (1, 256),
        Path::Cpu => (128, 4),
        Path::Gpu | Path::Nvidia => (1, 1),
    }
}

/// `out` has room for the input's elements, of which there is at least one.
#[inline]
pub(in crate::array) fn scan(
    launcher: &mut Launcher,
    scan: Scan,
    input: &Input,
    axis: usize,
    out: Operand,
) -> Result<()> {
    in_bulk(launcher, input, |launcher, input| {
        let checks = scan.checks(input);
        let input = checks.on(launcher, input);
        let (n, inner) = (input.shape[axis], input.shape[axis + 1..].iter().product());
        let sizes = Sizes { outer: input.len / n / inner, n, inner };
        narrowing(launcher, input.ty(), out, &mut |launcher, out| {
            scan_terms(launcher, &input, sizes, checks.sums.is_some(), out.mem)
        })
    })
}

#[inline]
fn scan_terms(
    launcher: &mut Launcher,
    input: &Input,
    sizes: Sizes,
    is_checked: bool,
    out: &Mem,
) -> Result<()> {
    launcher.check_parameters(input, OWN_PARAMETERS)?;
    let is_along = sizes.inner == 1;
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        let in_cells = |key: ProgramKey| {
            let (strip, share) = strip_and_share(path, is_along);
            key.define("SPAN", SPAN).define("STRIP", strip).define("SHARE", share)
        };
        let key = match path {
            Path::Cpu => in_cells(ProgramKey::new(&CPU, 1)),
            _ if is_along => Holding::of(input, sizes.n, group, MOST_ROWS).key(&HELD),
            _ => in_cells(ProgramKey::new(&GPU, group)),
        };
        Combiner::adding(input.ty()).define(key).define("CHECKS_STEPS", is_checked)
    })?;
    match program.path != Path::Cpu && is_along {
        true => scan_held(launcher, &program, input, sizes, out),
        false => scan_level(launcher, &program, input, sizes, out, false),
    }
}

/// Lines of neighbours, on a GPU. Only those that are too long for a team are read twice.
#[inline]
fn scan_held(
    launcher: &mut Launcher,
    program: &Program,
    input: &Input,
    sizes: Sizes,
    out: &Mem,
) -> Result<()> {
    let holding = Holding::of(input, sizes.n, program.group, MOST_ROWS);
    let spans = sizes.in_chunks(holding.span);
    let launch = |launcher: &mut Launcher, to: &Mem, carries: &Mem, is_totalling: bool| {
        let how = [Arg::Mem(to), Arg::Mem(carries), Arg::uint(is_totalling.into())];
        let cut = [Arg::Len(sizes.n), Arg::Len(spans.n), Arg::uint(holding.span)];
        let (grid, args) = (input.grid(holding.groups(spans.len())), Arg::for_input(input));
        // SAFETY: it takes terms and running sums below `input.len`, and totals below `spans.len()`. A
        // first span reads no total.
        unsafe { launcher.launch(program, "scan_lines", grid, &[&how, &cut, &args]) }
    };
    if spans.n == 1 {
        return launch(launcher, out, out, false);
    }
    let totals = Stored::scratch(launcher, input.ty(), spans.len())?;
    launch(launcher, &totals.mem, &totals.mem, true)?;
    let (totals, carries) =
        (Graph::buffer(totals.operand()), launcher.scratch(input.ty(), spans.len())?);
    scan_terms(launcher, &Input::new(launcher.call, &totals, None)?, spans, false, &carries)?;
    launch(launcher, out, &carries, false)
}

/// Scans the input into `out`, or if this `is_later`, scans `out` in place.
#[inline]
fn scan_level(
    launcher: &mut Launcher,
    program: &Program,
    input: &Input,
    sizes: Sizes,
    out: &Mem,
    is_later: bool,
) -> Result<()> {
    let (spans, (strip, share)) =
        (sizes.in_chunks(SPAN), strip_and_share(program.path, sizes.inner == 1));
    let groups =
        (spans.outer * spans.n * spans.inner.div_ceil(strip)).div_ceil(program.group * share);
    let grid = if is_later { groups.into() } else { input.grid(groups) };
    let launch = |launcher: &mut Launcher, to: &Mem, before: &Mem, is_totalling: bool| {
        let how = [is_later, is_totalling].map(|flag| Arg::uint(flag.into()));
        let buffers = [to, before, if is_later { out } else { to }];
        let args = [&buffers.map(Arg::Mem)[..], &how, &sizes.args(), &Arg::for_input(input)];
        // SAFETY: it takes terms and running sums below `sizes.len()`, and totals below
        // `spans.len()`. A first span reads no total.
        unsafe { launcher.launch(program, "scan_axis", grid, &args) }
    };
    if spans.n == 1 {
        return launch(launcher, out, out, false);
    }
    let totals = launcher.scratch(input.ty(), spans.len())?;
    launch(launcher, &totals, &totals, true)?;
    scan_level(launcher, program, input, spans, &totals, true)?;
    launch(launcher, out, &totals, false)
}
