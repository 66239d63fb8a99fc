//! The C interface: types, constants and every core function.
//!
//! The functions call into the OpenCL library that is opened on first use. They check nothing: a
//! driver may crash on a call that is newer than it is.

pub use crate::ext::khr_gl_sharing::exported::{
    clCreateFromGLBuffer, clCreateFromGLRenderbuffer, clCreateFromGLTexture,
    clCreateFromGLTexture2D, clCreateFromGLTexture3D, clEnqueueAcquireGLObjects,
    clEnqueueReleaseGLObjects, clGetGLContextInfoKHR, clGetGLObjectInfo, clGetGLTextureInfo,
};
pub use crate::sys::*;
pub use crate::tables::constants::*;
