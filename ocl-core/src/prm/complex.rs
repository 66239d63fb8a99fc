//! The feature `num-complex`: complex numbers as `float2` and `double2`.

use num_complex::{Complex32, Complex64};

use super::{Double2, Float2, OclPrm, PrmType};

// SAFETY: it is `repr(C)`, and holds two floats: the real part, then the imaginary one.
unsafe impl OclPrm for Complex32 {
    const OCL_TYPE: Option<PrmType> = Float2::OCL_TYPE;
}

// SAFETY: as above.
unsafe impl OclPrm for Complex64 {
    const OCL_TYPE: Option<PrmType> = Double2::OCL_TYPE;
}
