//! Cholesky's factorisation.

use ocl_macros::kernel;

use super::Array;
use super::batch::{Batch, block, check_square, sizes, transposed};
use super::target::Target;
use super::triangle::{Diagonal, half_of, solve_lower};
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
    let [count, side, _] = sizes(a);
    if count == 0 || target.suits_one_item(count, [side, side, side / 6 + 2]) {
        let lower = target.rows(count, side * side)?;
        cholesky_whole::<T>::launch(a, &lower)?;
        return lower.reshape(a.shape());
    }
    let half = half_of(side, target.panel_width());
    let (head, tail) = (|| 0..half, || half..side);
    let first = factor(target, &block(a, head(), head())?)?;
    let beside = transposed(&block(a, tail(), head())?)?.to_array()?;
    solve_lower(&first, Diagonal::Stored, &beside)?;
    let below = transposed(&beside)?;
    let rest = (block(a, tail(), tail())? - below.matmul(&beside)?).to_array()?;

    let lower = Array::zeros(&target.queue, a.shape())?;
    block(&lower, head(), head())?.assign(first)?;
    block(&lower, tail(), head())?.assign(below)?;
    block(&lower, tail(), tail())?.assign(factor(target, &rest)?)?;
    Ok(lower)
}
