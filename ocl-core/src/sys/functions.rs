//! The core entry points, by the version that introduced them.
#![allow(non_snake_case, non_upper_case_globals, clippy::too_many_arguments)]

use super::*;

declare::functions! {
    since 1, 0 {
        fn clGetPlatformIDs(
            num_entries: cl_uint, platforms: *mut cl_platform_id, num_platforms: *mut cl_uint
        ) -> cl_int;
        fn clGetPlatformInfo(
            platform: cl_platform_id, param_name: cl_platform_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clGetDeviceIDs(
            platform: cl_platform_id, device_type: cl_device_type, num_entries: cl_uint,
            devices: *mut cl_device_id, num_devices: *mut cl_uint
        ) -> cl_int;
        fn clGetDeviceInfo(
            device: cl_device_id, param_name: cl_device_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clCreateContext(
            properties: *const cl_context_properties, num_devices: cl_uint,
            devices: *const cl_device_id, pfn_notify: Option<ContextNotifyFn>,
            user_data: *mut c_void; errcode_ret
        ) -> cl_context;
        fn clCreateContextFromType(
            properties: *const cl_context_properties, device_type: cl_device_type,
            pfn_notify: Option<ContextNotifyFn>, user_data: *mut c_void; errcode_ret
        ) -> cl_context;
        fn clRetainContext(context: cl_context) -> cl_int;
        fn clReleaseContext(context: cl_context) -> cl_int;
        fn clGetContextInfo(
            context: cl_context, param_name: cl_context_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clRetainCommandQueue(command_queue: cl_command_queue) -> cl_int;
        fn clReleaseCommandQueue(command_queue: cl_command_queue) -> cl_int;
        fn clGetCommandQueueInfo(
            command_queue: cl_command_queue, param_name: cl_command_queue_info,
            param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clCreateBuffer(
            context: cl_context, flags: cl_mem_flags, size: usize, host_ptr: *mut c_void;
            errcode_ret
        ) -> cl_mem;
        fn clRetainMemObject(memobj: cl_mem) -> cl_int;
        fn clReleaseMemObject(memobj: cl_mem) -> cl_int;
        fn clGetSupportedImageFormats(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
            num_entries: cl_uint, image_formats: *mut cl_image_format,
            num_image_formats: *mut cl_uint
        ) -> cl_int;
        fn clGetMemObjectInfo(
            memobj: cl_mem, param_name: cl_mem_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clGetImageInfo(
            image: cl_mem, param_name: cl_image_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clRetainSampler(sampler: cl_sampler) -> cl_int;
        fn clReleaseSampler(sampler: cl_sampler) -> cl_int;
        fn clGetSamplerInfo(
            sampler: cl_sampler, param_name: cl_sampler_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clCreateProgramWithSource(
            context: cl_context, count: cl_uint, strings: *const *const c_char,
            lengths: *const usize; errcode_ret
        ) -> cl_program;
        fn clCreateProgramWithBinary(
            context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id,
            lengths: *const usize, binaries: *const *const u8, binary_status: *mut cl_int;
            errcode_ret
        ) -> cl_program;
        fn clRetainProgram(program: cl_program) -> cl_int;
        fn clReleaseProgram(program: cl_program) -> cl_int;
        fn clBuildProgram(
            program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id,
            options: *const c_char, pfn_notify: Option<ObjectNotifyFn>, user_data: *mut c_void
        ) -> cl_int;
        fn clGetProgramInfo(
            program: cl_program, param_name: cl_program_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clGetProgramBuildInfo(
            program: cl_program, device: cl_device_id, param_name: cl_program_build_info,
            param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clCreateKernel(
            program: cl_program, kernel_name: *const c_char; errcode_ret
        ) -> cl_kernel;
        fn clCreateKernelsInProgram(
            program: cl_program, num_kernels: cl_uint, kernels: *mut cl_kernel,
            num_kernels_ret: *mut cl_uint
        ) -> cl_int;
        fn clRetainKernel(kernel: cl_kernel) -> cl_int;
        fn clReleaseKernel(kernel: cl_kernel) -> cl_int;
        fn clSetKernelArg(
            kernel: cl_kernel, arg_index: cl_uint, arg_size: usize, arg_value: *const c_void
        ) -> cl_int;
        fn clGetKernelInfo(
            kernel: cl_kernel, param_name: cl_kernel_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clGetKernelWorkGroupInfo(
            kernel: cl_kernel, device: cl_device_id, param_name: cl_kernel_work_group_info,
            param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clWaitForEvents(num_events: cl_uint, event_list: *const cl_event) -> cl_int;
        fn clGetEventInfo(
            event: cl_event, param_name: cl_event_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clRetainEvent(event: cl_event) -> cl_int;
        fn clReleaseEvent(event: cl_event) -> cl_int;
        fn clGetEventProfilingInfo(
            event: cl_event, param_name: cl_profiling_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clFlush(command_queue: cl_command_queue) -> cl_int;
        fn clFinish(command_queue: cl_command_queue) -> cl_int;
        fn clEnqueueReadBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool, offset: usize,
            size: usize, ptr: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueWriteBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool,
            offset: usize, size: usize, ptr: *const c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueCopyBuffer(
            command_queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem,
            src_offset: usize, dst_offset: usize, size: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReadImage(
            command_queue: cl_command_queue, image: cl_mem, blocking_read: cl_bool,
            origin: *const usize, region: *const usize, row_pitch: usize, slice_pitch: usize,
            ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueWriteImage(
            command_queue: cl_command_queue, image: cl_mem, blocking_write: cl_bool,
            origin: *const usize, region: *const usize, input_row_pitch: usize,
            input_slice_pitch: usize, ptr: *const c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueCopyImage(
            command_queue: cl_command_queue, src_image: cl_mem, dst_image: cl_mem,
            src_origin: *const usize, dst_origin: *const usize, region: *const usize,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueCopyImageToBuffer(
            command_queue: cl_command_queue, src_image: cl_mem, dst_buffer: cl_mem,
            src_origin: *const usize, region: *const usize, dst_offset: usize,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueCopyBufferToImage(
            command_queue: cl_command_queue, src_buffer: cl_mem, dst_image: cl_mem,
            src_offset: usize, dst_origin: *const usize, region: *const usize,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMapBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_map: cl_bool,
            map_flags: cl_map_flags, offset: usize, size: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event; errcode_ret
        ) -> *mut c_void;
        fn clEnqueueMapImage(
            command_queue: cl_command_queue, image: cl_mem, blocking_map: cl_bool,
            map_flags: cl_map_flags, origin: *const usize, region: *const usize,
            image_row_pitch: *mut usize, image_slice_pitch: *mut usize,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event; errcode_ret
        ) -> *mut c_void;
        fn clEnqueueUnmapMemObject(
            command_queue: cl_command_queue, memobj: cl_mem, mapped_ptr: *mut c_void,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueNDRangeKernel(
            command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint,
            global_work_offset: *const usize, global_work_size: *const usize,
            local_work_size: *const usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueNativeKernel(
            command_queue: cl_command_queue, user_func: Option<NativeKernelFn>, args: *mut c_void,
            cb_args: usize, num_mem_objects: cl_uint, mem_list: *const cl_mem,
            args_mem_loc: *const *const c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clSetCommandQueueProperty(
            command_queue: cl_command_queue, properties: cl_command_queue_properties,
            enable: cl_bool, old_properties: *mut cl_command_queue_properties
        ) -> cl_int;
        fn clCreateImage2D(
            context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
            image_width: usize, image_height: usize, image_row_pitch: usize, host_ptr: *mut c_void;
            errcode_ret
        ) -> cl_mem;
        fn clCreateImage3D(
            context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
            image_width: usize, image_height: usize, image_depth: usize, image_row_pitch: usize,
            image_slice_pitch: usize, host_ptr: *mut c_void; errcode_ret
        ) -> cl_mem;
        fn clEnqueueMarker(command_queue: cl_command_queue, event: *mut cl_event) -> cl_int;
        fn clEnqueueWaitForEvents(
            command_queue: cl_command_queue, num_events: cl_uint, event_list: *const cl_event
        ) -> cl_int;
        fn clEnqueueBarrier(command_queue: cl_command_queue) -> cl_int;
        fn clUnloadCompiler() -> cl_int;
        fn clGetExtensionFunctionAddress(func_name: *const c_char) -> *mut c_void;
        fn clCreateCommandQueue(
            context: cl_context, device: cl_device_id, properties: cl_command_queue_properties;
            errcode_ret
        ) -> cl_command_queue;
        fn clCreateSampler(
            context: cl_context, normalized_coords: cl_bool, addressing_mode: cl_addressing_mode,
            filter_mode: cl_filter_mode; errcode_ret
        ) -> cl_sampler;
        fn clEnqueueTask(
            command_queue: cl_command_queue, kernel: cl_kernel, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
    since 1, 1 {
        fn clCreateSubBuffer(
            buffer: cl_mem, flags: cl_mem_flags, buffer_create_type: cl_buffer_create_type,
            buffer_create_info: *const c_void; errcode_ret
        ) -> cl_mem;
        fn clSetMemObjectDestructorCallback(
            memobj: cl_mem, pfn_notify: Option<ObjectNotifyFn>, user_data: *mut c_void
        ) -> cl_int;
        fn clCreateUserEvent(context: cl_context; errcode_ret) -> cl_event;
        fn clSetUserEventStatus(event: cl_event, execution_status: cl_int) -> cl_int;
        fn clSetEventCallback(
            event: cl_event, command_exec_callback_type: cl_int, pfn_notify: Option<EventNotifyFn>,
            user_data: *mut c_void
        ) -> cl_int;
        fn clEnqueueReadBufferRect(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool,
            buffer_origin: *const usize, host_origin: *const usize, region: *const usize,
            buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize,
            host_slice_pitch: usize, ptr: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueWriteBufferRect(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool,
            buffer_origin: *const usize, host_origin: *const usize, region: *const usize,
            buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize,
            host_slice_pitch: usize, ptr: *const c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueCopyBufferRect(
            command_queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem,
            src_origin: *const usize, dst_origin: *const usize, region: *const usize,
            src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize,
            dst_slice_pitch: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
    since 1, 2 {
        fn clCreateSubDevices(
            in_device: cl_device_id, properties: *const cl_device_partition_property,
            num_devices: cl_uint, out_devices: *mut cl_device_id, num_devices_ret: *mut cl_uint
        ) -> cl_int;
        fn clRetainDevice(device: cl_device_id) -> cl_int;
        fn clReleaseDevice(device: cl_device_id) -> cl_int;
        fn clCreateImage(
            context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
            image_desc: *const cl_image_desc, host_ptr: *mut c_void; errcode_ret
        ) -> cl_mem;
        fn clCreateProgramWithBuiltInKernels(
            context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id,
            kernel_names: *const c_char; errcode_ret
        ) -> cl_program;
        fn clCompileProgram(
            program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id,
            options: *const c_char, num_input_headers: cl_uint, input_headers: *const cl_program,
            header_include_names: *const *const c_char, pfn_notify: Option<ObjectNotifyFn>,
            user_data: *mut c_void
        ) -> cl_int;
        fn clLinkProgram(
            context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id,
            options: *const c_char, num_input_programs: cl_uint, input_programs: *const cl_program,
            pfn_notify: Option<ObjectNotifyFn>, user_data: *mut c_void; errcode_ret
        ) -> cl_program;
        fn clUnloadPlatformCompiler(platform: cl_platform_id) -> cl_int;
        fn clGetKernelArgInfo(
            kernel: cl_kernel, arg_index: cl_uint, param_name: cl_kernel_arg_info,
            param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clEnqueueFillBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, pattern: *const c_void,
            pattern_size: usize, offset: usize, size: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueFillImage(
            command_queue: cl_command_queue, image: cl_mem, fill_color: *const c_void,
            origin: *const usize, region: *const usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMigrateMemObjects(
            command_queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem,
            flags: cl_mem_migration_flags, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMarkerWithWaitList(
            command_queue: cl_command_queue, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueBarrierWithWaitList(
            command_queue: cl_command_queue, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clGetExtensionFunctionAddressForPlatform(
            platform: cl_platform_id, func_name: *const c_char
        ) -> *mut c_void;
    }
    since 2, 0 {
        fn clCreateCommandQueueWithProperties(
            context: cl_context, device: cl_device_id, properties: *const cl_queue_properties;
            errcode_ret
        ) -> cl_command_queue;
        fn clCreatePipe(
            context: cl_context, flags: cl_mem_flags, pipe_packet_size: cl_uint,
            pipe_max_packets: cl_uint, properties: *const cl_pipe_properties; errcode_ret
        ) -> cl_mem;
        fn clGetPipeInfo(
            pipe: cl_mem, param_name: cl_pipe_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clSVMAlloc(
            context: cl_context, flags: cl_svm_mem_flags, size: usize, alignment: cl_uint
        ) -> *mut c_void;
        fn clSVMFree(context: cl_context, svm_pointer: *mut c_void);
        fn clCreateSamplerWithProperties(
            context: cl_context, sampler_properties: *const cl_sampler_properties; errcode_ret
        ) -> cl_sampler;
        fn clSetKernelArgSVMPointer(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void
        ) -> cl_int;
        fn clSetKernelExecInfo(
            kernel: cl_kernel, param_name: cl_kernel_exec_info, param_value_size: usize,
            param_value: *const c_void
        ) -> cl_int;
        fn clEnqueueSVMFree(
            command_queue: cl_command_queue, num_svm_pointers: cl_uint,
            svm_pointers: *mut *mut c_void, pfn_free_func: Option<SvmFreeFn>,
            user_data: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMMemcpy(
            command_queue: cl_command_queue, blocking_copy: cl_bool, dst_ptr: *mut c_void,
            src_ptr: *const c_void, size: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMMemFill(
            command_queue: cl_command_queue, svm_ptr: *mut c_void, pattern: *const c_void,
            pattern_size: usize, size: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMMap(
            command_queue: cl_command_queue, blocking_map: cl_bool, flags: cl_map_flags,
            svm_ptr: *mut c_void, size: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSVMUnmap(
            command_queue: cl_command_queue, svm_ptr: *mut c_void,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
    }
    since 2, 1 {
        fn clSetDefaultDeviceCommandQueue(
            context: cl_context, device: cl_device_id, command_queue: cl_command_queue
        ) -> cl_int;
        fn clGetDeviceAndHostTimer(
            device: cl_device_id, device_timestamp: *mut cl_ulong, host_timestamp: *mut cl_ulong
        ) -> cl_int;
        fn clGetHostTimer(device: cl_device_id, host_timestamp: *mut cl_ulong) -> cl_int;
        fn clCreateProgramWithIL(
            context: cl_context, il: *const c_void, length: usize; errcode_ret
        ) -> cl_program;
        fn clCloneKernel(source_kernel: cl_kernel; errcode_ret) -> cl_kernel;
        fn clGetKernelSubGroupInfo(
            kernel: cl_kernel, device: cl_device_id, param_name: cl_kernel_sub_group_info,
            input_value_size: usize, input_value: *const c_void, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> cl_int;
        fn clEnqueueSVMMigrateMem(
            command_queue: cl_command_queue, num_svm_pointers: cl_uint,
            svm_pointers: *const *const c_void, sizes: *const usize, flags: cl_mem_migration_flags,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
    }
    since 2, 2 {
        fn clSetProgramSpecializationConstant(
            program: cl_program, spec_id: cl_uint, spec_size: usize, spec_value: *const c_void
        ) -> cl_int;
        fn clSetProgramReleaseCallback(
            program: cl_program, pfn_notify: Option<ObjectNotifyFn>, user_data: *mut c_void
        ) -> cl_int;
    }
    since 3, 0 {
        fn clSetContextDestructorCallback(
            context: cl_context, pfn_notify: Option<ObjectNotifyFn>, user_data: *mut c_void
        ) -> cl_int;
        fn clCreateBufferWithProperties(
            context: cl_context, properties: *const cl_mem_properties, flags: cl_mem_flags,
            size: usize, host_ptr: *mut c_void; errcode_ret
        ) -> cl_mem;
        fn clCreateImageWithProperties(
            context: cl_context, properties: *const cl_mem_properties, flags: cl_mem_flags,
            image_format: *const cl_image_format, image_desc: *const cl_image_desc,
            host_ptr: *mut c_void; errcode_ret
        ) -> cl_mem;
    }
    since 3, 1 {
        fn clGetKernelSuggestedLocalWorkSize(
            command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint,
            global_work_offset: *const usize, global_work_size: *const usize,
            suggested_local_work_size: *mut usize
        ) -> cl_int;
    }
}
