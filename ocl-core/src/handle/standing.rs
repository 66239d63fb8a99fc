//! What every call of an algorithm must know of its buffers.

use crate::tables::MemFlags;

/// What a kernel may do with a buffer, and which others share its bytes. None of that ever changes.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// Those that it was created with.
    pub flags: MemFlags,
    /// The address of the buffer that it is a part of, or else its own.
    pub whole: usize,
    /// Where it starts in that.
    pub offset_bytes: usize,
}
