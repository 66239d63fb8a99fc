//! Samplers: how a kernel reads an image.

use crate::driver::{Gate, PropertyList, create, entry};
use crate::error::{Detail, Result};
use crate::handle::{ClContextPtr, Sampler, SamplerState, context_of};
use crate::sys;
use crate::tables::{AddressingMode, Capability, FilterMode};

/// The properties of a new sampler.
///
/// ```no_run
/// use ocl_core::{self as core, AddressingMode, FilterMode, SamplerProperties};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let smooth = SamplerProperties::new(true, AddressingMode::Repeat, FilterMode::Linear);
/// let sampler = core::create_sampler_with_properties(&context, &smooth)?;
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SamplerProperties {
    normalized_coords: bool,
    addressing_mode: AddressingMode,
    filter_mode: FilterMode,
    extra: PropertyList<sys::cl_sampler_properties>,
}

impl SamplerProperties {
    /// The properties that every sampler has.
    pub fn new(
        normalized_coords: bool,
        addressing_mode: AddressingMode,
        filter_mode: FilterMode,
    ) -> SamplerProperties {
        SamplerProperties {
            normalized_coords,
            addressing_mode,
            filter_mode,
            extra: Default::default(),
        }
    }

    /// Sets an extension's property by its number. This needs OpenCL 2.0.
    ///
    /// # Safety
    /// The value is valid for the key.
    pub unsafe fn raw(mut self, key: u64, value: u64) -> SamplerProperties {
        self.extra.set(key, value);
        self
    }
}

/// Creates a sampler.
#[doc(alias = "clCreateSampler")]
pub fn create_sampler<C: ClContextPtr>(
    context: C,
    normalize_coords: bool,
    addressing_mode: AddressingMode,
    filter_mode: FilterMode,
) -> Result<Sampler> {
    let properties = SamplerProperties::new(normalize_coords, addressing_mode, filter_mode);
    create_sampler_with_properties(context, &properties)
}

/// Creates a sampler, through the call of OpenCL 1.0 if the platform or loader is older than 2.0.
#[doc(alias = "clCreateSamplerWithProperties")]
pub fn create_sampler_with_properties<C: ClContextPtr>(
    context: C,
    properties: &SamplerProperties,
) -> Result<Sampler> {
    let context = context_of(context)?;
    context.require_capability("a sampler", Capability::Images)?;
    let state = SamplerState { facts: context.facts()?.clone().into() };
    let normalized = u32::from(properties.normalized_coords);
    let (addressing, filter) = (properties.addressing_mode as u32, properties.filter_mode as u32);
    let mut list = properties.extra.clone();
    // SAFETY: the context is live, the list is terminated, and the new reference is handed over.
    unsafe {
        let ptr = if list.is_empty() && entry!(context => clCreateSamplerWithProperties).is_err() {
            create!(clCreateSampler(context.as_ptr(), normalized, addressing, filter))
        } else {
            list.set(sys::CL_SAMPLER_NORMALIZED_COORDS.into(), normalized.into());
            list.set(sys::CL_SAMPLER_ADDRESSING_MODE.into(), addressing.into());
            list.set(sys::CL_SAMPLER_FILTER_MODE.into(), filter.into());
            let raw = list.to_raw();
            create!(clCreateSamplerWithProperties(context.as_ptr(), raw.as_ptr()) if context)
        };
        Ok(Sampler::adopt(ptr.detail(|| format!("{properties:?}"))?, state))
    }
}
