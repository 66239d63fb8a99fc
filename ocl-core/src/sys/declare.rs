//! The macro that declares the function table.

use std::ptr;

use super::{CL_INVALID_OPERATION, c_void, cl_int};

/// Makes a slot, a version and a public function of each row. `; errcode_ret` marks a
/// trailing status pointer.
macro_rules! functions {
    ($(since $major:literal, $minor:literal { $(
        fn $name:ident($($arg:ident: $ty:ty),* $(; $status:ident)?) $(-> $ret:ty)?;
    )* })*) => {
        pub(crate) struct Functions {
            $($(pub $name: Option<
                unsafe extern "system" fn($($ty,)* $($status: *mut cl_int)?) $(-> $ret)?
            >,)*)*
        }

        impl Functions {
            /// # Safety
            /// `library` is an OpenCL library.
            #[allow(clippy::missing_transmute_annotations, reason = "the field has the type")]
            pub(super) unsafe fn resolve(library: &super::loader::Symbols) -> Functions {
                let address = |name| library.address(name).unwrap_or(std::ptr::null_mut());
                // SAFETY: each symbol has the signature that the specification gives it, and a
                // null pointer is `None`.
                unsafe {
                    Functions { $($($name: std::mem::transmute(address(stringify!($name))),)*)* }
                }
            }
        }

        /// The version that introduced each function.
        #[allow(dead_code, reason = "functions of 1.0 need no gate")]
        pub(crate) mod introduced {
            $($(pub const $name: (u16, u16) = ($major, $minor);)*)*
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
                let Ok(&Functions { $name: Some(function), .. }) = super::library() else {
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

pub(crate) use functions;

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
