//! Numbers as unsigned integers of their size, so that one kernel orders all types of that size.

use ocl_macros::function;

use crate::array::element::is_signed;
use crate::array::ops::sort::infinity_of;
use crate::array::{Array, Number};
use crate::lang::Integer;

/// An unsigned integer.
pub(super) trait Bits: Number + Integer {}

impl<K: Number + Integer> Bits for K {}

/// Calls a function that is generic over a number type and its [`Bits`].
macro_rules! with_bits {
    ($function:ident::<$t:ty>$arguments:tt) => {
        match const { size_of::<$t>() } {
            1 => $function::<$t, u8>$arguments,
            2 => $function::<$t, u16>$arguments,
            4 => $function::<$t, u32>$arguments,
            _ => $function::<$t, u64>$arguments,
        }
    };
}
pub(super) use with_bits;

/// A view of the same memory.
pub(super) fn reinterpreted<T: Number, R: Number>(values: &Array<T>) -> Array<R> {
    assert_eq!(size_of::<T>(), size_of::<R>());
    Array::of(values.mem.clone(), &values.queue, values.layout.clone())
}

/// What [`key_of`] needs to know of `T`: its sign bit, if it has one; the same, if it is a float; and the
/// greatest magnitude that isn't NaN.
pub(super) fn format_of<T: Number, K: Bits>() -> [K; 3] {
    let sign = u64::from(is_signed(T::STORED_C_TYPE)) << (8 * size_of::<T>() - 1);
    let format = match infinity_of(T::STORED_C_TYPE) {
        Some((infinity, _)) => [sign, sign, infinity],
        None => [sign, 0, u64::MAX],
    };
    format.map(K::from_number)
}

/// Keys compare as [`sort`](crate::algo::sort) orders their numbers.
#[function]
pub(super) fn key_of<K: Integer>(bits: K, format: [K; 3]) -> K {
    let [sign, float_sign, greatest] = format;
    // Negating, rather than flipping the bits, makes the two zeros one.
    let key = if bits & float_sign == K::ZERO { bits ^ sign } else { K::ZERO.wrapping_sub(bits) };
    if bits & !sign > greatest { K::MAX } else { key }
}
