//! A function's syntax, as the macros write it down.
//!
//! The macros see no types, and no value of a constant. Where a node needs one, it has the number of
//! a [`Fact`](super::Fact), which rustc has filled in.
#![allow(missing_docs)]

pub use crate::lang::ir::Op;

/// A place in [`Description::facts`](super::Description::facts).
pub type FactId = usize;
/// A place in [`Syntax::locals`].
pub type Local = usize;
/// Tells a function's loops and labelled blocks apart.
pub type Label = usize;
pub type Line = u32;
type Child = &'static Node;

pub struct Syntax {
    pub name: &'static str,
    pub file: &'static str,
    /// The name of each binding.
    pub locals: &'static [&'static str],
    pub parameters: &'static [(Role, Pattern)],
    pub body: Node,
}

/// The attribute on a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Each,
    Index,
}

pub enum Node {
    Constant(FactId),
    /// The value of a variable that is declared without one.
    Zero(FactId),
    Local(Local),
    /// An operator that only numbers and truth values have.
    Operator(Op, &'static [Node], Line),
    /// An operator that a struct may have too.
    Arithmetic(Op, FactId, &'static [Node], Line),
    And(Child, Child),
    Or(Child, Child),
    Cast(Child, FactId),

    Field(Child, &'static str),
    Index(Child, Child, Line),
    Deref(Child),
    /// Whether it is `&mut`.
    Borrow(bool, Child),

    Tuple(&'static [Node]),
    Array(&'static [Node]),
    Repeat(Child, FactId),
    /// The fields that are named, and where the others come from.
    Struct(FactId, &'static [(&'static str, Node)], Option<Child>),

    /// A method's receiver is its first argument.
    Call(&'static str, FactId, &'static [Node], Line),

    /// With what follows `else`.
    Let(Pattern, Child, Option<Child>),
    /// The target may be a tuple or an array of targets.
    Assign(Child, Child),
    /// The target `_`.
    Nowhere,
    /// `target op= value`. The second fact tells which of the two is evaluated first.
    Update(Op, Option<FactId>, FactId, Child, Child, Line),

    /// Its statements and its value.
    Block(&'static [Node], Option<Child>),
    Labelled(Label, Child),
    If(Child, Child, Option<Child>),
    Match(Child, &'static [Arm]),
    Loop(Label, Child),
    For(Label, &'static Iteration, Child),
    /// `group.each(|pattern| body)`.
    Phase(Child, Pattern, Child),
    /// `let local = group.shared()`, with its type. The local is then a pointer.
    Shared(Child, Local, FactId),
    /// `group.own(value)`.
    Own(Child),
    Break(Label, Option<Child>),
    Continue(Label),
    Return(Option<Child>),
    /// The pieces of a message, and the values between them.
    Panic(&'static [&'static str], &'static [Node], Line),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Node>,
    pub value: Node,
}

pub enum Pattern {
    Any,
    /// Whether it is `mut`, and what follows the `@`.
    Bind(Local, bool, &'static Pattern),
    /// The first and the last parts of a tuple or an array.
    Parts(&'static [Pattern], &'static [Pattern]),
    Fields(&'static [(&'static str, Pattern)]),
    Deref(&'static Pattern),
    /// The number passes this comparison.
    Compare(Op, Comparand),
    Both(&'static Pattern, &'static Pattern),
    /// They bind nothing.
    Either(&'static [Pattern]),
}

/// A number in a pattern.
pub enum Comparand {
    Literal(i128),
    Constant(FactId),
}

/// The head of a `for` loop.
pub struct Iteration {
    /// One for each source.
    pub items: &'static [Pattern],
    /// Binds the number from `enumerate`.
    pub counter: Option<Pattern>,
    /// If there are several, they are zipped, and none is a range.
    pub sources: &'static [Source],
    pub adapters: &'static [Adapter],
    pub line: Line,
}

pub enum Source {
    /// Whether it includes its end.
    Range(Node, Node, bool),
    Elements(Node, Yield),
}

/// What a loop over an array or a slice binds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    /// References if the source is one, and otherwise values.
    AsSource,
    Shared,
    Unique,
    Copies,
}

pub enum Adapter {
    Rev,
    StepBy(Node),
}
