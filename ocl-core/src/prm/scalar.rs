//! OpenCL C's scalar types, and the Rust types that match them.

use super::{OclNum, OclPrm, OclScl};
use std::fmt;

/// A scalar type of OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named as in OpenCL C")]
pub enum Scalar {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
    /// The high half of a `float`. OpenCL C has no such type, so there it is held in a `ushort`.
    Bfloat,
}

impl Scalar {
    /// Every type that OpenCL C has a name for.
    pub const ALL: [Scalar; 11] = {
        use Scalar::*;
        [Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double]
    };

    /// The name in OpenCL C.
    pub const fn c_name(self) -> &'static str {
        match self {
            Scalar::Char => "char",
            Scalar::Uchar => "uchar",
            Scalar::Short => "short",
            Scalar::Ushort | Scalar::Bfloat => "ushort",
            Scalar::Int => "int",
            Scalar::Uint => "uint",
            Scalar::Long => "long",
            Scalar::Ulong => "ulong",
            Scalar::Half => "half",
            Scalar::Float => "float",
            Scalar::Double => "double",
        }
    }

    /// The size, which is also the alignment on a device.
    pub const fn size_bytes(self) -> usize {
        match self {
            Scalar::Char | Scalar::Uchar => 1,
            Scalar::Short | Scalar::Ushort | Scalar::Half | Scalar::Bfloat => 2,
            Scalar::Int | Scalar::Uint | Scalar::Float => 4,
            Scalar::Long | Scalar::Ulong | Scalar::Double => 8,
        }
    }

    /// Whether this is not a floating-point type.
    pub const fn is_integer(self) -> bool {
        !self.is_short_float() && !matches!(self, Scalar::Float | Scalar::Double)
    }

    /// Whether this is a floating-point type of 16 bits, which not every device can compute with.
    pub const fn is_short_float(self) -> bool {
        matches!(self, Scalar::Half | Scalar::Bfloat)
    }
}

/// A scalar or vector type of OpenCL C. `Display` gives its name there, such as `float4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrmType {
    /// The type of an element.
    pub scalar: Scalar,
    /// The number of elements.
    pub lanes: usize,
}

impl PrmType {
    /// The size on a device, where a vector of three is stored as one of four.
    #[inline]
    pub const fn stored_bytes(self) -> usize {
        self.scalar.size_bytes() * if self.lanes == 3 { 4 } else { self.lanes }
    }
}

impl fmt::Display for PrmType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => f.write_str(self.scalar.c_name()),
            lanes => write!(f, "{}{lanes}", self.scalar.c_name()),
        }
    }
}

macro_rules! scalars {
    ($($rust:ty => $scalar:expr $(; $address_wide:literal)?),*) => {$(
        // SAFETY: a primitive number has no padding and no invalid bit pattern.
        unsafe impl OclPrm for $rust {
            const OCL_TYPE: Option<PrmType> = Some(PrmType { scalar: $scalar, lanes: 1 });
            $(const OCL_IS_ADDRESS_WIDE: bool = $address_wide;)?
        }
        // SAFETY: as above.
        unsafe impl OclNum for $rust {}
        // SAFETY: it has the size and encoding of the named scalar.
        unsafe impl OclScl for $rust {}
    )*};
}

scalars! {
    i8 => Scalar::Char, u8 => Scalar::Uchar, i16 => Scalar::Short, u16 => Scalar::Ushort,
    i32 => Scalar::Int, u32 => Scalar::Uint, i64 => Scalar::Long, u64 => Scalar::Ulong,
    f32 => Scalar::Float, f64 => Scalar::Double,
    isize => if isize::BITS == 64 { Scalar::Long } else { Scalar::Int }; true,
    usize => if usize::BITS == 64 { Scalar::Ulong } else { Scalar::Uint }; true
}

#[cfg(feature = "half")]
scalars!(half::f16 => Scalar::Half, half::bf16 => Scalar::Bfloat);
