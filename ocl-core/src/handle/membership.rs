//! Keeping the objects of different contexts apart.

use super::{CommandQueue, Context};
use crate::driver::Gate;
use crate::error::{Detail, Error, Result};
use crate::sys::{CL_INVALID_CONTEXT, cl_context};

/// A context, or an object that belongs to one.
pub(crate) trait InContext: Gate + Sized {
    /// The context's C handle, for comparing.
    fn context_id(&self) -> Result<cl_context>;

    /// OpenCL lets a driver skip this check, and several then crash.
    #[inline]
    fn ensure_same_context(&self, call: &'static str, other: &impl InContext) -> Result<()> {
        if self.context_id()? == other.context_id()? {
            return Ok(());
        }
        self.ensure_same_platform(call, other)?;
        two_contexts(call)
    }
}

/// The error has the status that a careful driver gives.
#[cold]
pub(crate) fn two_contexts(call: &'static str) -> Result<()> {
    Err(Error::api(call, CL_INVALID_CONTEXT))
        .detail(|| "the objects belong to different contexts, but must share a context".to_owned())
}

impl InContext for Context {
    #[inline]
    fn context_id(&self) -> Result<cl_context> {
        Ok(self.as_ptr())
    }
}

impl InContext for CommandQueue {
    #[inline]
    fn context_id(&self) -> Result<cl_context> {
        self.context_ptr()
    }
}
