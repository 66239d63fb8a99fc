//! Opens the OpenCL library, once.

use std::env;
use std::error::Error;
use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::sync::OnceLock;

use libloading::Library;

use super::Functions;
use super::system::{System, THIS_SYSTEM};

/// The library and its core functions, or why there is no library.
static LOADED: OnceLock<Result<(Symbols, Functions), String>> = OnceLock::new();

/// The core functions of the OpenCL library, or why there is no library.
#[inline]
pub(crate) fn library() -> Result<&'static Functions, &'static str> {
    match LOADED.get_or_init(load) {
        Ok((_, functions)) => Ok(functions),
        Err(why) => Err(why),
    }
}

/// The address of any other symbol that the library exports.
pub(crate) fn symbol(name: &str) -> Option<*mut c_void> {
    let (symbols, _) = LOADED.get_or_init(load).as_ref().ok()?;
    symbols.address(name)
}

/// An open OpenCL library.
pub(super) struct Symbols {
    library: &'static Library,
    /// The library of Google's phones hands out its functions through this, instead of exporting them.
    look_up: Option<unsafe extern "C" fn(*const c_char) -> *mut c_void>,
}

impl Symbols {
    fn open(name: &OsStr) -> Result<Symbols, String> {
        // SAFETY: the system's OpenCL library, and the one that the user names, are trusted.
        let library = unsafe { Library::new(name) }.map_err(|error| match error.source() {
            // On Windows, only this says what went wrong.
            Some(cause) => cause.to_string(),
            None => error.to_string(),
        })?;
        // Drivers start threads that outlive every handle, so the library is never closed.
        let library: &Library = Box::leak(Box::new(library));
        // SAFETY: these are the signatures that Google's library gives the two functions.
        let look_up = unsafe {
            if let Ok(enable) = library.get::<unsafe extern "C" fn()>(b"enableOpenCL") {
                enable();
            }
            library.get(b"loadOpenCLPointer").ok().map(|function| *function)
        };
        Ok(Symbols { library, look_up })
    }

    pub fn address(&self, name: &str) -> Option<*mut c_void> {
        let name: &CStr = &CString::new(name).ok()?;
        // SAFETY: the name is a C string, and any symbol can be taken as an address.
        let address = unsafe {
            match self.look_up {
                Some(look_up) => look_up(name.as_ptr()),
                None => *self.library.get(name.to_bytes_with_nul()).ok()?,
            }
        };
        (!address.is_null()).then_some(address)
    }
}

fn load() -> Result<(Symbols, Functions), String> {
    let symbols = match env::var_os("LIBOPENCL_SO").filter(|path| !path.is_empty()) {
        Some(path) => open(&path).map_err(|why| {
            format!(
                "LIBOPENCL_SO names `{}`, which can't be loaded: {why}. Set it to the path of an \
                 OpenCL library, or unset it to use the system's.",
                path.to_string_lossy()
            )
        }),
        None => search(&THIS_SYSTEM, open),
    }?;
    // SAFETY: it is an OpenCL library.
    let functions = unsafe { Functions::resolve(&symbols) };
    Ok((symbols, functions))
}

fn open(name: &OsStr) -> Result<Symbols, String> {
    let symbols = Symbols::open(name)?;
    match symbols.address("clGetPlatformIDs") {
        Some(_) => Ok(symbols),
        None => Err("it is not an OpenCL library: it has no clGetPlatformIDs".to_owned()),
    }
}

/// The first of the system's usual libraries that opens.
fn search<T>(system: &System, open: impl Fn(&OsStr) -> Result<T, String>) -> Result<T, String> {
    let mut tried = Vec::new();
    for name in system.libraries {
        match open(name.as_ref()) {
            Ok(library) => return Ok(library),
            Err(why) => tried.push(format!("{name} ({why})")),
        }
    }
    Err(format!(
        "no OpenCL library was found; tried {}. {} If the library is in an unusual place, set \
         LIBOPENCL_SO to its path.",
        tried.join(", "),
        system.advice
    ))
}

#[cfg(test)]
mod tests {
    use super::super::system::{ANDROID, MACOS, UNIX, WINDOWS};
    use super::*;

    /// Searches a machine that has only these libraries.
    fn found(system: &System, present: &[&'static str]) -> Result<&'static str, String> {
        search(system, |name| present.iter().copied().find(|&it| it == name).ok_or("absent".into()))
    }

    #[test]
    fn a_phone_may_have_only_its_vendors_library() {
        for name in ["libOpenCL-pixel.so", "libGLES_mali.so", "libPVROCL.so"] {
            assert_eq!(found(&ANDROID, &[name]), Ok(name));
            assert_eq!(found(&ANDROID, &[name, "libOpenCL.so"]), Ok("libOpenCL.so"));
        }
    }

    #[test]
    fn each_system_gets_its_own_advice() {
        for (system, parts) in [
            (UNIX, ["libOpenCL.so.1 (absent)", "apt install"]),
            (WINDOWS, ["OpenCL.dll (absent)", "graphics driver"]),
            (MACOS, ["OpenCL.framework", "brew install"]),
            (ANDROID, ["libPVROCL.so (absent)", "uses-native-library"]),
        ] {
            let error = found(&system, &[]).unwrap_err();
            assert!(parts.iter().all(|part| error.contains(part)), "{error}");
            assert_eq!(error.contains("apt install"), parts[1] == "apt install");
        }
    }
}
