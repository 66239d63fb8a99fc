//! How a pixel is stored.

use std::fmt::{self, Display};

use num_traits::FromPrimitive;

use crate::driver::{Gate, cl, list};
use crate::error::{Detail, Result};
use crate::handle::{ClContextPtr, context_of};
use crate::sys::{self, cl_channel_order, cl_channel_type, cl_image_format};
use crate::tables::{Capability, ImageChannelDataType, ImageChannelOrder, MemFlags, MemObjectType};

/// The channels of a pixel and their type. See [an example](crate::ImageDescriptor).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    /// Which channels there are, in memory order.
    pub channel_order: ImageChannelOrder,
    /// How each is stored.
    pub channel_data_type: ImageChannelDataType,
}

/// A format that the tables don't know. See [an example](crate::ImageDescriptor).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormatParseError {
    /// The number of the channel order.
    UnknownImageChannelOrder(cl_channel_order),
    /// The number of the channel type.
    UnknownImageChannelDataType(cl_channel_type),
}

impl Display for ImageFormatParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownImageChannelOrder(order) => {
                write!(f, "unknown image channel order {order:#x}")
            }
            Self::UnknownImageChannelDataType(data_type) => {
                write!(f, "unknown image channel type {data_type:#x}")
            }
        }
    }
}

impl std::error::Error for ImageFormatParseError {}

/// A format that a driver reported.
pub type ImageFormatParseResult = Result<ImageFormat, ImageFormatParseError>;

impl ImageFormat {
    /// A format from its parts.
    pub fn new(order: ImageChannelOrder, data_type: ImageChannelDataType) -> ImageFormat {
        ImageFormat { channel_order: order, channel_data_type: data_type }
    }

    /// RGBA with `SnormInt8` channels, as in ocl-core 0.11. Only OpenCL 2.x requires a device to
    /// have it. Every device with images has RGBA with `UnormInt8` channels.
    pub fn new_rgba() -> ImageFormat {
        ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::SnormInt8)
    }

    /// Reads the C form.
    pub fn from_raw(fmt_raw: cl_image_format) -> ImageFormatParseResult {
        use ImageFormatParseError::{UnknownImageChannelDataType, UnknownImageChannelOrder};
        let (order, data_type) = (fmt_raw.image_channel_order, fmt_raw.image_channel_data_type);
        Ok(ImageFormat::new(
            FromPrimitive::from_u32(order).ok_or(UnknownImageChannelOrder(order))?,
            FromPrimitive::from_u32(data_type).ok_or(UnknownImageChannelDataType(data_type))?,
        ))
    }

    /// Reads a list of the C form.
    #[inline]
    pub fn list_from_raw(list_raw: Vec<cl_image_format>) -> Vec<ImageFormatParseResult> {
        list_raw.into_iter().map(ImageFormat::from_raw).collect()
    }

    /// The C form.
    pub fn to_raw(&self) -> cl_image_format {
        cl_image_format {
            image_channel_order: self.channel_order as cl_channel_order,
            image_channel_data_type: self.channel_data_type as cl_channel_type,
        }
    }

    /// A zeroed C form, for a driver to fill in.
    pub fn new_raw() -> cl_image_format {
        cl_image_format { image_channel_order: 0, image_channel_data_type: 0 }
    }

    /// The size of a pixel by the specification. An image's own is [`Mem::image_element_size_bytes`].
    ///
    /// [`Mem::image_element_size_bytes`]: crate::Mem::image_element_size_bytes
    #[allow(non_upper_case_globals, reason = "Khronos's names")]
    pub fn pixel_bytes(&self) -> usize {
        use sys::*;
        let raw = self.to_raw();
        let channels = match raw.image_channel_order {
            CL_R | CL_A | CL_INTENSITY | CL_LUMINANCE | CL_DEPTH => 1,
            CL_RG | CL_RA | CL_Rx | CL_DEPTH_STENCIL => 2,
            CL_RGB | CL_RGx | CL_sRGB => 3,
            _ => 4,
        };
        match raw.image_channel_data_type {
            CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => channels,
            CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 => 2 * channels,
            CL_HALF_FLOAT => 2 * channels,
            CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => 4 * channels,
            // The rest pack all channels into one integer.
            CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => 2,
            _ => 4,
        }
    }
}

impl Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.channel_order, self.channel_data_type)
    }
}

/// The formats that the context's devices support for one type and use of image.
#[doc(alias = "clGetSupportedImageFormats")]
pub fn get_supported_image_formats<C: ClContextPtr>(
    context: C,
    flags: MemFlags,
    image_type: MemObjectType,
) -> Result<Vec<ImageFormatParseResult>> {
    let context = context_of(context)?;
    context.require_capability("clGetSupportedImageFormats", Capability::Images)?;
    // This flag implies every access. With another beside it, Intel's CPU driver makes up a count.
    let both = MemFlags::KERNEL_READ_AND_WRITE;
    let (bits, kind) = (if flags.contains(both) { both } else { flags }.bits(), image_type as u32);
    // SAFETY: `list` passes room for `capacity` pairs of `u32`, which is what a format is.
    let found = list([0u32; 2], |capacity, formats, count| unsafe {
        cl!(clGetSupportedImageFormats(
            context.as_ptr(),
            bits,
            kind,
            capacity,
            formats.cast(),
            count
        ))
    });
    let parse = |[image_channel_order, image_channel_data_type]: [u32; 2]| {
        ImageFormat::from_raw(cl_image_format { image_channel_order, image_channel_data_type })
    };
    Ok(found.detail(|| format!("{image_type:?} with {flags:?}"))?.into_iter().map(parse).collect())
}
