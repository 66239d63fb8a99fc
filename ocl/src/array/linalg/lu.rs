//! Gaussian elimination with partial pivoting: each column's greatest element, its *pivot*, is swapped onto the
//! diagonal, and multiples of its row are subtracted from those below.
//!
//! The multiples take the place of the zeros that they make. A swap is kept as the distance to the pivot's row.

use std::ops::Range;

use ocl_macros::{function, kernel};

use super::Array;
use super::batch::{Batch, block, sizes, transposed};
use super::groups;
use super::target::{Step, Target};
use super::triangle::{Diagonal, Part, solve_lower, subtract_product};
use crate::array::call::compound;
use crate::array::{AsExpr, Real};
use crate::error::Result;
use crate::lang::{Float, View};

/// The factors `(p, l, u)` whose product is `a`, as in SciPy.
///
/// `p` only reorders rows. `l` is lower triangular, with ones on its diagonal and no greater magnitude, and
/// `u` is upper triangular. If `a` is `[m, n]`, and `k` is the lesser of those, they are `[m, m]`, `[m, k]` and
/// `[k, n]`. A singular matrix has such factors too.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let a = Array::from_slice(&queue, &[1.0f32, 5.0, 2.0, 4.0], [2, 2])?;
/// let (p, l, u) = linalg::lu(&a)?;
/// assert_eq!(p.to_vec()?, [0.0, 1.0, 1.0, 0.0]);
/// assert_eq!(l.to_vec()?, [1.0, 0.0, 0.5, 1.0]);
/// assert_eq!(u.to_vec()?, [2.0, 4.0, 0.0, 3.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two axes, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn lu<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>, Array<T>)> {
    const CALL: &str = "linalg::lu";
    compound(CALL, || {
        let (batch, a) = Batch::of(CALL, a.as_expr())?;
        let (target, [count, rows, columns]) = (Target::of(CALL, &a)?, sizes(&a));
        let (work, steps) = (target.copy_of(&a)?, rows.min(columns));
        let swaps = eliminate(&target, &work)?;

        let p = target.identities([count, rows, rows])?;
        swap_rows::<T>::launch(swaps.insert_axis(1)?, &p)?;
        let l = work.slice_axis(2, ..steps)?.tril(0)?.to_array()?;
        l.diagonal(0)?.assign(T::ONE)?;
        let u = work.slice_axis(1, ..steps)?.triu(0)?.to_array()?;
        Ok((batch.restore(&p)?, batch.restore(&l)?, batch.restore(&u)?))
    })
}

/// Eliminates in a row-major matrix, as many columns as there are `swaps`.
#[function]
pub(super) fn eliminate_alone<T: Float>(work: &mut [T], width: usize, swaps: &mut [u32]) {
    let rows = work.len() / width;
    for step in 0..swaps.len() {
        let (mut best, mut pivot) = (step, work[step * width + step]);
        for row in step + 1..rows {
            let value = work[row * width + step];
            if value.abs() > pivot.abs() {
                best = row;
                pivot = value;
            }
        }
        swaps[step] = (best - step) as u32;
        for column in 0..width {
            let value = work[best * width + column];
            work[best * width + column] = work[step * width + column];
            work[step * width + column] = value;
        }
        if pivot == T::ZERO {
            continue;
        }
        for row in step + 1..rows {
            let multiple = work[row * width + step] / pivot;
            work[row * width + step] = multiple;
            for column in step + 1..width {
                work[row * width + column] -= multiple * work[step * width + column];
            }
        }
    }
}

#[kernel]
fn eliminate_whole<T: Float>(
    #[index] matrix: usize,
    panel: View<T, 3>,
    #[each] work: &mut [T],
    #[each] swaps: &mut [u32],
) {
    let [_, rows, width] = panel.shape();
    for row in 0..rows {
        for column in 0..width {
            work[row * width + column] = panel[[matrix, row, column]];
        }
    }
    eliminate_alone::<T>(work, width, swaps);
}

/// A [`Step`]. A piece's note is its greatest magnitude among the rows that may have the next pivot.
#[kernel]
fn eliminate_column<T: Float>(
    #[index] [matrix, piece, column]: [usize; 3],
    next: usize,
    panel: View<T, 3>,
    notes: View<T, 3>,
    #[each] out: &mut [T],
    #[each] note: &mut T,
    #[each] swap: &mut u32,
) {
    let ([_, rows, _], [_, pieces, _], len) = (panel.shape(), notes.shape(), out.len());
    let step = next.saturating_sub(1);
    let (mut best, mut pivot) = (step, T::ZERO);
    if next > 0 {
        let (mut start, mut size) = (0, T::ZERO);
        for other in 0..pieces {
            if notes[[matrix, other, step]] > size {
                start = other * len;
                size = notes[[matrix, other, step]];
            }
        }
        pivot = panel[[matrix, step, step]];
        for row in start.max(step)..rows.min(start + len) {
            if panel[[matrix, row, step]].abs() > pivot.abs() {
                best = row;
                pivot = panel[[matrix, row, step]];
            }
        }
    }
    if column == step {
        *swap = (best - step) as u32;
    }

    let (top, mut size) = (panel[[matrix, best, column]], T::ZERO);
    for row in piece * len..rows.min(piece * len + len) {
        let source = if row == best { step } else { row };
        let mut value = if row == step { top } else { panel[[matrix, source, column]] };
        if row > step && column >= step && pivot != T::ZERO {
            let multiple = panel[[matrix, source, step]] / pivot;
            value = if column == step { multiple } else { value - multiple * top };
        }
        out[row - piece * len] = value;
        if row >= next {
            size = size.max(value.abs());
        }
    }
    *note = size;
}

#[kernel]
fn swap_rows<T: Float>(#[each] swaps: &[u32], #[each] column: &mut [T]) {
    for row in 0..swaps.len() {
        let other = row + swaps[row] as usize;
        let value = column[other];
        column[other] = column[row];
        column[row] = value;
    }
}

/// Eliminates in place, and returns the swaps. It is fastest in a stack from [`Target::matrices`].
pub(super) fn eliminate<T: Real>(target: &Target, work: &Array<T>) -> Result<Array<u32>> {
    let [count, rows, columns] = sizes(work);
    let steps = rows.min(columns);
    let elimination = Elimination { target, work, swaps: target.unwritten(&[count, steps])? };
    if !work.is_empty() {
        elimination.finish(0..columns)?;
    }
    Ok(elimination.swaps)
}

struct Elimination<'a, T> {
    target: &'a Target,
    work: &'a Array<T>,
    swaps: Array<u32>,
}

impl<T: Real> Elimination<'_, T> {
    /// Eliminates these columns, to which all before them have been passed on. It swaps whole rows. Columns
    /// beyond the last pivot only get the subtractions.
    fn finish(&self, Range { start, end }: Range<usize>) -> Result<()> {
        let (target, steps) = (self.target, self.swaps.shape()[1]);
        let (width, grain) = (end.min(steps) - start, target.panel_width());
        if width > grain && !(width == steps && self.is_light(0..steps)) {
            let [count, rows, _] = sizes(self.work);
            let middle =
                start + target.first_part(width, grain, count * (rows - start) * (end - start));
            self.finish(start..middle)?;
            self.pass_on(start..middle, middle..end)?;
            return self.finish(middle..end);
        }
        self.finish_panel(start..start + width)?;
        self.pass_on(start..start + width, start + width..end)
    }

    /// Whether one item should eliminate these columns.
    fn is_light(&self, columns: Range<usize>) -> bool {
        let ([count, rows, _], width) = (sizes(self.work), columns.len());
        self.target.suits_one_item(count, [rows - columns.start, width, width / 2 + 6])
    }

    fn finish_panel(&self, columns: Range<usize>) -> Result<()> {
        let Elimination { target, work, swaps } = self;
        let (rows, swaps) =
            (work.slice_axis(1, columns.start..)?, swaps.slice_axis(1, columns.clone())?);
        let panel = rows.slice_axis(2, columns.clone())?;
        let swap_by_items = || swap_rows::<T>::launch(swaps.insert_axis(1)?, transposed(&rows)?);
        let ([count, height, width], is_light) = (sizes(&panel), self.is_light(columns.clone()));
        if !(is_light && columns.start == 0) && groups::eliminate_panel(target, &panel, &swaps)? {
            // SAFETY: the swaps lead to rows of the panel.
            let are_swapped = unsafe { groups::swap_rows(target, &swaps, &rows) }?;
            return if are_swapped { Ok(()) } else { swap_by_items() };
        }

        let finished = if is_light {
            let finished = target.rows(count, height * width)?;
            eliminate_whole::<T>::launch(&panel, &finished, &swaps)?;
            finished.reshape([count, height, width])?
        } else {
            let (finished, marks) = target.sweep(&panel, |step| {
                let Step { next, panel, notes, pieces, new_notes, marks } = step;
                eliminate_column::<T>::launch(next, panel, notes, pieces, new_notes, marks)
            })?;
            swaps.assign(marks)?;
            finished
        };
        swap_by_items()?;
        panel.assign(finished)
    }

    /// Makes the subtractions of the columns that are `done` in some `later` ones too.
    fn pass_on(&self, done: Range<usize>, later: Range<usize>) -> Result<()> {
        if later.is_empty() {
            return Ok(());
        }
        let (work, below) = (self.work, done.end..self.work.shape()[1]);
        let upper = block(work, done.clone(), later.clone())?;
        solve_lower(
            self.target,
            &block(work, done.clone(), done.clone())?,
            Diagonal::Ones,
            &upper,
        )?;
        let (rest, multiples) = (block(work, below.clone(), later)?, block(work, below, done)?);
        subtract_product(self.target, &rest, Part::Whole, [&multiples, &upper])
    }
}
