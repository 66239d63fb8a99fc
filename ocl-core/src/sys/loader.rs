//! Opens the OpenCL library, once.

use std::env;
use std::ffi::{OsString, c_void};
use std::sync::OnceLock;

use libloading::Library;

use super::Functions;

pub(crate) const INSTALL_A_DRIVER: &str = "Install your GPU vendor's OpenCL driver, or PoCL to \
    run on the CPU (Debian and Ubuntu: `apt install pocl-opencl-icd ocl-icd-libopencl1`).";

const USUAL_NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// The core functions of the OpenCL library, or why there is no library.
#[inline]
pub(crate) fn library() -> Result<&'static Functions, &'static str> {
    static LOADED: OnceLock<Result<Functions, String>> = OnceLock::new();
    LOADED.get_or_init(load).as_ref().map_err(String::as_str)
}

/// The library that [`library`] opened.
static LIBRARY: OnceLock<&Library> = OnceLock::new();

/// The address of any other symbol that the library exports.
pub(crate) fn symbol(name: &str) -> Option<*mut c_void> {
    library().ok()?;
    // SAFETY: any symbol can be taken as an address.
    unsafe { LIBRARY.get()?.get::<*mut c_void>(name.as_bytes()) }.ok().map(|address| *address)
}

fn load() -> Result<Functions, String> {
    if let Some(path) = env::var_os("LIBOPENCL_SO").filter(|path| !path.is_empty()) {
        return open(&path).map_err(|why| {
            format!(
                "LIBOPENCL_SO names `{}`, which can't be loaded: {why}. Set it to the path of an \
                 OpenCL library, or unset it to use the system's.",
                path.to_string_lossy()
            )
        });
    }
    let mut tried = Vec::new();
    for name in USUAL_NAMES {
        match open(&name.into()) {
            Ok(functions) => return Ok(functions),
            Err(why) => tried.push(format!("{name} ({why})")),
        }
    }
    Err(format!(
        "no OpenCL library was found; tried {}. {INSTALL_A_DRIVER} If the library is in an \
         unusual place, set LIBOPENCL_SO to its path.",
        tried.join(", ")
    ))
}

fn open(name: &OsString) -> Result<Functions, String> {
    // SAFETY: the system's OpenCL library, and the one that the user names, are trusted.
    let library = unsafe { Library::new(name) }.map_err(|error| error.to_string())?;
    // Drivers start threads that outlive every handle, so the library is never closed.
    let library: &Library = Box::leak(Box::new(library));
    // SAFETY: as above.
    let functions = unsafe { Functions::resolve(library) };
    match functions.clGetPlatformIDs {
        Some(_) => {
            LIBRARY.get_or_init(|| library);
            Ok(functions)
        }
        None => Err("it is not an OpenCL library: it has no clGetPlatformIDs".to_owned()),
    }
}
