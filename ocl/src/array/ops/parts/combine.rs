//! The operations that reductions and scans combine elements with.

use crate::internal::Scalar;
use ocl_core::Mem;

use super::Checks;
use crate::array::element::{is_signed, unsigned};
use crate::error::Result;
use crate::exec::{Definition, Launcher, ProgramKey};

/// An associative operation.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::array) enum Combine {
    /// Of integers, it is exact or fails.
    Sum,
    WrappingSum,
    /// NaN wins.
    Min,
    Max,
    /// NaN loses.
    NanMin,
    NanMax,
}

impl Combine {
    pub fn is_sum(self) -> bool {
        matches!(self, Combine::Sum | Combine::WrappingSum)
    }
}

/// An operation, and the types that it works in. combine.cl and result.cl describe them.
#[derive(Clone, Copy)]
pub(in crate::array) struct Combiner {
    combine: Combine,
    ty: Scalar,
    partial: Scalar,
    pub is_paired: bool,
    /// Without one, totals are left as partial results.
    result: Option<Scalar>,
}

impl Combiner {
    /// Sums of `ty` in that type, which wrap.
    pub fn adding(ty: Scalar) -> Combiner {
        Combiner {
            combine: Combine::WrappingSum,
            ty,
            partial: ty,
            is_paired: false,
            result: Some(ty),
        }
    }

    /// For totals of up to `terms` elements of `ty`, which end up stored as `out`.
    #[inline]
    pub fn new(
        launcher: &Launcher,
        combine: Combine,
        [ty, out]: [Scalar; 2],
        terms: usize,
    ) -> Result<Combiner> {
        let plain = Combiner { combine, ..Combiner::adding(ty) };
        if combine != Combine::Sum || !ty.is_integer() {
            return Ok(plain);
        }
        launcher.check_type(out)?;
        let (partial, bits) = match (launcher.capabilities().has_longs, is_signed(ty)) {
            (true, true) => (Scalar::Long, 64),
            (true, false) => (Scalar::Ulong, 64),
            (false, _) => (ty, 32),
        };
        let spare_bits = bits - 8 * ty.size_bytes();
        let is_paired = spare_bits == 0 || terms as u64 > 1 << spare_bits;
        Ok(Combiner { partial, is_paired, result: Some(out), ..plain })
    }

    pub fn checks(&self) -> Checks {
        Checks {
            sums: self.result.filter(|&ty| self.is_paired || ty != self.partial),
            ..Checks::default()
        }
    }

    /// The type of the totals, or of their words.
    pub fn result(&self) -> Scalar {
        self.result.unwrap_or(self.partial)
    }

    /// Leaves each total of integers unchecked, for [`Combiner::read_unfinished`].
    pub fn unfinished(self) -> Combiner {
        Combiner { result: None, ..self }
    }

    /// Waits for the first total in `mem`.
    pub fn read_unfinished(&self, launcher: &mut Launcher, mem: &Mem) -> Result<i128> {
        Ok(match (self.partial, self.is_paired) {
            (Scalar::Long, false) => launcher.read::<i64>(mem)?.into(),
            (_, false) => launcher.read::<u64>(mem)?.into(),
            (Scalar::Int, _) => launcher
                .read(mem)
                .map(|[low, high]: [i32; 2]| i128::from(high) << 32 | i128::from(low as u32))?,
            (Scalar::Uint, _) => launcher
                .read(mem)
                .map(|[low, high]: [u32; 2]| i128::from(high) << 32 | i128::from(low))?,
            // Fewer than 2^63 unsigned terms leave the top bit clear.
            _ => launcher
                .read(mem)
                .map(|[low, high]: [i64; 2]| i128::from(high) << 64 | i128::from(low as u64))?,
        })
    }

    pub fn partial_bytes(&self) -> usize {
        self.partial.size_bytes() << u8::from(self.is_paired)
    }

    /// Room for `len` partial results.
    #[inline]
    pub fn scratch(&self, launcher: &mut Launcher, len: usize) -> Result<Mem> {
        launcher.scratch(self.partial, len << u8::from(self.is_paired))
    }

    #[inline]
    pub fn define(&self, key: ProgramKey) -> ProgramKey {
        use Combine::{Max, Min, NanMax, NanMin, Sum, WrappingSum};
        let (name, neutral) = match (self.combine, self.ty.is_integer()) {
            _ if self.is_paired => ("pair_sum", "0"),
            (Sum | WrappingSum, true) => ("WRAPPING_SUM", "0"),
            (Sum | WrappingSum, false) => ("REAL_SUM", "0"),
            (Min | NanMin, true) => ("LESSER", "T_HIGHEST"),
            (Max | NanMax, true) => ("GREATER", "T_LOWEST"),
            (Min, false) => ("lesser_or_nan", "INFINITY"),
            (Max, false) => ("greater_or_nan", "(-INFINITY)"),
            (NanMin, false) => ("LESSER_NUMBER", "NAN"),
            (NanMax, false) => ("GREATER_NUMBER", "NAN"),
        };
        key.define("PARTIAL", self.partial)
            .define("PAIRED", self.is_paired)
            .define("WIDE", unsigned(self.partial.size_bytes().max(4)))
            .define("COMBINE", name)
            .define("NEUTRAL", neutral)
            .define("ROUNDS", self.combine.is_sum() && !self.ty.is_integer())
            .define("RESULT", self.result.map_or(Definition::Name("Partial"), Definition::Type))
            .define("CHECKS_RESULT", self.checks().sums.is_some())
    }
}
