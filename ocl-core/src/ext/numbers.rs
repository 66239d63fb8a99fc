//! Constants of extensions that belong to no enumeration: keys, terminators and widths.

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $value:expr;)*) => {
        pub(crate) mod constants {
            $($(#[$doc])* pub const $name: $ty = $value;)*
        }

        /// Each one's name and value, for the audit.
        pub const NUMBERS: &[(&str, i64)] = &[$((stringify!($name), constants::$name as i64)),*];
    };
}

numbers! {
    /// The key of a queue's priority.
    CL_QUEUE_PRIORITY_KHR: u64 = 0x1096;
    /// The key of a queue's throttle.
    CL_QUEUE_THROTTLE_KHR: u64 = 0x1097;
    /// The key of a command buffer's flags.
    CL_COMMAND_BUFFER_FLAGS_KHR: u64 = 0x1293;
    /// A command buffer may be enqueued while it is pending.
    CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR: u64 = 1 << 0;
    /// The key of the devices that may use a semaphore.
    CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: u64 = 0x2053;
    /// Ends that list of devices.
    CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR: u64 = 0;
    /// Ends a list of the handle types that a semaphore can be exported as.
    CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR: u64 = 0;
    /// The key of the devices that may use external memory.
    CL_MEM_DEVICE_HANDLE_LIST_KHR: u64 = 0x2051;
    /// Ends that list of devices.
    CL_MEM_DEVICE_HANDLE_LIST_END_KHR: u64 = 0;
    /// Ends the properties of a device's fission.
    CL_PROPERTIES_LIST_END_EXT: u64 = 0;
    /// Ends the counts among them.
    CL_PARTITION_BY_COUNTS_LIST_END_EXT: u64 = 0;
    /// Ends the names among them.
    CL_PARTITION_BY_NAMES_LIST_END_EXT: u64 = u64::MAX;
    /// Migrates memory to the host.
    CL_MIGRATE_MEM_OBJECT_HOST_EXT: u64 = 1 << 0;
    /// The width of the major number in a `cl_version_khr`.
    CL_VERSION_MAJOR_BITS_KHR: u32 = 10;
    /// The width of the minor number in a `cl_version_khr`.
    CL_VERSION_MINOR_BITS_KHR: u32 = 10;
    /// The width of the patch number in a `cl_version_khr`.
    CL_VERSION_PATCH_BITS_KHR: u32 = 12;
    /// The size of the name in a `cl_name_version_khr`.
    CL_NAME_VERSION_MAX_NAME_SIZE_KHR: usize = 64;
    /// The size of a device's or driver's UUID.
    CL_UUID_SIZE_KHR: usize = 16;
    /// The size of a device's LUID.
    CL_LUID_SIZE_KHR: usize = 8;
    /// The key of the flags of unified shared memory, and the query for them.
    CL_MEM_ALLOC_FLAGS_INTEL: u32 = 0x4195;
    /// Unified shared memory that the host writes but seldom reads.
    CL_MEM_ALLOC_WRITE_COMBINED_INTEL: u64 = 1 << 0;
    /// Shared memory that starts on the device.
    CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL: u64 = 1 << 1;
    /// Shared memory that starts on the host.
    CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL: u64 = 1 << 2;
    /// The query for the type of the allocation that a pointer is in.
    CL_MEM_ALLOC_TYPE_INTEL: u32 = 0x419A;
    /// The query for that allocation's start.
    CL_MEM_ALLOC_BASE_PTR_INTEL: u32 = 0x419B;
    /// The query for that allocation's size.
    CL_MEM_ALLOC_SIZE_INTEL: u32 = 0x419C;
    /// The query for that allocation's device.
    CL_MEM_ALLOC_DEVICE_INTEL: u32 = 0x419D;
    /// The type of a pointer that is in no allocation.
    CL_MEM_TYPE_UNKNOWN_INTEL: u32 = 0x4196;
    /// The query for the alignment of an image's rows.
    CL_IMAGE_ROW_ALIGNMENT_QCOM: u32 = 0x40A2;
    /// The query for the alignment of an image's slices.
    CL_IMAGE_SLICE_ALIGNMENT_QCOM: u32 = 0x40A3;
}
