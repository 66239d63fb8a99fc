//! The methods of Rust's integers.

use ocl_macros::function;

use super::{Expr, Graph, IntoExpr, operations};
use crate::array::Integer;
use crate::array::element::unsigned;
use crate::lang::ir::Op;

#[function]
fn power(base: u32, exponent: u32) -> u32 {
    base.wrapping_pow(exponent)
}

#[function]
fn long_power(base: u64, exponent: u32) -> u64 {
    base.wrapping_pow(exponent)
}

impl<T: Integer> Expr<T> {
    const BITS: u32 = 8 * size_of::<T>() as u32;

    operations! {
        like rotate_left:
        /// `self + other`, or the nearest value that the type has.
        saturating_add(other) -> T = Op::SaturatingAdd;
        /// `self - other`, or the nearest value that the type has.
        saturating_sub(other) -> T = Op::SaturatingSub;
    }

    /// `self` to the power of `exponent`. It wraps, as `*` does. See [an example](Expr::rotate_left).
    pub fn pow(&self, exponent: impl IntoExpr<u32>) -> Expr<T> {
        match Self::BITS {
            64 => long_power::map(self.cast::<u64>(), exponent).cast(),
            _ => power::map(self.cast::<u32>(), exponent).cast(),
        }
    }

    /// The number of bits that are 1. See [an example](Expr::rotate_left).
    pub fn count_ones(&self) -> Expr<u32> {
        self.apply::<T, 0>(Op::CountOnes, []).cast()
    }

    /// The number of bits that are 0. See [an example](Expr::rotate_left).
    pub fn count_zeros(&self) -> Expr<u32> {
        (!self).count_ones()
    }

    /// The number of 0s above the highest 1. See [an example](Expr::rotate_left).
    pub fn leading_zeros(&self) -> Expr<u32> {
        self.apply::<T, 0>(Op::LeadingZeros, []).cast()
    }

    /// The number of 0s below the lowest 1. See [an example](Expr::rotate_left).
    pub fn trailing_zeros(&self) -> Expr<u32> {
        (!self & (self - T::one())).count_ones()
    }

    /// Shifts left, and the bits that fall out come in on the right.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[0b0110u8, 0b1000_0001], [2])?;
    /// assert_eq!(x.rotate_left(1).to_vec()?, [0b1100, 0b0011]);
    /// assert_eq!(x.trailing_zeros().to_vec()?, [1, 0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn rotate_left(&self, by: impl IntoExpr<u32>) -> Expr<T> {
        self.apply(Op::RotateLeft, [by.into_expr().cast()])
    }

    /// Shifts right, and the bits that fall out come in on the left. See [an example](Expr::rotate_left).
    pub fn rotate_right(&self, by: impl IntoExpr<u32>) -> Expr<T> {
        self.rotate_left(-by.into_expr())
    }

    /// With the bytes in reverse order. See [an example](Expr::rotate_left).
    pub fn swap_bytes(&self) -> Expr<T> {
        self.reversed(8)
    }

    /// With the bits in reverse order. See [an example](Expr::rotate_left).
    pub fn reverse_bits(&self) -> Expr<T> {
        self.reversed(1)
    }

    /// With the groups of so many bits in reverse order. It swaps neighbours, then pairs, and so on.
    fn reversed(&self, group: u32) -> Expr<T> {
        let swap = |bits: Graph, width: u32| {
            let (mask, width) = (i128::from(u64::MAX) / ((1 << width) + 1), width.into());
            let up = bits.with_number(Op::And, mask).with_number(Op::Shl, width);
            up.with(Op::Or, &bits.with_number(Op::Shr, width).with_number(Op::And, mask))
        };
        let widths = (group.ilog2()..Self::BITS.ilog2()).map(|step| 1 << step);
        Expr::of(
            widths.fold(self.graph.clone().cast(unsigned(size_of::<T>())), swap).cast(T::C_TYPE),
        )
    }
}
