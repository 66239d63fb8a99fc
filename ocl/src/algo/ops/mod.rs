//! The algorithms. Each has a folder, with a file of kernels for each path that needs its own.

pub(super) mod axis;
pub(super) mod compact;
pub(super) mod gather;
pub(super) mod map;
pub(super) mod matmul;
pub(super) mod parts;
pub(super) mod random;
pub(super) mod reduce;
pub(super) mod runs;
pub(super) mod scan;
pub(super) mod scatter;
pub(super) mod search;
pub(super) mod segments;
pub(super) mod sort;
