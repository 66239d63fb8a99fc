//! Lines that a GPU holds in registers, so that it reads and writes each element once.

use crate::array::expr::Input;
use crate::array::ops::parts::{TILE_CL, tiled};
use crate::exec::{ClFile, ProgramKey, Template, cl_file};

pub(super) static HELD_CL: ClFile = cl_file!("held.cl", TILE_CL);

/// The packs for each member, if the team can be of any size. So many loads at once hide their latency.
const ROWS: usize = 4;

/// The tile of held.cl for lines of one length.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    group: usize,
    team: usize,
    rows: usize,
    pack: usize,
    /// The most elements of a line that it has room for.
    pub span: usize,
}

impl Holding {
    /// The smallest for lines of `n` elements, or else the largest with `most_rows` packs for each member.
    #[inline]
    pub fn of(input: &Input, n: usize, group: usize, most_rows: usize) -> Holding {
        let (group, pack) = (1 << group.ilog2(), input.pack().min(4));
        // A line may start so far into a pack.
        let slack = pack - (1 << (n | pack).trailing_zeros());
        let packs = (n + slack).div_ceil(pack).next_power_of_two();
        // Two members fill a sector of memory with each store.
        let team = (packs / ROWS).max(if packs > 2 { 2 } else { 1 }).min(group);
        let rows = (packs / team).min(most_rows);
        Holding { group, team, rows, pack, span: team * rows * pack - slack }
    }

    #[inline]
    pub fn key(self, template: &'static Template) -> ProgramKey {
        tiled(template, self.group, self.pack, self.rows * self.pack).define("TEAM", self.team)
    }

    /// The work-groups for so many spans.
    pub fn groups(self, spans: usize) -> usize {
        spans.div_ceil(self.group / self.team)
    }
}
