//! Pinned host memory, staged transfers and recycled buffers.
//!
//! Unlike the rest of this crate, these take several C calls each. They are here because they must
//! see the commands of both layers; `ocl::memory` is the usual way to them.

mod crew;
pub(crate) mod mapped;
mod pages;
mod pinned;
mod pipeline;
mod pool;
mod shelves;
mod staging;

pub use pinned::PinnedVec;
pub(crate) use pool::Lease;
pub use pool::Pool;
pub use shelves::PoolStats;
pub use staging::{Staging, set_staging, staged_bytes};
#[doc(hidden)]
pub use staging::{is_large, may_stage, stage_read, stage_write};

use crate::{DeviceId, DeviceType, Result};

/// Whether the device has memory of its own, across a bus.
fn is_discrete(device: DeviceId) -> Result<bool> {
    // The second query is absent from OpenCL 1.0.
    Ok(!device.device_type()?.contains(DeviceType::CPU)
        && !device.host_unified_memory().unwrap_or(false))
}
