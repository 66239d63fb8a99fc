//! `cl_khr_icd`: several vendors' platforms behind one loader.

ocl_macros::extension_rows! {
    "cl_khr_icd";

    PlatformInfo {
        /// The suffix of the names of the platform's own extension functions.
        IcdSuffixKhr = CL_PLATFORM_ICD_SUFFIX_KHR(0x0920) => icd_suffix: String;
    }
    Status {
        /// The loader found no platform.
        CL_PLATFORM_NOT_FOUND_KHR;
    }
}
