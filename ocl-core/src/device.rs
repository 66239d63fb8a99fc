//! Devices and sub-devices.

use std::ptr;

use crate::error::{Detail, ensure};
use crate::ext::ext_device_fission::{self, clReleaseDeviceEXT, clRetainDeviceEXT};
use crate::ffi::{self, cl, cl_device_id};
use crate::handle::{device_of, platform_of};
use crate::platform::DISCOVERY;
use crate::support::{Capability, Gate, Need, Support};
use crate::sync::lock;
use crate::{
    ClDeviceIdPtr, ClPlatformIdPtr, DeviceAffinityDomain, DeviceType, OpenclVersion, Result,
    default_device_type,
};

/// A device. It lives as long as the process.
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
        Ok(Support::of_device(*self)?.has_extension(name))
    }
}

// SAFETY: the constructors' contracts.
unsafe impl ClDeviceIdPtr for DeviceId {
    fn as_ptr(&self) -> cl_device_id {
        self.0
    }
}

// SAFETY: as above.
unsafe impl ClDeviceIdPtr for &DeviceId {
    fn as_ptr(&self) -> cl_device_id {
        self.0
    }
}

impl Gate for DeviceId {
    fn supports<R>(&self, with: impl FnOnce(&[&'static Support]) -> Result<R>) -> Result<R> {
        with(&[Support::of_device(*self)?])
    }
}

/// Up to `devices_max` of the platform's devices of these types, which default to
/// [`default_device_type`]. The list is empty if there are none.
#[doc(alias = "clGetDeviceIDs")]
pub fn get_device_ids<P: ClPlatformIdPtr>(
    platform: P,
    device_types: Option<DeviceType>,
    devices_max: Option<u32>,
) -> Result<Vec<DeviceId>> {
    let platform = platform_of(platform)?;
    let types = device_types.map_or_else(default_device_type, Ok)?;
    ensure!(devices_max != Some(0), "clGetDeviceIDs", "`devices_max` is 0");
    let _serial = lock(&DISCOVERY);
    // SAFETY: `list` passes room for `capacity` handles.
    let found = ffi::list(ptr::null_mut(), |capacity, devices, count| unsafe {
        cl!(clGetDeviceIDs(platform.as_ptr(), types.bits(), capacity, devices, count))
    });
    match found {
        Err(error) if error.api_code() == Some(ffi::CL_DEVICE_NOT_FOUND) => Ok(Vec::new()),
        // NVIDIA and platforms before 1.2 don't know this type.
        Err(error)
            if types == DeviceType::CUSTOM
                && error.api_code() == Some(ffi::CL_INVALID_DEVICE_TYPE) =>
        {
            Ok(Vec::new())
        }
        found => wrap(found?.into_iter().take(devices_max.map_or(usize::MAX, |max| max as usize))),
    }
}

pub(crate) fn wrap(devices: impl IntoIterator<Item = cl_device_id>) -> Result<Vec<DeviceId>> {
    devices.into_iter().map(|ptr| device_of(DeviceId(ptr))).collect()
}

/// The version of each device.
pub fn device_versions(device_ids: &[DeviceId]) -> Result<Vec<OpenclVersion>> {
    device_ids.iter().map(DeviceId::version).collect()
}

/// How to divide a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Partition<'a> {
    /// As many sub-devices as fit, each of this many compute units.
    Equally(u32),
    /// One sub-device for each count of compute units.
    ByCounts(&'a [u32]),
    /// One sub-device for each cache or NUMA node.
    ByAffinityDomain(DeviceAffinityDomain),
}

/// Divides a device, before OpenCL 1.2 through `cl_ext_device_fission`.
///
/// A [`DeviceId`] is `Copy`, so nothing can tell when the last one is gone: sub-devices live until
/// the process ends or [`release_device`] is called. Create them once, not in a loop.
#[doc(alias = "clCreateSubDevices")]
pub fn create_sub_devices<D: ClDeviceIdPtr>(
    device: D,
    partition: Partition<'_>,
) -> Result<Vec<DeviceId>> {
    const CALL: &str = "clCreateSubDevices";
    let device = device_of(device)?;
    const CORE: Need = Need::Capability(Capability::SubDevices);
    device.require(CALL, &[CORE, Need::Extension("cl_ext_device_fission")])?;
    let (scheme, values) = match partition {
        Partition::Equally(units) => (ffi::CL_DEVICE_PARTITION_EQUALLY, vec![units as isize]),
        Partition::ByCounts(counts) => {
            (ffi::CL_DEVICE_PARTITION_BY_COUNTS, counts.iter().map(|&n| n as isize).collect())
        }
        Partition::ByAffinityDomain(domain) => {
            (ffi::CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, vec![domain.bits() as isize])
        }
    };
    ensure!(!values.is_empty() && !values.contains(&0), CALL, "{partition:?} has an empty part");
    // The first zero ends the counts, if there are any, and the second the list.
    let properties = [&[scheme as isize], &values[..], &[0, 0]].concat();
    let created = if device.meets(&[CORE])? {
        // SAFETY: the list is terminated, and `list` passes room for `capacity` handles.
        ffi::list(ptr::null_mut(), |capacity, devices, count| unsafe {
            cl!(clCreateSubDevices(device.0, properties.as_ptr(), capacity, devices, count))
        })
    } else {
        ext_device_fission::divide(device, partition)
    };
    wrap(created.detail(|| {
        let units = device.max_compute_units().unwrap_or_default();
        format!("dividing {units} compute units {partition:?}")
    })?)
}

/// Adds a reference to a sub-device.
///
/// # Safety
/// The reference is released at most once.
#[doc(alias = "clRetainDevice")]
pub unsafe fn retain_device(device: &DeviceId, _version: Option<&OpenclVersion>) -> Result<()> {
    let retain = match counts_by_fission(device)? {
        true => clRetainDeviceEXT.of(device)?,
        false => ffi::entry!(device => clRetainDevice)?,
    };
    // SAFETY: the device is valid.
    crate::error::check("clRetainDevice", unsafe { retain(device.0) })
}

fn counts_by_fission(device: &DeviceId) -> Result<bool> {
    Ok(!device.meets(&[ffi::since::clRetainDevice])? && clRetainDeviceEXT.is_in(device)?)
}

/// Gives up a reference to a sub-device.
///
/// # Safety
/// If it is the last, no copy of the id and no object made for the device is used again.
#[doc(alias = "clReleaseDevice")]
pub unsafe fn release_device(device: &DeviceId, _version: Option<&OpenclVersion>) -> Result<()> {
    let release = match counts_by_fission(device)? {
        true => clReleaseDeviceEXT.of(device)?,
        false => ffi::entry!(device => clReleaseDevice)?,
    };
    Support::forget(*device);
    // SAFETY: the caller's contract.
    crate::error::check("clReleaseDevice", unsafe { release(device.0) })
}

/// The device's clock and the host's, in nanoseconds, read at the same moment.
#[doc(alias = "clGetDeviceAndHostTimer")]
pub fn get_device_and_host_timer<D: ClDeviceIdPtr>(device: D) -> Result<(u64, u64)> {
    let device = device_of(device)?;
    device.require_capability("clGetDeviceAndHostTimer", Capability::Timers)?;
    let (mut device_ns, mut host_ns) = (0, 0);
    // SAFETY: both pointers are writable.
    unsafe { cl!(clGetDeviceAndHostTimer(device.0, &mut device_ns, &mut host_ns)) }?;
    Ok((device_ns, host_ns))
}

/// The host's clock as the device's driver sees it, in nanoseconds.
#[doc(alias = "clGetHostTimer")]
pub fn get_host_timer<D: ClDeviceIdPtr>(device: D) -> Result<u64> {
    let device = device_of(device)?;
    device.require_capability("clGetHostTimer", Capability::Timers)?;
    let mut host_ns = 0;
    // SAFETY: the pointer is writable.
    unsafe { cl!(clGetHostTimer(device.0, &mut host_ns)) }?;
    Ok(host_ns)
}
