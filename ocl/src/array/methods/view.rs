//! Views: other arrays of the same buffer. None copies anything, or calls the driver.

use super::{Array, Slice};
use crate::array::Element;
use crate::array::layout::{check_axis, checked_len};
use crate::error::Result;
use crate::error::ensure;

impl<T: Element> Array<T> {
    /// A view of all the elements, such as for another thread. For a copy, use
    /// [`to_array`](Self::to_array).
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 2], [2])?;
    /// let (shared, before) = (x.view(), x.to_array()?);
    /// x.add_assign(10)?;
    /// assert_eq!((shared.to_vec()?, before.to_vec()?), (vec![11, 12], vec![1, 2]));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// ```compile_fail,E0599
    /// fn copy(x: ocl::array::Array<f32>) { x.clone(); }
    /// ```
    #[must_use]
    pub fn view(&self) -> Array<T> {
        self.with_layout(self.layout.clone())
    }

    /// A view of a range of one axis.
    ///
    /// ```
    /// use ocl::array::{Array, Slice};
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::arange(&queue, 0, 8, 1)?.reshape([2, 4])?;
    /// assert_eq!(x.slice_axis(1, 1..3)?.to_vec()?, [1, 2, 5, 6]);
    /// assert_eq!(x.slice_axis(1, Slice::from(..).step_by(-2))?.to_vec()?, [3, 1, 7, 5]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, the range reaches beyond it, or the step is 0.
    pub fn slice_axis(&self, axis: usize, slice: impl Into<Slice>) -> Result<Array<T>> {
        const CALL: &str = "Array::slice_axis";
        check_axis(CALL, self.shape(), axis)?;
        Ok(self.with_layout(slice.into().of(CALL, &self.layout, axis)?))
    }

    /// A view of the elements with this index on an axis, without that axis. On axis 0 of a matrix, it
    /// is a row.
    ///
    /// # Errors
    /// If there is no such axis or index.
    pub fn index_axis(&self, axis: usize, index: usize) -> Result<Array<T>> {
        const CALL: &str = "Array::index_axis";
        let shape = self.shape();
        check_axis(CALL, shape, axis)?;
        ensure!(
            index < shape[axis],
            CALL,
            "axis {axis} of the shape {shape:?} has no index {index}"
        );
        Ok(self.with_layout(self.layout.at(axis, index)))
    }

    /// A view with the axes in reverse order: the transpose.
    #[must_use]
    pub fn t(&self) -> Array<T> {
        self.with_layout(self.layout.reversed_axes())
    }

    /// A view whose axis `k` is this array's axis `order[k]`.
    ///
    /// # Errors
    /// Unless `order` names each axis once.
    pub fn permuted_axes(&self, order: impl AsRef<[usize]>) -> Result<Array<T>> {
        Ok(self.with_layout(self.layout.permuted("Array::permuted_axes", order.as_ref())?))
    }

    /// A view of the same elements in the same row-major order, with another shape.
    ///
    /// # Errors
    /// If the shape has another number of elements, or would need a copy, as flattening a transpose
    /// does. Any shape of the same size suits the result of [`to_array`](Self::to_array).
    pub fn reshape(&self, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        Ok(self.with_layout(self.layout.reshaped("Array::reshape", shape.as_ref())?))
    }

    /// A view with a new axis of length 1, which has the number `axis`.
    ///
    /// # Errors
    /// If `axis` exceeds the number of axes, or there are 16 already.
    pub fn insert_axis(&self, axis: usize) -> Result<Array<T>> {
        const CALL: &str = "Array::insert_axis";
        let shape = self.shape();
        ensure!(axis <= shape.len(), CALL, "the shape {shape:?} has no place for an axis {axis}");
        let layout = self.layout.with_axis(axis);
        checked_len(CALL, layout.shape())?;
        Ok(self.with_layout(layout))
    }

    /// A view that is [stretched](Array#broadcasting) to a shape. It can't be assigned to if it repeats
    /// elements.
    ///
    /// # Errors
    /// If the array can't be stretched to that shape.
    pub fn broadcast(&self, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        const CALL: &str = "Array::broadcast";
        let shape = shape.as_ref();
        checked_len(CALL, shape)?;
        Ok(self.with_layout(self.layout.broadcast(CALL, shape)?))
    }
}
