//! The ground floor: C's types, the OpenCL library and its core functions. It checks nothing.
#![allow(non_camel_case_types)]

mod declare;
pub(crate) mod functions;
mod loader;
pub(crate) mod locks;
pub(crate) mod logging;
mod map;
mod pin;
pub(crate) mod slices;
mod system;
mod unwind;

pub use cl_sys::*;
pub(crate) use functions::{FUNCTIONS, Functions, introduced};
// Named one by one, since only a named import shadows the declarations of `cl_sys`.
pub(crate) use declare::Absent;
pub use functions::{
    clBuildProgram, clCloneKernel, clCompileProgram, clCreateBuffer, clCreateBufferWithProperties,
    clCreateCommandQueue, clCreateCommandQueueWithProperties, clCreateContext,
    clCreateContextFromType, clCreateImage, clCreateImage2D, clCreateImage3D,
    clCreateImageWithProperties, clCreateKernel, clCreateKernelsInProgram, clCreatePipe,
    clCreateProgramWithBinary, clCreateProgramWithBuiltInKernels, clCreateProgramWithIL,
    clCreateProgramWithSource, clCreateSampler, clCreateSamplerWithProperties, clCreateSubBuffer,
    clCreateSubDevices, clCreateUserEvent, clEnqueueBarrier, clEnqueueBarrierWithWaitList,
    clEnqueueCopyBuffer, clEnqueueCopyBufferRect, clEnqueueCopyBufferToImage, clEnqueueCopyImage,
    clEnqueueCopyImageToBuffer, clEnqueueFillBuffer, clEnqueueFillImage, clEnqueueMapBuffer,
    clEnqueueMapImage, clEnqueueMarker, clEnqueueMarkerWithWaitList, clEnqueueMigrateMemObjects,
    clEnqueueNDRangeKernel, clEnqueueNativeKernel, clEnqueueReadBuffer, clEnqueueReadBufferRect,
    clEnqueueReadImage, clEnqueueSVMFree, clEnqueueSVMMap, clEnqueueSVMMemFill, clEnqueueSVMMemcpy,
    clEnqueueSVMMigrateMem, clEnqueueSVMUnmap, clEnqueueTask, clEnqueueUnmapMemObject,
    clEnqueueWaitForEvents, clEnqueueWriteBuffer, clEnqueueWriteBufferRect, clEnqueueWriteImage,
    clFinish, clFlush, clGetCommandQueueInfo, clGetContextInfo, clGetDeviceAndHostTimer,
    clGetDeviceIDs, clGetDeviceInfo, clGetEventInfo, clGetEventProfilingInfo,
    clGetExtensionFunctionAddress, clGetExtensionFunctionAddressForPlatform, clGetHostTimer,
    clGetImageInfo, clGetKernelArgInfo, clGetKernelInfo, clGetKernelSubGroupInfo,
    clGetKernelSuggestedLocalWorkSize, clGetKernelWorkGroupInfo, clGetMemObjectInfo, clGetPipeInfo,
    clGetPlatformIDs, clGetPlatformInfo, clGetProgramBuildInfo, clGetProgramInfo, clGetSamplerInfo,
    clGetSupportedImageFormats, clLinkProgram, clReleaseCommandQueue, clReleaseContext,
    clReleaseDevice, clReleaseEvent, clReleaseKernel, clReleaseMemObject, clReleaseProgram,
    clReleaseSampler, clRetainCommandQueue, clRetainContext, clRetainDevice, clRetainEvent,
    clRetainKernel, clRetainMemObject, clRetainProgram, clRetainSampler, clSVMAlloc, clSVMFree,
    clSetCommandQueueProperty, clSetContextDestructorCallback, clSetDefaultDeviceCommandQueue,
    clSetEventCallback, clSetKernelArg, clSetKernelArgSVMPointer, clSetKernelExecInfo,
    clSetMemObjectDestructorCallback, clSetProgramReleaseCallback,
    clSetProgramSpecializationConstant, clSetUserEventStatus, clUnloadCompiler,
    clUnloadPlatformCompiler, clWaitForEvents,
};
pub(crate) use loader::{library, symbol};
pub(crate) use locks::{Locked, lock, remember};
pub(crate) use logging::{Level, Quiet, Topic};
pub(crate) use map::Map;
pub(crate) use pin::pin_this_module;
pub(crate) use slices::MapToVec;
pub(crate) use system::INSTALL_A_DRIVER;
pub(crate) use unwind::contain;

/// A bit field of 64 bits; `cl-sys` declares 32.
pub type cl_kernel_arg_type_qualifier = cl_bitfield;
/// A key or value in a memory object's property list.
pub type cl_mem_properties = cl_ulong;

/// Receives a context's error text, private data, its size, and the user's pointer.
pub type ContextNotifyFn =
    unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);
/// Receives a program, memory object or context, and the user's pointer.
pub type ObjectNotifyFn = unsafe extern "system" fn(*mut c_void, *mut c_void);
/// Receives an event, its status, and the user's pointer.
pub type EventNotifyFn = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
/// Receives the driver's copy of a native kernel's argument block.
pub type NativeKernelFn = unsafe extern "system" fn(*mut c_void);
/// Receives a queue, a count, that many SVM pointers, and the user's pointer.
pub type SvmFreeFn =
    unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);
