//! Vendors' sharing with Direct3D, VA-API and Android.

use crate::api::extension_functions;
use crate::sys::*;

extension_functions! {
    ["cl_intel_dx9_media_sharing"] {
        fn clGetDeviceIDsFromDX9INTEL(
            platform: cl_platform_id, dx9_device_source: cl_uint, dx9_object: *mut c_void,
            dx9_device_set: cl_uint, num_entries: cl_uint, devices: *mut cl_device_id,
            num_devices: *mut cl_uint
        ) -> cl_int;
        fn clCreateFromDX9MediaSurfaceINTEL(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void,
            counted_handle: *mut c_void, plane: cl_uint; errcode_ret
        ) -> cl_mem;
        fn clEnqueueAcquireDX9ObjectsINTEL(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseDX9ObjectsINTEL(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *mut cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }

    ["cl_intel_va_api_media_sharing"] {
        fn clGetDeviceIDsFromVA_APIMediaAdapterINTEL(
            platform: cl_platform_id, media_adapter_type: cl_uint, media_adapter: *mut c_void,
            media_adapter_set: cl_uint, num_entries: cl_uint, devices: *mut cl_device_id,
            num_devices: *mut cl_uint
        ) -> cl_int;
        fn clCreateFromVA_APIMediaSurfaceINTEL(
            context: cl_context, flags: cl_mem_flags, surface: *mut cl_uint, plane: cl_uint;
            errcode_ret
        ) -> cl_mem;
        fn clEnqueueAcquireVA_APIMediaSurfacesINTEL(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseVA_APIMediaSurfacesINTEL(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }

    ["cl_intel_sharing_format_query_gl", "cl_intel_sharing_format_query"] {
        fn clGetSupportedGLTextureFormatsINTEL(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
            num_entries: cl_uint, gl_formats: *mut cl_GLenum, num_texture_formats: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_intel_sharing_format_query_dx9", "cl_intel_sharing_format_query"] {
        fn clGetSupportedDX9MediaSurfaceFormatsINTEL(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
            plane: cl_uint, num_entries: cl_uint, dx9_formats: *mut cl_uint,
            num_surface_formats: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_intel_sharing_format_query_d3d10", "cl_intel_sharing_format_query"] {
        fn clGetSupportedD3D10TextureFormatsINTEL(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
            num_entries: cl_uint, d3d10_formats: *mut cl_uint, num_texture_formats: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_intel_sharing_format_query_d3d11", "cl_intel_sharing_format_query"] {
        fn clGetSupportedD3D11TextureFormatsINTEL(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
            plane: cl_uint, num_entries: cl_uint, d3d11_formats: *mut cl_uint,
            num_texture_formats: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_intel_sharing_format_query_va_api", "cl_intel_sharing_format_query"] {
        fn clGetSupportedVA_APIMediaSurfaceFormatsINTEL(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
            plane: cl_uint, num_entries: cl_uint, va_api_formats: *mut c_void,
            num_surface_formats: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_img_use_gralloc_ptr"] {
        fn clEnqueueAcquireGrallocObjectsIMG(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseGrallocObjectsIMG(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}
