//! Where the elements of an array lie in its buffer.
//!
//! Kernels trust a layout to stay inside its buffer. So the only way to get one is to start from
//! [`Layout::contiguous`] and take views, none of which reaches an element that its source didn't.
//! [`Layout::starts`] is the one exception, and is never that of an array.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::error::ensure;
use crate::error::{Error, Result};

/// The most axes of an array.
pub(super) const MAX_AXES: usize = 16;

/// Each call makes dozens of these, so those of most arrays need no allocation.
pub(super) type PerAxis<T> = SmallVec<[T; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axis {
    len: usize,
    stride: isize,
}

impl Axis {
    /// From its first element to its last. It isn't empty.
    #[inline]
    fn reach(self) -> usize {
        (self.len - 1) * self.stride.unsigned_abs()
    }
}

/// The element at `index` is at `offset + index[0] * strides[0] + ...` in the buffer.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    shape: PerAxis<usize>,
    strides: PerAxis<isize>,
    offset: usize,
}

/// A `SmallVec`'s own `clone` takes one element at a time.
impl Clone for Layout {
    #[inline]
    fn clone(&self) -> Layout {
        let (shape, strides) =
            (PerAxis::from_slice(&self.shape), PerAxis::from_slice(&self.strides));
        Layout { shape, strides, offset: self.offset }
    }
}

/// How many elements a shape has, if an array can have that shape.
#[inline]
pub(super) fn checked_len(call: &str, shape: &[usize]) -> Result<usize> {
    len_of(shape).map_err(|problem| Error::invalid(call, problem))
}

#[inline]
fn len_of(shape: &[usize]) -> std::result::Result<usize, String> {
    // Empty axes are left out, so that no part of the shape overflows either.
    let product = shape.iter().try_fold(1usize, |product, &len| product.checked_mul(len.max(1)));
    match (shape.len(), product.map(isize::try_from)) {
        (..=MAX_AXES, Some(Ok(_))) => Ok(shape.iter().product()),
        (..=MAX_AXES, _) => Err(format!("the shape {shape:?} has too many elements")),
        (axes, _) => Err(format!("an array can have {MAX_AXES} axes, but not {axes}")),
    }
}

/// The shape that both can be stretched to, by NumPy's rule, or why there is none.
#[inline]
pub(super) fn common_shape(a: &[usize], b: &[usize]) -> std::result::Result<Vec<usize>, String> {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut shape = long.to_vec();
    for (len, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        if *len != other && *len != 1 && other != 1 {
            return Err(format!("the shapes {a:?} and {b:?} don't fit together"));
        }
        *len = if other == 1 { *len } else { other };
    }
    len_of(&shape).map(|_| shape)
}

pub(super) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Layout {
    /// Row-major, from the start of a buffer. The shape has passed [`checked_len`].
    #[inline]
    pub fn contiguous(shape: &[usize]) -> Layout {
        let (mut strides, mut stride): (PerAxis<isize>, _) = (smallvec![0; shape.len()], 1);
        for (place, &len) in strides.iter_mut().zip(shape).rev() {
            (*place, stride) = (stride, stride * len.max(1) as isize);
        }
        Layout { shape: PerAxis::from_slice(shape), strides, offset: 0 }
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    #[inline]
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

    /// Whether several indices may lead to one element: some axis steps no further than those with
    /// shorter steps reach.
    #[inline]
    pub fn repeats(&self) -> bool {
        let long = || self.axes().enumerate().filter(|(_, axis)| axis.len > 1);
        let overlaps = |(at, Axis { stride, .. }): (usize, Axis)| {
            let is_inner = |(other, axis): &(usize, Axis)| {
                (axis.stride.unsigned_abs(), *other) < (stride.unsigned_abs(), at)
            };
            let reach = long().filter(is_inner).map(|(_, axis)| axis.reach()).sum::<usize>();
            stride.unsigned_abs() <= reach
        };
        self.len() > 0 && long().any(overlaps)
    }

    /// The greatest number that divides the distance between any two elements.
    pub fn grain(&self) -> usize {
        self.axes().filter(|axis| axis.len > 1).map(|axis| axis.stride.unsigned_abs()).fold(0, gcd)
    }

    /// The smallest part of the buffer that holds all the elements.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        if self.len() == 0 {
            return 0..0;
        }
        let mut span = self.offset..self.offset + 1;
        for axis in self.axes() {
            if axis.stride < 0 { span.start -= axis.reach() } else { span.end += axis.reach() }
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
    ///
    /// # Panics
    /// Unless `order` names each axis once.
    #[inline]
    pub fn permuted(&self, order: &[usize]) -> Layout {
        let axes = self.shape.len();
        assert!(order.len() == axes && (0..axes).all(|axis| order.contains(&axis)));
        self.with_axes(order.iter().map(|&axis| self.axis(axis)))
    }

    /// With one axis in another place.
    #[inline]
    pub fn moved(&self, from: usize, to: usize) -> Layout {
        let mut order = Vec::from_iter((0..self.shape.len()).filter(|&axis| axis != from));
        order.insert(to, from);
        self.permuted(&order)
    }

    /// With an axis going backwards.
    #[inline]
    pub fn flipped(&self, axis: usize) -> Layout {
        self.stepped(axis, self.shape[axis].saturating_sub(1), -1, self.shape[axis])
    }

    /// The elements whose index on `columns` is that on `rows` plus `above`, as a last axis in place of
    /// those two.
    #[inline]
    pub fn diagonal(&self, [rows, columns]: [usize; 2], above: isize) -> Layout {
        assert_ne!(rows, columns);
        let (top, left) = (above.min(0).unsigned_abs(), above.max(0).unsigned_abs());
        let len =
            self.shape[rows].saturating_sub(top).min(self.shape[columns].saturating_sub(left));
        let square = self.stepped(rows, top, 1, len).stepped(columns, left, 1, len);
        let stride = if len > 1 { self.strides[rows] + self.strides[columns] } else { 1 };
        let others = (0..self.shape.len()).filter(|&axis| axis != rows && axis != columns);
        square.with_axes(others.map(|axis| self.axis(axis)).chain([Axis { len, stride }]))
    }

    /// Each run of `len` indices of an axis, as a new last axis. The old one says where the run starts.
    ///
    /// # Panics
    /// If `len` is 0, or the axis is shorter.
    #[inline]
    pub fn windows(&self, axis: usize, len: usize) -> Layout {
        assert!((1..=self.shape[axis]).contains(&len));
        let starts = self.stepped(axis, 0, 1, self.shape[axis] - len + 1);
        starts.with_axes(starts.axes().chain([Axis { len, stride: self.strides[axis] }]))
    }

    /// For elements that are made of `parts` smaller ones: those, as a new last axis.
    #[inline]
    pub fn in_parts(&self, parts: usize) -> Layout {
        // A stride that no step takes may be anything.
        let finer =
            |Axis { len, stride }| Axis { len, stride: stride.wrapping_mul(parts as isize) };
        let view = self.with_axes(self.axes().map(finer).chain([Axis { len: parts, stride: 1 }]));
        Layout { offset: self.offset.wrapping_mul(parts), ..view }
    }

    /// The places of the first index of an axis, which gets the length 1. If there is no such index, they
    /// may lie outside the buffer, so this is only for numbers that are checked before they are used.
    #[inline]
    pub fn starts(&self, axis: usize) -> Layout {
        let mut starts = self.clone();
        starts.shape[axis] = 1;
        starts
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
        let mut strides: PerAxis<isize> = smallvec![0; shape.len()];
        for (stride, own) in strides.iter_mut().rev().zip(self.axes().rev()) {
            *stride = if own.len == 1 { 0 } else { own.stride };
        }
        Ok(Layout { shape: PerAxis::from_slice(shape), strides, offset: self.offset })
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

    #[inline]
    fn axes(&self) -> impl DoubleEndedIterator<Item = Axis> {
        self.shape().iter().zip(self.strides()).map(|(&len, &stride)| Axis { len, stride })
    }

    fn with_axes(&self, axes: impl Iterator<Item = Axis>) -> Layout {
        let (shape, strides) = axes.map(|axis| (axis.len, axis.stride)).unzip();
        Layout { shape, strides, offset: self.offset }
    }
}
