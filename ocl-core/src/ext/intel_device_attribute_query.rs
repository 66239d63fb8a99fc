//! `cl_intel_device_attribute_query`: what an Intel device is made of.

super::extension! {
    "cl_intel_device_attribute_query";

    impl DeviceInfo {
        /// Its architecture's version. A later one has a greater number.
        IpVersionIntel = CL_DEVICE_IP_VERSION_INTEL(0x4250) => ip_version_intel: u32;
        /// The identifier of its model, which for a GPU is the PCI device's.
        IdIntel = CL_DEVICE_ID_INTEL(0x4251) => device_id_intel: u32;
        /// How many slices it has.
        NumSlicesIntel = CL_DEVICE_NUM_SLICES_INTEL(0x4252) => num_slices_intel: u32;
        /// The most sub-slices in a slice.
        NumSubSlicesPerSliceIntel = CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL(0x4253)
            => num_sub_slices_per_slice_intel: u32;
        /// The most execution units in a sub-slice.
        NumEusPerSubSliceIntel = CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL(0x4254)
            => num_eus_per_sub_slice_intel: u32;
        /// The most threads that an execution unit runs at once.
        NumThreadsPerEuIntel = CL_DEVICE_NUM_THREADS_PER_EU_INTEL(0x4255)
            => num_threads_per_eu_intel: u32;
        /// Which special instructions it has.
        FeatureCapabilitiesIntel = CL_DEVICE_FEATURE_CAPABILITIES_INTEL(0x4256)
            => feature_capabilities_intel: crate::ext::intel_device_attribute_query::IntelFeatures;
    }

    /// Special instructions of an Intel device.
    pub struct IntelFeatures {
        /// Dot products of four bytes.
        DP4A = CL_DEVICE_FEATURE_FLAG_DP4A_INTEL(1 << 0);
        /// Systolic dot products, for matrices.
        DPAS = CL_DEVICE_FEATURE_FLAG_DPAS_INTEL(1 << 1);
    }
}
