//! Programs whose kernels read an expression, and the arguments that they take for it.

use std::sync::Arc;

use super::Input;
use super::codegen::Definitions;
use crate::error::{Result, ensure};
use crate::exec::{Arg, Launcher, Program, ProgramKey, Variant};

/// The most operators in an expression. A compiler's time can grow much faster than their number.
const MAX_OPERATORS: usize = 65_536;
/// How many parameters a kernel may have besides its expression's buffers, scalars and walk, unless
/// its algorithm checks for more.
const OWN_PARAMETERS: usize = 5;

impl<'a> Arg<'a> {
    /// The arguments for value.cl's `PARAMS`.
    #[inline]
    pub(in crate::array) fn for_input(input: &'a Input) -> Vec<Self> {
        let buffers = input.buffers.iter().map(|buffer| Arg::Mem(buffer.mem));
        let (scalars, walk) = (input.scalars().map(Arg::Value), input.walk_bytes().map(Arg::Bytes));
        [Arg::Len(input.len)].into_iter().chain(buffers).chain(scalars).chain(walk).collect()
    }
}

impl Launcher<'_> {
    /// As [`Launcher::program`], for kernels that read an expression.
    #[inline]
    pub(in crate::array) fn program_reading(
        &self,
        input: &Input,
        key: &dyn Fn(Variant) -> ProgramKey,
    ) -> Result<Arc<Program>> {
        self.check_len(input.len, u64::MAX)?;
        self.check_input(input)?;
        self.check_parameters(input, OWN_PARAMETERS)?;
        self.program(&|variant| key(variant).with(Arc::new(Definitions(input.to_string()))))
    }

    /// Fails if the device can't run the expression.
    #[inline]
    fn check_input(&self, input: &Input) -> Result<()> {
        input.types().try_for_each(|ty| self.check_type(ty))?;
        let count = input.operators();
        ensure!(
            count <= MAX_OPERATORS,
            self.call,
            "the expression has {count} operators, but the limit is {MAX_OPERATORS}; `eval` a part \
             of it first"
        );
        Ok(())
    }

    /// Fails unless a kernel can take the expression and so many parameters of its `own`.
    #[inline]
    pub(in crate::array) fn check_parameters(&self, input: &Input, own: usize) -> Result<()> {
        let count = input.buffers.len() + input.scalars().count();
        let walk = input.walk_bytes().map_or(0, |bytes| bytes.len().div_ceil(8));
        let limit = (self.capabilities().max_parameter_bytes / 8).saturating_sub(own + walk);
        ensure!(
            count <= limit,
            self.call,
            "the expression has {count} buffers and scalars, but this device allows {limit}"
        );
        Ok(())
    }
}
