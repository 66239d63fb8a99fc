//! A stable radix sort, which makes a pass over the keys for each of their bytes.

use crate::internal::Scalar;
use ocl_core::Mem;

use super::{DIGITS_CL, Sort};
use crate::array::expr::{Graph, Input, Operand};
use crate::array::ops::parts::{Combiner, GROUP_SCAN_CL, WARP_CL};
use crate::array::ops::scan::Scan;
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

const KERNELS: &[&str] = &["count_digits", "move_keys"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", DIGITS_CL), KERNELS);
static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("gpu.cl", DIGITS_CL, GROUP_SCAN_CL), KERNELS);
static NVIDIA: Template = Template::new(
    Path::Nvidia,
    &cl_file!("nvidia.cl", DIGITS_CL, WARP_CL),
    &["count_all_digits", "sweep"],
);

/// The values of a byte.
const DIGITS: usize = 256;
/// With up to this many keys for each compute unit, large tiles would leave units idle.
const SHORT_PER_UNIT: usize = 1 << 13;

#[inline]
pub(super) fn sort(launcher: &mut Launcher, sort: &Sort) -> Result<()> {
    let is_short = sort.len() <= SHORT_PER_UNIT * launcher.compute_units();
    let radix = Radix { sort, spares: sort.spares(launcher)?, is_short };
    let program = launcher.program(&|variant| radix.key(variant))?;
    match program.path {
        Path::Nvidia => radix.by_looking_back(launcher, &program)?,
        Path::Cpu | Path::Gpu => radix.by_counting(launcher, &program)?,
    }
    if radix.passes() % 2 == 1 {
        for (spare, out) in radix.spares.iter().zip(sort.outputs) {
            launcher.copy(spare, out.mem, out.size_bytes())?;
        }
    }
    Ok(())
}

/// Passes write to the spares and the outputs in turn. Only the first reads the inputs.
struct Radix<'a> {
    sort: &'a Sort<'a>,
    spares: Vec<Mem>,
    is_short: bool,
}

impl Radix<'_> {
    fn passes(&self) -> usize {
        self.sort.inputs[0].ty.size_bytes()
    }

    /// Where a pass writes the keys and where it reads them, then the same for any values.
    #[inline]
    fn route(&self, pass: usize) -> Vec<Arg<'_>> {
        let buffers = self.sort.inputs.iter().zip(self.sort.outputs).zip(&self.spares);
        let pairs = buffers.flat_map(|((input, out), spare)| match pass {
            0 => [spare, input.mem],
            _ if pass % 2 == 1 => [out.mem, spare],
            _ => [spare, out.mem],
        });
        pairs.map(Arg::Mem).collect()
    }

    /// The keys for each work-item.
    fn items(&self, path: Path) -> usize {
        match path {
            Path::Cpu => 1 << 15,
            Path::Gpu => 64 / self.sort.word_bytes(),
            Path::Nvidia if self.is_short => 16,
            // As much as local memory and registers hold: longer runs of each digit write faster.
            Path::Nvidia if self.sort.inputs.len() == 1 => 144 / self.sort.word_bytes(),
            Path::Nvidia => 128 / self.sort.word_bytes(),
        }
    }

    #[inline]
    fn key(&self, Variant { path, group }: Variant) -> ProgramKey {
        let start = |template: &'static Template, group| {
            ProgramKey::new(template, group).define("ITEMS", self.items(template.path))
        };
        let key = match path {
            Path::Cpu => start(&CPU, 1),
            // A status word of the look-back has 30 bits for a position.
            Path::Nvidia if self.sort.len() < 1 << 30 => start(&NVIDIA, group),
            _ => {
                Combiner::adding(Scalar::Uint).define(start(&GPU, group).define("T", Scalar::Uint))
            }
        };
        self.sort.define(key)
    }

    /// How many work-groups it takes to move the keys.
    fn groups(&self, program: &Program) -> usize {
        self.sort.len().div_ceil(program.group * self.items(program.path))
    }

    /// Each pass counts every chunk's digits, scans the counts, and moves the keys.
    #[inline]
    fn by_counting(&self, launcher: &mut Launcher, program: &Program) -> Result<()> {
        let (len, groups) = (self.sort.len(), self.groups(program));
        let mem = launcher.scratch(Scalar::Uint, groups * DIGITS)?;
        let table = Operand::new(&mem, Scalar::Uint, groups * DIGITS);
        let counts = Graph::buffer(table);
        let counts = Input::new(launcher.call, &counts, None)?;

        for pass in 0..self.passes() {
            let route = self.route(pass);
            let args = [Arg::Mem(&mem), Arg::uint(pass * 8), Arg::Len(len)];
            // SAFETY: it reads keys below `len`, and writes `DIGITS` counts for each group.
            unsafe { launcher.launch(program, "count_digits", groups, &[&args, &route[1..2]]) }?;
            Scan::OFFSETS.run(launcher, &counts, table)?;
            // SAFETY: it reads as much, and checks each store against `len`.
            unsafe { launcher.launch(program, "move_keys", groups, &[&args, &route]) }?;
        }
        Ok(())
    }

    /// One launch counts all digits, and each pass is one more.
    #[inline]
    fn by_looking_back(&self, launcher: &mut Launcher, program: &Program) -> Result<()> {
        let (len, tiles) = (self.sort.len(), self.groups(program));
        let tables = launcher.scratch(Scalar::Uint, 2 * tiles * DIGITS)?;
        let passes = launcher.zeroed(self.passes() * (DIGITS + 1))?;
        let args = [Arg::Mem(&passes), Arg::Mem(&tables), Arg::uint(len)];

        let groups = tiles.min(4 * launcher.compute_units());
        let keys = [Arg::Mem(self.sort.inputs[0].mem)];
        // SAFETY: it reads keys below `len`, and clears the first table.
        unsafe { launcher.launch(program, "count_all_digits", groups, &[&args, &keys]) }?;
        for pass in 0..self.passes() {
            let args = [&args[..], &[Arg::uint(pass)], &self.route(pass)];
            // SAFETY: the tickets and this pass's table start as zeros and are this call's alone.
            // A group waits only for statuses that running groups publish whatever the keys are,
            // ranks the keys that it counted, and checks each store against `len`.
            unsafe { launcher.launch(program, "sweep", tiles, &args) }?;
        }
        Ok(())
    }
}
