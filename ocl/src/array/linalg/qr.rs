//! Householder's factorisation: for each column, a reflection makes zeros below the diagonal.
//!
//! A reflection takes `x` to `x - v * dot(v, x)`, where the squares of its *mirror* `v` add up to 2. A mirror of
//! zeros changes nothing. Each column is first divided by its unit, so that no square overflows.

use ocl_macros::{function, kernel};

use super::batch::{Batch, block, sizes, split, transposed};
use super::groups;
use super::scaling::{unit_near, units_along, widened};
use super::target::{Step, Target};
use super::triangle::{Diagonal, Part, solve_lower, solve_upper, subtract_product};
use super::{Array, Expr};
use crate::array::call::compound;
use crate::array::{AsExpr, Real};
use crate::error::Result;
use crate::lang::{Float, View};

/// The most rows for one item. Longer sums lose too many digits, unless they are added in pieces.
const MOST_ROWS: usize = 256;

/// The factors `(q, r)` whose product is `a`. The columns of `q` have the length 1 and are at right angles,
/// and `r` is upper triangular.
///
/// If `a` is `[m, n]`, and `k` is the lesser of those, they are `[m, k]` and `[k, n]`. As in NumPy, the diagonal
/// of `r` may be negative. A matrix with NaN or an infinity has NaN in its factors.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let (q, r) = linalg::qr(Array::from_slice(&queue, &[3.0f32, 4.0], [2, 1])?)?;
/// assert_eq!(format!("{:.1} {r:.1}", q.t()), "[[-0.6, -0.8]] [[-5.0]]");
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two axes, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn qr<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>)> {
    const CALL: &str = "linalg::qr";
    let (_, [rows, columns]) = split(CALL, a.as_expr())?;
    factor_batch(CALL, a.as_expr(), rows.min(columns))
}

/// As [`qr`], but `q` is `[m, m]`, and `r` is `[m, n]`.
///
/// # Errors
/// As [`qr`].
#[track_caller]
pub fn qr_complete<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>)> {
    const CALL: &str = "linalg::qr_complete";
    let (_, [rows, _]) = split(CALL, a.as_expr())?;
    factor_batch(CALL, a.as_expr(), rows)
}

#[track_caller]
fn factor_batch<T: Real>(
    call: &'static str,
    a: &Expr<T>,
    inner: usize,
) -> Result<(Array<T>, Array<T>)> {
    compound(call, || {
        let (batch, a) = Batch::of(call, a)?;
        let (q, r) = factor(&Target::of(call, &a)?, &a, inner)?;
        Ok((batch.restore(&q)?, batch.restore(&r)?))
    })
}

/// The reflection for a column with `top` on the diagonal, and the sum of squares `below` it. Gives the new
/// diagonal element, the mirror's first, and the factor that makes the mirror's others of the column's.
#[function]
fn reflection<T: Float>(top: T, below: T) -> (T, T, T) {
    // So small a sum is inexact, and nothing beside the column's unit.
    if below < T::MIN_POSITIVE / T::EPSILON {
        return (top, T::ZERO, T::ZERO);
    }
    let length = (top * top + below).sqrt().copysign(top);
    let factor = (length * (top + length)).sqrt().recip();
    (-length, (top + length) * factor, factor)
}

/// Reflects a row-major matrix in the mirror number `step`, from that row and that column on.
#[function]
fn reflect_alone<T: Float>(mirrors: &[T], step: usize, x: &mut [T], rows: usize, width: usize) {
    for column in step..width {
        let mut dot = T::ZERO;
        for row in step..rows {
            dot += mirrors[step * rows + row] * x[row * width + column];
        }
        for row in step..rows {
            x[row * width + column] -= mirrors[step * rows + row] * dot;
        }
    }
}

#[kernel]
fn qr_whole<T: Float>(
    #[index] matrix: usize,
    a: View<T, 3>,
    #[each] units: &mut [T],
    #[each] work: &mut [T],
    #[each] mirrors: &mut [T],
    #[each] q: &mut [T],
    #[each] r: &mut [T],
) {
    let [_, rows, width] = a.shape();
    let (steps, inner) = (rows.min(width), q.len() / rows);
    for column in 0..width {
        let mut size = T::ZERO;
        for row in 0..rows {
            size = widened::<T>(size, a[[matrix, row, column]]);
        }
        units[column] = unit_near::<T>(size);
        for row in 0..rows {
            work[row * width + column] = a[[matrix, row, column]] / units[column];
        }
    }
    for step in 0..steps {
        let mut below = T::ZERO;
        for row in step + 1..rows {
            below += work[row * width + step] * work[row * width + step];
        }
        let (diagonal, head, factor) = reflection::<T>(work[step * width + step], below);
        for row in step..rows {
            mirrors[step * rows + row] =
                if row == step { head } else { work[row * width + step] * factor };
        }
        reflect_alone::<T>(mirrors, step, work, rows, width);
        work[step * width + step] = diagonal;
    }
    for at in 0..r.len() {
        r[at] = if at / width <= at % width { work[at] * units[at % width] } else { T::ZERO };
    }
    for at in 0..q.len() {
        q[at] = if at / inner == at % inner { T::ONE } else { T::ZERO };
    }
    for step in (0..steps).rev() {
        reflect_alone::<T>(mirrors, step, q, rows, inner);
    }
}

/// A [`Step`], which leaves the mirror in the column that it finishes. A piece's note is its product with the
/// next column, below that one's diagonal.
#[kernel]
fn reflect_column<T: Float>(
    #[index] [matrix, piece, column]: [usize; 3],
    next: usize,
    panel: View<T, 3>,
    notes: View<T, 3>,
    #[each] out: &mut [T],
    #[each] note: &mut T,
    #[each] diagonal: &mut T,
) {
    let ([_, rows, width], [_, pieces, _], len) = (panel.shape(), notes.shape(), out.len());
    let (step, ahead) = (next.saturating_sub(1), next.min(width - 1));
    let (mut below, mut own, mut other) = (T::ZERO, T::ZERO, T::ZERO);
    for at in 0..if next > 0 { pieces } else { 0 } {
        below += notes[[matrix, at, step]];
        own += notes[[matrix, at, column]];
        other += notes[[matrix, at, ahead]];
    }
    let (top, head, factor) = reflection::<T>(panel[[matrix, step, step]], below);
    if column == step {
        *diagonal = top;
    }
    // The mirror's products with this column, and with the next.
    own = own * factor + head * panel[[matrix, step, column]];
    other = other * factor + head * panel[[matrix, step, ahead]];

    let mut sum = T::ZERO;
    for row in piece * len..rows.min(piece * len + len) {
        let mut value = panel[[matrix, row, column]];
        if row >= step && column >= step {
            let mirror = if row == step { head } else { panel[[matrix, row, step]] * factor };
            value = if column + 1 == next { mirror } else { value - mirror * own };
            if row > next {
                sum += value * (panel[[matrix, row, ahead]] - mirror * other);
            }
        }
        out[row - piece * len] = value;
    }
    *note = sum;
}

/// `q` has `inner` columns, and `r` as many rows.
pub(super) fn factor<T: Real>(
    target: &Target,
    a: &Array<T>,
    inner: usize,
) -> Result<(Array<T>, Array<T>)> {
    let [count, rows, columns] = sizes(a);
    let (steps, q_shape, r_shape) =
        (rows.min(columns), [count, rows, inner], [count, inner, columns]);
    if a.is_empty() {
        return Ok((target.identities(q_shape)?, target.unwritten(&r_shape)?));
    }
    if rows <= MOST_ROWS && target.suits_one_item(count, [rows + 2, 2 * steps + 3, columns + inner])
    {
        let room = |len| target.rows::<T>(count, len);
        let (units, work, mirrors) = (room(columns)?, room(rows * columns)?, room(steps * rows)?);
        let (q, r) = (room(rows * inner)?, room(inner * columns)?);
        qr_whole::<T>::launch(a, units, work, mirrors, &q, &r)?;
        return Ok((q.reshape(q_shape)?, r.reshape(r_shape)?));
    }

    let units = units_along(a, 1)?.insert_axis(1)?;
    let (work, mut panels) = (target.copy_of(&(a / &units))?, Vec::new());
    for start in (0..steps).step_by(target.panel_width()) {
        let end = steps.min(start + target.panel_width());
        let mirrors =
            Mirrors::new(reflect_panel(target, &block(&work, start..rows, start..end)?)?)?;
        mirrors.reflect(target, solve_lower, &block(&work, start..rows, end..columns)?)?;
        panels.push((start, mirrors));
    }
    let q = target.identities(q_shape)?;
    for (start, mirrors) in panels.into_iter().rev() {
        mirrors.reflect(target, solve_upper, &block(&q, start..rows, start..inner)?)?;
    }
    Ok((q, (work.slice_axis(1, ..inner)? * units).triu(0)?.to_array()?))
}

/// Leaves the upper triangle of `r` in the panel, and returns the mirrors as columns.
fn reflect_panel<T: Real>(target: &Target, panel: &Array<T>) -> Result<Array<T>> {
    if let Some(mirrors) = groups::reflect_panel(target, panel)? {
        return Ok(mirrors);
    }
    let (finished, diagonal) = target.sweep(panel, |step| {
        let Step { next, panel, notes, pieces, new_notes, marks } = step;
        reflect_column::<T>::launch(next, panel, notes, pieces, new_notes, marks)
    })?;
    let corner = panel.slice_axis(1, ..panel.shape()[2])?;
    corner.assign(finished.slice_axis(1, ..panel.shape()[2])?)?;
    corner.diagonal(0)?.assign(diagonal)?;
    finished.tril(0)?.to_array()
}

/// The mirrors of a panel, as columns, and their products with each other.
struct Mirrors<T> {
    columns: Array<T>,
    products: Array<T>,
}

impl<T: Real> Mirrors<T> {
    fn new(columns: Array<T>) -> Result<Mirrors<T>> {
        Ok(Mirrors { products: transposed(&columns)?.matmul(&columns)?, columns })
    }

    /// Reflects `x` in them all. Each reflection changes the products of `x` with the later mirrors, and
    /// following that is solving a triangular system: a lower one to go from first to last, or else an upper.
    fn reflect(
        &self,
        target: &Target,
        solve: fn(&Target, &Array<T>, Diagonal, &Array<T>) -> Result<()>,
        x: &Array<T>,
    ) -> Result<()> {
        let dots = transposed(&self.columns)?.matmul(x)?;
        solve(target, &self.products, Diagonal::Ones, &dots)?;
        subtract_product(target, x, Part::Whole, [&self.columns, &dots])
    }
}
