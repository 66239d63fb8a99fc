//! What this crate needs of the core beyond its public API. No other file names `__private` there.

pub use ocl_core::__private::*;
