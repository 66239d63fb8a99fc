//! The handle of a program.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::{Attachments, Context, ContextFacts, belongs_to_context, counted_handle};
use crate::error::Result;
use crate::sys::{cl_program, lock};

counted_handle! {
    /// A program. Clones share it.
    pub struct Program(cl_program, ProgramState);
    retain_program = clRetainProgram;
    release_program = clReleaseProgram;
}
belongs_to_context!(Program: clGetProgramInfo, CL_PROGRAM_CONTEXT);

#[derive(Default)]
pub(crate) struct ProgramState {
    facts: OnceLock<Arc<ContextFacts>>,
    building: Mutex<()>,
    pub attachments: Attachments,
}

impl Program {
    /// Keeps builds out. Reading binaries needs this: the driver writes them with no size to check,
    /// so they must not grow after their sizes were read.
    pub(crate) fn lock(&self) -> MutexGuard<'_, ()> {
        lock(&self.0.state.building)
    }

    /// # Safety
    /// `create` returns a new reference to a program of `context`.
    pub(crate) unsafe fn create(
        context: &Context,
        create: impl FnOnce() -> Result<cl_program>,
    ) -> Result<Program> {
        let state = ProgramState { facts: context.facts()?.clone().into(), ..Default::default() };
        // SAFETY: the caller's contract.
        create().map(|ptr| unsafe { Program::adopt(ptr, state) })
    }
}
