//! `cl_khr_external_memory`: memory that Vulkan, a video decoder or another process allocated.

#[cfg(unix)]
use std::os::fd::OwnedFd;

use super::ExternalHandle;
use super::sharing::handovers;
use crate::api::{
    ImageDescriptor, ImageFormat, MemProperties, create_buffer_with_properties, create_unmeasured,
};
use crate::error::{Result, ensure};
use crate::handle::{ClContextPtr, Mem};
use crate::prm::OclPrm;
use crate::sys::*;
use crate::tables::MemFlags;

super::extension! {
    "cl_khr_external_memory";

    impl PlatformInfo {
        /// The types of memory that all its devices can import.
        ExternalMemoryImportHandleTypesKhr = CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR(0x2044)
            => external_memory_import_types: Vec<crate::ext::khr_external_memory::ExternalMemoryType>;
    }

    impl DeviceInfo {
        /// The types of memory that it can import.
        ExternalMemoryImportHandleTypesKhr = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR(0x204F)
            => external_memory_import_types: Vec<crate::ext::khr_external_memory::ExternalMemoryType>;
        /// Those whose images it takes to be laid out row by row.
        ExternalMemoryImportAssumeLinearImagesHandleTypesKhr
            = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR(0x2052)
            => external_memory_linear_image_types: Vec<crate::ext::khr_external_memory::ExternalMemoryType>;
    }

    impl CommandType {
        /// Takes external memory over.
        AcquireExternalMemObjectsKhr = CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR(0x2047);
        /// Hands external memory back.
        ReleaseExternalMemObjectsKhr = CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR(0x2048);
    }

    /// A type of handle to external memory.
    pub enum ExternalMemoryType {
        /// A file descriptor that only a driver of the same device understands.
        #[requires("cl_khr_external_memory_opaque_fd")]
        OpaqueFd = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR(0x2060);
        /// A file descriptor of a Linux `dma_buf`.
        #[requires("cl_khr_external_memory_dma_buf")]
        DmaBuf = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR(0x2067);
        /// An NT handle.
        #[requires("cl_khr_external_memory_win32")]
        OpaqueWin32 = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR(0x2061);
        /// A global share handle, which holds no reference to the memory.
        #[requires("cl_khr_external_memory_win32")]
        OpaqueWin32Kmt = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR(0x2062);
        /// The name of an NT handle, as a wide string.
        #[requires("cl_khr_external_memory_win32")]
        OpaqueWin32Name = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR(0x2069);
        /// Android's `AHardwareBuffer`. Devices may list it, but importing one is not supported.
        #[requires("cl_khr_external_memory_android_hardware_buffer")]
        AndroidHardwareBuffer = CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR(0x2070);
    }

    /// The key of the devices that may use external memory.
    const CL_MEM_DEVICE_HANDLE_LIST_KHR: u64 = 0x2051;
    /// Ends that list of devices.
    const CL_MEM_DEVICE_HANDLE_LIST_END_KHR: u64 = 0;

    ["cl_khr_external_memory"] {
        fn clEnqueueAcquireExternalMemObjectsKHR(
            queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseExternalMemObjectsKHR(
            queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}

/// A handle to external memory.
pub type ExternalMemory = ExternalHandle<ExternalMemoryType>;

impl ExternalMemory {
    /// An opaque file descriptor, such as `vkGetMemoryFdKHR` returns.
    #[cfg(unix)]
    pub fn opaque_fd(fd: OwnedFd) -> ExternalMemory {
        ExternalHandle::from_fd(ExternalMemoryType::OpaqueFd, fd)
    }

    /// A Linux `dma_buf`.
    #[cfg(unix)]
    pub fn dma_buf(fd: OwnedFd) -> ExternalMemory {
        ExternalHandle::from_fd(ExternalMemoryType::DmaBuf, fd)
    }

    fn import(self, create: impl FnOnce(&MemProperties) -> Result<Mem>) -> Result<Mem> {
        let (mut properties, row) = (MemProperties::new(), self.kind.row());
        ensure!(
            self.kind != ExternalMemoryType::AndroidHardwareBuffer,
            row.c_name,
            "it has a size and format of its own, so import it through `ffi`, giving none"
        );
        properties.0.set_gated(self.kind as u64, self.value, row.c_name, row.needs);
        create(&properties).inspect(|_| self.imported())
    }
}

/// Imports external memory as a buffer of `len` elements.
///
/// # Safety
/// The memory has room for `len` elements; the driver need not check. Commands use it only while it
/// is [acquired](enqueue_acquire_external_mem_objects), and its other users only while it is not.
pub unsafe fn import_buffer<C: ClContextPtr, T: OclPrm>(
    context: C,
    memory: ExternalMemory,
    flags: MemFlags,
    len: usize,
) -> Result<Mem> {
    // SAFETY: the caller's contract, and there is no host data.
    memory.import(|properties| unsafe {
        create_buffer_with_properties::<C, T>(context, properties, flags, len, None)
    })
}

/// As [`import_buffer`], for an image.
///
/// # Safety
/// As for [`import_buffer`], and the memory holds an image of this format and shape.
pub unsafe fn import_image<C: ClContextPtr>(
    context: C,
    memory: ExternalMemory,
    flags: MemFlags,
    format: &ImageFormat,
    desc: &ImageDescriptor,
) -> Result<Mem> {
    // SAFETY: the caller's contract, and there is no host data.
    memory.import(|properties| unsafe {
        create_unmeasured::<C, u8>(context, properties, flags, format, desc, None)
    })
}

handovers! {
    /// Takes external memory over from its other users, who must have finished with it.
    pub fn enqueue_acquire_external_mem_objects() = clEnqueueAcquireExternalMemObjectsKHR;
    /// Hands external memory back.
    pub fn enqueue_release_external_mem_objects() = clEnqueueReleaseExternalMemObjectsKHR;
}
