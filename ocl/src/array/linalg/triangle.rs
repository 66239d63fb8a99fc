//! Solving systems whose matrices are triangular, and passing what is solved on to the rest.

use ocl_macros::kernel;

use super::Array;
use super::batch::{block, sizes, transposed};
use super::groups;
use super::target::Target;
use crate::array::Real;
use crate::error::Result;
use crate::lang::{Float, View};

/// The most rows that one item solves for.
const MOST_ROWS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Diagonal {
    Stored,
    /// Whatever is stored there.
    Ones,
}

/// What matters of a matrix.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    /// The diagonal, and what is below it.
    Lower,
}

#[kernel]
fn substitute<T: Float>(
    #[index] [matrix, _]: [usize; 2],
    lower: View<T, 3>,
    divides: bool,
    #[each] x: &mut [T],
) {
    for row in 0..x.len() {
        let mut value = x[row];
        for earlier in 0..row {
            value -= lower[[matrix, row, earlier]] * x[earlier];
        }
        x[row] = if divides { value / lower[[matrix, row, row]] } else { value };
    }
}

/// Replaces the right-hand sides `x` by the solutions. It reads only the lower triangles, which have none of
/// the elements of `x`.
pub(super) fn solve_lower<T: Real>(
    target: &Target,
    lower: &Array<T>,
    diagonal: Diagonal,
    x: &Array<T>,
) -> Result<()> {
    let [_, rows, _] = sizes(x);
    if x.is_empty() || groups::substitute(target, lower, diagonal, x)? {
        return Ok(());
    }
    // A kernel in Rust can't tell two blocks of one matrix from two that overlap.
    let goes_to_items = rows <= MOST_ROWS || !target.has_groups;
    if goes_to_items && lower.operand().overlap(&x.operand())?.is_some() {
        return solve_lower(target, &lower.to_array()?, diagonal, x);
    }
    if rows <= MOST_ROWS {
        return substitute::<T>::launch(lower, diagonal == Diagonal::Stored, transposed(x)?);
    }
    let head = target.first_part(rows, MOST_ROWS, x.len());
    let (top, bottom) = (x.slice_axis(1, ..head)?, x.slice_axis(1, head..)?);
    solve_lower(target, &block(lower, 0..head, 0..head)?, diagonal, &top)?;
    subtract_product(target, &bottom, Part::Whole, [&block(lower, head..rows, 0..head)?, &top])?;
    solve_lower(target, &block(lower, head..rows, head..rows)?, diagonal, &bottom)
}

/// As [`solve_lower`], with the upper triangles.
pub(super) fn solve_upper<T: Real>(
    target: &Target,
    upper: &Array<T>,
    diagonal: Diagonal,
    x: &Array<T>,
) -> Result<()> {
    solve_lower(target, &upper.flip([1, 2])?, diagonal, &x.flip(1)?)
}

/// Subtracts the products of `a` and `b` from at least that part of `c`, which has none of their elements.
pub(super) fn subtract_product<T: Real>(
    target: &Target,
    c: &Array<T>,
    part: Part,
    [a, b]: [&Array<T>; 2],
) -> Result<()> {
    // Both ways go along rows.
    if c.strides()[1].unsigned_abs() < c.strides()[2].unsigned_abs() && part == Part::Whole {
        return subtract_product(target, &transposed(c)?, part, [&transposed(b)?, &transposed(a)?]);
    }
    if c.is_empty() || groups::subtract_product(target, c, part, [a, b])? {
        return Ok(());
    }
    c.sub_assign(a.matmul(b)?)
}
