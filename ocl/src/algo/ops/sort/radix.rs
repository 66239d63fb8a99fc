//! A stable radix sort, which makes a pass over the keys for each of their bytes.

use ocl_core::__private::Scalar;
use ocl_core::Mem;

use super::{ORDER_CL, Order};
use crate::Result;
use crate::algo::element::unsigned;
use crate::algo::exec::{Arg, Launcher, Path, Program, Source, Template, Variant};
use crate::algo::expr::{Graph, Input, OPERATORS_CL, Operand};
use crate::algo::ops::parts::{Combine, GROUP_SCAN_CL, WARP_CL};
use crate::algo::ops::scan;

const DIGITS_CL: &str = include_str!("digits.cl");
const KERNELS: &[&str] = &["count_digits", "move_keys"];
static CPU: Template = Template {
    path: Path::Cpu,
    files: &[ORDER_CL, DIGITS_CL, include_str!("cpu.cl")],
    kernels: KERNELS,
};
static GPU: Template = Template {
    path: Path::Gpu,
    files: &[OPERATORS_CL, GROUP_SCAN_CL, ORDER_CL, DIGITS_CL, include_str!("gpu.cl")],
    kernels: KERNELS,
};
static NVIDIA: Template = Template {
    path: Path::Nvidia,
    files: &[WARP_CL, ORDER_CL, DIGITS_CL, include_str!("nvidia.cl")],
    kernels: &["count_all_digits", "sweep"],
};

/// The values of a byte.
const DIGITS: usize = 256;

/// Each slice has the keys, then any values. All are of one length, which fits a `u32`.
#[inline]
pub(in crate::algo::ops) fn sort(
    launcher: &mut Launcher,
    order: Order,
    inputs: &[Operand],
    outputs: &[Operand],
) -> Result<()> {
    let spares = inputs.iter().map(|input| launcher.scratch(input.ty, input.len));
    let sort = Sort { order, inputs, outputs, spares: spares.collect::<Result<_>>()? };
    let program = launcher.program(&|variant| sort.source(variant))?;
    match program.path {
        Path::Nvidia => sort.by_looking_back(launcher, &program)?,
        Path::Cpu | Path::Gpu => sort.by_counting(launcher, &program)?,
    }
    if sort.passes() % 2 == 1 {
        for (spare, out) in sort.spares.iter().zip(outputs) {
            launcher.copy(spare, out.mem, out.size_bytes())?;
        }
    }
    Ok(())
}

/// The buffers of a sort, all of one length. Passes write to the spares and the outputs in turn.
struct Sort<'a> {
    order: Order,
    inputs: &'a [Operand<'a>],
    outputs: &'a [Operand<'a>],
    spares: Vec<Mem>,
}

impl Sort<'_> {
    fn passes(&self) -> usize {
        self.inputs[0].ty.size_bytes()
    }

    /// The size of digits.cl's `WORD`.
    fn word_bytes(&self) -> usize {
        self.inputs.iter().map(|input| input.ty.size_bytes()).fold(4, usize::max)
    }

    /// Where a pass writes the keys and where it reads them, then the same for any values.
    #[inline]
    fn route(&self, pass: usize) -> Vec<Arg<'_>> {
        let buffers = self.inputs.iter().zip(self.outputs).zip(&self.spares);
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
            Path::Gpu => 64 / self.word_bytes(),
            // As much as local memory and registers hold: longer runs of each digit write faster.
            Path::Nvidia if self.inputs.len() == 1 => 144 / self.word_bytes(),
            Path::Nvidia => 128 / self.word_bytes(),
        }
    }

    #[inline]
    fn source(&self, Variant { path, group }: Variant) -> Source {
        let keys = self.inputs[0];
        let start = |template: &'static Template, group| {
            Source::new(template, group).define("ITEMS", self.items(template.path))
        };
        let source = match path {
            Path::Cpu => start(&CPU, 1),
            // A status word of the look-back has 30 bits for a position.
            Path::Nvidia if keys.len < 1 << 30 => start(&NVIDIA, group),
            _ => Combine::Add.define(Scalar::Uint, start(&GPU, group).define("T", "uint")),
        };
        let source = self.order.define(keys.ty, source).define("WORD", unsigned(self.word_bytes()));
        match self.inputs.get(1) {
            Some(values) => source.define("VAL", unsigned(values.ty.size_bytes())),
            None => source,
        }
    }

    /// How many work-groups it takes to move the keys.
    fn groups(&self, program: &Program) -> usize {
        self.inputs[0].len.div_ceil(program.group * self.items(program.path))
    }

    /// Each pass counts every chunk's digits, scans the counts, and moves the keys.
    #[inline]
    fn by_counting(&self, launcher: &mut Launcher, program: &Program) -> Result<()> {
        let (len, groups) = (self.inputs[0].len, self.groups(program));
        let mem = launcher.scratch(Scalar::Uint, groups * DIGITS)?;
        let table = Operand::new(&mem, Scalar::Uint, groups * DIGITS);
        let counts = Graph::buffer(table);
        let counts = Input::new(launcher.call, &counts, None)?;

        for pass in 0..self.passes() {
            let route = self.route(pass);
            let args = [Arg::Mem(&mem), Arg::uint(pass * 8), Arg::Len(len)];
            // SAFETY: it reads keys below `len`, and writes `DIGITS` counts for each group.
            unsafe { launcher.launch(program, "count_digits", groups, &[&args, &route[1..2]]) }?;
            scan::exclusive(launcher, &counts, table)?;
            // SAFETY: it reads as much, and checks each store against `len`.
            unsafe { launcher.launch(program, "move_keys", groups, &[&args, &route]) }?;
        }
        Ok(())
    }

    /// One launch counts all digits, and each pass is one more.
    #[inline]
    fn by_looking_back(&self, launcher: &mut Launcher, program: &Program) -> Result<()> {
        let (len, tiles) = (self.inputs[0].len, self.groups(program));
        let tables = launcher.scratch(Scalar::Uint, 2 * tiles * DIGITS)?;
        let passes = launcher.zeroed(self.passes() * (DIGITS + 1))?;
        let args = [Arg::Mem(&passes), Arg::Mem(&tables), Arg::uint(len)];

        let groups = tiles.min(4 * launcher.compute_units());
        let keys = [Arg::Mem(self.inputs[0].mem)];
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
