//! The host's side of packed.cl.

use crate::internal::Scalar;
use ocl_core::Mem;

use super::super::product::{BatchAxis, Factor, Product};
use crate::error::Result;
use crate::exec::{Arg, Grid, Launcher, Program};

/// The lines of a block, and the bytes of each.
const BLOCK_LINES: usize = 64;
const BLOCK_BYTES: usize = 128;

/// The type that elements of `ty` are packed as.
pub(super) fn packed_type(ty: Scalar) -> Scalar {
    if ty.is_short_float() { Scalar::Ushort } else { Scalar::Double }
}

/// The inner axis is packed in whole multiples of this, which is two slabs.
pub(super) fn inner_unit(ty: Scalar) -> usize {
    BLOCK_BYTES / packed_type(ty).size_bytes()
}

/// Both factors, one after the other.
pub(super) struct Packed {
    mem: Mem,
    a: Shape,
    b: Shape,
}

/// Where the elements of a packed factor are. What its batch repeats is there once.
struct Shape {
    /// Its lines, with those that fill the last tile.
    padded: usize,
    /// Its stride along each axis of the batch.
    batch: Vec<isize>,
    len: usize,
}

impl Shape {
    #[inline]
    fn new(product: &Product, padded: usize, stride: fn(&BatchAxis) -> isize) -> Shape {
        let mut len = padded.saturating_mul(product.inner.next_multiple_of(inner_unit(product.ty)));
        let mut batch = vec![0; product.batch.len()];
        for (axis, packed) in product.batch.iter().zip(&mut batch).rev() {
            if stride(axis) != 0 {
                (*packed, len) = (len as isize, len.saturating_mul(axis.len));
            }
        }
        Shape { padded, batch, len }
    }

    /// The arguments for `FACTOR_PARAMS`.
    #[inline]
    fn args<'a>(
        &self,
        product: &Product,
        factor: Factor<'a>,
        stride: fn(&BatchAxis) -> isize,
    ) -> [Arg<'a>; 11] {
        use Arg::{Len, Mem, Stride};
        let mut axes = product.batch.iter().rev().map(|axis| (axis.len, stride(axis)));
        let [first, second, third] =
            [(); 3].map(|()| axes.next().filter(|&(_, stride)| stride != 0).unwrap_or((1, 0)));
        #[rustfmt::skip]
        let args = [
            Mem(factor.mem), Len(factor.offset), Stride(factor.line_stride), Stride(factor.inner_stride),
            Len(factor.lines), Len(self.padded),
            Len(first.0), Stride(first.1), Len(second.0), Stride(second.1), Stride(third.1),
        ];
        args
    }
}

#[inline]
fn shapes(product: &Product, [rows, cols]: [usize; 2]) -> [Shape; 2] {
    [
        Shape::new(product, product.a.lines.next_multiple_of(rows), |axis| axis.a),
        Shape::new(product, product.b.lines.next_multiple_of(cols), |axis| axis.b),
    ]
}

/// The scratch memory that [`pack`] takes.
#[inline]
pub(super) fn packed_bytes(product: &Product, tile: [usize; 2]) -> u64 {
    let [a, b] = shapes(product, tile);
    a.len.saturating_add(b.len).saturating_mul(packed_type(product.ty).size_bytes()) as u64
}

/// Packs the factors, for tiles of these rows and columns.
///
/// # Safety
/// One launch can take the product, and every element of its factors lies inside their buffers. The program is one
/// for its type. Both sides of a tile are multiples of a block's lines.
#[inline]
pub(super) unsafe fn pack(
    launcher: &mut Launcher,
    program: &Program,
    product: &Product,
    tile: [usize; 2],
) -> Result<Packed> {
    let [a, b] = shapes(product, tile);
    let (len, block) = (a.len.saturating_add(b.len), BLOCK_LINES * inner_unit(product.ty));
    let mem = launcher.scratch(packed_type(product.ty), len)?;
    let args: [&[Arg]; 3] = [
        &[Arg::Mem(&mem), Arg::Len(a.len / block), Arg::Len(product.inner)],
        &a.args(product, product.a, |axis| axis.a),
        &b.args(product, product.b, |axis| axis.b),
    ];
    let grid = Grid { groups: len / block, steps: len as u64 };
    // SAFETY: it reads only elements of the factors, and writes `len` of the scratch memory.
    unsafe { launcher.launch(program, "pack", grid, &args) }?;
    Ok(Packed { mem, a, b })
}

impl Packed {
    /// The product that was packed, with a result of `ty`. The stride of its inner axis holds only from slab to slab.
    #[inline]
    pub fn product(&self, given: &Product, ty: Scalar) -> Product<'_> {
        let Packed { mem, a, b } = self;
        let line_stride = inner_unit(given.ty) as isize / 2;
        let factor = |offset, lines, shape: &Shape| Factor {
            mem,
            offset,
            lines,
            line_stride,
            inner_stride: shape.padded as isize,
        };
        let axes = given.batch.iter().zip(a.batch.iter().zip(&b.batch));
        Product {
            ty,
            a: factor(0, given.a.lines, a),
            b: factor(a.len, given.b.lines, b),
            inner: given.inner,
            batch: axes.map(|(axis, (&a, &b))| BatchAxis { len: axis.len, a, b }).collect(),
        }
    }
}
