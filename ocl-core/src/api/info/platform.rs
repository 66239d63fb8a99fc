//! Platforms.

use crate::driver::{NameVersion, OpenclVersion, PlatformId};
use crate::tables::define_tables;

define_tables! {
    /// Properties of a platform.
    pub enum PlatformInfo -> PlatformInfoResult for PlatformId {
        /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
        Profile = CL_PLATFORM_PROFILE => profile: String;
        /// The version of OpenCL, followed by the vendor's own words.
        Version = CL_PLATFORM_VERSION => version_string: String;
        /// The platform's name.
        Name = CL_PLATFORM_NAME => name: String;
        /// Who makes the platform.
        Vendor = CL_PLATFORM_VENDOR => vendor: String;
        /// The extensions that all its devices have, separated by spaces.
        #[list(extension_list, ' ')]
        Extensions = CL_PLATFORM_EXTENSIONS => extensions: String;
        /// The tick of the host timer in nanoseconds; 0 without one.
        #[requires(2.1)]
        HostTimerResolution = CL_PLATFORM_HOST_TIMER_RESOLUTION => host_timer_resolution: u64;
        /// The version of OpenCL, with its patch number.
        #[requires(3.0 | "cl_khr_extended_versioning")]
        NumericVersion = CL_PLATFORM_NUMERIC_VERSION(0x0906) | CL_PLATFORM_NUMERIC_VERSION_KHR
            => numeric_version: OpenclVersion;
        /// The extensions that all its devices have, with their revisions.
        #[requires(3.0 | "cl_khr_extended_versioning")]
        ExtensionsWithVersion = CL_PLATFORM_EXTENSIONS_WITH_VERSION(0x0907)
            | CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR
            => extensions_with_version: Vec<NameVersion>;
    }
}
