//! Queries about how a kernel would be launched, which take an input.

use std::ptr;

use crate::api::Kernel;
use crate::api::promoted::{clGetKernelSubGroupInfoKHR, clGetKernelSuggestedLocalWorkSizeKHR};
use crate::driver::{Gate, counted, entry, since};
use crate::error::{Error, Result, check, ensure};
use crate::handle::{ClDeviceIdPtr, CommandQueue, InContext, device_of};
use crate::sys::{self, cl_uint};
use crate::tables::{Capability, KernelSubGroupInfo, Need};

/// Asks about a kernel's sub-groups.
///
/// | `request` | `input` | Result |
/// |---|---|---|
/// | maximum size or count for an ND-range | a local size | one number |
/// | local size for a count | the count | three sizes, or zeros if there is none |
/// | maximum or compile-time count | empty | one number |
#[doc(alias = "clGetKernelSubGroupInfo", alias = "clGetKernelSubGroupInfoKHR")]
pub fn get_kernel_sub_group_info<D: ClDeviceIdPtr>(
    kernel: &Kernel,
    device: D,
    request: KernelSubGroupInfo,
    input: &[usize],
) -> Result<Vec<usize>> {
    const CALL: &str = "clGetKernelSubGroupInfo";
    const CORE: Need = Need::Capability(Capability::SubGroups);
    let device = device_of(device)?;
    kernel.ensure_same_platform(CALL, &device)?;
    device.require(CALL, &[CORE, Need::Extension("cl_khr_subgroups")])?;
    let (inputs, outputs) = match request as cl_uint {
        sys::CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => (1..=1, 3),
        sys::CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE
        | sys::CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => (1..=3, 1),
        _ => (0..=0, 1),
    };
    ensure!(
        inputs.contains(&input.len()) && !input.contains(&0),
        CALL,
        "{request:?} takes {inputs:?} sizes other than 0, not {input:?}"
    );
    let mut result = vec![0usize; outputs];
    // SAFETY: the handles are live, and both sizes are right.
    check(CALL, unsafe {
        let function = match device.meets(&[CORE])? {
            true => entry!(clGetKernelSubGroupInfo)?,
            false => clGetKernelSubGroupInfoKHR.of(&device)?,
        };
        function(
            kernel.as_ptr(),
            device.as_raw(),
            request as cl_uint,
            size_of_val(input),
            counted(input).1.cast(),
            size_of_val(&result[..]),
            result.as_mut_ptr().cast(),
            ptr::null_mut(),
        )
    })?;
    Ok(result)
}

/// The local size that the driver would pick for a launch; axes beyond `work_dims` are 1. All
/// arguments must have reached the driver, which those that are held back do with the first launch.
/// It needs OpenCL 3.1 or `cl_khr_suggested_local_work_size`.
#[doc(alias = "clGetKernelSuggestedLocalWorkSize", alias = "clGetKernelSuggestedLocalWorkSizeKHR")]
#[inline]
pub fn get_kernel_suggested_local_work_size(
    command_queue: &CommandQueue,
    kernel: &Kernel,
    work_dims: u32,
    global_work_offset: Option<[usize; 3]>,
    global_work_dims: &[usize; 3],
) -> Result<[usize; 3]> {
    const CALL: &str = "clGetKernelSuggestedLocalWorkSize";
    const KHR: Need = Need::Extension("cl_khr_suggested_local_work_size");
    command_queue.require(CALL, &[since!(clGetKernelSuggestedLocalWorkSize), KHR])?;
    kernel.ensure_same_context(CALL, command_queue)?;
    ensure!((1..=3).contains(&work_dims), CALL, "a launch has 1 to 3 dimensions, not {work_dims}");
    if global_work_dims[..work_dims as usize].contains(&0) {
        return Err(Error::invalid(CALL, "a global size of 0 has no local size"));
    }
    // rusticl refuses a null pointer for it.
    let offset = global_work_offset.unwrap_or_default();
    let (queue, mut local) = (command_queue.host_ptr(CALL)?, [1; 3]);
    // SAFETY: the handles are live, and each array has three sizes.
    check(CALL, unsafe {
        // The extension comes first: Intel's 3.1 driver leaves the core function's slot null.
        let function = match command_queue.meets(&[KHR])? {
            true => clGetKernelSuggestedLocalWorkSizeKHR.of(command_queue)?,
            false => entry!(clGetKernelSuggestedLocalWorkSize)?,
        };
        function(
            queue,
            kernel.as_ptr(),
            work_dims,
            offset.as_ptr(),
            global_work_dims.as_ptr(),
            local.as_mut_ptr(),
        )
    })?;
    Ok(local)
}
