//! Running sums along an axis.

use ocl_core::Mem;

use super::{OWN_PARAMETERS, Sizes};
use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::ops::parts::{CHECKS_CL, COMBINE_CL, Combiner, in_bulk, narrowing};
use crate::array::ops::scan::Scan;
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("scan.cl", VALUE_CL, COMBINE_CL, CHECKS_CL), &["scan_axis"]);
static GPU: Template = Template { path: Path::Gpu, ..CPU };

/// Few enough terms that adding them plainly loses little.
const SPAN: usize = 32;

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
        narrowing(launcher, input.ty(), out, &mut |launcher, out| {
            scan_terms(launcher, &input, axis, checks.sums.is_some(), out.mem)
        })
    })
}

#[inline]
fn scan_terms(
    launcher: &mut Launcher,
    input: &Input,
    axis: usize,
    is_checked: bool,
    out: &Mem,
) -> Result<()> {
    let (n, inner) = (input.shape[axis], input.shape[axis + 1..].iter().product());
    let sizes = Sizes { outer: input.len / n / inner, n, inner };
    launcher.check_parameters(input, OWN_PARAMETERS)?;
    let program = launcher.program_reading(input, &|Variant { path, group }| {
        let (strip, share) = strip_and_share(path, inner == 1);
        let key =
            if path == Path::Cpu { ProgramKey::new(&CPU, 1) } else { ProgramKey::new(&GPU, group) };
        let key = key.define("SPAN", SPAN).define("STRIP", strip).define("SHARE", share);
        Combiner::adding(input.ty()).define(key).define("CHECKS_STEPS", is_checked)
    })?;
    scan_level(launcher, &program, input, sizes, out, false)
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
