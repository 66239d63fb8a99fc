//! OpenCL for Rust.

pub use ocl_core as core;
