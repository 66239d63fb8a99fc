//! Thin, sound wrappers of OpenCL 1.0 to 3.1.
