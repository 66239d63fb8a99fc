//! `cl_khr_gl_sharing`: OpenGL buffers and textures as memory objects.

use super::ExtensionFunctions;
use super::sharing::{handovers, share};
use crate::api::{ContextProperties, GlContextInfo, GlContextInfoResult};
use crate::driver::{Call, Gate, OpenclVersion, Reply, Request};
use crate::error::{Error, Result, check};
use crate::handle::{ClContextPtr, Mem, context_of};
use crate::sys::*;
use crate::tables::{ClGlObjectType, MemFlags, Need};

super::extension! {
    "cl_khr_gl_sharing";

    impl ContextProperty {
        /// The OpenGL context to share objects with.
        GlContextKhr = CL_GL_CONTEXT_KHR;
        /// That context's `EGLDisplay`.
        EglDisplayKhr = CL_EGL_DISPLAY_KHR;
        /// That context's X11 `Display`.
        GlxDisplayKhr = CL_GLX_DISPLAY_KHR;
        /// That context's Windows `HDC`.
        WglHdcKhr = CL_WGL_HDC_KHR;
        /// The CGL share group to share objects with.
        CglSharegroupKhr = CL_CGL_SHAREGROUP_KHR;
    }

    impl Status {
        /// The OpenGL context or share group is not valid.
        CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }

    /// Properties of the OpenGL texture behind an image.
    pub enum GlTextureInfo -> GlTextureInfoResult for Mem {
        /// The target that the image was created with.
        TextureTarget = CL_GL_TEXTURE_TARGET => gl_texture_target: u32;
        /// The mipmap level that the image was created with.
        MipmapLevel = CL_GL_MIPMAP_LEVEL => gl_mipmap_level: i32;
        /// How many samples a pixel has.
        #[requires("cl_khr_gl_msaa_sharing")]
        NumSamples = CL_GL_NUM_SAMPLES => gl_num_samples: i32;
    }

    exported ["cl_khr_gl_sharing", "cl_APPLE_gl_sharing"] {
        fn clGetGLContextInfoKHR(
            properties: *const cl_context_properties, param_name: cl_uint, size: usize,
            value: *mut c_void, size_ret: *mut usize
        ) -> cl_int;
        fn clCreateFromGLBuffer(
            context: cl_context, flags: cl_mem_flags, bufobj: cl_GLuint; errcode_ret
        ) -> cl_mem;
        fn clCreateFromGLTexture(
            context: cl_context, flags: cl_mem_flags, target: cl_GLenum, miplevel: cl_GLint,
            texture: cl_GLuint; errcode_ret
        ) -> cl_mem;
        fn clCreateFromGLRenderbuffer(
            context: cl_context, flags: cl_mem_flags, renderbuffer: cl_GLuint; errcode_ret
        ) -> cl_mem;
        fn clGetGLObjectInfo(
            memobj: cl_mem, gl_object_type: *mut cl_uint, gl_object_name: *mut cl_GLuint
        ) -> cl_int;
        fn clGetGLTextureInfo(
            memobj: cl_mem, param_name: cl_uint, size: usize, value: *mut c_void,
            size_ret: *mut usize
        ) -> cl_int;
        fn clEnqueueAcquireGLObjects(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseGLObjects(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clCreateFromGLTexture2D(
            context: cl_context, flags: cl_mem_flags, target: cl_GLenum, miplevel: cl_GLint,
            texture: cl_GLuint; errcode_ret
        ) -> cl_mem;
        fn clCreateFromGLTexture3D(
            context: cl_context, flags: cl_mem_flags, target: cl_GLenum, miplevel: cl_GLint,
            texture: cl_GLuint; errcode_ret
        ) -> cl_mem;
    }
}

/// Shares an OpenGL buffer with a context that was made for its OpenGL context.
///
/// # Safety
/// None, since the driver checks OpenGL's names; the signature is that of ocl-core 0.11.
#[doc(alias = "clCreateFromGLBuffer")]
pub unsafe fn create_from_gl_buffer<C: ClContextPtr>(
    context: C,
    gl_object: cl_GLuint,
    flags: MemFlags,
) -> Result<Mem> {
    // SAFETY: the context is live, and the rest are numbers.
    unsafe {
        share(&clCreateFromGLBuffer, context, |f, cx, status| {
            f(cx, flags.bits(), gl_object, status)
        })
    }
}

/// Shares an OpenGL renderbuffer, as a 2-D image.
///
/// # Safety
/// None, since the driver checks OpenGL's names; the signature is that of ocl-core 0.11.
#[doc(alias = "clCreateFromGLRenderbuffer")]
pub unsafe fn create_from_gl_renderbuffer<C: ClContextPtr>(
    context: C,
    renderbuffer: cl_GLuint,
    flags: MemFlags,
) -> Result<Mem> {
    // SAFETY: the context is live, and the rest are numbers.
    unsafe {
        share(&clCreateFromGLRenderbuffer, context, |f, cx, status| {
            f(cx, flags.bits(), renderbuffer, status)
        })
    }
}

/// Shares one mipmap level of an OpenGL texture, as an image. Before OpenCL 1.2 it must be 2-D or
/// 3-D.
///
/// # Safety
/// None, since the driver checks OpenGL's names; the signature is that of ocl-core 0.11.
#[doc(alias = "clCreateFromGLTexture")]
pub unsafe fn create_from_gl_texture<C: ClContextPtr>(
    context: C,
    texture_target: cl_GLenum,
    miplevel: cl_GLint,
    texture: cl_GLuint,
    flags: MemFlags,
    _device_versions: Option<&[OpenclVersion]>,
) -> Result<Mem> {
    let function = match context_of(context)?.meets(&[Need::Version(1, 2)])? {
        true => &clCreateFromGLTexture,
        false if texture_target == GL_TEXTURE_3D as cl_GLenum => &clCreateFromGLTexture3D,
        false => &clCreateFromGLTexture2D,
    };
    // SAFETY: the context is live, and the rest are numbers.
    unsafe {
        share(function, context, |f, cx, status| {
            f(cx, flags.bits(), texture_target, miplevel, texture, status)
        })
    }
}

/// Shares a 2-D texture. Deprecated by OpenCL 1.2.
///
/// # Safety
/// None, since the driver checks OpenGL's names; the signature is that of ocl-core 0.11.
#[doc(alias = "clCreateFromGLTexture2D")]
pub unsafe fn create_from_gl_texture_2d<C: ClContextPtr>(
    context: C,
    texture_target: cl_GLenum,
    miplevel: cl_GLint,
    texture: cl_GLuint,
    flags: MemFlags,
) -> Result<Mem> {
    // SAFETY: the context is live, and the rest are numbers.
    unsafe {
        share(&clCreateFromGLTexture2D, context, |f, cx, status| {
            f(cx, flags.bits(), texture_target, miplevel, texture, status)
        })
    }
}

/// Shares a 3-D texture. Deprecated by OpenCL 1.2.
///
/// # Safety
/// None, since the driver checks OpenGL's names; the signature is that of ocl-core 0.11.
#[doc(alias = "clCreateFromGLTexture3D")]
pub unsafe fn create_from_gl_texture_3d<C: ClContextPtr>(
    context: C,
    texture_target: cl_GLenum,
    miplevel: cl_GLint,
    texture: cl_GLuint,
    flags: MemFlags,
) -> Result<Mem> {
    // SAFETY: the context is live, and the rest are numbers.
    unsafe {
        share(&clCreateFromGLTexture3D, context, |f, cx, status| {
            f(cx, flags.bits(), texture_target, miplevel, texture, status)
        })
    }
}

handovers! {
    /// Takes objects over from OpenGL, which must have finished with them.
    pub fn enqueue_acquire_gl_objects() = clEnqueueAcquireGLObjects;
    /// Hands objects back to OpenGL, which may use them once the command has ended.
    pub fn enqueue_release_gl_objects() = clEnqueueReleaseGLObjects;
}

/// The devices that go with the OpenGL context in `properties`, which must also name a platform.
#[doc(alias = "clGetGLContextInfoKHR")]
#[inline]
pub fn get_gl_context_info_khr(
    properties: &ContextProperties,
    request: GlContextInfo,
) -> Result<GlContextInfoResult> {
    let function = &clGetGLContextInfoKHR;
    let no_platform = || Error::invalid(function.name, "the properties name no platform");
    let platform =
        ExtensionFunctions::of_platform(properties.get_platform().ok_or_else(no_platform)?)?;
    let (ask, list) = (function.of(&platform)?, properties.checked(function.name, &platform)?);
    // SAFETY: the list is terminated and vouched for, and a `Request` is valid by construction.
    let call = |r: Request<'_>| unsafe {
        check(function.name, ask(list.as_ptr(), r.name, r.size, r.value, r.size_ret))
    };
    let reply = Reply::new(request.row(), &call);
    if request == GlContextInfo::CurrentDevice && reply.list::<u8>()?.is_empty() {
        let problem = "no device of the platform runs the OpenGL context";
        return Err(Error::NoDriver(format!("{}: {problem}", function.name)));
    }
    GlContextInfoResult::decode(request, &reply)
}

/// The kind and the name of the OpenGL object behind a memory object.
#[doc(alias = "clGetGLObjectInfo")]
#[inline]
pub fn get_gl_object_info(mem: &Mem) -> Result<(ClGlObjectType, cl_GLuint)> {
    let (mut kind, mut name) = (0, 0);
    // SAFETY: the object is live, and both pointers are writable.
    clGetGLObjectInfo.call(mem, |ask| unsafe { ask(mem.raw(), &mut kind, &mut name) })?;
    let unknown = || Error::reply(clGetGLObjectInfo.name, format_args!("object type {kind:#x}"));
    Ok((num_traits::FromPrimitive::from_u32(kind).ok_or_else(unknown)?, name))
}

impl GlTextureInfo {
    #[inline]
    fn ask(self, image: &Mem) -> Result<impl Call> {
        // The function's own gate, which also admits Apple's extension, serves the other rows.
        if self == GlTextureInfo::NumSamples {
            self.row().require(image)?;
        }
        let ask = clGetGLTextureInfo.of(image)?;
        // SAFETY: the closure borrows the object, and a `Request` is valid by construction.
        Ok(move |r: Request<'_>| unsafe {
            check(clGetGLTextureInfo.name, ask(image.raw(), r.name, r.size, r.value, r.size_ret))
        })
    }
}

/// Asks an image about the OpenGL texture behind it.
#[doc(alias = "clGetGLTextureInfo")]
#[inline]
pub fn get_gl_texture_info(image: &Mem, request: GlTextureInfo) -> Result<GlTextureInfoResult> {
    GlTextureInfoResult::decode(request, &Reply::new(request.row(), &request.ask(image)?))
}
