//! Pinned host memory, staged transfers and recycled buffers.
//!
//! Unlike the rest of this crate, these take several C calls each. They are here because they must
//! see the commands of both layers; `ocl::memory` is the usual way to them.

mod pages;
mod pinned;
pub(crate) mod pool;
pub(crate) mod staging;

pub use pinned::PinnedVec;
pub use pool::{Pool, PoolStats};
pub use staging::{Staging, set_staging, staged_bytes};

use crate::driver::DeviceId;
use crate::error::Result;
use crate::tables::DeviceType;

/// Whether the device has memory of its own, across a bus.
fn is_discrete(device: DeviceId) -> Result<bool> {
    // The second query is absent from OpenCL 1.0.
    Ok(!device.device_type()?.contains(DeviceType::CPU)
        && !device.host_unified_memory().unwrap_or(false))
}
