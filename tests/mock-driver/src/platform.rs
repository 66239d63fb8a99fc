//! Platforms.

use crate::device::{Device, Unit};
use crate::ext;
use crate::habits::Habits;
use crate::prelude::*;

/// An OpenCL version: major and minor.
pub type Version = (u32, u32);

/// A platform to pose as.
#[derive(Clone, Debug)]
pub struct Platform {
    pub(crate) name: String,
    pub(crate) version: Version,
    pub(crate) habits: Habits,
    extensions: String,
    pub(crate) devices: Vec<Device>,
    handles: Vec<Handle>,
}
object!(Platform, "platform", INVALID_PLATFORM);

impl Platform {
    /// An OpenCL 3.0 platform with these devices.
    pub fn new(name: &str, devices: impl Into<Vec<Device>>) -> Platform {
        let (name, devices) = (name.into(), devices.into());
        let (habits, extensions, handles) = Default::default();
        Platform { name, version: (3, 0), habits, extensions, devices, handles }
    }

    /// Sets how it acts.
    pub fn habits(self, habits: Habits) -> Platform {
        Platform { habits, ..self }
    }

    /// Sets the version of the platform, and of the devices that have none of their own.
    pub fn version(self, version: Version) -> Platform {
        Platform { version, ..self }
    }

    /// Sets the extensions, which its devices list too, in the form of [`Device::extensions`].
    pub fn extensions(self, names: &str) -> Platform {
        Platform { extensions: names.into(), ..self }
    }

    fn profile(&self) -> &'static str {
        if self.habits.is_embedded { "EMBEDDED_PROFILE" } else { "FULL_PROFILE" }
    }

    /// Whether the platform or one of its devices has any of these extensions.
    pub(crate) fn has(&self, extensions: &str) -> bool {
        let lists = self.devices.iter().map(|device| &device.extensions).chain([&self.extensions]);
        let mut listed = lists.flat_map(|list| versioned(list));
        listed.any(|(name, _)| extensions.split(' ').any(|wanted| wanted == name))
    }

    pub(crate) fn install(&self, cl: &mut Locked) {
        let platform = cl.create_held(self.clone(), &[]);
        cl.platforms.push(platform);
        for device in &self.devices {
            let extensions = format!("{} {}", self.extensions, device.extensions);
            let unit = Unit::root(device.clone().extensions(&extensions), self.profile());
            let device = cl.create_held(unit, &[platform]);
            cl.get::<Platform>(platform).unwrap().handles.push(device);
        }
    }
}

/// One GPU on an OpenCL 3.0 platform.
impl Default for Platform {
    fn default() -> Platform {
        Platform::new("Mock", [Device::gpu("Mock GPU")])
    }
}

pub(crate) fn packed((major, minor): Version) -> u32 {
    major << 22 | minor << 12
}

/// The items of a list such as `a b@0.9.5`, with their packed versions.
fn versioned(list: &str) -> impl Iterator<Item = (&str, u32)> {
    list.split_whitespace().map(|item| {
        let (name, version) = item.split_once('@').unwrap_or((item, "1.0.0"));
        let parts = version.split('.').map(|part| part.parse::<u32>().unwrap());
        (name, parts.zip([22, 12, 0]).map(|(part, shift)| part << shift).sum())
    })
}

pub(crate) fn names(list: &str, separator: &str) -> Info {
    versioned(list).map(|(name, _)| name).collect::<Vec<_>>().join(separator).into()
}

/// An array of `cl_name_version`.
pub(crate) fn names_with_versions(list: &str) -> Info {
    Info::list(versioned(list).map(|(name, version)| {
        let mut bytes = [&version.to_ne_bytes(), name.as_bytes()].concat();
        bytes.resize(4 + 64, 0);
        Info(bytes)
    }))
}

/// The devices of a platform that match a type.
pub(crate) fn devices(cl: &mut Locked, platform: Handle, kind: u64) -> Result<Vec<Handle>> {
    require(kind != 0, INVALID_DEVICE_TYPE)?;
    let platform = cl.get::<Platform>(platform)?;
    let matching =
        platform.devices.iter().zip(&platform.handles).enumerate().filter(|(i, pair)| {
            pair.0.kind & kind != 0 || (*i == 0 && kind & DEVICE_TYPE_DEFAULT != 0)
        });
    let handles: Vec<_> = matching.map(|(_, (_, &handle))| handle).collect();
    require(!handles.is_empty(), DEVICE_NOT_FOUND)?;
    Ok(handles)
}

entry_points! {
    since 1, 0 {
        status fn clGetPlatformIDs(cl, capacity: u32, platforms: Out<Handle>, count: Out<u32>) {
            platforms.list(&cl.platforms, capacity, count)?;
            require(!cl.platforms.is_empty(), PLATFORM_NOT_FOUND_KHR)
        }

        info fn clGetPlatformInfo(cl, platform: Handle, param: u32) {
            let it @ Platform { name, version, extensions, .. } = &*cl.get(platform)?;
            Ok(match param {
                PLATFORM_PROFILE => it.profile().into(),
                PLATFORM_VERSION => format!("OpenCL {}.{} mock", version.0, version.1).into(),
                PLATFORM_NAME => name.as_str().into(),
                PLATFORM_VENDOR => "Mock vendor".into(),
                PLATFORM_EXTENSIONS => names(extensions, " "),
                _ if *version < (2, 1) => return Err(INVALID_VALUE),
                PLATFORM_HOST_TIMER_RESOLUTION => 1u64.into(),
                _ if *version < (3, 0) => return Err(INVALID_VALUE),
                PLATFORM_NUMERIC_VERSION => packed(*version).into(),
                PLATFORM_EXTENSIONS_WITH_VERSION => names_with_versions(extensions),
                _ => return Err(INVALID_VALUE),
            })
        }

        status fn clGetDeviceIDs(
            cl, platform: Handle, kind: u64, capacity: u32, found: Out<Handle>, count: Out<u32>,
        ) {
            found.list(&devices(cl, platform, kind)?, capacity, count)
        }

        status fn clUnloadCompiler(_) {
            Ok(())
        }

        address fn clGetExtensionFunctionAddress(cl, name: Text) {
            let mut platforms = cl.platforms.iter().filter_map(|&platform| cl.peek(platform));
            platforms.find_map(|platform| ext::resolve(platform, &name.get())).ok_or(INVALID_VALUE)
        }
    }

    since 1, 2 {
        status fn clUnloadPlatformCompiler(cl, platform: Handle) {
            cl.get::<Platform>(platform).map(drop)
        }

        address fn clGetExtensionFunctionAddressForPlatform(cl, platform: Handle, name: Text) {
            ext::resolve(cl.get(platform)?, &name.get()).ok_or(INVALID_VALUE)
        }
    }
}
