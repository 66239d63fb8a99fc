//! Cuts an input into chunks and totals each. Scans and compactions start so too.

use std::sync::Arc;

use crate::internal::Scalar;
use ocl_core::Mem;

use crate::array::expr::{Input, VALUE_CL};
use crate::array::ops::parts::{Combine, GROUP_SCAN_CL, TILE_CL, TOTAL_CL, tiled};
use crate::error::Result;
use crate::exec::{Arg, ClFile, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

/// The kernels `reduce_chunks` and `reduce_totals`, for each path.
pub(in crate::array::ops) static CPU_CL: ClFile = cl_file!("cpu.cl", VALUE_CL, TOTAL_CL);
pub(in crate::array::ops) static GPU_CL: ClFile = cl_file!("gpu.cl", CHUNK_CL, GROUP_SCAN_CL);
pub(super) static CHUNK_CL: ClFile = cl_file!("chunk.cl", TILE_CL, TOTAL_CL);

/// The elements of a tile for each work-item.
const ITEMS: usize = 16;

/// An input cut into chunks, one for each work-group, and a program to work on them.
pub(in crate::array::ops) struct Chunks<'a> {
    pub program: Arc<Program>,
    pub count: usize,
    /// The chunk's length, then the expression's arguments: how each kernel's parameters end.
    pub args: Vec<Arg<'a>>,
    ty: Scalar,
}

impl<'a> Chunks<'a> {
    /// The key of the template that suits the variant.
    #[inline]
    pub fn key(
        variant: Variant,
        cpu: &'static Template,
        gpu: &'static Template,
        combine: Combine,
        input: &Input,
    ) -> ProgramKey {
        let key = match variant.path {
            Path::Cpu => ProgramKey::new(cpu, 1),
            Path::Gpu | Path::Nvidia => tiled(gpu, variant.group, input, ITEMS),
        };
        combine.define(input.ty(), key)
    }

    /// `program` was built from [`Chunks::key`].
    #[inline]
    pub fn new(launcher: &Launcher, input: &'a Input, program: Arc<Program>) -> Chunks<'a> {
        let (len, units) = (input.len, launcher.compute_units());
        let chunk = if program.path == Path::Cpu {
            // Long enough to repay a work-group; short enough for llvmpipe, which ends a
            // work-item's loops after 65,535 turns. In a scan each chunk adds up all earlier
            // totals, so there are never more chunks than elements in one.
            (len / (8 * units)).clamp(1 << 12, 1 << 15).max(len.isqrt()).next_multiple_of(64)
        } else {
            // With a board, one group reads all the totals as they come, so fewer are better.
            let per_unit = if program.path == Path::Nvidia { 8 } else { 32 };
            len.div_ceil(per_unit * units).next_multiple_of(program.group * ITEMS)
        };
        let mut args = Arg::for_input(input);
        args.insert(0, Arg::Len(chunk));
        Chunks { program, count: len.div_ceil(chunk), args, ty: input.ty() }
    }

    /// Each chunk's total, in scratch memory.
    #[inline]
    pub fn totals(&self, launcher: &mut Launcher) -> Result<Mem> {
        let totals = launcher.scratch(self.ty, self.count)?;
        self.write_totals(launcher, &totals)?;
        Ok(totals)
    }

    /// `totals` has room for `self.count` elements.
    #[inline]
    pub(super) fn write_totals(&self, launcher: &mut Launcher, totals: &Mem) -> Result<()> {
        let args = [&[Arg::Mem(totals)][..], &self.args];
        // SAFETY: it reads below the input's length, and writes one total for each group.
        unsafe { launcher.launch(&self.program, "reduce_chunks", self.count, &args) }
    }

    /// Combines the result of [`Chunks::totals`] into the first element of `out`.
    #[inline]
    pub fn combine(&self, launcher: &mut Launcher, totals: &Mem, out: &Mem) -> Result<()> {
        let args = [Arg::Mem(out), Arg::Mem(totals), Arg::uint(self.count)];
        // SAFETY: it reads `count` totals, and no buffer is empty.
        unsafe { launcher.launch(&self.program, "reduce_totals", 1, &[&args]) }
    }
}
