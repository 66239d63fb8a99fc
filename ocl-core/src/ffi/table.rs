//! Declares the function table, and the macros that call through it.

use std::ptr;

use super::{CL_INVALID_OPERATION, FUNCTIONS, c_void, cl_int, cl_uint};
use crate::{Error, Result};

/// Makes a table slot, a version gate and a public function of each row. `; errcode_ret` marks a
/// trailing status pointer.
macro_rules! functions {
    ($(since $major:literal, $minor:literal { $(
        fn $name:ident($($arg:ident: $ty:ty),* $(; $status:ident)?) $(-> $ret:ty)?;
    )* })*) => {
        pub(crate) struct Table {
            $($(pub $name: Option<
                unsafe extern "system" fn($($ty,)* $($status: *mut cl_int)?) $(-> $ret)?
            >,)*)*
        }

        impl Table {
            /// # Safety
            /// `library` is an OpenCL library, and is never closed.
            pub(super) unsafe fn resolve(library: &libloading::Library) -> Table {
                // SAFETY: each symbol has the signature that the specification gives it.
                unsafe {
                    Table { $($($name: library.get(stringify!($name).as_bytes()).ok().map(|f| *f),)*)* }
                }
            }
        }

        #[allow(dead_code, reason = "functions of 1.0 need no gate")]
        pub(crate) mod since {
            use crate::support::Need;
            $($(pub const $name: Need = Need::Version($major, $minor);)*)*
        }

        /// The name, first version and arity of each core function.
        pub const FUNCTIONS: &[(&str, (u16, u16), usize)] = &[$($((
            stringify!($name),
            ($major, $minor),
            <[&str]>::len(&[$(stringify!($arg),)* $(stringify!($status))?]),
        ),)*)*];

        $($(
            #[doc = concat!("Calls `", stringify!($name), "` (OpenCL ", $major, ".", $minor, ").")]
            ///
            /// Fails with `CL_INVALID_OPERATION` if the library or the symbol is missing.
            ///
            /// # Safety
            /// The platform implements the call, and the arguments meet the specification.
            #[inline]
            pub unsafe fn $name($($arg: $ty,)* $($status: *mut cl_int)?) $(-> $ret)? {
                let Ok(function) = entry!($name) else {
                    // SAFETY: the caller passes null or a pointer to write the status through.
                    $(if let Some(status) = unsafe { $status.as_mut() } {
                        *status = CL_INVALID_OPERATION;
                    })?
                    return Absent::VALUE;
                };
                // SAFETY: the caller's contract.
                unsafe { function($($arg,)* $($status)?) }
            }
        )*)*
    };
}

/// The function, or an error. `entry!(object => name)` first checks that the object's platform has
/// the version that introduced it.
macro_rules! entry {
    ($gate:expr => $name:ident) => {{
        use $crate::support::Gate as _;
        $gate
            .require(stringify!($name), &[$crate::ffi::since::$name])
            .and_then(|()| $crate::ffi::entry!($name))
    }};
    ($name:ident) => {
        $crate::ffi::table()
            .and_then(|table| table.$name.ok_or_else(|| $crate::ffi::missing(stringify!($name))))
    };
}

/// Calls a function that returns a status.
macro_rules! cl {
    ($name:ident($($arg:expr),* $(,)?) $(if $gate:expr)?) => {
        match $crate::ffi::entry!($($gate =>)? $name) {
            Ok(function) => $crate::error::check(stringify!($name), function($($arg),*)),
            Err(error) => Err(error),
        }
    };
}

/// Calls a function that returns a pointer and takes a trailing status pointer, which is left out.
macro_rules! create {
    ($name:ident($($arg:expr),* $(,)?) $(if $gate:expr)?) => {
        match $crate::ffi::entry!($($gate =>)? $name) {
            Ok(function) => {
                let mut status = $crate::ffi::CL_SUCCESS;
                let created = function($($arg,)* &mut status);
                $crate::error::check_created(stringify!($name), status, created)
            }
            Err(error) => Err(error),
        }
    };
}

pub(crate) use {cl, create, entry, functions};

/// What a function that can't be called returns.
pub(crate) trait Absent {
    const VALUE: Self;
}

impl Absent for () {
    const VALUE: () = ();
}

impl Absent for cl_int {
    const VALUE: cl_int = CL_INVALID_OPERATION;
}

impl Absent for *mut c_void {
    const VALUE: *mut c_void = ptr::null_mut();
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
