//! The types that the algorithms work on.

use std::borrow::Cow;

use crate::internal::Scalar;
use num_traits::AsPrimitive;
use ocl_core::OclScl;

use crate::exec::Value;

/// What an [`Expr`](super::Expr) can yield: a [`Number`], or `bool`.
pub trait Element: sealed::Typed {
    /// The type of its sums: `u64` for `bool`, `u8` and `u16`, `i64` for `i8` and `i16`, and
    /// otherwise the type itself.
    type Sum: Number;
}

/// A primitive integer of up to 64 bits, or a [`Float`].
pub trait Number: Element + OclScl + sealed::Passed {}

/// A primitive integer of up to 64 bits.
pub trait Integer: Number {}

/// `f32` or `f64`, and with the `half` feature, `f16`. An `f16` is computed with as an `f32`, and
/// rounded when it is stored, so it works on every device.
pub trait Float: Number<Sum = Self> {}

mod sealed {
    use std::borrow::Cow;

    pub trait Typed: Copy {
        /// What kernels compute with.
        const C_TYPE: super::Scalar;
        /// What buffers hold.
        const STORED_C_TYPE: super::Scalar = Self::C_TYPE;
        type Stored: ocl_core::OclPrm;

        fn to_stored(values: &[Self]) -> Cow<'_, [Self::Stored]>;
        fn from_stored(values: Vec<Self::Stored>) -> Vec<Self>;
    }

    pub trait Passed {
        fn into_value(self) -> super::Value;
    }
}

impl Element for bool {
    type Sum = u64;
}

impl sealed::Typed for bool {
    const C_TYPE: Scalar = Scalar::Uint;
    const STORED_C_TYPE: Scalar = Scalar::Uchar;
    type Stored = u8;

    #[inline]
    fn to_stored(values: &[bool]) -> Cow<'_, [u8]> {
        values.iter().map(|&value| value.into()).collect()
    }

    #[inline]
    fn from_stored(values: Vec<u8>) -> Vec<bool> {
        values.into_iter().map(|value| value != 0).collect()
    }
}

macro_rules! numbers {
    ($class:ident, Sum = $sum:ty: $($rust:ty => $c:ident $(stored as $stored:ident)?),*) => {$(
        impl Element for $rust {
            type Sum = $sum;
        }
        impl Number for $rust {}
        impl $class for $rust {}

        impl sealed::Typed for $rust {
            const C_TYPE: Scalar = Scalar::$c;
            $(const STORED_C_TYPE: Scalar = Scalar::$stored;)?
            type Stored = Self;

            #[inline]
            fn to_stored(values: &[Self]) -> Cow<'_, [Self]> {
                values.into()
            }

            #[inline]
            fn from_stored(values: Vec<Self>) -> Vec<Self> {
                values
            }
        }

        impl sealed::Passed for $rust {
            #[inline]
            fn into_value(self) -> Value {
                Value::$c(self.as_())
            }
        }
    )*};
}

numbers!(Integer, Sum = i64: i8 => Char, i16 => Short);
numbers!(Integer, Sum = u64: u8 => Uchar, u16 => Ushort);
numbers!(Integer, Sum = Self: i32 => Int, i64 => Long, u32 => Uint, u64 => Ulong);
#[cfg(target_pointer_width = "64")]
numbers!(Integer, Sum = Self: isize => Long, usize => Ulong);
#[cfg(target_pointer_width = "32")]
numbers!(Integer, Sum = Self: isize => Int, usize => Uint);
numbers!(Float, Sum = Self: f32 => Float, f64 => Double);
#[cfg(feature = "half")]
numbers!(Float, Sum = Self: ocl_core::prm::f16 => Float stored as Half);

/// The unsigned integer of this size.
pub(super) fn unsigned(size_bytes: usize) -> Scalar {
    match size_bytes {
        1 => Scalar::Uchar,
        2 => Scalar::Ushort,
        4 => Scalar::Uint,
        _ => Scalar::Ulong,
    }
}

pub(super) fn is_signed(ty: Scalar) -> bool {
    ty != unsigned(ty.size_bytes())
}
