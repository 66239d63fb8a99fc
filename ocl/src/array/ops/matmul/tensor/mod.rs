//! Matrix products on NVIDIA's tensor cores, through inline PTX.
//!
//! Both factors are first packed, as packed.cl describes. That costs little beside a large product, and leaves
//! the kernels that multiply with one layout, whatever the shapes and the strides.

mod packing;
mod route;

use crate::internal::Scalar;
use ocl_core::Mem;

use super::product::{Place, Product};
use crate::array::expr::Operand;
use crate::array::ops::parts::narrowing;
use crate::error::Result;
use crate::exec::{Grid, Launcher, Program};
use packing::{inner_unit, pack, packed_bytes};
use route::{ROWS, Route, speed};

/// As [`super::multiply`]. It returns `false` if no tensor cores suit the product, or the driver refuses them.
///
/// # Safety
/// As for that.
#[inline]
pub(super) unsafe fn multiply(
    launcher: &mut Launcher,
    product: &Product,
    out: &Mem,
) -> Result<bool> {
    let (ty, cores) = (product.ty, launcher.capabilities().tensor_cores);
    let Some(first) = product.launches().next() else { return Ok(false) };
    for route in Route::all_for(&first, cores, launcher.compute_units()) {
        if packed_bytes(&first, [ROWS, route.cols]) > launcher.capabilities().max_allocation_bytes {
            continue;
        }
        // The sums of parts must not be rounded to short floats.
        let is_cut = first.chunk(route.parts, inner_unit(ty), usize::MAX) < first.inner;
        let sums = if is_cut && ty.is_short_float() { Scalar::Float } else { ty };
        let is_done = launcher.attempt(&route.key(ty, sums, cores), &mut |launcher, program| {
            narrowing(launcher, sums, Operand::new(out, ty, product.len()), &mut |launcher, out| {
                product.launches().enumerate().try_for_each(|(index, product)| {
                    let out = Place { mem: out.mem, offset: index * product.len() };
                    // SAFETY: it has some of the same elements, and its result is that piece of the whole.
                    unsafe { multiply_by(launcher, program, route, &product, sums, out) }
                })
            })
        })?;
        if is_done {
            return Ok(true);
        }
    }
    Ok(false)
}

/// # Safety
/// As [`super::multiply`], for a product that one launch can take, and a result of `sums`. The program is the
/// route's for those types.
#[inline]
unsafe fn multiply_by(
    launcher: &mut Launcher,
    program: &Program,
    route: Route,
    product: &Product,
    sums: Scalar,
    out: Place,
) -> Result<()> {
    // SAFETY: the caller's contract.
    let packed = unsafe { pack(launcher, program, product, [ROWS, route.cols]) }?;
    let packed = packed.product(product, sums);
    let tiles = packed.blocks(ROWS, route.cols);
    let parts = packed.parts(launcher, route.parts, inner_unit(product.ty), usize::MAX)?;
    for (packed, parts) in packed.rounds(&parts) {
        let per_step = (tiles * ROWS * route.cols / speed(product.ty)) as u64;
        let steps = per_step.saturating_mul(packed.inner as u64);
        let grid = Grid { groups: parts.count * tiles, steps };
        // SAFETY: it reads only whole tiles and units of the packed factors, and writes only the parts.
        unsafe {
            launcher.launch(program, "multiply", grid, &[&packed.args(&parts, out)])?;
            packed.add_parts(launcher, program, &parts, out, 1)?;
        }
    }
    Ok(())
}
