//! `cl_khr_extended_versioning`: versions as numbers. OpenCL 3.0 has its other queries.

use crate::driver::{DeviceId, OpenclVersion};
use crate::error::Result;

super::extension! {
    "cl_khr_extended_versioning";

    impl DeviceInfo {
        /// The newest OpenCL C that it compiles.
        OpenclCNumericVersionKhr = CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR(0x105F)
            => opencl_c_numeric_version: crate::driver::OpenclVersion;
    }

    /// The width of the major number in a `cl_version_khr`.
    const CL_VERSION_MAJOR_BITS_KHR: u32 = 10;
    /// The width of the minor number in a `cl_version_khr`.
    const CL_VERSION_MINOR_BITS_KHR: u32 = 10;
    /// The width of the patch number in a `cl_version_khr`.
    const CL_VERSION_PATCH_BITS_KHR: u32 = 12;
    /// The size of the name in a `cl_name_version_khr`.
    const CL_NAME_VERSION_MAX_NAME_SIZE_KHR: usize = 64;
}

impl DeviceId {
    /// The revision of an extension, if the device lists it. It needs OpenCL 3.0 or
    /// `cl_khr_extended_versioning`.
    #[inline]
    pub fn extension_version(&self, name: &str) -> Result<Option<OpenclVersion>> {
        let listed = self.extensions_with_version()?.into_iter().find(|item| item.name == name);
        Ok(listed.map(|item| item.version))
    }
}
