//! An array in page-locked host memory.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::{fmt, slice};

use super::pages::Pages;
use crate::error::{Error, ErrorKind, Result};
use crate::handle::{ClContextPtr, context_of};
use crate::prm::OclPrm;
use crate::reactor::{Unfinished, Worker};

/// An array of fixed length in page-locked host memory, which a discrete GPU reads and writes at the
/// full speed of its bus.
///
/// It derefs to a slice, so it goes wherever one does, and owned transfers take it too. Pinning is
/// slow, and the system can't swap the memory out: make a few, and reuse them. It may outlive its
/// context, but is fast only with that context's queues. A CPU or an integrated GPU has no bus to
/// cross, so there it is ordinary memory.
///
/// ```
/// use ocl_core::memory::PinnedVec;
///
/// let context = ocl_core::create_context(None, &[ocl_core::default_device()?], None, None)?;
/// let mut pinned = PinnedVec::from_slice(&context, &[3, 1, 2])?;
/// pinned.sort();
/// assert_eq!(pinned[..], [1, 2, 3]);
/// # Ok::<(), ocl_core::Error>(())
/// ```
///
/// NVIDIA's driver takes about half a millisecond to pin each MiB. A vector can be no larger than the device's largest
/// buffer. Dropping one doesn't block, because a background thread unpins it.
#[doc(alias = "CL_MEM_ALLOC_HOST_PTR", alias = "page-locked")]
pub struct PinnedVec<T: OclPrm> {
    start: NonNull<T>,
    len: usize,
    _pages: Unhurried,
}

/// Unpinning can wait for every kernel on the device, so it is left to this thread.
static UNPINNER: Worker = Worker::new("ocl-unpin");

/// Pages, unless the vector is empty, whose drop doesn't block.
struct Unhurried(Option<Pages>);

impl Drop for Unhurried {
    #[inline]
    fn drop(&mut self) {
        if let Some(pages) = self.0.take_if(|pages| pages.is_pinned() && UNPINNER.start().is_ok()) {
            let unfinished = Unfinished::new();
            UNPINNER.run(move || drop((pages, unfinished)));
        }
    }
}

// SAFETY: it owns its elements, as a `Box<[T]>` does, and they are `Send`.
unsafe impl<T: OclPrm> Send for PinnedVec<T> {}
// SAFETY: likewise, and they are `Sync`.
unsafe impl<T: OclPrm> Sync for PinnedVec<T> {}

impl<T: OclPrm> PinnedVec<T> {
    /// `len` default values, pinned for a context, or for that of a queue.
    pub fn new<C: ClContextPtr>(context: C, len: usize) -> Result<PinnedVec<T>> {
        PinnedVec::from_fn(context, len, |_| T::default())
    }

    pub(crate) fn empty() -> PinnedVec<T> {
        PinnedVec { start: NonNull::dangling(), len: 0, _pages: Unhurried(None) }
    }

    /// A copy of `data`.
    pub fn from_slice<C: ClContextPtr>(context: C, data: &[T]) -> Result<PinnedVec<T>> {
        PinnedVec::from_fn(context, data.len(), |index| data[index])
    }

    /// `len` elements, each made from its index.
    pub fn from_fn<C: ClContextPtr>(
        context: C,
        len: usize,
        mut element: impl FnMut(usize) -> T,
    ) -> Result<PinnedVec<T>> {
        let context = context_of(context)?;
        if len == 0 {
            return Ok(PinnedVec::empty());
        }
        let pages = Pages::new::<T>(&context, len).or_else(|error| match error.kind() {
            ErrorKind::OutOfMemory | ErrorKind::OutOfResources => {
                UNPINNER.catch_up();
                Pages::new::<T>(&context, len)
            }
            _ => Err(error),
        })?;
        let start = NonNull::new(pages.as_ptr::<T>()).filter(|start| start.is_aligned());
        let start = start.ok_or_else(|| {
            let problem = format!("the pointer is not aligned to {} bytes", align_of::<T>());
            Error::reply("clEnqueueMapBuffer", problem)
        })?;
        // SAFETY: the pages are aligned, have room for `len` elements, and have no other user.
        let places = unsafe { slice::from_raw_parts_mut(pages.as_ptr::<MaybeUninit<T>>(), len) };
        for (index, place) in places.iter_mut().enumerate() {
            place.write(element(index));
        }
        Ok(PinnedVec { start, len, _pages: Unhurried(Some(pages)) })
    }
}

impl<T: OclPrm> Deref for PinnedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: it owns `len` initialised elements.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T: OclPrm> DerefMut for PinnedVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T: OclPrm> AsRef<[T]> for PinnedVec<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: OclPrm> AsMut<[T]> for PinnedVec<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<'a, T: OclPrm> IntoIterator for &'a PinnedVec<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: OclPrm> IntoIterator for &'a mut PinnedVec<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: OclPrm> fmt::Debug for PinnedVec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}
