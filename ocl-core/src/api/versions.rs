//! The OpenCL versions of any object.

use super::{Kernel, device_versions, get_device_ids};
use crate::driver::{DeviceId, Gate, OpenclVersion, PlatformId};
use crate::error::{Error, Result};
use crate::handle::{CommandQueue, Context, Program};
use crate::tables::DeviceType;

/// An object whose OpenCL versions can be asked for. See [an example](crate#queries).
pub trait ClVersions {
    /// The version of each of the object's devices.
    fn device_versions(&self) -> Result<Vec<OpenclVersion>>;

    /// The version of the object's platform.
    fn platform_version(&self) -> Result<OpenclVersion>;

    /// Fails unless every device has `required_version`.
    fn verify_device_versions(&self, required_version: [u16; 2]) -> Result<()> {
        self.device_versions()?.into_iter().try_for_each(|has| verify(has, required_version))
    }

    /// Fails unless the platform has `required_version`.
    fn verify_platform_version(&self, required_version: [u16; 2]) -> Result<()> {
        verify(self.platform_version()?, required_version)
    }
}

fn verify(has: OpenclVersion, required: [u16; 2]) -> Result<()> {
    let required = OpenclVersion::from(required);
    if has >= required {
        return Ok(());
    }
    Err(Error::unsupported("the program", format_args!("OpenCL {required}, but found {has}")))
}

macro_rules! versions {
    ($($handle:ty: $this:ident => $devices:expr;)*) => {$(
        impl ClVersions for $handle {
            #[inline]
            fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
                let $this = self;
                device_versions(&$devices)
            }

            fn platform_version(&self) -> Result<OpenclVersion> {
                self.platform_id()?.version()
            }
        }
    )*};
}
versions! {
    PlatformId: platform => get_device_ids(*platform, Some(DeviceType::ALL), None)?;
    DeviceId: device => [*device];
    Context: context => context.devices()?;
    &Context: context => context.devices()?;
    CommandQueue: queue => [queue.device()?];
    Program: program => program.devices()?;
    Kernel: kernel => kernel.devices()?;
}
