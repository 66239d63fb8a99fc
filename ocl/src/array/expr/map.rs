//! Users' functions in expressions.

use super::graph::Graph;
use super::{Element, Expr};
use crate::lang::describe::Callee;

/// An argument of any element type.
pub struct Mapped(Graph);

impl Mapped {
    /// Forgets its type.
    pub fn new<T: Element>(argument: Expr<'_, T>) -> Mapped {
        Mapped(argument.graph)
    }
}

/// What `#[function]`'s `map` returns. The types are those of the function.
pub fn map<'a, R: Element, const N: usize>(callee: Callee, arguments: [Mapped; N]) -> Expr<'a, R> {
    Expr::of(Graph::call(R::C_TYPE, callee, arguments.map(|Mapped(graph)| graph).into()))
}
