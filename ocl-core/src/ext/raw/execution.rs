//! Commands, accelerators and hints, and the loader's own query, which no device lists.

use crate::api::extension_functions;
use crate::sys::*;

extension_functions! {
    ["cl_khr_command_buffer_mutable_dispatch"] {
        fn clUpdateMutableCommandsKHR(
            command_buffer: *mut c_void, num_configs: cl_uint, config_types: *const cl_uint,
            configs: *mut *const c_void
        ) -> cl_int;
        fn clGetMutableCommandInfoKHR(
            command: *mut c_void, param_name: cl_uint, size: usize, value: *mut c_void,
            size_ret: *mut usize
        ) -> cl_int;
    }

    ["cl_khr_command_buffer_multi_device"] {
        fn clRemapCommandBufferKHR(
            command_buffer: *mut c_void, automatic: cl_bool, num_queues: cl_uint,
            queues: *const cl_command_queue, num_handles: cl_uint, handles: *const *mut c_void,
            handles_ret: *mut *mut c_void; errcode_ret
        ) -> *mut c_void;
    }

    ["cl_img_generate_mipmap"] {
        fn clEnqueueGenerateMipmapIMG(
            queue: cl_command_queue, src_image: cl_mem, dst_image: cl_mem,
            mipmap_filter_mode: cl_uint, array_region: *const usize, mip_region: *const usize,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }

    ["cl_img_cancel_command"] {
        fn clCancelCommandsIMG(event_list: *const cl_event, num_events_in_list: usize) -> cl_int;
    }

    ["cl_intel_accelerator"] {
        fn clCreateAcceleratorINTEL(
            context: cl_context, accelerator_type: cl_uint, descriptor_size: usize,
            descriptor: *const c_void; errcode_ret
        ) -> *mut c_void;
        fn clGetAcceleratorInfoINTEL(
            accelerator: *mut c_void, param_name: cl_uint, size: usize, value: *mut c_void,
            size_ret: *mut usize
        ) -> cl_int;
        fn clRetainAcceleratorINTEL(accelerator: *mut c_void) -> cl_int;
        fn clReleaseAcceleratorINTEL(accelerator: *mut c_void) -> cl_int;
    }

    ["cl_intel_program_scope_host_pipe"] {
        fn clEnqueueReadHostPipeINTEL(
            queue: cl_command_queue, program: cl_program, pipe_symbol: *const c_char,
            blocking_read: cl_bool, ptr: *mut c_void, size: usize, num_events: cl_uint,
            wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueWriteHostPipeINTEL(
            queue: cl_command_queue, program: cl_program, pipe_symbol: *const c_char,
            blocking_write: cl_bool, ptr: *const c_void, size: usize, num_events: cl_uint,
            wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }

    ["cl_qcom_perf_hint"] {
        fn clSetPerfHintQCOM(context: cl_context, perf_hint: cl_uint) -> cl_int;
    }

    [] {
        fn clGetICDLoaderInfoOCLICD(
            param_name: cl_uint, size: usize, value: *mut c_void, size_ret: *mut usize
        ) -> cl_int;
    }
}
