//! The handle of a sampler.

use std::sync::{Arc, OnceLock};

use super::{ContextFacts, belongs_to_context, counted_handle};

counted_handle! {
    /// A sampler. Clones share it. See [an example](crate::SamplerProperties).
    pub struct Sampler(cl_sampler, SamplerState);
    retain_sampler = clRetainSampler;
    release_sampler = clReleaseSampler;
}
belongs_to_context!(Sampler: clGetSamplerInfo, CL_SAMPLER_CONTEXT);

#[derive(Default)]
pub(crate) struct SamplerState {
    pub facts: OnceLock<Arc<ContextFacts>>,
}
