//! What a platform or device can do.
//!
//! A symbol in the OpenCL library proves nothing: the loader jumps through null slots, and some
//! drivers exit on a call they lack. So every optional call passes a [`Gate`] first.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};
use std::sync::{Mutex, OnceLock};

use crate::info::{device_value, get_device_info_raw};
use crate::quirks::Quirks;
use crate::sync::{lock, remember};
use crate::{DeviceExecCapabilities, DeviceId, Error, OpenclVersion, PlatformId, Result, ffi};

/// One way to qualify for a call or query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// This version or a later one.
    Version(u16, u16),
    /// A version before this one, which removed the call.
    Before(u16, u16),
    /// An extension, by its name.
    Extension(&'static str),
    /// An optional feature of a device.
    Capability(Capability),
}

/// A feature that a device may lack although its version has the calls for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Display` describes each")]
pub enum Capability {
    Images,
    NativeKernels,
    SubDevices,
    BuiltInKernels,
    Svm,
    Pipes,
    DeviceQueues,
    Il,
    SubGroups,
    Timers,
}

impl Capability {
    const COUNT: usize = Capability::Timers as usize + 1;

    fn describe(self) -> (&'static str, (u16, u16)) {
        match self {
            Capability::Images => ("image support", (1, 0)),
            Capability::NativeKernels => ("support for native kernels", (1, 0)),
            Capability::SubDevices => ("support for sub-devices", (1, 2)),
            Capability::BuiltInKernels => ("built-in kernels", (1, 2)),
            Capability::Svm => ("shared virtual memory (SVM)", (2, 0)),
            Capability::Pipes => ("support for pipes", (2, 0)),
            Capability::DeviceQueues => ("support for on-device queues", (2, 0)),
            Capability::Il => ("support for an intermediate language such as SPIR-V", (2, 1)),
            Capability::SubGroups => ("support for sub-groups", (2, 1)),
            Capability::Timers => ("host and device timers", (2, 1)),
        }
    }

    fn probe(self, device: DeviceId) -> Result<bool> {
        let count = |name| device_value::<u32>(device, name);
        Ok(match self {
            Capability::Images => device.image_support()?,
            Capability::NativeKernels => {
                device.execution_capabilities()?.contains(DeviceExecCapabilities::NATIVE_KERNEL)
            }
            // Not the count of sub-devices, which is 1 on NVIDIA. A scheme may be unknown.
            Capability::SubDevices => {
                let schemes = get_device_info_raw(device, ffi::CL_DEVICE_PARTITION_PROPERTIES)?;
                schemes.iter().any(|&byte| byte != 0)
            }
            Capability::BuiltInKernels => !device.built_in_kernels()?.trim().is_empty(),
            Capability::Svm => device_value::<u64>(device, ffi::CL_DEVICE_SVM_CAPABILITIES)? != 0,
            Capability::Pipes => count(ffi::CL_DEVICE_MAX_PIPE_ARGS)? > 0,
            Capability::DeviceQueues => count(ffi::CL_DEVICE_MAX_ON_DEVICE_QUEUES)? > 0,
            Capability::Il => !device.il_version()?.trim().is_empty(),
            Capability::SubGroups => count(ffi::CL_DEVICE_MAX_NUM_SUB_GROUPS)? > 0,
            Capability::Timers => device.platform()?.host_timer_resolution()? > 0,
        })
    }
}

impl Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Need::Version(major, minor) => write!(f, "OpenCL {major}.{minor}"),
            Need::Before(major, minor) => write!(f, "a version before OpenCL {major}.{minor}"),
            Need::Extension(name) => write!(f, "the extension {name}"),
            Need::Capability(capability) => {
                let (feature, (major, minor)) = capability.describe();
                write!(f, "{feature} (optional, from OpenCL {major}.{minor})")
            }
        }
    }
}

/// The facts about one platform or device, found once and kept for good.
#[derive(Debug)]
pub(crate) struct Support {
    pub platform: PlatformId,
    device: Option<DeviceId>,
    /// The lower of the platform's version and the device's.
    version: OpenclVersion,
    /// The platform's extensions and the device's.
    extensions: HashSet<String>,
    capabilities: [OnceLock<bool>; Capability::COUNT],
    pub quirks: Quirks,
}

static KNOWN: Mutex<BTreeMap<(usize, usize), &'static Support>> = Mutex::new(BTreeMap::new());

impl Support {
    pub fn of_platform(platform: PlatformId) -> Result<&'static Support> {
        Support::find((platform.as_ptr().addr(), 0), || {
            let version = platform.version_string()?;
            Ok(Support {
                platform,
                device: None,
                version: OpenclVersion::from_info_str(&version)?,
                extensions: platform.extensions()?.split_whitespace().map(Into::into).collect(),
                capabilities: Default::default(),
                quirks: Quirks::of(&platform.name()?, &version),
            })
        })
    }

    pub fn of_device(device: DeviceId) -> Result<&'static Support> {
        Support::find((0, device.as_ptr().addr()), || {
            let platform = Support::of_platform(device.platform()?)?;
            let mut extensions = platform.extensions.clone();
            // PoCL 7 lists these for its platform, but takes them only on devices that list them.
            extensions.remove("cl_khr_priority_hints");
            extensions.remove("cl_khr_throttle_hints");
            extensions.extend(device.extensions()?.split_whitespace().map(Into::into));
            Ok(Support {
                platform: platform.platform,
                device: Some(device),
                version: Ord::min(platform.version, device.version()?),
                extensions,
                capabilities: Default::default(),
                quirks: platform.quirks,
            })
        })
    }

    /// Forgets a released sub-device, whose address another may get.
    pub fn forget(device: DeviceId) {
        lock(&KNOWN).remove(&(0, device.as_ptr().addr()));
    }

    fn find(
        key: (usize, usize),
        query: impl FnOnce() -> Result<Support>,
    ) -> Result<&'static Support> {
        if let Some(known) = lock(&KNOWN).get(&key) {
            return Ok(known);
        }
        let found = query()?;
        Ok(lock(&KNOWN).entry(key).or_insert_with(|| Box::leak(Box::new(found))))
    }

    #[inline]
    fn meets(&self, need: Need) -> Result<bool> {
        Ok(match need {
            Need::Version(major, minor) => self.version >= OpenclVersion::new(major, minor),
            Need::Before(major, minor) => self.version < OpenclVersion::new(major, minor),
            Need::Extension(name) => self.has_extension(name),
            Need::Capability(capability) => self.has_capability(capability)?,
        })
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    fn has_capability(&self, capability: Capability) -> Result<bool> {
        let (_, (major, minor)) = capability.describe();
        let Some(device) = self.device.filter(|_| self.version >= OpenclVersion::new(major, minor))
        else {
            return Ok(false);
        };
        let probe = || match capability.probe(device) {
            // Some drivers say "no" by not knowing the query.
            Err(error) if error.api_code() == Some(ffi::CL_INVALID_VALUE) => Ok(false),
            answer => answer,
        };
        remember(&self.capabilities[capability as usize], probe).copied()
    }
}

impl Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, name) = match self.device {
            Some(device) => ("device", device.name()),
            None => ("platform", self.platform.name()),
        };
        write!(f, "{kind} `{}` (OpenCL {})", name.unwrap_or_default(), self.version)
    }
}

/// An object whose platform or devices decide which calls may be made on it.
pub(crate) trait Gate {
    /// Runs `with` on the object's devices (at least one), or on its platform.
    fn supports<R>(&self, with: impl FnOnce(&[&'static Support]) -> Result<R>) -> Result<R>;

    /// Whether any of the object's devices meets any of the needs. No needs are always met.
    #[inline]
    fn meets(&self, any_of: &[Need]) -> Result<bool> {
        if any_of.is_empty() {
            return Ok(true);
        }
        self.supports(|supports| {
            for support in supports {
                for &need in any_of {
                    if support.meets(need)? {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }

    /// As [`meets`](Gate::meets), with an error that says what `what` needs.
    #[inline]
    fn require(&self, what: &'static str, any_of: &[Need]) -> Result<()> {
        if self.meets(any_of)? {
            return Ok(());
        }
        self.supports(|supports| Err(lacking(what, any_of, supports[0])))
    }

    fn require_capability(&self, what: &'static str, capability: Capability) -> Result<()> {
        self.require(what, &[Need::Capability(capability)])
    }

    #[inline]
    fn platform_id(&self) -> Result<PlatformId> {
        self.supports(|supports| Ok(supports[0].platform))
    }

    fn quirks(&self) -> Result<Quirks> {
        self.supports(|supports| Ok(supports[0].quirks))
    }

    /// A driver takes another driver's object for one of its own, and follows its pointers.
    #[inline]
    fn ensure_same_platform(&self, call: &'static str, other: &impl Gate) -> Result<()> {
        let (ours, theirs) = (self.platform_id()?, other.platform_id()?);
        if ours == theirs { Ok(()) } else { Err(mixed_platforms(call, [ours, theirs])) }
    }
}

#[cold]
fn mixed_platforms(call: &str, platforms: [PlatformId; 2]) -> Error {
    let [ours, theirs] = platforms.map(|platform| platform.name().unwrap_or_default());
    Error::invalid(
        call,
        format_args!("objects of the platforms `{ours}` and `{theirs}` can't be mixed"),
    )
}

#[cold]
fn lacking(what: &str, any_of: &[Need], support: &Support) -> Error {
    let needs: Vec<_> = any_of.iter().map(Need::to_string).collect();
    Error::unsupported(what, format_args!("{}, which {support} doesn't have", needs.join(" or ")))
}
