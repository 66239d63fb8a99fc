//! `cl_khr_d3d10_sharing`: its C functions, and names for what they report.

use crate::sys::*;

super::extension! {
    "cl_khr_d3d10_sharing";

    impl CommandType {
        /// Takes objects over from Direct3D 10.
        AcquireD3d10ObjectsKhr = CL_COMMAND_ACQUIRE_D3D10_OBJECTS_KHR(0x4017);
        /// Hands objects back to Direct3D 10.
        ReleaseD3d10ObjectsKhr = CL_COMMAND_RELEASE_D3D10_OBJECTS_KHR(0x4018);
    }

    impl Status {
        /// The Direct3D 10 device can't share with these devices.
        CL_INVALID_D3D10_DEVICE_KHR(-1002);
        /// The Direct3D 10 resource can't be shared.
        CL_INVALID_D3D10_RESOURCE_KHR(-1003);
        /// The resource was acquired before.
        CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR(-1004);
        /// The resource was used before it was acquired.
        CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR(-1005);
    }

    ["cl_khr_d3d10_sharing"] {
        fn clGetDeviceIDsFromD3D10KHR(
            platform: cl_platform_id, d3d_device_source: cl_uint, d3d_object: *mut c_void,
            d3d_device_set: cl_uint, num_entries: cl_uint, devices: *mut cl_device_id,
            num_devices: *mut cl_uint
        ) -> cl_int;
        fn clCreateFromD3D10BufferKHR(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void; errcode_ret
        ) -> cl_mem;
        fn clCreateFromD3D10Texture2DKHR(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void, subresource: cl_uint;
            errcode_ret
        ) -> cl_mem;
        fn clCreateFromD3D10Texture3DKHR(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void, subresource: cl_uint;
            errcode_ret
        ) -> cl_mem;
        fn clEnqueueAcquireD3D10ObjectsKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseD3D10ObjectsKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}
