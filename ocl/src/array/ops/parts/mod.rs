//! What several algorithms are built from.

mod bulk;
mod checks;
mod combine;
mod element_wise;
mod narrow;
mod stored;

pub(super) use bulk::{both_in_bulk, in_bulk};
pub(super) use checks::{Checks, OutOfRange, overflow};
pub(in crate::array) use combine::{Combine, Combiner};
pub(super) use element_wise::{element_wise, element_wise_into};
pub(in crate::array) use narrow::{narrowing, store};
pub(in crate::array) use stored::Stored;
pub(super) use stored::with_two_inputs;

use crate::array::expr::VALUE_CL;
use crate::exec::{ClFile, ProgramKey, Template, cl_file};

pub(super) static ADDITION_CL: ClFile = cl_file!("addition.cl");
pub(super) static BOARD_CL: ClFile = cl_file!("board.cl", WARP_CL, COMBINE_CL);
pub(super) static CHECKS_CL: ClFile = cl_file!("checks.cl");
pub(super) static COMBINE_CL: ClFile = cl_file!("combine.cl", ADDITION_CL);
pub(super) static GROUP_SCAN_CL: ClFile = cl_file!("group_scan.cl", COMBINE_CL, TEAM_CL);
pub(super) static LEVELS_CL: ClFile = cl_file!("levels.cl");
pub(super) static PACKS_CL: ClFile = cl_file!("packs.cl", TILE_CL);
pub(super) static RESULT_CL: ClFile = cl_file!("result.cl", VALUE_CL, COMBINE_CL, CHECKS_CL);
pub(super) static SPACED_CL: ClFile = cl_file!("spaced.cl");
static TEAM_CL: ClFile = cl_file!("team.cl");
pub(super) static TILE_CL: ClFile = cl_file!("tile.cl", VALUE_CL, TEAM_CL);
pub(super) static TILE_SCAN_CL: ClFile =
    cl_file!("tile_scan.cl", TILE_CL, GROUP_SCAN_CL, CHECKS_CL);
pub(super) static TOTAL_CL: ClFile = cl_file!("total.cl", COMBINE_CL);
pub(super) static WARP_CL: ClFile = cl_file!("warp.cl");

/// A program that uses tile.cl, with `items` elements of a tile for each work-item, in packs
/// of at most [`Input::pack`](crate::array::expr::Input::pack).
pub(super) fn tiled(
    template: &'static Template,
    group: usize,
    pack: usize,
    items: usize,
) -> ProgramKey {
    ProgramKey::new(template, group).define("PACK", pack).define("ROWS", items / pack)
}
