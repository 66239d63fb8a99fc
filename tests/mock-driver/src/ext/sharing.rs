//! Sharing with other APIs. Every shared buffer has 64 bytes, and every image 4 x 2 pixels of four.

use crate::context::Context;
use crate::event::Event;
use crate::image::blank as image;
use crate::memory::Memory;
use crate::platform;
use crate::prelude::*;

fn hand_over(cl: &mut Locked, kind: u32, count: u32, objects: In<Handle>) -> Result<Command> {
    require(count > 0, INVALID_VALUE)?;
    Ok(Command::new(kind).using(&cl.list::<Memory>("objects", objects, count)?))
}

/// The event of a fence that has been passed.
fn fence(cl: &mut Locked, context: Handle, kind: u32) -> Result<Handle> {
    cl.get::<Context>(context)?;
    Ok(cl.create(Event::new(kind, Handle::NULL, COMPLETE, 0), &[context]))
}

exported_functions! {
    "cl_khr_gl_sharing cl_APPLE_gl_sharing" {
        create fn clCreateFromGLBuffer(cl, context: Handle, flags: u64, name: u32) {
            Memory::new(flags, 64, Address::NULL)?.register(cl, context)
        }

        create fn clCreateFromGLTexture(
            cl, context: Handle, flags: u64, target: u32, level: i32, name: u32,
        ) {
            image(cl, context, flags, 1)
        }

        create fn clCreateFromGLTexture2D(
            cl, context: Handle, flags: u64, target: u32, level: i32, name: u32,
        ) {
            image(cl, context, flags, 1)
        }

        create fn clCreateFromGLTexture3D(
            cl, context: Handle, flags: u64, target: u32, level: i32, name: u32,
        ) {
            image(cl, context, flags, 2)
        }

        create fn clCreateFromGLRenderbuffer(cl, context: Handle, flags: u64, name: u32) {
            image(cl, context, flags, 1)
        }

        status fn clGetGLObjectInfo(cl, memory: Handle, kind: Out<u32>, name: Out<u32>) {
            kind.set(if cl.get::<Memory>(memory)?.image.is_some() { 0x2001 } else { 0x2000 });
            name.set(77);
            Ok(())
        }

        // It answers with the query's own number.
        info fn clGetGLTextureInfo(cl, memory: Handle, param: u32) {
            cl.get::<Memory>(memory).and(Ok(param.into()))
        }

        enqueue fn clEnqueueAcquireGLObjects(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x11FF, count, objects)
        }

        enqueue fn clEnqueueReleaseGLObjects(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x1200, count, objects)
        }
    }
}

extension_functions! {
    "cl_khr_gl_sharing" {
        info fn clGetGLContextInfoKHR(cl, properties: Properties, param: u32) {
            let platform = properties.get(CONTEXT_PLATFORM).ok_or(INVALID_PLATFORM)?;
            Ok(Info::list(platform::devices(cl, Handle(platform as usize), DEVICE_TYPE_GPU)?))
        }
    }

    "cl_khr_gl_event" {
        create fn clCreateEventFromGLsyncKHR(cl, context: Handle, sync: Address) {
            fence(cl, context, 0x200D)
        }
    }

    "cl_khr_egl_event" {
        create fn clCreateEventFromEGLSyncKHR(
            cl, context: Handle, sync: Address, display: Address,
        ) {
            fence(cl, context, 0x202F)
        }
    }

    "cl_khr_egl_image" {
        create fn clCreateFromEGLImageKHR(
            cl, context: Handle, display: Address, egl_image: Address, flags: u64,
            properties: Properties,
        ) {
            image(cl, context, flags, 1)
        }

        enqueue fn clEnqueueAcquireEGLObjectsKHR(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x202D, count, objects)
        }

        enqueue fn clEnqueueReleaseEGLObjectsKHR(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x202E, count, objects)
        }
    }

    "cl_khr_d3d11_sharing" {
        create fn clCreateFromD3D11BufferKHR(cl, context: Handle, flags: u64, resource: Address) {
            Memory::new(flags, 64, Address::NULL)?.register(cl, context)
        }

        create fn clCreateFromD3D11Texture2DKHR(
            cl, context: Handle, flags: u64, resource: Address, subresource: u32,
        ) {
            image(cl, context, flags, 1)
        }

        create fn clCreateFromD3D11Texture3DKHR(
            cl, context: Handle, flags: u64, resource: Address, subresource: u32,
        ) {
            image(cl, context, flags, 2)
        }

        status fn clGetDeviceIDsFromD3D11KHR(
            cl, platform: Handle, source: u32, object: Address, set: u32, capacity: u32,
            found: Out<Handle>, count: Out<u32>,
        ) {
            found.list(&platform::devices(cl, platform, DEVICE_TYPE_GPU)?, capacity, count)
        }

        enqueue fn clEnqueueAcquireD3D11ObjectsKHR(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x4020, count, objects)
        }

        enqueue fn clEnqueueReleaseD3D11ObjectsKHR(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x4021, count, objects)
        }
    }

    "cl_nv_d3d11_sharing" {
        create fn clCreateFromD3D11BufferNV(cl, context: Handle, flags: u64, resource: Address) {
            Memory::new(flags, 64, Address::NULL)?.register(cl, context)
        }
    }

    "cl_khr_external_memory" {
        enqueue fn clEnqueueAcquireExternalMemObjectsKHR(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x2047, count, objects)
        }

        enqueue fn clEnqueueReleaseExternalMemObjectsKHR(cl, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(cl, 0x2048, count, objects)
        }
    }
}
