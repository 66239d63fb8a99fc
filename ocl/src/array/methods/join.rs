//! Joining arrays.

use super::Array;
use crate::array::axes::{axis_of, new_axis_of};
use crate::array::call::compound;
use crate::array::expr::{Input, Operand};
use crate::array::layout::Layout;
use crate::array::ops::map::map;
use crate::array::{AsExpr, Axis, Storable};
use crate::error::{Error, Result, ensure};
use crate::exec::Launcher;

/// A new array with these arrays or expressions one after another along an axis.
///
/// ```
/// use ocl::array::{Array, concatenate, stack};
///
/// # let queue = ocl::Queue::builder().build()?;
/// let x = Array::from_slice(&queue, &[1, 2], [2])?;
/// assert_eq!(concatenate(0, &[&x, &x])?.to_vec()?, [1, 2, 1, 2]);
/// assert_eq!(stack(1, &[&x * 1, &x * 10])?.to_string(), "[[1, 10],\n [2, 20]]");
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no arrays, if they lack the axis or differ on another, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn concatenate<T: Storable>(axis: impl Axis, arrays: &[impl AsExpr<T>]) -> Result<Array<T>> {
    const CALL: &str = "array::concatenate";
    let graphs = Vec::from_iter(arrays.iter().map(|array| array.as_expr().stored()));
    let pieces = graphs.iter().map(|graph| Input::new(CALL, graph, None));
    let pieces = pieces.collect::<Result<Vec<_>>>()?;
    let mut shape = first(CALL, &pieces)?.shape.clone();
    let axis = axis_of(CALL, &shape, axis)?;
    for other in pieces[1..].iter().map(|piece| &piece.shape) {
        let first = &pieces[0].shape;
        let fits = other.len() == first.len()
            && (0..first.len()).all(|k| k == axis || first[k] == other[k]);
        ensure!(fits, CALL, "the shapes {first:?} and {other:?} differ on more than axis {axis}");
        shape[axis] = shape[axis].saturating_add(other[axis]);
    }
    let buffers = Vec::from_iter(pieces.iter().flat_map(|piece| piece.buffers.iter().copied()));
    Launcher::run(CALL, &[], &buffers, |launcher| {
        Array::written(launcher, &shape, |launcher, out| {
            let (whole, mut start) = (Layout::contiguous(&shape), 0);
            for piece in &pieces {
                let layout = whole.stepped(axis, start, 1, piece.shape[axis]);
                map(launcher, piece, Operand { len: piece.len, layout: Some(&layout), ..out })?;
                start += piece.shape[axis];
            }
            Ok(())
        })
    })
}

/// As [`concatenate`], along a new axis, which has the number `axis`.
///
/// # Errors
/// If there are no arrays, if their shapes differ or have no place for that axis, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn stack<T: Storable>(axis: impl Axis, arrays: &[impl AsExpr<T>]) -> Result<Array<T>> {
    const CALL: &str = "array::stack";
    let shape = first(CALL, arrays)?.as_expr().graph.shape(CALL)?;
    let (axis, mut pieces) = (new_axis_of(CALL, shape, axis)?, Vec::new());
    for array in arrays.iter().map(AsExpr::as_expr) {
        let other = array.graph.shape(CALL)?;
        ensure!(other == shape, CALL, "the shapes {shape:?} and {other:?} differ");
        pieces.push(array.viewed(CALL, &|layout| Ok(layout.with_axis(axis)))?);
    }
    compound(CALL, || concatenate(axis, &pieces))
}

fn first<'a, A>(call: &str, arrays: &'a [A]) -> Result<&'a A> {
    arrays.first().ok_or_else(|| Error::invalid(call, "there are no arrays"))
}
