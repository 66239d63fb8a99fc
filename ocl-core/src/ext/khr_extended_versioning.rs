//! `cl_khr_extended_versioning`: versions as numbers. OpenCL 3.0 has its other queries.

use crate::driver::{DeviceId, OpenclVersion};
use crate::error::Result;

ocl_macros::extension_rows! {
    "cl_khr_extended_versioning";

    DeviceInfo {
        /// The newest OpenCL C that it compiles.
        OpenclCNumericVersionKhr = CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR(0x105F)
            => opencl_c_numeric_version: crate::driver::OpenclVersion;
    }
}

impl DeviceId {
    /// The revision of an extension, if the device lists it. It needs OpenCL 3.0 or
    /// `cl_khr_extended_versioning`.
    pub fn extension_version(&self, name: &str) -> Result<Option<OpenclVersion>> {
        let listed = self.extensions_with_version()?.into_iter().find(|item| item.name == name);
        Ok(listed.map(|item| item.version))
    }
}
