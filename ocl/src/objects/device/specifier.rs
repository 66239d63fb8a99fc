//! Ways to name devices.

use std::borrow::Borrow;

use ocl_core::{self as core, DeviceId};

use crate::error::Result;
use crate::objects::{Device, Platform};
use ocl_core::DeviceType;

/// Which of a platform's devices to use.
///
/// Builders take anything that converts to it: a device, a list, an index or a [`DeviceType`].
///
/// ```
/// use ocl::{Context, Device, builders::DeviceSpecifier};
///
/// let best = Device::best()?;
/// let context = Context::builder().devices(best.device_type()?).build()?;
/// assert!(context.devices().contains(&best));
/// assert_eq!(DeviceSpecifier::First.to_device_list(Some(best.platform()?))?.len(), 1);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub enum DeviceSpecifier {
    /// All of them.
    #[default]
    All,
    /// The first.
    First,
    /// This one.
    Single(Device),
    /// These.
    List(Vec<Device>),
    /// Those at these indices.
    Indices(Vec<usize>),
    /// Those at these indices, which wrap around.
    WrappingIndices(Vec<usize>),
    /// Those of these types.
    TypeFlags(DeviceType),
}

impl DeviceSpecifier {
    /// [`All`](Self::All).
    pub fn all(self) -> DeviceSpecifier {
        DeviceSpecifier::All
    }

    /// [`First`](Self::First).
    pub fn first(self) -> DeviceSpecifier {
        DeviceSpecifier::First
    }

    /// [`Single`](Self::Single).
    pub fn single(self, device: Device) -> DeviceSpecifier {
        DeviceSpecifier::Single(device)
    }

    /// [`List`](Self::List).
    pub fn list(self, list: Vec<Device>) -> DeviceSpecifier {
        DeviceSpecifier::List(list)
    }

    /// [`Indices`](Self::Indices).
    ///
    /// # Safety
    /// None; the signature is that of ocl 0.19.
    pub unsafe fn indices(self, indices: Vec<usize>) -> DeviceSpecifier {
        DeviceSpecifier::Indices(indices)
    }

    /// [`WrappingIndices`](Self::WrappingIndices).
    pub fn wrapping_indices(self, windices: Vec<usize>) -> DeviceSpecifier {
        DeviceSpecifier::WrappingIndices(windices)
    }

    /// [`TypeFlags`](Self::TypeFlags).
    pub fn type_flags(self, flags: DeviceType) -> DeviceSpecifier {
        DeviceSpecifier::TypeFlags(flags)
    }

    /// The devices meant. Without a platform, types are looked for on all platforms, best first,
    /// and the rest refers to the default platform.
    ///
    /// # Errors
    /// - No platform is given, one is needed, and [`Device::best`] fails.
    /// - [`Device::list`] fails.
    /// - `First` finds no device, or one of `Indices` is out of range.
    pub fn to_device_list<P: Borrow<Platform>>(&self, platform: Option<P>) -> Result<Vec<Device>> {
        let given = platform.map(|platform| *platform.borrow());
        let platform = || given.map_or_else(|| Device::best()?.platform(), Ok);
        match self {
            DeviceSpecifier::All => Device::list_all(platform()?),
            DeviceSpecifier::First => Ok(vec![Device::first(platform()?)?]),
            DeviceSpecifier::Single(device) => Ok(vec![*device]),
            DeviceSpecifier::List(devices) => Ok(devices.clone()),
            DeviceSpecifier::Indices(indices) => Device::list_select(platform()?, None, indices),
            DeviceSpecifier::WrappingIndices(indices) => {
                Device::list_select_wrap(platform()?, None, indices)
            }
            DeviceSpecifier::TypeFlags(types) if given.is_some() => {
                Device::list(platform()?, Some(*types))
            }
            DeviceSpecifier::TypeFlags(types) => {
                for device in core::ranked_devices()? {
                    let devices = Device::list(Platform::new(device.platform()?), Some(*types))?;
                    if !devices.is_empty() {
                        return Ok(devices);
                    }
                }
                Ok(Vec::new())
            }
        }
    }

    /// As [`to_device_list`](Self::to_device_list), without repeats, and never empty.
    pub(crate) fn resolve(&self, platform: Option<Platform>) -> Result<Vec<Device>> {
        let mut devices = Vec::new();
        for device in self.to_device_list(platform)? {
            if !devices.contains(&device) {
                devices.push(device);
            }
        }
        if devices.is_empty() {
            let name = platform.map(|platform| platform.name()).transpose()?;
            let place = name.map_or("any platform".to_owned(), |name| format!("platform `{name}`"));
            return Err(
                core::Error::NoDriver(format!("no device of {place} matches {self:?}")).into()
            );
        }
        Ok(devices)
    }
}

macro_rules! conversions {
    ($($value:ident: $source:ty => $variant:ident($inner:expr);)*) => {$(
        impl From<$source> for DeviceSpecifier {
            fn from($value: $source) -> DeviceSpecifier {
                DeviceSpecifier::$variant($inner)
            }
        }
    )*};
}
conversions! {
    device: Device => Single(device);
    device: &Device => Single(*device);
    device: DeviceId => Single(device.into());
    device: &DeviceId => Single((*device).into());
    devices: &[Device] => List(devices.to_vec());
    devices: &Vec<Device> => List(devices.clone());
    index: usize => WrappingIndices(vec![index]);
    indices: &[usize] => WrappingIndices(indices.to_vec());
    indices: &Vec<usize> => WrappingIndices(indices.clone());
    types: DeviceType => TypeFlags(types);
}
