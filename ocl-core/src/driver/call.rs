//! Calling a C function: finding it, passing its gate, and turning its status into a `Result`.

use std::ptr;

use crate::error::{Error, Result};
use crate::sys::{FUNCTIONS, cl_uint};

/// The version that a core function needs.
macro_rules! since {
    ($name:ident) => {
        $crate::tables::Need::Version(
            $crate::sys::introduced::$name.0,
            $crate::sys::introduced::$name.1,
        )
    };
}

/// The function, or an error. `entry!(object => name)` first checks that the object's platform has
/// the version that introduced it. It has no closures, since each would be compiled at every use.
macro_rules! entry {
    ($gate:expr => $name:ident) => {{
        use $crate::driver::Gate as _;
        match $gate.require(stringify!($name), &[$crate::driver::since!($name)]) {
            Ok(()) => $crate::driver::entry!($name),
            Err(error) => Err(error),
        }
    }};
    ($name:ident) => {
        match $crate::sys::library() {
            Ok(library) => match library.$name {
                Some(function) => Ok(function),
                None => Err($crate::driver::missing(stringify!($name))),
            },
            Err(why) => Err($crate::driver::unavailable(why)),
        }
    };
}

/// Calls a function that returns a status.
macro_rules! cl {
    ($name:ident($($arg:expr),* $(,)?) $(if $gate:expr)?) => {
        match $crate::driver::entry!($($gate =>)? $name) {
            Ok(function) => $crate::error::check(stringify!($name), function($($arg),*)),
            Err(error) => Err(error),
        }
    };
}

/// Calls a function that returns a pointer and takes a trailing status pointer, which is left out.
macro_rules! create {
    ($name:ident($($arg:expr),* $(,)?) $(if $gate:expr)?) => {
        match $crate::driver::entry!($($gate =>)? $name) {
            Ok(function) => {
                let mut status = $crate::sys::CL_SUCCESS;
                let created = function($($arg,)* &mut status);
                $crate::error::check_created(stringify!($name), status, created)
            }
            Err(error) => Err(error),
        }
    };
}

pub(crate) use {cl, create, entry, since};

#[cold]
pub(crate) fn unavailable(why: &str) -> Error {
    Error::NoDriver(why.to_owned())
}

#[cold]
pub(crate) fn missing(name: &'static str) -> Error {
    let row = FUNCTIONS.iter().find(|row| row.0 == name);
    let (major, minor) = row.map_or((1, 0), |row| row.1);
    let problem = "the OpenCL library that was loaded doesn't export it";
    Error::unsupported(name, format_args!("OpenCL {major}.{minor}, but {problem}"))
}

/// Asks `call(capacity, items, count)` for a count, then for that many items.
pub(crate) fn list<T: Clone>(
    blank: T,
    call: impl Fn(cl_uint, *mut T, *mut cl_uint) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count = 0;
    call(0, ptr::null_mut(), &mut count)?;
    let mut items = vec![blank; count as usize];
    if count > 0 {
        call(count, items.as_mut_ptr(), &mut count)?;
    }
    items.truncate(count as usize);
    Ok(items)
}

/// The count and pointer of a list, as C takes them: an empty list is null.
#[inline]
pub(crate) fn counted<T>(items: &[T]) -> (cl_uint, *const T) {
    let count = cl_uint::try_from(items.len()).unwrap_or(cl_uint::MAX);
    (count, if items.is_empty() { ptr::null() } else { items.as_ptr() })
}
