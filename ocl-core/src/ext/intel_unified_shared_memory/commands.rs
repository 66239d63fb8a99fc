//! Commands on unified shared memory.

use std::ptr;

use super::{Usm, UsmType, clEnqueueMemFillINTEL, clEnqueueMemcpyINTEL, clEnqueueMigrateMemINTEL};
use crate::api::{Command, Kernel, pattern_bytes};
use crate::driver::cl;
use crate::error::{Result, check};
use crate::handle::layer::Work;
use crate::handle::{ClNullEventPtr, ClWaitListPtr, CommandQueue, Mode};
use crate::length;
use crate::prm::OclPrm;
use crate::sys::{CL_INVALID_VALUE, cl_bool};
use crate::tables::{KernelExecInfo, MemMigrationFlags};

/// Copies `len` elements between unified shared memory, host memory, or one of each.
///
/// # Safety
/// Both ranges are valid, and otherwise unused, until the command has ended. [`Usm::ptr_for`] gives
/// a pointer that is valid for that long.
#[doc(alias = "clEnqueueMemcpyINTEL")]
pub unsafe fn enqueue_usm_memcpy<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    block: bool,
    dst: *mut T,
    src: *const T,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let (call, copy) = (clEnqueueMemcpyINTEL.name, clEnqueueMemcpyINTEL.of(command_queue)?);
    let command = Command::new(call, command_queue, wait_list, new_event).blocking(block);
    let (dst, src, size) = (dst.cast(), src.cast(), length::bytes::<T>(call, len)?);
    if size == 0 {
        return command.skip();
    }
    // SAFETY: the caller's contract.
    command.doing(Work::moving(size)).submit(|raw| unsafe {
        check(call, copy(raw.queue, raw.block, dst, src, size, raw.count, raw.list, raw.event))
    })
}

/// Sets `len` elements from `offset` on to `pattern`, whose size must be a power of two up to 128.
#[doc(alias = "clEnqueueMemFillINTEL")]
pub fn enqueue_usm_mem_fill<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    usm: &Usm<T>,
    pattern: T,
    offset: usize,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let (call, fill) = (clEnqueueMemFillINTEL.name, clEnqueueMemFillINTEL.of(command_queue)?);
    let command = Command::new(call, command_queue, wait_list, new_event);
    let dst = usm.ptr_for(command_queue, offset, len)?.cast();
    if len == 0 {
        return command.skip();
    }
    let (value, size) = (ptr::from_ref(&pattern).cast(), pattern_bytes::<T>(call)?);
    let access = [usm.access(offset, len, Mode::Overwrite)];
    // SAFETY: the range outlives the command, and the driver copies the pattern before it returns.
    command.doing(Work::moving(len * size)).using(&access).submit(|raw| unsafe {
        check(call, fill(raw.queue, dst, value, size, len * size, raw.count, raw.list, raw.event))
    })
}

/// Moves a shared allocation to the queue's device, or to the host, ahead of its use.
#[doc(alias = "clEnqueueMigrateMemINTEL")]
pub fn enqueue_usm_migrate_mem<T: OclPrm, En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    usm: &Usm<T>,
    flags: MemMigrationFlags,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let (call, migrate) =
        (clEnqueueMigrateMemINTEL.name, clEnqueueMigrateMemINTEL.of(command_queue)?);
    let (start, size) = (usm.ptr_for(command_queue, 0, 0)?.cast(), usm.len() * size_of::<T>());
    // SAFETY: the allocation outlives the command.
    Command::new(call, command_queue, wait_list, new_event).submit(|raw| unsafe {
        match migrate(raw.queue, start, size, flags.bits(), raw.count, raw.list, raw.event) {
// Before revision 1.2 a driver could refuse to have no flag. Migrating is only a hint.
CL_INVALID_VALUE if flags.is_empty() => cl!(clEnqueueMarkerWithWaitList(raw.queue, raw.count, raw.list, raw.event) if command_queue),
status => check(call, status), }
    })
}

/// Says whether a kernel follows pointers into allocations of this type that are not its arguments.
/// Whoever launches it must keep those alive.
#[inline]
pub fn set_kernel_indirect_access(kernel: &Kernel, kind: UsmType, enable: bool) -> Result<()> {
    let name = match kind {
        UsmType::Host => KernelExecInfo::IndirectHostAccessIntel,
        UsmType::Device => KernelExecInfo::IndirectDeviceAccessIntel,
        UsmType::Shared => KernelExecInfo::IndirectSharedAccessIntel,
    };
    name.row().require(kernel)?;
    let enable = cl_bool::from(enable);
    let (size, value) = (size_of_val(&enable), ptr::from_ref(&enable).cast());
    // SAFETY: the value has the size given.
    unsafe { cl!(clSetKernelExecInfo(kernel.as_ptr(), name as u32, size, value) if kernel) }
}
