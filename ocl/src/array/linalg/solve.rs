//! Square systems, inverses and determinants, and telling which matrices are singular.
//!
//! Each row is divided by its unit, so that its size doesn't decide the pivots. Then the right-hand sides are
//! eliminated along with the matrix, and so are two made-up ones, the *probes*. The probes' solutions are huge
//! if the matrix is singular, but also if its columns differ much in size. So they only pick the suspects, which
//! are then judged by their inverses.

use std::f64::consts::LN_2;

use ocl_macros::{function, kernel};

use super::batch::{Batch, Systems, check_square, sizes, transposed};
use super::groups;
use super::lu::{eliminate, eliminate_alone};
use super::scaling::{unit_near, units_along, wide, widened};
use super::target::Target;
use super::triangle::{Diagonal, solve_upper};
use super::{Array, Expr};
use crate::array::call::compound;
use crate::array::{AsExpr, Real};
use crate::error::Result;
use crate::lang::{Float, View};

pub(super) const PROBES: usize = 2;

/// The host reads this many numbers as soon as the device finds their greatest.
const FEW: usize = 4096;

/// Why a matrix's inverse is worthless.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    /// It is finite, but rounding has spoilt it.
    Spoilt,
    /// The matrix isn't finite, has a pivot of 0, or has an inverse that overflows.
    NotFinite,
}

fn refuse_irregular(batch: &Batch, flaws: &[(usize, Flaw)]) -> Result<()> {
    let flaw = "is singular, as far as its type can tell, or it or its inverse is not finite";
    flaws.first().map_or(Ok(()), |&(matrix, _)| Err(batch.error(matrix, flaw)))
}

/// The `x` for which `a.matmul(&x)` is `b`, as [in the example](super). It blocks.
///
/// If `b` has one axis, it is a vector. Otherwise it is a matrix, with a right-hand side in each column, and
/// the two batches are [stretched](Array#broadcasting) to fit. So a batch of vectors needs
/// [`insert_axis(-1)`](Array::insert_axis).
///
/// # Errors
/// If a matrix of `a` isn't square, is [singular](super#singular-matrices), or it or its inverse isn't finite; if `b`
/// has another number of rows, or its batch doesn't fit; and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn solve<T: Real>(a: impl AsExpr<T>, b: impl AsExpr<T>) -> Result<Array<T>> {
    const CALL: &str = "linalg::solve";
    check_square(CALL, a.as_expr())?;
    compound(CALL, || {
        let systems = Systems::of(CALL, a.as_expr(), b.as_expr())?;
        let target = Target::of(CALL, &systems.a)?;
        let solved = Solved::of(&target, &systems.a, &systems.b)?;
        refuse_irregular(&systems.batch, &solved.flaws(&target, &systems.a)?)?;
        systems.restore(&solved.x)
    })
}

/// The inverse. It blocks. To multiply by it, [`solve`] is faster and more accurate.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let a = Array::from_slice(&queue, &[2.0f32, 1.0, 1.0, 1.0], [2, 2])?;
/// assert_eq!(linalg::inv(&a)?.round().to_vec()?, [1.0, -1.0, -1.0, 2.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// As [`solve`].
#[track_caller]
pub fn inv<T: Real>(a: impl AsExpr<T>) -> Result<Array<T>> {
    const CALL: &str = "linalg::inv";
    compound(CALL, || inverse(CALL, a.as_expr()))
}

pub(super) fn inverse<T: Real>(call: &'static str, a: &Expr<T>) -> Result<Array<T>> {
    check_square(call, a)?;
    let (batch, a) = Batch::of(call, a)?;
    let target = Target::of(call, &a)?;
    let solved = Solved::inverting(&target, &a)?;
    refuse_irregular(&batch, &solved.flaws(&target, &a)?)?;
    batch.restore(&solved.x)
}

/// The determinant, as [in the example](super). It is 0 if the matrix is [singular](super#singular-matrices),
/// and NaN if an element isn't finite. It blocks. That of a large matrix easily overflows: see [`slogdet`].
///
/// # Errors
/// If the matrices aren't square, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn det<T: Real>(a: impl AsExpr<T>) -> Result<Array<T>> {
    determinants("linalg::det", a.as_expr()).map(|[det, ..]| det)
}

/// The sign of the [determinant](det), which is -1, 0 or 1, and the natural logarithm of its magnitude.
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// let a = ocl::array::Array::from_slice(&queue, &[0.0f32, 1e30, 1e30, 0.0], [2, 2])?;
/// let (sign, ln) = ocl::array::linalg::slogdet(&a)?;
/// assert_eq!((sign.to_scalar()?, ln.to_scalar()?.round()), (-1.0, 138.0));
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// As [`det`].
#[track_caller]
pub fn slogdet<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>)> {
    determinants("linalg::slogdet", a.as_expr()).map(|[_, sign, ln]| (sign, ln))
}

/// Also their signs and their logarithms.
#[track_caller]
fn determinants<T: Real>(call: &'static str, a: &Expr<T>) -> Result<[Array<T>; 3]> {
    check_square(call, a)?;
    compound(call, || {
        let (batch, a) = Batch::of(call, a)?;
        let (target, [count, ..]) = (Target::of(call, &a)?, sizes(&a));
        let solved = Solved::of(&target, &a, &a.slice_axis(2, ..0)?)?;
        // Where the inverse isn't finite, the pivots speak for themselves.
        let mut singular = vec![0u8; count];
        for (matrix, flaw) in solved.flaws(&target, &a)? {
            singular[matrix] = u8::from(flaw == Flaw::Spoilt);
        }
        let singular = Array::from_slice(&target.queue, &singular, [count])?;
        let new = || target.unwritten::<T>(&[count]);
        let (Solved { pivots, units, swaps, .. }, det, sign, ln) = (solved, new()?, new()?, new()?);
        multiply_pivots::<T>::launch(pivots, units, swaps, singular, &det, &sign, &ln)?;
        Ok([batch.restore(&det)?, batch.restore(&sign)?, batch.restore(&ln)?])
    })
}

/// The powers of two are kept apart, so that the product can't overflow on the way.
#[kernel]
fn multiply_pivots<T: Float>(
    #[each] pivots: &[T],
    #[each] units: &[T],
    #[each] swaps: &[u32],
    #[each] is_singular: u8,
    #[each] det: &mut T,
    #[each] sign: &mut T,
    #[each] ln: &mut T,
) {
    let (mut product, mut exponent) = (T::ONE, T::ZERO);
    for row in 0..pivots.len() {
        exponent += units[row].log2().round();
        if is_singular == 0 {
            product *= if swaps[row] == 0 { pivots[row] } else { -pivots[row] };
            let unit = unit_near::<T>(product.abs());
            product /= unit;
            exponent += unit.log2().round();
        }
    }
    let logarithm = product.abs().ln() + exponent * T::from_number(LN_2);
    let results = if exponent.is_nan() {
        [T::NAN; 3]
    } else if is_singular != 0 || product == T::ZERO {
        [T::ZERO, T::ZERO, T::NEG_INFINITY]
    } else {
        [product * exponent.exp2(), product.signum(), logarithm]
    };
    *det = results[0];
    *sign = results[1];
    *ln = results[2];
}

/// The probes look random, and lie between -1 and 1. `at` counts along their rows.
#[function]
fn probe<T: Float>(at: usize) -> T {
    let mut bits = (at as u32 + 1).wrapping_mul(0x9e37_79b9);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    T::from_number(bits as i32) / T::from_number(i32::MAX)
}

#[kernel]
fn write_probes<T: Float>(#[index] at: usize, #[each] out: &mut T) {
    *out = probe::<T>(at);
}

/// The probes for matrices of this side, row after row.
pub(super) fn probes<T: Real>(target: &Target, side: usize) -> Result<Array<T>> {
    let probes = target.unwritten(&[side * PROBES])?;
    write_probes::<T>::launch(&probes).map(|()| probes)
}

/// An element of the matrix that is eliminated: the columns of `a` and of `b`, and then the probes.
#[function]
fn augmented<T: Float>(a: View<T, 3>, b: View<T, 3>, unit: T, index: [usize; 3]) -> T {
    let ([matrix, row, column], [_, side, given]) = (index, b.shape());
    if column < side {
        a[index] / unit
    } else if column < side + given {
        b[[matrix, row, column - side]] / unit
    } else {
        probe::<T>(row * PROBES + column - side - given)
    }
}

#[kernel]
fn augment<T: Float>(
    #[index] index: [usize; 3],
    a: View<T, 3>,
    b: View<T, 3>,
    #[each] unit: T,
    #[each] work: &mut T,
) {
    *work = augmented::<T>(a, b, unit, index);
}

#[kernel]
#[expect(clippy::too_many_arguments)]
fn solve_whole<T: Float>(
    #[index] matrix: usize,
    a: View<T, 3>,
    b: View<T, 3>,
    #[each] work: &mut [T],
    #[each] swaps: &mut [u32],
    #[each] units: &mut [T],
    #[each] x: &mut [T],
    #[each] squares: &mut T,
) {
    let [_, side, given] = b.shape();
    let width = side + given + PROBES;
    for row in 0..side {
        let mut size = T::ZERO;
        for column in 0..side {
            size = widened::<T>(size, a[[matrix, row, column]]);
        }
        let unit = unit_near::<T>(size);
        units[row] = unit;
        for column in 0..width {
            work[row * width + column] = augmented::<T>(a, b, unit, [matrix, row, column]);
        }
    }
    eliminate_alone::<T>(work, width, swaps);

    let mut sum = T::ZERO;
    for row in (0..side).rev() {
        for column in side..width {
            let mut value = work[row * width + column];
            for later in row + 1..side {
                value -= work[row * width + later] * work[later * width + column];
            }
            value /= work[row * width + row];
            work[row * width + column] = value;
            if column < side + given {
                x[row * given + column - side] = value;
            } else {
                sum += value * value;
            }
        }
    }
    *squares = sum;
}

/// The product of a row with its column of the inverse, and the sum of its terms' magnitudes.
#[kernel]
fn weigh_row<T: Float>(#[each] row: &[T], #[each] column: &[T], #[each] sums: &mut [T; 2]) {
    let (mut product, mut magnitude) = (T::ZERO, T::ZERO);
    for at in 0..row.len() {
        product += row[at] * column[at];
        magnitude += (row[at] * column[at]).abs();
    }
    *sums = [product, magnitude];
}

/// What an elimination leaves of each system of a stack.
pub(super) struct Solved<T> {
    pub x: Array<T>,
    pub pivots: Array<T>,
    pub units: Array<T>,
    pub swaps: Array<u32>,
    /// The sum of the squares of the probes' solutions.
    pub squares: Array<T>,
}

impl<T: Real> Solved<T> {
    fn of(target: &Target, a: &Array<T>, b: &Array<T>) -> Result<Solved<T>> {
        if let Some(solved) = groups::solve_in_teams(target, a, b)? {
            return Ok(solved);
        }
        let [count, side, given] = sizes(b);
        let width = side + given + PROBES;
        if count == 0 || target.suits_one_item(count, [side, side + 6, side / 3 + given + 7]) {
            let (work, x) = (target.rows(count, side * width)?, target.rows(count, side * given)?);
            let (swaps, units) = (target.rows(count, side)?, target.rows(count, side)?);
            let squares = target.unwritten(&[count])?;
            solve_whole::<T>::launch(a, b, &work, &swaps, &units, &x, &squares)?;
            let pivots = work.reshape([count, side, width])?.diagonal(0)?;
            return Ok(Solved { x: x.reshape(b.shape())?, pivots, units, swaps, squares });
        }
        let (units, work) = (units_along(a, 2)?, target.matrices([count, side, width])?);
        augment::<T>::launch(a, b, units.insert_axis(2)?, &work)?;
        let swaps = eliminate(target, &work)?;
        let x = work.slice_axis(2, side..)?.to_array()?;
        solve_upper(target, &work.slice_axis(2, ..side)?, Diagonal::Stored, &x)?;
        let squares = x.slice_axis(2, given..)?.square().sum_axis([1, 2])?;
        Ok(Solved {
            x: x.slice_axis(2, ..given)?,
            pivots: work.diagonal(0)?,
            units,
            swaps,
            squares,
        })
    }

    fn inverting(target: &Target, a: &Array<T>) -> Result<Solved<T>> {
        Solved::of(target, a, &Array::eye(&target.queue, a.shape()[1])?.broadcast(a.shape())?)
    }

    /// The matrices that have a flaw, in order. It blocks.
    fn flaws(&self, target: &Target, a: &Array<T>) -> Result<Vec<(usize, Flaw)>> {
        let ([count, side, _], epsilon) = (sizes(a), wide(T::EPSILON));
        // With a singular matrix, the solutions are about the reciprocal of the elimination's rounding errors,
        // and so over 100 times as long as this. For `f64`, a wider margin costs nothing.
        let longest = (epsilon * (side + 256) as f64).recip().min(1e10);
        let is_clear = |squares: T| wide(squares) < longest * longest;
        let mut flaws = Vec::new();
        if count > FEW && is_clear(self.squares.max_all()?.to_scalar()?) {
            return Ok(flaws);
        }
        let squares = self.squares.to_vec()?;
        let suspects = Vec::from_iter((0..count).filter(|&matrix| !is_clear(squares[matrix])));
        if suspects.is_empty() {
            return Ok(flaws);
        }

        let a = if suspects.len() == count {
            a.view()
        } else {
            a.take(Array::from_slice(&target.queue, &suspects, [suspects.len()])?, 0)?.to_array()?
        };
        let sums = target.unwritten(&[suspects.len(), side, 2])?;
        weigh_row::<T>::launch(&a, transposed(&Solved::inverting(target, &a)?.x)?, &sums)?;
        // Neither measure changes if a row or a column is scaled. The magnitudes say how much rounding the
        // elements can change the determinant. The products should be 1, and show the elimination's own errors.
        for (matrix, sums) in suspects.into_iter().zip(sums.to_vec()?.chunks(2 * side)) {
            let misses: f64 = sums.chunks(2).map(|row| (wide(row[0]) - 1.0).powi(2)).sum();
            let magnitude: f64 = sums.chunks(2).map(|row| wide(row[1])).sum();
            if !magnitude.is_finite() {
                flaws.push((matrix, Flaw::NotFinite));
            } else if magnitude * epsilon >= 1.0 || misses.sqrt() >= 0.125 {
                flaws.push((matrix, Flaw::Spoilt));
            }
        }
        Ok(flaws)
    }
}
