//! What the ways of sorting share.

use ocl_core::Mem;

use super::{define_order, radix, rank};
use crate::array::element::unsigned;
use crate::array::expr::Operand;
use crate::error::Result;
use crate::exec::{Launcher, ProgramKey};

/// A stable sort. Each slice has the keys, then any values. All are of one length, which fits a `u32`.
/// The inputs may overlap anything.
pub(in crate::array::ops) struct Sort<'a> {
    pub inputs: &'a [Operand<'a>],
    pub outputs: &'a [Operand<'a>],
}

impl Sort<'_> {
    #[inline]
    pub fn run(&self, launcher: &mut Launcher) -> Result<()> {
        if rank::sort(launcher, self)? { Ok(()) } else { radix::sort(launcher, self) }
    }

    pub(super) fn len(&self) -> usize {
        self.inputs[0].len
    }

    /// The size of digits.cl's `WORD`.
    pub(super) fn word_bytes(&self) -> usize {
        self.inputs.iter().map(|input| input.ty.size_bytes()).fold(4, usize::max)
    }

    /// Defines the types that order.cl and digits.cl need.
    #[inline]
    pub(super) fn define(&self, key: ProgramKey) -> ProgramKey {
        let key = define_order(self.inputs[0].ty, key);
        let key = key.define("WORD", unsigned(self.word_bytes()));
        key.define_some("VAL", self.inputs.get(1).map(|values| unsigned(values.ty.size_bytes())))
    }

    /// Whether an output overlaps an input.
    #[inline]
    pub(super) fn overlaps(&self) -> Result<bool> {
        for out in self.outputs {
            for input in self.inputs {
                if out.overlap(input)?.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Scratch memory like each input.
    #[inline]
    pub(super) fn spares(&self, launcher: &mut Launcher) -> Result<Vec<Mem>> {
        self.inputs.iter().map(|input| launcher.scratch(input.ty, input.len)).collect()
    }
}
