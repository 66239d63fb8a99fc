//! What the launches of one call do with the user's memory.
//!
//! A kernel's parameter can't say which part of a buffer a view has, or that all of it is overwritten.
//! So a call declares that once, and each launch gets the accesses for the buffers that it is given.

use std::ops::Range;

use ocl_core::Mem;
use smallvec::SmallVec;

use crate::error::Result;
use crate::internal::{Access, Mode, buffer_access, mem_address};

/// By the address of the buffer.
#[derive(Default)]
pub(super) struct Declared(SmallVec<[(usize, Parts); 4]>);

#[derive(Default)]
struct Parts {
    read: Option<Range<usize>>,
    written: Option<Range<usize>>,
    /// Whether the next launch that gets the buffer is the first to write all of `written`.
    overwrites: bool,
}

fn extend(part: &mut Option<Range<usize>>, bytes: &Range<usize>) {
    let old = part.take().unwrap_or(bytes.clone());
    *part = Some(old.start.min(bytes.start)..old.end.max(bytes.end));
}

impl Declared {
    #[inline]
    fn find(&self, mem: &Mem) -> Result<usize, usize> {
        self.0.binary_search_by_key(&mem_address(mem), |(address, _)| *address)
    }

    /// Adds to a buffer's accesses. An empty range declares that it has none.
    #[inline]
    pub fn add(&mut self, mem: &Mem, bytes: Range<usize>, mode: Mode) {
        let at = self.find(mem).unwrap_or_else(|at| {
            self.0.insert(at, (mem_address(mem), Parts::default()));
            at
        });
        let parts = &mut self.0[at].1;
        if !bytes.is_empty() && matches!(mode, Mode::Read | Mode::Update) {
            extend(&mut parts.read, &bytes);
        }
        if !bytes.is_empty() && mode != Mode::Read {
            extend(&mut parts.written, &bytes);
            parts.overwrites = mode == Mode::Overwrite && parts.written == Some(bytes);
        }
    }

    /// Lists the accesses of a launch that gets `mem`. Any other memory than the declared is the call's
    /// own, and is read and written.
    #[inline]
    pub fn accesses<'m>(&mut self, mem: &'m Mem, list: &mut Vec<Access<'m>>) -> Result<()> {
        let Ok(at) = self.find(mem) else {
            list.push(buffer_access(mem, 0..mem.buffer_len::<u8>()?, Mode::Update));
            return Ok(());
        };
        let Parts { read, written, overwrites } = &mut self.0[at].1;
        let mode = if std::mem::take(overwrites) { Mode::Overwrite } else { Mode::Write };
        list.extend(read.clone().map(|bytes| buffer_access(mem, bytes, Mode::Read)));
        list.extend(written.clone().map(|bytes| buffer_access(mem, bytes, mode)));
        Ok(())
    }
}
