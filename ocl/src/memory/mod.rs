//! Faster transfers and allocation.
//!
//! - A [`PinnedVec`] is host memory that a discrete GPU reaches at the full speed of its bus.
//! - Large blocking reads and writes of other slices are [staged](Staging) through such memory,
//!   with no change to the program.
//! - A [`Pool`] recycles the memory of short-lived buffers.
//!
//! ```
//! use ocl::memory::{PinnedVec, Pool};
//!
//! let queue = ocl::Queue::builder().build()?;
//! let buffer = Pool::new(&queue)?.buffer::<u32>(1000)?;
//! let mut pinned = PinnedVec::from_fn(&queue, 1000, |i| i as u32)?;
//! buffer.write(&pinned).enq()?;
//! buffer.read(&mut pinned[..2]).offset(998).enq()?;
//! assert_eq!(pinned[..3], [998, 999, 2]);
//! # Ok::<(), ocl::Error>(())
//! ```

mod pool;
pub(crate) mod svm;
pub(crate) mod transfer;

pub use ocl_core::memory::{PinnedVec, PoolStats, Staging, set_staging, staged_bytes};
pub use pool::Pool;
