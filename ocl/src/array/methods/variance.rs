//! Variances and standard deviations, in one pass over the elements.

use super::Array;
use super::reduce::{Kind, run};
use crate::array::axes::axes_of;
use crate::array::{Axes, Expr, Float};
use crate::error::{Result, ensure};

/// `ddof` is subtracted from the number of elements, before the sum of their squared distances from the mean
/// is divided by it: 0 for a whole population, and 1 for a sample. If nothing is left, the result is NaN.
/// The result is as accurate however far from 0 the elements lie.
impl<T: Float> Expr<T> {
    /// The variance of all elements, as an array with no axes.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1e6f32, 1e6 + 2.0, 5.0, 11.0], [2, 2])?;
    /// assert_eq!(x.var_axis(-1, 0.0)?.to_vec()?, [1.0, 9.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `ddof` is negative, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn var(&self, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::var", Vec::from_iter(0..self.ndim()), ddof, false)
    }

    /// As [`var`](Self::var), but only along some axes. It fails if there is no such axis.
    #[track_caller]
    pub fn var_axis(&self, axes: impl Axes, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::var_axis", axes, ddof, false)
    }

    /// The standard deviation, which is the square root of [`var`](Self::var). It fails as that does.
    #[track_caller]
    pub fn std(&self, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::std", Vec::from_iter(0..self.ndim()), ddof, true)
    }

    /// As [`std`](Self::std), but only along some axes. It fails if there is no such axis.
    /// See [an example](Self::var).
    #[track_caller]
    pub fn std_axis(&self, axes: impl Axes, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::std_axis", axes, ddof, true)
    }

    #[track_caller]
    fn spread(
        &self,
        call: &'static str,
        axes: impl Axes,
        ddof: f64,
        is_root: bool,
    ) -> Result<Array<T>> {
        let axes = axes_of(call, self.graph.shape(call)?, &axes)?;
        ensure!(ddof >= 0.0, call, "`ddof` is {ddof}, but must be 0 or more");
        run(call, Kind::Spread { ddof, is_root }, self, Some(&axes))
    }
}
