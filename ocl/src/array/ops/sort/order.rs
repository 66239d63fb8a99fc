//! The order of keys. The two zeros are equal. So are all NaNs, which come last.

use crate::internal::Scalar;

use crate::array::element::{is_signed, unsigned};
use crate::exec::{ClFile, ProgramKey, cl_file};

pub(in crate::array::ops) static ORDER_CL: ClFile = cl_file!("order.cl");

/// Defines what order.cl needs for keys of `ty`.
#[inline]
pub(in crate::array::ops) fn define_order(ty: Scalar, key: ProgramKey) -> ProgramKey {
    let infinite = match ty {
        Scalar::Half => Some("0x7c00"),
        Scalar::Bfloat => Some("0x7f80"),
        Scalar::Float => Some("0x7f800000"),
        Scalar::Double => Some("0x7ff0000000000000"),
        _ => None,
    };
    key.define("KEY", unsigned(ty.size_bytes()))
        .define("KEY_IS_SIGNED", is_signed(ty))
        .define_some("INFINITE", infinite)
}
