//! Reading elements by their indices.

use super::Array;
use crate::array::axes::axis_of;
use crate::array::call::compound;
use crate::array::element::{is_signed, unsigned};
use crate::array::expr::Graph;
use crate::array::ops::sort::argsort;
use crate::array::{Axis, Expr, Integer, IntoExpr, Number, Storable};
use crate::error::{Result, ensure};
use crate::internal::Scalar;
use crate::lang::ir::Op;

impl<T: Storable> Expr<T> {
    /// The elements with these indices along an axis, which is replaced by the axes of `indices`. On axis 0
    /// of a matrix, it picks rows. A negative index counts from the end. It is part of the expression, so
    /// nothing is stored.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 2, 3, 4, 5, 6], [3, 2])?;
    /// let rows = Array::from_slice(&queue, &[-1, 0], [2])?;
    /// assert_eq!(x.take(&rows, 0)?.to_vec()?, [5, 6, 1, 2]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, or there would be too many. If an index is out of range,
    /// [reading the result fails](crate::algo#failures-on-the-device).
    pub fn take<I: Integer>(&self, indices: impl IntoExpr<I>, axis: impl Axis) -> Result<Expr<T>> {
        const CALL: &str = "Array::take";
        let (shape, indices) = (self.graph.shape(CALL)?, indices.into_expr().graph);
        let (axis, own) = (axis_of(CALL, shape, axis)?, indices.shape(CALL)?);
        let (before, after) = (&shape[..axis], &shape[axis + 1..]);
        // The axis goes where the last of the indices' will be.
        let room = vec![1; own.len().saturating_sub(1)];
        let source = self.graph.reshaped(CALL, &[before, &room, &shape[axis..]].concat())?;
        let indices = indices.reshaped(CALL, &[own, &vec![1; after.len()]].concat())?;
        let taken = picked(CALL, &source, axis + room.len(), indices)?;
        taken.reshaped(CALL, &[before, own, after].concat()).map(Expr::of)
    }

    /// For each of the `indices`, the element with that index along an axis, and the same indices as it on
    /// the others. Those are [stretched](Array#broadcasting) to fit. Otherwise it is as [`take`](Self::take).
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let scores = Array::from_slice(&queue, &[0.1f32, 0.9, 0.7, 0.3], [2, 2])?;
    /// let labels = Array::from_slice(&queue, &[1u8, 0], [2, 1])?;
    /// assert_eq!(scores.take_along_axis(&labels, -1)?.to_vec()?, [0.9, 0.7]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the indices have another number of axes or don't fit, and as [`take`](Self::take).
    pub fn take_along_axis<I: Integer>(
        &self,
        indices: impl IntoExpr<I>,
        axis: impl Axis,
    ) -> Result<Expr<T>> {
        const CALL: &str = "Array::take_along_axis";
        let (shape, indices) = (self.graph.shape(CALL)?, indices.into_expr().graph);
        let (axis, own) = (axis_of(CALL, shape, axis)?, indices.shape(CALL)?);
        let fits = |k: usize| k == axis || own[k] == shape[k] || own[k] == 1 || shape[k] == 1;
        ensure!(
            own.len() == shape.len() && (0..own.len()).all(fits),
            CALL,
            "indices of the shape {own:?} don't fit the shape {shape:?} along axis {axis}"
        );
        picked(CALL, &self.graph, axis, indices.reshaped(CALL, own)?).map(Expr::of)
    }

    /// A new array with the first axis in the order in which [`sort`](crate::algo::sort) would put the keys.
    /// It moves whole rows, or structs. Equal keys keep their order.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 9, 2, 7], [2, 2])?;
    /// assert_eq!(x.sort_by_key(x.index_axis(1, 1)?)?.to_vec()?, [2, 7, 1, 9]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the keys have one axis, as long as the first here, and as [`sort`](crate::algo::sort).
    #[track_caller]
    pub fn sort_by_key<K: Number>(&self, keys: impl IntoExpr<K>) -> Result<Array<T>> {
        const CALL: &str = "Array::sort_by_key";
        let keys = keys.into_expr();
        let (shape, own) = (self.graph.shape(CALL)?, keys.graph.shape(CALL)?);
        ensure!(
            shape.get(..1) == Some(own),
            CALL,
            "keys of the shape {own:?} don't suit the first axis of {shape:?}"
        );
        compound(CALL, || match self.is_empty() {
            true => self.to_array(),
            false => self.take(&argsort(keys)?, 0)?.to_array(),
        })
    }
}

/// As [`Graph::picked`], for a user's indices.
fn picked(call: &str, source: &Graph, axis: usize, indices: Graph) -> Result<Graph> {
    let (len, ty) = (source.shape(call)?[axis], indices.scalar());
    let wide = match (ty.size_bytes() == 8 || i32::try_from(len).is_err(), is_signed(ty)) {
        (true, true) => Scalar::Long,
        (true, false) => Scalar::Ulong,
        (false, true) => Scalar::Int,
        (false, false) => Scalar::Uint,
    };
    let mut index = indices.clone().cast(wide);
    if is_signed(ty) {
        index =
            index.with_number(Op::Lt, 0).select(&index.with_number(Op::Add, len as i128), &index);
    }
    // Without its sign, an index that is still negative is beyond any length.
    let index = index.cast(unsigned(wide.size_bytes()));
    let len = Graph::whole(index.scalar(), len as i128);
    let is_inside = index.with(Op::Lt, &len);
    let taken =
        source.picked(call, axis, &is_inside.select(&index, &Graph::whole(index.scalar(), 0)))?;
    let message = &["the index ", " is out of range for an axis of length "];
    Ok(taken.requiring(&is_inside, message, &[&indices, &len]))
}
