//! Filling an image with a colour, or with the bits of an element.

use ocl_core::future::Transfer;
use ocl_core::{
    self as core, ImageChannelDataType, ImageDescriptor, ImageFormat, Mem, MemObjectType,
};

use crate::error::{Error, Result};
use crate::objects::Image;
use crate::objects::buffer::fill::fill;
use crate::objects::command::At;
use ocl_core::{MemFlags, OclPrm};

/// Red, green, blue and alpha, as a kernel would write them. Arrays of four convert to it.
/// See [an example](crate::Image).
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
    #[inline]
    pub(super) fn bits_for(self, image: &Mem) -> Result<[u32; 4]> {
        use ImageChannelDataType::*;
        let format = format_of(image)?;
        let signed = matches!(format.channel_data_type, SignedInt8 | SignedInt16 | SignedInt32);
        let unsigned =
            matches!(format.channel_data_type, UnsignedInt8 | UnsignedInt16 | UnsignedInt32);
        match self {
            FillColor::Int(color) if signed => Ok(color.map(|channel| channel as u32)),
            FillColor::Uint(color) if unsigned => Ok(color),
            FillColor::Float(color) if !signed && !unsigned => Ok(color.map(f32::to_bits)),
            _ => Err(Error::invalid(
                "ImageCmd",
                format_args!("{self:?} is no colour of the format {format}"),
            )),
        }
    }
}

#[inline]
fn format_of(image: &Mem) -> Result<ImageFormat> {
    image.image_format()?.map_err(|unknown| Error::invalid("ImageCmd", unknown))
}

/// No colour converts to every bit pattern of a format, so the pixels are laid out and copied in.
pub(super) fn fill_with<T: OclPrm>(
    at: At<'_>,
    image: &Image<T>,
    value: T,
    origin: [usize; 3],
    region: [usize; 3],
) -> Result<()> {
    let (mem, len) =
        (image.as_core(), region.iter().product::<usize>() * image.pixel_element_len());
    if len > 0
        && crate::internal::quirks(at.queue.context_and_device()?.1)?.copies_only_to_first_layer
        && mem.mem_type()? == MemObjectType::Image1dArray
    {
        return fill_layers(
            at,
            mem,
            crate::internal::filled_vec("fill", value, len)?,
            origin,
            region,
        );
    }
    let (At { queue, wait, event }, mut filled, len) = (at, core::Event::null(), len.max(1));
    // SAFETY: there is no host data.
    let scratch = unsafe { core::create_buffer::<_, T>(queue, MemFlags::READ_WRITE, len, None) }?;
    fill(At { queue, wait, event: Some(&mut filled) }, &scratch, value, 0, len)?;
    Ok(core::enqueue_copy_buffer_to_image::<T, _, _, _>(
        queue,
        &scratch,
        mem,
        0,
        origin,
        region,
        wait.map(|terms| terms.after(std::slice::from_ref(&filled))),
        event,
    )?)
}

/// Puts pixels into a 1-D array without a buffer: the host writes them if it may, and otherwise
/// they come from another image.
fn fill_layers<T: OclPrm>(
    At { queue, wait, event }: At<'_>,
    image: &Mem,
    pixels: Vec<T>,
    origin: [usize; 3],
    region @ [width, layers, _]: [usize; 3],
) -> Result<()> {
    if image.flags()?.intersects(MemFlags::HOST_NO_ACCESS | MemFlags::HOST_READ_ONLY) {
        let shape =
            ImageDescriptor::new(MemObjectType::Image1dArray, width, 1, 1, layers, 0, 0, None);
        let (flags, format) = (MemFlags::COPY_HOST_PTR, format_of(image)?);
        // SAFETY: the host data is copied.
        let from =
            unsafe { core::create_image(queue, flags, &format, &shape, Some(&pixels), None) }?;
        return Ok(core::enqueue_copy_image(
            queue, &from, image, [0; 3], origin, region, wait, event,
        )?);
    }
    // SAFETY: the write is the last step that can fail, and its event is the one returned.
    let write = unsafe {
        Transfer::start(queue, pixels, |pixels| {
            let mut done = core::Event::null();
            let new = Some(&mut done);
            core::enqueue_write_image(
                queue, image, false, origin, region, 0, 0, pixels, wait, new,
            )?;
            Ok(done)
        })
    }?;
    if let Some(event) = event {
        *event = write.event().try_clone()?;
    }
    Ok(())
}
