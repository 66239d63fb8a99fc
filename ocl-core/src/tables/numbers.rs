//! Core constants that belong to no enumeration, and that cl-sys lacks.

/// The width of the major number in a `cl_version`.
pub const CL_VERSION_MAJOR_BITS: u32 = 10;
/// The width of the minor number in a `cl_version`.
pub const CL_VERSION_MINOR_BITS: u32 = 10;
/// The width of the patch number in a `cl_version`.
pub const CL_VERSION_PATCH_BITS: u32 = 12;
/// The size of the name in a `cl_name_version`.
pub const CL_NAME_VERSION_MAX_NAME_SIZE: usize = 64;
/// The size of a device's or driver's UUID.
pub const CL_UUID_SIZE: usize = 16;
/// The size of a device's LUID.
pub const CL_LUID_SIZE: usize = 8;
/// The vendor identifier of Codeplay.
pub const CL_KHRONOS_VENDOR_ID_CODEPLAY: u32 = 0x10004;
/// The vendor identifier of PoCL.
pub const CL_KHRONOS_VENDOR_ID_POCL: u32 = 0x10006;
