//! `cl_ext_device_fission`: sub-devices before OpenCL 1.2.
//!
//! [`create_sub_devices`](crate::create_sub_devices) falls back to it.

super::extension! {
    "cl_ext_device_fission";

    impl DeviceInfo {
        /// The device that it is a part of.
        ParentDeviceExt = CL_DEVICE_PARENT_DEVICE_EXT(0x4054)
            => parent_device_ext: Option<crate::driver::DeviceId>;
        /// The ways in which it can be divided.
        PartitionTypesExt = CL_DEVICE_PARTITION_TYPES_EXT(0x4055)
            => partition_types_ext: Vec<crate::ext::ext_device_fission::FissionScheme>;
        /// The domains along which it can be divided.
        AffinityDomainsExt = CL_DEVICE_AFFINITY_DOMAINS_EXT(0x4056)
            => affinity_domains_ext: Vec<crate::ext::ext_device_fission::FissionDomain>;
        /// The driver's count of references, for debugging.
        ReferenceCountExt = CL_DEVICE_REFERENCE_COUNT_EXT(0x4057) => reference_count_ext: u32;
        /// The list of properties that made it.
        PartitionStyleExt = CL_DEVICE_PARTITION_STYLE_EXT(0x4058) => partition_style_ext: Vec<u64>;
    }

    impl Status {
        /// The device could not be divided.
        CL_DEVICE_PARTITION_FAILED_EXT(-1057);
        /// The parts have more compute units than the device.
        CL_INVALID_PARTITION_COUNT_EXT(-1058);
        /// The device has no compute unit of that name.
        CL_INVALID_PARTITION_NAME_EXT(-1059);
    }

    /// A way to divide a device.
    pub enum FissionScheme: u64 {
        /// Into parts of one size.
        Equally = CL_DEVICE_PARTITION_EQUALLY_EXT(0x4050);
        /// Into parts of the listed sizes.
        ByCounts = CL_DEVICE_PARTITION_BY_COUNTS_EXT(0x4051);
        /// Into one part with the listed compute units.
        ByNames = CL_DEVICE_PARTITION_BY_NAMES_EXT(0x4052);
        /// Along caches or NUMA nodes.
        ByAffinityDomain = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT(0x4053);
    }

    /// What the compute units of a part share.
    pub enum FissionDomain: u64 {
        /// A level 1 cache.
        L1Cache = CL_AFFINITY_DOMAIN_L1_CACHE_EXT(0x1);
        /// A level 2 cache.
        L2Cache = CL_AFFINITY_DOMAIN_L2_CACHE_EXT(0x2);
        /// A level 3 cache.
        L3Cache = CL_AFFINITY_DOMAIN_L3_CACHE_EXT(0x3);
        /// A level 4 cache.
        L4Cache = CL_AFFINITY_DOMAIN_L4_CACHE_EXT(0x4);
        /// A NUMA node.
        Numa = CL_AFFINITY_DOMAIN_NUMA_EXT(0x10);
        /// The largest of those along which the device can be divided.
        NextFissionable = CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT(0x100);
    }

    /// Ends the properties of a device's fission.
    const CL_PROPERTIES_LIST_END_EXT: u64 = 0;
    /// Ends the counts among them.
    const CL_PARTITION_BY_COUNTS_LIST_END_EXT: u64 = 0;
    /// Ends the names among them.
    const CL_PARTITION_BY_NAMES_LIST_END_EXT: u64 = u64::MAX;
}
