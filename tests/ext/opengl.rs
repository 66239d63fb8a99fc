//! Sharing with an OpenGL context that EGL makes without a display.

use std::ffi::{CString, c_char, c_void};
use std::{mem, ptr};

use libloading::Library;
use ocl::builders::{ContextProperties, ImageDescriptor};
use ocl::core::ext::khr_gl_sharing::get_gl_object_info;
use ocl::enums::{ClGlObjectType, GlContextInfo, GlTextureTarget, MemObjectType};
use ocl::{Buffer, Context, Image, MemFlags, Queue, Result, core};

use crate::common::device_id;
use crate::{step, step_kernel};

type Pointer = *mut c_void;

const EGL_PLATFORM_DEVICE: u32 = 0x313F;
const EGL_OPENGL_API: u32 = 0x30A2;
const ARRAY_BUFFER: u32 = 0x8892;
const DYNAMIC_DRAW: u32 = 0x88E8;
const TEXTURE_2D: u32 = 0x0DE1;
const TEXTURE_MIN_FILTER: u32 = 0x2801;
const NEAREST: u32 = 0x2600;
const RGBA: u32 = 0x1908;
const RGBA8: u32 = 0x8058;
const UNSIGNED_BYTE: u32 = 0x1401;

/// Calls a function of EGL or OpenGL, whose parameter types are those of the arguments.
macro_rules! gl {
    ($gl:expr, $name:ident($($arg:expr),*) $(-> $ret:ty)?) => {{
        let function: unsafe extern "C" fn($(gl!(@type $arg)),*) $(-> $ret)? =
            mem::transmute($gl.address(stringify!($name)));
        function($($arg),*)
    }};
    (@type $arg:expr) => { _ };
}

struct Egl(unsafe extern "C" fn(*const c_char) -> Pointer);

impl Egl {
    fn address(&self, name: &str) -> Pointer {
        // SAFETY: the name ends in NUL.
        let address = unsafe { self.0(CString::new(name).unwrap().as_ptr()) };
        assert!(!address.is_null(), "{name}");
        address
    }

    /// Makes a context on the first device current, and returns the properties that share with it.
    fn start() -> Option<(Egl, ContextProperties)> {
        let (none, mut device, mut count) =
            (ptr::null_mut::<c_void>(), ptr::null_mut::<c_void>(), 0i32);
        // SAFETY: each call has its C signature, and the library and context are never released.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libEGL.so.1").ok()?));
            let egl = Egl(*library.get(b"eglGetProcAddress").ok()?);
            gl!(egl, eglQueryDevicesEXT(1, &raw mut device, &raw mut count) -> u32);
            let display =
                gl!(egl, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE, device, none) -> Pointer);
            gl!(egl, eglInitialize(display, none, none) -> u32);
            gl!(egl, eglBindAPI(EGL_OPENGL_API) -> u32);
            let context = gl!(egl, eglCreateContext(display, none, none, none) -> Pointer);
            let is_current = gl!(egl, eglMakeCurrent(display, none, none, context) -> u32) != 0;
            let properties = ContextProperties::new().platform(device_id().platform().unwrap());
            let properties = properties.gl_context(context).egl_display(display);
            (is_current && !context.is_null()).then_some((egl, properties))
        }
    }
}

macro_rules! opengl {
    () => {{
        need_extensions!("cl_khr_gl_sharing");
        let started = Egl::start();
        need!(started.is_some(), "OpenGL through EGL");
        started.unwrap()
    }};
}

fn queue(properties: ContextProperties) -> Result<Queue> {
    Queue::builder().context(&Context::builder().properties(properties).build()?).build()
}

#[test]
#[ignore = "needs a GPU that shares with OpenGL"]
fn opengls_device_is_ours() -> Result<()> {
    let (_, properties) = opengl!();
    let current = core::get_gl_context_info_khr(&properties, GlContextInfo::CurrentDevice)?;
    assert_eq!(current.device()?, device_id());
    Ok(())
}

#[test]
#[ignore = "needs a GPU that shares with OpenGL"]
fn opengl_sees_what_a_kernel_does_to_its_buffer() -> Result<()> {
    let (egl, properties) = opengl!();
    let (queue, mut name, mut data) = (queue(properties)?, 0u32, [1, 2, 3, 4]);
    // SAFETY: each call has its C signature, and the size is the data's.
    unsafe {
        gl!(egl, glGenBuffers(1, &raw mut name));
        gl!(egl, glBindBuffer(ARRAY_BUFFER, name));
        gl!(egl, glBufferData(ARRAY_BUFFER, 16usize, data.as_ptr(), DYNAMIC_DRAW));
        gl!(egl, glFinish());
    }
    let buffer = Buffer::<i32>::from_gl_buffer(&queue, None, name)?;
    assert_eq!(get_gl_object_info(&buffer)?, (ClGlObjectType::ClGlObjectBuffer, name));
    let kernel = step_kernel(&queue, buffer.len())?;
    kernel.set_arg(0, &buffer)?;
    buffer.cmd().gl_acquire().enq()?;
    // SAFETY: each work-item touches its own element.
    unsafe { kernel.enq() }?;
    buffer.cmd().gl_release().enq_async()?.wait()?;
    // SAFETY: as above.
    unsafe { gl!(egl, glGetBufferSubData(ARRAY_BUFFER, 0usize, 16usize, data.as_mut_ptr())) };
    assert_eq!(data, [1, 2, 3, 4].map(|x| step(x, 1)));
    assert!(Buffer::<i32>::from_gl_buffer(&queue, None, name + 100).is_err());
    Ok(())
}

#[test]
#[ignore = "needs a GPU that shares with OpenGL"]
fn a_texture_is_an_image() -> Result<()> {
    let (egl, properties) = opengl!();
    let (queue, mut name, pixels) = (queue(properties)?, 0u32, Vec::from_iter(0..24u8));
    // SAFETY: each call has its C signature, and the size is the data's.
    unsafe {
        gl!(egl, glGenTextures(1, &raw mut name));
        gl!(egl, glBindTexture(TEXTURE_2D, name));
        gl!(egl, glTexParameteri(TEXTURE_2D, TEXTURE_MIN_FILTER, NEAREST));
        gl!(egl, glTexImage2D(TEXTURE_2D, 0, RGBA8, 3, 2, 0, RGBA, UNSIGNED_BYTE, pixels.as_ptr()));
        gl!(egl, glFinish());
    }
    let shape = ImageDescriptor::new(MemObjectType::Image2d, 3, 2, 1, 0, 0, 0, None);
    let target = GlTextureTarget::GlTexture2d;
    let image = Image::<u8>::from_gl_texture(&queue, MemFlags::READ_WRITE, shape, target, 0, name)?;
    assert_eq!((image.gl_texture_target()?, image.gl_mipmap_level()?), (TEXTURE_2D, 0));
    image.cmd().gl_acquire().enq()?;
    assert_eq!(image.to_vec()?, pixels);
    image.cmd().gl_release().enq_async()?.wait()
}
