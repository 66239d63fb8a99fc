//! Adding terms at their indices.

use crate::internal::Scalar;
use ocl_core::Mem;

use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::ops::parts::SPACED_CL;
use crate::error::Result;
use crate::exec::{Arg, ClFile, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

static COPIES_CL: ClFile = cl_file!("copies.cl", VALUE_CL);
static NVIDIA_CL: ClFile = cl_file!("nvidia.cl");
static ATOMIC_CL: ClFile = cl_file!("atomic.cl", NVIDIA_CL);
const KERNELS: &[&str] = &["add_terms", "add_copies"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", COPIES_CL), KERNELS);
static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("gpu.cl", COPIES_CL, ATOMIC_CL, SPACED_CL), KERNELS);
static NVIDIA: Template = Template { path: Path::Nvidia, ..GPU };

/// The terms of a tile for each work-item, in gpu.cl.
const ITEMS: usize = 4;
/// The terms that a worker of cpu.cl adds in one launch, eight in each turn of its loop. llvmpipe
/// ends a work-item's loops after 65,535 turns.
const CHUNK: usize = 8 << 15;
/// Keeps the workers' sums in different cache lines.
const PADDING: usize = 32;
/// The work-groups in a launch of cpu.cl. PoCL hands its threads dozens of groups at a time, so the
/// workers are spread out among idle groups.
const CPU_GROUPS: usize = 256;

/// Adds each of the input's kept values to the element of `out` that its value indexes.
#[inline]
pub(super) fn add(launcher: &mut Launcher, input: &Input, out: Operand) -> Result<()> {
    let sum = match out.ty {
        Scalar::Double => Scalar::Double,
        Scalar::Float => Scalar::Float,
        Scalar::Long | Scalar::Ulong => Scalar::Ulong,
        _ => Scalar::Uint,
    };
    let workers = launcher.compute_units().clamp(2, 32);
    let adder = Adder { input, out, sum, workers };
    let has_atomics = sum != Scalar::Double || launcher.has_long_atomics();
    let program = launcher.program_reading(input, &|variant| adder.key(variant, has_atomics))?;
    if input.len == 0 {
        return Ok(());
    }

    // Clearing and merging the copies must cost less than adding the terms.
    let on_cpu = program.path == Path::Cpu;
    let copies = if on_cpu { (input.len / 4 / out.len).clamp(1, workers) } else { 1 };
    let (stride, is_direct) = (out.len.next_multiple_of(PADDING), copies == 1);
    let is_direct = is_direct && sum.size_bytes() == out.ty.size_bytes();
    let sums = match is_direct {
        true => out.mem.clone(),
        false => launcher.zeroed((copies * stride).saturating_mul(sum.size_bytes() / 4))?,
    };
    match on_cpu {
        true => adder.in_rounds(launcher, &program, &sums, copies)?,
        false => adder.atomically(launcher, &program, &sums)?,
    }
    if is_direct {
        return Ok(());
    }
    let groups = out.len.div_ceil(program.group * merged(program.path));
    let output = [Arg::Mem(out.mem), Arg::Len(out.len)];
    let copies = [Arg::Mem(&sums), Arg::Len(stride), Arg::uint(copies)];
    // SAFETY: it touches the first `out.len` elements of the output and of each copy.
    unsafe { launcher.launch(&program, "add_copies", groups, &[&output, &copies]) }
}

/// The sums that a work-item of copies.cl takes from each copy.
fn merged(path: Path) -> usize {
    if path == Path::Cpu { 1024 } else { 4 }
}

struct Adder<'a> {
    input: &'a Input<'a>,
    out: Operand<'a>,
    /// The type that the terms are added in.
    sum: Scalar,
    /// How many work-items share the work in cpu.cl.
    workers: usize,
}

impl Adder<'_> {
    #[inline]
    fn key(&self, Variant { path, group }: Variant, has_atomics: bool) -> ProgramKey {
        let sum = self.sum;
        let on_gpu = |template| {
            ProgramKey::new(template, group)
                .define("ITEMS", ITEMS)
                .define("SLOTS", group * 64 / self.sum.size_bytes())
        };
        let key = match path {
            Path::Nvidia if !self.sum.is_integer() => {
                on_gpu(&NVIDIA).define("NATIVE_ADD", "JOIN(add_, SUM)")
            }
            Path::Gpu | Path::Nvidia if has_atomics => on_gpu(&GPU),
            _ => ProgramKey::new(&CPU, 1)
                .define("WORKERS", self.workers)
                .define("SPACING", CPU_GROUPS / self.workers)
                .define("CHUNK", CHUNK)
                .define("PADDING", PADDING),
        };
        key.define("SUM", sum).define("MERGED", merged(if has_atomics { path } else { Path::Cpu }))
    }

    /// `sums` has room for `out.len` sums.
    #[inline]
    fn atomically(&self, launcher: &mut Launcher, program: &Program, sums: &Mem) -> Result<()> {
        let (len, tile) = (self.input.len, program.group * ITEMS);
        // A chunk must repay the clearing and emptying of its local memory.
        let chunk = len.div_ceil(8 * launcher.compute_units()).max(2 * tile);
        let chunk = chunk.next_multiple_of(tile);
        let first_args = [Arg::Mem(sums), Arg::Len(self.out.len), Arg::Len(chunk)];
        let args = [&first_args[..], &Arg::for_input(self.input)];
        // SAFETY: it checks each index against `out.len`. A work-item repeats an exchange only
        // when another has merged two terms or added one, and the terms are finite in number.
        unsafe { launcher.launch(program, "add_terms", len.div_ceil(chunk), &args) }
    }

    /// `sums` has room for that many padded copies, though the last needs no padding.
    #[inline]
    fn in_rounds(
        &self,
        launcher: &mut Launcher,
        program: &Program,
        sums: &Mem,
        copies: usize,
    ) -> Result<()> {
        let spares = launcher.zeroed(self.workers * PADDING * 2)?;
        let first_args = [Arg::Mem(sums), Arg::Len(self.out.len), Arg::Mem(&spares)];
        let input = Arg::for_input(self.input);
        for round in 0..self.input.len.div_ceil(copies * CHUNK) {
            let args = [&first_args[..], &[Arg::uint(copies), Arg::uint(round)], &input];
            // SAFETY: it checks each index against the worker's part of a copy, and each worker
            // has `PADDING` spares of up to two words.
            unsafe { launcher.launch(program, "add_terms", CPU_GROUPS, &args) }?;
        }
        Ok(())
    }
}
