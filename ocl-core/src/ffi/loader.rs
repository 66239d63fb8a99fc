//! Opens the OpenCL library, once.

use std::env;
use std::ffi::{OsString, c_void};
use std::sync::OnceLock;

use libloading::Library;

use super::Table;
use crate::error::INSTALL_A_DRIVER;
use crate::{Error, Result};

const USUAL_NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

#[inline]
pub(crate) fn table() -> Result<&'static Table> {
    static TABLE: OnceLock<Result<Table, String>> = OnceLock::new();
    TABLE.get_or_init(load).as_ref().map_err(|why| unavailable(why))
}

/// The library that [`table`] is of.
static LIBRARY: OnceLock<&Library> = OnceLock::new();

/// The address of any other symbol that the library exports.
pub(crate) fn symbol(name: &str) -> Option<*mut c_void> {
    table().ok()?;
    // SAFETY: any symbol can be taken as an address.
    unsafe { LIBRARY.get()?.get::<*mut c_void>(name.as_bytes()) }.ok().map(|address| *address)
}

#[cold]
fn unavailable(why: &str) -> Error {
    Error::NoDriver(why.to_owned())
}

fn load() -> Result<Table, String> {
    if let Some(path) = env::var_os("LIBOPENCL_SO").filter(|path| !path.is_empty()) {
        return open(&path).map_err(|why| {
            format!(
                "LIBOPENCL_SO names `{}`, which can't be loaded: {why}. Set it to the path of an \
                 OpenCL library, or unset it to use the system's.",
                path.display()
            )
        });
    }
    let mut tried = Vec::new();
    for name in USUAL_NAMES {
        match open(&name.into()) {
            Ok(table) => return Ok(table),
            Err(why) => tried.push(format!("{name} ({why})")),
        }
    }
    Err(format!(
        "no OpenCL library was found; tried {}. {INSTALL_A_DRIVER} If the library is in an \
         unusual place, set LIBOPENCL_SO to its path.",
        tried.join(", ")
    ))
}

fn open(name: &OsString) -> Result<Table, String> {
    // SAFETY: the system's OpenCL library, and the one that the user names, are trusted.
    let library = unsafe { Library::new(name) }.map_err(|error| error.to_string())?;
    // Drivers start threads that outlive every handle, so the library is never closed.
    let library: &Library = Box::leak(Box::new(library));
    // SAFETY: as above.
    let table = unsafe { Table::resolve(library) };
    match table.clGetPlatformIDs {
        Some(_) => {
            LIBRARY.get_or_init(|| library);
            Ok(table)
        }
        None => Err("it is not an OpenCL library: it has no clGetPlatformIDs".to_owned()),
    }
}
