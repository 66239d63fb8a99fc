//! Policy built on the wrappers: how futures wait, and how memory is pinned, staged and recycled.

pub mod future;
pub mod memory;
