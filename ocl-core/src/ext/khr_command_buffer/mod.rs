//! `cl_khr_command_buffer`: commands that are recorded once and replayed many times.
//!
//! Every revision from 0.9.0 on works, although 0.9.5 changed the recording functions. The getters
//! of [`ExtensionFunctions`](super::ExtensionFunctions) have the later signatures.

mod commands;
mod images;
mod recorder;
mod replay;

pub use recorder::{CommandRecorder, SyncPoint};
pub use replay::{CommandBuffer, enqueue_command_buffer, get_command_buffer_info};

use crate::sys::*;

super::extension! {
    "cl_khr_command_buffer";

    impl DeviceInfo {
        /// What its command buffers can do.
        CommandBufferCapabilitiesKhr = CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR(0x12A9)
            => command_buffer_capabilities: crate::ext::khr_command_buffer::CommandBufferCapabilities;
        /// The properties that a command buffer's queue must have.
        CommandBufferRequiredQueuePropertiesKhr
            = CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR(0x12AA)
            => command_buffer_required_queue_properties: crate::tables::CommandQueueProperties;
        /// The properties that a command buffer's queue may have. From revision 0.9.6.
        CommandBufferSupportedQueuePropertiesKhr
            = CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR(0x129A)
            => command_buffer_supported_queue_properties: crate::tables::CommandQueueProperties;
    }

    impl CommandType {
        /// Replays a command buffer.
        CommandBufferKhr = CL_COMMAND_COMMAND_BUFFER_KHR(0x12A8);
    }

    impl Status {
        /// The command buffer is not valid.
        CL_INVALID_COMMAND_BUFFER_KHR(-1138);
        /// A list of sync points is not valid.
        CL_INVALID_SYNC_POINT_WAIT_LIST_KHR(-1139);
        /// The queue's properties don't suit a command buffer.
        CL_INCOMPATIBLE_COMMAND_QUEUE_KHR(-1140);
    }

    /// What a device's command buffers can do.
    pub struct CommandBufferCapabilities {
        /// Hold kernels that call `printf`.
        KERNEL_PRINTF = CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR(1 << 0);
        /// Hold kernels that enqueue kernels.
        DEVICE_SIDE_ENQUEUE = CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR(1 << 1);
        /// Be pending more than once. Before revision 0.9.8 this was part of
        /// `cl_khr_command_buffer`.
        #[requires("cl_khr_command_buffer_mutable_dispatch")]
        SIMULTANEOUS_USE = CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR(1 << 2);
    }

    /// The state of a command buffer.
    pub enum CommandBufferState {
        /// Commands can be added.
        Recording = CL_COMMAND_BUFFER_STATE_RECORDING_KHR(0);
        /// It can be replayed.
        Executable = CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR(1);
        /// A replay hasn't ended. Only before revision 0.9.8.
        #[unregistered]
        Pending = CL_COMMAND_BUFFER_STATE_PENDING_KHR(2);
    }

    /// Properties of a command buffer.
    pub enum CommandBufferInfo -> CommandBufferInfoResult for CommandBuffer {
        /// Its queue; this crate makes command buffers of one.
        Queues = CL_COMMAND_BUFFER_QUEUES_KHR(0x1294): crate::handle::CommandQueue;
        /// How many queues it has.
        NumQueues = CL_COMMAND_BUFFER_NUM_QUEUES_KHR(0x1295): u32;
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR(0x1296) => reference_count: u32;
        /// Its state.
        State = CL_COMMAND_BUFFER_STATE_KHR(0x1297) => state: CommandBufferState;
        /// The keys and values that it was created with, and their closing 0.
        PropertiesArray = CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR(0x1298)
            => properties_array: Vec<u64>;
        /// The context that it belongs to. From revision 0.9.2.
        Context = CL_COMMAND_BUFFER_CONTEXT_KHR(0x1299) => context: crate::handle::Context;
    }

    /// The key of a command buffer's flags.
    const CL_COMMAND_BUFFER_FLAGS_KHR: u64 = 0x1293;
    /// A command buffer may be enqueued while it is pending.
    const CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR: u64 = 1 << 0;

    ["cl_khr_command_buffer"] {
        fn clCreateCommandBufferKHR(
            num_queues: cl_uint, queues: *const cl_command_queue, properties: *const cl_ulong;
            errcode_ret
        ) -> *mut c_void;
        fn clFinalizeCommandBufferKHR(command_buffer: *mut c_void) -> cl_int;
        fn clRetainCommandBufferKHR(command_buffer: *mut c_void) -> cl_int;
        fn clReleaseCommandBufferKHR(command_buffer: *mut c_void) -> cl_int;
        fn clEnqueueCommandBufferKHR(
            num_queues: cl_uint, queues: *mut cl_command_queue, command_buffer: *mut c_void,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clCommandBarrierWithWaitListKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            num_sync_points: cl_uint, sync_points: *const cl_uint, sync_point: *mut cl_uint,
            mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandCopyBufferKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            src_buffer: cl_mem, dst_buffer: cl_mem, src_offset: usize, dst_offset: usize,
            size: usize, num_sync_points: cl_uint, sync_points: *const cl_uint,
            sync_point: *mut cl_uint, mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandCopyBufferRectKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            src_buffer: cl_mem, dst_buffer: cl_mem, src_origin: *const usize,
            dst_origin: *const usize, region: *const usize, src_row_pitch: usize,
            src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize,
            num_sync_points: cl_uint, sync_points: *const cl_uint, sync_point: *mut cl_uint,
            mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandCopyBufferToImageKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            src_buffer: cl_mem, dst_image: cl_mem, src_offset: usize, dst_origin: *const usize,
            region: *const usize, num_sync_points: cl_uint, sync_points: *const cl_uint,
            sync_point: *mut cl_uint, mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandCopyImageKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            src_image: cl_mem, dst_image: cl_mem, src_origin: *const usize,
            dst_origin: *const usize, region: *const usize, num_sync_points: cl_uint,
            sync_points: *const cl_uint, sync_point: *mut cl_uint, mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandCopyImageToBufferKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            src_image: cl_mem, dst_buffer: cl_mem, src_origin: *const usize, region: *const usize,
            dst_offset: usize, num_sync_points: cl_uint, sync_points: *const cl_uint,
            sync_point: *mut cl_uint, mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandFillBufferKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            buffer: cl_mem, pattern: *const c_void, pattern_size: usize, offset: usize, size: usize,
            num_sync_points: cl_uint, sync_points: *const cl_uint, sync_point: *mut cl_uint,
            mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandFillImageKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            image: cl_mem, fill_color: *const c_void, origin: *const usize, region: *const usize,
            num_sync_points: cl_uint, sync_points: *const cl_uint, sync_point: *mut cl_uint,
            mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandNDRangeKernelKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            kernel: cl_kernel, work_dim: cl_uint, global_work_offset: *const usize,
            global_work_size: *const usize, local_work_size: *const usize, num_sync_points: cl_uint,
            sync_points: *const cl_uint, sync_point: *mut cl_uint, mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandSVMMemcpyKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            dst_ptr: *mut c_void, src_ptr: *const c_void, size: usize, num_sync_points: cl_uint,
            sync_points: *const cl_uint, sync_point: *mut cl_uint, mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clCommandSVMMemFillKHR(
            command_buffer: *mut c_void, queue: cl_command_queue, properties: *const cl_ulong,
            svm_ptr: *mut c_void, pattern: *const c_void, pattern_size: usize, size: usize,
            num_sync_points: cl_uint, sync_points: *const cl_uint, sync_point: *mut cl_uint,
            mutable_handle: *mut *mut c_void
        ) -> cl_int;
        fn clGetCommandBufferInfoKHR(
            command_buffer: *mut c_void, param_name: cl_uint, size: usize, value: *mut c_void,
            size_ret: *mut usize
        ) -> cl_int;
    }
}
