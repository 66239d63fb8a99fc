//! The algorithms. Each has a folder, with a file of kernels for each path that needs its own.

pub(super) mod compact;
mod map;
mod parts;
pub(super) mod random;
pub(super) mod reduce;
pub(super) mod scan;
pub(super) mod sort;
