//! Medians and other quantiles.

use super::Array;
use super::reduce::without;
use crate::array::axes::axes_of;
use crate::array::call::compound;
use crate::array::expr::Graph;
use crate::array::{Axes, Expr, Float};
use crate::error::{Result, ensure};

/// If there is a NaN among the elements, or there are none, the result is NaN.
impl<T: Float> Expr<T> {
    /// The value that lies the fraction `q` of the way through the sorted elements, as an array with no axes.
    /// Between two elements it follows a straight line, as NumPy's does by default.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[9.0f32, 1.0, 3.0, 2.0], [2, 2])?;
    /// assert_eq!(x.median()?.to_scalar()?, 2.5);
    /// assert_eq!(x.quantile_axis(-1, 0.25)?.to_vec()?, [3.0, 2.25]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless `q` is from 0 to 1, and as [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn quantile(&self, q: f64) -> Result<Array<T>> {
        self.quantile_for("Array::quantile", Vec::from_iter(0..self.ndim()), q)
    }

    /// As [`quantile`](Self::quantile), but only along some axes, which the result lacks.
    ///
    /// # Errors
    /// If there is no such axis, and as [`quantile`](Self::quantile).
    #[track_caller]
    pub fn quantile_axis(&self, axes: impl Axes, q: f64) -> Result<Array<T>> {
        self.quantile_for("Array::quantile_axis", axes, q)
    }

    /// The middle element, or the mean of the two in the middle: the [`quantile`](Self::quantile) 0.5.
    ///
    /// # Errors
    /// As [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn median(&self) -> Result<Array<T>> {
        self.quantile_for("Array::median", Vec::from_iter(0..self.ndim()), 0.5)
    }

    /// As [`median`](Self::median), but only along some axes, which the result lacks.
    ///
    /// # Errors
    /// As [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn median_axis(&self, axes: impl Axes) -> Result<Array<T>> {
        self.quantile_for("Array::median_axis", axes, 0.5)
    }

    #[track_caller]
    fn quantile_for(&self, call: &'static str, axes: impl Axes, q: f64) -> Result<Array<T>> {
        let axes = axes_of(call, self.graph.shape(call)?, &axes)?;
        ensure!((0.0..=1.0).contains(&q), call, "`q` is {q}, but must be from 0 to 1");
        let real = |value: f64| Expr::<T>::of(Graph::real(T::C_TYPE, value));
        compound(call, || {
            let (values, axis) = self.lines(call, &axes)?;
            if values.is_empty() {
                let none = real(f64::NAN).broadcast(without(values.shape(), &[axis]))?;
                return none.evaluated_beside(call, &values);
            }
            let place = q * (values.shape()[axis] - 1) as f64;
            let (ranks, part) =
                ([place.floor(), place.ceil()].map(|it| it as usize), place.fract());
            let [low, high, last] = values.ranked(call, axis, ranks)?;
            // Starting from the nearer one rounds less.
            let (near, step) = if part < 0.5 { (&low, part) } else { (&high, part - 1.0) };
            let gap = &high - &low;
            // An infinite gap is no reason for NaN.
            let weighed = &low * real(1.0 - part) + &high * real(part);
            let between = gap.is_finite().select(near + &gap * real(step), weighed);
            last.is_nan().select(&last, low.eq(&high).select(&low, between)).to_array()
        })
    }
}
