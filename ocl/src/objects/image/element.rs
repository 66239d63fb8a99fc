//! Which host types can hold an image's pixels.

use crate::internal::Scalar;
use ocl_core::{ImageChannelDataType, ImageChannelOrder, ImageFormat};

use crate::error::{Error, Result, ensure};
use ocl_core::OclPrm;

/// The format with the parts that were set, and the others as `T` has them.
pub(super) fn format_for<T: OclPrm>(
    order: Option<ImageChannelOrder>,
    data_type: Option<ImageChannelDataType>,
) -> Result<ImageFormat> {
    use ImageChannelDataType::*;
    if let Some(data_type) = data_type {
        return Ok(ImageFormat::new(order.unwrap_or(ImageChannelOrder::Rgba), data_type));
    }
    let data_type = match T::OCL_TYPE.map(|cl_type| cl_type.scalar) {
        Some(Scalar::Uchar) => UnormInt8,
        Some(Scalar::Char) => SnormInt8,
        Some(Scalar::Ushort) => UnormInt16,
        Some(Scalar::Short) => SnormInt16,
        Some(Scalar::Uint) => UnsignedInt32,
        Some(Scalar::Int) => SignedInt32,
        Some(Scalar::Half) => HalfFloat,
        Some(Scalar::Float) => Float,
        _ => {
            let name = std::any::type_name::<T>();
            let problem =
                format!("no format follows from `{name}`, so it needs a `channel_data_type`");
            return Err(Error::invalid("ImageBuilder", problem));
        }
    };
    let is_pair = T::OCL_TYPE.is_some_and(|cl_type| cl_type.lanes == 2);
    let usual = if is_pair { ImageChannelOrder::Rg } else { ImageChannelOrder::Rgba };
    Ok(ImageFormat::new(order.unwrap_or(usual), data_type))
}

/// Bytes and the user's own types hold anything. Floats hold channels of their own kind, and
/// integers hold whole integer channels, or halves.
pub(super) fn check<T: OclPrm>(format: &ImageFormat) -> Result<()> {
    let Some(scalar) = T::OCL_TYPE.map(|cl_type| cl_type.scalar) else { return Ok(()) };
    let channel_bytes =
        ImageFormat::new(ImageChannelOrder::R, format.channel_data_type).pixel_bytes();
    let fits = scalar.size_bytes() == 1
        || match format.channel_data_type {
            ImageChannelDataType::Float => scalar == Scalar::Float,
            ImageChannelDataType::HalfFloat if scalar == Scalar::Half => true,
            _ => scalar.is_integer() && scalar.size_bytes() >= channel_bytes,
        };
    ensure!(
        fits,
        "Image",
        "`{}` can't hold channels of the format {format}; set the `channel_data_type` that it can",
        std::any::type_name::<T>()
    );
    Ok(())
}
