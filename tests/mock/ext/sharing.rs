//! OpenGL, EGL and Direct3D.

use mock_driver::{Mock, Reply, cl};
use ocl::builders::{ContextProperties, ImageDescriptor};
use ocl::core::ext::khr_d3d11_sharing::{
    D3d11DeviceSet, D3d11DeviceSource, get_device_ids_from_d3d11,
};
use ocl::core::ext::{khr_egl_event, khr_gl_event, khr_gl_sharing};
use ocl::enums::{
    ClGlObjectType, CommandType, ContextPropertyValue, GlContextInfo, GlTextureTarget,
    MemObjectType,
};
use ocl::{
    Buffer, Context, Device, DeviceType, Event, Image, MemFlags, Platform, Queue, SpatialDims, core,
};

use super::{foreign, list, machine, numbers, property, queue};
use crate::common::assert_err;
use crate::profiles::apple;

const READ_ONLY: MemFlags = MemFlags::READ_ONLY;

/// Not the shape of the mock's images, which must win.
fn shape() -> ImageDescriptor {
    ImageDescriptor::new(MemObjectType::Image2d, 99, 99, 1, 0, 0, 0, None)
}

#[track_caller]
fn assert_handed_over(mock: Mock, function: &str, mem: &core::Mem) {
    assert_eq!(list(&mock.last(function), "objects"), [mem.as_ptr() as u64]);
}

#[test]
fn opengl_objects() {
    machine((3, 0), "cl_khr_gl_sharing cl_khr_gl_event").run(|mock| {
        let queue = queue();
        let buffer = Buffer::<f32>::from_gl_buffer(&queue, None, 5)?;
        assert_eq!(numbers(&mock.last("clCreateFromGLBuffer"), ["flags", "name"]), [1, 5]);
        assert_eq!(buffer.len(), 16);
        assert_eq!(
            khr_gl_sharing::get_gl_object_info(&buffer)?,
            (ClGlObjectType::ClGlObjectBuffer, 77)
        );

        let target = GlTextureTarget::GlTextureRectangle;
        let image = Image::<u8>::from_gl_texture(&queue, READ_ONLY, shape(), target, 2, 6)?;
        let given =
            numbers(&mock.last("clCreateFromGLTexture"), ["flags", "target", "level", "name"]);
        assert_eq!((given, image.dims()), ([4, 0x84F5, 2, 6], &SpatialDims::Two(4, 2)));
        assert_eq!((image.gl_texture_target()?, image.gl_mipmap_level()?), (0x2004, 0x2005));
        assert_err(image.gl_num_samples(), &["cl_khr_gl_msaa_sharing"]);
        Image::<u8>::from_gl_renderbuffer(&queue.context(), READ_ONLY, shape(), 7)?;
        assert_eq!(numbers(&mock.last("clCreateFromGLRenderbuffer"), ["flags", "name"]), [4, 7]);

        // SAFETY: the mock follows no foreign pointer.
        let fence =
            Event::from(unsafe { khr_gl_event::create_event_from_gl_sync(&queue, foreign(8)) }?);
        assert_eq!(numbers(&mock.last("clCreateEventFromGLsyncKHR"), ["sync"]), [8]);
        assert_eq!(fence.command_type()?, CommandType::GlFenceSyncObjectKhr);
        let acquired = buffer.cmd().gl_acquire().ewait(&fence).enq_async()?;
        assert_eq!(acquired.command_type()?, CommandType::AcquireGlObjects);
        assert_handed_over(mock, "clEnqueueAcquireGLObjects", &buffer);
        assert_eq!(
            list(&mock.last("clEnqueueAcquireGLObjects"), "wait_list"),
            [fence.as_ptr() as u64]
        );
        image.cmd().gl_release().enq()?;
        assert_handed_over(mock, "clEnqueueReleaseGLObjects", &image);
        core::enqueue_release_gl_objects(&queue, &[], None::<()>, None::<()>)?;
        assert_eq!(mock.count("clEnqueueReleaseGLObjects"), 1);
        Ok(())
    });
}

#[test]
fn textures_before_opencl_1_2() {
    machine((1, 1), "cl_khr_gl_sharing").run(|mock| {
        for (target, function, pixels) in [
            (GlTextureTarget::GlTexture2d, "clCreateFromGLTexture2D", 8),
            (GlTextureTarget::GlTexture3d, "clCreateFromGLTexture3D", 16),
        ] {
            let image = Image::<u8>::from_gl_texture(queue(), READ_ONLY, shape(), target, 1, 9)?;
            assert_eq!(
                (numbers(&mock.last(function), ["level", "name"]), image.pixel_count()),
                ([1, 9], pixels)
            );
        }
        Ok(())
    });
}

#[test]
fn the_devices_of_an_opengl_context() {
    machine((3, 0), "cl_khr_gl_sharing").run(|mock| {
        let ask = |properties: &_| {
            core::get_gl_context_info_khr(properties, GlContextInfo::CurrentDevice)
        };
        // SAFETY: the mock follows no foreign pointer.
        let nowhere = unsafe { ContextProperties::new().gl_context(foreign(8)) };
        assert_err(ask(&nowhere), &["no platform"]);
        let properties = nowhere.platform(Platform::default());
        assert_eq!(ask(&properties)?.device()?, core::default_device()?);
        assert_eq!(property(&mock.last("clGetGLContextInfoKHR"), 0x2008), Some(8));
        mock.reply("clGetGLContextInfoKHR", 0x2006, Reply::Bytes(Vec::new()));
        assert_err(ask(&properties), &["no device"]);
        let unvouched = properties.property_value(ContextPropertyValue::GlContextKhr(foreign(8)));
        assert_err(ask(&unvouched), &["unsafe"]);
        Ok(())
    });
}

#[test]
fn egl() {
    machine((3, 0), "cl_khr_egl_image cl_khr_egl_event").run(|mock| {
        let queue = queue();
        // SAFETY: the mock follows no foreign pointer.
        let (image, fence) = unsafe {
            (
                Image::<u8>::from_egl_image(&queue, READ_ONLY, foreign(8), foreign(16))?,
                khr_egl_event::create_event_from_egl_sync(&queue, foreign(24), foreign(8))?,
            )
        };
        assert_eq!(
            numbers(&mock.last("clCreateFromEGLImageKHR"), ["display", "egl_image", "flags"]),
            [8, 16, 4]
        );
        assert_eq!(
            numbers(&mock.last("clCreateEventFromEGLSyncKHR"), ["sync", "display"]),
            [24, 8]
        );
        assert_eq!(fence.command_type()?, CommandType::EglFenceSyncObjectKhr);
        image.cmd().egl_acquire().enq()?;
        image.cmd().egl_release().enq()?;
        assert_handed_over(mock, "clEnqueueAcquireEGLObjectsKHR", &image);
        assert_handed_over(mock, "clEnqueueReleaseEGLObjectsKHR", &image);
        Ok(())
    });
}

#[test]
fn direct3d_11() {
    machine((3, 0), "cl_khr_d3d11_sharing").run(|mock| {
        let (queue, source, set) = (queue(), D3d11DeviceSource::DxgiAdapter, D3d11DeviceSet::All);
        // SAFETY: the mock follows no foreign pointer.
        let (devices, buffer, flat, deep) = unsafe {
            Context::builder().d3d11_device(foreign(8)).build()?;
            (
                get_device_ids_from_d3d11(Platform::default(), source, foreign(8), set)?,
                Buffer::<u8>::from_d3d11_buffer(&queue, Some(READ_ONLY), foreign(16))?,
                Image::<u8>::from_d3d11_texture2d(&queue, READ_ONLY, shape(), foreign(24), 1)?,
                Image::<u8>::from_d3d11_texture3d(&queue, READ_ONLY, shape(), foreign(32), 2)?,
            )
        };
        assert_eq!(property(&mock.last("clCreateContext"), 0x401D), Some(8));
        let given = numbers(&mock.last("clGetDeviceIDsFromD3D11KHR"), ["source", "object", "set"]);
        assert_eq!((given, devices), ([0x401A, 8, 0x401C], vec![*queue.device()]));
        assert_eq!(
            numbers(&mock.last("clCreateFromD3D11BufferKHR"), ["flags", "resource"]),
            [4, 16]
        );
        let texture = |function| numbers(&mock.last(function), ["resource", "subresource"]);
        assert_eq!((texture("clCreateFromD3D11Texture2DKHR"), flat.pixel_count()), ([24, 1], 8));
        assert_eq!((texture("clCreateFromD3D11Texture3DKHR"), deep.pixel_count()), ([32, 2], 16));
        buffer.cmd().d3d11_acquire().enq()?;
        deep.cmd().d3d11_release().enq()?;
        assert_handed_over(mock, "clEnqueueAcquireD3D11ObjectsKHR", &buffer);
        assert_handed_over(mock, "clEnqueueReleaseD3D11ObjectsKHR", &deep);
        Ok(())
    });
}

/// The loader offers Khronos's functions too, which this driver lacks.
#[test]
fn nvidias_direct3d_11_has_its_own_functions_and_the_same_queries() {
    machine((3, 0), "cl_nv_d3d11_sharing").run(|mock| {
        // SAFETY: the mock follows no foreign pointer.
        let buffer = unsafe { Buffer::<u8>::from_d3d11_buffer(queue(), None, foreign(16)) }?;
        assert_eq!(numbers(&mock.last("clCreateFromD3D11BufferNV"), ["resource"]), [16]);
        mock.reply("clGetMemObjectInfo", 0x401E, Reply::Bytes(16usize.to_ne_bytes().into()));
        assert_eq!(buffer.d3d11_resource()?, 16);
        Ok(())
    });
}

#[test]
fn direct3d_9_and_10_have_their_keys_errors_and_commands() {
    use ContextPropertyValue::{AdapterD3d9Khr, AdapterD3d9exKhr, AdapterDxvaKhr, D3d10DeviceKhr};
    machine((3, 0), "cl_khr_d3d10_sharing cl_khr_dx9_media_sharing").run(|mock| {
        for (value, key, code, name) in [
            (D3d10DeviceKhr(foreign(8).cast()), 0x4014, -1002, "CL_INVALID_D3D10_DEVICE_KHR"),
            (AdapterD3d9Khr(8), 0x2025, -1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR"),
            (AdapterD3d9exKhr(8), 0x2026, -1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR"),
            (AdapterDxvaKhr(8), 0x2027, -1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR"),
        ] {
            let mut properties = ContextProperties::new();
            // SAFETY: the mock follows no foreign pointer.
            unsafe { properties.set_foreign_value(value) };
            mock.fail_once("clCreateContext", code);
            assert_err(Context::builder().properties(properties).build(), &[name]);
            assert_eq!(property(&mock.last("clCreateContext"), key), Some(8));
        }
        let event = queue().enqueue_marker(None::<()>)?;
        for (code, kind) in [
            (0x4017u32, CommandType::AcquireD3d10ObjectsKhr),
            (0x202C, CommandType::ReleaseDx9MediaSurfacesKhr),
        ] {
            let reply = Reply::Bytes(code.to_ne_bytes().into());
            mock.reply("clGetEventInfo", cl::EVENT_COMMAND_TYPE, reply);
            assert_eq!(event.command_type()?, kind);
        }
        Ok(())
    });
}

#[test]
fn apples_share_group_has_a_key_of_its_own_and_brings_its_gpus() {
    let (apples, khronos) = (0x1000_0000, 0x200C);
    let builder = || {
        let mut builder = Context::builder();
        // SAFETY: the mock follows no foreign pointer.
        unsafe { builder.cgl_sharegroup(foreign(8)) };
        builder
    };
    apple().run(|mock| {
        let context = builder().build()?;
        let call = mock.last("clCreateContext");
        assert_eq!((property(&call, apples), property(&call, khronos)), (Some(8), None));
        assert_eq!(list(&call, "devices"), []);
        assert_eq!(context.devices(), Device::list(Platform::default(), Some(DeviceType::GPU))?);
        assert!(context.properties()?.contains_gl_context_or_sharegroup());

        let queue = Queue::builder().context(&context).build()?;
        let buffer = Buffer::<f32>::from_gl_buffer(&queue, None, 5)?;
        buffer.cmd().gl_acquire().enq_async()?.wait()?;
        assert_handed_over(mock, "clEnqueueAcquireGLObjects", &buffer);

        assert_eq!(builder().devices(DeviceType::ALL).build()?.devices().len(), 3);
        assert_eq!(list(&mock.last("clCreateContext"), "devices").len(), 1);
        Ok(())
    });
    machine((3, 0), "cl_khr_gl_sharing").run(|mock| {
        builder().build()?;
        let call = mock.last("clCreateContext");
        assert_eq!((property(&call, khronos), list(&call, "devices").len()), (Some(8), 1));
        Ok(())
    });
    let native = if cfg!(target_os = "macos") { apples } else { khronos };
    assert_eq!(core::CL_CGL_SHAREGROUP_KHR_OS_SPECIFIC as u64, native);
}
