//! The algorithms. Each has a folder, with a file of kernels for each path that needs its own.
//!
//! One in OpenCL C has a `Template` for each path, which names that file, and does its work inside `Launcher::run`.
//! `gather/` is the smallest example. A test in tests/algo/quick.rs must launch each kernel, so that Oclgrind and the
//! GPUs' compilers see it. For a kernel that only NVIDIA's GPUs get, that test is in tests/mock/algo_nvidia.rs.

pub(super) mod axis;
pub(crate) mod compact;
pub(crate) mod gather;
pub(super) mod map;
pub(super) mod matmul;
pub(super) mod parts;
pub(crate) mod random;
pub(crate) mod reduce;
pub(crate) mod runs;
pub(crate) mod scan;
pub(crate) mod scatter;
pub(crate) mod search;
pub(crate) mod segments;
pub(crate) mod sort;
