//! To and from the host arrays of the `ndarray` crate.

use ndarray::{ArrayD, ArrayRef, Dimension};

use super::Array;
use crate::array::{Expr, Storable};
use crate::error::{Error, Result};
use crate::objects::Queue;

impl<T: Storable> Array<T> {
    /// A contiguous copy of a host array or view of any layout.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let host = ndarray::array![[1, 2, 3], [4, 5, 6]];
    /// let x = ocl::array::Array::from_ndarray(&queue, &host.t())?;
    /// assert_eq!(x.to_ndarray()?, host.t().into_dyn());
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has over 16 axes, or memory runs out.
    #[track_caller]
    pub fn from_ndarray<D: Dimension>(queue: &Queue, host: &ArrayRef<T, D>) -> Result<Array<T>> {
        let in_order = host.as_standard_layout();
        Array::from_slice(queue, in_order.as_slice().unwrap_or_default(), host.shape())
    }
}

impl<T: Storable> Expr<T> {
    /// Reads the array, and blocks until it is there. See [an example](crate::array::Array::from_ndarray).
    ///
    /// # Errors
    /// As [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn to_ndarray(&self) -> Result<ArrayD<T>> {
        ArrayD::from_shape_vec(self.shape(), self.to_vec()?)
            .map_err(|error| Error::invalid("Array::to_ndarray", error))
    }
}
