//! Ranges of indices, with steps.

use std::fmt;
use std::ops::{
    Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
};

use crate::array::layout::Layout;
use crate::error::Result;
use crate::error::ensure;

/// A range of indices on an axis, and a step. Ranges of `usize`, `isize` and `i32` convert to it.
///
/// A negative index counts from the end: `-2..` is the last two. As in `ndarray`, a negative step goes
/// through the same range backwards, so `Slice::from(1..4).step_by(-2)` is 3 and 1.
/// See [an example](crate::array::Array::slice_axis).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slice {
    start: i128,
    end: Bound<i128>,
    step: isize,
}

impl Slice {
    /// Takes only every `step`-th of its indices. See [an example](crate::array::Array::slice_axis).
    #[must_use]
    #[inline]
    pub fn step_by(self, step: isize) -> Slice {
        Slice { step: self.step.saturating_mul(step), ..self }
    }

    /// The layout has this axis.
    #[inline]
    pub(super) fn of(self, call: &str, layout: &Layout, axis: usize) -> Result<Layout> {
        let (shape, step) = (layout.shape(), self.step);
        let len = shape[axis] as i128;
        let from_start = |index: i128| if index < 0 { len + index } else { index };
        let start = from_start(self.start);
        let end = match self.end {
            Bound::Included(last) => from_start(last) + 1,
            Bound::Excluded(end) => from_start(end),
            Bound::Unbounded => len,
        };
        ensure!(step != 0, call, "a step can't be 0");
        ensure!(
            (0..=len).contains(&start) && (0..=len).contains(&end),
            call,
            "{self:?} is not within axis {axis} of the shape {shape:?}"
        );
        let count = ((end - start).max(0) as usize).div_ceil(step.unsigned_abs());
        let first = if step < 0 { (end - 1).max(0) } else { start };
        Ok(layout.stepped(axis, first as usize, step, count))
    }
}

impl fmt::Debug for Slice {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.end {
            Bound::Included(last) => write!(f, "{}..={last}", self.start),
            Bound::Excluded(end) => write!(f, "{}..{end}", self.start),
            Bound::Unbounded => write!(f, "{}..", self.start),
        }?;
        if self.step == 1 { Ok(()) } else { write!(f, " by {}", self.step) }
    }
}

impl From<RangeFull> for Slice {
    #[inline]
    fn from(_: RangeFull) -> Slice {
        Slice { start: 0, end: Bound::Unbounded, step: 1 }
    }
}

macro_rules! from_ranges {
    ($($range:ident),*) => {$(from_ranges!(@each $range: usize, isize, i32);)*};
    (@each $range:ident: $($index:ty),*) => {$(
        impl From<$range<$index>> for Slice {
            #[inline]
            fn from(range: $range<$index>) -> Slice {
                let start = if let Bound::Included(&start) = range.start_bound() { start } else { 0 };
                Slice { start: start as i128, end: range.end_bound().map(|&end| end as i128), step: 1 }
            }
        }
    )*};
}
from_ranges!(Range, RangeFrom, RangeTo, RangeInclusive, RangeToInclusive);
