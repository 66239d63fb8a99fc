//! Reading a buffer into a borrowed slice, and writing one to it.

use std::ops::Range;

use crate::internal::{is_large, stage_read, stage_write};
use ocl_core as core;
use ocl_core::memory::PinnedVec;

use super::cmd::{Part, Rect, part_methods};
use crate::error::Result;
use crate::error::ensure;
use crate::objects::Buffer;
use crate::objects::command::{At, Placement, ordered};
use ocl_core::OclPrm;

/// Where a read puts its data. Mutable references to slices, vectors, pinned vectors and arrays
/// convert to it. See [an example](crate::Buffer).
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadDst<'d, T> {
    /// A slice.
    Slice(&'d mut [T]),
}

/// Where a write takes its data from. References to slices, vectors, pinned vectors and arrays
/// convert to it. See [an example](crate::Buffer).
#[derive(Debug)]
#[non_exhaustive]
pub enum WriteSrc<'d, T> {
    /// A slice.
    Slice(&'d [T]),
}

macro_rules! host_side {
    ($side:ident $($mutable:ident)?) => {
        impl<T> $side<'_, T> {
            /// The number of elements.
            #[allow(clippy::len_without_is_empty, reason = "as in ocl 0.19")]
            pub fn len(&self) -> usize {
                let $side::Slice(slice) = self;
                slice.len()
            }
        }

        host_side!($side [] &'d $($mutable)? [T]);
        host_side!($side [] &'d $($mutable)? Vec<T>);
        host_side!($side [] &'d $($mutable)? PinnedVec<T>);
        host_side!($side [const N: usize] &'d $($mutable)? [T; N]);
    };
    ($side:ident [$($generics:tt)*] $source:ty) => {
        impl<'d, T: OclPrm, $($generics)*> From<$source> for $side<'d, T> {
            #[inline]
            fn from(source: $source) -> Self {
                $side::Slice(source)
            }
        }
    };
}
host_side!(ReadDst mut);
host_side!(WriteSrc);

/// The part of the slice that a command uses.
#[derive(Clone, Copy, Debug, Default)]
struct Window {
    start: usize,
    len: Option<usize>,
}

impl Window {
    #[inline]
    fn within(self, limit: usize) -> Result<Range<usize>> {
        let Window { start, len } = self;
        let len = len.unwrap_or(limit.saturating_sub(start));
        ensure!(
            start <= limit && len <= limit - start,
            "BufferCmd",
            "{len} elements at offset {start} don't fit in a slice of {limit}"
        );
        Ok(start..start + len)
    }
}

macro_rules! transfer_cmd {
    ($(#[$doc:meta])* $name:ident($side:ident), $start:ident) => {
        $(#[$doc])*
        #[derive(Debug)]
        #[must_use = "a command does nothing until `enq` is called"]
        pub struct $name<'c, 'd, T: OclPrm> {
            buffer: &'c Buffer<T>,
            order: Placement<'c>,
            part: Part,
            block: bool,
            host: $side<'d, T>,
            window: Window,
        }

        impl<'c, 'd, T: OclPrm> $name<'c, 'd, T> {
            #[inline]
            pub(super) fn new(buffer: &'c Buffer<T>, part: Part, block: bool, order: Placement<'c>, host: $side<'d, T>) -> Self {
                $name { buffer, order, part, block, host, window: Window::default() }
            }

            /// Starts at this element of the slice.
            pub fn $start(mut self, $start: usize) -> Self {
                self.window.start = $start;
                self
            }

            /// Transfers this many elements, instead of the rest of the slice.
            pub fn len(mut self, len: usize) -> Self {
                self.window.len = Some(len);
                self
            }

            part_methods!();
            ordered!('c);
        }
    };
}

transfer_cmd! {
    /// A [command](crate::builders#commands) that reads a [`Buffer`] into a slice. By default it
    /// fills the whole slice, from the start of the buffer.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
    /// let mut data = [0; 4];
    /// // Two elements, from index 2 of the buffer to index 1 of the slice.
    /// buffer.read(&mut data).offset(2).dst_offset(1).len(2).enq()?;
    /// assert_eq!(data, [0, 3, 4, 0]);
    ///
    /// // Four elements don't follow index 2.
    /// assert!(buffer.read(&mut data).offset(2).enq().is_err());
    /// # Ok::<(), ocl::Error>(())
    /// ```
    BufferReadCmd(ReadDst), dst_offset
}

transfer_cmd! {
    /// A [command](crate::builders#commands) that writes a slice to a [`Buffer`]. By default it
    /// writes the whole slice, to the start of the buffer.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[0; 4])?;
    /// // Two elements, from index 1 of the slice to index 2 of the buffer.
    /// buffer.write(&[5, 6, 7, 8]).src_offset(1).len(2).offset(2).enq()?;
    /// assert_eq!(buffer.to_vec()?, [0, 0, 6, 7]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    BufferWriteCmd(WriteSrc), src_offset
}

impl<T: OclPrm> BufferReadCmd<'_, '_, T> {
    /// Reads, and blocks until the data is there.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands), and if:
    /// - the elements or the box don't lie within the buffer, or within the slice;
    /// - it has both an [`offset`](Self::offset) and a [`rect`](Self::rect);
    /// - it was started from a command that already did something else;
    /// - the buffer's flags forbid the host to read it;
    /// - an event that it waits for fails.
    #[inline]
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        let (ReadDst::Slice(data), mem, block) = (self.host, self.buffer.as_core(), self.block);
        let window = self.window.within(data.len())?;
        let (data, rect) = (&mut data[window], self.part.checked_rect()?);
        self.order.enq(|mut at| {
            if is_large(data) && block && rect.is_none() {
                let At { queue, wait, event } = at.reborrow();
                if stage_read(queue, mem, self.part.offset, data, wait, event)? {
                    return Ok(());
                }
            }
            // SAFETY: it blocks, unless the caller of `block` answers for the slice.
            Ok(unsafe {
                match rect {
                    None => core::enqueue_read_buffer(
                        at.queue, mem, block, self.part.offset, data, at.wait, at.event,
                    ),
                    Some(&Rect { origin, other_origin, region, pitches: [a, b, c, d] }) => {
                        core::enqueue_read_buffer_rect(
                            at.queue, mem, block, origin, other_origin, region, a, b, c, d, data,
                            at.wait, at.event,
                        )
                    }
                }
            }?)
        })
    }
}

impl<T: OclPrm> BufferWriteCmd<'_, '_, T> {
    /// Writes, and blocks until the slice is no longer needed. The data may not have reached the
    /// device by then, so an unordered command of another queue must still wait for this one's event.
    ///
    /// # Errors
    /// As for [`BufferReadCmd::enq`], with flags that forbid the host to write.
    #[inline]
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        let (WriteSrc::Slice(data), mem, block) = (self.host, self.buffer.as_core(), self.block);
        let (data, rect) = (&data[self.window.within(data.len())?], self.part.checked_rect()?);
        self.order.enq(|mut at| {
            if is_large(data) && block && rect.is_none() {
                let At { queue, wait, event } = at.reborrow();
                if stage_write(queue, mem, self.part.offset, data, wait, event)? {
                    return Ok(());
                }
            }
            // SAFETY: it blocks, unless the caller of `block` answers for the slice.
            Ok(unsafe {
                match rect {
                    None => core::enqueue_write_buffer(
                        at.queue, mem, block, self.part.offset, data, at.wait, at.event,
                    ),
                    Some(&Rect { origin, other_origin, region, pitches: [a, b, c, d] }) => {
                        core::enqueue_write_buffer_rect(
                            at.queue, mem, block, origin, other_origin, region, a, b, c, d, data,
                            at.wait, at.event,
                        )
                    }
                }
            }?)
        })
    }
}
