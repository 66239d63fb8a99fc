//! Contexts: the devices that share memory, programs and events.

mod create;
mod properties;

pub use create::*;
pub(crate) use properties::Printer;
pub use properties::{CL_CGL_SHAREGROUP_KHR_OS_SPECIFIC, ContextProperties, ContextPropertyValue};

use crate::driver::{PlatformId, cl};
use crate::error::Result;
use crate::handle::{ClContextPtr, context_of};
use crate::reactor::callback;

/// As [`Context::platform`](crate::Context::platform).
pub fn get_context_platform<C: ClContextPtr>(context: C) -> Result<Option<PlatformId>> {
    context_of(context)?.platform()
}

/// Fails unless the driver answers for the context.
pub fn verify_context<C: ClContextPtr>(context: C) -> Result<()> {
    context_of(context)?.devices().map(drop)
}

/// Runs `callback` on the helper thread once the driver has destroyed the context.
#[doc(alias = "clSetContextDestructorCallback")]
pub fn set_context_destructor_callback<C: ClContextPtr>(
    context: C,
    callback: impl FnOnce() + Send + 'static,
) -> Result<()> {
    let context = context_of(context)?;
    // SAFETY: the context is live, and the callback accepts any key.
    callback::on_destruction(callback, |notify, key| unsafe {
        cl!(clSetContextDestructorCallback(context.0.ptr, notify, key) if context)
    })
}
