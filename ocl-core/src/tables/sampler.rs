//! Samplers.

use super::define_tables;

define_tables! {
    /// What coordinates outside an image read.
    pub enum AddressingMode {
        /// Anything: the kernel promises to stay inside.
        None = CL_ADDRESS_NONE;
        /// The nearest pixel on the edge.
        ClampToEdge = CL_ADDRESS_CLAMP_TO_EDGE;
        /// The border colour.
        Clamp = CL_ADDRESS_CLAMP;
        /// The image again. Coordinates must be normalized.
        Repeat = CL_ADDRESS_REPEAT;
        /// The image again, flipped each time. Coordinates must be normalized.
        #[requires(1.1)]
        MirroredRepeat = CL_ADDRESS_MIRRORED_REPEAT;
    }

    /// What coordinates between pixels read.
    pub enum FilterMode {
        /// The nearest pixel.
        Nearest = CL_FILTER_NEAREST;
        /// A weighted mean of the neighbours.
        Linear = CL_FILTER_LINEAR;
    }
}
