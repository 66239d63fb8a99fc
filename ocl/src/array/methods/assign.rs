//! Writing into arrays and views.

use std::borrow::Borrow;

use super::Array;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::{Layout, check_axis};
use crate::array::ops::map::map;
use crate::array::ops::parts::Stored;
use crate::array::{Element, Expr, Number, expr};
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::exec::Launcher;

impl<T: Element> Array<T> {
    /// Sets the elements to a scalar, an array or an expression, which is
    /// [stretched](Array#broadcasting) to this shape. The values may read this array's memory in any
    /// way: they are those from before the assignment.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 2, 3, 4], [2, 2])?;
    /// x.assign(x.t())?;
    /// x.index_axis(0, 1)?.mul_assign(10)?;
    /// assert_eq!(x.to_vec()?, [1, 3, 20, 40]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the values can't be stretched to this shape, if this is a [broadcast](Self::broadcast) that
    /// repeats elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn assign<'a>(&self, values: impl Into<Expr<'a, T>>) -> Result<()> {
        assign("Array::assign", values.into().stored(), self.operand(), &self.layout)
    }
}

macro_rules! compound {
    ($($method:ident: $operator:tt),*) => {
        impl<T: Number> Array<T> {$(
            #[doc = concat!("[Assigns](Self::assign) `self ", stringify!($operator), " values`, and fails as that does.")]
            #[track_caller]
            pub fn $method<'a>(&self, values: impl Into<Expr<'a, T>>) -> Result<()> {
                let (call, result) = (concat!("Array::", stringify!($method)), expr(self) $operator values);
                assign(call, result.stored(), self.operand(), &self.layout)
            }
        )*}
    };
}
compound!(add_assign: +, sub_assign: -, mul_assign: *, div_assign: /);

#[inline]
#[track_caller]
fn assign(call: &'static str, values: Graph, out: Operand, layout: &Layout) -> Result<()> {
    let input = Input::stretched(call, &values, layout)?;
    ensure!(!layout.repeats(), call, "the array is a broadcast, and repeats its elements");
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        launcher.overwrites(&out);
        let mut is_entangled = false;
        for buffer in &input.buffers {
            is_entangled |= !out.is_same(buffer) && out.overlap(buffer)?.is_some();
        }
        if !is_entangled {
            return map(launcher, &input, out);
        }
        let (copy, plain) =
            (Stored::scratch(launcher, out.ty, out.len)?, Layout::contiguous(out.shape()));
        map(launcher, &input, copy.operand())?;
        let copy = Graph::buffer(Operand { layout: Some(&plain), ..copy.operand() });
        map(launcher, &Input::new(call, &copy, None)?, out)
    })
}

/// A new array with these one after another along an axis.
///
/// ```
/// use ocl::array::{Array, concatenate};
///
/// # let queue = ocl::Queue::builder().build()?;
/// let x = Array::from_slice(&queue, &[1, 2, 3, 4], [2, 2])?;
/// let ones = Array::full(&queue, [2, 1], 1)?;
/// assert_eq!(concatenate(1, &[&x, &ones])?.to_vec()?, [1, 2, 1, 3, 4, 1]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no arrays, if they lack the axis or differ on another, and as
/// [any algorithm](crate::algo#errors).
#[track_caller]
pub fn concatenate<T: Element>(axis: usize, arrays: &[impl Borrow<Array<T>>]) -> Result<Array<T>> {
    const CALL: &str = "array::concatenate";
    let pieces = Vec::from_iter(arrays.iter().map(|array| array.borrow().operand()));
    let shape = joined_shape(CALL, axis, &pieces)?;
    Launcher::run(CALL, &[], &pieces, |launcher| {
        Array::written(launcher, &shape, |launcher, out| {
            let (whole, mut start) = (Layout::contiguous(&shape), 0);
            for &piece in &pieces {
                let (graph, len) = (Graph::buffer(piece), piece.shape()[axis]);
                let layout = whole.stepped(axis, start, 1, len);
                let part = Operand { len: piece.len, layout: Some(&layout), ..out };
                map(launcher, &Input::new(CALL, &graph, None)?, part)?;
                start += len;
            }
            Ok(())
        })
    })
}

#[inline]
fn joined_shape(call: &str, axis: usize, pieces: &[Operand]) -> Result<Vec<usize>> {
    let [first, rest @ ..] = pieces else {
        return Err(Error::invalid(call, "there are no arrays"));
    };
    let (first, mut shape) = (first.shape(), first.shape().to_vec());
    check_axis(call, first, axis)?;
    for other in rest.iter().map(Operand::shape) {
        let fits = other.len() == first.len()
            && (0..first.len()).all(|k| k == axis || first[k] == other[k]);
        ensure!(fits, call, "the shapes {first:?} and {other:?} differ on more than axis {axis}");
        shape[axis] = shape[axis].saturating_add(other[axis]);
    }
    Ok(shape)
}
