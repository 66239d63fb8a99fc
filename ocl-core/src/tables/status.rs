//! Error codes.

use super::define_tables;
use enum_primitive_derive::Primitive;
use num_traits::FromPrimitive;

impl Status {
    /// The status with this number, if it has a name.
    pub fn from_code(code: i32) -> Option<Status> {
        Status::from_i32(code)
    }
}

define_tables! {
    /// What an OpenCL call returns.
    #[derive(Primitive)]
    pub enum Status: i32 {
        /// The call succeeded.
        CL_SUCCESS;
        /// No device has the requested type.
        CL_DEVICE_NOT_FOUND;
        /// The device can't be used now.
        CL_DEVICE_NOT_AVAILABLE;
        /// The device has no compiler.
        CL_COMPILER_NOT_AVAILABLE;
        /// There is no room for a memory object.
        CL_MEM_OBJECT_ALLOCATION_FAILURE;
        /// The device ran out of something. Some drivers also report a kernel's bad access so.
        CL_OUT_OF_RESOURCES;
        /// The driver ran out of host memory.
        CL_OUT_OF_HOST_MEMORY;
        /// The queue doesn't profile, or the command isn't complete.
        CL_PROFILING_INFO_NOT_AVAILABLE;
        /// The source and the destination overlap.
        CL_MEM_COPY_OVERLAP;
        /// The two images have different formats.
        CL_IMAGE_FORMAT_MISMATCH;
        /// The device lacks the image format.
        CL_IMAGE_FORMAT_NOT_SUPPORTED;
        /// The program didn't build.
        CL_BUILD_PROGRAM_FAILURE;
        /// The region couldn't be mapped.
        CL_MAP_FAILURE;
        /// A sub-buffer's origin isn't aligned as the device demands.
        #[requires(1.1)]
        CL_MISALIGNED_SUB_BUFFER_OFFSET;
        /// An event that was waited for has failed.
        #[requires(1.1)]
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        /// The program didn't compile.
        #[requires(1.2)]
        CL_COMPILE_PROGRAM_FAILURE;
        /// The device has no linker.
        #[requires(1.2)]
        CL_LINKER_NOT_AVAILABLE;
        /// The programs didn't link.
        #[requires(1.2)]
        CL_LINK_PROGRAM_FAILURE;
        /// The device couldn't be divided.
        #[requires(1.2)]
        CL_DEVICE_PARTITION_FAILED;
        /// The driver kept no information on the kernel's parameters.
        #[requires(1.2)]
        CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
        /// An argument is out of range, or unknown to the driver.
        CL_INVALID_VALUE;
        /// The device type is not valid.
        CL_INVALID_DEVICE_TYPE;
        /// The platform is not valid.
        CL_INVALID_PLATFORM;
        /// The device is not valid, or not one of the context's.
        CL_INVALID_DEVICE;
        /// The context is not valid, or the objects belong to different contexts.
        CL_INVALID_CONTEXT;
        /// The device lacks one of the queue's properties.
        CL_INVALID_QUEUE_PROPERTIES;
        /// The queue is not valid.
        CL_INVALID_COMMAND_QUEUE;
        /// The host pointer doesn't go with the flags.
        CL_INVALID_HOST_PTR;
        /// The memory object is not valid, or of the wrong kind.
        CL_INVALID_MEM_OBJECT;
        /// The channel order doesn't go with the data type.
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
        /// The image is too large for the device.
        CL_INVALID_IMAGE_SIZE;
        /// The sampler is not valid.
        CL_INVALID_SAMPLER;
        /// The binary is not one for the device.
        CL_INVALID_BINARY;
        /// A build option is not valid.
        CL_INVALID_BUILD_OPTIONS;
        /// The program is not valid.
        CL_INVALID_PROGRAM;
        /// The program isn't built for the device.
        CL_INVALID_PROGRAM_EXECUTABLE;
        /// The program has no kernel of that name.
        CL_INVALID_KERNEL_NAME;
        /// The kernel's signature differs between devices.
        CL_INVALID_KERNEL_DEFINITION;
        /// The kernel is not valid.
        CL_INVALID_KERNEL;
        /// The kernel has no such parameter.
        CL_INVALID_ARG_INDEX;
        /// The argument doesn't suit the parameter.
        CL_INVALID_ARG_VALUE;
        /// The argument's size is not the parameter's.
        CL_INVALID_ARG_SIZE;
        /// An argument hasn't been set.
        CL_INVALID_KERNEL_ARGS;
        /// The device lacks that number of dimensions.
        CL_INVALID_WORK_DIMENSION;
        /// The local size is too large, doesn't divide the global size, or isn't the one demanded.
        CL_INVALID_WORK_GROUP_SIZE;
        /// The local size is too large along one dimension.
        CL_INVALID_WORK_ITEM_SIZE;
        /// The global offset is out of range.
        CL_INVALID_GLOBAL_OFFSET;
        /// The wait list is not valid.
        CL_INVALID_EVENT_WAIT_LIST;
        /// The event is not valid.
        CL_INVALID_EVENT;
        /// The device lacks the feature, or the object's state forbids the call.
        CL_INVALID_OPERATION;
        /// The OpenGL object is not valid.
        CL_INVALID_GL_OBJECT;
        /// The size is 0, or too large for the device.
        CL_INVALID_BUFFER_SIZE;
        /// The mip level is not valid.
        CL_INVALID_MIP_LEVEL;
        /// The global size is out of range.
        CL_INVALID_GLOBAL_WORK_SIZE;
        /// A property is unknown, repeated or has a bad value.
        #[requires(1.1)]
        CL_INVALID_PROPERTY;
        /// The image's type, sizes and pitches don't go together.
        #[requires(1.2)]
        CL_INVALID_IMAGE_DESCRIPTOR;
        /// A compiler option is not valid.
        #[requires(1.2)]
        CL_INVALID_COMPILER_OPTIONS;
        /// A linker option is not valid.
        #[requires(1.2)]
        CL_INVALID_LINKER_OPTIONS;
        /// The device has too few compute units for those sub-devices.
        #[requires(1.2)]
        CL_INVALID_DEVICE_PARTITION_COUNT;
        /// The pipe's packet size or capacity is out of range.
        #[requires(2.0)]
        CL_INVALID_PIPE_SIZE;
        /// The on-device queue is not valid.
        #[requires(2.0)]
        CL_INVALID_DEVICE_QUEUE;
        /// The program has no such specialization constant.
        #[requires(2.2)]
        CL_INVALID_SPEC_ID(-71);
        /// The argument is larger than the program allows.
        #[requires(2.2)]
        CL_MAX_SIZE_RESTRICTION_EXCEEDED(-72);
        /// On NVIDIA's driver, a kernel read or wrote out of bounds.
        #[unregistered]
        CL_NV_INVALID_MEM_ACCESS(-9999);
    }
}
