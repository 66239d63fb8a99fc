//! `cl_khr_device_uuid`: identifiers that match a device across processes and APIs.

super::extension! {
    "cl_khr_device_uuid";

    impl DeviceInfo {
        /// An identifier of the device that is stable across processes and APIs.
        #[requires(3.1 | "cl_khr_device_uuid")]
        Uuid = CL_DEVICE_UUID(0x106A) | CL_DEVICE_UUID_KHR => uuid: [u8; 16];
        /// An identifier of the driver's build.
        #[requires(3.1 | "cl_khr_device_uuid")]
        DriverUuid = CL_DRIVER_UUID(0x106B) | CL_DRIVER_UUID_KHR => driver_uuid: [u8; 16];
        /// Whether the LUID and the node mask mean anything.
        #[requires(3.1 | "cl_khr_device_uuid")]
        LuidValid = CL_DEVICE_LUID_VALID(0x106C) | CL_DEVICE_LUID_VALID_KHR => luid_valid: bool;
        /// The locally unique identifier by which Windows knows the adapter.
        #[requires(3.1 | "cl_khr_device_uuid")]
        Luid = CL_DEVICE_LUID(0x106D) | CL_DEVICE_LUID_KHR => luid: [u8; 8];
        /// The device's bit among the nodes of a linked Direct3D 12 adapter.
        #[requires(3.1 | "cl_khr_device_uuid")]
        NodeMask = CL_DEVICE_NODE_MASK(0x106E) | CL_DEVICE_NODE_MASK_KHR => node_mask: u32;
    }

    /// The size of a device's or driver's UUID.
    const CL_UUID_SIZE_KHR: usize = 16;
    /// The size of a device's LUID.
    const CL_LUID_SIZE_KHR: usize = 8;
}
