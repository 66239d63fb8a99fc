//! Passes on a GPU. Each has a program of its own, in which the places of a tile are constants.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::Arc;

use super::butterflies;
use super::pass::{self, Kernel, PASS_CL};
use super::plan::{Form, Pass};
use super::tile::{Room, Stage, Tile};
use crate::error::Result;
use crate::exec::{Arg, ClFile, Generated, Grid, Launcher, Path, Program, Template, cl_file};
use crate::internal::Scalar;

static GPU: Template = Template::new(Path::Gpu, &cl_file!("gpu.cl", PASS_CL), &["fft_pass"]);

/// About what a pass takes for each element.
const ELEMENT_STEPS: u64 = 128;

/// The rooms to try, from the largest down. There are none on the path for CPUs.
pub fn rooms(launcher: &Launcher, ty: Scalar) -> impl Iterator<Item = Room> {
    successors(Some(launcher.capabilities().variant), |it| Some(it.within(it.group / 2)))
        .take_while(|variant| variant.path != Path::Cpu)
        .map(move |variant| Room::new(variant, ty))
}

impl Generated for Tile {
    fn needs(&self) -> Vec<&'static ClFile> {
        vec![&PASS_CL]
    }

    fn write(&self, text: &mut String) {
        let radices = BTreeSet::from_iter(self.stages.iter().map(|stage| stage.radix));
        radices.into_iter().for_each(|radix| butterflies::write(text, radix));
        let pitches = self.steps().map(|(stage, next)| self.pitch(stage, next)).chain([0]);
        let stages = Vec::from_iter(self.stages.iter().zip(pitches).map(
            |(Stage { radix, done, by_rows }, pitch)| {
                format!("({radix}, {done}, {by_rows}, {pitch})")
            },
        ));
        let steps = stages.windows(2).map(|two| format!(" DO({})", two.join(", ")));
        let definitions = [
            ("PIECES", self.pieces.to_string()),
            ("ROUNDS", self.rounds.to_string()),
            ("HELD", self.held().to_string()),
            ("CELLS", self.cells(|stage, next| self.pitch(stage, next)).to_string()),
            ("FIRST", stages[0].clone()),
            ("LAST", stages[stages.len() - 1].clone()),
            ("EACH_STEP(DO)", steps.clone().collect()),
            ("EACH_STEP_BACK(DO)", steps.rev().collect()),
        ];
        text.extend(definitions.map(|(name, value)| format!("#define {name} {value}\n")));
    }
}

pub struct Gpu {
    program: Arc<Program>,
    /// In each tile.
    pieces: usize,
}

impl Gpu {
    /// For a pass within the limits of the room, unless the driver can't run it in one so large.
    pub fn new(launcher: &Launcher, room: Room, pass: &Pass) -> Result<Option<Gpu>> {
        let Some(tile) = Tile::new(room, pass).map(Arc::new) else { return Ok(None) };
        let key = |_| {
            pass::key(&GPU, tile.group, room.ty, 1)
                .define("LEN", pass.stages.len)
                .define("PADDED", pass.stages.padded())
                .define("READS_ROWS", pass.read_step == 1)
                .define("WRITES_ROWS", pass.write_step() == 1)
                .define("IS_TWIDDLED", pass.done > 1)
                .define("TO_HALF", pass.form == Form::ToHalf)
                .define("FROM_HALF", pass.form == Form::FromHalf)
                .with(tile.clone())
        };
        Ok(launcher.gpu_program(&key)?.map(|program| Gpu { program, pieces: tile.pieces }))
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
