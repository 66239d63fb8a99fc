//! `cl_khr_external_semaphore`: semaphores shared with Vulkan or another process.

#[cfg(unix)]
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::ptr;

use super::ExternalHandle;
use super::khr_semaphore::Semaphore;
use crate::driver::{DeviceId, Plain};
use crate::error::{Result, ensure};
use crate::handle::{ClContextPtr, ClDeviceIdPtr, device_of};
use crate::sys::*;
use crate::tables::constants::*;

super::extension! {
    "cl_khr_external_semaphore";

    impl PlatformInfo {
        /// The types of semaphore that all its devices can import.
        SemaphoreImportHandleTypesKhr = CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR(0x2037)
            => semaphore_import_types: Vec<crate::ext::khr_external_semaphore::ExternalSemaphoreType>;
        /// The types of semaphore that all its devices can export.
        SemaphoreExportHandleTypesKhr = CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR(0x2038)
            => semaphore_export_types: Vec<crate::ext::khr_external_semaphore::ExternalSemaphoreType>;
    }

    impl DeviceInfo {
        /// The types of semaphore that it can import.
        SemaphoreImportHandleTypesKhr = CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR(0x204D)
            => semaphore_import_types: Vec<crate::ext::khr_external_semaphore::ExternalSemaphoreType>;
        /// The types of semaphore that it can export.
        SemaphoreExportHandleTypesKhr = CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR(0x204E)
            => semaphore_export_types: Vec<crate::ext::khr_external_semaphore::ExternalSemaphoreType>;
    }

    /// A type of handle to a semaphore.
    pub enum ExternalSemaphoreType {
        /// A file descriptor that only a driver of the same device understands.
        #[requires("cl_khr_external_semaphore_opaque_fd")]
        OpaqueFd = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR(0x2055);
        /// A file descriptor of a Linux sync file or Android fence, good for one wait.
        #[requires("cl_khr_external_semaphore_sync_fd")]
        SyncFd = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR(0x2058);
        /// An NT handle.
        #[requires("cl_khr_external_semaphore_win32")]
        OpaqueWin32 = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR(0x2056);
        /// A global share handle, which holds no reference to the semaphore.
        #[requires("cl_khr_external_semaphore_win32")]
        OpaqueWin32Kmt = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR(0x2057);
        /// The name of an NT handle, as a wide string.
        #[requires("cl_khr_external_semaphore_win32")]
        OpaqueWin32Name = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR(0x2068);
        /// An NT handle of a Direct3D 11 or 12 fence. Devices may list it, but it is a counter,
        /// and a [`Semaphore`] is binary.
        #[requires("cl_khr_external_semaphore_dx_fence")]
        D3d12Fence = CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR(0x2059);
    }

    /// Ends a list of the handle types that a semaphore can be exported as.
    const CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR: u64 = 0;

    ["cl_khr_external_semaphore"] {
        fn clGetSemaphoreHandleForTypeKHR(
            sema_object: *mut c_void, device: cl_device_id, handle_type: cl_uint,
            handle_size: usize, handle_ptr: *mut c_void, handle_size_ret: *mut usize
        ) -> cl_int;
    }

    ["cl_khr_external_semaphore_sync_fd"] {
        fn clReImportSemaphoreSyncFdKHR(
            sema_object: *mut c_void, reimport_props: *mut cl_ulong, fd: c_int
        ) -> cl_int;
    }
}

/// A handle to an external semaphore.
pub type ExternalSemaphore = ExternalHandle<ExternalSemaphoreType>;

#[cfg(unix)]
impl ExternalSemaphore {
    /// An opaque file descriptor, such as `vkGetSemaphoreFdKHR` returns.
    pub fn opaque_fd(fd: OwnedFd) -> ExternalSemaphore {
        ExternalHandle::from_fd(ExternalSemaphoreType::OpaqueFd, fd)
    }

    /// A Linux sync file or Android fence.
    pub fn sync_fd(fd: OwnedFd) -> ExternalSemaphore {
        ExternalHandle::from_fd(ExternalSemaphoreType::SyncFd, fd)
    }
}

/// Imports a binary semaphore for one of the context's devices.
pub fn import_semaphore<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    device: D,
    handle: ExternalSemaphore,
) -> Result<Semaphore> {
    let device = device_of(device)?;
    handle.kind.check(device)?;
    // SAFETY: an `ExternalHandle` is valid for its type.
    unsafe { Semaphore::create(context, device, &[handle.kind as u64, handle.value]) }
        .inspect(|_| handle.imported())
}

/// Creates a semaphore that can be exported as a handle of this type.
pub fn create_exportable_semaphore<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    device: D,
    kind: ExternalSemaphoreType,
) -> Result<Semaphore> {
    let device = device_of(device)?;
    kind.check(device)?;
    let key = CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR.into();
    let property = [key, kind as u64, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR];
    // SAFETY: the property holds only numbers.
    unsafe { Semaphore::create(context, device, &property) }
}

impl ExternalSemaphoreType {
    /// Fails unless the device can have a binary semaphore of this type.
    fn check(self, device: DeviceId) -> Result<()> {
        let problem = "its waits and signals need values, so use it through `ExtensionFunctions`";
        ensure!(self != ExternalSemaphoreType::D3d12Fence, self.c_name(), "{problem}");
        self.row().require(&device)
    }

    fn is_fd(self) -> bool {
        matches!(self, ExternalSemaphoreType::OpaqueFd | ExternalSemaphoreType::SyncFd)
    }
}

impl Semaphore {
    fn export<H: Plain>(&self, kind: ExternalSemaphoreType, mut handle: H) -> Result<H> {
        let (device, room) = (self.device(), (&raw mut handle).cast());
        kind.row().require(&device)?;
        // SAFETY: the handles are live, and `room` has the size given.
        clGetSemaphoreHandleForTypeKHR.call(&device, |export| unsafe {
            export(
                self.as_ptr(),
                device.as_raw(),
                kind as u32,
                size_of::<H>(),
                room,
                ptr::null_mut(),
            )
        })?;
        Ok(handle)
    }

    /// Exports a new file descriptor. There is none for a sync file that is signalled already.
    #[cfg(unix)]
    #[doc(alias = "clGetSemaphoreHandleForTypeKHR")]
    #[inline]
    pub fn export_fd(&self, kind: ExternalSemaphoreType) -> Result<Option<OwnedFd>> {
        ensure!(kind.is_fd(), "export_fd", "{kind} is not a type of file descriptor");
        let fd = self.export::<c_int>(kind, -1)?;
        // SAFETY: each export makes a descriptor that is the caller's to close.
        Ok((fd >= 0).then(|| unsafe { OwnedFd::from_raw_fd(fd) }))
    }

    /// Exports a handle of Windows. An NT handle is the caller's to close.
    #[doc(alias = "clGetSemaphoreHandleForTypeKHR")]
    #[inline]
    pub fn export_raw(&self, kind: ExternalSemaphoreType) -> Result<*mut c_void> {
        ensure!(!kind.is_fd(), "export_raw", "{kind} is a file descriptor; use `export_fd`");
        self.export(kind, ptr::null_mut())
    }

    /// Gives a semaphore that was imported from a sync file the next one to wait for.
    #[cfg(unix)]
    #[doc(alias = "clReImportSemaphoreSyncFdKHR")]
    #[inline]
    pub fn reimport_sync_fd(&self, fd: OwnedFd) -> Result<()> {
        // SAFETY: the semaphore and the descriptor are live.
        clReImportSemaphoreSyncFdKHR.call(&self.device(), |import| unsafe {
            import(self.as_ptr(), ptr::null_mut(), fd.as_raw_fd())
        })?;
        ExternalSemaphore::sync_fd(fd).imported();
        Ok(())
    }
}
