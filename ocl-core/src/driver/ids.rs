//! Platforms and devices, which a driver owns and nothing needs to release.

use std::ptr;

use super::{Abilities, Gate, OpenclVersion, ask};
use crate::error::Result;
use crate::sys::{cl_device_id, cl_platform_id};

/// A platform. It lives as long as the process. See [an example](crate#queries).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct PlatformId(cl_platform_id);

// SAFETY: calls on platforms are thread-safe.
unsafe impl Send for PlatformId {}
// SAFETY: as above.
unsafe impl Sync for PlatformId {}

impl PlatformId {
    /// Wraps a C handle.
    ///
    /// # Safety
    /// `ptr` is a valid platform.
    pub unsafe fn from_raw(ptr: cl_platform_id) -> PlatformId {
        PlatformId(ptr)
    }

    /// A placeholder.
    ///
    /// # Safety
    /// It is replaced before it is used.
    pub unsafe fn null() -> PlatformId {
        PlatformId(ptr::null_mut())
    }

    /// The C handle.
    pub fn as_ptr(&self) -> cl_platform_id {
        self.0
    }

    /// The OpenCL version that the platform implements.
    pub fn version(&self) -> Result<OpenclVersion> {
        OpenclVersion::from_info_str(&ask!(clGetPlatformInfo(self.0), CL_PLATFORM_VERSION).text()?)
    }

    /// Whether the platform lists exactly this extension, which all its devices then have.
    pub fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(Abilities::of_platform(*self)?.has_extension(name))
    }

    /// The name, for an error's text.
    pub(crate) fn label(&self) -> String {
        ask!(clGetPlatformInfo(self.0), CL_PLATFORM_NAME).text().unwrap_or_default()
    }
}

impl Gate for PlatformId {
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        with(&[Abilities::of_platform(*self)?])
    }
}

/// A device. It lives as long as the process. See [an example](crate#queries).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DeviceId(cl_device_id);

// SAFETY: calls on devices are thread-safe.
unsafe impl Send for DeviceId {}
// SAFETY: as above.
unsafe impl Sync for DeviceId {}

impl DeviceId {
    /// Wraps a C handle.
    ///
    /// # Safety
    /// `ptr` is a valid device for as long as any copy of the result is used.
    pub unsafe fn from_raw(ptr: cl_device_id) -> DeviceId {
        DeviceId(ptr)
    }

    /// A placeholder.
    ///
    /// # Safety
    /// It is replaced before it is used.
    pub unsafe fn null() -> DeviceId {
        DeviceId(ptr::null_mut())
    }

    /// The C handle.
    pub fn as_ptr(&self) -> cl_device_id {
        self.0
    }

    /// The same as [`as_ptr`](Self::as_ptr).
    pub fn as_raw(&self) -> cl_device_id {
        self.0
    }

    /// Whether the device or its platform lists exactly this extension.
    pub fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(Abilities::of_device(*self)?.has_extension(name))
    }

    /// The name, for an error's text.
    pub(crate) fn label(&self) -> String {
        ask!(clGetDeviceInfo(self.0), CL_DEVICE_NAME).text().unwrap_or_default()
    }
}

impl Gate for DeviceId {
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        with(&[Abilities::of_device(*self)?])
    }
}
