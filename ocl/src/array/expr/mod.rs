//! Lazy element-wise expressions.
//!
//! Operators and methods build a [`Graph`]. An algorithm makes an [`Input`] of it, which parts
//! its data from its `formula`. Only if no program has that formula yet, `lower` brings it into the
//! intermediate form, and `codegen` has that written as OpenCL C.

mod codegen;
mod formula;
mod graph;
mod input;
mod lower;
mod map;
mod methods;
mod operand;
mod operators;
mod program;
mod scalars;
mod walk;

use std::marker::PhantomData;

pub(super) use codegen::VALUE_CL;
pub(super) use graph::Graph;
use graph::Step;
pub(super) use input::Input;
pub use map::{Mapped, map};
pub(super) use operand::Operand;
pub(super) use walk::Walk;

use super::Array;
use super::{Element, Number};
use crate::lang::ir::Op;
use crate::objects::Buffer;

/// A value for each index, computed from buffers, [arrays](Array) and scalars.
///
/// Operators on `&Buffer`, `&Array`, `Expr` and `&Expr` build one, with a scalar allowed on either side;
/// [`expr`] starts one for the methods. Nothing runs until [`eval`](Expr::eval) or an algorithm
/// such as [`sum`](crate::algo::sum) takes it, and then it is compiled into that kernel, with no
/// temporary buffers. Scalars are arguments of the kernel, so new values build nothing.
///
/// Arrays of different shapes are [stretched](Array#broadcasting) to fit together. An algorithm that
/// knows no axes, such as `eval`, takes the elements in row-major order.
///
/// Integers wrap, and shift counts are taken modulo the width. A product and a sum are rounded
/// separately, as in Rust. An integer `x / 0` or `x % 0` fails, unless [`select`](Expr::select)
/// discards it: reading the result, or anything computed from that, is then an `Err`.
///
/// ```
/// use ocl::{Buffer, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let x = Buffer::from_slice(&queue, &[-8.0f32, 1.5, 40.0])?;
/// let leaky = algo::expr(&x).lt(0.0).select(0.25 * &x, &x);
/// assert_eq!(leaky.min(6.0).cast::<i32>().eval()?.to_vec()?, [-2, 1, 6]);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use = "an expression does nothing until it is evaluated"]
pub struct Expr<'a, T> {
    pub(super) graph: Graph,
    buffers: PhantomData<&'a ()>,
    element: PhantomData<T>,
}

/// Makes an expression of a buffer, an array or a scalar, so that [`Expr`]'s methods can be called on it.
pub fn expr<'a, T: Element>(value: impl Into<Expr<'a, T>>) -> Expr<'a, T> {
    value.into()
}

/// Each element's own index in row-major order, cast to `T`. The operands beside it set the shape.
pub fn index<'a, T: Number>() -> Expr<'a, T> {
    Expr::of(Graph::leaf(T::C_TYPE, Step::Index))
}

impl<'a, T: Element> Expr<'a, T> {
    pub(super) fn of(graph: Graph) -> Self {
        Expr { graph, buffers: PhantomData, element: PhantomData }
    }

    fn load(operand: Operand) -> Self {
        Expr::of(Graph::buffer(operand).widened(T::C_TYPE))
    }

    /// Its value in the form that a buffer holds.
    pub(super) fn stored(self) -> Graph {
        self.graph.narrowed(T::STORED_C_TYPE)
    }

    fn apply<R: Element, const N: usize>(self, op: Op, others: [Graph; N]) -> Expr<'a, R> {
        Expr::of(self.graph.apply(R::C_TYPE, op, others))
    }
}

impl<'a, T: Number> From<&'a Buffer<T>> for Expr<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Expr::load(buffer.into())
    }
}

impl<T: Element> From<&Array<T>> for Expr<'_, T> {
    fn from(array: &Array<T>) -> Self {
        Expr::load(array.operand())
    }
}

impl<T: Element> From<Array<T>> for Expr<'_, T> {
    fn from(array: Array<T>) -> Self {
        Expr::from(&array)
    }
}

impl From<bool> for Expr<'_, bool> {
    #[inline]
    fn from(value: bool) -> Self {
        Expr::of(Expr::from(u32::from(value)).graph)
    }
}

impl<T: Number> From<T> for Expr<'_, T> {
    fn from(scalar: T) -> Self {
        Expr::of(Graph::leaf(T::C_TYPE, Step::Scalar(scalar.into_value())))
    }
}

impl<'a, T: Element> From<&Expr<'a, T>> for Expr<'a, T> {
    fn from(expr: &Expr<'a, T>) -> Self {
        expr.clone()
    }
}
