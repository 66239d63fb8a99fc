//! How the copy of a function's body gives up its types.

use std::marker::PhantomData;
use std::ops::Deref;

use super::{Callable, Callee, Data, Form, Indexable, Operand, Operate, Position, Target};
use crate::lang::group::{Group, Item};
use crate::lang::ir::{Expr, Type};

/// Something that the syntax doesn't tell.
pub enum Fact {
    Type(Type),
    /// Of shared memory.
    Form(Form),
    Constant(Expr),
    Function(Callee),
    /// A method of the language itself, and the type that it was found on.
    Method(Type),
    /// A method that the library has written as a function, which this finds by the method's name.
    Named(fn(&str) -> Option<Callee>),
    /// An operator on numbers.
    Primitive,
    /// Of an operator such as `+=`.
    Order {
        is_target_first: bool,
    },
}

impl Fact {
    pub fn number<T: Data + Operand>(value: &T) -> Fact {
        Fact::Constant(value.to_constant())
    }
}

/// Stands for whichever type the copy gives it.
pub struct Witness<T>(PhantomData<fn(T) -> T>);

impl<T> Witness<T> {
    pub const NEW: Self = Witness(PhantomData);

    pub fn is(&self, value: T) -> T {
        value
    }
}

// A bound on the method, rather than on the `impl`, gets the trait's own message.
impl<T> Witness<T> {
    pub fn ty(&self) -> Fact
    where
        T: Data,
    {
        Fact::Type(T::device_type())
    }

    pub fn form(&self) -> Fact
    where
        T: Target,
    {
        Fact::Form(T::form())
    }

    pub fn constant(&self, value: &T) -> Fact
    where
        T: Data,
    {
        Fact::Constant(value.to_constant())
    }

    pub fn callee(&self) -> Fact
    where
        T: Callable,
    {
        T::fact()
    }
}

/// The operands of an operator.
impl<L, R> Witness<(L, R)> {
    pub fn left(&self, value: L) -> L {
        value
    }

    pub fn right(&self, value: R) -> R {
        value
    }

    pub fn operator<const OPERATOR: u8>(&self) -> Fact
    where
        L: Operate<OPERATOR, R>,
    {
        L::fact()
    }
}

/// A number or a `bool` that rustc knows to be one. No bound of a generic function implies it.
pub trait Primitive {}

macro_rules! primitives {
    ($($t:ty)*) => {$(impl Primitive for $t {})*};
}
primitives!(bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl<L: Primitive, R: Primitive> Witness<(L, R)> {
    pub fn order(&self) -> Fact {
        Fact::Order { is_target_first: false }
    }
}

/// For other operands, even generic numbers, `+=` is a method of its target.
pub trait Overloaded {
    fn order(&self) -> Fact {
        Fact::Order { is_target_first: true }
    }
}

impl<T> Overloaded for Witness<T> {}

impl<T> Witness<(T, bool)> {
    /// The operand of `-`. The `bool` stands for none.
    pub fn only(&self, value: T) -> T {
        value
    }
}

pub fn anything<T>() -> T {
    unreachable!("the copy never runs")
}

// Each of these only demands its bound.

pub fn item<const ROWS: usize, const COLUMNS: usize>(_: &Group<ROWS, COLUMNS>) -> Item {
    unreachable!("the copy never runs")
}

pub fn data<T: Data>(value: T) -> T {
    value
}

pub fn operand<T: Operand>(value: T) -> T {
    value
}

pub fn position<T: Position>(value: T) -> T {
    value
}

pub fn indexable<T: Indexable + ?Sized>(value: &T) -> &T {
    value
}

pub fn fixed<T: Fixed + ?Sized>(_: &T) {}

#[diagnostic::on_unimplemented(
    message = "a kernel can match only an array against `[..]`, not a `{Self}`",
    note = "test its `len()`, and index it"
)]
pub trait Fixed {}

impl<T, const N: usize> Fixed for [T; N] {}
impl<T: Fixed + ?Sized> Fixed for &T {}
impl<T: Fixed + ?Sized> Fixed for &mut T {}

pub fn target<T: Deref<Target: Target>>(reference: T) -> T {
    reference
}

pub fn reference<T: Reference>(value: T) -> T {
    value
}

#[diagnostic::on_unimplemented(
    message = "a kernel can only dereference a reference, not a `{Self}`",
    note = "name the field instead"
)]
pub trait Reference {}

impl<T: ?Sized> Reference for &T {}
impl<T: ?Sized> Reference for &mut T {}
