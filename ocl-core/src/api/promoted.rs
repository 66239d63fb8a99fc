//! Extensions that a later OpenCL took in. On older drivers, the core wrappers fall back to these
//! functions.

use super::extension_functions;
use crate::sys::*;

extension_functions! {
    ["cl_khr_create_command_queue"] {
        fn clCreateCommandQueueWithPropertiesKHR(
            context: cl_context, device: cl_device_id, properties: *const cl_ulong; errcode_ret
        ) -> cl_command_queue;
    }

    ["cl_ext_device_fission"] {
        fn clReleaseDeviceEXT(device: cl_device_id) -> cl_int;
        fn clRetainDeviceEXT(device: cl_device_id) -> cl_int;
        fn clCreateSubDevicesEXT(
            in_device: cl_device_id, properties: *const cl_ulong, num_entries: cl_uint,
            out_devices: *mut cl_device_id, num_devices: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_ext_migrate_memobject"] {
        fn clEnqueueMigrateMemObjectEXT(
            queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem,
            flags: cl_bitfield, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
    }

    ["cl_khr_il_program"] {
        fn clCreateProgramWithILKHR(
            context: cl_context, il: *const c_void, length: usize; errcode_ret
        ) -> cl_program;
    }

    ["cl_khr_subgroups"] {
        fn clGetKernelSubGroupInfoKHR(
            in_kernel: cl_kernel, in_device: cl_device_id, param_name: cl_uint,
            input_value_size: usize, input_value: *const c_void, size: usize, value: *mut c_void,
            size_ret: *mut usize
        ) -> cl_int;
    }

    ["cl_khr_suggested_local_work_size"] {
        fn clGetKernelSuggestedLocalWorkSizeKHR(
            queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint,
            global_work_offset: *const usize, global_work_size: *const usize,
            suggested_local_work_size: *mut usize
        ) -> cl_int;
    }
}
