//! Building images.

use ocl_core::{
    ImageChannelDataType, ImageChannelOrder, ImageDescriptor, ImageFormat, Mem, MemObjectType,
};

use super::axes;
use super::element::format_for;
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::memory_builder::{Creation, creation_methods};
use crate::objects::{Image, SpatialDims};
use ocl_core::{MemFlags, OclPrm};

const NAME: &str = "ImageBuilder";

/// Builds an [`Image`].
///
/// It needs a [`queue`](Self::queue) or a [`context`](Self::context), and [`dims`](Self::dims).
///
/// The *format* says which channels a pixel has, and how each is stored. Whatever isn't set of it
/// follows from `T`. The channels are RGBA, or RG if `T` is a pair of numbers. They are stored so:
///
/// | Numbers of `T` | [`channel_data_type`](Self::channel_data_type) | A kernel reads them with |
/// |---|---|---|
/// | `u8`, `u16` | `UnormInt8`, `UnormInt16` | `read_imagef`, as 0 to 1 |
/// | `i8`, `i16` | `SnormInt8`, `SnormInt16` | `read_imagef`, as -1 to 1 |
/// | `u32`, `i32` | `UnsignedInt32`, `SignedInt32` | `read_imageui`, `read_imagei` |
/// | `f32`, `f16` | `Float`, `HalfFloat` | `read_imagef` |
///
/// [`Image::supported_formats`] lists what a device has.
///
/// ```
/// let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
/// let image = ocl::Image::<[u8; 4]>::builder()
///     .queue(ocl::Queue::builder().build()?)
///     .dims((2, 2))
///     .copy_host_slice(&[red, blue, blue, red])
///     .build()?;
/// assert_eq!(image.to_vec()?[1], blue);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// The examples of its methods start from `builder()`, which has a queue and a format of one `u32`
/// for each pixel.
#[derive(Debug)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct ImageBuilder<'a, T> {
    creation: Creation<'a, T>,
    order: Option<ImageChannelOrder>,
    data_type: Option<ImageChannelDataType>,
    image_type: Option<MemObjectType>,
    dims: SpatialDims,
    array_size: usize,
    pitches_bytes: [usize; 2],
    buffer: Option<Mem>,
}

impl<'a, T: OclPrm> ImageBuilder<'a, T> {
    /// A builder with nothing set.
    pub fn new() -> ImageBuilder<'a, T> {
        ImageBuilder {
            creation: Creation::new(),
            order: None,
            data_type: None,
            image_type: None,
            dims: SpatialDims::Unspecified,
            array_size: 0,
            pitches_bytes: [0; 2],
            buffer: None,
        }
    }

    creation_methods!('a);

    /// Sets which channels a pixel has.
    pub fn channel_order(mut self, order: ImageChannelOrder) -> Self {
        self.order = Some(order);
        self
    }

    /// Sets how each channel is stored.
    pub fn channel_data_type(mut self, data_type: ImageChannelDataType) -> Self {
        self.data_type = Some(data_type);
        self
    }

    /// Sets the channels and their type.
    pub fn image_format(self, image_format: ImageFormat) -> Self {
        self.channel_order(image_format.channel_order)
            .channel_data_type(image_format.channel_data_type)
    }

    /// Sets the type. By default it follows from the dimensions, the array size and the buffer.
    pub fn image_type(self, image_type: MemObjectType) -> Self {
        ImageBuilder { image_type: Some(image_type), ..self }
    }

    /// Sets the width, height and depth in pixels. One, two or three numbers make a 1-D, 2-D or 3-D
    /// image.
    pub fn dims<D: Into<SpatialDims>>(self, dims: D) -> Self {
        ImageBuilder { dims: dims.into(), ..self }
    }

    /// Makes it an array of this many 1-D or 2-D images, its layers. Commands take the layer as
    /// one more coordinate.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let layers = builder().dims((4, 2)).array_size(3).build()?;
    /// assert_eq!(layers.dims().to_lens()?, [4, 2, 3]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn array_size(self, array_size: usize) -> Self {
        ImageBuilder { array_size, ..self }
    }

    /// Sets the distance from the start of one row to the next in the host slice or buffer. By
    /// default the rows are tightly packed.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let padded = [1, 2, 0, 3, 4, 0];
    /// let image = builder().dims((2, 2)).row_pitch_bytes(12).copy_host_slice(&padded).build()?;
    /// assert_eq!(image.to_vec()?, [1, 2, 3, 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn row_pitch_bytes(mut self, row_pitch: usize) -> Self {
        self.pitches_bytes[0] = row_pitch;
        self
    }

    /// Sets the distance between slices or layers of the host slice.
    pub fn slc_pitch_bytes(mut self, slc_pitch: usize) -> Self {
        self.pitches_bytes[1] = slc_pitch;
        self
    }

    /// Makes the image a view of a buffer's memory. Unless [`flags`](Self::flags) narrow it, the
    /// image has the buffer's access.
    ///
    /// A 2-D view needs OpenCL 2.x or `cl_khr_image2d_from_buffer`.
    ///
    /// ```
    /// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
    /// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
    /// let buffer = ocl::Buffer::from_slice(&queue, &[7u32; 16])?;
    /// let view = builder().dims(16).buffer_sync(buffer.as_core().clone()).build()?;
    /// assert_eq!(view.mem_type()?, ocl::enums::MemObjectType::Image1dBuffer);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn buffer_sync(self, buffer: Mem) -> Self {
        ImageBuilder { buffer: Some(buffer), ..self }
    }

    /// Sets the type, sizes, pitches and buffer at once.
    ///
    /// # Safety
    /// None; the signature is that of ocl 0.19.
    pub unsafe fn image_desc(self, image_desc: ImageDescriptor) -> Self {
        ImageBuilder {
            image_type: Some(image_desc.image_type),
            dims: image_desc.extent().into(),
            array_size: 0,
            pitches_bytes: [image_desc.image_row_pitch, image_desc.image_slice_pitch],
            buffer: image_desc.buffer,
            ..self
        }
    }

    fn descriptor(&self) -> Result<ImageDescriptor> {
        use MemObjectType::{Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray, Image3d};
        let (dims, layers) = (self.dims, self.array_size);
        let mut extent = dims.to_lens().map_err(|_| Error::invalid(NAME, "it needs `dims`"))?;
        let image_type = self.image_type.unwrap_or(match (dims.dim_count(), layers) {
            (1, 0) if self.buffer.is_some() => Image1dBuffer,
            (1, 0) => Image1d,
            (1, _) => Image1dArray,
            (2, 0) => Image2d,
            (2, _) => Image2dArray,
            _ => Image3d,
        });
        let (axes, is_array) =
            (axes(image_type) as usize, matches!(image_type, Image1dArray | Image2dArray));
        ensure!(
            extent[axes..].iter().all(|&size| size == 1),
            NAME,
            "an {image_type:?} can't be {dims:?}"
        );
        // An array's layers are either its last dimension or its `array_size`.
        let last = &mut extent[axes - 1];
        if is_array && layers > 0 && *last == 1 {
            *last = layers;
        }
        ensure!(
            if is_array { layers == 0 || layers == *last } else { layers <= 1 },
            NAME,
            "an {image_type:?} of {dims:?} can't have {layers} layers"
        );
        let ([width, height, depth], [row, slice]) = (extent, self.pitches_bytes);
        let (height, depth, layers) = match image_type {
            Image1dArray => (1, 1, height),
            Image2dArray => (height, 1, depth),
            _ => (height, depth, 0),
        };
        Ok(ImageDescriptor::new(
            image_type,
            width,
            height,
            depth,
            layers,
            row,
            slice,
            self.buffer.clone(),
        ))
    }

    /// Creates the image. With no host slice or buffer, it reads as zeros.
    ///
    /// # Errors
    /// - The queue or context, or the dimensions, are missing, or the dimensions don't suit the type.
    /// - `T` can't hold the format's channels, or a pixel is no whole number of `T`s.
    /// - No `channel_data_type` is set, and none follows from `T`.
    /// - The host slice or buffer is too short for the image.
    /// - The device has no images, or none of this format, size or type.
    pub fn build(mut self) -> Result<Image<T>> {
        let descriptor = self.descriptor()?;
        let format = format_for::<T>(self.order, self.data_type)?;
        if self.buffer.is_some() {
            // A view may not have more access than its buffer, and with no flag it has the same.
            self.creation.flags.get_or_insert(MemFlags::empty());
        }
        let (place, flags, data) = self.creation.resolve(NAME)?;
        // SAFETY: `resolve` gives USE_HOST_PTR only if the caller took on that contract.
        unsafe { Image::new(place, flags, format, descriptor, data) }
    }
}

impl<T: OclPrm> Default for ImageBuilder<'_, T> {
    fn default() -> Self {
        ImageBuilder::new()
    }
}
