//! What `#[kernel]` and `#[function]` make of a function: its syntax, and facts from rustc.
//!
//! Beside the function, the macros write a copy of its body that never runs. There, whatever they
//! need to know passes through a [`Witness`], whose type rustc infers as it does in the original. The
//! bounds on the way refuse what a device can't do.
#![allow(missing_docs)]

mod callee;
mod data;
pub mod syntax;
mod witness;

pub use callee::{Callable, Callee, Function, Gives, Method, NotInteger, Operate, Unmarked, class};
pub(crate) use data::bytes_of;
pub use data::{Data, Form, Indexable, Operand, Position, Stored, Target};
pub use witness::{
    Fact, Overloaded, Witness, anything, data, fixed, indexable, item, operand, position,
    reference, target,
};

/// A function, for one choice of its generics.
pub struct Description {
    pub syntax: &'static syntax::Syntax,
    pub parameters: Vec<(Passing, Form)>,
    pub facts: Vec<Fact>,
}

/// Whether a parameter is a `T`, a `&T` or a `&mut T`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Unique,
}
