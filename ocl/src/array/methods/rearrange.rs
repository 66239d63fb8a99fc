//! Shifting and repeating elements. It is all part of an expression, so nothing is stored.

use crate::array::axes::axis_of;
use crate::array::call::compound;
use crate::array::expr::Graph;
use crate::array::layout::checked_len;
use crate::array::{Axis, Expr, Number, Storable};
use crate::error::Result;
use crate::lang::ir::Op;

impl<T: Storable> Expr<T> {
    /// With an axis of `len` indices. `source` turns those into the present ones. They are signed, and have
    /// room for four times either length.
    pub(super) fn mapping_axis(
        &self,
        call: &str,
        [axis, len]: [usize; 2],
        source: impl FnOnce(Graph) -> Graph,
    ) -> Result<Expr<T>> {
        let mut shape = self.graph.shape(call)?.to_vec();
        let longest = std::mem::replace(&mut shape[axis], len).max(len);
        checked_len(call, &shape)?;
        let indices = Graph::coordinates(len, shape.len() - 1 - axis, longest);
        self.graph.picked(call, axis, &source(indices)).map(Expr::of)
    }

    /// Shifts the elements toward the end of an axis, or if `by` is negative, toward its start. Those that
    /// fall off come back at the other end.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 2, 3], [3])?;
    /// assert_eq!(x.roll(1, 0)?.to_vec()?, [3, 1, 2]);
    /// assert_eq!(x.repeat(2, 0)?.to_vec()?, [1, 1, 2, 2, 3, 3]);
    /// assert_eq!(x.tile([2])?.to_vec()?, [1, 2, 3, 1, 2, 3]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis.
    pub fn roll(&self, by: isize, axis: impl Axis) -> Result<Expr<T>> {
        const CALL: &str = "Array::roll";
        let axis = axis_of(CALL, self.graph.shape(CALL)?, axis)?;
        let len = self.shape()[axis];
        self.mapping_axis(CALL, [axis, len], |index| {
            let source = index.with_number(Op::Sub, (by as i128).rem_euclid(len.max(1) as i128));
            source.with_number(Op::Lt, 0).select(&source.with_number(Op::Add, len as i128), &source)
        })
    }

    /// Has each index of an axis `count` times in a row, as [in the example](Self::roll).
    ///
    /// # Errors
    /// If there is no such axis, or there would be too many elements.
    pub fn repeat(&self, count: usize, axis: impl Axis) -> Result<Expr<T>> {
        const CALL: &str = "Array::repeat";
        let axis = axis_of(CALL, self.graph.shape(CALL)?, axis)?;
        let len = self.shape()[axis].saturating_mul(count);
        self.mapping_axis(CALL, [axis, len], |index| {
            index.with_number(Op::Div, count.min(len).max(1) as i128)
        })
    }

    /// Has the whole so many times along each axis, as [in the example](Self::roll). The counts and the
    /// shape are lined up at their ends, and the shorter gets ones in front.
    ///
    /// # Errors
    /// If there would be too many axes or elements.
    pub fn tile(&self, counts: impl AsRef<[usize]>) -> Result<Expr<T>> {
        const CALL: &str = "Array::tile";
        let (counts, shape) = (counts.as_ref(), self.graph.shape(CALL)?);
        let shape = [&vec![1; counts.len().saturating_sub(shape.len())], shape].concat();
        let mut tiled = Expr::of(self.graph.reshaped(CALL, &shape)?);
        for (axis, &count) in (0..shape.len()).rev().zip(counts.iter().rev()) {
            if count != 1 {
                let wrap = |index: Graph| index.with_number(Op::Rem, shape[axis].max(1) as i128);
                tiled =
                    tiled.mapping_axis(CALL, [axis, shape[axis].saturating_mul(count)], wrap)?;
            }
        }
        Ok(tiled)
    }
}

impl<T: Number> Expr<T> {
    /// Each element along an axis, less the one before it, and that `n` times over. Each time the axis gets
    /// shorter by one, and each time but the last the differences are stored.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 4, 9, 16], [4])?;
    /// assert_eq!(x.diff(1, 0)?.to_vec()?, [3, 5, 7]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn diff(&self, n: usize, axis: impl Axis) -> Result<Expr<T>> {
        const CALL: &str = "Array::diff";
        let axis = axis_of(CALL, self.graph.shape(CALL)?, axis)?;
        compound(CALL, || {
            let mut values = self.clone();
            for time in 0..n.min(self.shape()[axis]) {
                if time > 0 {
                    values = values.to_array()?.into();
                }
                let last = values.shape()[axis] - 1;
                values = values.slice_axis(axis, 1..)? - values.slice_axis(axis, ..last)?;
            }
            Ok(values)
        })
    }
}
