//! `cl_khr_gl_event`: commands wait for OpenGL's fences.

use crate::error::Result;
use crate::handle::{ClContextPtr, Event, context_of};
use crate::sys::*;

super::extension! {
    "cl_khr_gl_event";

    impl CommandType {
        /// Stands for an OpenGL fence.
        GlFenceSyncObjectKhr = CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR(0x200D);
    }

    ["cl_khr_gl_event"] {
        fn clCreateEventFromGLsyncKHR(
            context: cl_context, sync: *mut c_void; errcode_ret
        ) -> cl_event;
    }
}

/// An event that completes with an OpenGL fence, for the wait list of an acquisition.
///
/// # Safety
/// `sync` is a live `GLsync` of the OpenGL context that `context` was made for.
#[doc(alias = "clCreateEventFromGLsyncKHR")]
pub unsafe fn create_event_from_gl_sync<C: ClContextPtr>(
    context: C,
    sync: *mut c_void,
) -> Result<Event> {
    let context = context_of(context)?;
    // SAFETY: the caller's contract, and the new reference is handed over.
    unsafe {
        let create = &clCreateEventFromGLsyncKHR;
        let ptr = create.create(&context, |f, status| f(context.as_ptr(), sync, status))?;
        Ok(Event::from_raw_create_ptr(ptr))
    }
}
