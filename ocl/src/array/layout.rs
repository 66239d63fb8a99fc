//! Where the elements of an array lie in its buffer.
//!
//! Kernels trust a layout to stay inside its buffer. So the only way to get one is to start from
//! [`Layout::contiguous`] and take views, none of which reaches an element that its source didn't.

use std::ops::Range;

use crate::error::ensure;
use crate::error::{Error, Result};

/// The most axes of an array.
pub(super) const MAX_AXES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axis {
    len: usize,
    stride: isize,
}

/// The element at `index` is at `offset + index[0] * strides[0] + ...` in the buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    shape: Vec<usize>,
    strides: Vec<isize>,
    offset: usize,
}

/// How many elements a shape has, if an array can have that shape.
#[inline]
pub(super) fn checked_len(call: &str, shape: &[usize]) -> Result<usize> {
    let axes = shape.len();
    ensure!(axes <= MAX_AXES, call, "an array can have {MAX_AXES} axes, but not {axes}");
    // Empty axes are left out, so that no part of the shape overflows either.
    let product = shape.iter().try_fold(1usize, |product, &len| product.checked_mul(len.max(1)));
    let fits = product.is_some_and(|product| isize::try_from(product).is_ok());
    ensure!(fits, call, "the shape {shape:?} has too many elements");
    Ok(shape.iter().product())
}

/// The shape that both can be stretched to, by NumPy's rule.
#[inline]
pub(super) fn common_shape(call: &str, a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut shape = long.to_vec();
    for (len, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        let fits = *len == other || *len == 1 || other == 1;
        ensure!(fits, call, "the shapes {a:?} and {b:?} don't fit together");
        *len = if other == 1 { *len } else { other };
    }
    checked_len(call, &shape).map(|_| shape)
}

#[inline]
pub(super) fn check_axis(call: &str, shape: &[usize], axis: usize) -> Result<()> {
    ensure!(axis < shape.len(), call, "the shape {shape:?} has no axis {axis}");
    Ok(())
}

impl Layout {
    /// Row-major, from the start of a buffer. The shape has passed [`checked_len`].
    #[inline]
    pub fn contiguous(shape: &[usize]) -> Layout {
        let (mut strides, mut stride) = (vec![0; shape.len()], 1);
        for (place, &len) in strides.iter_mut().zip(shape).rev() {
            (*place, stride) = (stride, stride * len.max(1) as isize);
        }
        Layout { shape: shape.to_vec(), strides, offset: 0 }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether the elements follow one another in row-major order, from any offset.
    #[inline]
    pub fn is_contiguous(&self) -> bool {
        let mut next = 1;
        let mut follows = |axis: Axis| {
            let stride = std::mem::replace(&mut next, axis.stride.wrapping_mul(axis.len as isize));
            axis.stride == stride
        };
        self.len() == 0 || self.axes().rev().filter(|axis| axis.len > 1).all(&mut follows)
    }

    /// Whether several indices lead to one element.
    #[inline]
    pub fn repeats(&self) -> bool {
        self.len() > 0 && self.axes().any(|axis| axis.len > 1 && axis.stride == 0)
    }

    /// The smallest part of the buffer that holds all the elements.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        if self.len() == 0 {
            return 0..0;
        }
        let mut span = self.offset..self.offset + 1;
        for Axis { len, stride } in self.axes() {
            let reach = (len - 1) * stride.unsigned_abs();
            if stride < 0 { span.start -= reach } else { span.end += reach }
        }
        span
    }

    /// `len` indices of an axis: `first`, and each `step` further.
    ///
    /// # Panics
    /// If one of them is not on the axis.
    #[inline]
    pub fn stepped(&self, axis: usize, first: usize, step: isize, len: usize) -> Layout {
        let (mut view, stride) = (self.clone(), self.strides[axis]);
        view.shape[axis] = len;
        if len > 0 {
            let reach = step.checked_mul(len as isize - 1);
            let last = reach.and_then(|reach| first.checked_add_signed(reach));
            assert!(last.is_some_and(|last| first.max(last) < self.shape[axis]));
            view.offset = self.offset.wrapping_add_signed(first as isize * stride);
        }
        if len > 1 {
            view.strides[axis] = stride * step;
        }
        view
    }

    /// The elements with this index on an axis, which is left out.
    #[inline]
    pub fn at(&self, axis: usize, index: usize) -> Layout {
        let mut view = self.stepped(axis, index, 1, 1);
        view.shape.remove(axis);
        view.strides.remove(axis);
        view
    }

    /// With an axis of length 1 in this place.
    #[inline]
    pub fn with_axis(&self, axis: usize) -> Layout {
        let mut view = self.clone();
        view.shape.insert(axis, 1);
        view.strides.insert(axis, 1);
        view
    }

    /// The first and the last `count` indices of an axis, as two axes. It has at least as many.
    #[inline]
    pub fn ends(&self, axis: usize, count: usize) -> Layout {
        let mut view = self.stepped(axis, 0, 1, count);
        view.shape.insert(axis, 2);
        view.strides.insert(axis, (self.shape[axis] - count) as isize * self.strides[axis]);
        view
    }

    /// Its axis `k` is this one's axis `order[k]`.
    #[inline]
    pub fn permuted(&self, call: &str, order: &[usize]) -> Result<Layout> {
        let axes = self.shape.len();
        ensure!(
            order.len() == axes && (0..axes).all(|axis| order.contains(&axis)),
            call,
            "{order:?} doesn't name each axis of the shape {:?} once",
            self.shape
        );
        Ok(self.with_axes(order.iter().map(|&axis| self.axis(axis))))
    }

    #[inline]
    pub fn reversed_axes(&self) -> Layout {
        self.with_axes(self.axes().rev())
    }

    /// Stretched to a shape that has passed [`checked_len`], by repeating elements.
    #[inline]
    pub fn broadcast(&self, call: &str, shape: &[usize]) -> Result<Layout> {
        let fits = |(&own, &len): (&usize, &usize)| own == len || own == 1;
        ensure!(
            self.shape.len() <= shape.len()
                && self.shape.iter().rev().zip(shape.iter().rev()).all(fits),
            call,
            "the shape {:?} can't be stretched to {shape:?}",
            self.shape
        );
        let mut strides = vec![0; shape.len()];
        for (stride, own) in strides.iter_mut().rev().zip(self.axes().rev()) {
            *stride = if own.len == 1 { 0 } else { own.stride };
        }
        Ok(Layout { shape: shape.to_vec(), strides, offset: self.offset })
    }

    /// The same elements in the same row-major order, if strides can give them that shape.
    #[inline]
    pub fn reshaped(&self, call: &str, shape: &[usize]) -> Result<Layout> {
        let (own, len, new) = (&self.shape, self.len(), checked_len(call, shape)?);
        ensure!(len == new, call, "the shape {own:?} has {len} elements, but {shape:?} has {new}");
        let mut view = Layout { offset: self.offset, ..Layout::contiguous(shape) };
        if self.is_contiguous() {
            return Ok(view);
        }
        // From the innermost on, each new axis takes the start of an evenly spaced run.
        let mut old = self.axes().rev().filter(|axis| axis.len > 1);
        let mut run = Axis { len: 1, stride: 1 };
        for (stride, &len) in view.strides.iter_mut().zip(shape).rev() {
            while run.len % len != 0 {
                run = match old.next() {
                    Some(next) if run.len == 1 => next,
                    Some(next) if next.stride == run.stride.wrapping_mul(run.len as isize) => {
                        Axis { len: run.len * next.len, ..run }
                    }
                    _ => {
                        let problem = format!(
                            "no view of the shape {own:?} with strides {:?} has the shape \
                             {shape:?}; reshape a copy from `to_array`",
                            self.strides
                        );
                        return Err(Error::invalid(call, problem));
                    }
                };
            }
            *stride = run.stride;
            run.len /= len;
            run.stride = if run.len == 1 { 1 } else { run.stride * len as isize };
        }
        Ok(view)
    }

    fn axis(&self, axis: usize) -> Axis {
        Axis { len: self.shape[axis], stride: self.strides[axis] }
    }

    fn axes(&self) -> impl DoubleEndedIterator<Item = Axis> {
        (0..self.shape.len()).map(|axis| self.axis(axis))
    }

    fn with_axes(&self, axes: impl Iterator<Item = Axis>) -> Layout {
        let (shape, strides) = axes.map(|axis| (axis.len, axis.stride)).unzip();
        Layout { shape, strides, offset: self.offset }
    }
}
