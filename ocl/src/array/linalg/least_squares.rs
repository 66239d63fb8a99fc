//! Systems with more equations than unknowns, or fewer.

use ocl_macros::kernel;

use super::Array;
use super::batch::{Batch, Systems, sizes, transposed};
use super::qr::factor;
use super::scaling::wide;
use super::target::Target;
use super::triangle::{Diagonal, solve_lower, solve_upper};
use crate::array::call::compound;
use crate::array::{AsExpr, Real};
use crate::error::Result;
use crate::lang::Float;

/// The `x` for which `a.matmul(&x)` is nearest to `b`, by the sum of the squared differences. If `a` has fewer
/// rows than columns, it is the shortest of the exact solutions. `b` is as in [`solve`](super::solve), and it
/// blocks too.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// // The intercept and the slope of the line nearest to (0, 1), (1, 2) and (2, 6).
/// let a = Array::from_slice(&queue, &[1.0f32, 0.0, 1.0, 1.0, 1.0, 2.0], [3, 2])?;
/// let b = Array::from_slice(&queue, &[1.0, 2.0, 6.0], [3])?;
/// assert_eq!(format!("{:.2}", linalg::lstsq(&a, &b)?), "[0.50, 2.50]");
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If a matrix is *rank-deficient*: but for rounding, one of its columns is a combination of the others, or if
/// it has fewer rows, one of those is. `pinv`, of the feature `faer`, takes such a matrix. Also if it has NaN or
/// an infinity, if `b` doesn't fit, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn lstsq<T: Real>(a: impl AsExpr<T>, b: impl AsExpr<T>) -> Result<Array<T>> {
    const CALL: &str = "linalg::lstsq";
    compound(CALL, || {
        let systems = Systems::of(CALL, a.as_expr(), b.as_expr())?;
        let Systems { batch, a, b, .. } = &systems;
        let (target, [count, rows, columns]) = (Target::of(CALL, a)?, sizes(a));
        if a.is_empty() {
            return systems.restore(&Array::zeros(&target.queue, [count, columns, b.shape()[2]])?);
        }
        let tall = if rows < columns { transposed(a)? } else { a.view() };
        let (q, r) = factor(&target, &tall, rows.min(columns))?;
        check_rank(&target, batch, &r, rows.max(columns))?;
        if rows < columns {
            let y = b.to_array()?;
            solve_lower(&target, &transposed(&r)?, Diagonal::Stored, &y)?;
            return systems.restore(&q.matmul(&y)?);
        }
        let x = transposed(&q)?.matmul(b)?;
        solve_upper(&target, &r, Diagonal::Stored, &x)?;
        systems.restore(&x)
    })
}

/// A column's length, over its distance from all combinations of the others.
#[kernel]
fn dependence<T: Float>(#[each] column: &[T], #[each] inverse_row: &[T], #[each] ratio: &mut T) {
    let (mut length, mut nearness) = (T::ZERO, T::ZERO);
    for at in 0..column.len() {
        length = length.hypot(column[at]);
        nearness = nearness.hypot(inverse_row[at]);
    }
    *ratio = if nearness.is_finite() { length * nearness } else { nearness };
}

/// `r` is the triangular factor of matrices with so many `rows`.
fn check_rank<T: Real>(target: &Target, batch: &Batch, r: &Array<T>, rows: usize) -> Result<()> {
    let [count, side, _] = sizes(r);
    let (inverse, ratios) = (target.identities(sizes(r))?, target.unwritten(&[count, side])?);
    solve_upper(target, r, Diagonal::Stored, &inverse)?;
    dependence::<T>::launch(transposed(r)?, inverse, &ratios)?;
    // How far rounding in the reflections can have moved a column of the length 1. The errors of equal terms
    // don't cancel, but a long sum is added in pieces.
    let drift = wide(T::EPSILON) * (8 + rows.min(512) / 2 + 2 * rows.isqrt()) as f64;
    let is_deficient = |ratios: &[T]| !ratios.iter().all(|&ratio| wide(ratio) * drift < 1.0);
    let flaw = "is rank-deficient, as far as its type can tell, or not finite";
    batch.refuse(ratios.to_vec()?.chunks(side).map(is_deficient), flaw)
}
