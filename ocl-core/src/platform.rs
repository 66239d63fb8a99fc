//! Platforms: one for each installed driver.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Mutex;

use crate::error::{Detail, INSTALL_A_DRIVER};
use crate::ffi::{self, cl, cl_platform_id, entry, since};
use crate::handle::platform_of;
use crate::support::{Gate, Support};
use crate::sync::lock;
use crate::{ClPlatformIdPtr, Error, OpenclVersion, Result};

/// Held while listing platforms or devices: PoCL finds no device if two threads ask at start-up.
pub(crate) static DISCOVERY: Mutex<()> = Mutex::new(());

/// What the ICD loader returns when no driver is installed.
const PLATFORM_NOT_FOUND: ffi::cl_int = -1001;

/// A platform. It lives as long as the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct PlatformId(cl_platform_id);

// SAFETY: calls on platforms are thread-safe.
unsafe impl Send for PlatformId {}
// SAFETY: as above.
unsafe impl Sync for PlatformId {}

impl PlatformId {
    /// Wraps a C handle.
    ///
    /// # Safety
    /// `ptr` is a valid platform.
    pub unsafe fn from_raw(ptr: cl_platform_id) -> PlatformId {
        PlatformId(ptr)
    }

    /// A placeholder.
    ///
    /// # Safety
    /// It is replaced before it is used.
    pub unsafe fn null() -> PlatformId {
        PlatformId(ptr::null_mut())
    }

    /// The C handle.
    pub fn as_ptr(&self) -> cl_platform_id {
        self.0
    }

    /// The OpenCL version that the platform implements.
    pub fn version(&self) -> Result<OpenclVersion> {
        OpenclVersion::from_info_str(&self.version_string()?)
    }

    /// Whether the platform lists exactly this extension, which all its devices then have.
    pub fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(Support::of_platform(*self)?.has_extension(name))
    }
}

// SAFETY: the constructors' contracts.
unsafe impl ClPlatformIdPtr for PlatformId {
    fn as_ptr(&self) -> cl_platform_id {
        self.0
    }
}

// SAFETY: as above.
unsafe impl ClPlatformIdPtr for &PlatformId {
    fn as_ptr(&self) -> cl_platform_id {
        self.0
    }
}

impl Gate for PlatformId {
    fn supports<R>(&self, with: impl FnOnce(&[&'static Support]) -> Result<R>) -> Result<R> {
        with(&[Support::of_platform(*self)?])
    }
}

/// All platforms, in the loader's order. Having none is an error that says what to install.
#[doc(alias = "clGetPlatformIDs")]
pub fn get_platform_ids() -> Result<Vec<PlatformId>> {
    let _serial = lock(&DISCOVERY);
    // SAFETY: `list` passes room for `capacity` handles.
    let found = ffi::list(ptr::null_mut(), |capacity, platforms, count| unsafe {
        cl!(clGetPlatformIDs(capacity, platforms, count))
    });
    match found {
        Ok(found) if !found.is_empty() => {
            found.into_iter().map(|ptr| platform_of(PlatformId(ptr))).collect()
        }
        Err(error) if error.api_code() != Some(PLATFORM_NOT_FOUND) => Err(error),
        _ => Err(Error::api("clGetPlatformIDs", PLATFORM_NOT_FOUND))
            .detail(|| format!("the OpenCL library found no platform. {INSTALL_A_DRIVER} Cause")),
    }
}

/// Lets the platform free its compiler until the next build.
#[doc(alias = "clUnloadPlatformCompiler")]
pub fn unload_platform_compiler<P: ClPlatformIdPtr>(platform: P) -> Result<()> {
    let platform = platform_of(platform)?;
    // SAFETY: the platform is valid.
    unsafe { cl!(clUnloadPlatformCompiler(platform.0) if platform) }
}

/// Lets the driver free its compiler until the next build. Deprecated by OpenCL 1.2.
#[doc(alias = "clUnloadCompiler")]
pub fn unload_compiler() -> Result<()> {
    // SAFETY: it takes no arguments.
    unsafe { cl!(clUnloadCompiler()) }
}

/// The address of an extension function, or an error if the platform has none by that name.
///
/// # Safety
/// An address proves nothing: call it only if the device lists the extension.
#[doc(alias = "clGetExtensionFunctionAddressForPlatform", alias = "clGetExtensionFunctionAddress")]
pub unsafe fn get_extension_function_address_for_platform(
    platform: &PlatformId,
    func_name: &str,
    _platform_version: Option<&OpenclVersion>,
) -> Result<*mut c_void> {
    let name = CString::new(func_name)?;
    // SAFETY: the platform is valid, and the name ends in NUL.
    let address = unsafe {
        if platform.meets(&[since::clGetExtensionFunctionAddressForPlatform])? {
            entry!(clGetExtensionFunctionAddressForPlatform)?(platform.0, name.as_ptr())
        } else {
            entry!(clGetExtensionFunctionAddress)?(name.as_ptr())
        }
    };
    if address.is_null() {
        let support = Support::of_platform(*platform)?;
        return Err(Error::Unsupported(format!("{support} has no function {func_name}")));
    }
    Ok(address)
}
