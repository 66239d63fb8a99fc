//! Between the shapes of users' arrays and *stacks*, whose three axes are matrices, rows and columns.

use std::ops::Range;

use super::{Array, Expr};
use crate::array::Storable;
use crate::array::layout::common_shape;
use crate::error::{Error, Result, ensure};

/// The axes before those of the matrices.
pub(super) struct Batch {
    call: &'static str,
    shape: Vec<usize>,
}

/// The axes of the batch, and the rows and columns.
pub(super) fn split<'a, T>(call: &str, a: &'a Expr<T>) -> Result<(&'a [usize], [usize; 2])> {
    let shape = a.graph.shape(call)?;
    let problem = || format!("a matrix needs two axes, but the shape is {shape:?}");
    let (batch, sides) = shape.split_last_chunk().ok_or_else(|| Error::invalid(call, problem()))?;
    Ok((batch, *sides))
}

pub(super) fn check_square<T: Storable>(call: &str, a: &Expr<T>) -> Result<()> {
    let (_, [rows, columns]) = split(call, a)?;
    ensure!(rows == columns, call, "the matrices of the shape {:?} aren't square", a.shape());
    Ok(())
}

impl Batch {
    /// Also gives the stack, which the caller mustn't write to.
    pub fn of<T: Storable>(call: &'static str, a: &Expr<T>) -> Result<(Batch, Array<T>)> {
        let (shape, [rows, columns]) = split(call, a)?;
        let stack = reshaped(&a.evaluated(call)?, &[shape.iter().product(), rows, columns])?;
        Ok((Batch { call, shape: shape.to_vec() }, stack))
    }

    /// A contiguous array, with these axes in place of the first.
    pub fn restore<T: Storable>(&self, results: &Array<T>) -> Result<Array<T>> {
        results.contiguous(self.call)?.reshape([&self.shape, &results.shape()[1..]].concat())
    }

    /// Fails with the first matrix that has the `flaw`.
    pub fn refuse(&self, mut has_flaw: impl Iterator<Item = bool>, flaw: &str) -> Result<()> {
        has_flaw.position(|it| it).map_or(Ok(()), |matrix| Err(self.error(matrix, flaw)))
    }

    pub fn error(&self, mut matrix: usize, flaw: &str) -> Error {
        let mut index = self.shape.clone();
        for len in index.iter_mut().rev() {
            (*len, matrix) = (matrix % *len, matrix / *len);
        }
        let place = if index.is_empty() { String::new() } else { format!(" at {index:?}") };
        Error::invalid(self.call, format!("the matrix{place} {flaw}"))
    }
}

/// Matrices and their right-hand sides, as two stacks of one length. Where a matrix would be stretched, it
/// gets more right-hand sides instead, so that it is factorised once.
pub(super) struct Systems<T> {
    pub batch: Batch,
    pub a: Array<T>,
    pub b: Array<T>,
    /// The shape of the solutions, with an axis for the columns even of a vector.
    shape: Vec<usize>,
    /// Those axes, as they lie in a stack.
    order: Vec<usize>,
    is_vector: bool,
}

impl<T: Storable> Systems<T> {
    pub fn of(call: &'static str, a: &Expr<T>, b: &Expr<T>) -> Result<Systems<T>> {
        let (own, [rows, unknowns]) = split(call, a)?;
        let (left, right) = (a.shape(), b.graph.shape(call)?);
        let misfit = || {
            let problem = format!("right-hand sides of the shape {right:?} don't suit {left:?}");
            Error::invalid(call, problem)
        };
        let (other, columns) = match right {
            [len] if *len == rows => (&[][..], 1),
            [other @ .., len, columns] if *len == rows => (other, *columns),
            _ => return Err(misfit()),
        };
        let common = common_shape(own, other).map_err(|_| misfit())?;
        let (axes, missing) = (common.len(), common.len() - own.len());
        let (shared, apart): (Vec<_>, Vec<_>) =
            (0..axes).partition(|&axis| axis < missing || own[axis - missing] == 1);
        let order = [&apart[..], &[axes], &shared, &[axes + 1]].concat();

        let b = b.evaluated(call)?.reshape([other, &[rows, columns]].concat())?;
        let b = b.broadcast([&common[..], &[rows, columns]].concat())?.permuted_axes(&order)?;
        let (batch, a) = Batch::of(call, a)?;
        let b = reshaped(&b, &[a.shape()[0], rows, b.shape()[apart.len() + 1..].iter().product()])?;
        let shape = [&common[..], &[unknowns, columns]].concat();
        Ok(Systems { batch, a, b, shape, order, is_vector: right.len() == 1 })
    }

    /// Gives a stack of solutions the shape that the user expects.
    pub fn restore(&self, x: &Array<T>) -> Result<Array<T>> {
        let mut back = Vec::from_iter(0..self.order.len());
        back.sort_by_key(|&place| self.order[place]);
        let lens = Vec::from_iter(self.order.iter().map(|&axis| self.shape[axis]));
        let x = reshaped(x, &lens)?.permuted_axes(back)?.contiguous(self.batch.call)?;
        x.reshape(&self.shape[..self.shape.len() - usize::from(self.is_vector)])
    }
}

/// A view if there is one, or else a copy.
pub(super) fn reshaped<T: Storable>(x: &Array<T>, shape: &[usize]) -> Result<Array<T>> {
    x.reshape(shape).or_else(|_| x.to_array()?.reshape(shape))
}

/// A stack's numbers of matrices, rows and columns.
pub(super) fn sizes<T: Storable>(stack: &Array<T>) -> [usize; 3] {
    [0, 1, 2].map(|axis| stack.shape()[axis])
}

pub(super) fn block<T: Storable>(
    stack: &Array<T>,
    rows: Range<usize>,
    columns: Range<usize>,
) -> Result<Array<T>> {
    stack.slice_axis(1, rows)?.slice_axis(2, columns)
}

pub(super) fn transposed<T: Storable>(stack: &Array<T>) -> Result<Array<T>> {
    stack.swap_axes(1, 2)
}
