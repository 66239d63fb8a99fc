//! The bounds of generic kernels.

use std::ops::*;

use num_traits::NumAssign;
use ocl_core::OclPrm;

use super::describe::{Data, Operand};
use crate::internal::Real;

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

    /// `number as Self`, which generic code can't write. A constant is converted on the host, so
    /// `T::from_number(0.1)` needs no `f64` on the device.
    ///
    /// ```
    /// use ocl::lang::Float;
    ///
    /// #[ocl::function]
    /// fn angle<T: Float>(step: usize, steps: usize) -> T {
    ///     T::from_number(std::f64::consts::TAU) * T::from_number(step) / T::from_number(steps)
    /// }
    /// assert_eq!(angle::<f32>(1, 2), std::f32::consts::PI);
    /// ```
    fn from_number<U: Number>(number: U) -> Self;
}

mod sealed {
    /// Holds any number exactly.
    pub enum Wide {
        Integer(i128),
        Float(f64),
    }

    pub trait Sealed {
        fn to_wide(self) -> Wide;
    }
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
    ($class:ident, $wide:ident: $($t:ident)*) => {$(
        impl sealed::Sealed for $t {
            fn to_wide(self) -> sealed::Wide {
                sealed::Wide::$wide(self as _)
            }
        }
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

            #[inline]
            fn from_number<U: Number>(number: U) -> $t {
                match number.to_wide() {
                    sealed::Wide::Integer(number) => number as $t,
                    sealed::Wide::Float(number) => number as $t,
                }
            }
        }
    )*};
}
numbers!(Signed, Float: f32 f64);
numbers!(Signed, Integer: i8 i16 i32 i64 isize);
numbers!(Unsigned, Integer: u8 u16 u32 u64 usize);

/// Declares a trait whose constants and methods are the types' own.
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
    (@declare {[$($constant:ident)*] $($method:ident($($other:ident: $ty:ty),*) -> $result:ty;)*}) => {
        $(
            #[doc = concat!("The type's own `", stringify!($constant), "`.")]
            const $constant: Self;
        )*
        $(
            #[doc = concat!("The type's own `", stringify!($method), "`.")]
            fn $method(self $(, $other: $ty)*) -> $result;
        )*
    };
    (@define $t:ident {[$($constant:ident)*] $($method:ident($($other:ident: $ty:ty),*) -> $result:ty;)*}) => {
        $(const $constant: $t = $t::$constant;)*
        $(
            #[inline]
            fn $method(self $(, $other: $ty)*) -> $result {
                $t::$method(self $(, $other)*)
            }
        )*
    };
}

forward! {
    /// A primitive integer of up to 64 bits. See [an example](Number).
    Integer: [
        Number + Ordered + Ord + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
        + BitXor<Output = Self> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
    ] for i8 i16 i32 i64 isize u8 u16 u32 u64 usize;
    {
        []
        wrapping_add(other: Self) -> Self; wrapping_sub(other: Self) -> Self;
        wrapping_mul(other: Self) -> Self; saturating_add(other: Self) -> Self;
        saturating_sub(other: Self) -> Self; rotate_left(by: u32) -> Self;
        rotate_right(by: u32) -> Self; count_ones() -> u32; leading_zeros() -> u32;
        trailing_zeros() -> u32; reverse_bits() -> Self;
    }
}

forward! {
    /// `f32` or `f64`. See [an example](Number).
    Float: [Signed + Ordered + Neg<Output = Self> + NumAssign + Real] for f32 f64;
    {
        [EPSILON MIN_POSITIVE INFINITY NEG_INFINITY NAN]
        abs() -> Self; min(other: Self) -> Self; max(other: Self) -> Self;
        clamp(low: Self, high: Self) -> Self; recip() -> Self; sqrt() -> Self;
        powf(exponent: Self) -> Self; powi(exponent: i32) -> Self; hypot(other: Self) -> Self;
        mul_add(factor: Self, term: Self) -> Self; copysign(sign: Self) -> Self; exp() -> Self;
        ln() -> Self; sin() -> Self; cos() -> Self; tan() -> Self; atan2(x: Self) -> Self;
        tanh() -> Self; floor() -> Self; ceil() -> Self; round() -> Self; trunc() -> Self;
        fract() -> Self; signum() -> Self; cbrt() -> Self; exp2() -> Self; exp_m1() -> Self;
        ln_1p() -> Self; log2() -> Self; log10() -> Self; sin_cos() -> (Self, Self); asin() -> Self;
        acos() -> Self; atan() -> Self; sinh() -> Self; cosh() -> Self; asinh() -> Self;
        acosh() -> Self; atanh() -> Self; to_degrees() -> Self; to_radians() -> Self;
        is_nan() -> bool; is_finite() -> bool; is_infinite() -> bool; is_sign_negative() -> bool;
        is_sign_positive() -> bool;
    }
}
