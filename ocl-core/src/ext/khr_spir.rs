//! `cl_khr_spir`: programs from SPIR, the LLVM-based forerunner of SPIR-V.

super::extension! {
    "cl_khr_spir";

    impl DeviceInfo {
        /// The versions of SPIR that it takes, separated by spaces.
        #[list(spir_version_list, ' ')]
        SpirVersions = CL_DEVICE_SPIR_VERSIONS(0x40E0) => spir_versions: String;
    }

    impl ProgramBinaryType {
        /// SPIR that is yet to be compiled, with the option `-x spir`.
        INTERMEDIATE = CL_PROGRAM_BINARY_TYPE_INTERMEDIATE(0x40E1);
    }
}
