//! Launching kernels.

use std::ptr;

use super::{Command, enqueue};
use crate::api::Kernel;
use crate::error::{Detail, Result, ensure};
use crate::handle::layer::{Launch, Work};
use crate::handle::{ClNullEventPtr, ClWaitListPtr, CommandQueue};
use crate::sys::{self, MapToVec};

impl<'a> Launch<'a> {
    #[inline]
    pub fn kernel(&self) -> &'a Kernel {
        self.kernel.downcast_ref().expect("only this file describes launches")
    }
}

/// Launches a kernel over the first `work_dims` axes of the sizes given.
///
/// # Safety
/// The kernel is foreign code, which on a CPU device runs in this process. It must stay within its
/// arguments' memory and not race with other users of it. Arguments that could not be checked when
/// they were set (see [`set_kernel_arg`](crate::set_kernel_arg)) must suit their parameters.
#[inline]
#[allow(clippy::too_many_arguments)]
#[track_caller]
#[doc(alias = "clEnqueueNDRangeKernel")]
pub unsafe fn enqueue_kernel<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    kernel: &Kernel,
    work_dims: u32,
    global_work_offset: Option<[usize; 3]>,
    global_work_dims: &[usize; 3],
    local_work_dims: Option<[usize; 3]>,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = Command::new("clEnqueueNDRangeKernel", command_queue, wait_list, new_event);
    let (global, local) =
        launch_sizes(kernel, work_dims, &global_work_offset, global_work_dims, &local_work_dims)?;
    if global.contains(&0) {
        return command.skip();
    }
    let offset = global_work_offset.as_ref().map_or(ptr::null(), |offset| offset.as_ptr());
    let (global_ptr, local_ptr) = (global.as_ptr(), local.map_or(ptr::null(), <[usize]>::as_ptr));
    let command = command.doing(Work::Launch(Launch { kernel, global, local }));
    // SAFETY: the caller's contract; each array has at least `work_dims` sizes.
    unsafe {
        kernel.prepare_launch(command_queue)?;
        let _turn = kernel.take_turn(command_queue, global, local)?;
        enqueue!(
            command,
            clEnqueueNDRangeKernel(kernel.as_ptr(), work_dims, offset, global_ptr, local_ptr)
        )
    }
    .map_err(|error| explain_launch(error, command_queue, kernel, global, local))
}

/// The global and local sizes of the axes in use, if a driver can be given them or there is no work.
#[inline]
pub(crate) fn launch_sizes<'s>(
    kernel: &Kernel,
    work_dims: u32,
    global_work_offset: &Option<[usize; 3]>,
    global_work_dims: &'s [usize; 3],
    local_work_dims: &'s Option<[usize; 3]>,
) -> Result<(&'s [usize], Option<&'s [usize]>)> {
    ensure!(
        (1..=3).contains(&work_dims),
        kernel.label(),
        "a launch has 1 to 3 dimensions, not {work_dims}"
    );
    let global = &global_work_dims[..work_dims as usize];
    let local = local_work_dims.as_ref().map(|local| &local[..work_dims as usize]);
    if global.contains(&0) {
        return Ok((global, local));
    }
    let fits = |sizes: &[usize; 3]| sizes[..global.len()].iter().all(|&n| n <= isize::MAX as usize);
    ensure!(
        fits(global_work_dims) && global_work_offset.as_ref().is_none_or(fits),
        kernel.label(),
        "global size {global:?} or its offset is negative or absurdly large"
    );
    // Some drivers divide by it.
    ensure!(
        local.is_none_or(|local| !local.contains(&0)),
        kernel.label(),
        "a local size can't be 0"
    );
    Ok((global, local))
}

/// Launches one work-item of a kernel. Deprecated by OpenCL 2.0.
///
/// # Safety
/// As for [`enqueue_kernel`].
#[track_caller]
#[doc(alias = "clEnqueueTask")]
pub unsafe fn enqueue_task<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    kernel: &Kernel,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
    _kernel_name: Option<&str>,
) -> Result<()> {
    let command = Command::new("clEnqueueTask", command_queue, wait_list, new_event)
        .doing(Work::Launch(Launch { kernel, global: &[1], local: Some(&[1]) }));
    // SAFETY: the caller's contract.
    unsafe {
        kernel.prepare_launch(command_queue)?;
        let _turn = kernel.take_turn(command_queue, &[1], Some(&[1]))?;
        enqueue!(command, clEnqueueTask(kernel.as_ptr()))
    }
    .map_err(|error| explain_launch(error, command_queue, kernel, &[1], Some(&[1])))
}

#[cold]
pub(crate) fn explain_launch(
    error: crate::error::Error,
    queue: &CommandQueue,
    kernel: &Kernel,
    global: &[usize],
    local: Option<&[usize]>,
) -> crate::error::Error {
    let cause = match error.api_code() {
        Some(sys::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) => return error,
        Some(sys::CL_INVALID_KERNEL_ARGS) => {
            kernel.first_unset().map(|p| format!("{p} is not set"))
        }
        Some(sys::CL_INVALID_CONTEXT) => {
            Some("the queue, the kernel and the events must share a context".to_owned())
        }
        _ => local.and_then(|local| size_problem(queue, kernel, global, local).ok()?),
    };
    let cause = cause.unwrap_or_else(|| format!("global size {}", shown(global)));
    Err::<(), _>(error).detail(|| format!("{}: {cause}", kernel.label())).unwrap_err()
}

fn size_problem(
    queue: &CommandQueue,
    kernel: &Kernel,
    global: &[usize],
    local: &[usize],
) -> Result<Option<String>> {
    let device = queue.place()?.device;
    let required = kernel.compile_work_group_size(device)?;
    let (most, per_axis) = (kernel.work_group_size(device)?, device.max_work_item_sizes()?);
    let items = local.iter().fold(1usize, |a, &b| a.saturating_mul(b));
    let size = shown(local);
    Ok(if required != [0; 3] && required[..local.len()] != *local {
        Some(format!("local size {size} is not the {} that the source requires", shown(&required)))
    } else if items > most {
        Some(format!("local size {size} has {items} work-items, over the limit of {most}"))
    } else if local.iter().zip(&per_axis).any(|(size, limit)| size > limit) {
        Some(format!("local size {size} is over the device's limit of {}", shown(&per_axis)))
    } else if global.iter().zip(local).any(|(global, local)| global % local != 0) {
        Some(format!("global size {} is not a multiple of local size {size}", shown(global)))
    } else {
        None
    })
}

fn shown(sizes: &[usize]) -> String {
    sizes.map_to_vec(usize::to_string).join(" x ")
}
