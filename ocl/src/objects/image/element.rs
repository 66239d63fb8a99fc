//! Which host types can hold an image's pixels.

use crate::internal::Scalar;
use ocl_core::{ImageChannelDataType, ImageChannelOrder, ImageFormat};

use crate::error::Result;
use crate::error::ensure;
use ocl_core::OclPrm;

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
