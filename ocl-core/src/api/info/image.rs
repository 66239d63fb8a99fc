//! What can be asked about images.

use crate::api::ImageFormatParseResult;
use crate::handle::Mem;
use crate::tables::define_tables;

define_tables! {
    /// Properties of an image.
    pub enum ImageInfo -> ImageInfoResult for Mem {
        /// An image's channels and their encoding.
        Format = CL_IMAGE_FORMAT => image_format: ImageFormatParseResult;
        /// The size of a pixel.
        ElementSize = CL_IMAGE_ELEMENT_SIZE => image_element_size_bytes: usize;
        /// The distance between rows.
        RowPitch = CL_IMAGE_ROW_PITCH => image_row_pitch_bytes: usize;
        /// The distance between slices, or between the images of an array; otherwise 0.
        SlicePitch = CL_IMAGE_SLICE_PITCH => image_slice_pitch_bytes: usize;
        /// The width in pixels.
        Width = CL_IMAGE_WIDTH => image_width: usize;
        /// The height in pixels; 0 for a 1D image.
        Height = CL_IMAGE_HEIGHT => image_height: usize;
        /// The depth in pixels; 0 unless the image is 3D.
        Depth = CL_IMAGE_DEPTH => image_depth: usize;
        /// How many images an array has; otherwise 0.
        #[requires(1.2)]
        ArraySize = CL_IMAGE_ARRAY_SIZE => image_array_size: usize;
        /// The buffer that an image was made from.
        #[requires(1.2)]
        Buffer = CL_IMAGE_BUFFER => image_buffer: Option<Mem>;
        /// How many mip levels an image was created with.
        #[requires(1.2)]
        NumMipLevels = CL_IMAGE_NUM_MIP_LEVELS => image_num_mip_levels: u32;
        /// How many samples per pixel an image was created with.
        #[requires(1.2)]
        NumSamples = CL_IMAGE_NUM_SAMPLES => image_num_samples: u32;
    }
}
