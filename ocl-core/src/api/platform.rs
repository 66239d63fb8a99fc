//! Platforms: one for each installed driver.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Mutex;

use crate::driver::{Abilities, Gate, OpenclVersion, PlatformId, cl, entry, list, since};
use crate::error::{Detail, Error, Result};
use crate::handle::{ClPlatformIdPtr, platform_of};
use crate::sys::{self, INSTALL_A_DRIVER, MapToVec, lock};

/// Held while listing platforms or devices: PoCL finds no device if two threads ask at start-up.
pub(crate) static DISCOVERY: Mutex<()> = Mutex::new(());

/// What the ICD loader returns when no driver is installed.
const PLATFORM_NOT_FOUND: sys::cl_int = -1001;

/// All platforms, in the loader's order. Having none is an error that says what to install.
#[doc(alias = "clGetPlatformIDs")]
pub fn get_platform_ids() -> Result<Vec<PlatformId>> {
    let _serial = lock(&DISCOVERY);
    // SAFETY: `list` passes room for `capacity` handles.
    let found = list(ptr::null_mut(), |capacity, platforms, count| unsafe {
        cl!(clGetPlatformIDs(capacity, platforms, count))
    });
    match found {
        Ok(found) if !found.is_empty() => {
            // SAFETY: they are the driver's handles, and a null one is refused.
            found.try_map_to_vec(|&ptr| platform_of(unsafe { PlatformId::from_raw(ptr) }))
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
    unsafe { cl!(clUnloadPlatformCompiler(platform.as_ptr()) if platform) }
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
        if platform.meets(&[since!(clGetExtensionFunctionAddressForPlatform)])? {
            entry!(clGetExtensionFunctionAddressForPlatform)?(platform.as_ptr(), name.as_ptr())
        } else {
            entry!(clGetExtensionFunctionAddress)?(name.as_ptr())
        }
    };
    if address.is_null() {
        let support = Abilities::of_platform(*platform)?;
        return Err(Error::Unsupported(format!("{support} has no function {func_name}")));
    }
    Ok(address)
}
