//! Commands on images.

use ocl_core::future::Transfer;
use ocl_core::{self as core, ImageChannelDataType, Mem, MemObjectType};

use super::ImageMapCmd;
use crate::buffer::fill;
use crate::command::{At, Choice, Handover, Order, ordered};
use crate::error::ensure;
use crate::transfer::Host;
use crate::{Error, Event, Image, MemFlags, OclPrm, Result, SpatialDims};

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
        pub fn origin<D: Into<$crate::SpatialDims>>(mut self, origin: D) -> Self {
            self.$area.origin = origin.into();
            self
        }

        /// Works on this many pixels, instead of the rest of the image.
        pub fn region<D: Into<$crate::SpatialDims>>(mut self, region: D) -> Self {
            self.$area.region = region.into();
            self
        }
    };
}
pub(crate) use area_methods;

/// Red, green, blue and alpha, as a kernel would write them. Arrays of four convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FillColor {
    /// For normalized and floating-point channels.
    Float([f32; 4]),
    /// For signed integer channels.
    Int([i32; 4]),
    /// For unsigned integer channels.
    Uint([u32; 4]),
}

macro_rules! colors {
    ($($variant:ident($channel:ty)),*) => {$(
        impl From<[$channel; 4]> for FillColor {
            fn from(color: [$channel; 4]) -> FillColor {
                FillColor::$variant(color)
            }
        }
    )*};
}
colors!(Float(f32), Int(i32), Uint(u32));

impl FillColor {
    fn bits_for(self, image: &Mem) -> Result<[u32; 4]> {
        use ImageChannelDataType::*;
        let format =
            image.image_format()?.map_err(|unknown| Error::invalid("ImageCmd", unknown))?;
        let signed = matches!(format.channel_data_type, SignedInt8 | SignedInt16 | SignedInt32);
        let unsigned =
            matches!(format.channel_data_type, UnsignedInt8 | UnsignedInt16 | UnsignedInt32);
        match self {
            FillColor::Int(color) if signed => Ok(color.map(i32::cast_unsigned)),
            FillColor::Uint(color) if unsigned => Ok(color),
            FillColor::Float(color) if !signed && !unsigned => Ok(color.map(f32::to_bits)),
            _ => Err(Error::invalid(
                "ImageCmd",
                format_args!("{self:?} is no colour of the format {format}"),
            )),
        }
    }
}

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
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct ImageCmd<'c, T: OclPrm> {
    image: &'c Image<T>,
    order: Order<'c>,
    area: Area,
    block: bool,
    kind: Choice<Kind<'c, T>>,
}

impl<'c, T: OclPrm> ImageCmd<'c, T> {
    pub(super) fn new(image: &'c Image<T>) -> Self {
        let order = Order::new(image.default_queue());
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

    /// Copies pixels to an image of the same format.
    pub fn copy<'d: 'c>(self, dst_image: &'d Image<T>, dst_origin: [usize; 3]) -> Self {
        self.choose(Kind::Copy { dst: dst_image, dst_origin })
    }

    /// Copies pixels to a buffer, tightly packed from element `dst_offset` on.
    pub fn copy_to_buffer<'d: 'c>(self, buffer: &'d Mem, dst_offset: usize) -> Self {
        self.choose(Kind::CopyToBuffer { dst: buffer, dst_offset })
    }

    /// Sets every `T` of every pixel to `color`, so that a read gives exactly that back. It takes a
    /// scratch buffer of the region's size; [`fill_color`](Self::fill_color) doesn't.
    pub fn fill(self, color: T) -> Self {
        self.choose(Kind::Fill(color))
    }

    /// Sets every pixel to a colour, which the device converts to the image's format.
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
    pub fn enq(self) -> Result<()> {
        let kind = self.kind.into_one("ImageCmd")?;
        // SAFETY: it blocks, unless the caller of `block` answers for the slice.
        self.order.enq(|at| unsafe { kind.run(at, self.image, &self.area, self.block) })
    }

    /// Starts the command, and returns its event to await. A read or write still blocks, since it
    /// borrows its slice.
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

/// No colour converts to every bit pattern of a format, so the pixels are laid out and copied in.
fn fill_with<T: OclPrm>(
    at: At<'_>,
    image: &Image<T>,
    value: T,
    origin: [usize; 3],
    region: [usize; 3],
) -> Result<()> {
    let (At { queue, wait, event }, mut done) = (at, core::Event::null());
    let len = (region.iter().product::<usize>() * image.pixel_element_len()).max(1);
    // NVIDIA can't copy a buffer to any layer of these but the first.
    if image.mem_type()? == MemObjectType::Image1dArray {
        // SAFETY: the write is the last step that can fail, and its event is the one returned.
        let write = unsafe {
            Transfer::start(queue, vec![value; len], |pixels| {
                core::enqueue_write_image(
                    queue,
                    image,
                    false,
                    origin,
                    region,
                    0,
                    0,
                    pixels,
                    wait,
                    Some(&mut done),
                )?;
                Ok(done)
            })
        }?;
        if let Some(event) = event {
            *event = write.event().try_clone()?;
        }
        return Ok(());
    }
    // SAFETY: there is no host data.
    let scratch = unsafe { core::create_buffer::<_, T>(queue, MemFlags::READ_WRITE, len, None) }?;
    fill::fill(At { queue, wait, event: Some(&mut done) }, &scratch, value, 0, len)?;
    let (mem, filled) = (image.as_core(), Some(&done));
    Ok(core::enqueue_copy_buffer_to_image::<T, _, _, _>(
        queue, &scratch, mem, 0, origin, region, filled, event,
    )?)
}
