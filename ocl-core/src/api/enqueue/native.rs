//! Running a Rust closure as a command.

use std::ffi::c_void;
use std::{iter, ptr};

use super::Command;
use crate::driver::{Gate, cl, counted};
use crate::error::Result;
use crate::handle::layer::Work;
use crate::handle::{ClNullEventPtr, ClWaitListPtr, CommandQueue, Mem, Mode};
use crate::reactor::callback;
use crate::reactor::callback::Registration;
use crate::tables::Capability;

/// Runs `kernel` on a thread of the driver, with the bytes of each of `buffers`.
///
/// Those are raw slices, valid during the call, because other queues may be using the buffers too.
/// The closure must make no OpenCL call that blocks. If it panics, the command still completes.
#[doc(alias = "clEnqueueNativeKernel")]
pub fn enqueue_native_kernel<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    kernel: impl FnOnce(&[*mut [u8]]) + Send + 'static,
    buffers: &[&Mem],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    let command = Command::new("clEnqueueNativeKernel", command_queue, wait_list, new_event)
        .doing(Work::Opaque)
        .stalling();
    command_queue.require_capability(command.call, Capability::NativeKernels)?;
    let sizes =
        buffers.iter().map(|mem| mem.buffer_bytes(command.call)).collect::<Result<Vec<_>>>()?;
    let handles = buffers.iter().map(|mem| command.handle(mem)).collect::<Result<Vec<_>>>()?;
    let registration = Registration::once(move |block| {
        let slice = |(i, &size)| {
            // SAFETY: `block` is the driver's copy of the one below.
            let start = unsafe { block.cast::<*mut u8>().add(1 + i).read_unaligned() };
            ptr::slice_from_raw_parts_mut(start, size)
        };
        kernel(&sizes.iter().enumerate().map(slice).collect::<Vec<_>>());
    });

    // The key, then the handles, which the driver replaces with addresses.
    let mut block: Vec<_> = iter::once(registration.key()).chain(handles.iter().copied()).collect();
    let (size, start) = (size_of_val(&block[..]), block.as_mut_ptr());
    let places: Vec<*const c_void> =
        (1..=handles.len()).map(|i| start.wrapping_add(i).cast_const().cast()).collect();
    let ((count, list), (_, places)) = (counted(&handles), counted(&places));
    let accesses = Vec::from_iter(buffers.iter().map(|mem| mem.whole_access(Mode::Update)));
    // SAFETY: each place lies in the block, which the driver copies before it returns.
    command.using(&accesses).submit_holding(registration, |raw| unsafe {
        cl!(clEnqueueNativeKernel(
            raw.queue,
            Some(run),
            start.cast(),
            size,
            count,
            list,
            places,
            raw.count,
            raw.list,
            raw.event,
        ))
    })
}

/// # Safety
/// `block` is a copy of one that [`enqueue_native_kernel`] made.
unsafe extern "system" fn run(block: *mut c_void) {
    // SAFETY: the caller's contract.
    callback::run_once(unsafe { block.cast::<*mut c_void>().read_unaligned() }, block);
}
