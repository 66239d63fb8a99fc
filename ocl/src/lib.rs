//! OpenCL for Rust.
