//! Listing devices, and reading their clocks.

use std::ptr;

use super::{DISCOVERY, default_device_type};
use crate::driver::{DeviceId, Gate, OpenclVersion, cl, list};
use crate::error::{Result, ensure};
use crate::handle::{ClDeviceIdPtr, ClPlatformIdPtr, device_of, platform_of};
use crate::sys::{self, MapToVec, cl_device_id, lock};
use crate::tables::{Capability, DeviceType};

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
    let found = list(ptr::null_mut(), |capacity, devices, count| unsafe {
        cl!(clGetDeviceIDs(platform.as_ptr(), types.bits(), capacity, devices, count))
    });
    match found {
        Err(error) if error.api_code() == Some(sys::CL_DEVICE_NOT_FOUND) => Ok(Vec::new()),
        // NVIDIA and platforms before 1.2 don't know this type.
        Err(error)
            if types == DeviceType::CUSTOM
                && error.api_code() == Some(sys::CL_INVALID_DEVICE_TYPE) =>
        {
            Ok(Vec::new())
        }
        found => {
            let mut found = found?;
            found.truncate(devices_max.map_or(usize::MAX, |max| max as usize));
            wrap(&found)
        }
    }
}

pub(crate) fn wrap(devices: &[cl_device_id]) -> Result<Vec<DeviceId>> {
    // SAFETY: callers pass the handles that a driver has just listed, and a null one is refused.
    devices.try_map_to_vec(|&ptr| device_of(unsafe { DeviceId::from_raw(ptr) }))
}

/// The version of each device.
#[inline]
pub fn device_versions(device_ids: &[DeviceId]) -> Result<Vec<OpenclVersion>> {
    device_ids.iter().map(DeviceId::version).collect()
}

/// The device's clock and the host's, in nanoseconds, read at the same moment.
#[doc(alias = "clGetDeviceAndHostTimer")]
pub fn get_device_and_host_timer<D: ClDeviceIdPtr>(device: D) -> Result<(u64, u64)> {
    let device = device_of(device)?;
    device.require_capability("clGetDeviceAndHostTimer", Capability::Timers)?;
    let (mut device_ns, mut host_ns) = (0, 0);
    // SAFETY: both pointers are writable.
    unsafe { cl!(clGetDeviceAndHostTimer(device.as_ptr(), &mut device_ns, &mut host_ns)) }?;
    Ok((device_ns, host_ns))
}

/// The host's clock as the device's driver sees it, in nanoseconds.
#[doc(alias = "clGetHostTimer")]
pub fn get_host_timer<D: ClDeviceIdPtr>(device: D) -> Result<u64> {
    let device = device_of(device)?;
    device.require_capability("clGetHostTimer", Capability::Timers)?;
    let mut host_ns = 0;
    // SAFETY: the pointer is writable.
    unsafe { cl!(clGetHostTimer(device.as_ptr(), &mut host_ns)) }?;
    Ok(host_ns)
}
