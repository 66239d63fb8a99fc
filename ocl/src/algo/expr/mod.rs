//! Lazy element-wise expressions.
//!
//! Operators and methods build a [`Graph`]. An algorithm lists its steps as an [`Input`], which
//! `codegen` writes as OpenCL C.

mod codegen;
mod graph;
mod input;
mod methods;
mod operand;
mod operators;

use std::marker::PhantomData;

pub(super) use codegen::{OPERATORS_CL, VALUE_CL};
pub(super) use graph::Graph;
use graph::{Operation, Step};
pub(super) use input::Input;
pub(super) use operand::Operand;

use super::{Element, Number};
use crate::Buffer;

/// A value for each index, computed from buffers and scalars.
///
/// Operators on `&Buffer`, `Expr` and `&Expr` build one, with a scalar allowed on either side;
/// [`expr`] starts one for the methods. Nothing runs until [`eval`](Expr::eval) or an algorithm
/// such as [`sum`](super::sum) takes it, and then it is compiled into that kernel, with no
/// temporary buffers. Scalars are arguments of the kernel, so new values build nothing.
///
/// Integers wrap, shift counts are taken modulo the width, and `x / 0` and `x % 0` are 0. A product
/// and a sum are rounded separately, as in Rust.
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

/// Makes an expression of a buffer or a scalar, so that [`Expr`]'s methods can be called on it.
pub fn expr<'a, T: Element>(value: impl Into<Expr<'a, T>>) -> Expr<'a, T> {
    value.into()
}

/// Each element's own index, cast to `T`. The buffers beside it set the length.
pub fn index<'a, T: Number>() -> Expr<'a, T> {
    Expr::of(Graph::leaf(T::C_TYPE, Step::Index))
}

impl<'a, T: Element> Expr<'a, T> {
    fn of(graph: Graph) -> Self {
        Expr { graph, buffers: PhantomData, element: PhantomData }
    }

    fn apply<R: Element, const N: usize>(
        self,
        operation: Operation,
        others: [Graph; N],
    ) -> Expr<'a, R> {
        Expr::of(self.graph.apply(R::C_TYPE, operation, others))
    }
}

impl<'a, T: Number> From<&'a Buffer<T>> for Expr<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Expr::of(Graph::buffer(buffer.into()))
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
