//! Ways to allocate, describe and address memory.

use crate::api::extension_functions;
use crate::sys::*;

extension_functions! {
    ["cl_khr_unified_svm"] {
        fn clSVMAllocWithPropertiesKHR(
            context: cl_context, properties: *const cl_ulong, svm_type_index: cl_uint, size: usize;
            errcode_ret
        ) -> *mut c_void;
        fn clSVMFreeWithPropertiesKHR(
            context: cl_context, properties: *const cl_ulong, flags: cl_bitfield, ptr: *mut c_void
        ) -> cl_int;
        fn clGetSVMPointerInfoKHR(
            context: cl_context, device: cl_device_id, ptr: *const c_void, param_name: cl_uint,
            size: usize, value: *mut c_void, size_ret: *mut usize
        ) -> cl_int;
        fn clGetSVMSuggestedTypeIndexKHR(
            context: cl_context, required_capabilities: cl_bitfield,
            desired_capabilities: cl_bitfield, properties: *const cl_ulong, size: usize,
            suggested_svm_type_index: *mut cl_uint
        ) -> cl_int;
    }

    ["cl_arm_shared_virtual_memory"] {
        fn clSVMAllocARM(
            context: cl_context, flags: cl_bitfield, size: usize, alignment: cl_uint
        ) -> *mut c_void;
        fn clSVMFreeARM(context: cl_context, svm_pointer: *mut c_void);
        fn clEnqueueSVMFreeARM(
            queue: cl_command_queue, num_svm_pointers: cl_uint, svm_pointers: *mut *mut c_void,
            pfn_free_func: Option<SvmFreeFn>, user_data: *mut c_void, num_events: cl_uint,
            wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMMemcpyARM(
            queue: cl_command_queue, blocking_copy: cl_bool, dst_ptr: *mut c_void,
            src_ptr: *const c_void, size: usize, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMMemFillARM(
            queue: cl_command_queue, svm_ptr: *mut c_void, pattern: *const c_void,
            pattern_size: usize, size: usize, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMMapARM(
            queue: cl_command_queue, blocking_map: cl_bool, flags: cl_map_flags,
            svm_ptr: *mut c_void, size: usize, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMUnmapARM(
            queue: cl_command_queue, svm_ptr: *mut c_void, num_events: cl_uint,
            wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clSetKernelArgSVMPointerARM(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void
        ) -> cl_int;
        fn clSetKernelExecInfoARM(
            kernel: cl_kernel, param_name: cl_uint, size: usize, value: *const c_void
        ) -> cl_int;
    }

    ["cl_arm_import_memory"] {
        fn clImportMemoryARM(
            context: cl_context, flags: cl_mem_flags, properties: *const isize, memory: *mut c_void,
            size: usize; errcode_ret
        ) -> cl_mem;
    }

    ["cl_intel_create_buffer_with_properties"] {
        fn clCreateBufferWithPropertiesINTEL(
            context: cl_context, properties: *const cl_ulong, flags: cl_mem_flags, size: usize,
            host_ptr: *mut c_void; errcode_ret
        ) -> cl_mem;
    }

    ["cl_ext_buffer_device_address"] {
        fn clSetKernelArgDevicePointerEXT(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: cl_ulong
        ) -> cl_int;
    }

    ["cl_ext_image_requirements_info"] {
        fn clGetImageRequirementsInfoEXT(
            context: cl_context, properties: *const cl_mem_properties, flags: cl_mem_flags,
            image_format: *const cl_image_format, image_desc: *const cl_image_desc,
            param_name: cl_uint, size: usize, value: *mut c_void, size_ret: *mut usize
        ) -> cl_int;
    }

    ["cl_pocl_content_size"] {
        fn clSetContentSizeBufferPoCL(buffer: cl_mem, content_size_buffer: cl_mem) -> cl_int;
    }

    ["cl_APPLE_SetMemObjectDestructor"] {
        fn clSetMemObjectDestructorAPPLE(
            memobj: cl_mem, pfn_notify: Option<ObjectNotifyFn>, user_data: *mut c_void
        ) -> cl_int;
    }
}
