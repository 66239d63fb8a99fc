//! Buffers and images whose memory belongs to another API.
//!
//! Commands may use one only between its `*_acquire` and its `*_release`.

use std::slice;

use ocl_core::ext::{khr_egl_image as egl, khr_external_memory as external};
use ocl_core::ffi::{
    CLeglDisplayKHR, CLeglImageKHR, cl_GLint, cl_GLuint, cl_id3d11_buffer, cl_id3d11_texture2d,
    cl_id3d11_texture3d,
};
use ocl_core::{self as core, GlTextureTarget, ImageDescriptor, ImageFormat};

use super::{ExtensionFunctions, ExternalMemory};
use crate::error::Result;
use crate::objects::buffer::BufferCmd;
use crate::objects::image::ImageCmd;
use crate::objects::queue::QueCtx;
use crate::objects::{Buffer, Image};
use ocl_core::{MemFlags, OclPrm};

#[inline]
fn functions(context: &core::Context) -> core::Result<ExtensionFunctions> {
    ExtensionFunctions::of_device(context.devices()?.first().ok_or("the context has no device")?)
}

impl<T: OclPrm> Buffer<T> {
    /// Shares an OpenGL buffer with a context that was built with its
    /// [`gl_context`](crate::builders::ContextBuilder::gl_context). The default flag is `READ_WRITE`.
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    pub fn from_gl_buffer<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags_opt: Option<MemFlags>,
        gl_object: cl_GLuint,
    ) -> Result<Buffer<T>> {
        let (place, flags) = (que_ctx.into(), flags_opt.unwrap_or_default());
        // SAFETY: it has no requirements.
        let mem = unsafe { core::create_from_gl_buffer(place.context()?, gl_object, flags) }?;
        Buffer::from_core(mem, place.into_queue())
    }

    /// Shares a Direct3D 11 buffer with a context that was built with its
    /// [`d3d11_device`](crate::builders::ContextBuilder::d3d11_device).
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    ///
    /// # Safety
    /// `object` is a live `ID3D11Buffer`.
    pub unsafe fn from_d3d11_buffer<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags_opt: Option<MemFlags>,
        object: cl_id3d11_buffer,
    ) -> Result<Buffer<T>> {
        let (place, flags) = (que_ctx.into(), flags_opt.unwrap_or_default());
        let context = place.context()?;
        // SAFETY: the caller's contract.
        let mem = unsafe {
            core::create_from_d3d11_buffer(context, object, flags, &functions(context)?)
        }?;
        Buffer::from_core(mem, place.into_queue())
    }

    /// Imports `len` elements of memory that Vulkan or another API exported.
    ///
    /// # Errors
    /// If the device lacks the extension for the handle's type, or the driver refuses the handle.
    ///
    /// # Safety
    /// As for [`external::import_buffer`].
    pub unsafe fn from_external<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        memory: ExternalMemory,
        len: usize,
    ) -> Result<Buffer<T>> {
        let place = que_ctx.into();
        // SAFETY: the caller's contract.
        let mem = unsafe { external::import_buffer::<_, T>(place.context()?, memory, flags, len) }?;
        Buffer::from_core(mem, place.into_queue())
    }
}

/// The driver knows a shared image's shape. The `_image_desc` parameters remain from ocl 0.19.
impl<T: OclPrm> Image<T> {
    fn shared<'o>(
        que_ctx: impl Into<QueCtx<'o>>,
        create: impl FnOnce(&core::Context) -> core::Result<core::Mem>,
    ) -> Result<Image<T>> {
        let place = que_ctx.into();
        Image::from_core(create(place.context()?)?, place.into_queue())
    }

    /// Shares one mipmap level of an OpenGL texture; see [`Buffer::from_gl_buffer`].
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    pub fn from_gl_texture<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        _image_desc: ImageDescriptor,
        texture_target: GlTextureTarget,
        miplevel: cl_GLint,
        texture: cl_GLuint,
    ) -> Result<Image<T>> {
        // SAFETY: it has no requirements.
        Image::shared(que_ctx, |context| unsafe {
            core::create_from_gl_texture(
                context, texture_target as u32, miplevel, texture, flags, None,
            )
        })
    }

    /// Shares an OpenGL renderbuffer; see [`Buffer::from_gl_buffer`].
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    pub fn from_gl_renderbuffer<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        _image_desc: ImageDescriptor,
        renderbuffer: cl_GLuint,
    ) -> Result<Image<T>> {
        // SAFETY: it has no requirements.
        Image::shared(que_ctx, |context| unsafe {
            core::create_from_gl_renderbuffer(context, renderbuffer, flags)
        })
    }

    /// Shares a subresource of a 2-D texture; see [`Buffer::from_d3d11_buffer`].
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    ///
    /// # Safety
    /// `texture` is a live `ID3D11Texture2D`.
    pub unsafe fn from_d3d11_texture2d<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        _image_desc: ImageDescriptor,
        texture: cl_id3d11_texture2d,
        subresource: u32,
    ) -> Result<Image<T>> {
        // SAFETY: the caller's contract.
        Image::shared(que_ctx, |cx| unsafe {
            core::create_from_d3d11_texture2d(
                cx,
                texture,
                subresource,
                flags,
                None,
                &functions(cx)?,
            )
        })
    }

    /// Shares a subresource of a 3-D texture; see [`Buffer::from_d3d11_buffer`].
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    ///
    /// # Safety
    /// `texture` is a live `ID3D11Texture3D`.
    pub unsafe fn from_d3d11_texture3d<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        _image_desc: ImageDescriptor,
        texture: cl_id3d11_texture3d,
        subresource: u32,
    ) -> Result<Image<T>> {
        // SAFETY: the caller's contract.
        Image::shared(que_ctx, |cx| unsafe {
            core::create_from_d3d11_texture3d(
                cx,
                texture,
                subresource,
                flags,
                None,
                &functions(cx)?,
            )
        })
    }

    /// Shares an EGL image.
    ///
    /// # Errors
    /// If the context doesn't share with that API, or the driver refuses the object.
    ///
    /// # Safety
    /// As for [`egl::create_from_egl_image`].
    pub unsafe fn from_egl_image<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        display: CLeglDisplayKHR,
        image: CLeglImageKHR,
    ) -> Result<Image<T>> {
        // SAFETY: the caller's contract.
        Image::shared(que_ctx, |context| unsafe {
            egl::create_from_egl_image(context, display, image, flags)
        })
    }

    /// Imports an image that Vulkan or another API exported.
    ///
    /// # Errors
    /// If the device lacks the extension for the handle's type, or the driver refuses the handle.
    ///
    /// # Safety
    /// As for [`external::import_image`].
    pub unsafe fn from_external<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        memory: ExternalMemory,
        image_format: ImageFormat,
        image_desc: ImageDescriptor,
    ) -> Result<Image<T>> {
        // SAFETY: the caller's contract.
        Image::shared(que_ctx, |context| unsafe {
            external::import_image(context, memory, flags, &image_format, &image_desc)
        })
    }
}

/// Gives both kinds of command a method for each row.
macro_rules! handovers {
    ($($(#[$doc:meta])* $name:ident = $enqueue:path $(, $functions:ident)?;)*) => {
        handovers!(@ BufferCmd $($(#[$doc])* $name = $enqueue $(, $functions)?;)*);
        handovers!(@ ImageCmd $($(#[$doc])* $name = $enqueue $(, $functions)?;)*);
    };
    (@ $command:ident $($(#[$doc:meta])* $name:ident = $enqueue:path $(, $functions:ident)?;)*) => {
        impl<T: OclPrm> $command<'_, T> {$(
            $(#[$doc])*
            pub fn $name(self) -> Self {
                self.hand_over(|mem, at| {
                    Ok($enqueue(
                        at.queue, slice::from_ref(mem), at.wait, at.event,
                        $(&$functions(at.queue.context_and_device()?.0)?)?
                    )?)
                })
            }
        )*}
    };
}

handovers! {
    /// Takes the object over from OpenGL, which must have finished with it.
    gl_acquire = core::enqueue_acquire_gl_objects;
    /// Hands the object back to OpenGL, which may use it once the command has ended.
    gl_release = core::enqueue_release_gl_objects;
    /// Takes the object over from Direct3D 11, after the calls that were made to that.
    d3d11_acquire = core::enqueue_acquire_d3d11_objects, functions;
    /// Hands the object back to Direct3D 11, whose later calls wait for it.
    d3d11_release = core::enqueue_release_d3d11_objects, functions;
    /// Takes the object over from EGL, whose users must have finished with it.
    egl_acquire = egl::enqueue_acquire_egl_objects;
    /// Hands the object back to EGL.
    egl_release = egl::enqueue_release_egl_objects;
    /// Takes imported memory over from its other users, who must have finished with it.
    external_acquire = external::enqueue_acquire_external_mem_objects;
    /// Hands imported memory back.
    external_release = external::enqueue_release_external_mem_objects;
}
