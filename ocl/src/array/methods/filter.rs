//! Leaving elements out and repeating them, as other arrays say. The result's size depends on those, so each
//! call blocks until that is known.

use super::Array;
use crate::array::axes::axis_of;
use crate::array::call::compound;
use crate::array::ops::compact::compact;
use crate::array::ops::scatter::histogram_in_range;
use crate::array::{AsExpr, Axis, Element, Expr, Integer, Number, Storable, index};
use crate::error::{Result, ensure};
use crate::lang::ir::Op;
use crate::objects::Buffer;

impl<T: Storable> Expr<T> {
    /// The elements where the mask is true, which is NumPy's `x[mask]`. The mask has the first axes of this
    /// shape, or all of them, and in the result those are one. It blocks until they are counted.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, -2, -3, 4], [2, 2])?;
    /// assert_eq!(x.filter(x.gt(0))?.to_vec()?, [1, 4]);
    /// let rows = x.filter(x.index_axis(1, 0)?.lt(0))?;
    /// assert_eq!((rows.shape(), rows.to_vec()?), (&[1, 2][..], vec![-3, 4]));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the mask has another shape or over `u32::MAX` elements, and as [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn filter(&self, mask: impl AsExpr<bool>) -> Result<Array<T>> {
        const CALL: &str = "Array::filter";
        let (shape, mask) = (self.graph.shape(CALL)?, mask.as_expr());
        let own = mask.graph.shape(CALL)?;
        ensure!(
            shape.starts_with(own),
            CALL,
            "the shape {shape:?} doesn't begin with the mask's, {own:?}"
        );
        let joined = self.graph.reshaped(CALL, &[&[mask.len()], &shape[own.len()..]].concat())?;
        compound(CALL, || Expr::of(joined).take(mask.true_places(CALL)?, 0)?.to_array())
    }

    /// Keeps the indices of an axis at which a mask of one axis is true. On axis 0 of a matrix, it picks rows.
    /// It blocks until they are counted.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 2, 3, 4], [2, 2])?;
    /// let (mask, counts) = (Array::from_slice(&queue, &[false, true], [2])?, x.index_axis(0, 0)?);
    /// assert_eq!(x.compress(&mask, -1)?.to_vec()?, [2, 4]);
    /// assert_eq!(x.repeat_each(&counts, -1)?.to_vec()?, [1, 2, 2, 3, 4, 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, if the mask isn't as long, and as [`filter`](Self::filter).
    #[track_caller]
    pub fn compress(&self, mask: impl AsExpr<bool>, axis: impl Axis) -> Result<Array<T>> {
        const CALL: &str = "Array::compress";
        let axis = self.axis_like(CALL, axis, mask.as_expr())?;
        compound(CALL, || self.take(mask.as_expr().true_places(CALL)?, axis)?.to_array())
    }

    /// As [`repeat`](Self::repeat), but with a count for each index of the axis, as
    /// [in the example](Self::compress). It blocks until they are added up.
    ///
    /// # Errors
    /// If there is no such axis, if the counts aren't one axis as long, if one is negative or their sum exceeds
    /// `u32::MAX`, and as [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn repeat_each<I: Integer>(
        &self,
        counts: impl AsExpr<I>,
        axis: impl Axis,
    ) -> Result<Array<T>> {
        const CALL: &str = "Array::repeat_each";
        let counts = counts.as_expr();
        let (axis, narrow) = (self.axis_like(CALL, axis, counts)?, counts.cast::<u32>());
        let fits = counts.ge(I::zero()) & narrow.cast::<I>().eq(counts);
        let message = &["a count must be from 0 to 4294967295, but one is "];
        let narrow =
            Expr::<u32>::of(narrow.graph.requiring(&fits.graph, message, &[&counts.graph]));
        compound(CALL, || {
            let ends = narrow.cumsum()?;
            let len =
                if ends.is_empty() { 0 } else { ends.index_axis(0, -1)?.to_scalar()? as usize };
            if len == 0 {
                return self.slice_axis(axis, ..0)?.to_array();
            }
            // An index comes from as far along as there are runs that have ended by then.
            let endings = Array::from_buffer(&histogram_in_range(&ends, len)?, [len])?;
            self.take(endings.wrapping_cumsum()?, axis)?.to_array()
        })
    }

    /// The axis, if the line has a value for each of its indices.
    fn axis_like<L: Storable>(&self, call: &str, axis: impl Axis, line: &Expr<L>) -> Result<usize> {
        let (shape, own) = (self.graph.shape(call)?, line.graph.shape(call)?);
        let axis = axis_of(call, shape, axis)?;
        let problem = "has not one value for each index of axis";
        ensure!(own == [shape[axis]], call, "the shape {own:?} {problem} {axis} of {shape:?}");
        Ok(axis)
    }
}

impl<T: Element> Expr<T> {
    /// The indices of the elements that aren't 0 or `false`, in row-major order: an array for each axis. It
    /// blocks until they are counted.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let places = ocl::array::Array::from_slice(&queue, &[0, 5, 7, 0], [2, 2])?.nonzero()?;
    /// assert_eq!((places[0].to_vec()?, places[1].to_vec()?), (vec![0, 1], vec![1, 0]));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no axes or over `u32::MAX` elements, and as [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn nonzero(&self) -> Result<Vec<Array<u32>>> {
        const CALL: &str = "Array::nonzero";
        let shape = self.graph.shape(CALL)?;
        ensure!(!shape.is_empty(), CALL, "an array with no axes has no indices");
        compound(CALL, || {
            let places = Expr::of(self.graph.with_number(Op::Ne, 0)).true_places(CALL)?;
            let along = |axis: usize| {
                let step = shape[axis + 1..].iter().product::<usize>();
                (&places / step as u32 % shape[axis] as u32).to_array()
            };
            if shape.len() == 1 { Ok(vec![places]) } else { (0..shape.len()).map(along).collect() }
        })
    }
}

impl Expr<bool> {
    /// The row-major positions at which it is true.
    pub(super) fn true_places(&self, call: &'static str) -> Result<Array<u32>> {
        self.kept(call, compact(index::<u32>(), self)?)
    }

    /// What a compaction by this mask gave, as an array.
    pub(super) fn kept<T: Number>(
        &self,
        call: &'static str,
        kept: Option<Buffer<T>>,
    ) -> Result<Array<T>> {
        match kept {
            Some(kept) => Array::from_buffer(&kept, [kept.len()]),
            None => Array::zeros(self.queue_for(call)?, [0]),
        }
    }
}
