//! Mapping an image.

use ocl_core::{self as core, MemObjectType};

use super::{Area, area_methods};
use crate::error::Result;
use crate::objects::command::{At, Choice, Placement, map_access, ordered};
use crate::objects::{FutureMemMap, Image, MemMap};
use ocl_core::{MapFlags, OclPrm};

/// A command that maps an [`Image`] into the host's address space.
///
/// The driver picks the layout: step through the mapping by its
/// [`row_pitch_bytes`](MemMap::row_pitch_bytes) and [`slc_pitch_bytes`](MemMap::slc_pitch_bytes).
///
/// ```
/// # use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
/// # let queue = ocl::Queue::builder().build()?;
/// # let builder = || ocl::Image::<u32>::builder().queue(queue.clone())
/// #     .channel_order(ImageChannelOrder::Rgba).channel_data_type(ImageChannelDataType::UnsignedInt8);
/// // `builder()` has a queue and an RGBA format of one `u32` for each pixel.
/// let image = builder().dims((2, 2)).copy_host_slice(&[1, 2, 3, 4]).build()?;
/// // SAFETY: nothing else uses the image while it is mapped.
/// let mut pixels = unsafe { image.map() }.enq()?;
/// let second_row = pixels.row_pitch_bytes() / size_of::<u32>();
/// pixels[second_row] = 9;
/// drop(pixels);
/// assert_eq!(image.to_vec()?, [1, 2, 9, 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct ImageMapCmd<'c, T: OclPrm> {
    image: &'c Image<T>,
    order: Placement<'c>,
    area: Area,
    flags: MapFlags,
    chosen: Choice<()>,
}

impl<'c, T: OclPrm> ImageMapCmd<'c, T> {
    /// Only an `unsafe` method may call this: it takes on the contract of mapping.
    pub(super) fn new(
        image: &'c Image<T>,
        order: Placement<'c>,
        area: Area,
        chosen: Choice<()>,
    ) -> Self {
        ImageMapCmd { image, order, area, flags: MapFlags::empty(), chosen }
    }

    map_access!();
    area_methods!(area);
    ordered!('c);

    /// Maps, and blocks until the pixels are there.
    ///
    /// # Errors
    /// If there is no queue, the region doesn't fit in the image, or the image's flags forbid the
    /// host this access.
    #[track_caller]
    pub fn enq(self) -> Result<MemMap<T>> {
        let map = self.mapper(true)?;
        self.chosen.into_one("ImageCmd")?;
        self.order.enq(map)
    }

    /// Starts mapping, and returns a future of the mapping.
    ///
    /// # Errors
    /// As for [`enq`](Self::enq), or if an event that it waits on has already failed.
    #[track_caller]
    pub fn enq_async(self) -> Result<FutureMemMap<T>> {
        let map = self.mapper(false)?;
        self.chosen.into_one("ImageCmd")?;
        FutureMemMap::start(self.order, map)
    }

    fn mapper(&self, block: bool) -> Result<impl FnOnce(At<'_>) -> Result<MemMap<T>> + use<'c, T>> {
        let (mem, flags, (origin, region)) =
            (self.image.as_core(), self.access(), self.area.of(self.image)?);
        let (pixel_bytes, image_type) = (mem.image_element_size_bytes()?, mem.mem_type()?);
        // SAFETY: the caller of `map` took on the contract, a mapping that isn't ready stays in its
        // future, and `len` ends with the region's last pixel.
        Ok(move |at: At<'_>| unsafe {
            let (mut row, mut slice) = (0, 0);
            let map = core::enqueue_map_image(
                at.queue, mem, block, flags, origin, region, &mut row, &mut slice, at.wait,
                at.event,
            )?;
            // The rows of a 1-D array are its layers.
            let step =
                if image_type == MemObjectType::Image1dArray && slice > 0 { slice } else { row };
            let bytes = match region {
                [0, _, _] | [_, 0, _] | [_, _, 0] => 0,
                [width, height, depth] => {
                    (depth - 1) * slice + (height - 1) * step + width * pixel_bytes
                }
            };
            let mut map = MemMap::new(
                map,
                bytes / size_of::<T>(),
                None,
                None,
                mem.clone(),
                at.queue.clone().into(),
            );
            map.pitches_bytes = [step, slice];
            Ok(map)
        })
    }
}
