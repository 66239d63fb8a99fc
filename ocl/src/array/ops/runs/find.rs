//! Finding the runs of equal keys.

use std::sync::Arc;

use crate::internal::Scalar;
use ocl_core::Mem;

use crate::array::expr::{Graph, Input};
use crate::array::ops::parts::{Combiner, GROUP_SCAN_CL, Stored};
use crate::array::ops::scan::Scan;
use crate::array::ops::sort::{ORDER_CL, define_order};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::{Arg, ClFile, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

static RUNS_CL: ClFile = cl_file!("runs.cl", ORDER_CL);
const KERNELS: &[&str] = &["count_runs", "write_runs"];
static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", RUNS_CL), KERNELS);
static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("gpu.cl", RUNS_CL, GROUP_SCAN_CL), KERNELS);

/// The keys for each work-item.
fn items(path: Path) -> usize {
    if path == Path::Cpu { 1 << 14 } else { 8 }
}

/// The runs, once they are counted.
pub(super) struct Runs {
    /// At least 1.
    pub count: usize,
    keys: Stored,
    program: Arc<Program>,
    /// For each chunk, how many start before it.
    earlier: Stored,
}

impl Runs {
    /// Fails unless `len` keys can be searched for runs.
    #[inline]
    pub fn check_len(launcher: &Launcher, len: usize) -> Result<()> {
        ensure!(len > 0, launcher.call, "the input is empty, and a buffer can't be");
        launcher.check_len(len, u32::MAX.into())
    }

    /// It blocks. The keys have passed [`Runs::check_len`].
    #[inline]
    pub fn count(launcher: &mut Launcher, keys: Stored) -> Result<Runs> {
        let program = launcher.program(&|Variant { path, group }| {
            let key = match path {
                Path::Cpu => ProgramKey::new(&CPU, 1),
                _ => Combiner::adding(Scalar::Uint)
                    .define(ProgramKey::new(&GPU, group).define("T", Scalar::Uint)),
            };
            define_order(keys.ty, key.define("ITEMS", items(path)))
        })?;
        let chunks = keys.len.div_ceil(program.group * items(program.path));
        let (total, earlier) =
            (launcher.zeroed(1)?, Stored::scratch(launcher, Scalar::Uint, chunks)?);
        let args = [&[Arg::Mem(&total), Arg::Mem(&earlier.mem)][..], &keys.args()];
        // SAFETY: it reads below the keys' length, and writes a count for each chunk.
        unsafe { launcher.launch(&program, "count_runs", chunks, &args) }?;

        let counts = Graph::buffer(earlier.operand());
        Scan::OFFSETS.run(
            launcher,
            &Input::new(launcher.call, &counts, None)?,
            earlier.operand(),
        )?;
        Ok(Runs { count: launcher.read::<u32>(&total)? as usize, keys, program, earlier })
    }

    /// Writes each run's first key to `firsts`, which has room for `self.count`. `starts` has room
    /// for one more, and gets the runs' offsets.
    #[inline]
    pub fn write(&self, launcher: &mut Launcher, firsts: &Mem, starts: Option<&Mem>) -> Result<()> {
        let has_starts = Arg::uint(starts.is_some().into());
        let outputs = [Arg::Mem(firsts), Arg::Mem(starts.unwrap_or(firsts)), has_starts];
        let counts = [Arg::uint(self.count), Arg::Mem(&self.earlier.mem)];
        let args = [&outputs[..], &counts, &self.keys.args()];
        // SAFETY: it reads below the keys' length, and checks each store against `self.count`. Only
        // the first run's needs no check.
        unsafe { launcher.launch(&self.program, "write_runs", self.earlier.len, &args) }
    }
}
