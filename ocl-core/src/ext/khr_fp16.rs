//! `cl_khr_fp16`: arithmetic on `half`.

ocl_macros::extension_rows! {
    "cl_khr_fp16";

    DeviceInfo {
        /// What half-precision arithmetic can do.
        HalfFpConfig = CL_DEVICE_HALF_FP_CONFIG => half_fp_config: crate::tables::DeviceFpConfig;
    }
}
