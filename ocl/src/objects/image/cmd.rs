//! Commands on images.

use ocl_core::{self as core, Mem};

use super::ImageMapCmd;
use super::fill::{FillColor, fill_with};
use crate::error::Result;
use crate::error::ensure;
use crate::objects::command::{At, Choice, Handover, Host, Placement, ordered};
use crate::objects::{Event, Image, SpatialDims};
use ocl_core::OclPrm;

/// The part of an image that a command works on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub(crate) origin: SpatialDims,
    pub(crate) region: SpatialDims,
    pitches_bytes: [usize; 2],
}

impl Area {
    /// The origin and the region, which by default is the rest of the image.
    pub(super) fn of<T: OclPrm>(&self, image: &Image<T>) -> Result<([usize; 3], [usize; 3])> {
        let (origin, extent) = (self.origin.to_offset().unwrap_or_default(), image.image_extent()?);
        let rest = [0, 1, 2].map(|axis| extent[axis].saturating_sub(origin[axis]));
        let region = self.region.to_lens().unwrap_or(rest);
        ensure!(
            (0..3).all(|axis| origin[axis] <= extent[axis] && region[axis] <= rest[axis]),
            "ImageCmd",
            "region {region:?} at {origin:?} doesn't fit in an image of {extent:?}"
        );
        Ok((origin, region))
    }

    /// # Safety
    /// Unless `block` is set, the slice stays valid and otherwise unused until the command has ended.
    pub(crate) unsafe fn transfer<T: OclPrm>(
        &self,
        at: At<'_>,
        image: &Image<T>,
        host: Host<'_, T>,
        block: bool,
    ) -> Result<()> {
        let ((origin, region), [row, slice]) = (self.of(image)?, self.pitches_bytes);
        // SAFETY: the caller's contract.
        Ok(unsafe {
            match host {
                Host::Into(data) => core::enqueue_read_image(
                    at.queue, image, block, origin, region, row, slice, data, at.wait, at.event,
                ),
                Host::From(data) => core::enqueue_write_image(
                    at.queue, image, block, origin, region, row, slice, data, at.wait, at.event,
                ),
            }
        }?)
    }
}

/// Gives a command with a field `$area: Area` its `origin` and `region` methods.
macro_rules! area_methods {
    ($area:ident) => {
        /// Starts at this pixel. An array's layers are its last dimension.
        pub fn origin<D: Into<$crate::objects::SpatialDims>>(mut self, origin: D) -> Self {
            self.$area.origin = origin.into();
            self
        }

        /// Works on this many pixels, instead of the rest of the image.
        pub fn region<D: Into<$crate::objects::SpatialDims>>(mut self, region: D) -> Self {
            self.$area.region = region.into();
            self
        }
    };
}
pub(crate) use area_methods;

#[derive(Debug)]
enum Kind<'c, T> {
    Transfer(Host<'c, T>),
    Copy { dst: &'c Mem, dst_origin: [usize; 3] },
    CopyToBuffer { dst: &'c Mem, dst_offset: usize },
    Fill(T),
    FillColor(FillColor),
    Handover(Handover),
}

/// A command on an [`Image`]: choose what it does, refine it, then call [`enq`](Self::enq).
///
/// It works on the whole image, unless [`origin`](Self::origin) and [`region`](Self::region) name a
/// part. In these examples, `builder()` has a queue and an RGBA format of one `u32` for each pixel.
///
/// ```
/// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
/// # let queue = ocl::Queue::builder().build()?;
/// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
/// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
/// let image = builder().dims((3, 2)).copy_host_slice(&[1, 2, 3, 4, 5, 6]).build()?;
/// let mut column = [0; 2];
/// image.cmd().read(&mut column).origin((1, 0)).region((1, 2)).enq()?;
/// assert_eq!(column, [2, 5]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct ImageCmd<'c, T: OclPrm> {
    image: &'c Image<T>,
    order: Placement<'c>,
    area: Area,
    block: bool,
    kind: Choice<Kind<'c, T>>,
}

impl<'c, T: OclPrm> ImageCmd<'c, T> {
    pub(super) fn new(image: &'c Image<T>) -> Self {
        let order = Placement::new(image.default_queue());
        ImageCmd { image, order, area: Area::default(), block: true, kind: Choice::None }
    }

    fn choose(self, kind: Kind<'c, T>) -> Self {
        ImageCmd { kind: self.kind.and(kind), ..self }
    }

    /// Reads pixels into `dst_data`, and blocks.
    pub fn read<'d: 'c>(self, dst_data: &'d mut [T]) -> Self {
        self.choose(Kind::Transfer(Host::Into(dst_data)))
    }

    /// Writes the pixels in `src_data`, and blocks.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let image = builder().dims((2, 2)).copy_host_slice(&[0; 4]).build()?;
    /// image.cmd().write(&[7, 8]).origin((0, 1)).enq()?;
    /// assert_eq!(image.to_vec()?, [0, 0, 7, 8]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn write<'d: 'c>(self, src_data: &'d [T]) -> Self {
        self.choose(Kind::Transfer(Host::From(src_data)))
    }

    /// Maps pixels into the host's address space.
    ///
    /// # Safety
    /// Until they are unmapped, no command and no other mapping writes them, or reads them if this
    /// one is for writing. A mapping for reading is not written to.
    ///
    /// That also holds for the pixels beside the region: its slice runs from its first pixel to its
    /// last, through whole rows and slices of the image.
    pub unsafe fn map(self) -> ImageMapCmd<'c, T> {
        let chosen =
            if matches!(self.kind, Choice::None) { Choice::One(()) } else { Choice::Several };
        ImageMapCmd::new(self.image, self.order, self.area, chosen)
    }

    /// Copies pixels to an image of the same format, where they start at `dst_origin`.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let tile = builder().dims((1, 2)).copy_host_slice(&[1, 2]).build()?;
    /// let atlas = builder().dims((2, 2)).copy_host_slice(&[0; 4]).build()?;
    /// tile.cmd().copy(&atlas, [1, 0, 0]).enq()?;
    /// assert_eq!(atlas.to_vec()?, [0, 1, 0, 2]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn copy<'d: 'c>(self, dst_image: &'d Image<T>, dst_origin: [usize; 3]) -> Self {
        self.choose(Kind::Copy { dst: dst_image, dst_origin })
    }

    /// Copies pixels to a buffer, tightly packed from element `dst_offset` on.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let image = builder().dims((2, 1)).copy_host_slice(&[1, 2]).build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[0u32; 3])?;
    /// image.cmd().copy_to_buffer(&buffer, 1).enq()?;
    /// assert_eq!(buffer.to_vec()?, [0, 1, 2]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn copy_to_buffer<'d: 'c>(self, buffer: &'d Mem, dst_offset: usize) -> Self {
        self.choose(Kind::CopyToBuffer { dst: buffer, dst_offset })
    }

    /// Sets every `T` of every pixel to `color`, so that a read gives exactly that back. It takes a
    /// scratch buffer of the region's size; [`fill_color`](Self::fill_color) doesn't.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let image = builder().dims((2, 2)).build()?;
    /// image.cmd().fill(0xFF00_00FF).enq()?;
    /// assert_eq!(image.to_vec()?, [0xFF00_00FF; 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn fill(self, color: T) -> Self {
        self.choose(Kind::Fill(color))
    }

    /// Sets every pixel to a colour, which the device converts to the image's format. Give four
    /// `i32`s or `u32`s for signed or unsigned integer channels, and four `f32`s for all others. It
    /// needs OpenCL 1.2.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u8>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnormInt8);
    /// // Here each channel is a byte, which stands for a number from 0 to 1.
    /// let image = builder().dims((1, 1)).build()?;
    /// image.cmd().fill_color([1.0f32, 0.0, 0.0, 1.0]).enq()?;
    /// assert_eq!(image.to_vec()?, [255, 0, 0, 255]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn fill_color(self, color: impl Into<FillColor>) -> Self {
        self.choose(Kind::FillColor(color.into()))
    }

    pub(crate) fn hand_over(self, handover: Handover) -> Self {
        self.choose(Kind::Handover(handover))
    }

    /// With `false`, a read or write returns before it has ended. `read_owned`, `write_owned` and
    /// [`Queue::scope`](crate::Queue::scope) do that safely.
    ///
    /// # Safety
    /// The slice then stays valid and otherwise unused until the command has ended.
    pub unsafe fn block(self, block: bool) -> Self {
        ImageCmd { block, ..self }
    }

    /// Sets the distance between rows and between slices in the host's slice; 0 is tightly packed.
    ///
    /// # Safety
    /// None, since they are checked; the signature is that of ocl 0.19.
    pub unsafe fn pitch_bytes(mut self, row_pitch_bytes: usize, slc_pitch_bytes: usize) -> Self {
        self.area.pitches_bytes = [row_pitch_bytes, slc_pitch_bytes];
        self
    }

    area_methods!(area);
    ordered!('c);

    /// Enqueues the command. Only a read or write waits for it.
    ///
    /// # Errors
    /// - Nothing to do was chosen, or several things were, or there is no queue.
    /// - The region doesn't fit in the image, or in the slice, image or buffer on the other side.
    /// - A copy's formats differ, or a fill's colour is of the wrong kind for the format.
    /// - The image's flags keep the host from reading or writing it, or the driver refuses for
    ///   another reason.
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        let kind = self.kind.into_one("ImageCmd")?;
        // SAFETY: it blocks, unless the caller of `block` answers for the slice.
        self.order.enq(|at| unsafe { kind.run(at, self.image, &self.area, self.block) })
    }

    /// Starts the command, and returns its event to await. A read or write still blocks, since it
    /// borrows its slice.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let image = builder().dims((2, 2)).build()?;
    /// let filled = image.cmd().fill(5).enq_async()?;
    /// filled.wait()?; // or `filled.await?`
    /// assert_eq!(image.to_vec()?, [5; 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`enq`](Self::enq), or if an event that it waits on has already failed.
    #[track_caller]
    pub fn enq_async(self) -> Result<Event> {
        let kind = self.kind.into_one("ImageCmd")?;
        // SAFETY: as in `enq`.
        self.order.enq_async(|at| unsafe { kind.run(at, self.image, &self.area, self.block) })
    }
}

impl<T: OclPrm> Kind<'_, T> {
    /// # Safety
    /// As for [`Area::transfer`].
    unsafe fn run(self, at: At<'_>, image: &Image<T>, area: &Area, block: bool) -> Result<()> {
        let (mem, (origin, region)) = (image.as_core(), area.of(image)?);
        Ok(match self {
            // SAFETY: the caller's contract.
            Kind::Transfer(host) => return unsafe { area.transfer(at, image, host, block) },
            Kind::Copy { dst, dst_origin } => core::enqueue_copy_image(
                at.queue, mem, dst, origin, dst_origin, region, at.wait, at.event,
            ),
            Kind::CopyToBuffer { dst, dst_offset } => {
                core::enqueue_copy_image_to_buffer::<T, _, _, _>(
                    at.queue, mem, dst, origin, region, dst_offset, at.wait, at.event,
                )
            }
            Kind::Fill(value) => return fill_with(at, image, value, origin, region),
            Kind::FillColor(color) => core::enqueue_fill_image(
                at.queue,
                mem,
                &color.bits_for(mem)?,
                origin,
                region,
                at.wait,
                at.event,
                None,
            ),
            Kind::Handover(handover) => return handover(mem, at),
        }?)
    }
}
