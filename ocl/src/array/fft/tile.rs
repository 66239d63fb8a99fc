//! How a GPU's work-group holds a *tile*, which is some pieces of a pass.
//!
//! The elements stay in registers. In each stage a work-item has a butterfly, or one in each of several *turns*.
//! Between stages the elements change hands through local memory. That holds less than the registers do, so it
//! gets the real parts and then the others, and each of those in several *rounds* if need be.
//!
//! Local memory is a matrix of *cells* then. Row `r` has result `r` of each butterfly. So a work-item's cells are
//! constant distances apart, both when it gives and when it takes, and need only one address.

use super::plan::{Form, Limits, Pass};
use crate::exec::{Path, Variant};
use crate::internal::Scalar;

/// The registers of a work-item that hold elements: usually, and at most on any GPU.
const USUAL_ITEM_BYTES: usize = 128;
const ITEM_BYTES: usize = 256;
/// The size of a group, unless a tile needs more. The more groups share a compute unit, the better one's waiting
/// for memory is hidden by another's arithmetic.
const USUAL_GROUP: usize = 128;
/// Groups are a multiple of this.
const WARP: usize = 32;
/// The shortest run that memory delivers without waste, and the shortest that it delivers at full speed.
const SECTOR_BYTES: usize = 32;
const RUN_BYTES: usize = 128;
/// The banks of local memory together, on most GPUs.
const BANKS_BYTES: usize = 128;
const MAX_ROUNDS: usize = 4;

/// What a work-group may use, for numbers of some type.
#[derive(Clone, Copy)]
pub struct Room {
    pub ty: Scalar,
    group: usize,
    local_bytes: usize,
    /// The registers that hold a long row.
    row_bytes: usize,
}

impl Room {
    pub fn new(variant @ Variant { path, group }: Variant, ty: Scalar) -> Room {
        // On NVIDIA's path, a work-item has 255 registers.
        let item_bytes = if path == Path::Nvidia { 2 * ITEM_BYTES } else { ITEM_BYTES };
        Room { ty, group, local_bytes: variant.local_bytes(), row_bytes: group * item_bytes }
    }

    pub fn limits(&self) -> Limits {
        let row = self.elements(self.row_bytes);
        // A short piece gets enough butterflies that neighbouring work-items read whole sectors. A radix of 32
        // is worth its registers in a long piece, and where it saves a stage and leaves no work-item idle.
        let radix: fn(usize) -> usize = match self.ty {
            Scalar::Float => |len| match len {
                512 | 1024 | 4097.. => 32,
                _ => (len / 4).clamp(8, 16),
            },
            _ => |len| (len / 2).clamp(8, 16),
        };
        let column = self.group * ITEM_BYTES / SECTOR_BYTES;
        Limits { row, column, padded: row, radix, odd_factors: &[1, 3, 5] }
    }

    /// How many complex numbers so many bytes are.
    fn elements(&self, bytes: usize) -> usize {
        bytes / (2 * self.ty.size_bytes())
    }
}

/// A stage, and how its butterflies are dealt to the work-items.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stage {
    pub radix: usize,
    /// The product of the radices before.
    pub done: usize,
    /// Whether neighbouring work-items have neighbouring butterflies of a piece, rather than the same one of
    /// neighbouring pieces. That is chosen so that they read and write neighbours in memory.
    pub by_rows: bool,
}

/// The constants of a kernel that say where the elements are.
#[derive(PartialEq, Eq, Hash)]
pub struct Tile {
    pub group: usize,
    pub pieces: usize,
    pub rounds: usize,
    pub stages: Vec<Stage>,
    padded: usize,
    /// What the kernel needs outside the exchanges: for reflecting a spectrum, or for sharing twiddles.
    least_cells: usize,
    banks: usize,
}

impl Tile {
    /// For a pass within the room's limits, unless local memory is too small.
    pub fn new(room: Room, pass: &Pass) -> Option<Tile> {
        let (padded, radix) = (pass.stages.padded(), pass.stages.radices[0]);
        let [reads_rows, writes_rows] = [pass.read_step, pass.write_step()].map(|step| step == 1);
        let stage = |(radix, done)| Stage {
            radix,
            done,
            by_rows: if done == 1 { reads_rows } else { writes_rows },
        };
        let mut stages = Vec::from_iter(pass.stages.each().map(stage));
        // A stage that computes nothing turns short runs of results into long ones.
        let run = stages[stages.len() - 1].done;
        if writes_rows && run < room.elements(SECTOR_BYTES) && padded > 1 {
            stages.push(stage((1, padded)));
        }

        let held = radix * (room.elements(USUAL_ITEM_BYTES) / radix).max(1);
        let mut pieces = (USUAL_GROUP.min(room.group) * held / padded).max(1);
        if !reads_rows {
            let most = (room.elements(room.group * ITEM_BYTES) / padded).max(1);
            pieces = 1 << pieces.max(room.elements(RUN_BYTES)).min(most).ilog2();
        }
        let group = (pieces * padded).div_ceil(held).next_multiple_of(WARP).min(room.group);
        let least_cells = match pass.form {
            Form::ToHalf => pieces * pass.stages.len,
            _ if pass.done > 1 => 2 * pieces * radix,
            _ => 1,
        };

        let banks = BANKS_BYTES / room.ty.size_bytes();
        let mut tile = Tile { group, pieces, rounds: 1, stages, padded, least_cells, banks };
        let most_cells = |tile: &Tile| tile.cells(|stage, next| tile.row_len(stage, next) + banks);
        while most_cells(&tile) * room.ty.size_bytes() > room.local_bytes {
            if tile.rounds == MAX_ROUNDS {
                return None;
            }
            tile.rounds += 1;
        }
        Some(tile)
    }

    /// The most elements that a work-item has in any stage.
    pub fn held(&self) -> usize {
        let turns = |radix: usize| (self.pieces * self.padded / radix).div_ceil(self.group);
        self.stages.iter().map(|stage| turns(stage.radix) * stage.radix).fold(1, usize::max)
    }

    /// Each stage but the last, and the next.
    pub fn steps(&self) -> impl Iterator<Item = (Stage, Stage)> {
        self.stages.windows(2).map(|two| (two[0], two[1]))
    }

    /// How many cells it needs, if the rows start so far apart.
    pub fn cells(&self, pitch: impl Fn(Stage, Stage) -> usize) -> usize {
        let cells = |(stage, next): (Stage, Stage)| stage.radix * pitch(stage, next);
        self.steps().map(cells).fold(self.least_cells, usize::max)
    }

    /// How many butterflies give their results in a round.
    fn row_len(&self, stage: Stage, next: Stage) -> usize {
        self.pieces * self.padded / stage.radix / next.radix * next.radix.div_ceil(self.rounds)
    }

    /// The distance between rows with which neighbouring work-items take from the most banks at once.
    pub fn pitch(&self, stage: Stage, next: Stage) -> usize {
        let (row_len, count) = (self.row_len(stage, next), self.padded / next.radix);
        // As `operand_cell` in gpu.cl.
        let cell = |pitch: usize, item: usize| {
            let (piece, j) = match next.by_rows {
                true => (item / count, item % count),
                false => (item % self.pieces, item / self.pieces),
            };
            let (row, j) =
                (j / stage.done % stage.radix, j / next.done * stage.done + j % stage.done);
            let [per_piece, per_j] =
                if stage.by_rows { [row_len / self.pieces, 1] } else { [1, self.pieces] };
            row * pitch + piece * per_piece + j * per_j
        };
        let conflicts = |&pitch: &usize| -> usize {
            let worst = |first: usize| {
                let mut takers = vec![0; self.banks];
                (first..first + self.banks)
                    .for_each(|item| takers[cell(pitch, item) % self.banks] += 1);
                takers.into_iter().fold(0, usize::max)
            };
            (0..self.group).step_by(self.banks).map(worst).sum()
        };
        (row_len..row_len + self.banks).min_by_key(conflicts).unwrap_or(row_len)
    }
}
