//! Passes on a GPU. Each has a program of its own, in which the places of a tile are constants.

use std::sync::Arc;

use super::butterflies;
use super::pass::{self, Kernel, PASS_CL};
use super::plan::{Limits, Pass, Stages};
use crate::error::Result;
use crate::exec::{Arg, ClFile, Generated, Grid, Launcher, Path, Program, Template, cl_file};
use crate::internal::Scalar;

static GPU: Template = Template::new(Path::Gpu, &cl_file!("gpu.cl", PASS_CL), &["fft_pass"]);

/// The local memory for each work-item, which is all that its path allows.
const ITEM_BYTES: usize = 128;
/// The shortest run that a GPU's memory delivers at full speed.
const RUN_BYTES: usize = 64;
const MAX_RADIX: usize = 16;
/// About what a pass takes for each element.
const ELEMENT_STEPS: u64 = 128;

/// The most elements of a tile.
fn tile_len(group: usize, ty: Scalar) -> usize {
    group * ITEM_BYTES / ty.size_bytes()
}

/// The pieces that fill a run, if their elements lie apart.
fn run_len(ty: Scalar) -> usize {
    RUN_BYTES / (2 * ty.size_bytes())
}

pub fn limits(group: usize, ty: Scalar) -> Limits {
    let tile = tile_len(group, ty);
    Limits {
        row: tile,
        column: tile / run_len(ty),
        padded: tile,
        radix: MAX_RADIX,
        odd_factors: &[1],
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Steps {
    stages: Stages,
    reads_rows: bool,
    writes_rows: bool,
}

impl Generated for Steps {
    fn needs(&self) -> Vec<&'static ClFile> {
        vec![&PASS_CL]
    }

    fn write(&self, text: &mut String) {
        let mut radices = self.stages.radices.clone();
        radices.dedup();
        radices.into_iter().for_each(|radix| butterflies::write(text, radix));
        let stages = Vec::from_iter(self.stages.each().map(|(radix, done)| {
            let only_writes = done > 1 && done * radix == self.stages.padded();
            format!(
                "({radix}, {done}, {})",
                if only_writes { self.writes_rows } else { self.reads_rows }
            )
        }));
        let steps =
            String::from_iter(stages.windows(2).map(|two| format!(" DO({})", two.join(", "))));
        let (first, last) = (&stages[0], &stages[stages.len() - 1]);
        *text +=
            &format!("#define FIRST {first}\n#define LAST {last}\n#define EACH_STEP(DO){steps}\n");
    }
}

pub struct Gpu {
    program: Arc<Program>,
    /// In each tile.
    pieces: usize,
}

impl Gpu {
    /// For a pass within the [`limits`] of the group, unless the driver can't run it in one so large.
    pub fn new(launcher: &Launcher, group: usize, ty: Scalar, pass: &Pass) -> Result<Option<Gpu>> {
        let (stages, padded) = (&pass.stages, pass.stages.padded());
        let (reads_rows, writes_rows) = (pass.read_step == 1, pass.write_step() == 1);
        // A butterfly of the greatest radix for each work-item.
        let busy = (group * stages.radices[0] / padded).max(1);
        let pieces = match reads_rows {
            true => busy,
            false => 1 << busy.max(run_len(ty)).min(tile_len(group, ty) / padded).ilog2(),
        };
        let held = |&radix: &usize| (pieces * padded / radix).div_ceil(group) * radix;
        let key = |_| {
            pass::key(&GPU, group, ty, 1)
                .define("LEN", stages.len)
                .define("PADDED", padded)
                .define("PIECES", pieces)
                .define("HELD", stages.radices.iter().map(held).fold(1, usize::max))
                .define("READS_ROWS", reads_rows)
                .define("WRITES_ROWS", writes_rows)
                .define("IS_TWIDDLED", pass.done > 1)
                .with(Arc::new(Steps { stages: stages.clone(), reads_rows, writes_rows }))
        };
        Ok(launcher.gpu_program(&key)?.map(|program| Gpu { program, pieces }))
    }
}

impl Kernel for Gpu {
    unsafe fn launch(&self, launcher: &mut Launcher, pass: &Pass, args: &[Arg]) -> Result<()> {
        let steps = pass.pieces as u64 * pass.stages.padded() as u64 * ELEMENT_STEPS;
        let grid = Grid { groups: pass.pieces.div_ceil(self.pieces), steps };
        // SAFETY: the caller's contract. It touches no piece beyond the last.
        unsafe { launcher.launch(&self.program, "fft_pass", grid, &[args]) }
    }
}
