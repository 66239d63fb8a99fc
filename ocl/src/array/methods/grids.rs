//! Arrays that depend on where an element is.

use super::Array;
use crate::array::axes::axis_of;
use crate::array::expr::{Graph, Input};
use crate::array::layout::{Layout, checked_len, common_shape};
use crate::array::ops::map::map;
use crate::array::{AsExpr, Expr, Number, Storable};
use crate::error::{Error, Result, ensure};
use crate::lang::ir::Op;
use crate::objects::Queue;

/// Compares how far above the main diagonal each element of a matrix is.
fn height([rows, columns]: [usize; 2], op: Op, above: isize) -> Expr<bool> {
    let longest = rows.max(columns);
    let [row, column] =
        [(rows, 1), (columns, 0)].map(|(len, after)| Graph::coordinates(len, after, longest));
    let above = (above as i128).clamp(-(longest as i128), longest as i128);
    Expr::of(column.with(Op::Sub, &row).with_number(op, above))
}

impl<T: Storable + Default> Expr<T> {
    /// Keeps the lower triangle of the last two axes, up to the diagonal that lies so far `above` the main
    /// one. The rest is 0.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 2, 3, 4], [2, 2])?;
    /// assert_eq!(x.tril(0)?.to_vec()?, [1, 0, 3, 4]);
    /// assert_eq!(x.triu(1)?.to_vec()?, [0, 2, 0, 0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are fewer than two axes.
    pub fn tril(&self, above: isize) -> Result<Expr<T>> {
        self.triangle("Array::tril", Op::Le, above)
    }

    /// As [`tril`](Self::tril), but keeps the upper triangle, from that diagonal on.
    pub fn triu(&self, above: isize) -> Result<Expr<T>> {
        self.triangle("Array::triu", Op::Ge, above)
    }

    fn triangle(&self, call: &str, keeps: Op, above: isize) -> Result<Expr<T>> {
        let shape = self.graph.shape(call)?;
        let rows = axis_of(call, shape, -2)?;
        Ok(height([shape[rows], shape[rows + 1]], keeps, above).select(self, T::default()))
    }
}

impl<T: Number> Array<T> {
    /// The identity matrix of `n` rows.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// assert_eq!(ocl::array::Array::<i32>::eye(&queue, 2)?.to_vec()?, [1, 0, 0, 1]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn eye(queue: &Queue, n: usize) -> Result<Array<T>> {
        const CALL: &str = "Array::eye";
        Array::create(CALL, queue, &[n, n], |launcher, out| {
            let ones = height([n, n], Op::Eq, 0).cast::<T>().stored();
            map(launcher, &Input::new(CALL, &ones, None)?, out)
        })
    }
}

/// The coordinates of a grid. Result `k` has the values of `lines[k]` along axis `k`, and is the same along
/// the others. Nothing is copied.
///
/// ```
/// use ocl::array::{Array, meshgrid};
///
/// # let queue = ocl::Queue::builder().build()?;
/// let [y, x] = meshgrid([Array::arange(&queue, 0, 2, 1)?, Array::arange(&queue, 0, 3, 1)?])?;
/// assert_eq!((y * 10 + x).to_vec()?, [0, 1, 2, 10, 11, 12]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// Unless each line has one axis, or if there would be too many axes or elements.
pub fn meshgrid<T: Storable, const N: usize>(lines: [impl AsExpr<T>; N]) -> Result<[Expr<T>; N]> {
    const CALL: &str = "array::meshgrid";
    let mut grids = lines.map(|line| line.as_expr().clone());
    let shape = grids.each_ref().map(Expr::len);
    checked_len(CALL, &shape)?;
    for (axis, grid) in grids.iter_mut().enumerate() {
        let own = grid.graph.shape(CALL)?;
        ensure!(own.len() == 1, CALL, "the shape {own:?} has not just one axis");
        let spread = |line: &Layout| {
            (axis + 1..N).fold(line.clone(), |line, _| line.with_axis(1)).broadcast(CALL, &shape)
        };
        *grid = grid.viewed(CALL, &spread)?;
    }
    Ok(grids)
}

/// The shape that arrays of all these shapes are [stretched](Array#broadcasting) to in an expression.
///
/// ```
/// assert_eq!(ocl::array::broadcast_shapes(&[&[4, 1, 3], &[5, 3]])?, [4, 5, 3]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If they don't fit together.
pub fn broadcast_shapes(shapes: &[&[usize]]) -> Result<Vec<usize>> {
    let common = shapes.iter().try_fold(Vec::new(), |common, shape| common_shape(&common, shape));
    common.map_err(|problem| Error::invalid("array::broadcast_shapes", problem))
}
