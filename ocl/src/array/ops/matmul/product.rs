//! A batch of matrix products, described as the kernels take it.

use crate::internal::Scalar;
use ocl_core::Mem;

use crate::error::Result;
use crate::exec::{Arg, Launcher, Program};

/// The axes of a batch that one launch can take, as in product.cl.
const LAUNCH_AXES: usize = 3;
/// The shortest part of the inner axis that is worth making.
const MIN_CHUNK: usize = 256;
/// Rounding errors grow with the length of a part, so a small result gets none that is longer.
const ACCURATE_CHUNK: usize = 1 << 14;
/// The most elements of scratch memory that are spent on that, or on saving launches.
const MAX_SUMS: usize = 1 << 20;
/// The longest part of all, whatever the scratch memory.
const MAX_CHUNK: usize = 1 << 18;

/// One side of a product: the rows of the left matrix, or the columns of the right one.
#[derive(Clone, Copy)]
pub(in crate::array) struct Factor<'a> {
    pub mem: &'a Mem,
    pub offset: usize,
    /// How many rows or columns there are.
    pub lines: usize,
    pub line_stride: isize,
    /// The stride along the axis that is summed over.
    pub inner_stride: isize,
}

/// An axis of a batch, with the stride of each factor along it.
#[derive(Clone, Copy)]
pub(in crate::array) struct BatchAxis {
    pub len: usize,
    pub a: isize,
    pub b: isize,
}

/// The products `a * b`, of which the result is a row-major array of `[batch.., a.lines, b.lines]`.
#[derive(Clone)]
pub(in crate::array) struct Product<'a> {
    pub ty: Scalar,
    pub a: Factor<'a>,
    pub b: Factor<'a>,
    pub inner: usize,
    /// The outermost axis comes first.
    pub batch: Vec<BatchAxis>,
}

impl<'a> Product<'a> {
    /// The same result from fewer and larger matrices.
    #[inline]
    pub(super) fn simplified(mut self) -> Self {
        let continues = |outer: isize, len: usize, stride: isize| {
            isize::try_from(len).ok().and_then(|len| stride.checked_mul(len)) == Some(outer)
        };
        self.batch.retain(|axis| axis.len > 1);
        self.batch.dedup_by(|inner, outer| {
            let merges =
                continues(outer.a, inner.len, inner.a) && continues(outer.b, inner.len, inner.b);
            if merges {
                *outer = BatchAxis { len: outer.len * inner.len, ..*inner };
            }
            merges
        });
        // Matrices that lie one below the other, and meet the same `b`, are one tall matrix.
        if let Some(&BatchAxis { len, a: stride, b: 0 }) = self.batch.last() {
            let Factor { lines, line_stride, .. } = self.a;
            let line_stride = if lines == 1 { stride } else { line_stride };
            if continues(stride, lines, line_stride) {
                self.a = Factor { lines: lines * len, line_stride, ..self.a };
                self.batch.pop();
            }
        }
        self
    }

    /// Cuts it into products that one launch can take, in the order of their results.
    #[inline]
    pub(super) fn launches(&self) -> impl Iterator<Item = Product<'a>> {
        let (outer, batch) = self.batch.split_at(self.batch.len().saturating_sub(LAUNCH_AXES));
        (0..outer.iter().map(|axis| axis.len).product()).map(move |mut index: usize| {
            let (mut a, mut b) = (self.a, self.b);
            for axis in outer.iter().rev() {
                let at = (index % axis.len) as isize;
                a.offset = a.offset.wrapping_add_signed(at * axis.a);
                b.offset = b.offset.wrapping_add_signed(at * axis.b);
                index /= axis.len;
            }
            Product { a, b, batch: batch.to_vec(), ..*self }
        })
    }

    #[inline]
    pub(super) fn batches(&self) -> usize {
        self.batch.iter().map(|axis| axis.len).product()
    }

    /// The number of elements of the result.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.batches() * self.a.lines * self.b.lines
    }

    /// The number of blocks of `rows` x `cols` that cover the result.
    #[inline]
    pub(super) fn blocks(&self, rows: usize, cols: usize) -> usize {
        self.batches() * self.a.lines.div_ceil(rows) * self.b.lines.div_ceil(cols)
    }

    /// Cuts the inner axis into about `wanted` parts, each but the last a multiple of `unit`, and
    /// none much over the `longest`. If there are several, their products go to scratch memory,
    /// and are yet to be added up. That memory doesn't grow with the axis: see [`Product::rounds`].
    #[inline]
    pub(super) fn parts(
        &self,
        launcher: &mut Launcher,
        wanted: usize,
        unit: usize,
        longest: usize,
    ) -> Result<Parts> {
        let chunk = self.chunk(wanted, unit, longest);
        let all = self.inner.div_ceil(chunk);
        let count = wanted.max(MAX_SUMS / self.len()).clamp(1, all);
        let len = self.len().saturating_mul(count);
        launcher.check_len(len, u64::MAX)?;
        let scratch = (all > 1).then(|| launcher.scratch(self.ty, len)).transpose()?;
        Ok(Parts { count, chunk, scratch, continues: false })
    }

    /// The length of those parts.
    #[inline]
    pub(super) fn chunk(&self, wanted: usize, unit: usize, longest: usize) -> usize {
        let for_accuracy = (self.inner / ACCURATE_CHUNK).min(MAX_SUMS / self.len());
        let wanted = wanted.min(self.inner / MIN_CHUNK).max(for_accuracy).max(1);
        self.inner.div_ceil(wanted).min(longest).min(MAX_CHUNK).next_multiple_of(unit)
    }

    /// Cuts the inner axis into stretches whose parts fit the scratch memory, to be taken in turn.
    #[inline]
    pub(super) fn rounds(&self, parts: &Parts) -> impl Iterator<Item = (Product<'a>, Parts)> {
        let stretch = parts.count.saturating_mul(parts.chunk);
        (0..self.inner).step_by(stretch).map(move |from| {
            let [a, b] = [self.a, self.b].map(|factor| Factor {
                offset: factor.offset.wrapping_add_signed(from as isize * factor.inner_stride),
                ..factor
            });
            let inner = stretch.min(self.inner - from);
            let parts =
                Parts { count: inner.div_ceil(parts.chunk), continues: from > 0, ..parts.clone() };
            (Product { a, b, inner, ..self.clone() }, parts)
        })
    }

    /// The arguments for product.cl's `PRODUCT_PARAMS`.
    #[inline]
    pub(super) fn args<'b>(&'b self, parts: &'b Parts, out: Place<'b>) -> [Arg<'b>; 23] {
        use Arg::{Len, Mem, Stride};
        let (a, b) = (&self.a, &self.b);
        let c = parts.scratch.as_ref().map_or(out, |mem| Place { mem, offset: 0 });
        let mut axes = self.batch.iter().rev().copied();
        let [first, second, third]: [_; LAUNCH_AXES] =
            std::array::from_fn(|_| axes.next().unwrap_or(BatchAxis { len: 1, a: 0, b: 0 }));
        #[rustfmt::skip]
        let args = [
            Mem(c.mem), Mem(a.mem), Mem(b.mem), Len(c.offset), Len(a.offset), Len(b.offset),
            Stride(a.line_stride), Stride(a.inner_stride),
            Stride(b.line_stride), Stride(b.inner_stride),
            Len(a.lines), Len(b.lines), Len(self.inner), Len(parts.chunk), Len(self.batches()),
            Len(first.len), Stride(first.a), Stride(first.b),
            Len(second.len), Stride(second.a), Stride(second.b),
            Stride(third.a), Stride(third.b),
        ];
        args
    }

    /// Adds up the parts, if there are several. Each work-item takes `share` elements.
    ///
    /// # Safety
    /// `out` has room for the result.
    #[inline]
    pub(super) unsafe fn add_parts(
        &self,
        launcher: &mut Launcher,
        program: &Program,
        parts: &Parts,
        out: Place,
        share: usize,
    ) -> Result<()> {
        let Some(all) = &parts.scratch else { return Ok(()) };
        let sizes = [out.offset, self.len(), parts.count].map(Arg::Len);
        let args = [
            &[out.mem, all].map(Arg::Mem)[..],
            &sizes,
            &[share, parts.continues.into()].map(Arg::uint),
        ];
        // SAFETY: it reads the parts, and writes the result.
        unsafe {
            launcher.launch(program, "add_parts", self.len().div_ceil(program.group * share), &args)
        }
    }
}

/// Where a result starts.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub mem: &'a Mem,
    pub offset: usize,
}

/// How the inner axis is cut, so that a small result still has work for the whole device.
#[derive(Clone)]
pub(super) struct Parts {
    /// How many one round takes.
    pub count: usize,
    chunk: usize,
    scratch: Option<Mem>,
    /// Whether the result has the sums of an earlier round.
    continues: bool,
}
