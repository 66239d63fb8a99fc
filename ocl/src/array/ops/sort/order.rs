//! The order of keys. The two zeros are equal. So are all NaNs, which come last.

use crate::internal::Scalar;

use crate::array::element::{is_signed, unsigned};
use crate::exec::{ClFile, ProgramKey, cl_file};

pub(in crate::array::ops) static ORDER_CL: ClFile = cl_file!("order.cl");

/// The bits of infinity, if `ty` is a float: as a number, and as a constant of C.
#[inline]
pub(in crate::array) fn infinity_of(ty: Scalar) -> Option<(u64, &'static str)> {
    macro_rules! both {
        ($bits:literal) => {
            Some(($bits, stringify!($bits)))
        };
    }
    match ty {
        Scalar::Half => both!(0x7c00),
        Scalar::Bfloat => both!(0x7f80),
        Scalar::Float => both!(0x7f800000),
        Scalar::Double => both!(0x7ff0000000000000),
        _ => None,
    }
}

/// Defines what order.cl needs for keys of `ty`.
#[inline]
pub(in crate::array::ops) fn define_order(ty: Scalar, key: ProgramKey) -> ProgramKey {
    key.define("KEY", unsigned(ty.size_bytes()))
        .define("KEY_IS_SIGNED", is_signed(ty))
        .define_some("INFINITE", infinity_of(ty).map(|(_, constant)| constant))
}
