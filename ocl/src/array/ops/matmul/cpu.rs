//! How a product is shared among the cores of a CPU.

use crate::internal::Scalar;

use super::PRODUCT_CL;
use super::product::{Place, Product};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Program, ProgramKey, Template, cl_file};

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("cpu.cl", PRODUCT_CL), &["multiply", "add_parts"]);

const VECTOR_BYTES: usize = 64;
/// Six vectors of sums take 12 of AVX2's 16 registers.
const STRIP: usize = 6;
/// A slab of one vector's columns takes half of a level 1 cache.
const SLAB: usize = 256;
/// The most rows that are packed at once. A slab of them stays in the level 2 cache.
const PACKED_ROWS: usize = 32 * STRIP;
/// More than one, since cores run at uneven speeds.
const ITEMS_PER_CORE: usize = 4;
/// The fewest multiplications that are worth a work-item.
const MIN_WORK: usize = 1 << 16;

#[inline]
fn room(width: usize) -> usize {
    SLAB * (width + PACKED_ROWS)
}

#[inline]
pub(super) fn key(ty: Scalar) -> ProgramKey {
    let width = VECTOR_BYTES / ty.size_bytes();
    ProgramKey::new(&CPU, 1)
        .define("T", ty)
        .define("WIDTH", width)
        .define("STRIP", STRIP)
        .define("SLAB", SLAB)
        .define("ROOM", room(width))
}

/// # Safety
/// As [`super::multiply`], for a product that one launch can take.
#[inline]
pub(super) unsafe fn multiply(
    launcher: &mut Launcher,
    program: &Program,
    product: &Product,
    out: Place,
) -> Result<()> {
    let (len, inner) = (product.len(), product.inner);
    let width = VECTOR_BYTES / product.ty.size_bytes();
    let most_items = ITEMS_PER_CORE * launcher.compute_units();
    let items = (len.saturating_mul(inner) / MIN_WORK).clamp(1, most_items);

    let (smallest, mut rows, mut cols) = ((8 * STRIP, 8 * width), PACKED_ROWS, 1024);
    while product.blocks(rows, cols) < items && (rows, cols) != smallest {
        if cols > smallest.1 { cols /= 2 } else { rows /= 2 }
    }
    let parts = product.parts(launcher, items / product.blocks(rows, cols), width, usize::MAX)?;

    let items = items.min(parts.count * product.blocks(rows, cols));
    let rooms = launcher.scratch(product.ty, items * room(width))?;
    for (product, parts) in product.rounds(&parts) {
        let blocks = parts.count * product.blocks(rows, cols);
        let share = blocks.div_ceil(items);
        let sizes = [rows, cols, blocks, share].map(Arg::Len);
        let args = [&product.args(&parts, out)[..], &[Arg::Mem(&rooms)], &sizes];
        // SAFETY: it reads only elements of the factors, and writes only those of the parts. A packed
        // block has at most `PACKED_ROWS` rows, so it fits the work-item's room.
        unsafe { launcher.launch(program, "multiply", blocks.div_ceil(share), &args) }?;
        // SAFETY: the caller's contract.
        unsafe { product.add_parts(launcher, program, &parts, out, 256) }?;
    }
    Ok(())
}
