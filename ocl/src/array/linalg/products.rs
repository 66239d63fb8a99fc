//! Products, powers and traces.

use super::batch::{check_square, reshaped, split};
use super::solve::inverse;
use super::{Array, Expr};
use crate::array::axes::{axes_of, axis_of};
use crate::array::call::compound;
use crate::array::layout::common_shape;
use crate::array::{Arithmetic, AsExpr, Axes, Axis, Element, Number};
use crate::error::{Error, Result, ensure};
use crate::internal::Scalar;

/// The matrix of the products of each element of `a` with each of `b`. It is an expression, so nothing is stored.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let a = Array::from_slice(&queue, &[1i32, 2, 3], [3])?;
/// let b = Array::from_slice(&queue, &[1, 0, 10], [3])?;
/// let table = linalg::outer(&a, &b)?;
/// assert_eq!(table.to_vec()?, [1, 0, 10, 2, 0, 20, 3, 0, 30]);
/// assert_eq!(linalg::trace(&table, 0)?.to_scalar()?, 31);
/// assert_eq!(linalg::cross(&a, &b, -1)?.to_vec()?, [20, -7, -2]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// Unless each has one axis.
pub fn outer<T: Arithmetic>(a: impl AsExpr<T>, b: impl AsExpr<T>) -> Result<Expr<T>> {
    const CALL: &str = "linalg::outer";
    let (a, b) = (a.as_expr(), b.as_expr());
    let (x, y) = (a.graph.shape(CALL)?, b.graph.shape(CALL)?);
    ensure!(
        x.len() == 1 && y.len() == 1,
        CALL,
        "the shapes {x:?} and {y:?} both need just one axis"
    );
    Ok(a.insert_axis(1)? * b)
}

/// The cross products of the vectors along an axis, as [in the example](outer). The other axes are
/// [stretched](Array#broadcasting) to fit, and `axis` is one of the result's.
///
/// # Errors
/// If the shapes don't fit together, or either has no such axis of the length 3.
pub fn cross<T: Arithmetic>(
    a: impl AsExpr<T>,
    b: impl AsExpr<T>,
    axis: impl Axis,
) -> Result<Expr<T>> {
    const CALL: &str = "linalg::cross";
    let (a, b) = (a.as_expr(), b.as_expr());
    let (x, y) = (a.graph.shape(CALL)?, b.graph.shape(CALL)?);
    let shape = common_shape(x, y).map_err(|problem| Error::invalid(CALL, problem))?;
    let axis = axis_of(CALL, &shape, axis)?;
    let after = shape.len() - 1 - axis;
    ensure!(
        [x, y].iter().all(|own| own.iter().rev().nth(after) == Some(&3)),
        CALL,
        "the shapes {x:?} and {y:?} both need the length 3 on axis {axis}"
    );
    let turned = |v: &Expr<T>, by| v.roll(by, v.ndim() - 1 - after);
    Ok(turned(a, -1)? * turned(b, 1)? - turned(a, 1)? * turned(b, -1)?)
}

/// The [sum](Expr::sum) of the diagonal that lies so far `above` the main one, as [in the example](outer).
///
/// # Errors
/// If there are fewer than two axes, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn trace<T: Element>(a: impl AsExpr<T>, above: isize) -> Result<Array<T::Sum>> {
    const CALL: &str = "linalg::trace";
    split(CALL, a.as_expr())?;
    compound(CALL, || a.as_expr().diagonal(above)?.sum_axis(-1))
}

/// The sums of products along pairs of axes: each of `a_axes` goes with that of `b_axes` in the same place. The
/// result has the other axes of `a`, and then those of `b`. It is one [`matmul`](Expr::matmul).
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let (a, b) = (Array::<f32>::ones(&queue, [2, 3, 4])?, Array::ones(&queue, [4, 3, 5])?);
/// assert_eq!(linalg::tensordot(&a, &b, [1, 2], [1, 0])?.shape(), [2, 5]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there is no such axis, if the axes don't make pairs of one length, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn tensordot<T: Number>(
    a: impl AsExpr<T>,
    b: impl AsExpr<T>,
    a_axes: impl Axes,
    b_axes: impl Axes,
) -> Result<Array<T::Sum>> {
    const CALL: &str = "linalg::tensordot";
    let (a, b) = (a.as_expr(), b.as_expr());
    let (x, y) = (a.graph.shape(CALL)?, b.graph.shape(CALL)?);
    let (a_axes, b_axes) = (axes_of(CALL, x, &a_axes)?, axes_of(CALL, y, &b_axes)?);
    ensure!(
        a_axes.iter().map(|&axis| x[axis]).eq(b_axes.iter().map(|&axis| y[axis])),
        CALL,
        "the axes {a_axes:?} of {x:?} don't match the axes {b_axes:?} of {y:?}"
    );
    // The lengths of the other axes, and a matrix with a row for each place in those.
    let rows = |factor: &Expr<T>, summed: &[usize]| -> Result<(Vec<usize>, Array<T>)> {
        let others = (0..factor.ndim()).filter(|axis| !summed.contains(axis));
        let order = Vec::from_iter(others.chain(summed.iter().copied()));
        let moved = factor.evaluated(CALL)?.permuted_axes(order)?;
        let (kept, inner) = moved.shape().split_at(factor.ndim() - summed.len());
        Ok((kept.to_vec(), reshaped(&moved, &[kept.iter().product(), inner.iter().product()])?))
    };
    compound(CALL, || {
        let ((first, a), (last, b)) = (rows(a, &a_axes)?, rows(b, &b_axes)?);
        a.matmul(b.t())?.reshape([first, last].concat())
    })
}

/// The [product](Expr::matmul) of `n` copies of a matrix, or if `n` is negative, of its [inverse](super::inv).
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let fibonacci = Array::from_slice(&queue, &[1, 1, 1, 0], [2, 2])?;
/// assert_eq!(linalg::matrix_power(&fibonacci, 10)?.to_vec()?, [89, 55, 55, 34]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If the matrices aren't square, and as [any algorithm](crate::algo#errors). If `n` is negative, as
/// [`inv`](super::inv), or if the elements are integers.
#[track_caller]
pub fn matrix_power<T: Number<Sum = T>>(a: impl AsExpr<T>, n: i32) -> Result<Array<T>> {
    const CALL: &str = "linalg::matrix_power";
    let a = a.as_expr();
    check_square(CALL, a)?;
    compound(CALL, || {
        let Some(first) = n.unsigned_abs().checked_ilog2() else {
            let one = Array::<T>::eye(a.queue_for(CALL)?, a.shape()[a.ndim() - 1])?;
            return one.broadcast(a.shape())?.contiguous(CALL);
        };
        let base = match T::C_TYPE {
            _ if n > 0 => a.to_array()?,
            Scalar::Float => inverse(CALL, &a.cast::<f32>())?.cast::<T>().evaluated(CALL)?,
            Scalar::Double => inverse(CALL, &a.cast::<f64>())?.cast::<T>().evaluated(CALL)?,
            _ => {
                return Err(Error::invalid(
                    CALL,
                    format!("integers have no power {n}; `cast` them"),
                ));
            }
        };
        (0..first).rev().try_fold(base.view(), |power, bit| {
            let square = power.matmul(&power)?;
            if (n.unsigned_abs() >> bit) & 1 == 1 { square.matmul(&base) } else { Ok(square) }
        })
    })
}
