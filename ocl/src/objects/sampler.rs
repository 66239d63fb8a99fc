//! Samplers.

use ocl_core::{self as core, AddressingMode, FilterMode, SamplerInfo, SamplerInfoResult};

use crate::error::Result;
use crate::objects::Context;
use crate::objects::handle_macros::{displays_info, newtype};

/// How a kernel reads an [`Image`](crate::Image) between and beyond its pixels: the argument for a
/// `sampler_t` parameter. Clones share it.
///
/// ```
/// use ocl::enums::{AddressingMode, FilterMode};
///
/// let context = ocl::Context::builder().build()?;
/// let sampler = ocl::Sampler::new(&context, true, AddressingMode::Repeat, FilterMode::Linear)?;
/// assert_eq!(sampler.filter_mode()?, FilterMode::Linear);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler(core::Sampler);

newtype!(Sampler, core::Sampler);
displays_info!(Sampler, info, SamplerInfo::ALL);

impl Sampler {
    /// Creates a sampler.
    ///
    /// With `normalize_coords`, coordinates run from 0 to 1 across the image instead of counting
    /// pixels. `addressing_mode` says what a read outside the image gives, and `filter_mode`
    /// whether a read between pixels takes the nearest or blends them.
    ///
    /// # Errors
    /// If no device of the context has images, or the driver refuses the combination.
    #[inline]
    pub fn new(
        context: &Context,
        normalize_coords: bool,
        addressing_mode: AddressingMode,
        filter_mode: FilterMode,
    ) -> Result<Sampler> {
        Ok(Sampler(core::create_sampler(context, normalize_coords, addressing_mode, filter_mode)?))
    }

    /// A sampler for the nearest pixel at coordinates that lie within the image.
    ///
    /// # Errors
    /// If no device of the context has images.
    #[inline]
    pub fn with_defaults(context: &Context) -> Result<Sampler> {
        Sampler::new(context, false, AddressingMode::None, FilterMode::Nearest)
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the platform lacks, or the driver refuses
    /// it.
    #[inline]
    pub fn info(&self, info_kind: SamplerInfo) -> core::Result<SamplerInfoResult> {
        core::get_sampler_info(&self.0, info_kind)
    }
}
