//! Reading, writing, copying and filling images.
//!
//! Origins and regions count pixels; an array's layers are the axis after its last.
#![allow(clippy::too_many_arguments)]

use std::mem::MaybeUninit;
use std::ptr;

use super::{Command, enqueue};
use crate::driver::{Gate, OpenclVersion};
use crate::error::{Error, Result, ensure};
use crate::handle::layer::{Span, Work};
use crate::handle::{
    AsMem, ClNullEventPtr, ClWaitListPtr, CommandQueue, ImageLayout, Mem, MemCmdAll, MemCmdRw, Mode,
};
use crate::length;
use crate::prm::OclPrm;
use crate::sys::cl_mem;
use crate::tables::{Capability, ImageChannelOrder, MemObjectType};

impl<Ewl: ClWaitListPtr, En: ClNullEventPtr> Command<'_, Ewl, En> {
    /// The handle and layout of an image that contains the region.
    pub(crate) fn region(
        &self,
        image: &Mem,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<(cl_mem, ImageLayout)> {
        self.queue.require_capability(self.call, Capability::Images)?;
        let layout = *image.image_layout(self.call)?;
        layout.contains(self.call, origin, region)?;
        Ok((self.handle(image)?, layout))
    }

    pub(super) fn avoid_buffer_image_crash(&self, layout: &ImageLayout) -> Result<()> {
        if layout.image_type == MemObjectType::Image1dBuffer
            && self.queue.quirks()?.crashes_on_buffer_images
        {
            let needs = "PoCL 7 or later; with this driver, use the image's buffer";
            return Err(Error::unsupported(
                format_args!("{} of an Image1dBuffer", self.call),
                needs,
            ));
        }
        Ok(())
    }

    /// The pitches for the driver, if the region's pixels lie within `data`.
    fn host_pitches<T>(
        &self,
        layout: &ImageLayout,
        region: [usize; 3],
        pitches: [usize; 2],
        data: &[T],
    ) -> Result<[usize; 2]> {
        let rect = layout.linear(self.call, region, pitches)?;
        Ok(layout.pitches(&rect.within(self.call, "the slice", size_of_val(data))?))
    }

    /// The handle of a buffer that holds the region's pixels from `offset` on, and that offset in
    /// bytes.
    pub(crate) fn pixels_in<T>(
        &self,
        buffer: &Mem,
        offset: usize,
        layout: &ImageLayout,
        region: [usize; 3],
    ) -> Result<(cl_mem, usize)> {
        let offset = length::bytes::<T>(self.call, offset)?;
        let size = layout.linear(self.call, region, [0; 2])?.end;
        self.range::<u8>(buffer, offset, size)?;
        let (mem, start) = self.stand_in(buffer)?;
        Ok((mem, start + offset))
    }
}

/// Reads a region of pixels. A pitch of 0 means tightly packed.
///
/// # Safety
/// As for [`enqueue_read_buffer`](super::enqueue_read_buffer).
#[track_caller]
#[doc(alias = "clEnqueueReadImage")]
pub unsafe fn enqueue_read_image<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    image: M,
    block: bool,
    origin: [usize; 3],
    region: [usize; 3],
    row_pitch_bytes: usize,
    slc_pitch_bytes: usize,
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
        Command::new("clEnqueueReadImage", command_queue, wait_list, new_event).blocking(block);
    let (mem, layout) = command.region(image.as_mem(), origin, region)?;
    if region.contains(&0) {
        return command.skip();
    }
    let [row, slice] =
        command.host_pitches(&layout, region, [row_pitch_bytes, slc_pitch_bytes], data)?;
    let pixels = [image.as_mem().pixel_access(region, Mode::Read)];
    let command = command.doing(Work::moving(layout.bytes_of(region))).using(&pixels);
    let (origin, region, host) = (origin.as_ptr(), region.as_ptr(), data.as_mut_ptr().cast());
    // SAFETY: the pixels lie within `data`, and the caller answers for its lifetime.
    unsafe {
        enqueue!(command, |block| clEnqueueReadImage(mem, block, origin, region, row, slice, host))
    }
}

/// Writes a region of pixels. A pitch of 0 means tightly packed.
///
/// # Safety
/// As for [`enqueue_write_buffer`](super::enqueue_write_buffer).
#[track_caller]
#[doc(alias = "clEnqueueWriteImage")]
pub unsafe fn enqueue_write_image<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    image: M,
    block: bool,
    origin: [usize; 3],
    region: [usize; 3],
    input_row_pitch_bytes: usize,
    input_slc_pitch_bytes: usize,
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
        Command::new("clEnqueueWriteImage", command_queue, wait_list, new_event).blocking(block);
    let (mem, layout) = command.region(image.as_mem(), origin, region)?;
    if region.contains(&0) {
        return command.skip();
    }
    let [row, slice] = command.host_pitches(
        &layout,
        region,
        [input_row_pitch_bytes, input_slc_pitch_bytes],
        data,
    )?;
    let pixels = [image.as_mem().pixel_access(region, Mode::Overwrite)];
    let command = command.doing(Work::moving(layout.bytes_of(region))).using(&pixels);
    let (origin, region, host) = (origin.as_ptr(), region.as_ptr(), data.as_ptr().cast());
    // SAFETY: the pixels lie within `data`, and the caller answers for its lifetime.
    unsafe {
        enqueue!(command, |block| clEnqueueWriteImage(mem, block, origin, region, row, slice, host))
    }
}

/// Sets a region to a colour: red, green, blue and alpha as four `i32`s or `u32`s for integer
/// channels, and as four `f32`s for all others. A depth image takes one `f32`.
#[track_caller]
#[doc(alias = "clEnqueueFillImage")]
pub fn enqueue_fill_image<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    image: M,
    color: &[T],
    origin: [usize; 3],
    region: [usize; 3],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
    _device_version: Option<&OpenclVersion>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    let command = Command::new("clEnqueueFillImage", command_queue, wait_list, new_event);
    let image = image.as_mem();
    let (mem, layout) = command.region(image, origin, region)?;
    command.avoid_buffer_image_crash(&layout)?;
    // Drivers read all 16 bytes, aligned, even of a depth.
    let mut padded = MaybeUninit::<crate::prm::Uint4>::zeroed();
    let given = size_of_val(color);
    let is_depth = || {
        Ok::<_, Error>(
            image.image_format()?.is_ok_and(|f| f.channel_order == ImageChannelOrder::Depth),
        )
    };
    ensure!(
        given >= 16 || (given >= 4 && is_depth()?),
        command.call,
        "a colour is four 32-bit values, 16 bytes, but the slice has {given}"
    );
    if region.contains(&0) {
        return command.skip();
    }
    let pixels = [image.pixel_access(region, Mode::Overwrite)];
    let command = command.doing(Work::moving(layout.bytes_of(region))).using(&pixels);
    // SAFETY: at most 16 bytes are copied, and the driver copies them before it returns.
    unsafe {
        ptr::copy_nonoverlapping(
            color.as_ptr().cast::<u8>(),
            padded.as_mut_ptr().cast(),
            given.min(16),
        );
        let (color, origin, region) = (padded.as_ptr().cast(), origin.as_ptr(), region.as_ptr());
        enqueue!(command, clEnqueueFillImage(mem, color, origin, region) if command_queue)
    }
}

/// Copies a region between images of one format.
#[track_caller]
#[doc(alias = "clEnqueueCopyImage")]
pub fn enqueue_copy_image<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    src_image: &Mem,
    dst_image: &Mem,
    src_origin: [usize; 3],
    dst_origin: [usize; 3],
    region: [usize; 3],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = Command::new("clEnqueueCopyImage", command_queue, wait_list, new_event);
    let (src, layout) = command.region(src_image, src_origin, region)?;
    let (dst, to) = command.region(dst_image, dst_origin, region)?;
    let (from, to) = (layout.pixel_bytes, to.pixel_bytes);
    ensure!(from == to, command.call, "the formats differ: pixels of {from} and of {to} bytes");
    if region.contains(&0) {
        return command.skip();
    }
    let pixels = [
        src_image.pixel_access(region, Mode::Read),
        dst_image.pixel_access(region, Mode::Overwrite),
    ];
    let command = command.doing(Work::moving(layout.bytes_of(region))).using(&pixels);
    let (from, to, region) = (src_origin.as_ptr(), dst_origin.as_ptr(), region.as_ptr());
    // SAFETY: the region lies within both images.
    unsafe { enqueue!(command, clEnqueueCopyImage(src, dst, from, to, region)) }
}

/// Copies a region into a buffer, tightly packed from element `dst_offset` on.
#[track_caller]
#[doc(alias = "clEnqueueCopyImageToBuffer")]
pub fn enqueue_copy_image_to_buffer<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    src_image: M,
    dst_buffer: M,
    src_origin: [usize; 3],
    region: [usize; 3],
    dst_offset: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    let command = Command::new("clEnqueueCopyImageToBuffer", command_queue, wait_list, new_event);
    let (src, layout) = command.region(src_image.as_mem(), src_origin, region)?;
    command.avoid_buffer_image_crash(&layout)?;
    if region.contains(&0) {
        return command.skip();
    }
    if dst_offset > 0 && command_queue.quirks()?.scales_copy_offsets {
        let needs = "another driver than rusticl; with this one, copy to the start of a buffer";
        return Err(Error::unsupported("a copy from an image to an offset in a buffer", needs));
    }
    let (dst, offset) = command.pixels_in::<T>(dst_buffer.as_mem(), dst_offset, &layout, region)?;
    let bytes = layout.bytes_of(region);
    let to = Some(Span::of::<T>(dst_buffer.as_mem(), dst_offset * size_of::<T>(), bytes));
    let pixels = [src_image.as_mem().pixel_access(region, Mode::Read)];
    let command = command.doing(Work::Transfer { from: None, to, bytes }).using(&pixels);
    let (origin, region) = (src_origin.as_ptr(), region.as_ptr());
    // SAFETY: the pixels lie within the image and the buffer.
    unsafe { enqueue!(command, clEnqueueCopyImageToBuffer(src, dst, origin, region, offset)) }
}

/// Copies tightly packed pixels, from element `src_offset` of a buffer on, into a region.
#[track_caller]
#[doc(alias = "clEnqueueCopyBufferToImage")]
pub fn enqueue_copy_buffer_to_image<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    src_buffer: M,
    dst_image: M,
    src_offset: usize,
    dst_origin: [usize; 3],
    region: [usize; 3],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    let command = Command::new("clEnqueueCopyBufferToImage", command_queue, wait_list, new_event);
    let (dst, layout) = command.region(dst_image.as_mem(), dst_origin, region)?;
    command.avoid_buffer_image_crash(&layout)?;
    if region.contains(&0) {
        return command.skip();
    }
    let (src, offset) = command.pixels_in::<T>(src_buffer.as_mem(), src_offset, &layout, region)?;
    let bytes = layout.bytes_of(region);
    let from = Some(Span::of::<T>(src_buffer.as_mem(), src_offset * size_of::<T>(), bytes));
    let pixels = [dst_image.as_mem().pixel_access(region, Mode::Overwrite)];
    let command = command.doing(Work::Transfer { from, to: None, bytes }).using(&pixels);
    let (origin, region) = (dst_origin.as_ptr(), region.as_ptr());
    // SAFETY: the pixels lie within the buffer and the image.
    unsafe { enqueue!(command, clEnqueueCopyBufferToImage(src, dst, offset, origin, region)) }
}
