//! Devices.

mod specifier;

use std::borrow::Borrow;

use crate::internal::MapToVec;
use crate::internal::{Level, Topic};
use ocl_core::{
    self as core, ClDeviceIdPtr, DeviceId, DeviceInfo, DeviceInfoResult, Partition, ffi,
};
pub use specifier::DeviceSpecifier;

use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::Platform;
use crate::objects::handle_macros::{displays_info, newtype};
use ocl_core::DeviceType;

/// A GPU, CPU or accelerator that runs kernels. It derefs to [`DeviceId`], which has a getter for
/// everything that a driver tells about a device.
///
/// ```
/// let device = ocl::Device::best()?;
/// println!("{} has {} bytes of memory", device.name()?, device.global_mem_size_bytes()?);
/// assert!(device.max_compute_units()? > 0);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Device(DeviceId);

newtype!(Device, DeviceId);
displays_info!(Device, info, DeviceInfo::ALL);

impl Device {
    /// The device that builders use unless told otherwise: the best of all platforms, or the one
    /// that `OCL_DEVICE` asks for. See [`core::default_device`].
    ///
    /// # Errors
    /// - There is no OpenCL library, driver or device. The message says what to install.
    /// - `OCL_DEVICE`, `OCL_DEFAULT_PLATFORM_IDX` or `OCL_DEFAULT_DEVICE_TYPE` can't be parsed, or
    ///   matches no device. In the second case the message lists the devices.
    pub fn best() -> Result<Device> {
        Ok(Device(core::default_device()?))
    }

    /// The platform's first device, which need not be its best.
    ///
    /// # Errors
    /// If [`list_all`](Self::list_all) fails, or finds no device.
    pub fn first<P: Borrow<Platform>>(platform: P) -> Result<Device> {
        Device::by_idx_wrap(platform, 0)
    }

    /// The platform's device at an index, which wraps around.
    ///
    /// # Errors
    /// If [`list_all`](Self::list_all) fails, or finds no device.
    pub fn by_idx_wrap<P: Borrow<Platform>>(platform: P, device_idx_wrap: usize) -> Result<Device> {
        let platform = platform.borrow();
        let devices = Device::list_select_wrap(platform, None, &[device_idx_wrap])?;
        devices.first().copied().ok_or_else(|| no_device(platform))
    }

    /// The default specifier, to refine.
    pub fn specifier() -> DeviceSpecifier {
        DeviceSpecifier::default()
    }

    /// The devices at these indices.
    ///
    /// # Errors
    /// If an index is out of range.
    pub fn resolve_idxs(idxs: &[usize], devices: &[Device]) -> Result<Vec<Device>> {
        let resolve = |&index: &usize| {
            let count = devices.len();
            ensure!(index < count, "Device", "there are {count} devices, so none at index {index}");
            Ok(devices[index])
        };
        idxs.try_map_to_vec(resolve)
    }

    /// The devices at these indices, which wrap around. Empty if `devices` is.
    pub fn resolve_idxs_wrap(idxs: &[usize], devices: &[Device]) -> Vec<Device> {
        idxs.iter().filter_map(|index| Some(devices[index.checked_rem(devices.len())?])).collect()
    }

    /// The platform's devices of these types, in the driver's order. `None` means the types of
    /// [`list_all`](Self::list_all).
    ///
    /// ```
    /// use ocl::{Device, DeviceType, Platform};
    ///
    /// for gpu in Device::list(Platform::default(), Some(DeviceType::GPU))? {
    ///     assert!(gpu.device_type()?.contains(DeviceType::GPU));
    /// }
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the driver refuses to list them, or if no types are given and `OCL_DEFAULT_DEVICE_TYPE`
    /// can't be parsed. Having no such device is no error: the list is then empty.
    pub fn list<P: Borrow<Platform>>(
        platform: P,
        device_types: Option<DeviceType>,
    ) -> Result<Vec<Device>> {
        Ok(Device::list_from_core(core::get_device_ids(platform.borrow(), device_types, None)?))
    }

    /// The platform's devices, of the types in `OCL_DEFAULT_DEVICE_TYPE` if that is set.
    ///
    /// # Errors
    /// As for [`list`](Self::list).
    pub fn list_all<P: Borrow<Platform>>(platform: P) -> Result<Vec<Device>> {
        Device::list(platform, None)
    }

    /// The devices at these indices of [`list`](Self::list).
    ///
    /// # Errors
    /// As for [`list`](Self::list), and if an index is out of range.
    pub fn list_select<P: Borrow<Platform>>(
        platform: P,
        device_types: Option<DeviceType>,
        idxs: &[usize],
    ) -> Result<Vec<Device>> {
        Device::resolve_idxs(idxs, &Device::list(platform, device_types)?)
    }

    /// The devices at these indices of [`list`](Self::list), which wrap around.
    ///
    /// # Errors
    /// As for [`list`](Self::list).
    pub fn list_select_wrap<P: Borrow<Platform>>(
        platform: P,
        device_types: Option<DeviceType>,
        idxs: &[usize],
    ) -> Result<Vec<Device>> {
        Ok(Device::resolve_idxs_wrap(idxs, &Device::list(platform, device_types)?))
    }

    /// Wraps core handles.
    pub fn list_from_core(devices: Vec<DeviceId>) -> Vec<Device> {
        devices.map_to_vec(|&id| Device(id))
    }

    /// Divides the device's compute units among several smaller devices. These live until the
    /// process ends, so create them once.
    ///
    /// # Errors
    /// If the device can't be divided, as most GPUs can't, or not in this way; or if a part would
    /// be empty.
    #[inline]
    pub fn sub_devices(&self, partition: Partition<'_>) -> Result<Vec<Device>> {
        Ok(Device::list_from_core(core::create_sub_devices(self.0, partition)?))
    }

    /// The device's platform.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn platform(&self) -> Result<Platform> {
        Ok(self.0.platform()?.into())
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

    /// The most work-items that a work-group can have. A kernel may allow fewer.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn max_wg_size(&self) -> Result<usize> {
        Ok(self.0.max_work_group_size()?)
    }

    /// The alignment of a sub-buffer's start, in bits.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn mem_base_addr_align(&self) -> Result<u32> {
        Ok(self.0.mem_base_addr_align()?)
    }

    /// Whether the device can be used.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn is_available(&self) -> Result<bool> {
        Ok(self.0.available()?)
    }

    /// The bytes of the answer to a query that [`DeviceInfo`] lacks, by the query's number.
    ///
    /// # Errors
    /// If the driver doesn't know the query.
    #[inline]
    pub fn info_raw(&self, info_kind: u32) -> Result<Vec<u8>> {
        Ok(core::get_device_info_raw(self.0, info_kind)?)
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the device lacks, or the driver refuses
    /// it.
    #[inline]
    pub fn info(&self, info_kind: DeviceInfo) -> Result<DeviceInfoResult> {
        Ok(core::get_device_info(self.0, info_kind)?)
    }

    /// The best of `devices`, which must not be empty.
    pub(crate) fn best_of(devices: &[Device]) -> Result<Device> {
        let ranked = Device::list_from_core(core::ranked_devices()?);
        let best = ranked.into_iter().find(|device| devices.contains(device)).unwrap_or(devices[0]);
        if Topic::Device.wants(Level::Info) {
            let (name, count) = (best.name().unwrap_or_default(), devices.len());
            Topic::Device.log(
                Level::Info,
                format_args!(
                    "chose `{name}`, the best of the {count} devices that the builder allows"
                ),
            );
        }
        Ok(best)
    }
}

#[cold]
fn no_device(platform: &Platform) -> Error {
    let name = platform.name().unwrap_or_default();
    core::Error::NoDriver(format!("platform `{name}` has no device")).into()
}

impl AsRef<Device> for Device {
    fn as_ref(&self) -> &Device {
        self
    }
}

impl From<Device> for String {
    #[inline]
    fn from(device: Device) -> String {
        device.to_string()
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClDeviceIdPtr for Device {
    fn as_ptr(&self) -> ffi::cl_device_id {
        self.0.as_raw()
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClDeviceIdPtr for &Device {
    fn as_ptr(&self) -> ffi::cl_device_id {
        self.0.as_raw()
    }
}
