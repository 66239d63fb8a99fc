//! How a product is shared among the work-groups of a GPU.

use crate::internal::Scalar;

use super::PRODUCT_CL;
use super::product::{Place, Product};
use crate::error::Result;
use crate::exec::{Cost, Grid, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};

static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("tiled.cl", PRODUCT_CL), &["multiply", "add_parts"]);

/// The work-items that keep a compute unit busy.
const BUSY_ITEMS: usize = 768;

/// A square tile of the result, for a square of work-items.
struct Tile {
    /// The work-items along a side.
    items: usize,
    /// The sums along a side, for each of them.
    sums: usize,
}

impl Tile {
    /// Large tiles load less for each sum, but there must be enough of them to fill the device.
    #[inline]
    fn of(product: &Product, group: usize, compute_units: usize) -> Tile {
        let is_tiny = product.a.lines.max(product.b.lines) <= 32;
        let items = if group >= 256 && !is_tiny { 16 } else { 8 };
        let (small, large) =
            (product.blocks(4 * items, 4 * items), product.blocks(8 * items, 8 * items));
        let is_large = product.ty == Scalar::Float && large >= compute_units && small >= 3 * large;
        Tile { items, sums: if is_large { 8 } else { 4 } }
    }
}

#[inline]
pub(super) fn key(product: &Product, variant: Variant, compute_units: usize) -> ProgramKey {
    let Tile { items, sums } = Tile::of(product, variant.group, compute_units);
    let has_two_stages = |depth: usize| {
        2 * 2 * depth * (items * sums + 4) * product.ty.size_bytes() <= variant.local_bytes()
    };
    let depth = match (items, sums) {
        // Beside 64 sums, a deeper step takes so many registers that fewer groups run at once.
        (_, 8) => 8,
        (16, _) if has_two_stages(32) => 32,
        _ => items,
    };
    ProgramKey::new(&GPU, items * items)
        .define("T", product.ty)
        .define("SIDE", items)
        .define("SUMS", sums)
        .define("DEPTH", depth)
        .define("STAGES", if has_two_stages(depth) { 2 } else { 1 })
}

/// # Safety
/// As [`super::multiply`], for a product that one launch can take. The program's [`key`] had a
/// product of the same sizes.
#[inline]
pub(super) unsafe fn multiply(
    launcher: &mut Launcher,
    program: &Program,
    product: &Product,
    out: Place,
) -> Result<()> {
    let units = launcher.compute_units();
    let Tile { items, sums } = Tile::of(product, program.group, units);
    let tiles = product.blocks(items * sums, items * sums);
    let longest = launcher.item_share(Cost { steps: sums * sums, turns: 1 });
    let parts =
        product.parts(launcher, BUSY_ITEMS / program.group * units / tiles, items, longest)?;
    for (product, parts) in product.rounds(&parts) {
        let steps =
            (tiles as u64 * (items * sums).pow(2) as u64).saturating_mul(product.inner as u64);
        let grid = Grid { groups: parts.count * tiles, steps };
        // SAFETY: it reads only elements of the factors, and writes only those of the parts.
        unsafe {
            launcher.launch(program, "multiply", grid, &[&product.args(&parts, out)])?;
            product.add_parts(launcher, program, &parts, out, 1)?;
        }
    }
    Ok(())
}
