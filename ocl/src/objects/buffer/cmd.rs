//! The start of every buffer command, and those that stay on the device.

use ocl_core::{self as core, AsMem, Mem};

use super::{BufferMapCmd, BufferReadCmd, BufferWriteCmd, ReadDst, WriteSrc, fill};
use crate::error::{BufferCmdError, Error, Result};
use crate::objects::command::{At, Choice, Handover, Placement, ordered};
use crate::objects::{Buffer, Event};
use ocl_core::OclPrm;

/// The part of a buffer that a command works on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    pub offset: usize,
    pub rect: Option<Rect>,
    /// A read, write or map was started from a command that already did something else.
    pub chosen_twice: bool,
}

/// A box in this buffer, and one of the same size on the other side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub origin: [usize; 3],
    pub other_origin: [usize; 3],
    pub region: [usize; 3],
    /// The row and slice pitch of this buffer, then of the other side.
    pub pitches: [usize; 4],
}

impl Part {
    /// The box, if the command has one.
    #[inline]
    pub fn checked_rect(&self) -> Result<Option<&Rect>> {
        let problem = match self {
            Part { chosen_twice: true, .. } => "it does one thing, but several were chosen",
            Part { offset: 1.., rect: Some(_), .. } => "it has an `offset` or a `rect`, not both",
            _ => return Ok(self.rect.as_ref()),
        };
        Err(Error::invalid("BufferCmd", problem))
    }

    /// The offset, of a command that has no form for a box.
    pub fn linear(&self) -> Result<usize> {
        match self.checked_rect()? {
            None => Ok(self.offset),
            Some(_) => Err(BufferCmdError::RectUnavailable.into()),
        }
    }
}

/// Gives a command with a field `part: Part` its `offset` and `rect` methods.
macro_rules! part_methods {
    (offset) => {
        /// Starts at this element of the buffer.
        #[inline]
        pub fn offset(mut self, offset: usize) -> Self {
            self.part.offset = offset;
            self
        }
    };
    () => {
        part_methods!(offset);

        /// Works on a rectangle or a box, for a buffer that holds a grid row after row. The `src`
        /// arguments describe this buffer, also for a write, and the `dst` ones the slice or the
        /// other buffer.
        ///
        /// In origins and the region, x counts elements, y rows and z slices, which are the layers
        /// of a 3-D grid. A pitch is the distance from the start of one row, or slice, to that of
        /// the next. A pitch of 0 means that of a grid of just the region's size.
        ///
        /// ```
        /// # let queue = ocl::Queue::builder().build()?;
        /// let grid = ocl::Buffer::from_slice(&queue, &Vec::from_iter(0..12))?; // Three rows of four.
        /// let (mut corner, row_bytes) = ([0; 4], 4 * size_of::<i32>());
        /// // Two columns of two rows, from x = 2 and y = 1 on.
        /// grid.read(&mut corner).rect([2, 1, 0], [0; 3], [2, 2, 1], row_bytes, 0, 0, 0).enq()?;
        /// assert_eq!(corner, [6, 7, 10, 11]);
        /// # Ok::<(), ocl::Error>(())
        /// ```
        #[allow(clippy::too_many_arguments)]
        pub fn rect(
            mut self,
            src_origin: [usize; 3],
            dst_origin: [usize; 3],
            region: [usize; 3],
            src_row_pitch_bytes: usize,
            src_slc_pitch_bytes: usize,
            dst_row_pitch_bytes: usize,
            dst_slc_pitch_bytes: usize,
        ) -> Self {
            let pitches = [
                src_row_pitch_bytes, src_slc_pitch_bytes, dst_row_pitch_bytes, dst_slc_pitch_bytes,
            ];
            self.part.rect =
                Some(Rect { origin: src_origin, other_origin: dst_origin, region, pitches });
            self
        }

        /// With `false`, a read or write returns before it has ended. `read_owned`, `write_owned`
        /// and [`Queue::scope`](crate::Queue::scope) do that safely.
        ///
        /// # Safety
        /// The slice then stays valid and otherwise unused until the command has ended.
        pub unsafe fn block(mut self, block: bool) -> Self {
            self.block = block;
            self
        }
    };
}
pub(super) use part_methods;

#[derive(Debug)]
enum Kind<'c, T> {
    Copy { dst: &'c Mem, dst_offset: Option<usize>, len: Option<usize> },
    CopyToImage { image: &'c Mem, origin: [usize; 3], region: [usize; 3] },
    Fill { pattern: T, len: Option<usize> },
    Handover(Handover),
}

/// A [command](crate::builders#commands) on a [`Buffer`]: choose what it does, refine it, then call
/// [`enq`](Self::enq).
///
/// Fills and copies happen on the device, so no data crosses to the host.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let from = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
/// let to = ocl::Buffer::from_slice(&queue, &[0; 4])?;
/// // Fill two elements from the second on, then copy the last three to the start of `to`.
/// from.cmd().offset(1).fill(9, Some(2)).enq()?;
/// from.cmd().offset(1).copy(&to, None, None).enq()?;
/// assert_eq!(to.to_vec()?, [9, 9, 4, 0]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct BufferCmd<'c, T: OclPrm> {
    buffer: &'c Buffer<T>,
    order: Placement<'c>,
    part: Part,
    block: bool,
    kind: Choice<Kind<'c, T>>,
}

impl<'c, T: OclPrm> BufferCmd<'c, T> {
    #[inline]
    pub(super) fn new(buffer: &'c Buffer<T>) -> Self {
        let order = Placement::new(buffer.default_queue());
        BufferCmd { buffer, order, part: Part::default(), block: true, kind: Choice::None }
    }

    #[inline]
    fn part(&self) -> Part {
        Part { chosen_twice: !matches!(self.kind, Choice::None), ..self.part }
    }

    /// Fills `dst_data` from the buffer.
    #[inline]
    pub fn read<'d, R: Into<ReadDst<'d, T>>>(self, dst_data: R) -> BufferReadCmd<'c, 'd, T> {
        BufferReadCmd::new(self.buffer, self.part(), self.block, self.order, dst_data.into())
    }

    /// Copies `src_data` into the buffer.
    #[inline]
    pub fn write<'d, W: Into<WriteSrc<'d, T>>>(self, src_data: W) -> BufferWriteCmd<'c, 'd, T> {
        BufferWriteCmd::new(self.buffer, self.part(), self.block, self.order, src_data.into())
    }

    /// Maps the buffer into the host's address space.
    pub fn map(self) -> BufferMapCmd<'c, T> {
        BufferMapCmd::new(self.buffer, self.part(), self.order)
    }

    fn choose(self, kind: Kind<'c, T>) -> Self {
        BufferCmd { kind: self.kind.and(kind), ..self }
    }

    /// Copies `len` elements, by default all that follow the offset, to `dst_offset` of another
    /// buffer.
    pub fn copy<'d: 'c, M: AsMem<T>>(
        self,
        dst_buffer: &'d M,
        dst_offset: Option<usize>,
        len: Option<usize>,
    ) -> Self {
        self.choose(Kind::Copy { dst: dst_buffer.as_mem(), dst_offset, len })
    }

    /// Copies tightly packed pixels into a region of an image.
    pub fn copy_to_image<'d: 'c>(
        self,
        image: &'d Mem,
        dst_origin: [usize; 3],
        region: [usize; 3],
    ) -> Self {
        self.choose(Kind::CopyToImage { image, origin: dst_origin, region })
    }

    /// Sets `len` elements, by default all that follow the offset, to `pattern`.
    pub fn fill(self, pattern: T, len: Option<usize>) -> Self {
        self.choose(Kind::Fill { pattern, len })
    }

    pub(crate) fn hand_over(self, handover: Handover) -> Self {
        self.choose(Kind::Handover(handover))
    }

    part_methods!();
    ordered!('c);

    /// Enqueues the command, without waiting for it.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands), and if:
    /// - nothing to do was chosen, or more than one thing;
    /// - a range, box or region doesn't lie within its buffer or image;
    /// - the two sides of a copy overlap;
    /// - a [`rect`](Self::rect) comes with an offset or a length, or with anything but a copy
    ///   between buffers.
    #[inline]
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        let kind = self.kind.into_one("BufferCmd")?;
        self.order.enq(|at| kind.run(at, self.buffer, &self.part))
    }

    /// Starts the command, and returns its event to await.
    ///
    /// # Errors
    /// As for [`enq`](Self::enq).
    #[track_caller]
    pub fn enq_async(self) -> Result<Event> {
        let kind = self.kind.into_one("BufferCmd")?;
        self.order.enq_async(|at| kind.run(at, self.buffer, &self.part))
    }
}

impl<T: OclPrm> Kind<'_, T> {
    #[inline]
    fn run(self, at: At<'_>, buffer: &Buffer<T>, part: &Part) -> Result<()> {
        let (mem, rest) = (buffer.as_core(), buffer.len().saturating_sub(part.offset));
        Ok(match self {
            Kind::Copy { dst, dst_offset, len } => match part.checked_rect()? {
                None => core::enqueue_copy_buffer::<T, _, _, _>(
                    at.queue,
                    mem,
                    dst,
                    part.offset,
                    dst_offset.unwrap_or(0),
                    len.unwrap_or(rest),
                    at.wait,
                    at.event,
                ),
                Some(&Rect { origin, other_origin, region, pitches: [a, b, c, d] }) => {
                    crate::error::ensure!(
                        dst_offset.unwrap_or(0) == 0 && len.is_none(),
                        "BufferCmd",
                        "a copy with a `rect` takes no offset and no length"
                    );
                    core::enqueue_copy_buffer_rect::<T, _, _, _>(
                        at.queue, mem, dst, origin, other_origin, region, a, b, c, d, at.wait,
                        at.event,
                    )
                }
            },
            Kind::CopyToImage { image, origin, region } => {
                core::enqueue_copy_buffer_to_image::<T, _, _, _>(
                    at.queue,
                    mem,
                    image,
                    part.linear()?,
                    origin,
                    region,
                    at.wait,
                    at.event,
                )
            }
            Kind::Fill { pattern, len } => {
                return fill::fill(at, mem, pattern, part.linear()?, len.unwrap_or(rest));
            }
            Kind::Handover(handover) => return handover(mem, at),
        }?)
    }
}
