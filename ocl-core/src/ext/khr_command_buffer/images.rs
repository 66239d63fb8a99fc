//! The commands on images that can be recorded, in the manner of those on buffers.

use std::{mem, ptr};

use super::commands::record;
use super::recorder::revision;
use super::*;
use crate::driver::Gate;
use crate::error::{Error, Result, ensure};
use crate::handle::{ImageLayout, Mem};
use crate::prm::OclPrm;
use crate::tables::MemObjectType;

impl CommandRecorder {
    /// The handle and layout of an image that contains the region, and that the driver can record.
    #[inline]
    fn region(
        &self,
        call: &'static str,
        image: &Mem,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<(cl_mem, ImageLayout)> {
        let (mem, layout) = self.checks(call).region(image, origin, region)?;
        if layout.image_type == MemObjectType::Image1dBuffer
            && self.queue.quirks()?.records_no_buffer_images
        {
            let needs = "a driver other than PoCL; with this one, use the image's buffer";
            return Err(Error::unsupported(format_args!("{call} of an Image1dBuffer"), needs));
        }
        Ok((mem, layout))
    }

    /// Records [`enqueue_fill_image`](crate::enqueue_fill_image), with a colour of four 32-bit values.
    #[doc(alias = "clCommandFillImageKHR")]
    pub fn fill_image<T: OclPrm>(
        &mut self,
        image: &Mem,
        color: [T; 4],
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<SyncPoint> {
        #[repr(C, align(16))]
        struct Aligned<T>([T; 4]);
        let (call, size) = (clCommandFillImageKHR.name, size_of::<T>());
        let (mem, _) = self.region(call, image, origin, region)?;
        ensure!(size == 4, call, "a colour's values have 4 bytes each, not {size}");
        if region.contains(&0) {
            return self.barrier();
        }
        let aligned = Aligned(color);
        let (color, origin, region) =
            (aligned.0.as_ptr().cast::<c_void>(), origin.as_ptr(), region.as_ptr());
        // SAFETY: the region lies within the image, and the driver copies the colour's 16 bytes.
        unsafe { record!(self, image.clone(), clCommandFillImageKHR(mem, color, origin, region)) }
    }

    /// Records [`enqueue_copy_image`](crate::enqueue_copy_image).
    #[doc(alias = "clCommandCopyImageKHR")]
    #[inline]
    pub fn copy_image(
        &mut self,
        src_image: &Mem,
        dst_image: &Mem,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<SyncPoint> {
        let checks = self.checks(clCommandCopyImageKHR.name);
        let (src, read) = self.region(checks.call, src_image, src_origin, region)?;
        let (dst, written) = self.region(checks.call, dst_image, dst_origin, region)?;
        let (read, written) = (read.pixel_bytes, written.pixel_bytes);
        ensure!(
            read == written,
            checks.call,
            "the formats differ: pixels of {read} and of {written} bytes"
        );
        if region.contains(&0) {
            return self.barrier();
        }
        let (from, to, region) = (src_origin.as_ptr(), dst_origin.as_ptr(), region.as_ptr());
        let used = [src_image.clone(), dst_image.clone()];
        // SAFETY: the region lies within both images.
        unsafe { record!(self, used, clCommandCopyImageKHR(src, dst, from, to, region)) }
    }

    /// Records [`enqueue_copy_image_to_buffer`](crate::enqueue_copy_image_to_buffer).
    #[doc(alias = "clCommandCopyImageToBufferKHR")]
    pub fn copy_image_to_buffer<T: OclPrm>(
        &mut self,
        src_image: &Mem,
        dst_buffer: &Mem,
        src_origin: [usize; 3],
        region: [usize; 3],
        dst_offset: usize,
    ) -> Result<SyncPoint> {
        let checks = self.checks(clCommandCopyImageToBufferKHR.name);
        let (src, layout) = self.region(checks.call, src_image, src_origin, region)?;
        if region.contains(&0) {
            return self.barrier();
        }
        let (dst, offset) = checks.pixels_in::<T>(dst_buffer, dst_offset, &layout, region)?;
        let (origin, region, used) =
            (src_origin.as_ptr(), region.as_ptr(), [src_image.clone(), dst_buffer.clone()]);
        // SAFETY: the pixels lie within the image and the buffer.
        unsafe {
            record!(self, used, clCommandCopyImageToBufferKHR(src, dst, origin, region, offset))
        }
    }

    /// Records [`enqueue_copy_buffer_to_image`](crate::enqueue_copy_buffer_to_image).
    #[doc(alias = "clCommandCopyBufferToImageKHR")]
    pub fn copy_buffer_to_image<T: OclPrm>(
        &mut self,
        src_buffer: &Mem,
        dst_image: &Mem,
        src_offset: usize,
        dst_origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<SyncPoint> {
        let checks = self.checks(clCommandCopyBufferToImageKHR.name);
        let (dst, layout) = self.region(checks.call, dst_image, dst_origin, region)?;
        if region.contains(&0) {
            return self.barrier();
        }
        let (src, offset) = checks.pixels_in::<T>(src_buffer, src_offset, &layout, region)?;
        let (origin, region, used) =
            (dst_origin.as_ptr(), region.as_ptr(), [src_buffer.clone(), dst_image.clone()]);
        // SAFETY: the pixels lie within the buffer and the image.
        unsafe {
            record!(self, used, clCommandCopyBufferToImageKHR(src, dst, offset, origin, region))
        }
    }
}
