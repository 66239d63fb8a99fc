//! Shortcuts from a result to the value in it.

use super::*;
use crate::driver::{DeviceId, OpenclVersion, PlatformId};
use crate::error::{Error, Result};
use std::fmt::Debug;

#[cold]
fn not_a(call: &'static str, wanted: &str, result: &dyn Debug) -> Error {
    Error::invalid(call, format_args!("{result:?} is not a {wanted}"))
}

impl PlatformInfoResult {
    /// The version, if that was asked for.
    #[inline]
    pub fn as_opencl_version(&self) -> Result<OpenclVersion> {
        match self {
            Self::Version(text) => OpenclVersion::from_info_str(text),
            Self::NumericVersion(version) => Ok(*version),
            other => Err(not_a("as_opencl_version", "version", other)),
        }
    }
}

impl DeviceInfoResult {
    /// The version, if one was asked for.
    #[inline]
    pub fn as_opencl_version(&self) -> Result<OpenclVersion> {
        match self {
            Self::Version(version) | Self::NumericVersion(version) => Ok(*version),
            Self::OpenclCVersion(text) => OpenclVersion::from_info_str(text),
            other => Err(not_a("as_opencl_version", "version", other)),
        }
    }

    /// Decodes a reply to `MaxWorkItemSizes`, which must hold `max_wi_dims` sizes.
    #[inline]
    pub fn from_bytes_max_work_item_sizes(
        request: DeviceInfo,
        result: Vec<u8>,
        max_wi_dims: u32,
    ) -> Result<Self> {
        let result = Self::from_bytes(request, result)?;
        match &result {
            Self::MaxWorkItemSizes(sizes) if sizes.len() == max_wi_dims as usize => Ok(result),
            other => Err(not_a(
                "from_bytes_max_work_item_sizes",
                &format!("list of {max_wi_dims} sizes"),
                other,
            )),
        }
    }
}

impl ContextInfoResult {
    /// The platform among the context's properties, if those were asked for and name one.
    pub fn platform(&self) -> Option<PlatformId> {
        match self {
            Self::Properties(properties) => properties.get_platform(),
            _ => None,
        }
    }
}

impl ProfilingInfoResult {
    /// The reading of the device's clock, in nanoseconds.
    #[inline]
    pub fn time(self) -> Result<u64> {
        match self {
            Self::Queued(ns)
            | Self::Submit(ns)
            | Self::Start(ns)
            | Self::End(ns)
            | Self::Complete(ns) => Ok(ns),
            other => Err(not_a("time", "time", &other)),
        }
    }
}

impl GlContextInfoResult {
    /// The current device, if that was asked for.
    #[inline]
    pub fn device(self) -> Result<DeviceId> {
        match self {
            Self::CurrentDevice(device) => Ok(device),
            other => Err(not_a("device", "single device", &other)),
        }
    }
}

impl std::error::Error for KernelWorkGroupInfoResult {}
