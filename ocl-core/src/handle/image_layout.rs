//! The shape of an image, and the host memory that a part of it takes.

use super::Mem;
use crate::driver::ask;
use crate::error::{Result, ensure};
use crate::length::Rect;
use crate::tables::MemObjectType;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageLayout {
    pub image_type: MemObjectType,
    /// The size along each axis of a command's origin and region; layers count as an axis.
    pub extent: [usize; 3],
    pub pixel_bytes: usize,
}

/// The size along each axis, from the fields that `image_type` uses.
pub(crate) fn image_extent(
    image_type: MemObjectType,
    [width, height, depth, layers]: [usize; 4],
) -> [usize; 3] {
    match image_type {
        MemObjectType::Image1dArray => [width, layers, 1],
        MemObjectType::Image2d => [width, height, 1],
        MemObjectType::Image2dArray => [width, height, layers],
        MemObjectType::Image3d => [width, height, depth],
        _ => [width, 1, 1],
    }
}

impl ImageLayout {
    /// The size of the pixels of a region that the image contains.
    #[inline]
    pub fn bytes_of(&self, region: [usize; 3]) -> usize {
        region.into_iter().fold(self.pixel_bytes, usize::saturating_mul)
    }

    pub fn query(image: &Mem, image_type: MemObjectType) -> Result<ImageLayout> {
        let image = image.raw();
        let layers = match image_type {
            MemObjectType::Image1dArray | MemObjectType::Image2dArray => {
                ask!(clGetImageInfo(image), CL_IMAGE_ARRAY_SIZE).value()?
            }
            _ => 1,
        };
        let sizes = [
            ask!(clGetImageInfo(image), CL_IMAGE_WIDTH).value()?,
            ask!(clGetImageInfo(image), CL_IMAGE_HEIGHT).value()?,
            ask!(clGetImageInfo(image), CL_IMAGE_DEPTH).value()?,
            layers,
        ];
        let pixel_bytes = ask!(clGetImageInfo(image), CL_IMAGE_ELEMENT_SIZE).value()?;
        Ok(ImageLayout { image_type, extent: image_extent(image_type, sizes), pixel_bytes })
    }

    /// Fails unless the region lies in the image.
    #[inline]
    pub fn contains(
        &self,
        call: &'static str,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<()> {
        let extent = self.extent;
        ensure!(
            (0..3).all(|i| origin[i].checked_add(region[i]).is_some_and(|end| end <= extent[i])),
            call,
            "region {region:?} at {origin:?} doesn't fit in an image of {extent:?}"
        );
        Ok(())
    }

    /// Where the pixels of `region` lie in linear memory with these pitches.
    pub fn linear(
        &self,
        call: &'static str,
        region: [usize; 3],
        pitches: [usize; 2],
    ) -> Result<Rect> {
        let pitches = match (self.image_type, pitches) {
            // Each layer is one row. Drivers differ in which pitch they step by, so both get it.
            (MemObjectType::Image1dArray, [row, 0]) | (MemObjectType::Image1dArray, [_, row]) => {
                [row, 0]
            }
            _ => pitches,
        };
        Rect::new(call, self.pixel_bytes, [0; 3], region, pitches)
    }

    /// The row and slice pitch to give the driver for `rect`.
    pub fn pitches(&self, rect: &Rect) -> [usize; 2] {
        match self.image_type {
            MemObjectType::Image1dArray => [rect.row_pitch; 2],
            MemObjectType::Image2dArray | MemObjectType::Image3d => {
                [rect.row_pitch, rect.slice_pitch]
            }
            _ => [rect.row_pitch, 0],
        }
    }
}
