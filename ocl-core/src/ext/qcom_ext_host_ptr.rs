//! `cl_qcom_ext_host_ptr`: memory objects over host allocations that the device uses in place.

use crate::sys::*;

super::extension! {
    "cl_qcom_ext_host_ptr";

    impl DeviceInfo {
        /// The padding that such an allocation needs at its end.
        ExtMemPaddingQcom = CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM(0x40A0)
            => ext_mem_padding_bytes_qcom: usize;
        /// The size of its pages, to which such an allocation is aligned.
        PageSizeQcom = CL_DEVICE_PAGE_SIZE_QCOM(0x40A1) => page_size_bytes_qcom: usize;
    }

    impl MemFlags {
        /// With `USE_HOST_PTR`: the host pointer is to a description of the allocation.
        EXT_HOST_PTR_QCOM = CL_MEM_EXT_HOST_PTR_QCOM(1 << 29);
    }

    /// How the host caches an allocation.
    pub enum HostCachePolicy {
        /// Not at all.
        Uncached = CL_MEM_HOST_UNCACHED_QCOM(0x40A4);
        /// Writes stay in the cache for a while.
        WriteBack = CL_MEM_HOST_WRITEBACK_QCOM(0x40A5);
        /// Writes reach memory at once.
        WriteThrough = CL_MEM_HOST_WRITETHROUGH_QCOM(0x40A6);
        /// Writes are gathered, and reads are not cached.
        WriteCombining = CL_MEM_HOST_WRITE_COMBINING_QCOM(0x40A7);
        /// The device sees the host's cache.
        #[requires("cl_qcom_ext_host_ptr_iocoherent")]
        IoCoherent = CL_MEM_HOST_IOCOHERENT_QCOM(0x40A9);
    }

    /// The query for the alignment of an image's rows.
    const CL_IMAGE_ROW_ALIGNMENT_QCOM: u32 = 0x40A2;
    /// The query for the alignment of an image's slices.
    const CL_IMAGE_SLICE_ALIGNMENT_QCOM: u32 = 0x40A3;

    ["cl_qcom_ext_host_ptr"] {
        fn clGetDeviceImageInfoQCOM(
            device: cl_device_id, image_width: usize, image_height: usize,
            image_format: *const cl_image_format, param_name: cl_uint, size: usize,
            value: *mut c_void, size_ret: *mut usize
        ) -> cl_int;
    }
}
