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

use crate::array::expr::Input;
use crate::exec::{Source, Template};

pub(super) const BOARD_CL: &str = include_str!("board.cl");
pub(super) const GROUP_SCAN_CL: &str = include_str!("group_scan.cl");
pub(super) const LEVELS_CL: &str = include_str!("levels.cl");
pub(super) const PACKS_CL: &str = include_str!("packs.cl");
pub(super) const SPACED_CL: &str = include_str!("spaced.cl");
pub(super) const TILE_CL: &str = include_str!("tile.cl");
pub(super) const TILE_SCAN_CL: &str = include_str!("tile_scan.cl");
pub(super) const TOTAL_CL: &str = include_str!("total.cl");
pub(super) const WARP_CL: &str = include_str!("warp.cl");

/// A program that uses tile.cl, with `items` elements of a tile for each work-item.
pub(super) fn tiled(
    template: &'static Template,
    group: usize,
    input: &Input,
    items: usize,
) -> Source {
    Source::new(template, group).define("PACK", input.pack()).define("ROWS", items / input.pack())
}
