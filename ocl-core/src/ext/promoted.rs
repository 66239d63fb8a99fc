//! Extensions that a later OpenCL took in unchanged. The core wrappers fall back to these functions,
//! and the core tables have their constants.

use super::table::extension_functions;
use crate::ffi::*;

extension_functions! {
    ["cl_khr_create_command_queue"] {
        fn clCreateCommandQueueWithPropertiesKHR(
            context: cl_context, device: cl_device_id, properties: *const cl_ulong; errcode_ret
        ) -> cl_command_queue;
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
