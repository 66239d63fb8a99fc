//! Memory through which the work-groups of one launch pass notes to each other. board.cl has its layout.
//!
//! Taking and clearing scratch memory costs as much as a small launch. So an in-order queue, whose
//! launches can't overlap, keeps one board for all of them. Each launch marks its notes with a new
//! tag, and takes no notice of older ones.

use crate::internal::peek;
use ocl_core::{CommandQueue, Event, Mem, MemFlags};

use crate::error::Result;

/// The size of a queue's board, in 32-bit words. A launch that needs more takes long anyway.
pub(super) const KEPT_WORDS: usize = 1 << 16;

/// The 32-bit words of a board for so many work-groups.
pub(super) fn words(groups: usize) -> usize {
    (1 + groups) * 8
}

/// A queue's board.
#[derive(Default)]
pub(super) struct Board {
    mem: Option<Mem>,
    /// The last launch's, or 0 if the board must be cleared.
    tag: u32,
    /// The last clearing, until it is known to have run. It fails if a command before it does.
    clearing: Option<Event>,
}

impl Board {
    /// The memory and the tag for the queue's next launch.
    #[inline]
    pub fn next(&mut self, queue: &CommandQueue) -> Result<(&Mem, u32)> {
        let mem = match self.mem.take() {
            Some(mem) => mem,
            // SAFETY: there is no host data.
            None => unsafe {
                ocl_core::create_buffer::<_, u32>(queue, MemFlags::READ_WRITE, KEPT_WORDS, None)
            }?,
        };
        let mem = self.mem.insert(mem);
        match self.clearing.as_ref().map(peek) {
            Some(Ok(true)) => self.clearing = None,
            Some(Err(_)) => self.tag = 0,
            Some(Ok(false)) | None => {}
        }
        if self.tag == 0 || self.tag == u32::MAX {
            self.tag = 0;
            let (none, mut event) = (None::<()>, Event::null());
            ocl_core::enqueue_fill_buffer(
                queue,
                &*mem,
                0u32,
                0,
                KEPT_WORDS,
                none,
                Some(&mut event),
                None,
            )?;
            self.clearing = Some(event);
        }
        self.tag += 1;
        Ok((mem, self.tag))
    }
}
