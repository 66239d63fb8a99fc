//! The copies that kernels get in place of their buffers.

use std::sync::Arc;

use super::guard::GUARD_BYTES;
use crate::api::{BufferRegion, create_buffer, create_sub_buffer};
use crate::error::Result;
use crate::handle::{CommandQueue, Mem};
use crate::tables::MemFlags;

/// How much a queue keeps for later launches.
const MAX_SHADOWS: usize = 64;
const MAX_KEPT_BYTES: usize = 1 << 30;

pub(super) struct Shadow {
    /// The zones and what lies between them.
    pub block: Mem,
    /// That middle part. It stays with the block, since PoCL 7 crashes if a sub-buffer is released
    /// while its parent is in use.
    pub view: Mem,
    /// The contents before the launch.
    pub snapshot: Mem,
    size_bytes: usize,
}

/// Shadows whose commands come before a queue's next launch. The one that has rested longest is first.
#[derive(Default)]
pub(super) struct Spares(Vec<Arc<Shadow>>);

impl Spares {
    pub fn take(&mut self, queue: &CommandQueue, size_bytes: usize) -> Result<Arc<Shadow>> {
        if let Some(index) = self.0.iter().position(|shadow| shadow.size_bytes == size_bytes) {
            return Ok(self.0.remove(index));
        }
        // SAFETY: there is no host data.
        let buffer =
            |len| unsafe { create_buffer::<_, u8>(queue, MemFlags::READ_WRITE, len, None) };
        let (block, snapshot) = (buffer(size_bytes + 2 * GUARD_BYTES)?, buffer(size_bytes)?);
        let middle = BufferRegion::<u8>::new(GUARD_BYTES, size_bytes);
        let view = create_sub_buffer(&block, MemFlags::READ_WRITE, &middle)?;
        Ok(Arc::new(Shadow { block, view, snapshot, size_bytes }))
    }

    /// Keeps the shadows of one launch, and as many older ones as is reasonable.
    pub fn keep(&mut self, mut newest: Vec<Arc<Shadow>>) {
        let mut kept_bytes = 0;
        while let Some(older) = self.0.pop() {
            kept_bytes += older.size_bytes;
            if newest.len() >= MAX_SHADOWS || kept_bytes > MAX_KEPT_BYTES {
                break;
            }
            newest.insert(0, older);
        }
        self.0 = newest;
    }
}
