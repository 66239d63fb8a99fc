//! OpenCL C's vector types.

use super::align::Aligned;
use super::lane::Lane;
use super::lanewise::{Bitwise, Lanewise};
use super::{OclNum, OclPrm, OclVec, PrmType, Scalar};
use num_traits::{One, Zero};
use std::hash::{Hash, Hasher};
use std::iter::{Product, Sum};
use std::{cmp, fmt, ops};

/// Implements operators and their assigning forms with the methods of `$by` after `=>`.
macro_rules! operators {
    ($name:ident by $by:ident: $(
        $op:ident::$method:ident, $assign:ident::$assign_method:ident($other:ty) => $call:ident, $assign_call:ident;
    )*) => {$(
        impl ops::$op<$other> for $name {
            type Output = $name;
            #[inline]
            fn $method(self, other: $other) -> $name { $by::$call(self, other) }
        }

        impl ops::$assign<$other> for $name {
            #[inline]
            fn $assign_method(&mut self, other: $other) { $by::$assign_call(self, other) }
        }
    )*};
}

macro_rules! integer_traits {
    (float $name:ident) => {};
    (integer $name:ident) => {
        impl Bitwise for $name {}

        operators! { $name by Bitwise:
            BitAnd::bitand, BitAndAssign::bitand_assign($name) => bitand, bitand_assign;
            BitOr::bitor, BitOrAssign::bitor_assign($name) => bitor, bitor_assign;
            BitXor::bitxor, BitXorAssign::bitxor_assign($name) => bitxor, bitxor_assign;
            Shl::shl, ShlAssign::shl_assign($name) => shl, shl_assign;
            Shr::shr, ShrAssign::shr_assign($name) => shr, shr_assign;
            Shl::shl, ShlAssign::shl_assign(usize) => shl_by, shl_assign_by;
            Shr::shr, ShrAssign::shr_assign(usize) => shr_by, shr_assign_by;
        }

        impl ops::Not for $name {
            type Output = $name;
            #[inline]
            fn not(self) -> $name {
                Bitwise::not(self)
            }
        }

        impl Eq for $name {}

        impl Hash for $name {
            #[inline]
            fn hash<H: Hasher>(&self, state: &mut H) {
                Bitwise::hash(self, state)
            }
        }
    };
}

/// A vector with `$lanes` elements, named in `new` by `$part`, in room for `$stored`.
macro_rules! vector {
    ($kind:ident $scalar:ident $lane:ty, $name:ident $align:literal,
     $lanes:literal in $stored:literal: $($part:ident)* $(+ $unused:ident)?) => {
        #[doc = concat!("An OpenCL vector of ", $lanes, " `", stringify!($lane), "`, whose size and alignment are ", $align, " bytes. See [an example](crate::prm).")]
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name([$lane; $stored], Aligned<$align>);

        impl $name {
            /// A vector of the given elements.
            #[inline]
            #[allow(clippy::too_many_arguments)]
            pub const fn new($($part: $lane),*) -> Self { Self([$($part,)* $(Lane::$unused)?], []) }

            /// A vector with `value` in every element.
            #[inline]
            pub const fn splat(value: $lane) -> Self {
                let [$($part),*] = [value; $lanes];
                Self::new($($part),*)
            }

            /// A vector of zeros.
            #[inline]
            pub const fn zero() -> Self { Self::splat(Lane::ZERO) }

            /// A vector of ones.
            #[inline]
            pub const fn one() -> Self { Self::splat(Lane::ONE) }
        }

        const _: () = assert_unpadded::<$name, $lane>($stored, $align);

        // SAFETY: an array of numbers, which fills the type, as asserted above.
        unsafe impl OclPrm for $name {
            const OCL_TYPE: Option<PrmType> = Some(PrmType { scalar: Scalar::$scalar, lanes: $lanes });
        }
        // SAFETY: as above.
        unsafe impl OclNum for $name {}
        // SAFETY: as in OpenCL C, the alignment is the size, and three elements take the room of four.
        unsafe impl OclVec for $name {}
        // SAFETY: as for `OclPrm`. The fourth element of a vector of three is a number like the others.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Pod for $name {}
        // SAFETY: as above.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Zeroable for $name {}

        impl Lanewise for $name {
            type Lane = $lane;
        }

        impl ops::Deref for $name {
            type Target = [$lane];
            #[inline]
            fn deref(&self) -> &[$lane] { first(&self.0, $lanes) }
        }

        impl ops::DerefMut for $name {
            #[inline]
            fn deref_mut(&mut self) -> &mut [$lane] { first_mut(&mut self.0, $lanes) }
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self { Self::zero() }
        }

        impl From<[$lane; $lanes]> for $name {
            #[inline]
            fn from([$($part),*]: [$lane; $lanes]) -> Self { Self::new($($part),*) }
        }

        impl From<$name> for [$lane; $lanes] {
            #[inline]
            fn from($name([$($part,)* ..], _): $name) -> Self { [$($part),*] }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool { Lanewise::equals(self, other) }
        }

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> { Lanewise::compare(self, other) }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { Lanewise::debug(self, stringify!($name), f) }
        }

        impl fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { Lanewise::display(self, f) }
        }

        impl Zero for $name {
            #[inline]
            fn zero() -> Self { Self::zero() }
            #[inline]
            fn is_zero(&self) -> bool { Lanewise::is_zero(self) }
        }

        impl One for $name {
            #[inline]
            fn one() -> Self { Self::one() }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self { Lanewise::sum(terms) }
        }

        impl Product for $name {
            fn product<I: Iterator<Item = Self>>(factors: I) -> Self { Lanewise::product(factors) }
        }

        impl ops::Neg for $name {
            type Output = $name;
            #[inline]
            fn neg(self) -> $name { Lanewise::neg(self) }
        }

        operators! { $name by Lanewise:
            Add::add, AddAssign::add_assign($name) => add, add_assign;
            Sub::sub, SubAssign::sub_assign($name) => sub, sub_assign;
            Mul::mul, MulAssign::mul_assign($name) => mul, mul_assign;
            Div::div, DivAssign::div_assign($name) => div, div_assign;
            Rem::rem, RemAssign::rem_assign($name) => rem, rem_assign;
        }

        integer_traits!($kind $name);
    };
}

#[allow(dead_code, reason = "Rust 1.85 sees no use in an unnamed constant")]
const fn assert_unpadded<V, T>(stored: usize, bytes: usize) {
    assert!(
        stored * size_of::<T>() == bytes && size_of::<V>() == bytes && align_of::<V>() == bytes
    );
}

#[inline]
fn first<T, const N: usize>(stored: &[T; N], lanes: usize) -> &[T] {
    &stored[..lanes]
}

#[inline]
fn first_mut<T, const N: usize>(stored: &mut [T; N], lanes: usize) -> &mut [T] {
    &mut stored[..lanes]
}

/// The six widths of one element type, each with its size in bytes.
macro_rules! vectors {
    ($($kind:ident $lane:ty: $v1:ident $b1:literal, $v2:ident $b2:literal, $v3:ident $b3:literal,
       $v4:ident $b4:literal, $v8:ident $b8:literal, $v16:ident $b16:literal;)*) => {$(
        vector!($kind $v1 $lane, $v1 $b1, 1 in 1: s0);
        vector!($kind $v1 $lane, $v2 $b2, 2 in 2: s0 s1);
        vector!($kind $v1 $lane, $v3 $b3, 3 in 4: s0 s1 s2 + ZERO);
        vector!($kind $v1 $lane, $v4 $b4, 4 in 4: s0 s1 s2 s3);
        vector!($kind $v1 $lane, $v8 $b8, 8 in 8: s0 s1 s2 s3 s4 s5 s6 s7);
        vector!($kind $v1 $lane, $v16 $b16, 16 in 16: s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 sa sb sc sd se sf);

        impl From<$lane> for $v1 {
            #[inline]
            fn from(value: $lane) -> Self { Self::new(value) }
        }

        impl From<$v1> for $lane {
            #[inline]
            fn from($v1([value], _): $v1) -> Self { value }
        }
    )*};
}

vectors! {
    integer i8: Char 1, Char2 2, Char3 4, Char4 4, Char8 8, Char16 16;
    integer u8: Uchar 1, Uchar2 2, Uchar3 4, Uchar4 4, Uchar8 8, Uchar16 16;
    integer i16: Short 2, Short2 4, Short3 8, Short4 8, Short8 16, Short16 32;
    integer u16: Ushort 2, Ushort2 4, Ushort3 8, Ushort4 8, Ushort8 16, Ushort16 32;
    integer i32: Int 4, Int2 8, Int3 16, Int4 16, Int8 32, Int16 64;
    integer u32: Uint 4, Uint2 8, Uint3 16, Uint4 16, Uint8 32, Uint16 64;
    integer i64: Long 8, Long2 16, Long3 32, Long4 32, Long8 64, Long16 128;
    integer u64: Ulong 8, Ulong2 16, Ulong3 32, Ulong4 32, Ulong8 64, Ulong16 128;
    float f32: Float 4, Float2 8, Float3 16, Float4 16, Float8 32, Float16 64;
    float f64: Double 8, Double2 16, Double3 32, Double4 32, Double8 64, Double16 128;
}

#[cfg(feature = "half")]
vectors! {
    float half::f16: Half 2, Half2 4, Half3 8, Half4 8, Half8 16, Half16 32;
}
