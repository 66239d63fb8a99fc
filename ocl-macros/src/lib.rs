//! Procedural macros of the `ocl` OpenCL library.
