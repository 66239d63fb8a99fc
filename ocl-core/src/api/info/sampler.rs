//! What can be asked about samplers.

use crate::handle::{Context, Sampler};
use crate::tables::*;

define_tables! {
    /// Properties of a sampler.
    pub enum SamplerInfo -> SamplerInfoResult for Sampler {
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_SAMPLER_REFERENCE_COUNT => reference_count: u32;
        /// The context that it belongs to.
        Context = CL_SAMPLER_CONTEXT => context: Context;
        /// Whether coordinates run from 0 to 1.
        NormalizedCoords = CL_SAMPLER_NORMALIZED_COORDS => normalized_coords: bool;
        /// What coordinates outside the image read.
        AddressingMode = CL_SAMPLER_ADDRESSING_MODE => addressing_mode: AddressingMode;
        /// What coordinates between pixels read.
        FilterMode = CL_SAMPLER_FILTER_MODE => filter_mode: FilterMode;
        /// What is read between mip levels. Drivers without mipmaps refuse the query.
        #[requires(2.0)]
        MipFilterMode = CL_SAMPLER_MIP_FILTER_MODE => mip_filter_mode: FilterMode;
        /// The lowest level of detail. Drivers without mipmaps refuse the query.
        #[requires(2.0)]
        LodMin = CL_SAMPLER_LOD_MIN => lod_min: f32;
        /// The highest level of detail. Drivers without mipmaps refuse the query.
        #[requires(2.0)]
        LodMax = CL_SAMPLER_LOD_MAX => lod_max: f32;
        /// The keys and values that it was created with, and their closing 0.
        #[requires(3.0)]
        Properties = CL_SAMPLER_PROPERTIES(0x1158) => properties: Vec<u64>;
    }
}
