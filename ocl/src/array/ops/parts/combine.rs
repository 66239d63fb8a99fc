//! The operations that reductions and scans combine elements with.

use crate::internal::Scalar;

use crate::array::element::{family, wide};
use crate::exec::Source;

/// An associative operation.
#[derive(Clone, Copy)]
pub(in crate::array) enum Combine {
    Add,
    Min,
    Max,
}

impl Combine {
    /// Defines `COMBINE(a, b)`, `IDENTITY` and `ROUNDS`, as total.cl describes them, for
    /// elements of `ty`.
    #[inline]
    pub fn define(self, ty: Scalar, source: Source) -> Source {
        let (name, identity) = match (self, ty.is_integer()) {
            (Combine::Add, _) => ("ADD", "0"),
            (Combine::Min, true) => ("MIN_OF", "HIGHEST(T, WIDE)"),
            (Combine::Max, true) => ("MAX_OF", "LOWEST(T, WIDE)"),
            (Combine::Min, false) => ("MIN_OF", "NAN"),
            (Combine::Max, false) => ("MAX_OF", "NAN"),
        };
        source
            .define("WIDE", wide(ty))
            .define("COMBINE(a, b)", format_args!("{}_{name}(T, WIDE, a, b)", family(ty)))
            .define("IDENTITY", identity)
            .define("ROUNDS", u8::from(matches!(self, Combine::Add) && !ty.is_integer()))
    }
}
