//! Images.

mod builder;
mod cmd;
mod element;
mod fill;
mod map;

use std::marker::PhantomData;

pub use builder::ImageBuilder;
pub use cmd::ImageCmd;
pub(crate) use cmd::{Area, area_methods};
pub use fill::FillColor;
pub use map::ImageMapCmd;
use ocl_core::{
    self as core, ImageDescriptor, ImageFormat, ImageFormatParseResult, ImageInfo, ImageInfoResult,
    Mem, MemInfo, MemInfoResult, MemObjectType,
};

use crate::error::Result;
use crate::error::ensure;
use crate::objects::handle_macros::{displays_info, memory_object};
use crate::objects::queue::QueCtx;
use crate::objects::{Context, Queue, SpatialDims};
use ocl_core::{MemFlags, OclPrm};

/// Pixels in device memory, which kernels read through a [`Sampler`](crate::Sampler). Clones share
/// it.
///
/// `T` is what the host holds pixels in: a channel, a whole pixel, or bytes.
///
/// ```
/// use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
///
/// let image = ocl::Image::<u8>::builder()
///     .queue(ocl::Queue::builder().build()?)
///     .channel_order(ImageChannelOrder::Rgba)
///     .channel_data_type(ImageChannelDataType::UnormInt8)
///     .dims((2, 1))
///     .copy_host_slice(&[1, 2, 3, 4, 5, 6, 7, 8])
///     .build()?;
/// image.cmd().fill(9).origin((1, 0)).enq()?;
/// assert_eq!(image.to_vec()?, [1, 2, 3, 4, 9, 9, 9, 9]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Image<T: OclPrm> {
    mem: Mem,
    queue: Option<Queue>,
    dims: SpatialDims,
    pixel_element_len: usize,
    element: PhantomData<T>,
}

memory_object!(Image);
displays_info!(Image<T>, info, ImageInfo::ALL);

/// How many axes an image type has; layers count as one.
fn axes(image_type: MemObjectType) -> u32 {
    match image_type {
        MemObjectType::Image3d | MemObjectType::Image2dArray => 3,
        MemObjectType::Image2d | MemObjectType::Image1dArray => 2,
        _ => 1,
    }
}

impl<T: OclPrm> Image<T> {
    /// The formats that the context's devices support for one type and use of image.
    ///
    /// ```
    /// use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
    /// use ocl::{Context, Image, MemFlags, builders::ImageFormat};
    ///
    /// let (context, kind) = (Context::builder().build()?, MemObjectType::Image2d);
    /// let formats = Image::<u8>::supported_formats(&context, MemFlags::READ_ONLY, kind)?;
    /// let rgba = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
    /// assert!(formats.contains(&Ok(rgba)));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no device of the context has images. A format that this crate has no name for is an
    /// error within the list.
    pub fn supported_formats(
        context: &Context,
        flags: MemFlags,
        mem_obj_type: MemObjectType,
    ) -> Result<Vec<ImageFormatParseResult>> {
        Ok(core::get_supported_image_formats(context, flags, mem_obj_type)?)
    }

    /// A builder.
    pub fn builder<'a>() -> ImageBuilder<'a, T> {
        ImageBuilder::new()
    }

    /// Creates an image. The [`builder`](Self::builder) is the safe way.
    ///
    /// # Errors
    /// As for [`ImageBuilder::build`].
    ///
    /// # Safety
    /// As for [`core::create_image`].
    pub unsafe fn new<'o, Q: Into<QueCtx<'o>>>(
        que_ctx: Q,
        flags: MemFlags,
        image_format: ImageFormat,
        image_desc: ImageDescriptor,
        host_data: Option<&[T]>,
    ) -> Result<Image<T>> {
        let place = que_ctx.into();
        element::check::<T>(&image_format)?;
        // SAFETY: the caller's contract.
        let mem = unsafe {
            core::create_image(place.context()?, flags, &image_format, &image_desc, host_data, None)
        }?;
        Image::from_core(mem, place.into_queue())
    }

    /// Views a core image's pixels as elements of `T`.
    ///
    /// # Errors
    /// If `mem` is no image, or a pixel is no whole number of `T`s.
    pub fn from_core(mem: Mem, default_queue: Option<Queue>) -> Result<Image<T>> {
        let dims = SpatialDims::truncated(mem.image_extent()?, axes(mem.mem_type()?));
        let (pixel, size) = (mem.image_element_size_bytes()?, size_of::<T>());
        ensure!(
            size > 0 && pixel % size == 0,
            "Image",
            "a pixel of {pixel} bytes is no whole number of `{}`s, of {size} bytes each",
            std::any::type_name::<T>()
        );
        Ok(Image {
            mem,
            queue: default_queue,
            dims,
            pixel_element_len: pixel / size,
            element: PhantomData,
        })
    }

    /// Reads the whole image, tightly packed, on the default queue.
    ///
    /// # Errors
    /// If it has no default queue, or its flags keep the host from reading it.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = crate::internal::zeroed_vec("to_vec", self.element_count())?;
        self.read(&mut data).enq()?;
        Ok(data)
    }

    /// Starts a command.
    pub fn cmd(&self) -> ImageCmd<'_, T> {
        ImageCmd::new(self)
    }

    /// A command that reads pixels into `data`.
    pub fn read<'c, 'd: 'c>(&'c self, data: &'d mut [T]) -> ImageCmd<'c, T> {
        self.cmd().read(data)
    }

    /// A command that writes the pixels in `data`.
    pub fn write<'c, 'd: 'c>(&'c self, data: &'d [T]) -> ImageCmd<'c, T> {
        self.cmd().write(data)
    }

    /// A command that maps the image into the host's address space.
    ///
    /// # Safety
    /// As for [`ImageCmd::map`].
    pub unsafe fn map(&self) -> ImageMapCmd<'_, T> {
        // SAFETY: the caller's contract.
        unsafe { self.cmd().map() }
    }

    /// The size in pixels. An array's layers are its last dimension.
    pub fn dims(&self) -> &SpatialDims {
        &self.dims
    }

    /// The number of pixels.
    pub fn pixel_count(&self) -> usize {
        self.dims.to_len()
    }

    /// The number of `T`s in a pixel.
    pub fn pixel_element_len(&self) -> usize {
        self.pixel_element_len
    }

    /// The number of `T`s in the image.
    pub fn element_count(&self) -> usize {
        self.pixel_count() * self.pixel_element_len
    }

    /// The answer to a query about images.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the device lacks.
    pub fn info(&self, info_kind: ImageInfo) -> Result<ImageInfoResult> {
        Ok(core::get_image_info(&self.mem, info_kind)?)
    }

    /// The answer to a query about memory objects.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the device lacks.
    pub fn mem_info(&self, info_kind: MemInfo) -> Result<MemInfoResult> {
        Ok(core::get_mem_object_info(&self.mem, info_kind)?)
    }
}
