//! Matrix products, of factors with any strides.
//!
//! Sizes and strides are arguments. A CPU has one program for each type, and a GPU one for each of
//! a few sizes of tile. Large products go to the tensor cores, where there are some.

mod cpu;
mod gpu;
mod product;
mod tensor;

pub(in crate::array) use product::{BatchAxis, Factor, Product};

use ocl_core::Mem;

use crate::error::Result;
use crate::exec::{ClFile, Launcher, Path, cl_file};
use product::Place;

static PRODUCT_CL: ClFile = cl_file!("product.cl");

/// Writes the product to the start of `out`, unless it returns `false`, since these kernels would do
/// too much in a work-item of this device, or since only tensor cores take short floats.
///
/// # Safety
/// No length is 0. Every element of the factors lies inside their buffers. `out` has room for the
/// result, and overlaps neither.
#[inline]
pub(in crate::array) unsafe fn multiply(
    launcher: &mut Launcher,
    product: Product,
    out: &Mem,
) -> Result<bool> {
    launcher.check_type(product.ty)?;
    launcher.check_len(product.inner, u64::MAX)?;
    let product = product.simplified();
    // SAFETY: the caller's contract.
    if unsafe { tensor::multiply(launcher, &product, out) }? {
        return Ok(true);
    }
    if product.ty.is_short_float() || launcher.capabilities().cuts_loops_short {
        return Ok(false);
    }
    let units = launcher.compute_units();
    let mut out = Place { mem: out, offset: 0 };
    for product in product.launches() {
        let program = launcher.program(&|variant| match variant.path {
            Path::Cpu => cpu::key(product.ty),
            _ => gpu::key(&product, variant, units),
        })?;
        if program.path == Path::Cpu && launcher.limits_items() {
            return Ok(false);
        }
        // SAFETY: it has some of the same elements, and its result is the next piece of the whole.
        unsafe {
            match program.path {
                Path::Cpu => cpu::multiply(launcher, &program, &product, out),
                Path::Gpu | Path::Nvidia => gpu::multiply(launcher, &program, &product, out),
            }
        }?;
        out.offset += product.len();
    }
    Ok(true)
}
