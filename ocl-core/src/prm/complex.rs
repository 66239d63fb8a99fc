//! The feature `num-complex`: complex numbers as `float2` and `double2`.

use super::{Double2, Float2, OclPrm, PrmType};

/// `f32` or `f64`. With this one bound, generic code can hold complex numbers in buffers.
pub trait Real: OclPrm {
    /// The vector of two.
    const PAIR: Option<PrmType>;
}

impl Real for f32 {
    const PAIR: Option<PrmType> = Float2::OCL_TYPE;
}

impl Real for f64 {
    const PAIR: Option<PrmType> = Double2::OCL_TYPE;
}

// SAFETY: it is `repr(C)`, and holds two of one `OclPrm`: the real part, then the imaginary one.
#[cfg(feature = "num-complex")]
unsafe impl<T: Real> OclPrm for num_complex::Complex<T> {
    const OCL_TYPE: Option<PrmType> = T::PAIR;
}
