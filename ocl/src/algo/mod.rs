//! Array arithmetic, reductions, scans, sorting and random numbers, with no kernel to write and no
//! `unsafe`.
//!
//! ```
//! use ocl::{Buffer, Context, Queue, algo};
//!
//! # fn main() -> ocl::Result<()> {
//! let context = Context::builder().build()?;
//! let queue = Queue::new(&context, context.devices()[0], None)?;
//! let x = Buffer::from_slice(&queue, &[3.0f32, -1.0, 2.0])?;
//!
//! // Operators build an expression, which runs as one kernel.
//! let y = (&x * &x + 1.0).eval()?;
//! assert_eq!(algo::sum(&y - &x)?, 13.0);
//!
//! algo::sort(&y)?;
//! assert_eq!(y.to_vec()?, [2.0, 5.0, 10.0]);
//! # Ok(())
//! # }
//! ```
//!
//! Work goes to the default queue of the output buffer, or else of the leftmost input that has one.
//! It runs after all that is on that queue and before all that comes later, even if the queue is
//! out of order. Other queues aren't waited for. Only a call that returns a number, and
//! [`compact`], block.
//!
//! The first use of an algorithm with a type or a shape of expression builds a program, which the
//! context keeps, as it does scratch memory: see [`release_scratch`].
//!
//! CPUs, GPUs and NVIDIA GPUs each have their own kernels. Setting `OCL_ALGO_PATH` to `cpu` or
//! `gpu` picks one of the two portable sets on any device that can run it.

mod compact;
mod element;
mod expr;
mod job;
mod map;
mod operand;
mod program;
mod random;
mod reduce;
mod scan;
mod scratch;
mod sort;
mod target;

pub use compact::{compact, compact_into};
pub use element::{Element, Float, Integer, Number};
pub use expr::{Expr, expr, index};
pub use random::{normal, normal_into, uniform, uniform_into};
pub use reduce::{dot, dot_into, max, max_into, min, min_into, sum, sum_into};
pub use scan::{exclusive_scan, exclusive_scan_into, inclusive_scan, inclusive_scan_into};
pub use scratch::release_scratch;
pub use sort::{sort, sort_by_key, sort_by_key_into, sort_into};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Returns an error for `$call` unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $call:expr, $($problem:tt)+) => {
        if !$holds {
            return Err($crate::algo::invalid($call, format_args!($($problem)+)));
        }
    };
}
use ensure;

#[cold]
fn invalid(call: &str, problem: impl std::fmt::Display) -> crate::Error {
    crate::Error::invalid(format_args!("algo::{call}"), problem)
}

/// The caches stay valid whatever a panicking thread was doing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
