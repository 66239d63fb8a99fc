//! The sizes of vectors and matrices.

use super::batch::split;
use super::scaling::unit_near;
#[cfg(feature = "faer")]
use super::spectral::singular_values;
use super::{Array, Expr};
use crate::array::axes::axes_of;
use crate::array::call::compound;
use crate::array::{AsExpr, Axes, Real};
use crate::error::{Result, ensure};

/// A measure of a matrix's size, for [`matrix_norm`].
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// use ocl::array::{Array, linalg};
///
/// let a = Array::from_slice(&queue, &[1.0f32, -2.0, 3.0, 4.0], [2, 2])?;
/// assert_eq!(linalg::matrix_norm(&a, linalg::Norm::Infinity)?.to_scalar()?, 7.0);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Norm {
    /// The square root of the sum of the squares.
    Frobenius,
    /// The greatest sum of a column's magnitudes.
    One,
    /// The least sum of a column's magnitudes.
    MinusOne,
    /// The greatest sum of a row's magnitudes.
    Infinity,
    /// The least sum of a row's magnitudes.
    MinusInfinity,
    /// The spectral norm: the greatest [singular value](super::svdvals).
    #[cfg(feature = "faer")]
    Two,
    /// The least [singular value](super::svdvals).
    #[cfg(feature = "faer")]
    MinusTwo,
    /// The sum of the [singular values](super::svdvals).
    #[cfg(feature = "faer")]
    Nuclear,
}

/// The `p`-norm of all the elements, as an array with no axes: the `p`-th root of the sum of the magnitudes'
/// `p`-th powers. So for 2, it is the usual length. It overflows only if the result does.
///
/// For [`f64::INFINITY`] it is the greatest magnitude, and for its negative, the least. For 0 it is the number
/// of elements that aren't 0. For complex numbers, pass their `abs()`.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let x = Array::from_slice(&queue, &[3.0f32, -4.0, 0.0, 12.0], [2, 2])?;
/// assert_eq!(format!("{:.2}", linalg::vector_norm(&x, 2.0)?), "13.00");
/// assert_eq!(linalg::vector_norm_axis(&x, -1, 1.0)?.to_vec()?, [7.0, 12.0]);
/// assert_eq!(linalg::matrix_norm(&x, linalg::Norm::One)?.to_scalar()?, 16.0);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `p` is NaN, or is negative and there is no element; and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn vector_norm<T: Real>(x: impl AsExpr<T>, p: f64) -> Result<Array<T>> {
    const CALL: &str = "linalg::vector_norm";
    let x = x.as_expr();
    compound(CALL, || norm(CALL, x, Vec::from_iter(0..x.ndim()), p))
}

/// As [`vector_norm`], but only along some axes, which the result lacks.
///
/// # Errors
/// If there is no such axis, and as [`vector_norm`].
#[track_caller]
pub fn vector_norm_axis<T: Real>(x: impl AsExpr<T>, axes: impl Axes, p: f64) -> Result<Array<T>> {
    const CALL: &str = "linalg::vector_norm_axis";
    compound(CALL, || norm(CALL, x.as_expr(), axes, p))
}

/// A norm of each matrix, as [in the example](vector_norm).
///
/// # Errors
/// If there are fewer than two axes, or nothing to take the least of; for singular values, as `svdvals`; and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn matrix_norm<T: Real>(a: impl AsExpr<T>, kind: Norm) -> Result<Array<T>> {
    const CALL: &str = "linalg::matrix_norm";
    let a = a.as_expr();
    split(CALL, a)?;
    compound(CALL, || {
        let (values, p) = match kind {
            Norm::Frobenius => return norm(CALL, a, [-2, -1], 2.0),
            Norm::One => (a.abs().sum_axis(-2)?, f64::INFINITY),
            Norm::MinusOne => (a.abs().sum_axis(-2)?, f64::NEG_INFINITY),
            Norm::Infinity => (a.abs().sum_axis(-1)?, f64::INFINITY),
            Norm::MinusInfinity => (a.abs().sum_axis(-1)?, f64::NEG_INFINITY),
            #[cfg(feature = "faer")]
            Norm::Two => (singular_values(CALL, a)?, f64::INFINITY),
            #[cfg(feature = "faer")]
            Norm::MinusTwo => (singular_values(CALL, a)?, f64::NEG_INFINITY),
            #[cfg(feature = "faer")]
            Norm::Nuclear => (singular_values(CALL, a)?, 1.0),
        };
        norm(CALL, &values, -1, p)
    })
}

fn norm<T: Real>(call: &str, x: &Expr<T>, axes: impl Axes, p: f64) -> Result<Array<T>> {
    let (shape, sizes) = (x.graph.shape(call)?, x.abs());
    let axes = axes_of(call, shape, &axes)?;
    let is_empty = axes.iter().any(|&axis| shape[axis] == 0);
    ensure!(!p.is_nan(), call, "`p` is NaN");
    ensure!(p >= 0.0 || !is_empty, call, "the shape {shape:?} has no least element");
    if is_empty || p == 1.0 {
        return sizes.sum_axis(axes);
    }
    if p == 0.0 {
        return x.ne(T::ZERO).cast::<T>().sum_axis(axes);
    }
    let extreme = if p > 0.0 { sizes.max_axis(&axes)? } else { sizes.min_axis(&axes)? };
    if p.is_infinite() {
        return Ok(extreme);
    }
    // The powers are taken of ratios near 1. An extreme of 0 or an infinity is the result itself.
    let scale = if p == 2.0 { unit_near::<T>::map(&extreme).to_array()? } else { extreme.view() };
    let kept = (0..shape.len()).map(|axis| if axes.contains(&axis) { 1 } else { shape[axis] });
    let ratios = sizes / scale.reshape(Vec::from_iter(kept))?;
    let sum = |terms: Expr<T>| terms.sum_axis(&axes);
    let (power, inverse) = (T::from_number(p), T::from_number(p.recip()));
    let norm = if p == 2.0 {
        sum(ratios.square())?.sqrt() * scale
    } else if p.abs() < 1.0 {
        // The root alone could overflow.
        (sum(ratios.powf(power))?.log2() * inverse + scale.log2()).exp2()
    } else {
        sum(ratios.powf(power))?.powf(inverse) * scale
    };
    (extreme.is_finite() & extreme.ne(T::ZERO)).select(norm, &extreme).to_array()
}
