//! Rust's operators on expressions, buffers, arrays and scalars.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

use ocl_core::OclPrm;

use super::{Expr, IntoExpr};
use crate::array::Array;
use crate::array::{Arithmetic, Integer, Number};
use crate::lang::ir::Op;
use crate::objects::Buffer;

/// Calls `$then!` with each type that stands for an expression of `$t` but a buffer, the other arguments first.
macro_rules! each_operand {
    ($then:ident!($($arguments:tt)*), $t:ty) => {
        $then!($($arguments)*, Expr<$t>);
        $then!($($arguments)*, &Expr<$t>);
        $then!($($arguments)*, Array<$t>);
        $then!($($arguments)*, &Array<$t>);
    };
}

macro_rules! on_the_left {
    ($operator:ident::$method:ident, $op:ident, [$($generic:tt)*] $t:ty, $left:ty) => {
        impl<R: IntoExpr<$t>, $($generic)*> $operator<R> for $left {
            type Output = Expr<$t>;

            fn $method(self, right: R) -> Expr<$t> {
                Expr::of(Expr::<$t>::from(self).graph.apply(Op::$op, &[&right.into_expr().graph]))
            }
        }
    };
}

/// The orphan rule allows no generic form of this.
macro_rules! after_a_scalar {
    ($operator:ident::$method:ident, $t:ty, $right:ty) => {
        impl $operator<$right> for $t {
            type Output = Expr<$t>;

            // There are hundreds of these; only the programs that use one compile it.
            #[inline]
            fn $method(self, right: $right) -> Expr<$t> {
                $operator::$method(Expr::<$t>::from(self), right)
            }
        }
    };
}

macro_rules! binary {
    ($class:ident $scalars:tt: $($operator:ident::$method:ident = $op:ident),*) => {$(
        each_operand!(on_the_left!($operator::$method, $op, [T: $class] T), T);
        on_the_left!($operator::$method, $op, [T: $class + OclPrm] T, &Buffer<T>);
        binary!(@scalars $operator::$method $scalars);
    )*};
    (@scalars $operator:ident::$method:ident [$($(#[$when:meta])? $t:ty),*]) => {$(
        $(#[$when])?
        each_operand!(after_a_scalar!($operator::$method, $t), $t);
        $(#[$when])?
        after_a_scalar!($operator::$method, $t, &Buffer<$t>);
    )*};
}

binary! {
    Arithmetic [
        i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64,
        #[cfg(feature = "half")] ocl_core::prm::f16,
        #[cfg(feature = "half")] ocl_core::prm::bf16,
        #[cfg(feature = "num-complex")] num_complex::Complex32,
        #[cfg(feature = "num-complex")] num_complex::Complex64
    ]:
    Add::add = Add, Sub::sub = Sub, Mul::mul = Mul, Div::div = Div
}
binary! {
    Number [
        i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64,
        #[cfg(feature = "half")] ocl_core::prm::f16,
        #[cfg(feature = "half")] ocl_core::prm::bf16
    ]:
    Rem::rem = Rem
}
binary! {
    Integer [i8, i16, i32, i64, isize, u8, u16, u32, u64, usize]:
    BitAnd::bitand = And, BitOr::bitor = Or, BitXor::bitxor = Xor,
    Shl::shl = Shl, Shr::shr = Shr
}

macro_rules! unary {
    ($operator:ident::$method:ident, $op:ident, [$($generic:tt)*] $t:ty, $operand:ty) => {
        impl<$($generic)*> $operator for $operand {
            type Output = Expr<$t>;

            #[inline]
            fn $method(self) -> Expr<$t> {
                Expr::of(Expr::<$t>::from(self).graph.apply(Op::$op, &[]))
            }
        }
    };
}

each_operand!(unary!(Neg::neg, Neg, [T: Arithmetic] T), T);
each_operand!(unary!(Not::not, Not, [T: Integer] T), T);
unary!(Neg::neg, Neg, [T: Arithmetic + OclPrm] T, &Buffer<T>);
unary!(Not::not, Not, [T: Integer] T, &Buffer<T>);

macro_rules! logic {
    ($($mask:ty),*) => {$(
        on_the_left!(BitAnd::bitand, And, [] bool, $mask);
        on_the_left!(BitOr::bitor, Or, [] bool, $mask);
        on_the_left!(BitXor::bitxor, Xor, [] bool, $mask);

        impl Not for $mask {
            type Output = Expr<bool>;

            fn not(self) -> Expr<bool> {
                Expr::of(self.graph.equals_zero())
            }
        }
    )*};
}

logic!(Expr<bool>, &Expr<bool>, Array<bool>, &Array<bool>);
