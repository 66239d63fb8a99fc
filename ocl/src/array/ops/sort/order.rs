//! The orders of keys.

use crate::internal::Scalar;

use crate::array::element::unsigned;
use crate::exec::{ClFile, ProgramKey, cl_file};

pub(in crate::array::ops) static ORDER_CL: ClFile = cl_file!("order.cl");

/// How floats compare. Integers have just one order.
#[derive(Clone, Copy)]
pub(in crate::array::ops) enum KeyOrder {
    /// As by `total_cmp`: only the same bits are equal.
    Total,
    /// The two zeros are equal. So are all NaNs, which come last.
    ByValue,
}

impl KeyOrder {
    /// Defines what order.cl needs for keys of `ty`.
    #[inline]
    pub fn define(self, ty: Scalar, key: ProgramKey) -> ProgramKey {
        let float = |infinite| match self {
            KeyOrder::Total => ("FLOAT_ORDER", "(KEY)~SIGN", Some(infinite)),
            KeyOrder::ByValue => ("VALUE_ORDER", "(KEY)~SIGN", Some(infinite)),
        };
        let (ordered, last, infinite) = match ty {
            Scalar::Half => float("0x7c00"),
            Scalar::Float => float("0x7f800000"),
            Scalar::Double => float("0x7ff0000000000000"),
            Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long => {
                ("SIGNED_ORDER", "(KEY)~SIGN", None)
            }
            _ => ("UNSIGNED_ORDER", "(KEY)-1", None),
        };
        let key = key.define("KEY", unsigned(ty.size_bytes()));
        let key = key.define("ORDERED", ordered).define("LAST_KEY", last);
        key.define_some("INFINITE", infinite)
    }
}
