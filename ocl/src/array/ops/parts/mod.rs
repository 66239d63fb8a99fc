//! What several algorithms are built from.

mod combine;
mod element_wise;
mod narrow;
mod stored;

pub(in crate::array) use combine::Combine;
pub(super) use element_wise::{element_wise, element_wise_into};
pub(in crate::array) use narrow::{narrowing, store};
pub(in crate::array) use stored::Stored;
pub(super) use stored::with_two_inputs;

use crate::array::expr::{Input, VALUE_CL};
use crate::exec::{ClFile, ProgramKey, Template, cl_file};

pub(super) static BOARD_CL: ClFile = cl_file!("board.cl", WARP_CL, COMBINE_CL);
pub(super) static COMBINE_CL: ClFile = cl_file!("combine.cl");
pub(super) static GROUP_SCAN_CL: ClFile = cl_file!("group_scan.cl", COMBINE_CL);
pub(super) static LEVELS_CL: ClFile = cl_file!("levels.cl");
pub(super) static PACKS_CL: ClFile = cl_file!("packs.cl", TILE_CL);
pub(super) static SPACED_CL: ClFile = cl_file!("spaced.cl");
pub(super) static TILE_CL: ClFile = cl_file!("tile.cl", VALUE_CL);
pub(super) static TILE_SCAN_CL: ClFile = cl_file!("tile_scan.cl", TILE_CL, GROUP_SCAN_CL);
pub(super) static TOTAL_CL: ClFile = cl_file!("total.cl", COMBINE_CL);
pub(super) static WARP_CL: ClFile = cl_file!("warp.cl");

/// A program that uses tile.cl, with `items` elements of a tile for each work-item.
pub(super) fn tiled(
    template: &'static Template,
    group: usize,
    input: &Input,
    items: usize,
) -> ProgramKey {
    ProgramKey::new(template, group)
        .define("PACK", input.pack())
        .define("ROWS", items / input.pack())
}
