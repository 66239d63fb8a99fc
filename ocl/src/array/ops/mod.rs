//! The algorithms. Each has a folder, with a file of kernels for each path that needs its own.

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
