//! `cl_khr_dx9_media_sharing`: its C functions, and names for what they report.

use crate::sys::*;

super::extension! {
    "cl_khr_dx9_media_sharing";

    impl CommandType {
        /// Takes media surfaces over from Direct3D 9.
        AcquireDx9MediaSurfacesKhr = CL_COMMAND_ACQUIRE_DX9_MEDIA_SURFACES_KHR(0x202B);
        /// Hands media surfaces back to Direct3D 9.
        ReleaseDx9MediaSurfacesKhr = CL_COMMAND_RELEASE_DX9_MEDIA_SURFACES_KHR(0x202C);
    }

    impl Status {
        /// The media adapter can't share with these devices.
        CL_INVALID_DX9_MEDIA_ADAPTER_KHR(-1010);
        /// The media surface can't be shared.
        CL_INVALID_DX9_MEDIA_SURFACE_KHR(-1011);
        /// The surface was acquired before.
        CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR(-1012);
        /// The surface was used before it was acquired.
        CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR(-1013);
    }

    ["cl_khr_dx9_media_sharing"] {
        fn clGetDeviceIDsFromDX9MediaAdapterKHR(
            platform: cl_platform_id, num_media_adapters: cl_uint, media_adapter_type: *mut cl_uint,
            media_adapters: *mut c_void, media_adapter_set: cl_uint, num_entries: cl_uint,
            devices: *mut cl_device_id, num_devices: *mut cl_uint
        ) -> cl_int;
        fn clCreateFromDX9MediaSurfaceKHR(
            context: cl_context, flags: cl_mem_flags, adapter_type: cl_uint,
            surface_info: *mut c_void, plane: cl_uint; errcode_ret
        ) -> cl_mem;
        fn clEnqueueAcquireDX9MediaSurfacesKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseDX9MediaSurfacesKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}
