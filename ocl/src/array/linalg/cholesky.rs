//! Cholesky's factorisation.

use ocl_macros::kernel;

use super::Array;
use super::batch::{Batch, block, check_square, sizes, transposed};
use super::groups;
use super::target::Target;
use super::triangle::{Diagonal, Part, solve_lower, subtract_product};
use crate::array::call::compound;
use crate::array::{AsExpr, Real};
use crate::error::Result;
use crate::lang::{Float, View};

/// The lower triangular `l` whose product with its own transpose is `a`. It blocks.
///
/// `a` is taken to be symmetric, and only its lower triangle is read. It must be *positive definite*: all its
/// eigenvalues are above 0, as those of a covariance matrix usually are.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let a = Array::from_slice(&queue, &[4.0f32, 2.0, 2.0, 10.0], [2, 2])?;
/// assert_eq!(format!("{:.1}", linalg::cholesky(&a)?), "[[2.0, 0.0],\n [1.0, 3.0]]");
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If a matrix isn't square, isn't positive definite, or has NaN or an infinity; and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn cholesky<T: Real>(a: impl AsExpr<T>) -> Result<Array<T>> {
    const CALL: &str = "linalg::cholesky";
    check_square(CALL, a.as_expr())?;
    compound(CALL, || {
        let (batch, a) = Batch::of(CALL, a.as_expr())?;
        let lower = factor(&Target::of(CALL, &a)?, &a)?;
        // Less than this is what rounding leaves of a 0.
        let least = a.diagonal(0)?.abs() * (T::EPSILON * T::from_number(4));
        let is_definite = lower.diagonal(0)?.square().gt(least).all_axis(1)?.to_vec()?;
        batch.refuse(is_definite.into_iter().map(|it| !it), "is not positive definite")?;
        batch.restore(&lower)
    })
}

/// Where the matrix turns out not to be positive definite, the diagonal gets a 0.
#[kernel]
fn cholesky_whole<T: Float>(#[index] matrix: usize, a: View<T, 3>, #[each] lower: &mut [T]) {
    let [_, side, _] = a.shape();
    for row in 0..side {
        for column in 0..row + 1 {
            let mut value = a[[matrix, row, column]];
            for earlier in 0..column {
                value -= lower[row * side + earlier] * lower[column * side + earlier];
            }
            lower[column * side + row] = T::ZERO;
            lower[row * side + column] = if column < row {
                value / lower[column * side + column]
            } else {
                value.max(T::ZERO).sqrt()
            };
        }
    }
}

fn factor<T: Real>(target: &Target, a: &Array<T>) -> Result<Array<T>> {
    let lower = target.unwritten(a.shape())?;
    if groups::cholesky_in_teams(target, a, &lower)? {
        return Ok(lower);
    }
    if let Some(lower) = factor_alone(target, a)? {
        return Ok(lower);
    }
    lower.assign(a)?;
    factor_in_place(target, &lower)?;
    lower.tril(0)?.to_array()
}

/// Gives each matrix to one item, if they are small enough.
fn factor_alone<T: Real>(target: &Target, a: &Array<T>) -> Result<Option<Array<T>>> {
    let [count, side, _] = sizes(a);
    if count > 0 && !target.suits_one_item(count, [side, side, side / 6 + 2]) {
        return Ok(None);
    }
    let lower = target.rows(count, side * side)?;
    cholesky_whole::<T>::launch(a, &lower)?;
    lower.reshape(a.shape()).map(Some)
}

/// What it leaves above the diagonals means nothing.
fn factor_in_place<T: Real>(target: &Target, work: &Array<T>) -> Result<()> {
    if groups::cholesky_in_teams(target, work, work)? {
        return Ok(());
    }
    if let Some(lower) = factor_alone(target, work)? {
        return work.assign(lower);
    }
    let [_, side, _] = sizes(work);
    let middle = target.first_part(side, target.panel_width(), work.len() / 2);
    let (head, tail) = (|| 0..middle, || middle..side);
    let (first, rest) = (block(work, head(), head())?, block(work, tail(), tail())?);
    let below = block(work, tail(), head())?;
    let beside = transposed(&below)?;
    factor_in_place(target, &first)?;
    solve_lower(target, &first, Diagonal::Stored, &beside)?;
    subtract_product(target, &rest, Part::Lower, [&below, &beside])?;
    factor_in_place(target, &rest)
}
