//! The feature `bytemuck`: any `Pod` type as an element.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut};

use crate::error::Result;
use crate::objects::{Buffer, Queue};
use ocl_core::OclPrm;

/// Any [`Pod`] type, as an element of a buffer or the argument of a kernel.
///
/// `Pod` promises what [`OclPrm`] needs, but only a type's own crate may implement `OclPrm` for it.
/// This wrapper does it for them all. Its default is all zeros, and it compares and prints bytes.
///
/// ```
/// use ocl::interop::Plain;
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Vertex {
///     position: [f32; 3],
///     colour: u32,
/// }
///
/// let queue = ocl::Queue::builder().build()?;
/// let mut vertices = [Vertex { position: [0.0; 3], colour: 7 }; 4];
/// let buffer = ocl::Buffer::from_pod(&queue, &vertices)?;
/// buffer.cmd().fill(Plain(Vertex { position: [1.0; 3], colour: 8 }), Some(1)).enq()?;
/// assert_eq!(buffer.to_pod_vec()?[0].colour, 8);
///
/// buffer.read(Plain::slice_mut(&mut vertices)).enq()?;
/// assert_eq!(vertices.map(|vertex| vertex.colour), [8, 7, 7, 7]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Plain<T>(pub T);

// SAFETY: it has the bytes of a `T`, which has no padding and no invalid bit pattern.
unsafe impl<T: Pod + Send + Sync> OclPrm for Plain<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Plain<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Zeroable for Plain<T> {}

impl<T: Pod> Plain<T> {
    /// The same slice, for a command to write from.
    pub fn slice(values: &[T]) -> &[Plain<T>] {
        cast_slice(values)
    }

    /// The same slice, for a command to read into.
    pub fn slice_mut(values: &mut [T]) -> &mut [Plain<T>] {
        cast_slice_mut(values)
    }
}

impl<T: Pod + Send + Sync> Buffer<Plain<T>> {
    /// As [`from_slice`](Self::from_slice), for any [`Pod`] type. [`Plain`] has an example.
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn from_pod(queue: &Queue, data: &[T]) -> Result<Self> {
        Buffer::from_slice(queue, Plain::slice(data))
    }

    /// As [`to_vec`](Self::to_vec), without the wrapper.
    ///
    /// # Errors
    /// As for [`to_vec`](Self::to_vec).
    pub fn to_pod_vec(&self) -> Result<Vec<T>> {
        // The two have one layout, so this keeps the allocation.
        Ok(self.to_vec()?.into_iter().map(|plain| plain.0).collect())
    }
}

impl<T> Deref for Plain<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Plain<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Pod> Default for Plain<T> {
    fn default() -> Self {
        Plain::zeroed()
    }
}

impl<T: Pod> PartialEq for Plain<T> {
    fn eq(&self, other: &Self) -> bool {
        bytes_of(self) == bytes_of(other)
    }
}

impl<T: Pod> fmt::Debug for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plain({:02x?})", bytes_of(self))
    }
}
