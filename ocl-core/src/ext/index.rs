//! How an extension joins the library, and the index of everything that tables declare.
//!
//! An extension is a file, and a line in the list of `ext/mod.rs`. The file declares what the
//! extension adds to OpenCL, and then defines any wrappers. Each kind of item is optional:
//!
//! ```text
//! super::extension! {
//!     "cl_khr_semaphore";
//!
//!     // Rows for an ordinary table. They expand in its file, so a type needs its full path.
//!     impl Status {
//!         /// The semaphore is not valid.
//!         CL_INVALID_SEMAPHORE_KHR(-1142);
//!     }
//!
//!     /// A table of its own, written as `tables/mod.rs` describes.
//!     pub enum SemaphoreType {
//!         /// It is signalled or not.
//!         Binary = CL_SEMAPHORE_TYPE_BINARY_KHR(1);
//!     }
//!
//!     /// A constant that belongs to no table.
//!     const CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: u64 = 0x2053;
//!
//!     // Functions, as `api/extension.rs` describes, after the extensions that provide them.
//!     ["cl_khr_semaphore"] {
//!         fn clRetainSemaphoreKHR(sema_object: *mut c_void) -> cl_int;
//!     }
//! }
//! ```
//!
//! A row needs the extension, unless it has a `#[requires]` of its own.
//!
//! An enum can't gain variants from another file, so the added rows travel to their tables as
//! tokens. Each `extension!` defines a macro, `add_rows!`, that appends its rows to those that it
//! is given and hands them to the next extension's. [`extensions!`] runs that chain once. Its last
//! link defines `define_tables!`, which holds all the rows, and with which the lower floors define
//! their tables. The tokens keep their places, so an error points at the extension's row.

pub use crate::tables::description::{Row, Table};

use super::declared;
use crate::api::info::index as queries;
use crate::tables::index as values;

macro_rules! extension {
    ($($items:tt)*) => { ocl_macros::__private! { $($items)* } };
}

/// Declares the extensions' modules, and gathers what they declare.
macro_rules! extensions {
    ($($visibility:vis mod $name:ident;)*) => {
        $($visibility mod $name;)*

        pub(crate) mod declared {
            use super::raw;

            crate::tables::gather!($($name),*);

            /// The name and value of each constant that belongs to no table.
            pub const NUMBERS: &[&[(&str, i64)]] = &[$($name::NUMBERS),*];

            /// Every extension function.
            pub const FUNCTIONS: &[&[crate::api::extension::FunctionRow]] = &[
                $($name::FUNCTIONS,)*
                crate::api::promoted::FUNCTIONS,
                raw::execution::FUNCTIONS,
                raw::media::FUNCTIONS,
                raw::memory::FUNCTIONS,
            ];
        }

        index::add_rows! { [$($name)* index] $ }
    };
}

/// The first link of the chain, and the last. `$d` is a dollar sign, for the inner macro.
macro_rules! add_rows {
    ([$first:ident $($rest:ident)*] $d:tt) => {
        $first::add_rows! { [$($rest)*] $d }
    };
    ([] $d:tt $($rows:tt)*) => {
        macro_rules! define_tables {
            ($d($d tables:tt)*) => { ocl_macros::__private! { [$($rows)*] $d($d tables)* } };
        }
        pub(crate) use define_tables;
    };
}

pub(super) use {add_rows, extension, extensions};

/// Every table.
#[inline]
pub fn tables() -> impl Iterator<Item = &'static Table> {
    [values::TABLES, queries::TABLES, declared::TABLES].into_iter().flatten().copied().flatten()
}

/// The row of a constant.
///
/// # Panics
/// If it has none.
#[inline]
pub fn row(c_name: &str) -> &'static Row {
    tables().flat_map(|table| table.rows).find(|row| row.c_name == c_name).expect("it has a row")
}

/// The C constants that cl-sys lacks.
pub mod constants {
    pub use super::{declared::constants::*, queries::constants::*, values::constants::*};
    pub use crate::tables::numbers::*;
}

/// Every enumeration, query and result.
pub mod enums {
    pub use super::{declared::enums::*, queries::enums::*, values::enums::*};
}

/// Every bit field, and each flag as a free constant.
pub mod flags {
    pub use super::{declared::flags::*, values::flags::*};
}
