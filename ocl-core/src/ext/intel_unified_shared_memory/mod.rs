//! `cl_intel_unified_shared_memory`: allocations that kernels take as plain pointers.

mod allocation;
mod commands;

pub use allocation::{Usm, usm_alloc};
pub use commands::*;

use crate::sys::*;

super::extension! {
    "cl_intel_unified_shared_memory";

    impl DeviceInfo {
        /// What it can do with host allocations.
        HostMemCapabilitiesIntel = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL(0x4190)
            => usm_host_capabilities: crate::ext::intel_unified_shared_memory::UsmCapabilities;
        /// What it can do with its device allocations.
        DeviceMemCapabilitiesIntel = CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL(0x4191)
            => usm_device_capabilities: crate::ext::intel_unified_shared_memory::UsmCapabilities;
        /// What it can do with its shared allocations.
        SingleDeviceSharedMemCapabilitiesIntel = CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL(0x4192)
            => usm_shared_capabilities: crate::ext::intel_unified_shared_memory::UsmCapabilities;
        /// What it can do with other devices' shared allocations.
        CrossDeviceSharedMemCapabilitiesIntel = CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL(0x4193)
            => usm_cross_device_capabilities: crate::ext::intel_unified_shared_memory::UsmCapabilities;
        /// What it can do with ordinary host memory.
        SharedSystemMemCapabilitiesIntel = CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL(0x4194)
            => usm_system_capabilities: crate::ext::intel_unified_shared_memory::UsmCapabilities;
    }

    impl KernelExecInfo {
        /// Whether the kernel may follow pointers into any host allocation.
        IndirectHostAccessIntel = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL(0x4200);
        /// Whether the kernel may follow pointers into any device allocation.
        IndirectDeviceAccessIntel = CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL(0x4201);
        /// Whether the kernel may follow pointers into any shared allocation.
        IndirectSharedAccessIntel = CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL(0x4202);
        /// The allocations that the kernel follows pointers into.
        UsmPtrsIntel = CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL(0x4203);
    }

    impl CommandType {
        /// Fills unified shared memory.
        MemfillIntel = CL_COMMAND_MEMFILL_INTEL(0x4204);
        /// Copies unified shared memory.
        MemcpyIntel = CL_COMMAND_MEMCPY_INTEL(0x4205);
        /// Moves unified shared memory to a device or to the host.
        MigratememIntel = CL_COMMAND_MIGRATEMEM_INTEL(0x4206);
        /// Advises the driver on the use of unified shared memory.
        MemadviseIntel = CL_COMMAND_MEMADVISE_INTEL(0x4207);
    }

    /// Where an allocation lives.
    pub enum UsmType {
        /// On the host, where devices reach it too.
        Host = CL_MEM_TYPE_HOST_INTEL(0x4197);
        /// On one device, out of the host's reach.
        Device = CL_MEM_TYPE_DEVICE_INTEL(0x4198);
        /// With whichever of the host and the device uses it.
        Shared = CL_MEM_TYPE_SHARED_INTEL(0x4199);
    }

    /// What a device can do with one type of allocation.
    pub struct UsmCapabilities {
        /// Read and write it.
        ACCESS = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL(1 << 0);
        /// Use atomics on it.
        ATOMIC_ACCESS = CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL(1 << 1);
        /// Use it while the host or another device does.
        CONCURRENT_ACCESS = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL(1 << 2);
        /// Use atomics on it while the host or another device does.
        CONCURRENT_ATOMIC_ACCESS = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL(1 << 3);
    }

    /// The key of the flags of unified shared memory, and the query for them.
    const CL_MEM_ALLOC_FLAGS_INTEL: u32 = 0x4195;
    /// Unified shared memory that the host writes but seldom reads.
    const CL_MEM_ALLOC_WRITE_COMBINED_INTEL: u64 = 1 << 0;
    /// Shared memory that starts on the device.
    const CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL: u64 = 1 << 1;
    /// Shared memory that starts on the host.
    const CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL: u64 = 1 << 2;
    /// The query for the type of the allocation that a pointer is in.
    const CL_MEM_ALLOC_TYPE_INTEL: u32 = 0x419A;
    /// The query for that allocation's start.
    const CL_MEM_ALLOC_BASE_PTR_INTEL: u32 = 0x419B;
    /// The query for that allocation's size.
    const CL_MEM_ALLOC_SIZE_INTEL: u32 = 0x419C;
    /// The query for that allocation's device.
    const CL_MEM_ALLOC_DEVICE_INTEL: u32 = 0x419D;
    /// The type of a pointer that is in no allocation.
    const CL_MEM_TYPE_UNKNOWN_INTEL: u32 = 0x4196;

    ["cl_intel_unified_shared_memory"] {
        fn clHostMemAllocINTEL(
            context: cl_context, properties: *const cl_ulong, size: usize, alignment: cl_uint;
            errcode_ret
        ) -> *mut c_void;
        fn clDeviceMemAllocINTEL(
            context: cl_context, device: cl_device_id, properties: *const cl_ulong, size: usize,
            alignment: cl_uint; errcode_ret
        ) -> *mut c_void;
        fn clSharedMemAllocINTEL(
            context: cl_context, device: cl_device_id, properties: *const cl_ulong, size: usize,
            alignment: cl_uint; errcode_ret
        ) -> *mut c_void;
        fn clMemFreeINTEL(context: cl_context, ptr: *mut c_void) -> cl_int;
        fn clMemBlockingFreeINTEL(context: cl_context, ptr: *mut c_void) -> cl_int;
        fn clGetMemAllocInfoINTEL(
            context: cl_context, ptr: *const c_void, param_name: cl_uint, size: usize,
            value: *mut c_void, size_ret: *mut usize
        ) -> cl_int;
        fn clSetKernelArgMemPointerINTEL(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void
        ) -> cl_int;
        fn clEnqueueMemsetINTEL(
            queue: cl_command_queue, dst_ptr: *mut c_void, value: cl_int, size: usize,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMemFillINTEL(
            queue: cl_command_queue, dst_ptr: *mut c_void, pattern: *const c_void,
            pattern_size: usize, size: usize, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMemcpyINTEL(
            queue: cl_command_queue, blocking: cl_bool, dst_ptr: *mut c_void,
            src_ptr: *const c_void, size: usize, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMigrateMemINTEL(
            queue: cl_command_queue, ptr: *const c_void, size: usize, flags: cl_mem_migration_flags,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueMemAdviseINTEL(
            queue: cl_command_queue, ptr: *const c_void, size: usize, advice: cl_uint,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}
