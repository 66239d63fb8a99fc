//! `cl_khr_icd`: several vendors' platforms behind one loader.

super::extension! {
    "cl_khr_icd";

    impl PlatformInfo {
        /// The suffix of the names of the platform's own extension functions.
        IcdSuffixKhr = CL_PLATFORM_ICD_SUFFIX_KHR(0x0920) => icd_suffix: String;
    }

    impl Status {
        /// The loader found no platform.
        CL_PLATFORM_NOT_FOUND_KHR;
    }
}
