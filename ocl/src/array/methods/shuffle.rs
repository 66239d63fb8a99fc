//! Random orders.

use ocl_macros::kernel;

use super::Array;
use crate::array::axes::axis_of;
use crate::array::call::compound;
use crate::array::ops::sort::sort_by_key;
use crate::array::{Axis, Expr, Storable, index};
use crate::error::Result;
use crate::exec::Launcher;
use crate::objects::Queue;

/// Changes a seed, so that the order has nothing to do with the numbers that `uniform` gives for the same one.
const OWN_STREAM: u64 = 0x9e37_79b9_7f4a_7c15;

/// `order` sorts the keys by their high halves, which are `highs`. The few that tie are put right.
#[kernel]
fn break_ties(
    #[index] at: usize,
    keys: &[u64],
    highs: &[u32],
    order: &[u32],
    #[each] out: &mut u32,
) {
    let (mut start, mut end) = (at, at + 1);
    while start > 0 && highs[start - 1] == highs[at] {
        start -= 1;
    }
    while end < highs.len() && highs[end] == highs[at] {
        end += 1;
    }
    *out = order[at];
    if end - start == 1 {
        return;
    }
    for own in start..end {
        let (key, mut place) = (keys[order[own] as usize], start);
        for other in start..end {
            let rival = keys[order[other] as usize];
            place += (rival < key || rival == key && other < own) as usize;
        }
        if place == at {
            *out = order[own];
        }
    }
}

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
        Launcher::start_on(CALL, queue, |launcher| launcher.check_len(len, u32::MAX.into()))?;
        compound(CALL, || {
            let keys = Array::<u64>::uniform(queue, [len], seed ^ OWN_STREAM)?;
            let out = Array::unwritten(CALL, &keys, &[len])?;
            if len > 0 {
                // Half of each key takes half the passes to sort.
                let highs = (&keys >> 32).cast::<u32>().to_array()?;
                let order = Array::unwritten(CALL, &keys, &[len])?;
                order.assign(index::<u32>())?;
                sort_by_key(&highs.storage()?, &order.storage()?)?;
                break_ties::launch(&keys, &highs, &order, &out)?;
            }
            Ok(out)
        })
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
