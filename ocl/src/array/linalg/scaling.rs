//! Bringing numbers near 1 without rounding them, by dividing them by a power of two: their *unit*.

use ocl_macros::function;

use super::{Array, Expr};
use crate::array::{Axes, Real};
use crate::error::Result;
use crate::lang::Float;

/// The unit of numbers whose greatest magnitude is `size`. It is NaN unless that is finite.
#[function]
pub(super) fn unit_near<T: Float>(size: T) -> T {
    if !size.is_finite() {
        T::NAN
    } else if size == T::ZERO {
        T::ONE
    } else {
        size.clamp(T::MIN_POSITIVE, T::MIN_POSITIVE.recip()).log2().floor().exp2()
    }
}

/// The greater of `size` and the magnitude of `value`, or NaN if either is.
#[function]
pub(super) fn widened<T: Float>(size: T, value: T) -> T {
    if value.is_nan() || value.abs() > size { value.abs() } else { size }
}

/// The unit of each line along these axes, which aren't empty.
pub(super) fn units_along<T: Real>(x: &Expr<T>, axes: impl Axes) -> Result<Array<T>> {
    unit_near::<T>::map(x.abs().max_axis(axes)?).to_array()
}

/// For comparing it on the host.
pub(super) fn wide<T: Real>(value: T) -> f64 {
    crate::lang::Number::from_number(value)
}
