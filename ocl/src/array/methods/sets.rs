//! Distinct values, and searches among sorted ones.

use super::Array;
use crate::array::call::compound;
use crate::array::ops::compact::compact;
use crate::array::ops::scatter::scatter;
use crate::array::ops::search::{searchsorted, searchsorted_right, searchsorted_unchecked};
use crate::array::{Expr, IntoExpr, Number, index};
use crate::error::{Result, ensure};
use crate::objects::Buffer;

/// What [`Expr::unique_all`] finds. See [an example](Expr::unique_values).
#[derive(Debug)]
#[non_exhaustive]
pub struct Unique<T: Number> {
    /// The distinct values, in ascending order.
    pub values: Array<T>,
    /// The row-major position at which each first occurs.
    pub indices: Array<u32>,
    /// For each element, its index among the `values`. It has the elements' shape.
    pub inverse_indices: Array<u32>,
    /// How often each value occurs.
    pub counts: Array<u32>,
}

/// These take the elements of any shape, and block until the distinct ones are counted. Elements are equal as
/// with `==`: each NaN is distinct, and comes last, and of 0.0 and -0.0 the first is kept.
impl<T: Number> Expr<T> {
    /// The distinct values, in ascending order.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[7, -1, 7, 3], [2, 2])?;
    /// assert_eq!(x.unique_values()?.to_vec()?, [-1, 3, 7]);
    /// let all = x.unique_all()?;
    /// assert_eq!((all.indices.to_vec()?, all.counts.to_vec()?), (vec![1, 3, 0], vec![1, 1, 2]));
    /// assert_eq!(all.inverse_indices.to_vec()?, [2, 0, 2, 1]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are over `u32::MAX` elements, and as [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn unique_values(&self) -> Result<Array<T>> {
        const CALL: &str = "Array::unique_values";
        compound(CALL, || Runs::of(self.sorted_flat(CALL)?)?.values(CALL))
    }

    /// The [distinct values](Self::unique_values), and how often each occurs.
    ///
    /// # Errors
    /// As [`unique_values`](Self::unique_values).
    #[track_caller]
    pub fn unique_counts(&self) -> Result<(Array<T>, Array<u32>)> {
        const CALL: &str = "Array::unique_counts";
        compound(CALL, || {
            let runs = Runs::of(self.sorted_flat(CALL)?)?;
            Ok((runs.values(CALL)?, runs.lens(&runs.is_first.true_places(CALL)?)?))
        })
    }

    /// The [distinct values](Self::unique_values), and for each element its index among them.
    ///
    /// # Errors
    /// As [`unique_values`](Self::unique_values).
    #[track_caller]
    pub fn unique_inverse(&self) -> Result<(Array<T>, Array<u32>)> {
        const CALL: &str = "Array::unique_inverse";
        compound(CALL, || {
            let (sorted, places) = self.ascending(CALL)?;
            let runs = Runs::of(sorted)?;
            Ok((runs.values(CALL)?, runs.numbers(CALL, &places)?.reshape(self.shape())?))
        })
    }

    /// The [distinct values](Self::unique_values), where each occurs, and how often.
    ///
    /// # Errors
    /// As [`unique_values`](Self::unique_values).
    #[track_caller]
    pub fn unique_all(&self) -> Result<Unique<T>> {
        const CALL: &str = "Array::unique_all";
        compound(CALL, || {
            let (sorted, places) = self.ascending(CALL)?;
            let runs = Runs::of(sorted)?;
            let starts = runs.is_first.true_places(CALL)?;
            Ok(Unique {
                values: runs.sorted.take(&starts, 0)?.to_array()?,
                indices: places.take(&starts, 0)?.to_array()?,
                inverse_indices: runs.numbers(CALL, &places)?.reshape(self.shape())?,
                counts: runs.lens(&starts)?,
            })
        })
    }
}

impl<T: Number> Expr<T> {
    /// Whether each element equals any of the `members`, which may have any shape. NaN equals nothing.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 5, 2], [3])?;
    /// assert_eq!(x.isin(Array::from_slice(&queue, &[2, 1], [2])?)?.to_vec()?, [true, false, true]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are over `u32::MAX` members, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn isin(&self, members: impl IntoExpr<T>) -> Result<Array<bool>> {
        const CALL: &str = "Array::isin";
        compound(CALL, || {
            let values = self.evaluated(CALL)?;
            let sorted = members.into_expr().evaluated_beside(CALL, &values)?.sorted_flat(CALL)?;
            if values.is_empty() || sorted.is_empty() {
                return Array::zeros(values.queue(), values.shape());
            }
            let places =
                Array::from_buffer(&searchsorted_unchecked(&sorted, &values)?, values.shape())?;
            values.eq(sorted.take(places.min(sorted.len() as u32 - 1), 0)?).to_array()
        })
    }

    /// For each of the `values`, how many elements of this ascending line are less. That is the first index at
    /// which the value could be inserted, keeping the order. The result has the shape of the `values`.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let edges = Array::from_slice(&queue, &[10, 20, 30], [3])?;
    /// let x = Array::from_slice(&queue, &[5, 20, 25, 99], [2, 2])?;
    /// assert_eq!(edges.searchsorted(&x)?.to_vec()?, [0, 1, 2, 3]);
    /// assert_eq!(edges.searchsorted_right(&x)?.to_vec()?, [0, 2, 2, 3]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless this has one axis, of up to `u32::MAX` elements, and as [any algorithm](crate::algo#errors). If it
    /// doesn't ascend as after [`sort_axis`](Self::sort_axis),
    /// [reading the result fails](crate::algo#failures-on-the-device).
    #[track_caller]
    pub fn searchsorted(&self, values: impl IntoExpr<T>) -> Result<Array<u32>> {
        self.search("Array::searchsorted", values.into_expr(), searchsorted)
    }

    /// As [`searchsorted`](Self::searchsorted), but counts the equal elements too, and so gives the last index.
    ///
    /// # Errors
    /// As [`searchsorted`](Self::searchsorted).
    #[track_caller]
    pub fn searchsorted_right(&self, values: impl IntoExpr<T>) -> Result<Array<u32>> {
        self.search("Array::searchsorted_right", values.into_expr(), searchsorted_right)
    }

    #[track_caller]
    fn search(
        &self,
        call: &'static str,
        values: Expr<T>,
        flat: fn(Array<T>, Array<T>) -> Result<Buffer<u32>>,
    ) -> Result<Array<u32>> {
        let shape = self.graph.shape(call)?;
        ensure!(shape.len() == 1, call, "the shape {shape:?} has not just one axis");
        compound(call, || {
            let sorted = self.evaluated(call)?;
            let values = values.evaluated_beside(call, &sorted)?;
            match values.is_empty() {
                true => Array::unwritten(call, &sorted, values.shape()),
                false => Array::from_buffer(&flat(sorted, values.view())?, values.shape()),
            }
        })
    }

    /// All the elements in ascending order.
    fn sorted_flat(&self, call: &'static str) -> Result<Array<T>> {
        self.contiguous(call)?.reshape([self.len()])?.sort_axis(0)
    }
}

/// The runs of equal elements in a sorted line.
struct Runs<T> {
    sorted: Array<T>,
    is_first: Expr<bool>,
}

impl<T: Number> Runs<T> {
    fn of(sorted: Array<T>) -> Result<Runs<T>> {
        Ok(Runs { is_first: sorted.ne(sorted.roll(1, 0)?) | index::<u32>().eq(0), sorted })
    }

    fn values(&self, call: &'static str) -> Result<Array<T>> {
        self.is_first.kept(call, compact(&self.sorted, &self.is_first)?)
    }

    fn lens(&self, starts: &Array<u32>) -> Result<Array<u32>> {
        let next = starts.roll(-1, 0)?;
        (next.eq(0).select(self.sorted.len() as u32, &next) - starts).to_array()
    }

    /// The number of each element's run, at the place that the element had before the sort.
    fn numbers(&self, call: &'static str, places: &Array<u32>) -> Result<Array<u32>> {
        let numbers = Array::unwritten(call, places, places.shape())?;
        if !numbers.is_empty() {
            scatter(
                self.is_first.cast::<u32>().wrapping_cumsum()? - 1,
                places,
                &numbers.storage()?,
            )?;
        }
        Ok(numbers)
    }
}
