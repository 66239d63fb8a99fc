//! `cl_khr_egl_image`: EGL images as memory objects.

use std::ptr;

use super::sharing::{handovers, share};
use crate::error::Result;
use crate::handle::{ClContextPtr, Mem};
use crate::sys::*;
use crate::tables::MemFlags;

super::extension! {
    "cl_khr_egl_image";

    impl CommandType {
        /// Takes objects over from EGL.
        AcquireEglObjectsKhr = CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR(0x202D);
        /// Hands objects back to EGL.
        ReleaseEglObjectsKhr = CL_COMMAND_RELEASE_EGL_OBJECTS_KHR(0x202E);
        /// Stands for an EGL fence.
        EglFenceSyncObjectKhr = CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR(0x202F);
    }

    impl Status {
        /// An EGL image was used before it was acquired.
        CL_EGL_RESOURCE_NOT_ACQUIRED_KHR(-1092);
        /// The object is not EGL's.
        CL_INVALID_EGL_OBJECT_KHR(-1093);
    }

    ["cl_khr_egl_image"] {
        fn clCreateFromEGLImageKHR(
            context: cl_context, egldisplay: CLeglDisplayKHR, eglimage: CLeglImageKHR,
            flags: cl_mem_flags, properties: *const isize; errcode_ret
        ) -> cl_mem;
        fn clEnqueueAcquireEGLObjectsKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseEGLObjectsKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}

/// Shares an EGL image.
///
/// # Safety
/// `display` is a live `EGLDisplay`, and `image` a live `EGLImageKHR` of it. OpenCL uses the image
/// only while it is acquired, and its other users only while it is not.
#[doc(alias = "clCreateFromEGLImageKHR")]
pub unsafe fn create_from_egl_image<C: ClContextPtr>(
    context: C,
    display: CLeglDisplayKHR,
    image: CLeglImageKHR,
    flags: MemFlags,
) -> Result<Mem> {
    // SAFETY: the caller's contract.
    unsafe {
        share(&clCreateFromEGLImageKHR, context, |f, cx, status| {
            f(cx, display, image, flags.bits(), ptr::null(), status)
        })
    }
}

handovers! {
    /// Takes objects over from EGL, whose users must have finished with them.
    pub fn enqueue_acquire_egl_objects() = clEnqueueAcquireEGLObjectsKHR;
    /// Hands objects back to EGL.
    pub fn enqueue_release_egl_objects() = clEnqueueReleaseEGLObjectsKHR;
}
