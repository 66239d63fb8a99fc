//! Users' functions in expressions.

use super::graph::{Graph, Step};
use super::{Expr, Storable};
use crate::lang::describe::Callee;

/// An argument of any element type.
pub struct Mapped(Graph);

impl Mapped {
    /// Forgets its type.
    pub fn new<T: Storable>(argument: Expr<T>) -> Mapped {
        Mapped(argument.graph)
    }
}

/// What `#[function]`'s `map` returns. The types are those of the function, which has a parameter.
pub fn map<R: Storable, const N: usize>(callee: Callee, arguments: [Mapped; N]) -> Expr<R> {
    let arguments = arguments.each_ref().map(|Mapped(graph)| graph);
    Expr::of(Graph::node(R::computed_type(), Step::Call(callee), &arguments))
}
