//! Adding terms at their indices. copies.cl describes the sums, their rests and their copies.

use std::sync::Arc;

use crate::internal::Scalar;
use ocl_core::Mem;

use super::INDICES_CL;
use crate::array::expr::{Input, Operand};
use crate::array::ops::parts::{ADDITION_CL, Checks, Combine, OutOfRange, SPACED_CL};
use crate::error::Result;
use crate::exec::{
    Arg, ClFile, Grid, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file,
};

static COPIES_CL: ClFile = cl_file!("copies.cl", INDICES_CL, ADDITION_CL);
static NVIDIA_CL: ClFile = cl_file!("nvidia.cl");
static ATOMIC_CL: ClFile = cl_file!("atomic.cl", COPIES_CL, NVIDIA_CL);
static CPU: Template = Template::new(
    Path::Cpu,
    &cl_file!("cpu.cl", COPIES_CL),
    &["add_terms", "add_copies", "clear_rests"],
);
static GPU: Template = Template::new(
    Path::Gpu,
    &cl_file!("gpu.cl", ATOMIC_CL, SPACED_CL),
    &["add_terms", "add_copies", "clear_rests", "add_rests"],
);

/// The parameters of these kernels besides those of their expression.
const OWN_PARAMETERS: usize = 9;
/// The terms of a tile for each work-item, in gpu.cl.
const ITEMS: usize = 4;
/// The most terms that a worker of cpu.cl adds in one launch.
const CPU_CHUNK: usize = 1 << 18;
/// Keeps the workers' sums in different cache lines.
const PADDING: usize = 32;
/// The work-groups in a launch of cpu.cl. PoCL hands its threads dozens of groups at a time, so the
/// workers are spread out among idle groups.
const CPU_GROUPS: usize = 256;
/// With this many elements of the output for each term, visiting the terms again is quicker than
/// going over all the rests.
const SPARSE: usize = 16;
/// The copies of a GPU's sums should stay in its cache.
const CACHED_BYTES: usize = 16 << 20;

/// Adds each of the input's kept values to the element of `out` that its value indexes.
#[inline]
pub(super) fn add(
    launcher: &mut Launcher,
    combine: Combine,
    beyond: OutOfRange,
    input: &Input,
    out: Operand,
) -> Result<()> {
    let checks = Checks {
        sums: (combine == Combine::Sum && out.ty.is_integer()).then_some(out.ty),
        indices: (beyond == OutOfRange::Fails).then_some(input.ty()),
        never_wraps: beyond == OutOfRange::Tolerated,
    };
    let input = &*checks.on(launcher, input);
    let adder = Adder::new(launcher, checks, input, out)?;
    if input.len == 0 { Ok(()) } else { adder.run(launcher) }
}

/// The elements for each work-item in copies.cl.
fn merged(path: Path) -> usize {
    if path == Path::Cpu { 256 } else { 4 }
}

/// How many work-items share the work in cpu.cl.
fn workers(launcher: &Launcher) -> usize {
    launcher.compute_units().clamp(2, 32)
}

struct Adder<'a> {
    program: Arc<Program>,
    input: &'a Input<'a>,
    input_args: Vec<Arg<'a>>,
    out: Operand<'a>,
    /// The type that the terms are added in.
    sum: Scalar,
}

impl<'a> Adder<'a> {
    #[inline]
    fn new(
        launcher: &Launcher,
        checks: Checks,
        input: &'a Input,
        out: Operand<'a>,
    ) -> Result<Self> {
        let sum = match out.ty {
            Scalar::Double | Scalar::Float => out.ty,
            Scalar::Long | Scalar::Ulong => Scalar::Ulong,
            _ => Scalar::Uint,
        };
        let rounds = !sum.is_integer();
        let has_atomics = sum != Scalar::Double || launcher.has_long_atomics();
        launcher.check_parameters(input, OWN_PARAMETERS)?;
        let program = launcher.program_reading(input, &|Variant { path, group }| {
            let path = if has_atomics { path } else { Path::Cpu };
            // The rests take as much local memory again, which only NVIDIA is known to have.
            let item_bytes = if rounds && path != Path::Nvidia { 48 } else { 64 };
            let key = match path {
                Path::Cpu => ProgramKey::new(&CPU, 1)
                    .define("WORKERS", workers(launcher))
                    .define("SPACING", CPU_GROUPS / workers(launcher)),
                Path::Gpu | Path::Nvidia => ProgramKey::new(&GPU, group)
                    .define("ITEMS", ITEMS)
                    .define("SLOTS", group * item_bytes / sum.size_bytes())
                    .define_some(
                        "NATIVE_ADD",
                        (rounds && path == Path::Nvidia).then_some("JOIN(add_, SUM)"),
                    ),
            };
            key.define("SUM", sum)
                .define("ROUNDS", rounds)
                .define("CHECKS_SUMS", checks.sums.is_some())
                .define("CHECKS_INDICES", checks.indices.is_some())
                .define("MERGED", merged(path))
                .define("PADDING", PADDING)
        })?;
        Ok(Adder { program, input, input_args: Arg::for_input(input), out, sum })
    }

    /// Clearing and merging the copies must cost less than adding the terms.
    fn copies(&self, launcher: &Launcher) -> usize {
        let terms = self.input.len / self.out.len;
        match self.program.path {
            Path::Cpu => (terms / 4).clamp(1, workers(launcher)),
            // Few sums are kept in local memory.
            _ if self.sum.is_integer() || self.out.len <= 4 * self.program.group => 1,
            // Small sums seldom need a second atomic addition, for their rests.
            _ => (terms / 16).min(CACHED_BYTES / self.out.size_bytes()).clamp(1, 8),
        }
    }

    #[inline]
    fn run(&self, launcher: &mut Launcher) -> Result<()> {
        let (Adder { input, out, sum, .. }, copies) = (self, self.copies(launcher));
        let (on_cpu, rounds) = (self.program.path == Path::Cpu, !sum.is_integer());
        let is_direct = copies == 1 && sum.size_bytes() == out.ty.size_bytes();
        let is_sparse = is_direct && rounds && input.len < out.len / SPARSE;
        // The scratch memory has the sums, unless they are the output's, and then any rests.
        let sum_arrays = if is_direct { 0 } else { copies };
        let arrays = sum_arrays + if rounds { copies } else { 0 };
        let (stride, out_len) = (out.len.next_multiple_of(PADDING), Arg::Len(out.len));
        let scratch = match arrays {
            0 => out.mem.clone(),
            _ if is_sparse => launcher.scratch(*sum, stride)?,
            _ => launcher.zeroed((arrays * stride).saturating_mul(sum.size_bytes() / 4))?,
        };
        let merging = |len: usize| len.div_ceil(self.program.group * merged(self.program.path));
        let (output, all_terms) = (Arg::Mem(out.mem), input.grid(merging(input.len)));
        if is_sparse {
            // SAFETY: it checks each index against `out.len`.
            unsafe {
                self.launch(launcher, "clear_rests", all_terms, &[Arg::Mem(&scratch), out_len], &[])
            }?;
        }

        let (sums, rests_at) = (if is_direct { out.mem } else { &scratch }, sum_arrays * stride);
        let places =
            Places { sums, copies, rests: &scratch, rests_at: if rounds { rests_at } else { 0 } };
        if on_cpu { self.in_rounds(launcher, places) } else { self.atomically(launcher, places) }?;

        // A CPU's rests are too small to change their sums.
        let arrays = if on_cpu { sum_arrays } else { arrays };
        let from = [output, out_len, Arg::Mem(&scratch)];
        // SAFETY: both touch only the first `out.len` elements of the output and of each array.
        unsafe {
            match arrays {
                0 => Ok(()),
                _ if is_sparse => self.launch(launcher, "add_rests", all_terms, &from, &[]),
                _ => self.launch(
                    launcher,
                    "add_copies",
                    merging(out.len).into(),
                    &from,
                    &[Arg::uint(arrays)],
                ),
            }
        }
    }

    #[inline]
    fn atomically(&self, launcher: &mut Launcher, places: Places) -> Result<()> {
        let (len, group) = (self.input.len, self.program.group);
        // In shorter chunks, floats stay smaller, and seldom need their rests.
        let per_unit = if self.sum.is_integer() { 8 } else { 24 };
        let most = (launcher.item_share(self.input.cost()) / 8).saturating_mul(group);
        // A chunk must repay the clearing and emptying of its local memory.
        let chunk =
            len.div_ceil(per_unit * launcher.compute_units()).min(most).max(2 * group * ITEMS);
        let chunk = chunk.next_multiple_of(group * ITEMS);
        let grid = self.input.grid(len.div_ceil(chunk));
        // SAFETY: it checks each index against `out.len`. A work-item repeats an exchange only
        // when another has merged two terms or added one, and the terms are finite in number.
        unsafe {
            self.launch(launcher, "add_terms", grid, &places.args(self.out.len), &[Arg::Len(chunk)])
        }
    }

    #[inline]
    fn in_rounds(&self, launcher: &mut Launcher, places: Places) -> Result<()> {
        let spares = launcher.zeroed(workers(launcher) * PADDING * 2)?;
        let most = CPU_CHUNK.min(launcher.item_share(self.input.cost()));
        for start in (0..self.input.len).step_by(places.copies * most) {
            let round = [Arg::Mem(&spares), Arg::Len(start), Arg::Len(most)];
            // SAFETY: it checks each index against the worker's part of a copy, and each worker
            // has `PADDING` spares of up to two words.
            unsafe {
                self.launch(
                    launcher,
                    "add_terms",
                    CPU_GROUPS.into(),
                    &places.args(self.out.len),
                    &round,
                )
            }?;
        }
        Ok(())
    }

    /// # Safety
    /// As [`Launcher::launch`], with the input's arguments after the others.
    unsafe fn launch(
        &self,
        launcher: &mut Launcher,
        name: &str,
        grid: Grid,
        first: &[Arg],
        more: &[Arg],
    ) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { launcher.launch(&self.program, name, grid, &[first, more, &self.input_args]) }
    }
}

/// Where the terms go. Each copy is padded, though the last needn't be.
#[derive(Clone, Copy)]
struct Places<'a> {
    sums: &'a Mem,
    copies: usize,
    rests: &'a Mem,
    rests_at: usize,
}

impl<'a> Places<'a> {
    /// The arguments for `ADD_PARAMS`.
    fn args(self, out_len: usize) -> [Arg<'a>; 5] {
        let Places { sums, copies, rests, rests_at } = self;
        [Arg::Mem(sums), Arg::Len(out_len), Arg::uint(copies), Arg::Mem(rests), Arg::Len(rests_at)]
    }
}
