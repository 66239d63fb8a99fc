//! Random orders.

use super::Array;
use crate::array::axes::axis_of;
use crate::array::call::compound;
use crate::array::{Axis, Expr, Storable};
use crate::error::{Result, ensure};
use crate::objects::Queue;

/// Changes a seed, so that the order has nothing to do with the numbers that `uniform` gives for the same one.
const OWN_STREAM: u64 = 0x9e37_79b9_7f4a_7c15;

impl Array<u32> {
    /// The numbers below `len`, in a random order. It is the order of as many random 64-bit keys, so none is
    /// favoured, and a seed gives the same one on every device.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let order = ocl::array::Array::permutation(&queue, 4, 7)?;
    /// assert_eq!(order.sort_axis(0)?.to_vec()?, [0, 1, 2, 3]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `len` exceeds `u32::MAX`, if the device has no 64-bit integers, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn permutation(queue: &Queue, len: usize, seed: u64) -> Result<Array<u32>> {
        const CALL: &str = "Array::permutation";
        ensure!(
            u32::try_from(len).is_ok(),
            CALL,
            "{len} elements exceed the limit of {}",
            u32::MAX
        );
        compound(CALL, || Array::<u64>::uniform(queue, [len], seed ^ OWN_STREAM)?.argsort_axis(0))
    }
}

impl<T: Storable> Expr<T> {
    /// A new array with an axis in the order of the [`permutation`](Array::permutation) for this seed. On axis 0
    /// of a matrix, it moves whole rows. So one seed keeps samples and their labels together.
    ///
    /// # Errors
    /// If there is no such axis, and as [`permutation`](Array::permutation).
    #[track_caller]
    pub fn shuffle_axis(&self, axis: impl Axis, seed: u64) -> Result<Array<T>> {
        const CALL: &str = "Array::shuffle_axis";
        let axis = axis_of(CALL, self.graph.shape(CALL)?, axis)?;
        compound(CALL, || {
            let order = Array::permutation(self.queue_for(CALL)?, self.shape()[axis], seed)?;
            self.take(order, axis)?.to_array()
        })
    }
}
