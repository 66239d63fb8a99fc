//! What a platform or device must have for a call or a constant to be used.

use std::fmt::{self, Display};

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
    pub const COUNT: usize = Capability::Timers as usize + 1;

    /// Its name in errors, and the first version that can have it.
    pub fn describe(self) -> (&'static str, (u16, u16)) {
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
