//! Commands on shared virtual memory.
#![allow(clippy::too_many_arguments)]

use std::ffi::c_void;
use std::ptr;

use super::{Command, enqueue, pattern_bytes};
use crate::api::Svm;
use crate::driver::{Gate, cl, counted};
use crate::error::{Result, ensure};
use crate::handle::layer::Work;
use crate::handle::{ClNullEventPtr, ClWaitListPtr, CommandQueue, Mode};
use crate::length;
use crate::prm::OclPrm;
use crate::reactor::callback;
use crate::reactor::callback::Registration;
use crate::sys::{cl_command_queue, cl_uint};
use crate::tables::{Capability, MapFlags, MemMigrationFlags};

#[track_caller]
fn command<'q, Ewl: ClWaitListPtr, En: ClNullEventPtr>(
    call: &'static str,
    queue: &'q CommandQueue,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<Command<'q, Ewl, En>> {
    queue.require_capability(call, Capability::Svm)?;
    Ok(Command::new(call, queue, wait_list, new_event))
}

/// Copies `len` elements between shared virtual memory, host memory, or one of each.
///
/// # Safety
/// Both ranges are valid, and otherwise unused, until the command has ended. [`Svm::ptr_for`] gives
/// a pointer that is valid for that long.
#[doc(alias = "clEnqueueSVMMemcpy")]
pub unsafe fn enqueue_svm_memcpy<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    block: bool,
    dst: *mut T,
    src: *const T,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command =
        command("clEnqueueSVMMemcpy", command_queue, wait_list, new_event)?.blocking(block);
    let size = length::bytes::<T>(command.call, len)?;
    if size == 0 {
        return command.skip();
    }
    let command = command.doing(Work::moving(size));
    // SAFETY: the caller's contract.
    unsafe { enqueue!(command, |block| clEnqueueSVMMemcpy(block, dst.cast(), src.cast(), size)) }
}

/// Sets `len` elements from `offset` on to `pattern`, whose size must be a power of two up to 128.
#[doc(alias = "clEnqueueSVMMemFill")]
pub fn enqueue_svm_mem_fill<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    svm: &Svm<T>,
    pattern: T,
    offset: usize,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = command("clEnqueueSVMMemFill", command_queue, wait_list, new_event)?;
    let dst = svm.ptr_for(command_queue, offset, len)?.cast();
    if len == 0 {
        return command.skip();
    }
    let (value, size) = (ptr::from_ref(&pattern).cast(), pattern_bytes::<T>(command.call)?);
    let access = [svm.access(offset, len, Mode::Overwrite)];
    let command = command.doing(Work::moving(len * size)).using(&access);
    // SAFETY: the range outlives the command, and the driver copies the pattern before it returns.
    unsafe { enqueue!(command, clEnqueueSVMMemFill(dst, value, size, len * size)) }
}

/// Lets the host use `len` elements from `offset` on, until [`enqueue_svm_unmap`].
///
/// # Safety
/// As for [`enqueue_map_buffer`](super::enqueue_map_buffer).
#[doc(alias = "clEnqueueSVMMap")]
pub unsafe fn enqueue_svm_map<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    svm: &Svm<T>,
    block: bool,
    map_flags: MapFlags,
    offset: usize,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = command("clEnqueueSVMMap", command_queue, wait_list, new_event)?.blocking(block);
    let (start, size) = (svm.ptr_for(command_queue, offset, len)?.cast(), len * size_of::<T>());
    ensure!(len > 0, command.call, "an empty range can't be mapped");
    // As a reader it would fail after a kernel has, and leave the range mapped.
    let access = [svm.access(offset, len, Mode::Write)];
    let command = command.doing(Work::moving(size)).using(&access);
    // SAFETY: the range outlives the command.
    unsafe { enqueue!(command, |block| clEnqueueSVMMap(block, map_flags.bits(), start, size)) }
}

/// Ends the mapping that starts at `offset`.
///
/// # Safety
/// There is such a mapping, and the host doesn't use it again.
#[doc(alias = "clEnqueueSVMUnmap")]
pub unsafe fn enqueue_svm_unmap<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    svm: &Svm<T>,
    offset: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = command("clEnqueueSVMUnmap", command_queue, wait_list, new_event)?;
    let start = svm.ptr_for(command_queue, offset, 1)?.cast();
    let access = [svm.access(offset, svm.len() - offset, Mode::Write)];
    // SAFETY: the caller's contract.
    unsafe { enqueue!(command.using(&access), clEnqueueSVMUnmap(start)) }
}

fn starts<T: OclPrm>(queue: &CommandQueue, allocations: &[Svm<T>]) -> Result<Vec<*mut c_void>> {
    allocations.iter().map(|svm| Ok(svm.ptr_for(queue, 0, 0)?.cast())).collect()
}

/// Moves whole allocations to the queue's device, or to the host, ahead of their use.
#[doc(alias = "clEnqueueSVMMigrateMem")]
pub fn enqueue_svm_migrate_mem<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    allocations: &[Svm<T>],
    flags: MemMigrationFlags,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = command("clEnqueueSVMMigrateMem", command_queue, wait_list, new_event)?;
    if allocations.is_empty() {
        return command.skip();
    }
    let starts = starts(command_queue, allocations)?;
    let sizes: Vec<_> = allocations.iter().map(|svm| svm.len() * size_of::<T>()).collect();
    let ((count, list), sizes) = (counted(&starts), sizes.as_ptr());
    // SAFETY: the allocations outlive the command.
    unsafe {
        enqueue!(command, clEnqueueSVMMigrateMem(count, list.cast(), sizes, flags.bits()) if command_queue)
    }
}

/// Gives up allocations when the queue gets this far: `on_free` receives them on the helper thread.
/// Pass `drop` to free them; as always, that happens when no clone is left.
#[doc(alias = "clEnqueueSVMFree")]
pub fn enqueue_svm_free<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    allocations: Vec<Svm<T>>,
    on_free: impl FnOnce(Vec<Svm<T>>) + Send + 'static,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    extern "system" fn free(
        _: cl_command_queue,
        _: cl_uint,
        _: *mut *mut c_void,
        key: *mut c_void,
    ) {
        callback::run_once(key, ptr::null_mut());
    }
    let command = command("clEnqueueSVMFree", command_queue, wait_list, new_event)?;
    ensure!(!allocations.is_empty(), command.call, "the list of allocations is empty");
    let mut starts = starts(command_queue, &allocations)?;
    let (count, list) = (counted(&starts).0, starts.as_mut_ptr());
    let registration = Registration::deferred(move || on_free(allocations))?;
    let key = registration.key();
    // SAFETY: with a callback the driver frees nothing itself, and the callback accepts any key.
    command.submit_holding(registration, |raw| unsafe {
        cl!(clEnqueueSVMFree(
            raw.queue,
            count,
            list,
            Some(free),
            key,
            raw.count,
            raw.list,
            raw.event
        ))
    })
}
