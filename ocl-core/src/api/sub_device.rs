//! Dividing a device.

use std::ptr;

use super::promoted::{clCreateSubDevicesEXT, clReleaseDeviceEXT, clRetainDeviceEXT};
use super::wrap;
use crate::driver::{Abilities, DeviceId, Gate, OpenclVersion, cl, entry, list, since};
use crate::error::{Detail, Result, ensure};
use crate::handle::{ClDeviceIdPtr, device_of};
use crate::sys::{self, cl_device_id};
use crate::tables::constants::*;
use crate::tables::{Capability, DeviceAffinityDomain, Need};

/// How to divide a device.
///
/// ```no_run
/// use ocl_core::{self as core, Partition};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let parts = core::create_sub_devices(device, Partition::Equally(1))?;
/// assert_eq!(parts.len(), device.max_compute_units()? as usize);
/// # Ok::<(), core::Error>(())
/// ```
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
        Partition::Equally(units) => (sys::CL_DEVICE_PARTITION_EQUALLY, vec![units as isize]),
        Partition::ByCounts(counts) => {
            (sys::CL_DEVICE_PARTITION_BY_COUNTS, counts.iter().map(|&n| n as isize).collect())
        }
        Partition::ByAffinityDomain(domain) => {
            (sys::CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, vec![domain.bits() as isize])
        }
    };
    ensure!(!values.is_empty() && !values.contains(&0), CALL, "{partition:?} has an empty part");
    // The first zero ends the counts, if there are any, and the second the list.
    let properties = [&[scheme as isize], &values[..], &[0, 0]].concat();
    let created = if device.meets(&[CORE])? {
        // SAFETY: the list is terminated, and `list` passes room for `capacity` handles.
        list(ptr::null_mut(), |capacity, devices, count| unsafe {
            cl!(clCreateSubDevices(device.as_ptr(), properties.as_ptr(), capacity, devices, count))
        })
    } else {
        divide_by_fission(device, partition)
    };
    wrap(&created.detail(|| {
        let units = device.max_compute_units().unwrap_or_default();
        format!("dividing {units} compute units {partition:?}")
    })?)
}

/// Adds a reference to a sub-device.
///
/// # Safety
/// The reference is released at most once.
#[doc(alias = "clRetainDevice")]
#[inline]
pub unsafe fn retain_device(device: &DeviceId, _version: Option<&OpenclVersion>) -> Result<()> {
    let retain = match counts_by_fission(device)? {
        true => clRetainDeviceEXT.of(device)?,
        false => entry!(device => clRetainDevice)?,
    };
    // SAFETY: the device is valid.
    crate::error::check("clRetainDevice", unsafe { retain(device.as_ptr()) })
}

fn counts_by_fission(device: &DeviceId) -> Result<bool> {
    Ok(!device.meets(&[since!(clRetainDevice)])? && clRetainDeviceEXT.is_in(device)?)
}

/// Gives up a reference to a sub-device.
///
/// # Safety
/// If it is the last, no copy of the id and no object made for the device is used again.
#[doc(alias = "clReleaseDevice")]
#[inline]
pub unsafe fn release_device(device: &DeviceId, _version: Option<&OpenclVersion>) -> Result<()> {
    let release = match counts_by_fission(device)? {
        true => clReleaseDeviceEXT.of(device)?,
        false => entry!(device => clReleaseDevice)?,
    };
    Abilities::forget(*device);
    // SAFETY: the caller's contract.
    crate::error::check("clReleaseDevice", unsafe { release(device.as_ptr()) })
}

const DOMAINS: [(DeviceAffinityDomain, u64); 6] = [
    (DeviceAffinityDomain::L1_CACHE, CL_AFFINITY_DOMAIN_L1_CACHE_EXT),
    (DeviceAffinityDomain::L2_CACHE, CL_AFFINITY_DOMAIN_L2_CACHE_EXT),
    (DeviceAffinityDomain::L3_CACHE, CL_AFFINITY_DOMAIN_L3_CACHE_EXT),
    (DeviceAffinityDomain::L4_CACHE, CL_AFFINITY_DOMAIN_L4_CACHE_EXT),
    (DeviceAffinityDomain::NUMA, CL_AFFINITY_DOMAIN_NUMA_EXT),
    (DeviceAffinityDomain::NEXT_PARTITIONABLE, CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT),
];

/// Divides a device through `cl_ext_device_fission`, whose list has other numbers.
#[inline]
fn divide_by_fission(device: DeviceId, partition: Partition<'_>) -> Result<Vec<cl_device_id>> {
    let (scheme, values): (_, Vec<u64>) = match partition {
        Partition::Equally(units) => (CL_DEVICE_PARTITION_EQUALLY_EXT, vec![units.into()]),
        Partition::ByCounts(counts) => {
            (CL_DEVICE_PARTITION_BY_COUNTS_EXT, counts.iter().map(|&units| units.into()).collect())
        }
        Partition::ByAffinityDomain(domain) => {
            let named = DOMAINS.iter().filter(|pair| pair.0 == domain);
            (CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, named.map(|pair| pair.1).collect())
        }
    };
    ensure!(!values.is_empty(), clCreateSubDevicesEXT.name, "{partition:?} is not one domain");
    let ends = [CL_PARTITION_BY_COUNTS_LIST_END_EXT, CL_PROPERTIES_LIST_END_EXT];
    let properties = [&[scheme], &values[..], &ends].concat();
    list(ptr::null_mut(), |capacity, devices, count| {
        // SAFETY: the list is terminated, and `list` passes room for `capacity` handles.
        clCreateSubDevicesEXT.call(&device, |divide| unsafe {
            divide(device.as_raw(), properties.as_ptr(), capacity, devices, count)
        })
    })
}
