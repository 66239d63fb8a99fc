//! The bounds of generic kernels.

use std::ops::*;

use ocl_core::OclPrm;

use super::describe::{Data, Operand};

/// A primitive integer of up to 64 bits, an `f32` or an `f64`.
///
/// ```
/// use ocl::lang::Number;
///
/// #[ocl::function]
/// fn dot<T: Number, const N: usize>(a: [T; N], b: [T; N]) -> T {
///     let mut sum = T::ZERO;
///     for at in 0..N {
///         sum += a[at] * b[at];
///     }
///     sum
/// }
/// assert_eq!(dot([1, 2], [3, 4]), 11);
/// ```
pub trait Number:
    Data
    + OclPrm
    + super::group::Shared
    + Operand
    + sealed::Sealed
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The least finite value.
    const MIN: Self;
    /// The greatest finite value.
    const MAX: Self;
}

mod sealed {
    pub trait Sealed {}
}

pub trait Signed: Number {}
pub trait Unsigned: Number {}
/// Has `min`, `max` and `clamp`. On a mere `Number`, those would be the methods of a user's trait.
pub trait Ordered: Number {}

#[diagnostic::do_not_recommend]
impl Operand for bool {}
#[diagnostic::do_not_recommend]
impl Operand for &bool {}

macro_rules! numbers {
    ($class:ident: $($t:ident)*) => {$(
        impl sealed::Sealed for $t {}
        #[diagnostic::do_not_recommend]
        impl Operand for $t {}
        #[diagnostic::do_not_recommend]
        impl Operand for &$t {}
        impl $class for $t {}
        impl Ordered for $t {}

        impl Number for $t {
            const ZERO: $t = 0 as $t;
            const ONE: $t = 1 as $t;
            const MIN: $t = $t::MIN;
            const MAX: $t = $t::MAX;
        }
    )*};
}
numbers!(Signed: i8 i16 i32 i64 isize f32 f64);
numbers!(Unsigned: u8 u16 u32 u64 usize);

/// Declares a trait whose methods are the types' own.
macro_rules! forward {
    ($(#[$doc:meta])* $name:ident: [$($bounds:tt)*] for $($t:ident)*; $methods:tt) => {
        $(#[$doc])*
        pub trait $name: $($bounds)* {
            forward!(@declare $methods);
        }
        $(impl $name for $t {
            forward!(@define $t $methods);
        })*
    };
    (@declare {$($method:ident($($other:ident: $ty:ty),*) -> $result:ty;)*}) => {$(
        #[doc = concat!("The type's own `", stringify!($method), "`.")]
        fn $method(self $(, $other: $ty)*) -> $result;
    )*};
    (@define $t:ident {$($method:ident($($other:ident: $ty:ty),*) -> $result:ty;)*}) => {$(
        #[inline]
        fn $method(self $(, $other: $ty)*) -> $result {
            $t::$method(self $(, $other)*)
        }
    )*};
}

forward! {
    /// A primitive integer of up to 64 bits.
    Integer: [
        Number + Ordered + Ord + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
        + BitXor<Output = Self> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
    ] for i8 i16 i32 i64 isize u8 u16 u32 u64 usize;
    {
        wrapping_add(other: Self) -> Self; wrapping_sub(other: Self) -> Self;
        wrapping_mul(other: Self) -> Self; saturating_add(other: Self) -> Self;
        saturating_sub(other: Self) -> Self; rotate_left(by: u32) -> Self;
        rotate_right(by: u32) -> Self; count_ones() -> u32; leading_zeros() -> u32;
        trailing_zeros() -> u32;
    }
}

forward! {
    /// `f32` or `f64`.
    Float: [Signed + Ordered + Neg<Output = Self>] for f32 f64;
    {
        abs() -> Self; min(other: Self) -> Self; max(other: Self) -> Self;
        clamp(low: Self, high: Self) -> Self; recip() -> Self; sqrt() -> Self;
        powf(exponent: Self) -> Self; powi(exponent: i32) -> Self; hypot(other: Self) -> Self;
        mul_add(factor: Self, term: Self) -> Self; copysign(sign: Self) -> Self; exp() -> Self;
        ln() -> Self; sin() -> Self; cos() -> Self; tan() -> Self; atan2(x: Self) -> Self;
        tanh() -> Self; floor() -> Self; ceil() -> Self; round() -> Self; trunc() -> Self;
        is_nan() -> bool; is_finite() -> bool;
    }
}
