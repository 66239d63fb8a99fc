//! Working with other crates and libraries. The [features](crate#features) cover their types.
//!
//! Other OpenCL libraries name an object by its *C handle*, a pointer for which the driver counts
//! references. A [`Context`](crate::Context), [`Queue`](crate::Queue), [`Buffer`](crate::Buffer) or
//! [`Event`](crate::Event) crosses over with one call:
//!
//! | Call | The other library | Its count of references |
//! |---|---|---|
//! | [`as_ptr`](crate::core::Mem::as_ptr) | Borrows our object for a call | Has none |
//! | [`retain_raw`](crate::core::Mem::retain_raw) | Keeps our object | Gains one, which it must release |
//! | [`from_raw_shared`](crate::Buffer::from_raw_shared) | Made the object, and lets us use it | Stays as it is |
//! | [`Event::from_raw`](crate::Event::from_raw) | Returned an event for us to release | Loses one, to us |
//!
//! ```
//! use ocl::{Buffer, Queue, ffi};
//!
//! let queue = Queue::builder().build()?;
//! let raw = Buffer::from_slice(&queue, &[1, 2, 3])?.retain_raw()?;
//! // SAFETY: `raw` holds a reference, which keeps the buffer alive until it is released here.
//! let buffer = unsafe {
//!     let buffer = Buffer::<i32>::from_raw_shared(&queue, raw)?;
//!     ffi::clReleaseMemObject(raw);
//!     buffer
//! };
//! assert_eq!(buffer.to_vec()?, [1, 2, 3]);
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! Give the other library our queue, an in-order one. Its commands then run in order with ours. We can't see them, so
//! a command of any other queue follows them only through an event. If the library returns none,
//! [`enqueue_marker`](crate::Queue::enqueue_marker) gives you one. If it takes no wait list, put a barrier before its
//! commands.

#[cfg(feature = "bytemuck")]
mod pod;
mod raw;

#[cfg(feature = "bytemuck")]
pub use pod::Plain;
