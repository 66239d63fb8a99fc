//! Cuts an input into chunks and totals each. Scans and compactions start so too.

use std::sync::Arc;

use ocl_core::Mem;

use crate::array::expr::Input;
use crate::array::ops::parts::{Combiner, GROUP_SCAN_CL, RESULT_CL, TILE_CL, TOTAL_CL, tiled};
use crate::error::Result;
use crate::exec::{
    Arg, ClFile, Grid, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file,
};

/// The kernels `reduce_chunks` and `reduce_totals`, for each path.
pub(in crate::array::ops) static CPU_CL: ClFile = cl_file!("cpu.cl", RESULT_CL, TOTAL_CL);
pub(in crate::array::ops) static GPU_CL: ClFile = cl_file!("gpu.cl", CHUNK_CL, GROUP_SCAN_CL);
pub(super) static CHUNK_CL: ClFile = cl_file!("chunk.cl", RESULT_CL, TILE_CL, TOTAL_CL);

/// The elements of a tile for each work-item.
const ITEMS: usize = 16;
/// With more elements, a work-item of llvmpipe has too few turns for a chunk and the earlier totals.
const LLVMPIPE_LEN: u64 = 5 << 27;

/// An input cut into chunks, one for each work-group, and a program to work on them.
pub(in crate::array::ops) struct Chunks<'a> {
    pub program: Arc<Program>,
    pub grid: Grid,
    /// The chunk's length, then the expression's arguments: how each kernel's parameters end.
    pub args: Vec<Arg<'a>>,
    combiner: Combiner,
}

impl<'a> Chunks<'a> {
    /// The key of the template that suits the variant.
    #[inline]
    pub fn key(
        variant: Variant,
        cpu: &'static Template,
        gpu: &'static Template,
        combiner: Combiner,
        input: &Input,
    ) -> ProgramKey {
        let key = match variant.path {
            Path::Cpu => ProgramKey::new(cpu, 1),
            Path::Gpu | Path::Nvidia => tiled(gpu, variant.group, input.pack(), ITEMS),
        };
        combiner.define(key)
    }

    /// `program` was built from [`Chunks::key`].
    #[inline]
    pub fn new(
        launcher: &Launcher,
        input: &'a Input,
        program: Arc<Program>,
        combiner: Combiner,
    ) -> Result<Chunks<'a>> {
        if launcher.capabilities().cuts_loops_short {
            launcher.check_len(input.len, LLVMPIPE_LEN)?;
        }
        let (len, units, share) =
            (input.len, launcher.compute_units(), launcher.item_share(input.cost()));
        let chunk = if program.path == Path::Cpu {
            // Long enough to repay a work-group. In a scan each chunk adds up all earlier totals, so
            // there should be no more chunks than elements in one.
            let wanted = (len / (8 * units)).clamp(1 << 12, 1 << 15).max(len.isqrt());
            // A scan may read its chunk twice.
            wanted.min(share.div_ceil(2)).next_multiple_of(64)
        } else {
            // With a board, one group reads all the totals, so fewer are better.
            let per_unit = if program.path == Path::Nvidia { 8 } else { 32 };
            let most = (share / 8).max(1).saturating_mul(program.group);
            len.div_ceil(per_unit * units).min(most).next_multiple_of(program.group * ITEMS)
        };
        let mut args = Arg::for_input(input);
        args.insert(0, Arg::Len(chunk));
        Ok(Chunks { program, grid: input.grid(len.div_ceil(chunk)), args, combiner })
    }

    /// Each chunk's total, in scratch memory.
    #[inline]
    pub fn totals(&self, launcher: &mut Launcher) -> Result<Mem> {
        let totals = self.combiner.scratch(launcher, self.grid.groups)?;
        self.write_totals(launcher, &totals)?;
        Ok(totals)
    }

    /// `totals` has room for each chunk's partial result, or if there is only one, for the result.
    #[inline]
    pub(super) fn write_totals(&self, launcher: &mut Launcher, totals: &Mem) -> Result<()> {
        let args = [&[Arg::Mem(totals)][..], &self.args];
        // SAFETY: it reads below the input's length, and writes one total for each group.
        unsafe { launcher.launch(&self.program, "reduce_chunks", self.grid, &args) }
    }

    /// Combines the partial results of [`Chunks::totals`] into the first element of `out`.
    #[inline]
    pub fn combine(&self, launcher: &mut Launcher, totals: &Mem, out: &Mem) -> Result<()> {
        let args = [&[Arg::Mem(out), Arg::Mem(totals)][..], &self.args];
        // SAFETY: it reads a total for each chunk, and no buffer is empty.
        unsafe { launcher.launch(&self.program, "reduce_totals", 1, &args) }
    }
}
