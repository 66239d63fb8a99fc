//! Creating images.

mod format;

use std::ffi::c_void;
use std::ptr;

use crate::api::{MemProperties, early_allocation, host_ptr};
use crate::driver::{Gate, OpenclVersion, create, since};
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::{
    ClContextPtr, Context, ImageLayout, InContext, Mem, MemState, context_of, image_extent,
};
use crate::prm::OclPrm;
use crate::sys::cl_image_desc;
use crate::tables::{Capability, MemFlags, MemObjectType, Need};
pub use format::*;

const CALL: &str = "clCreateImage";

/// The type and size of an image. Sizes count pixels, and pitches bytes.
///
/// ```no_run
/// use ocl_core::{self as core, ImageDescriptor, ImageFormat, MemFlags, MemObjectType};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let size = ImageDescriptor::new(MemObjectType::Image2d, 640, 480, 0, 0, 0, 0, None);
/// // SAFETY: there is no host data.
/// let image = unsafe { core::create_image::<_, i8>(&context, MemFlags::READ_WRITE, &ImageFormat::new_rgba(), &size, None, None)? };
/// assert_eq!(image.image_width()?, 640);
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageDescriptor {
    /// One of the six image types.
    pub image_type: MemObjectType,
    /// The width.
    pub image_width: usize,
    /// The height of a 2-D or 3-D image.
    pub image_height: usize,
    /// The depth of a 3-D image.
    pub image_depth: usize,
    /// The number of layers in an array.
    pub image_array_size: usize,
    /// The distance between rows of the host data or buffer; 0 if they are tightly packed.
    pub image_row_pitch: usize,
    /// The distance between slices or layers of the host data; 0 if they are tightly packed.
    pub image_slice_pitch: usize,
    /// The object whose memory the image is a view of.
    pub buffer: Option<Mem>,
}

impl ImageDescriptor {
    /// A descriptor from its fields.
    #[allow(clippy::too_many_arguments)]
    pub fn new(
        image_type: MemObjectType,
        width: usize,
        height: usize,
        depth: usize,
        array_size: usize,
        row_pitch: usize,
        slc_pitch: usize,
        buffer: Option<Mem>,
    ) -> ImageDescriptor {
        ImageDescriptor {
            image_type,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: array_size,
            image_row_pitch: row_pitch,
            image_slice_pitch: slc_pitch,
            buffer,
        }
    }

    /// The size along each axis of a command's origin and region. Layers count as an axis, and
    /// axes that the type lacks are 1.
    pub fn extent(&self) -> [usize; 3] {
        let sizes = [self.image_width, self.image_height, self.image_depth, self.image_array_size];
        image_extent(self.image_type, sizes)
    }

    /// The C form, which borrows `buffer`.
    pub fn to_raw(&self) -> cl_image_desc {
        cl_image_desc {
            image_type: self.image_type as u32,
            image_width: self.image_width,
            image_height: self.image_height,
            image_depth: self.image_depth,
            image_array_size: self.image_array_size,
            image_row_pitch: self.image_row_pitch,
            image_slice_pitch: self.image_slice_pitch,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: self.buffer.as_ref().map_or(ptr::null_mut(), Mem::raw),
        }
    }
}

/// Creates an image. Without `data`, it reads as zeros. Before OpenCL 1.2 only 2-D and
/// 3-D images exist.
///
/// # Safety
/// As for [`create_buffer`](crate::create_buffer).
#[doc(alias = "clCreateImage", alias = "clCreateImage2D", alias = "clCreateImage3D")]
pub unsafe fn create_image<C: ClContextPtr, T: OclPrm>(
    context: C,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
    data: Option<&[T]>,
    _device_versions: Option<&[OpenclVersion]>,
) -> Result<Mem> {
    // SAFETY: the caller's contract.
    unsafe {
        create_image_with_properties(context, &MemProperties::new(), flags, format, desc, data)
    }
}

/// As [`create_image`], with properties. Any property needs OpenCL 3.0.
///
/// # Safety
/// As for [`create_buffer`](crate::create_buffer).
#[doc(alias = "clCreateImageWithProperties")]
pub unsafe fn create_image_with_properties<C: ClContextPtr, T: OclPrm>(
    context: C,
    properties: &MemProperties,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
    data: Option<&[T]>,
) -> Result<Mem> {
    // SAFETY: the caller's contract.
    let image = unsafe { create_unmeasured(context, properties, flags, format, desc, data) }?;
    image.layout()?;
    // A property may import memory.
    if data.is_none() && desc.buffer.is_none() && properties.0.is_empty() {
        image.owe_zeros()?;
    }
    Ok(image)
}

/// Creates an image and asks it nothing, so that an error means that the driver made none.
///
/// # Safety
/// As for [`create_buffer`](crate::create_buffer).
pub(crate) unsafe fn create_unmeasured<C: ClContextPtr, T: OclPrm>(
    context: C,
    properties: &MemProperties,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
    data: Option<&[T]>,
) -> Result<Mem> {
    use MemObjectType::{Image1d, Image1dBuffer, Image2d};
    let context = context_of(context)?;
    context.require_capability(CALL, Capability::Images)?;
    properties.0.check(&context)?;
    check_shape(&context, format, desc)?;

    let mut desc = desc.clone();
    // Pitches that describe no memory must be 0, and a driver may calculate with them regardless.
    if data.is_none() && desc.buffer.is_none() && properties.0.is_empty() {
        (desc.image_row_pitch, desc.image_slice_pitch) = (0, 0);
    } else if matches!(desc.image_type, Image1d | Image1dBuffer | Image2d) {
        desc.image_slice_pitch = 0;
    }
    let host = host_ptr(CALL, flags, data, || {
        let pixel_bytes = driver_pixel_bytes(&context, flags, format, &desc)?;
        resolve_pitches(&mut desc, pixel_bytes)
    })?;
    if let Some(parent) = &desc.buffer {
        check_view(&context, parent, format, &desc)?;
    }
    // SAFETY: `host` is null or holds the whole image, and the caller answers for its lifetime.
    unsafe { create(&context, properties, flags, format, &desc, host) }
}

#[inline]
fn check_shape(context: &Context, format: &ImageFormat, desc: &ImageDescriptor) -> Result<()> {
    let (image_type, extent) = (desc.image_type, desc.extent());
    ensure!(
        !matches!(image_type, MemObjectType::Buffer | MemObjectType::Pipe),
        CALL,
        "{image_type:?} is not a type of image"
    );
    ensure!(!extent.contains(&0), CALL, "an {image_type:?} of {extent:?} pixels is empty");
    ensure!(
        desc.buffer.is_some() || image_type != MemObjectType::Image1dBuffer,
        CALL,
        "an Image1dBuffer needs a buffer"
    );
    // A 32-bit host must be able to count the bytes too.
    let limit = context.facts()?.max_alloc_bytes.min(usize::MAX as u64);
    let size = extent.iter().fold(format.pixel_bytes() as u64, |a, &b| a.saturating_mul(b as u64));
    ensure!(
        size <= limit,
        CALL,
        "{extent:?} pixels take {size} bytes, over the device's limit of {limit} for one allocation"
    );
    Ok(())
}

#[inline]
fn check_view(
    context: &Context,
    parent: &Mem,
    format: &ImageFormat,
    desc: &ImageDescriptor,
) -> Result<()> {
    context.ensure_same_context(CALL, parent)?;
    if context.quirks()?.garbles_buffer_images {
        let needs = "Mesa 25 or later; with this driver, copy between the buffer and an image";
        return Err(Error::unsupported("an image of a buffer", needs));
    }
    if desc.image_type == MemObjectType::Image2d {
        let needs = [Need::Version(2, 0), Need::Extension("cl_khr_image2d_from_buffer")];
        // It may also be another image, with the channels in another order.
        if parent.image_layout(CALL).is_ok() {
            return context.require("a 2-D image of another", &needs);
        }
        // OpenCL 3.0 made it optional again.
        let needs = if context.meets(&[Need::Before(3, 0)])? { &needs } else { &needs[1..] };
        context.require("a 2-D image of a buffer", needs)?;
    }
    let needed = resolve_pitches(&mut desc.clone(), format.pixel_bytes())?;
    let has = parent.buffer_bytes(CALL)?;
    ensure!(needed <= has, CALL, "the image needs {needed} bytes, but its buffer has {has}");
    Ok(())
}

/// Replaces pitches of 0, and returns how many bytes a driver may read: whole rows and slices.
fn resolve_pitches(desc: &mut ImageDescriptor, pixel_bytes: usize) -> Result<usize> {
    let layout = ImageLayout { image_type: desc.image_type, extent: desc.extent(), pixel_bytes };
    let rect =
        layout.linear(CALL, layout.extent, [desc.image_row_pitch, desc.image_slice_pitch])?;
    [desc.image_row_pitch, desc.image_slice_pitch] = layout.pitches(&rect);
    Ok(rect.slice_pitch.saturating_mul(layout.extent[2]))
}

/// Only an image tells how big the driver takes its pixels to be, so this makes a tiny one.
#[inline]
fn driver_pixel_bytes(
    context: &Context,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
) -> Result<usize> {
    let [width, height, depth, layers] =
        [desc.image_width, desc.image_height, desc.image_depth, desc.image_array_size]
            .map(|n| n.min(2));
    let tiny = ImageDescriptor::new(desc.image_type, width, height, depth, layers, 0, 0, None);
    let flags = flags - MemFlags::USE_HOST_PTR - MemFlags::COPY_HOST_PTR;
    // SAFETY: there is no host data.
    unsafe { create(context, &MemProperties::new(), flags, format, &tiny, ptr::null_mut()) }?
        .image_element_size_bytes()
}

/// # Safety
/// `host` is what `flags` and `desc` announce.
#[inline]
unsafe fn create(
    context: &Context,
    properties: &MemProperties,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
    host: *mut c_void,
) -> Result<Mem> {
    let added = match desc.buffer {
        Some(_) => MemFlags::empty(),
        None => early_allocation(context.facts()?, flags, properties),
    };
    let state = MemState::new(context.facts()?, None, desc.buffer.as_ref()).with_flags(flags);
    desc.buffer.iter().for_each(Mem::assume_contents);
    let (cx, bits, raw_format, raw_desc) =
        (context.as_ptr(), (flags | added).bits(), format.to_raw(), desc.to_raw());
    let ([width, height, depth], row, slice) =
        (desc.extent(), desc.image_row_pitch, desc.image_slice_pitch);
    let old = desc.buffer.is_none() && !context.meets(&[since!(clCreateImage)])?;
    // SAFETY: the caller's contract. The list is terminated, and the new reference is handed over.
    unsafe {
        let ptr = match desc.image_type {
            _ if !properties.0.is_empty() => {
                let list = properties.0.to_raw();
                create!(clCreateImageWithProperties(cx, list.as_ptr(), bits, &raw_format, &raw_desc, host) if context)
            }
            MemObjectType::Image2d if old => {
                create!(clCreateImage2D(cx, bits, &raw_format, width, height, row, host))
            }
            MemObjectType::Image3d if old => {
                create!(clCreateImage3D(
                    cx, bits, &raw_format, width, height, depth, row, slice, host
                ))
            }
            _ => create!(clCreateImage(cx, bits, &raw_format, &raw_desc, host) if context),
        };
        Ok(Mem::adopt(ptr.detail(|| explain(context, flags, format, desc))?, state.hiding(added)))
    }
}

#[cold]
#[inline]
fn explain(
    context: &Context,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
) -> String {
    let image_type = desc.image_type;
    match get_supported_image_formats(context, flags, image_type) {
        Ok(formats) if !formats.contains(&Ok(format.clone())) => {
            let advice = match *format == ImageFormat::new_rgba() {
                true => " (set a format that all have, such as Rgba UnormInt8)",
                false => "",
            };
            format!("the device doesn't support the format {format} for an {image_type:?}{advice}")
        }
        _ if desc
            .buffer
            .as_ref()
            .is_some_and(|it| matches!(it.associated_memobject(), Ok(Some(_)))) =>
        {
            format!("an {image_type:?} of a sub-buffer, which not every driver allows")
        }
        _ => format!("an {image_type:?} of {:?} pixels in the format {format}", desc.extent()),
    }
}
