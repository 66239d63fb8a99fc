//! Lazy element-wise expressions.
//!
//! Operators and methods build a [`Graph`]. An algorithm makes an [`Input`] of it, which parts
//! its data from its `formula`. Only if no program has that formula yet, `lower` brings it into the
//! intermediate form, and `codegen` has that written as OpenCL C.

mod arithmetic;
mod codegen;
#[cfg(feature = "num-complex")]
mod complex;
#[cfg(feature = "num-complex")]
mod complex_math;
mod floats;
mod formula;
mod graph;
mod input;
mod integers;
mod lower;
mod map;
mod numbers;
mod operand;
mod operators;
mod parts;
mod program;
mod rearrange;
mod repeat;
mod scalars;
mod walk;

use std::marker::PhantomData;
use std::ops::Deref;

pub(super) use codegen::VALUE_CL;
pub(super) use graph::Graph;
use graph::Step;
pub(super) use input::Input;
pub use map::{Mapped, map};
pub(super) use operand::{Aliasing, Operand};
pub(super) use parts::layout_of_part;
pub(super) use walk::Walk;

use ocl_core::OclPrm;

use super::{Array, Number, Storable};
use crate::lang::ir::{Op, Type};
use crate::objects::Buffer;

/// A value for each index, computed from [arrays](Array), buffers and scalars.
///
/// An `Array` has all these methods too. Operators on either build another `Expr`, with a scalar allowed
/// on either side; [`expr`] starts one from a buffer. Nothing runs until a call such as
/// [`to_array`](Expr::to_array) or [`sum`](Expr::sum) takes it, and then it is compiled into that kernel,
/// with nothing stored on the way. So it sees its arrays as they are at that time. Scalars are arguments of
/// the kernel, so new values build nothing.
///
/// Arrays of different shapes are [stretched](Array#broadcasting) to fit together. If they don't fit, the
/// call that takes the expression fails.
///
/// Integers wrap, and shift counts are taken modulo the width. A product and a sum are rounded
/// separately, as in Rust. An integer `x / 0` or `x % 0` fails, unless [`select`](Expr::select)
/// discards it: reading the result, or anything computed from that, is then an `Err`.
///
/// ```
/// use ocl::array::Array;
///
/// let queue = ocl::Queue::builder().build()?;
/// let x = Array::from_slice(&queue, &[-8.0f32, 1.5, 40.0], [3])?;
/// let leaky = x.lt(0.0).select(0.25 * &x, &x);
/// assert_eq!(leaky.min(6.0).cast::<i32>().to_vec()?, [-2, 1, 6]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "an expression does nothing until it is evaluated"]
pub struct Expr<T> {
    pub(super) graph: Graph,
    element: PhantomData<T>,
}

/// What can stand for an [`Expr`] of `T`: an expression or an array, a reference to one of those or to
/// a [`Buffer`], or a scalar.
#[diagnostic::on_unimplemented(
    message = "this needs elements of the type `{T}`, which a `{Self}` doesn't have",
    note = "types never change by themselves: `cast::<{T}>()` an array or an expression, and write a number `as {T}`"
)]
pub trait IntoExpr<T> {
    /// As [`expr`].
    fn into_expr(self) -> Expr<T>;
}

#[diagnostic::do_not_recommend]
impl<T, V: Into<Expr<T>>> IntoExpr<T> for V {
    fn into_expr(self) -> Expr<T> {
        self.into()
    }
}

/// An [`Expr`] or an [`Array`] of `T`, or any pointer to one, for a call that needs more than a scalar.
#[diagnostic::on_unimplemented(
    message = "this needs an array or an expression of `{T}`, not a `{Self}`",
    note = "types never change by themselves: `cast::<{T}>()` an array of another type, and pass `expr(&buffer)` for a buffer"
)]
pub trait AsExpr<T> {
    /// The expression that it is, or points to.
    fn as_expr(&self) -> &Expr<T>;
}

impl<T> AsExpr<T> for Expr<T> {
    fn as_expr(&self) -> &Expr<T> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T, P: Deref<Target: AsExpr<T>>> AsExpr<T> for P {
    fn as_expr(&self) -> &Expr<T> {
        (**self).as_expr()
    }
}

/// Makes an expression of a buffer or a scalar, so that [`Expr`]'s methods can be called on it.
pub fn expr<T: Storable>(value: impl IntoExpr<T>) -> Expr<T> {
    value.into_expr()
}

/// Each element's own index in row-major order, cast to `T`. The operands beside it set the shape.
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// let x = ocl::array::Array::full(&queue, [2, 2], 10)?;
/// assert_eq!((x + ocl::algo::index::<i32>()).to_vec()?, [10, 11, 12, 13]);
/// # Ok::<(), ocl::Error>(())
/// ```
pub fn index<T: Number>() -> Expr<T> {
    Expr::of(Graph::leaf(Type::Number(T::C_TYPE), Step::Index, &[]))
}

impl<T: Storable> Expr<T> {
    pub(super) fn of(graph: Graph) -> Self {
        Expr { graph, element: PhantomData }
    }

    pub(super) fn load(operand: Operand) -> Self {
        let graph = Graph::array(operand, T::stored_type());
        Expr::of(match T::computed_type() {
            Type::Number(ty) => graph.widened(ty),
            _ => graph,
        })
    }

    /// Its value in the form that a buffer holds.
    pub(super) fn stored(&self) -> Graph {
        match self.graph.ty() {
            Type::Number(_) => self.graph.clone().narrowed(T::STORED_C_TYPE),
            _ => self.graph.clone(),
        }
    }

    /// The buffer or the array, if it is nothing more than that.
    pub(super) fn as_stored(&self) -> Option<Operand<'_>> {
        let is_widened = T::WIDTH == 1 && Some(T::STORED_C_TYPE) != self.graph.ty().scalar();
        self.graph.as_stored_before(is_widened).filter(|operand| operand.ty == T::STORED_C_TYPE)
    }

    /// The length of each axis. If its operands don't fit together, it has no elements, and this is `[0]`.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::<f32>::zeros(&queue, [2, 3])?;
    /// let pairs = x.insert_axis(0)? - x.insert_axis(1)?;
    /// assert_eq!((pairs.shape(), pairs.ndim(), pairs.len()), (&[2, 2, 3][..], 3, 12));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn shape(&self) -> &[usize] {
        self.graph.shape.as_deref().unwrap_or(&[0])
    }

    /// The number of axes. See [an example](Self::shape).
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements. See [an example](Self::shape).
    pub fn len(&self) -> usize {
        self.shape().iter().product()
    }

    /// Whether an axis has length 0. See [an example](Self::shape).
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn apply<R: Storable, const N: usize>(&self, op: Op, others: [Expr<T>; N]) -> Expr<R> {
        Expr::of(self.graph.apply(op, &others.each_ref().map(|other| &other.graph)))
    }
}

/// Defines methods that are one operation each, and are called as in the example of another.
macro_rules! operations {
    (like $example:ident: $($(#[$doc:meta])* $method:ident($($other:ident),*) -> $result:ty = $op:expr;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("See [an example](Expr::", stringify!($example), ").")]
        pub fn $method(&self $(, $other: impl super::IntoExpr<T>)*) -> Expr<$result> {
            self.apply($op, [$($other.into_expr()),*])
        }
    )*};
}
use operations;

impl<T: Storable + OclPrm> From<&Buffer<T>> for Expr<T> {
    fn from(buffer: &Buffer<T>) -> Self {
        Expr::load(buffer.into())
    }
}

impl<T: Storable> From<&Array<T>> for Expr<T> {
    fn from(array: &Array<T>) -> Self {
        Expr::clone(array)
    }
}

impl<T: Storable> From<Array<T>> for Expr<T> {
    fn from(array: Array<T>) -> Self {
        Expr::from(&array)
    }
}

impl<T: Storable> From<T> for Expr<T> {
    fn from(scalar: T) -> Self {
        Expr::of(Graph::constant(&scalar.to_computed()))
    }
}

impl<T: Storable> From<&Expr<T>> for Expr<T> {
    fn from(expr: &Expr<T>) -> Self {
        expr.clone()
    }
}
