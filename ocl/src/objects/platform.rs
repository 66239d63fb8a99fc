//! Platforms.

use std::str::SplitWhitespace;

use crate::internal::MapToVec;
use ocl_core::{self as core, ClPlatformIdPtr, PlatformId, PlatformInfo, PlatformInfoResult, ffi};

use crate::error::Result;
use crate::objects::handle_macros::{displays_info, newtype};

/// An installed OpenCL driver, through which a program reaches that vendor's
/// [devices](crate::Device).
///
/// A machine can have several, such as one for its GPU and one for its CPU. Objects of different
/// platforms can't be used together.
///
/// ```
/// use ocl::{Device, Platform};
///
/// for platform in Platform::list() {
///     println!("{} has {} devices", platform.name()?, Device::list_all(platform)?.len());
/// }
/// assert!(Platform::list().contains(&Device::best()?.platform()?));
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Platform(PlatformId);

newtype!(Platform, PlatformId);
displays_info!(Platform, info, PlatformInfo::ALL);

impl Platform {
    /// All platforms, in the loader's order. If there are none, [`first`](Self::first) says why.
    #[inline]
    pub fn list() -> Vec<Platform> {
        Platform::list_from_core(core::get_platform_ids().unwrap_or_default())
    }

    /// The first platform in the loader's order, which need not be the best.
    ///
    /// # Errors
    /// If there is no OpenCL library or no driver. The message says what to install.
    pub fn first() -> Result<Platform> {
        Ok(Platform(core::get_platform_ids()?[0]))
    }

    /// Wraps a core handle.
    pub fn new(id_core: PlatformId) -> Platform {
        Platform(id_core)
    }

    /// Wraps core handles.
    #[inline]
    pub fn list_from_core(platforms: Vec<PlatformId>) -> Vec<Platform> {
        platforms.map_to_vec(|&id| Platform(id))
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the platform lacks, or the driver refuses
    /// it.
    #[inline]
    pub fn info(&self, info_kind: PlatformInfo) -> Result<PlatformInfoResult> {
        Ok(core::get_platform_info(self.0, info_kind)?)
    }

    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn profile(&self) -> Result<String> {
        Ok(self.0.profile()?)
    }

    /// The version as the driver words it, such as `OpenCL 3.0 CUDA`.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn version(&self) -> Result<String> {
        Ok(self.0.version_string()?)
    }

    /// The name.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn name(&self) -> Result<String> {
        Ok(self.0.name()?)
    }

    /// The vendor.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn vendor(&self) -> Result<String> {
        Ok(self.0.vendor()?)
    }

    /// The extensions that all the platform's devices have.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn extensions(&self) -> Result<Extensions> {
        Ok(Extensions(self.0.extensions()?))
    }
}

impl Default for Platform {
    /// The platform of the [best device](crate::Device::best).
    ///
    /// # Panics
    /// If there is none. [`core::default_platform`] returns the error instead.
    fn default() -> Platform {
        Platform(core::default_platform().unwrap_or_else(|error| panic!("{error}")))
    }
}

impl From<&Platform> for PlatformId {
    fn from(platform: &Platform) -> PlatformId {
        platform.0
    }
}

impl From<Platform> for String {
    #[inline]
    fn from(platform: Platform) -> String {
        platform.to_string()
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClPlatformIdPtr for Platform {
    fn as_ptr(&self) -> ffi::cl_platform_id {
        self.0.as_ptr()
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClPlatformIdPtr for &Platform {
    fn as_ptr(&self) -> ffi::cl_platform_id {
        self.0.as_ptr()
    }
}

/// The names of a platform's extensions. See [an example](Platform).
#[derive(Clone, Debug)]
pub struct Extensions(String);

impl Extensions {
    /// Each name.
    pub fn iter(&self) -> SplitWhitespace<'_> {
        self.0.split_whitespace()
    }

    /// All names, separated by spaces.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}
