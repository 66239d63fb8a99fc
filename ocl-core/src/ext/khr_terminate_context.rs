//! `cl_khr_terminate_context`: abandoning a context's commands.

use crate::api::ContextProperties;
use crate::error::{Detail, Result};
use crate::handle::{ClContextPtr, context_of};
use crate::sys::*;
use crate::tables::ContextProperty;

super::extension! {
    "cl_khr_terminate_context";

    impl DeviceInfo {
        /// What can be terminated.
        TerminateCapabilityKhr = CL_DEVICE_TERMINATE_CAPABILITY_KHR(0x2031)
            => terminate_capability: crate::ext::khr_terminate_context::TerminateCapability;
    }

    impl ContextProperty {
        /// Whether the context can be terminated.
        TerminateKhr = CL_CONTEXT_TERMINATE_KHR(0x2032);
    }

    impl Status {
        /// The context was terminated.
        CL_CONTEXT_TERMINATED_KHR(-1121);
    }

    /// What a device can terminate.
    pub struct TerminateCapability {
        /// A whole context.
        CONTEXT = CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR(1 << 0);
    }

    ["cl_khr_terminate_context"] {
        fn clTerminateContextKHR(context: cl_context) -> cl_int;
    }
}

impl ContextProperties {
    /// Allows [`terminate_context`]. It needs `cl_khr_terminate_context`.
    pub fn set_terminable(&mut self, terminable: bool) {
        self.set_number(ContextProperty::TerminateKhr, terminable.into());
    }
}

/// Fails the unfinished commands of a context that was made
/// [terminable](ContextProperties::set_terminable). Afterwards it is good only for dropping.
///
/// # Safety
/// The context's memory becomes undefined. So from this call on, nothing uses its mappings, its
/// [pinned](crate::memory::PinnedVec) memory or its shared memory, except to drop them.
///
/// ```compile_fail,E0133
/// fn abandon(context: &ocl_core::Context) -> ocl_core::Result<()> {
///     ocl_core::ext::khr_terminate_context::terminate_context(context)
/// }
/// ```
#[doc(alias = "clTerminateContextKHR")]
pub unsafe fn terminate_context<C: ClContextPtr>(context: C) -> Result<()> {
    let context = context_of(context)?;
    // SAFETY: the caller's contract, and the context is live.
    clTerminateContextKHR
        .call(&context, |terminate| unsafe { terminate(context.as_ptr()) })
        .detail(|| "a context can be terminated once, if it was created as terminable".to_owned())
}
