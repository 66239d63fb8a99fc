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
//! let (p, c) = (points.insert_axis(1)?, centres.insert_axis(0)?);
//! let gap = &p - &c;
//! let nearest = (&gap * &gap).sum_axis(2)?.argmin_axis(1)?;
//! assert_eq!(nearest.to_vec()?, [0, 1, 0, 1]);
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! Names follow the `ndarray` crate, and then NumPy. The comparisons and maths functions are methods
//! of [`Expr`]. Sorting, gathering and counting are in [`algo`](crate::algo).

// Each part imports only those that come before it in this list, but for `expr` taking an `Array`:
// - `element` has the types of the elements, and `layout` their places.
// - `expr` describes what to compute.
// - `call` checks the buffers of a call, and starts it.
// - `ops` has a folder for each algorithm, with its kernels.
// - `kernel` launches users' kernels in Rust.
// - `methods` has `Array`, whose methods check shapes and call those.
mod call;
pub(crate) mod element;
pub(crate) mod expr;
pub(crate) mod kernel;
mod layout;
mod methods;
pub(crate) mod ops;

use element::{Element, Float, Integer, Number};
use expr::{Expr, expr, index};
pub use kernel::{Elements, Values};
pub use methods::{Array, Slice, concatenate};
