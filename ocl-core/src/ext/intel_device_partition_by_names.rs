//! `cl_intel_device_partition_by_names`, which Intel's CPU device lists among its partitions.

super::extension! {
    "cl_intel_device_partition_by_names";

    impl DevicePartitionProperty {
        /// Into one part with the listed compute units.
        ByNamesIntel = CL_DEVICE_PARTITION_BY_NAMES_INTEL(0x4052);
    }
}
