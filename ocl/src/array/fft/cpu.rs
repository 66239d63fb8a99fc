//! Passes on a CPU. One program serves every length, unless the driver needs shorter ones.

use std::sync::Arc;

use super::butterflies;
use super::pass::{self, Kernel, PASS_CL};
use super::plan::{Limits, MAX_PRIME, Pass};
use crate::error::Result;
use crate::exec::{Arg, ClFile, Cost, Generated, Launcher, Path, Program, Template, cl_file};
use crate::internal::Scalar;

static CPU: Template = Template::new(Path::Cpu, &cl_file!("cpu.cl", PASS_CL), &["fft_pass"]);

/// More would spill registers, and make the program slower to compile.
const MAX_RADIX: usize = 10;
/// A tile of so long pieces stays in the level 2 cache.
const COLUMN: usize = 1024;
/// These tiles may leave it, since another pass over memory would cost more.
const ROW: usize = 8192;
const PADDED: usize = 16384;
/// More than one, since cores run at uneven speeds.
const ITEMS_PER_CORE: usize = 4;
/// At most, for each element of a tile's piece.
const ELEMENT_COST: Cost = Cost { steps: 2048, turns: 128 };

#[derive(PartialEq, Eq, Hash)]
struct Radices(Vec<usize>);

impl Generated for Radices {
    fn needs(&self) -> Vec<&'static ClFile> {
        vec![&PASS_CL]
    }

    fn write(&self, text: &mut String) {
        let radices = self.0.iter().copied();
        radices.clone().for_each(|radix| butterflies::write(text, radix));
        let list = String::from_iter(radices.map(|radix| format!(" DO({radix})")));
        *text += &format!("#define EACH_RADIX(DO){list}\n");
    }
}

/// How many pieces a work-item computes with at once.
pub fn width(launcher: &Launcher, ty: Scalar) -> Result<usize> {
    let floats = launcher.capabilities().device.native_vector_width_float()? as usize;
    Ok(1 << (floats * 4 / ty.size_bytes()).clamp(2, 16).ilog2())
}

/// For a transform of so many lines.
pub fn limits(launcher: &Launcher, width: usize, lines: usize) -> Limits {
    // The lanes that lines can't fill are filled with pieces of them.
    let most = if lines < width { COLUMN } else { usize::MAX };
    let most = 1 << launcher.item_share(ELEMENT_COST).min(most).ilog2();
    let [row, column, padded] = [ROW, COLUMN, PADDED].map(|len| len.min(most));
    Limits { row, column, padded, radix: |_| MAX_RADIX, odd_factors: &[1, 3, 5] }
}

pub struct Cpu {
    program: Arc<Program>,
    ty: Scalar,
    width: usize,
}

impl Cpu {
    pub fn new(launcher: &Launcher, ty: Scalar, width: usize, pass: &Pass) -> Result<Cpu> {
        let takes_all = !launcher.capabilities().needs_short_kernels;
        let radices = (2..=MAX_RADIX).chain([11, MAX_PRIME]);
        let radices = radices.filter(|radix| takes_all || pass.stages.radices.contains(radix));
        let radices = Arc::new(Radices(radices.collect()));
        let program = launcher.program(&|_| pass::key(&CPU, 1, ty, width).with(radices.clone()))?;
        Ok(Cpu { program, ty, width })
    }
}

impl Kernel for Cpu {
    unsafe fn launch(&self, launcher: &mut Launcher, pass: &Pass, args: &[Arg]) -> Result<()> {
        let (padded, tiles) = (pass.stages.padded(), pass.pieces.div_ceil(self.width));
        let items = tiles.min(ITEMS_PER_CORE * launcher.compute_units());
        // A tile's own loops count as a few more elements.
        let share =
            (launcher.item_share(ELEMENT_COST) / (padded + 8)).clamp(1, tiles.div_ceil(items));
        let rooms = launcher.scratch(self.ty, items * 2 * padded * 2 * self.width)?;
        assert!(pass.stages.radices.len() <= 8);
        let radices = pass.stages.radices.iter().rfold(0, |bits, radix| bits << 4 | (radix - 1));
        let stages = [pass.stages.len, padded, radices].map(Arg::uint);
        for first in (0..tiles).step_by(items * share) {
            let count = (tiles - first).min(items * share);
            let args = [args, &[Arg::Mem(&rooms)], &stages, &[first, count, share].map(Arg::Len)];
            // SAFETY: the caller's contract. Each work-item that has tiles has a room for two.
            unsafe { launcher.launch(&self.program, "fft_pass", count.div_ceil(share), &args) }?;
        }
        Ok(())
    }
}
