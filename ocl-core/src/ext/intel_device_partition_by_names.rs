//! `cl_intel_device_partition_by_names`, which Intel's CPU device lists among its partitions.

ocl_macros::extension_rows! {
    "cl_intel_device_partition_by_names";

    DevicePartitionProperty {
        /// Into one part with the listed compute units.
        ByNamesIntel = CL_DEVICE_PARTITION_BY_NAMES_INTEL(0x4052);
    }
}
