//! `cl_khr_fp16`: arithmetic on `half`.

super::extension! {
    "cl_khr_fp16";

    impl DeviceInfo {
        /// What half-precision arithmetic can do.
        HalfFpConfig = CL_DEVICE_HALF_FP_CONFIG => half_fp_config: crate::tables::DeviceFpConfig;
    }
}
