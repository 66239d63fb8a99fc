//! The types that buffers hold and kernels take: scalars, vectors and arrays of them.
//!
//! Vectors have OpenCL's size and alignment. Their operators work element by element. As in a kernel,
//! integers wrap, and shift counts are taken modulo the element's width. As in Rust, an integer
//! division or remainder by zero panics.
//!
//! ```
//! use ocl_core::prm::{Float3, Uchar2};
//!
//! let v = Float3::new(1.0, 2.0, 3.0) * Float3::splat(2.0);
//! assert_eq!(v[..], [2.0, 4.0, 6.0]);
//! assert_eq!(size_of::<Float3>(), 16);
//! assert_eq!(Uchar2::new(255, 1) + Uchar2::one(), Uchar2::new(0, 2));
//! ```

mod align;
pub(crate) mod complex;
mod lane;
mod lanewise;
pub(crate) mod layout;
pub(crate) mod scalar;
mod vector;

pub use cl_sys::{
    cl_bitfield, cl_bool, cl_char, cl_double, cl_float, cl_half, cl_int, cl_long, cl_short,
    cl_uchar, cl_uint, cl_ulong, cl_ushort,
};
#[cfg(feature = "half")]
pub use half::{bf16, f16};
pub(crate) use scalar::{PrmType, Scalar};
pub use vector::*;

use layout::{Layout, Shape};
use num_traits::{FromPrimitive, NumCast, One, ToPrimitive, Zero};
use std::fmt::{Debug, Display};
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Rem, RemAssign, Sub, SubAssign};

/// Plain data, which may be copied to and from a device byte for byte.
///
/// For a struct, prefer `#[derive(ocl::OclPrm)]`, which checks the conditions below. See [an example](crate::prm).
///
/// # Safety
///
/// Every bit pattern must be a valid value, and the type must have no padding bytes. So it holds
/// no reference, `bool`, `char` or enum.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not plain data that a device can hold",
    note = "use numbers, vectors, arrays of them, or a struct with `#[derive(ocl::OclPrm)]`"
)]
pub unsafe trait OclPrm:
    Debug + Clone + Copy + Default + PartialEq + Send + Sync + 'static
{
    /// The built-in OpenCL C type that this is made of, if any.
    #[doc(hidden)]
    const OCL_TYPE: Option<PrmType> = None;

    /// Whether it is made of `usize` or `isize`, whose width its author may not have had in mind.
    #[doc(hidden)]
    const OCL_IS_ADDRESS_WIDE: bool = false;

    /// The parts of the type.
    #[doc(hidden)]
    const OCL_SHAPE: Shape = match Self::OCL_TYPE {
        Some(built_in) => Shape::BuiltIn(built_in),
        None => Shape::Opaque,
    };
}

/// A scalar or vector with arithmetic. See [an example](crate::prm).
///
/// # Safety
///
/// As for [`OclPrm`].
pub unsafe trait OclNum:
    Debug
    + Display
    + Clone
    + Copy
    + Default
    + PartialOrd
    + Zero<Output = Self>
    + One<Output = Self>
    + Add<Self, Output = Self>
    + Sub<Self, Output = Self>
    + Mul<Self, Output = Self>
    + Div<Self, Output = Self>
    + Rem<Self, Output = Self>
    + PartialEq<Self>
    + AddAssign<Self>
    + SubAssign<Self>
    + MulAssign<Self>
    + DivAssign<Self>
    + RemAssign<Self>
    + Sum<Self>
    + Product<Self>
    + Send
    + Sync
    + 'static
{
}

/// A scalar, such as `f32`. See [an example](crate::prm).
///
/// # Safety
///
/// The type must be laid out as an OpenCL C scalar.
pub unsafe trait OclScl: OclPrm + OclNum + NumCast + FromPrimitive + ToPrimitive {}

/// A vector, such as [`Float4`]. See [an example](crate::prm).
///
/// # Safety
///
/// The type must be laid out as an OpenCL C vector.
pub unsafe trait OclVec: OclPrm + OclNum {}

// SAFETY: an array has no bytes but those of its elements.
unsafe impl<T: OclPrm, const N: usize> OclPrm for [T; N]
where
    [T; N]: Default,
{
    const OCL_TYPE: Option<PrmType> = match T::OCL_TYPE {
        Some(PrmType { scalar, lanes }) => Some(PrmType { scalar, lanes: lanes * N }),
        None => None,
    };
    const OCL_IS_ADDRESS_WIDE: bool = T::OCL_IS_ADDRESS_WIDE;
    const OCL_SHAPE: Shape = Shape::Array(&Layout::of::<T>(), N);
}
