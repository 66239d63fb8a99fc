//! Mapping a buffer.

use ocl_core as core;

use super::cmd::{Part, part_methods};
use crate::error::Result;
use crate::objects::command::{At, Placement, map_access, ordered};
use crate::objects::{Buffer, FutureMemMap, MemMap};
use ocl_core::{MapFlags, OclPrm};

/// A [command](crate::builders#commands) that maps a [`Buffer`]: it gives the host a slice of the
/// buffer's contents, as a [`MemMap`]. On a CPU or an integrated GPU that usually takes no copy.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
/// // SAFETY: nothing writes the buffer meanwhile.
/// let middle = unsafe { buffer.map().read().offset(1).len(2).enq()? };
/// assert_eq!(middle[..], [2, 3]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct BufferMapCmd<'c, T: OclPrm> {
    buffer: &'c Buffer<T>,
    order: Placement<'c>,
    part: Part,
    flags: MapFlags,
    len: Option<usize>,
}

impl<'c, T: OclPrm> BufferMapCmd<'c, T> {
    pub(super) fn new(buffer: &'c Buffer<T>, part: Part, order: Placement<'c>) -> Self {
        BufferMapCmd { buffer, order, part, flags: MapFlags::empty(), len: None }
    }

    /// Maps this many elements, instead of all that follow the offset.
    pub fn len(mut self, len: usize) -> Self {
        self.len = Some(len);
        self
    }

    map_access!();
    part_methods!(offset);
    ordered!('c);

    /// Maps, and blocks until the data is there.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands), and if:
    /// - the range doesn't lie within the buffer;
    /// - it was started from a command that had a `rect`, or already did something else;
    /// - the buffer's flags forbid the host this access;
    /// - it is to [`write_invalidate`](Self::write_invalidate), and the device is older than OpenCL
    ///   1.2;
    /// - an event that it waits for fails.
    ///
    /// # Safety
    /// Until it is unmapped, no command and no other mapping writes the range, or reads it if this
    /// one is for writing. A mapping for reading is not written to.
    #[track_caller]
    pub unsafe fn enq(self) -> Result<MemMap<T>> {
        // SAFETY: the caller's contract.
        let map = unsafe { self.mapper(true) }?;
        self.order.enq(map)
    }

    /// Starts mapping, and returns a future of the mapping.
    ///
    /// # Errors
    /// As for [`enq`](Self::enq), except that the future reports an event that fails later.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
    #[track_caller]
    pub unsafe fn enq_async(self) -> Result<FutureMemMap<T>> {
        // SAFETY: the caller's contract; the future keeps the mapping back until it is ready.
        let map = unsafe { self.mapper(false) }?;
        FutureMemMap::start(self.order, map)
    }

    /// # Safety
    /// As for [`enq`](Self::enq), and the mapping is not used before the command has completed.
    unsafe fn mapper(
        &self,
        block: bool,
    ) -> Result<impl FnOnce(At<'_>) -> Result<MemMap<T>> + use<'c, T>> {
        let (mem, flags, offset) = (self.buffer.as_core(), self.access(), self.part.linear()?);
        let len = self.len.unwrap_or(self.buffer.len().saturating_sub(offset));
        // SAFETY: the caller's contract, and `len` elements are mapped.
        Ok(move |at: At<'_>| unsafe {
            let map = core::enqueue_map_buffer(
                at.queue, mem, block, flags, offset, len, at.wait, at.event,
            )?;
            Ok(MemMap::new(map, len, None, None, mem.clone(), at.queue.clone().into()))
        })
    }
}
