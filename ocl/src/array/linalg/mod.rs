//! Linear algebra: systems of equations, factorisations, norms and products.
//!
//! ```
//! use ocl::array::{Array, linalg};
//!
//! let queue = ocl::Queue::builder().build()?;
//! // 2x + y = 4, and x + 3y = 7.
//! let a = Array::from_slice(&queue, &[2.0f32, 1.0, 1.0, 3.0], [2, 2])?;
//! let b = Array::from_slice(&queue, &[4.0, 7.0], [2])?;
//! assert_eq!(format!("{:.3}", linalg::solve(&a, &b)?), "[1.000, 2.000]");
//! assert_eq!(format!("{:.3}", linalg::det(&a)?), "5.000");
//!
//! let singular = Array::from_slice(&queue, &[1.0, 2.0, 2.0, 4.0], [2, 2])?;
//! assert!(linalg::solve(&singular, &b).is_err());
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! The names are NumPy's. The last two axes of an array are the rows and the columns of a matrix. Any axes
//! before those make a *batch* of matrices, which a function treats one by one, and its results have those
//! axes too. A batch or a matrix may be empty.
//!
//! [`matmul`](Expr::matmul), [`vecdot`](Expr::vecdot) and [`diagonal`](Array::diagonal) are methods, and
//! [`swap_axes(-1, -2)`](Array::swap_axes) transposes each matrix.
//!
//! # Singular matrices
//!
//! A *singular* matrix has no inverse. Rounding seldom leaves one exactly so, and the result would be
//! meaningless numbers. So here a matrix counts as singular if it is so near to one that rounding would spoil
//! about the first digit of its inverse. Rows or columns of very different sizes don't make it so, but an
//! element counts as 0 if its ratio to the greatest of its row underflows. If `f32`s aren't enough, try `f64`s.
//!
//! A function that looks for such matrices blocks until the device has done so. Its error names the first
//! of the batch.
//!
//! # Eigenvalues and singular values
//!
//! The feature `faer` adds `eig`, `eigvals`, `eigh`, `eigvalsh`, `svd`, `svd_reduced`, `svdvals`, `pinv`,
//! `matrix_rank`, and the norms that need singular values. **These run on the host**, not on the device.
//! They read the matrices, have one thread of the crate [faer](https://docs.rs/faer) work on them as
//! `f64`s, and upload the results. That is slow in a build without optimisation.

// Small matrices go to one item each, or on a GPU to a team, so that a whole batch is one launch. A large one is
// split again and again, which leaves most of the work to products, and the rest to narrow panels of columns.
mod batch;
mod cholesky;
mod groups;
mod least_squares;
mod lu;
mod norms;
mod products;
mod qr;
mod scaling;
mod solve;
#[cfg(feature = "faer")]
mod spectral;
mod target;
mod triangle;

pub use cholesky::cholesky;
pub use least_squares::lstsq;
pub use lu::lu;
pub use norms::{Norm, matrix_norm, vector_norm, vector_norm_axis};
pub use products::{cross, matrix_power, outer, tensordot, trace};
pub use qr::{qr, qr_complete};
pub use solve::{det, inv, slogdet, solve};
#[cfg(feature = "faer")]
pub use spectral::{eig, eigh, eigvals, eigvalsh, matrix_rank, pinv, svd, svd_reduced, svdvals};

use super::{Array, Expr};
