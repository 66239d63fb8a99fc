//! What a platform or device can do.

use std::fmt::{self, Display};
use std::sync::{Mutex, OnceLock};

use super::{DeviceId, OpenclVersion, PlatformId, Quirks, ask};
use crate::error::Result;
use crate::sys::{self, Map, lock, remember};
use crate::tables::{Capability, Need};

/// The facts about one platform or device, found once and kept for good.
#[derive(Debug)]
pub(crate) struct Abilities {
    pub platform: PlatformId,
    device: Option<DeviceId>,
    /// The lower of the platform's version and the device's.
    version: OpenclVersion,
    /// The platform's extensions and the device's.
    extensions: Vec<String>,
    capabilities: [OnceLock<bool>; Capability::COUNT],
    pub quirks: Quirks,
}

type Known = Mutex<Map<&'static Abilities>>;

static PLATFORMS: Known = Mutex::new(Map::new());
static DEVICES: Known = Mutex::new(Map::new());

impl Abilities {
    pub fn of_platform(platform: PlatformId) -> Result<&'static Abilities> {
        Abilities::find(&PLATFORMS, platform.as_ptr().addr(), || {
            let id = platform.as_ptr();
            let version = ask!(clGetPlatformInfo(id), CL_PLATFORM_VERSION).text()?;
            let extensions = ask!(clGetPlatformInfo(id), CL_PLATFORM_EXTENSIONS).text()?;
            let name = ask!(clGetPlatformInfo(id), CL_PLATFORM_NAME).text()?;
            Ok(Abilities {
                platform,
                device: None,
                version: OpenclVersion::from_info_str(&version)?,
                extensions: with_words(Vec::new(), &extensions),
                capabilities: Default::default(),
                quirks: Quirks::of(&name, &version),
            })
        })
    }

    pub fn of_device(device: DeviceId) -> Result<&'static Abilities> {
        Abilities::find(&DEVICES, device.as_ptr().addr(), || {
            let id = device.as_ptr();
            let reply = ask!(clGetDeviceInfo(id), CL_DEVICE_PLATFORM).handle()?;
            // SAFETY: it is the driver's handle of the device's platform.
            let platform = Abilities::of_platform(unsafe { PlatformId::from_raw(reply) })?;
            let mut extensions = platform.extensions.clone();
            // PoCL 7 lists these for its platform, but takes them only on devices that list them.
            extensions.retain(|name| {
                !matches!(&**name, "cl_khr_priority_hints" | "cl_khr_throttle_hints")
            });
            let own = ask!(clGetDeviceInfo(id), CL_DEVICE_EXTENSIONS).text()?;
            let version = ask!(clGetDeviceInfo(id), CL_DEVICE_VERSION).text()?;
            Ok(Abilities {
                platform: platform.platform,
                device: Some(device),
                version: Ord::min(platform.version, OpenclVersion::from_info_str(&version)?),
                extensions: with_words(extensions, &own),
                capabilities: Default::default(),
                quirks: platform
                    .quirks
                    .of_device(|| ask!(clGetDeviceInfo(id), CL_DRIVER_VERSION).text())?,
            })
        })
    }

    /// Forgets a released sub-device, whose address another may get.
    pub fn forget(device: DeviceId) {
        lock(&DEVICES).remove(device.as_ptr().addr());
    }

    fn find(
        known: &Known,
        key: usize,
        query: impl FnOnce() -> Result<Abilities>,
    ) -> Result<&'static Abilities> {
        if let Some(found) = lock(known).get(key) {
            return Ok(found);
        }
        let found = query()?;
        Ok(lock(known).get_or_insert_with(key, || Box::leak(Box::new(found))))
    }

    #[inline]
    pub fn meets(&self, need: Need) -> Result<bool> {
        Ok(match need {
            Need::Version(major, minor) => self.version >= OpenclVersion::new(major, minor),
            Need::Before(major, minor) => self.version < OpenclVersion::new(major, minor),
            Need::Extension(name) => self.has_extension(name),
            Need::Capability(capability) => self.has_capability(capability)?,
        })
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|listed| listed == name)
    }

    fn has_capability(&self, capability: Capability) -> Result<bool> {
        let (_, (major, minor)) = capability.describe();
        let Some(device) = self.device.filter(|_| self.version >= OpenclVersion::new(major, minor))
        else {
            return Ok(false);
        };
        let probe = || match self.probe(device, capability) {
            // Some drivers say "no" by not knowing the query.
            Err(error) if error.api_code() == Some(sys::CL_INVALID_VALUE) => Ok(false),
            answer => answer,
        };
        remember(&self.capabilities[capability as usize], probe).copied()
    }

    fn probe(&self, device: DeviceId, capability: Capability) -> Result<bool> {
        let (id, platform) = (device.as_ptr(), self.platform.as_ptr());
        macro_rules! device {
            ($name:ident) => {
                ask!(clGetDeviceInfo(id), $name)
            };
        }
        Ok(match capability {
            Capability::Images => device!(CL_DEVICE_IMAGE_SUPPORT).value::<u32>()? != 0,
            Capability::NativeKernels => {
                device!(CL_DEVICE_EXECUTION_CAPABILITIES).bits()? & sys::CL_EXEC_NATIVE_KERNEL != 0
            }
            // Not the count of sub-devices, which is 1 on NVIDIA. A scheme may be unknown.
            Capability::SubDevices => {
                device!(CL_DEVICE_PARTITION_PROPERTIES).list::<u8>()?.iter().any(|&byte| byte != 0)
            }
            Capability::BuiltInKernels => {
                !device!(CL_DEVICE_BUILT_IN_KERNELS).text()?.trim().is_empty()
            }
            Capability::Svm => device!(CL_DEVICE_SVM_CAPABILITIES).value::<u64>()? != 0,
            Capability::Pipes => device!(CL_DEVICE_MAX_PIPE_ARGS).value::<u32>()? > 0,
            Capability::DeviceQueues => device!(CL_DEVICE_MAX_ON_DEVICE_QUEUES).value::<u32>()? > 0,
            Capability::Il => !device!(CL_DEVICE_IL_VERSION).text()?.trim().is_empty(),
            Capability::SubGroups => device!(CL_DEVICE_MAX_NUM_SUB_GROUPS).value::<u32>()? > 0,
            Capability::Timers => {
                ask!(clGetPlatformInfo(platform), CL_PLATFORM_HOST_TIMER_RESOLUTION)
                    .value::<u64>()?
                    > 0
            }
        })
    }
}

fn with_words(mut list: Vec<String>, text: &str) -> Vec<String> {
    for word in text.split_whitespace() {
        list.push(word.to_owned());
    }
    list
}

impl Display for Abilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, name) = match self.device {
            Some(device) => ("device", device.label()),
            None => ("platform", self.platform.label()),
        };
        write!(f, "{kind} `{name}` (OpenCL {})", self.version)
    }
}
