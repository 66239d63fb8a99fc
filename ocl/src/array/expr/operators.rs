//! Rust's operators on expressions, buffers, arrays and scalars.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

use super::{Expr, Graph};
use crate::array::Array;
use crate::array::{Integer, Number};
use crate::lang::ir::Op;
use crate::objects::Buffer;

/// Calls `$then!` with each type that stands for an expression of `$t`, the other arguments first.
macro_rules! each_operand {
    ($then:ident!($($arguments:tt)*), $t:ty) => {
        $then!($($arguments)*, Expr<'a, $t>);
        $then!($($arguments)*, &Expr<'a, $t>);
        $then!($($arguments)*, &'a Buffer<$t>);
        $then!($($arguments)*, &'a Array<$t>);
    };
}

macro_rules! on_the_left {
    ($operator:ident::$method:ident, $op:ident, [$($generic:tt)*] $t:ty, $left:ty) => {
        impl<'a, R: Into<Expr<'a, $t>>, $($generic)*> $operator<R> for $left {
            type Output = Expr<'a, $t>;

            fn $method(self, right: R) -> Expr<'a, $t> {
                Expr::<$t>::from(self).apply(Op::$op, [right.into().graph])
            }
        }
    };
}

/// The orphan rule allows no generic form of this.
macro_rules! after_a_scalar {
    ($operator:ident::$method:ident, $t:ty, $right:ty) => {
        impl<'a> $operator<$right> for $t {
            type Output = Expr<'a, $t>;

            // There are hundreds of these; only the programs that use one compile it.
            #[inline]
            fn $method(self, right: $right) -> Expr<'a, $t> {
                $operator::$method(Expr::<$t>::from(self), right)
            }
        }
    };
}

macro_rules! binary {
    ($class:ident $scalars:tt: $($operator:ident::$method:ident = $op:ident),*) => {$(
        each_operand!(on_the_left!($operator::$method, $op, [T: $class] T), T);
        binary!(@scalars $operator::$method $scalars);
    )*};
    (@scalars $operator:ident::$method:ident [$($(#[$when:meta])? $t:ty),*]) => {$(
        $(#[$when])?
        each_operand!(after_a_scalar!($operator::$method, $t), $t);
    )*};
}

binary! {
    Number [
        i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64,
        #[cfg(feature = "half")] ocl_core::prm::f16
    ]:
    Add::add = Add, Sub::sub = Sub, Mul::mul = Mul, Div::div = Div, Rem::rem = Rem
}
binary! {
    Integer [i8, i16, i32, i64, isize, u8, u16, u32, u64, usize]:
    BitAnd::bitand = And, BitOr::bitor = Or, BitXor::bitxor = Xor,
    Shl::shl = Shl, Shr::shr = Shr
}

macro_rules! unary {
    ($operator:ident::$method:ident, $apply:expr, [$($generic:tt)*] $t:ty, $operand:ty) => {
        impl<'a, $($generic)*> $operator for $operand {
            type Output = Expr<'a, $t>;

            #[inline]
            fn $method(self) -> Expr<'a, $t> {
                Expr::of($apply(Expr::<$t>::from(self).graph))
            }
        }
    };
}

each_operand!(unary!(Neg::neg, |x: Graph| x.apply(T::C_TYPE, Op::Neg, []), [T: Number] T), T);
each_operand!(unary!(Not::not, |x: Graph| x.apply(T::C_TYPE, Op::Not, []), [T: Integer] T), T);

macro_rules! logic {
    ($($mask:ty),*) => {$(
        on_the_left!(BitAnd::bitand, And, [] bool, $mask);
        on_the_left!(BitOr::bitor, Or, [] bool, $mask);
        on_the_left!(BitXor::bitxor, Xor, [] bool, $mask);
        unary!(Not::not, Graph::equals_zero, [] bool, $mask);
    )*};
}

logic!(Expr<'a, bool>, &Expr<'a, bool>, &'a Array<bool>);
