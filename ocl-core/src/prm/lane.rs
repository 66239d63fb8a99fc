//! Arithmetic on one element of a vector, as a kernel does it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not};

pub(super) trait Lane: Copy + PartialOrd + Debug + Display {
    const ZERO: Self;
    const ONE: Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn rem(self, other: Self) -> Self;
    fn neg(self) -> Self;
}

pub(super) trait IntegerLane:
    Lane
    + Hash
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    fn shl(self, count: usize) -> Self;
    fn shr(self, count: usize) -> Self;
    /// As a shift's count, of which only the lowest bits matter.
    fn as_count(self) -> usize;
}

macro_rules! integer_lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            #[inline] fn add(self, other: Self) -> Self { self.wrapping_add(other) }
            #[inline] fn sub(self, other: Self) -> Self { self.wrapping_sub(other) }
            #[inline] fn mul(self, other: Self) -> Self { self.wrapping_mul(other) }
            #[inline] fn div(self, other: Self) -> Self { self.wrapping_div(other) }
            #[inline] fn rem(self, other: Self) -> Self { self.wrapping_rem(other) }
            #[inline] fn neg(self) -> Self { self.wrapping_neg() }
        }

        impl IntegerLane for $lane {
            #[inline] fn shl(self, count: usize) -> Self { self.wrapping_shl(count as u32) }
            #[inline] fn shr(self, count: usize) -> Self { self.wrapping_shr(count as u32) }
            #[inline] fn as_count(self) -> usize { self as usize }
        }
    )*};
}

macro_rules! float_lane {
    ($lane:ty, $zero:expr, $one:expr) => {
        impl Lane for $lane {
            const ZERO: Self = $zero;
            const ONE: Self = $one;
            #[inline]
            fn add(self, other: Self) -> Self {
                self + other
            }
            #[inline]
            fn sub(self, other: Self) -> Self {
                self - other
            }
            #[inline]
            fn mul(self, other: Self) -> Self {
                self * other
            }
            #[inline]
            fn div(self, other: Self) -> Self {
                self / other
            }
            #[inline]
            fn rem(self, other: Self) -> Self {
                self % other
            }
            #[inline]
            fn neg(self) -> Self {
                -self
            }
        }
    };
}

integer_lanes!(i8, u8, i16, u16, i32, u32, i64, u64);
float_lane!(f32, 0.0, 1.0);
float_lane!(f64, 0.0, 1.0);
#[cfg(feature = "half")]
float_lane!(half::f16, half::f16::ZERO, half::f16::ONE);
