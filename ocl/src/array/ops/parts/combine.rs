//! The operations that reductions and scans combine elements with.

use crate::internal::Scalar;

use crate::array::element::unsigned;
use crate::exec::ProgramKey;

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
    pub fn define(self, ty: Scalar, key: ProgramKey) -> ProgramKey {
        let (name, identity) = match (self, ty.is_integer()) {
            (Combine::Add, true) => ("WRAPPING_SUM", "0"),
            (Combine::Add, false) => ("REAL_SUM", "0"),
            (Combine::Min, true) => ("LESSER", "T_HIGHEST"),
            (Combine::Max, true) => ("GREATER", "T_LOWEST"),
            (Combine::Min, false) => ("LESSER_NUMBER", "NAN"),
            (Combine::Max, false) => ("GREATER_NUMBER", "NAN"),
        };
        key.define("WIDE", unsigned(ty.size_bytes().max(4)))
            .define("COMBINE", name)
            .define("IDENTITY", identity)
            .define("ROUNDS", matches!(self, Combine::Add) && !ty.is_integer())
    }
}
