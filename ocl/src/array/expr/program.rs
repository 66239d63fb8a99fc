//! Programs whose kernels read an expression, and the arguments that they take for it.

use std::sync::Arc;

use ocl_core::MemFlags;

use super::codegen::InputKey;
use super::{Input, scalars};
use crate::error::{Error, Result, ensure};
use crate::exec::{Arg, Launcher, Program, ProgramKey, Variant};

/// The most operators in an expression. A compiler's time can grow much faster than their number.
pub(super) const MAX_OPERATORS: usize = 65_536;
/// The most different scalars, for the same reason.
const MAX_SCALARS: usize = 1024;
/// How many parameters a kernel may have besides its expression's buffers, scalars, walk and report, unless
/// its algorithm checks for more.
const OWN_PARAMETERS: usize = 5;

impl<'a> Arg<'a> {
    /// The arguments for value.cl's `PARAMS`, in a program from [`Launcher::program_reading`].
    #[inline]
    pub(in crate::array) fn for_input(input: &'a Input) -> Vec<Self> {
        let walked = input.walked().map(|(_, buffer)| Arg::Mem(buffer.mem));
        let tables = input.buffers.iter().filter(|buffer| buffer.is_table);
        // An empty array's buffer has an element too.
        let tables =
            tables.flat_map(|table| [Arg::Mem(table.mem), Arg::Len(table.span().end.max(1))]);
        let (buffers, spilled) = (walked.chain(tables), input.spilled.get().map(Arg::Mem));
        let scalars = if spilled.is_some() { &[][..] } else { &input.scalars };
        let scalars = scalars.iter().copied().map(Arg::Value).chain(spilled);
        let walk = input.walk_bytes().map(Arg::Bytes);
        let last = walk.into_iter().chain(input.explain.as_ref().map(Arg::Report));
        let mut args =
            Vec::with_capacity(3 + 2 * input.buffers.len() + input.formula.scalars.len());
        args.extend([Arg::Len(input.len)].into_iter().chain(buffers).chain(scalars).chain(last));
        args
    }
}

impl Input<'_> {
    pub(super) fn key(&self, cuts_loops_short: bool) -> InputKey {
        let checks_loops = cuts_loops_short && self.formula.has_users_loops();
        let (formula, walk) = (self.formula.clone(), self.walk().map(Into::into));
        InputKey { formula, walk, reports: self.explain.is_some(), checks_loops }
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
        if input.formula.has_spilled() && input.spilled.get().is_none() {
            let bytes = scalars::to_bytes(&input.formula, &input.scalars);
            let flags = MemFlags::READ_ONLY | MemFlags::COPY_HOST_PTR;
            // SAFETY: the driver copies the bytes, and keeps no pointer to them.
            let spilled =
                unsafe { ocl_core::create_buffer(self.context, flags, bytes.len(), Some(&bytes)) }?;
            input.spilled.get_or_init(|| spilled);
        }
        let input = Arc::new(input.key(self.capabilities().cuts_loops_short));
        self.program(&|variant| key(variant).with(input.clone()))
    }

    /// Fails if the device can't run the expression.
    #[inline]
    fn check_input(&self, input: &Input) -> Result<()> {
        let mut checked = Ok(());
        for term in &input.formula.terms {
            term.ty.each_scalar(&mut |ty| {
                if checked.is_ok() {
                    checked = self.check_type(ty);
                }
            });
        }
        checked?;
        for function in input.formula.functions() {
            function.needs.check(self)?;
        }
        if input.formula.functions().next().is_some() || input.formula.slots(true).next().is_some()
        {
            self.bind();
        }
        let (bytes, limit) = (input.formula.private_bytes(), input.formula.max_private_bytes());
        let largest = || input.formula.functions().max_by_key(|it| it.needs.private_bytes);
        ensure!(
            bytes <= limit,
            self.call,
            "{}the variables of the expression take {bytes} bytes, but the limit is {limit}; `to_array` a part of it first, or use a `#[kernel]`",
            largest().map_or(String::new(), |function| format!("with `{}`, ", function.name))
        );
        let (operators, scalars) = (input.formula.operators(), input.formula.scalars.len());
        for (count, what, limit) in
            [(operators, "operators", MAX_OPERATORS), (scalars, "different scalars", MAX_SCALARS)]
        {
            ensure!(
                count <= limit,
                self.call,
                "the expression has {count} {what}, but the limit is {limit}; `eval` a part of it first"
            );
        }
        Ok(())
    }

    /// Fails unless a kernel can take the expression and so many parameters of its `own`.
    #[inline]
    pub(in crate::array) fn check_parameters(&self, input: &Input, own: usize) -> Result<()> {
        let (buffers, formula) = (input.walked().count(), &input.formula);
        let tables = input.buffers.len() - buffers;
        let scalars = if formula.has_spilled() { 1 } else { formula.scalars.len() };
        let walk = input.walk_bytes().map_or(0, |bytes| bytes.len().div_ceil(8));
        let own = own + 2 * tables + if input.explain.is_some() { 2 } else { 0 };
        let room = (self.capabilities().max_parameter_bytes / 8).saturating_sub(own + scalars);
        if buffers + walk <= room {
            return Ok(());
        }
        // Each buffer takes a pointer, and in a walk, a start and a stride for each axis.
        let [shared, each] = input.walk().map_or([0, 0], |walk| walk.sizes_bytes(buffers));
        let limit = (8 * room).saturating_sub(shared.next_multiple_of(8)) / (8 + each);
        let problem = format!(
            "the expression reads {} different buffers, arrays and views, but this device \
             allows {limit} beside its {} scalars; `eval` or `to_array` a part of it first",
            buffers + tables,
            formula.scalars.len()
        );
        Err(Error::invalid(self.call, problem))
    }
}
