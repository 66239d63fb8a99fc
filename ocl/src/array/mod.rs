//! Arrays of several axes, for whole jobs with no kernel to write and no `unsafe`.
//!
//! ```
//! use ocl::array::Array;
//!
//! let queue = ocl::Queue::builder().build()?;
//! let points = Array::from_slice(&queue, &[0.0f32, 0.0, 9.0, 9.0, 1.0, 2.0, 7.0, 8.0], [4, 2])?;
//! let centres = points.slice_axis(0, 0..2)?;
//!
//! // Which centre is each point nearest to? The [4, 2, 2] differences are never stored.
//! let gap = points.insert_axis(1)? - &centres;
//! let nearest = gap.square().sum_axis(-1)?.argmin_axis(-1)?;
//! assert_eq!(nearest.to_vec()?, [0, 1, 0, 1]);
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! An [`Array`] has all the methods of an [`Expr`], which is a formula that is yet to be computed. Names
//! follow Rust's numbers, then the `ndarray` crate, and then NumPy.

// Each part imports only those that come before it in this list, but for `expr` taking an `Array`:
// - `element` has the types of the elements, `axes` the names of axes, and `layout` the places.
// - `words` writes their lengths and strides for a kernel.
// - `expr` describes what to compute.
// - `call` checks the buffers of a call, and starts it.
// - `ops` has a folder for each algorithm, with its kernels.
// - `kernel` launches users' kernels in Rust.
// - `methods` has `Array`, whose methods check shapes and call those.
// - `fft` and `linalg` are made of those methods, and of kernels of their own.
mod axes;
mod call;
pub(crate) mod element;
pub(crate) mod expr;
#[cfg(feature = "num-complex")]
pub mod fft;
pub(crate) mod kernel;
mod layout;
pub mod linalg;
mod methods;
pub(crate) mod ops;
mod words;

pub use axes::{Axes, Axis, AxisIndex};
pub use element::{Arithmetic, Element, Float, Integer, Number, Real, Storable};
pub use expr::{AsExpr, Expr, IntoExpr};
use expr::{expr, index};
pub use kernel::{Elements, Values};
#[cfg(feature = "npy")]
pub use methods::NpyElement;
pub use methods::{
    Array, Inexact, Linear, Numeric, Operator, Overlap, Padding, Slice, Unique, broadcast_shapes,
    concatenate, meshgrid, stack,
};
