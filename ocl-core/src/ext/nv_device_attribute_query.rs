//! `cl_nv_device_attribute_query`: what an NVIDIA GPU is made of.

super::extension! {
    "cl_nv_device_attribute_query";

    impl DeviceInfo {
        /// The first number of its CUDA compute capability.
        ComputeCapabilityMajorNv = CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV(0x4000)
            => compute_capability_major_nv: u32;
        /// The second number of its CUDA compute capability.
        ComputeCapabilityMinorNv = CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV(0x4001)
            => compute_capability_minor_nv: u32;
        /// How many 32-bit registers a work-group can have.
        RegistersPerBlockNv = CL_DEVICE_REGISTERS_PER_BLOCK_NV(0x4002)
            => registers_per_block_nv: u32;
        /// How many work-items run in step.
        WarpSizeNv = CL_DEVICE_WARP_SIZE_NV(0x4003) => warp_size_nv: u32;
        /// Whether it can copy to or from the host while a kernel runs.
        GpuOverlapNv = CL_DEVICE_GPU_OVERLAP_NV(0x4004) => gpu_overlap_nv: bool;
        /// Whether kernels that run for long are stopped.
        KernelExecTimeoutNv = CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV(0x4005)
            => kernel_exec_timeout_nv: bool;
        /// Whether it uses the host's memory.
        IntegratedMemoryNv = CL_DEVICE_INTEGRATED_MEMORY_NV(0x4006) => integrated_memory_nv: bool;
        /// How many copies can run beside a kernel.
        #[unregistered]
        AttributeAsyncEngineCountNv = CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV(0x4007)
            => async_engine_count_nv: u32;
        /// The number of its PCI bus.
        #[unregistered]
        PciBusIdNv = CL_DEVICE_PCI_BUS_ID_NV(0x4008) => pci_bus_id_nv: u32;
        /// Its slot on that bus.
        #[unregistered]
        PciSlotIdNv = CL_DEVICE_PCI_SLOT_ID_NV(0x4009) => pci_slot_id_nv: u32;
    }
}
