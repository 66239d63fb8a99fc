//! Enums and bit fields as the numbers that drivers deal in.

use std::fmt::{Debug, Display};

/// The C type in which a driver gives a table's values.
#[derive(Clone, Copy)]
#[allow(clippy::upper_case_acronyms, reason = "a table's Rust type, in capitals")]
pub(crate) enum Encoding {
    I32,
    U32,
    U64,
    ISIZE,
    /// A bit field, which drivers give in 32 or 64 bits.
    Bits,
}

/// An enum or bit field that a query may return.
pub(crate) trait Encoded: Sized + Debug + Display {
    const ENCODING: Encoding;

    /// The variant with this number, if any. A bit field keeps the bits that have no name.
    fn from_value(value: i64) -> Option<Self>;
}

/// The impls of `#[derive(Primitive)]`, but `#[inline]`.
macro_rules! conversions {
    ($name:ident) => {
        impl num_traits::FromPrimitive for $name {
            #[inline]
            fn from_i64(value: i64) -> Option<Self> {
                Self::TABLE.variant(Self::ALL, value)
            }

            #[inline]
            fn from_u64(value: u64) -> Option<Self> {
                Self::TABLE.variant(Self::ALL, value as i64)
            }
        }

        impl num_traits::ToPrimitive for $name {
            #[inline]
            fn to_i64(&self) -> Option<i64> {
                Some(Self::row(*self).value)
            }

            #[inline]
            fn to_u64(&self) -> Option<u64> {
                Some(Self::row(*self).value as u64)
            }
        }

        $crate::tables::conversions!($name from u8 u16 u32 u64 i8 i16 i32 i64);
    };
    ($name:ident from $($number:ty)*) => {$(
        impl TryFrom<$number> for $name {
            type Error = &'static str;

            #[inline]
            fn try_from(value: $number) -> std::result::Result<Self, &'static str> {
                $crate::tables::Table::try_variant(&Self::TABLE, Self::ALL, value as i64)
            }
        }
    )*};
}

pub(crate) use conversions;
