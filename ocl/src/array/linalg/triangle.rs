//! Solving systems whose matrices are triangular.

use ocl_macros::kernel;

use super::Array;
use super::batch::{block, sizes, transposed};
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

/// Replaces the right-hand sides `x` by the solutions. It reads only the lower triangles, which lie in
/// another buffer.
pub(super) fn solve_lower<T: Real>(
    lower: &Array<T>,
    diagonal: Diagonal,
    x: &Array<T>,
) -> Result<()> {
    let [_, rows, _] = sizes(x);
    if rows <= MOST_ROWS {
        return substitute::<T>::launch(lower, diagonal == Diagonal::Stored, transposed(x)?);
    }
    let half = half_of(rows, MOST_ROWS);
    let (top, bottom) = (x.slice_axis(1, ..half)?, x.slice_axis(1, half..)?);
    solve_lower(&block(lower, 0..half, 0..half)?, diagonal, &top)?;
    bottom.sub_assign(block(lower, half..rows, 0..half)?.matmul(&top)?)?;
    solve_lower(&block(lower, half..rows, half..rows)?, diagonal, &bottom)
}

/// As [`solve_lower`], with the upper triangles.
pub(super) fn solve_upper<T: Real>(
    upper: &Array<T>,
    diagonal: Diagonal,
    x: &Array<T>,
) -> Result<()> {
    solve_lower(&upper.flip([1, 2])?, diagonal, &x.flip(1)?)
}

/// About half of `len`, which exceeds `grain`, as a multiple of that.
pub(super) fn half_of(len: usize, grain: usize) -> usize {
    (len / 2).next_multiple_of(grain)
}
