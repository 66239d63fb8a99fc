//! The operating system's handles, through which memory and semaphores are imported.

use std::ffi::c_void;
use std::mem;
#[cfg(unix)]
use std::os::fd::{AsRawFd, OwnedFd};

/// A handle that another API exported, of type `K`: an
/// [`ExternalMemoryType`](super::khr_external_memory::ExternalMemoryType) or an
/// [`ExternalSemaphoreType`](super::khr_external_semaphore::ExternalSemaphoreType).
///
/// ```
/// # #[cfg(unix)]
/// fn frame(exported: std::os::fd::OwnedFd) -> ocl_core::ext::khr_external_memory::ExternalMemory {
///     ocl_core::ext::khr_external_memory::ExternalMemory::opaque_fd(exported)
/// }
/// ```
#[derive(Debug)]
pub struct ExternalHandle<K> {
    pub(super) kind: K,
    pub(super) value: u64,
    #[cfg(unix)]
    _owned: Option<OwnedFd>,
}

impl<K> ExternalHandle<K> {
    /// A handle or name of Windows, which stays the caller's to close.
    ///
    /// # Safety
    /// `handle` is valid for `kind` until it has been imported, and for longer if `kind` holds no
    /// reference to its object.
    pub unsafe fn from_raw(kind: K, handle: *mut c_void) -> ExternalHandle<K> {
        ExternalHandle {
            kind,
            value: handle.expose_provenance() as u64,
            #[cfg(unix)]
            _owned: None,
        }
    }

    /// `kind` must be a type of file descriptor, lest the driver follow the number as a pointer.
    #[cfg(unix)]
    pub(super) fn from_fd(kind: K, fd: OwnedFd) -> ExternalHandle<K> {
        ExternalHandle { kind, value: fd.as_raw_fd() as u64, _owned: Some(fd) }
    }

    /// Gives up a descriptor that the driver has imported, and so owns.
    #[allow(clippy::forget_non_drop, reason = "only Unix has something to drop")]
    pub(super) fn imported(self) {
        mem::forget(self);
    }
}
