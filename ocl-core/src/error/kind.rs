//! Sorting errors by what a program can do about them.

use super::Error;
use crate::tables::Status;

/// What kind of thing went wrong, for a program that handles some errors and reports the others.
///
/// ```
/// use ocl_core::error::ErrorKind;
///
/// let no_devices: [ocl_core::DeviceId; 0] = [];
/// let error = ocl_core::create_context(None, &no_devices, None, None).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidInput);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no OpenCL library, no driver, or no available device that fits.
    NoDevice,
    /// The platform or device lacks a version, capability, extension, compiler or image format.
    Unsupported,
    /// This library or the driver refused an argument, or the state of an object. That includes an
    /// allocation over the device's limit, for which freeing memory would not help.
    InvalidInput,
    /// A program didn't compile or link.
    Build,
    /// The device or the host has too little free memory.
    OutOfMemory,
    /// The device lacks some other resource, such as registers for a work-group of that size. Some
    /// drivers also report a lack of memory this way, or a kernel that made a bad access.
    OutOfResources,
    /// A command ended in failure, or one that it waited on did.
    CommandFailed,
    /// The data was computed by a kernel that met an index out of range, a division by zero or the like,
    /// or from such a kernel's results. The device and the queue are unharmed.
    KernelFailed,
    /// `OCL_CHECK` has found a fault in the program, such as a kernel that wrote past a buffer.
    Finding,
    /// A file or thread operation failed.
    Io,
    /// Anything else: a reply that makes no sense, an unknown status, or a program's own message. A later
    /// release may give such an error a kind of its own, so match it with `_`.
    Other,
}

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Error::NoDriver(_) => ErrorKind::NoDevice,
            Error::Api(error) => match error.status().map_or(ErrorKind::Other, of_status) {
                // Memory is the only resource that these take. rusticl words it so.
                ErrorKind::OutOfResources
                    if matches!(error.call, "clCreateBuffer" | "clCreateImage") =>
                {
                    ErrorKind::OutOfMemory
                }
                kind @ (ErrorKind::OutOfMemory | ErrorKind::OutOfResources) => kind,
                // A failed user event can have any code.
                _ if error.call == super::FAILED_COMMAND => ErrorKind::CommandFailed,
                kind => kind,
            },
            Error::ProgramBuild(_) => ErrorKind::Build,
            Error::Unsupported(_) => ErrorKind::Unsupported,
            Error::InvalidInput(_) | Error::FfiNul(_) => ErrorKind::InvalidInput,
            Error::FromUtf8(_) | Error::IntoString(_) => ErrorKind::InvalidInput,
            Error::KernelFailed(_) => ErrorKind::KernelFailed,
            Error::Finding(_) => ErrorKind::Finding,
            Error::Io(error) if error.kind() == std::io::ErrorKind::OutOfMemory => {
                ErrorKind::OutOfMemory
            }
            Error::Io(_) => ErrorKind::Io,
            Error::InvalidReply(_) | Error::String(_) => ErrorKind::Other,
        }
    }
}

fn of_status(status: Status) -> ErrorKind {
    use Status::*;
    match status {
        CL_PLATFORM_NOT_FOUND_KHR | CL_DEVICE_NOT_FOUND | CL_DEVICE_NOT_AVAILABLE => {
            ErrorKind::NoDevice
        }
        CL_COMPILER_NOT_AVAILABLE
        | CL_LINKER_NOT_AVAILABLE
        | CL_IMAGE_FORMAT_NOT_SUPPORTED
        | CL_KERNEL_ARG_INFO_NOT_AVAILABLE => ErrorKind::Unsupported,
        CL_BUILD_PROGRAM_FAILURE | CL_COMPILE_PROGRAM_FAILURE | CL_LINK_PROGRAM_FAILURE => {
            ErrorKind::Build
        }
        CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY => ErrorKind::OutOfMemory,
        CL_OUT_OF_RESOURCES => ErrorKind::OutOfResources,
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST | CL_CONTEXT_TERMINATED_KHR => {
            ErrorKind::CommandFailed
        }
        CL_MEM_COPY_OVERLAP
        | CL_IMAGE_FORMAT_MISMATCH
        | CL_MISALIGNED_SUB_BUFFER_OFFSET
        | CL_PROFILING_INFO_NOT_AVAILABLE
        | CL_MAX_SIZE_RESTRICTION_EXCEEDED => ErrorKind::InvalidInput,
        _ if status.c_name().starts_with("CL_INVALID_") => ErrorKind::InvalidInput,
        _ if status.c_name().ends_with("_ACQUIRED_KHR") => ErrorKind::InvalidInput,
        _ => ErrorKind::Other,
    }
}
