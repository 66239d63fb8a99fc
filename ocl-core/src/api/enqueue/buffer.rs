//! Reading, writing, copying and filling buffers.
#![allow(clippy::too_many_arguments)]

use std::ptr;

use super::{Command, enqueue};
use crate::api::create_buffer;
use crate::driver::{Gate, OpenclVersion};
use crate::error::{Detail, Result, ensure};
use crate::handle::layer::{Span, Work};
use crate::handle::{
    AsMem, ClNullEventPtr, ClWaitListPtr, CommandQueue, Event, Mem, MemCmdAll, MemCmdRw, Mode,
};
use crate::length::{self, Rect};
use crate::prm::OclPrm;
use crate::sys::cl_mem;
use crate::tables::MemFlags;

/// A box within a live buffer.
pub(crate) type Side = (cl_mem, Rect);

/// A copy between two boxes, as the driver can take it.
pub(crate) struct BoxCopy {
    pub src: Side,
    pub dst: Side,
    /// A buffer that the box must pass through, in two copies.
    pub scratch: Option<(Mem, Rect)>,
}

impl<'a> Span<'a> {
    /// `size` bytes from byte `start` on, which are `T`s.
    #[inline]
    pub fn of<T>(buffer: &'a Mem, start: usize, size: usize) -> Span<'a> {
        Span { buffer, bytes: start..start + size, element_bytes: size_of::<T>(), has_gaps: false }
    }

    /// A box that lies within the buffer.
    fn of_box<T>(buffer: &'a Mem, rect: &Rect) -> Span<'a> {
        let [x, y, z] = rect.origin;
        let start = x + y * rect.row_pitch + z * rect.slice_pitch;
        let has_gaps = rect.end - start != box_bytes(rect);
        Span { has_gaps, ..Span::of::<T>(buffer, start, rect.end - start) }
    }
}

fn box_bytes(rect: &Rect) -> usize {
    rect.region.iter().product()
}

impl<Ewl: ClWaitListPtr, En: ClNullEventPtr> Command<'_, Ewl, En> {
    /// The buffer's handle, and the offset and size in bytes of a range that lies within it.
    #[inline]
    pub(crate) fn range<T>(
        &self,
        buffer: &Mem,
        offset: usize,
        len: usize,
    ) -> Result<(cl_mem, usize, usize)> {
        let (offset, size) =
            length::range::<T>(self.call, offset, len, buffer.buffer_bytes(self.call)?)?;
        Ok((self.handle(buffer)?, offset, size))
    }

    /// The buffer's handle, and a box that lies within it.
    pub(crate) fn rect<T>(
        &self,
        buffer: &Mem,
        origin: [usize; 3],
        region: [usize; 3],
        pitches: [usize; 2],
    ) -> Result<(cl_mem, Rect)> {
        let rect = Rect::new(self.call, size_of::<T>(), origin, region, pitches)?;
        Ok((
            self.handle(buffer)?,
            rect.within(self.call, "the buffer", buffer.buffer_bytes(self.call)?)?,
        ))
    }

    /// Checks a copy between two boxes, each given by its buffer, origin and pitches.
    pub(crate) fn box_copy<T>(
        &self,
        sides: [(&Mem, [usize; 3], [usize; 2]); 2],
        region: [usize; 3],
    ) -> Result<BoxCopy> {
        let side = |(buffer, origin, pitches)| -> Result<_> {
            let (_, mut rect) = self.rect::<T>(buffer, origin, region, pitches)?;
            let (mem, start) = self.stand_in(buffer)?;
            rect.origin[0] += start;
            Ok((mem, rect))
        };
        let (src, dst) = (side(sides[0])?, side(sides[1])?);
        // Two objects may now be one, but were not bound by the rules for a copy within a buffer,
        // such as that its pitches are equal.
        if src.0 != dst.0 || sides[0].0 == sides[1].0 {
            return Ok(BoxCopy { src, dst, scratch: None });
        }
        let tight = Rect::new(self.call, 1, [0; 3], src.1.region, [0; 2])?;
        // SAFETY: there is no host data.
        let scratch =
            unsafe { create_buffer::<_, u8>(self.queue, MemFlags::READ_WRITE, tight.end, None) }?;
        Ok(BoxCopy { src, dst, scratch: Some((scratch, tight)) })
    }

    fn copy_box(self, (src, from): Side, (dst, to): Side) -> Result<()> {
        let queue = self.queue;
        // SAFETY: both boxes lie within live buffers.
        unsafe {
            enqueue!(self, clEnqueueCopyBufferRect(
                src, dst, from.origin.as_ptr(), to.origin.as_ptr(), to.region.as_ptr(),
                from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch,
            ) if queue)
        }
    }

    /// The handle through which boxes and pixels are copied, and the buffer's first byte in it: a
    /// sub-buffer's parent, where the driver would crash on the sub-buffer.
    pub(super) fn stand_in(&self, buffer: &Mem) -> Result<(cl_mem, usize)> {
        if self.queue.quirks()?.crashes_on_sub_buffer_boxes {
            if let Some(parent) = buffer.associated_memobject()? {
                // The sub-buffer keeps its parent alive.
                return Ok((parent.raw(), buffer.offset_bytes()?));
            }
        }
        Ok((buffer.raw(), 0))
    }

    /// A box that lies within `data`.
    fn host_rect<T>(
        &self,
        data: &[T],
        origin: [usize; 3],
        region: [usize; 3],
        pitches: [usize; 2],
    ) -> Result<Rect> {
        Rect::new(self.call, size_of::<T>(), origin, region, pitches)?.within(
            self.call,
            "the slice",
            size_of_val(data),
        )
    }
}

/// Reads `data.len()` elements from `offset` on.
///
/// # Safety
/// Unless `block` is set, `data` stays valid and otherwise unused until the command has ended.
#[inline]
#[track_caller]
#[doc(alias = "clEnqueueReadBuffer")]
pub unsafe fn enqueue_read_buffer<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    buffer: M,
    block: bool,
    offset: usize,
    data: &mut [T],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdRw,
{
    let command =
        Command::new("clEnqueueReadBuffer", command_queue, wait_list, new_event).blocking(block);
    let (mem, offset, size) = command.range::<T>(buffer.as_mem(), offset, data.len())?;
    if size == 0 {
        return command.skip();
    }
    let span = Some(Span::of::<T>(buffer.as_mem(), offset, size));
    let command = command.doing(Work::Transfer { from: span, to: None, bytes: size });
    let host = data.as_mut_ptr().cast();
    // SAFETY: `host` has `size` bytes, and the caller answers for their lifetime.
    unsafe { enqueue!(command, |block| clEnqueueReadBuffer(mem, block, offset, size, host)) }
}

/// Writes `data` from `offset` on.
///
/// # Safety
/// Unless `block` is set, `data` stays valid and unchanged until the command has ended.
#[inline]
#[track_caller]
#[doc(alias = "clEnqueueWriteBuffer")]
pub unsafe fn enqueue_write_buffer<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    buffer: M,
    block: bool,
    offset: usize,
    data: &[T],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdRw,
{
    let command =
        Command::new("clEnqueueWriteBuffer", command_queue, wait_list, new_event).blocking(block);
    let (mem, offset, size) = command.range::<T>(buffer.as_mem(), offset, data.len())?;
    if size == 0 {
        return command.skip();
    }
    let span = Some(Span::of::<T>(buffer.as_mem(), offset, size));
    let command = command.doing(Work::Transfer { from: None, to: span, bytes: size });
    let host = data.as_ptr().cast();
    // SAFETY: `host` has `size` bytes, and the caller answers for their lifetime.
    unsafe { enqueue!(command, |block| clEnqueueWriteBuffer(mem, block, offset, size, host)) }
}

/// Reads a box. In origins and the region, x counts elements, y rows and z slices. A pitch of 0
/// means tightly packed.
///
/// # Safety
/// As for [`enqueue_read_buffer`].
#[track_caller]
#[doc(alias = "clEnqueueReadBufferRect")]
pub unsafe fn enqueue_read_buffer_rect<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    buffer: M,
    block: bool,
    buffer_origin: [usize; 3],
    host_origin: [usize; 3],
    region: [usize; 3],
    buffer_row_pitch_bytes: usize,
    buffer_slc_pitch_bytes: usize,
    host_row_pitch_bytes: usize,
    host_slc_pitch_bytes: usize,
    data: &mut [T],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdRw,
{
    let command = Command::new("clEnqueueReadBufferRect", command_queue, wait_list, new_event)
        .blocking(block);
    if region.contains(&0) {
        return command.skip();
    }
    let pitches = [buffer_row_pitch_bytes, buffer_slc_pitch_bytes];
    let (mem, device) = command.rect::<T>(buffer.as_mem(), buffer_origin, region, pitches)?;
    let host = command.host_rect(
        data,
        host_origin,
        region,
        [host_row_pitch_bytes, host_slc_pitch_bytes],
    )?;
    let span = Some(Span::of_box::<T>(buffer.as_mem(), &device));
    let command = command.doing(Work::Transfer { from: span, to: None, bytes: box_bytes(&device) });
    // SAFETY: the box lies within `data`, and the caller answers for its lifetime.
    unsafe {
        enqueue!(command, |block| clEnqueueReadBufferRect(
            mem, block, device.origin.as_ptr(), host.origin.as_ptr(), host.region.as_ptr(),
            device.row_pitch, device.slice_pitch, host.row_pitch, host.slice_pitch,
            data.as_mut_ptr().cast(),
        ) if command_queue)
    }
}

/// Writes a box, with the units of [`enqueue_read_buffer_rect`].
///
/// # Safety
/// As for [`enqueue_write_buffer`].
#[track_caller]
#[doc(alias = "clEnqueueWriteBufferRect")]
pub unsafe fn enqueue_write_buffer_rect<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    buffer: M,
    block: bool,
    buffer_origin: [usize; 3],
    host_origin: [usize; 3],
    region: [usize; 3],
    buffer_row_pitch_bytes: usize,
    buffer_slc_pitch_bytes: usize,
    host_row_pitch_bytes: usize,
    host_slc_pitch_bytes: usize,
    data: &[T],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdRw,
{
    let command = Command::new("clEnqueueWriteBufferRect", command_queue, wait_list, new_event)
        .blocking(block);
    if region.contains(&0) {
        return command.skip();
    }
    let pitches = [buffer_row_pitch_bytes, buffer_slc_pitch_bytes];
    let (mem, device) = command.rect::<T>(buffer.as_mem(), buffer_origin, region, pitches)?;
    let host = command.host_rect(
        data,
        host_origin,
        region,
        [host_row_pitch_bytes, host_slc_pitch_bytes],
    )?;
    let span = Some(Span::of_box::<T>(buffer.as_mem(), &device));
    let command = command.doing(Work::Transfer { from: None, to: span, bytes: box_bytes(&device) });
    // SAFETY: the box lies within `data`, and the caller answers for its lifetime.
    unsafe {
        enqueue!(command, |block| clEnqueueWriteBufferRect(
            mem, block, device.origin.as_ptr(), host.origin.as_ptr(), host.region.as_ptr(),
            device.row_pitch, device.slice_pitch, host.row_pitch, host.slice_pitch,
            data.as_ptr().cast(),
        ) if command_queue)
    }
}

/// Copies `len` elements. The ranges must not overlap.
#[inline]
#[track_caller]
#[doc(alias = "clEnqueueCopyBuffer")]
pub fn enqueue_copy_buffer<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    src_buffer: M,
    dst_buffer: M,
    src_offset: usize,
    dst_offset: usize,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    let command = Command::new("clEnqueueCopyBuffer", command_queue, wait_list, new_event);
    let (src, from, size) = command.range::<T>(src_buffer.as_mem(), src_offset, len)?;
    let (dst, to, _) = command.range::<T>(dst_buffer.as_mem(), dst_offset, len)?;
    if size == 0 {
        return command.skip();
    }
    let command = command.doing(Work::Transfer {
        from: Some(Span::of::<T>(src_buffer.as_mem(), from, size)),
        to: Some(Span::of::<T>(dst_buffer.as_mem(), to, size)),
        bytes: size,
    });
    // SAFETY: both ranges lie within live buffers.
    unsafe { enqueue!(command, clEnqueueCopyBuffer(src, dst, from, to, size)) }
        .detail(|| format!("copying {len} elements from offset {src_offset} to {dst_offset}"))
}

/// Copies a box, with the units of [`enqueue_read_buffer_rect`].
#[track_caller]
#[doc(alias = "clEnqueueCopyBufferRect")]
pub fn enqueue_copy_buffer_rect<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    src_buffer: M,
    dst_buffer: M,
    src_origin: [usize; 3],
    dst_origin: [usize; 3],
    region: [usize; 3],
    src_row_pitch_bytes: usize,
    src_slc_pitch_bytes: usize,
    dst_row_pitch_bytes: usize,
    dst_slc_pitch_bytes: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    let command = Command::new("clEnqueueCopyBufferRect", command_queue, wait_list, new_event);
    if region.contains(&0) {
        return command.skip();
    }
    let from = (src_buffer.as_mem(), src_origin, [src_row_pitch_bytes, src_slc_pitch_bytes]);
    let to = (dst_buffer.as_mem(), dst_origin, [dst_row_pitch_bytes, dst_slc_pitch_bytes]);
    let BoxCopy { src, dst, scratch } = command.box_copy::<T>([from, to], region)?;
    let span = |(buffer, origin, pitches)| -> Result<_> {
        Ok(Some(Span::of_box::<T>(buffer, &command.rect::<T>(buffer, origin, region, pitches)?.1)))
    };
    let (from, to, bytes) = (span(from)?, span(to)?, box_bytes(&src.1));
    let Some((scratch, tight)) = scratch else {
        return command.doing(Work::Transfer { from, to, bytes }).copy_box(src, dst);
    };
    let Command { call, wait_list, new_event, .. } = command;
    let (between, mut arrived) = ((scratch.raw(), tight), [Event::null()]);
    let terms = wait_list.as_ref().map(Ewl::terms).unwrap_or_default();
    Command::new(call, command_queue, Some(terms), Some(&mut arrived[0]))
        .doing(Work::Transfer { from, to: None, bytes })
        .using(&[scratch.whole_access(Mode::Overwrite)])
        .copy_box(src, between)?;
    Command::new(call, command_queue, Some(terms.after(&arrived)), new_event)
        .doing(Work::Transfer { from: None, to, bytes })
        .using(&[scratch.whole_access(Mode::Read)])
        .copy_box(between, dst)
}

/// The size of a fill pattern, which OpenCL limits to that of its own types.
pub(crate) fn pattern_bytes<T>(call: &'static str) -> Result<usize> {
    let size = size_of::<T>();
    ensure!(
        size.is_power_of_two() && size <= 128,
        call,
        "a pattern has 1, 2, 4, ... or 128 bytes, not {size}"
    );
    Ok(size)
}

/// Sets `len` elements from `offset` on to `pattern`, whose size must be a power of two up to 128.
#[inline]
#[track_caller]
#[doc(alias = "clEnqueueFillBuffer")]
pub fn enqueue_fill_buffer<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    buffer: M,
    pattern: T,
    offset: usize,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
    _device_version: Option<&OpenclVersion>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdRw,
{
    let command = Command::new("clEnqueueFillBuffer", command_queue, wait_list, new_event);
    let (mem, offset, size) = command.range::<T>(buffer.as_mem(), offset, len)?;
    if size == 0 {
        return command.skip();
    }
    let (value, value_size) = (ptr::from_ref(&pattern).cast(), pattern_bytes::<T>(command.call)?);
    let span = Some(Span::of::<T>(buffer.as_mem(), offset, size));
    let command = command.doing(Work::Transfer { from: None, to: span, bytes: size });
    // SAFETY: the driver copies the pattern before it returns.
    unsafe {
        enqueue!(command, clEnqueueFillBuffer(mem, value, value_size, offset, size) if command_queue)
    }
}
