//! `cl_khr_egl_event`: commands wait for EGL's fences.

use crate::error::Result;
use crate::handle::{ClContextPtr, Event, context_of};
use crate::sys::*;

super::extension! {
    "cl_khr_egl_event";

    ["cl_khr_egl_event"] {
        fn clCreateEventFromEGLSyncKHR(
            context: cl_context, sync: CLeglSyncKHR, display: CLeglDisplayKHR; errcode_ret
        ) -> cl_event;
    }
}

/// An event that completes with an EGL fence, for the wait list of an acquisition or release.
///
/// # Safety
/// `display` is a live `EGLDisplay`, and `sync` a live `EGLSyncKHR` of it.
#[doc(alias = "clCreateEventFromEGLSyncKHR")]
pub unsafe fn create_event_from_egl_sync<C: ClContextPtr>(
    context: C,
    sync: CLeglSyncKHR,
    display: CLeglDisplayKHR,
) -> Result<Event> {
    let context = context_of(context)?;
    // SAFETY: the caller's contract, and the new reference is handed over.
    unsafe {
        let create = &clCreateEventFromEGLSyncKHR;
        let ptr =
            create.create(&context, |f, status| f(context.as_ptr(), sync, display, status))?;
        Ok(Event::from_raw_create_ptr(ptr))
    }
}
