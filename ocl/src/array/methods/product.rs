//! Products of elements.

use ocl_macros::function;

use super::numeric::Total;
use super::{Array, Operator};
use crate::array::call::compound;
use crate::array::element::sealed::{Computed, Typed};
use crate::array::{Element, Expr, Number, Storable};
use crate::error::Result;
use crate::lang::{self, Data};

#[function]
fn times<T: lang::Number>(a: T, b: T) -> T {
    a * b
}

/// The product or the running products, where `F` multiplies.
#[track_caller]
pub(super) fn by<T: Storable + Data, F: Operator<T>>(
    call: &'static str,
    total: Total,
    (one, factors): (T, &Expr<T>),
    axes: Option<&[usize]>,
) -> Result<Array<T>> {
    let all = Vec::from_iter(0..factors.ndim());
    match total {
        Total::RunningProducts => factors.scan_for::<F>(call, one, axes.unwrap_or(&all)),
        _ => factors.reduce_for::<F>(call, one, axes.unwrap_or(&all), false),
    }
}

fn wrapping<T: Number + lang::Number>(
    call: &'static str,
    total: Total,
    factors: Expr<T>,
    axes: Option<&[usize]>,
) -> Result<Array<T>> {
    by::<T, times<T>>(call, total, (T::ONE, &factors), axes)
}

/// Those of integers fail if they don't fit.
#[track_caller]
pub(super) fn exactly<T: Element>(
    call: &'static str,
    total: Total,
    factors: &Expr<T>,
    axes: Option<&[usize]>,
) -> Result<Array<T::Sum>> {
    compound(call, || {
        let wrapped =
            wrapping(call, total, factors.cast::<<T::Sum as Computed>::InKernels>(), axes)?;
        let exact = wrapped.cast::<T::Sum>();
        if !T::Sum::C_TYPE.is_integer() {
            return exact.evaluated(call);
        }
        // At most 64 factors of a product that fits are beyond 1, so floats come close to it. One that
        // has wrapped is off by half or more. They give NaN only for an overflow times 0.
        let near = wrapping(call, total, factors.cast::<f32>(), axes)?;
        let fits =
            (exact.cast::<f32>() / &near - 1.0).abs().lt(0.01) | near.eq(0.0) | near.is_nan();
        let message = &["a product of about ", " doesn't fit its type"];
        Expr::of(exact.graph.requiring(&fits.graph, message, &[&near.graph])).to_array()
    })
}
