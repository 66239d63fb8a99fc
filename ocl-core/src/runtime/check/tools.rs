//! The check's own kernels and queue, which no layer sees.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::{Arc, Mutex};

use super::guard::GUARD_BYTES;
use crate::api::{ArgVal, Kernel, create_buffer, create_build_program, set_kernel_arg_unchecked};
use crate::driver::{DeviceId, cl, create};
use crate::error::Result;
use crate::handle::{BareQueue, CommandQueue, Event, Mem, Program, with_handles};
use crate::sys::{cl_command_queue, cl_event, cl_uint, lock};
use crate::tables::MemFlags;

/// The tools of each device of a context.
#[derive(Default)]
pub(super) struct Toolbox(Mutex<Vec<Arc<Tools>>>);

pub(super) struct Tools {
    device: DeviceId,
    /// guard.cl
    pub program: Program,
    /// The program's queues may be held up by its user events. This one never is.
    queue: BareQueue,
}

impl Toolbox {
    pub fn for_device_of(&self, queue: &CommandQueue) -> Result<Arc<Tools>> {
        let ((context, device), mut all) = (queue.context_and_device()?, lock(&self.0));
        if let Some(tools) = all.iter().find(|tools| tools.device == device) {
            return Ok(tools.clone());
        }
        let source = format!("#define GUARD {GUARD_BYTES}\n{}", include_str!("guard.cl"));
        let (source, options) = ([CString::new(source)?], CString::default());
        let program = create_build_program(context, &source, Some(&[device]), &options)?;
        // SAFETY: both are live, and the new reference is handed over.
        let queue = unsafe {
            BareQueue::adopt(create!(clCreateCommandQueue(context.as_ptr(), device.as_ptr(), 0))?)
        };
        let tools = Arc::new(Tools { device, program, queue });
        all.push(tools.clone());
        super::end::print_at_exit();
        Ok(tools)
    }
}

impl Tools {
    /// The words of a buffer whose last command has ended.
    pub fn read(&self, buffer: &Mem) -> Result<Vec<u32>> {
        let mut words = vec![0; buffer.buffer_len::<u32>()?];
        let (size, start) = (size_of_val(&words[..]), words.as_mut_ptr().cast::<c_void>());
        // SAFETY: it blocks, or else the wait does. `words` is as long as the buffer.
        enqueue(self.queue.as_ptr(), &[], &mut |queue, count, list, event| unsafe {
            cl!(clEnqueueReadBuffer(queue, buffer.raw(), 1, 0, size, start, count, list, event))
        })?
        .wait_unseen()?;
        Ok(words)
    }
}

/// A buffer of `len` words. It gets no contents, since NVIDIA's upload would wait for running kernels.
pub(super) fn words(queue: &CommandQueue, len: usize) -> Result<Mem> {
    // SAFETY: there is no host data.
    unsafe { create_buffer::<_, u32>(queue, MemFlags::READ_WRITE, len, None) }
}

type Call<'a> =
    &'a mut dyn FnMut(cl_command_queue, cl_uint, *const cl_event, *mut cl_event) -> Result<()>;

/// Makes an enqueue call, given the queue, the wait list and a place for the event.
pub(super) fn enqueue(queue: cl_command_queue, waits: &[Event], call: Call<'_>) -> Result<Event> {
    let mut event = ptr::null_mut();
    with_handles(waits, |count, list| call(queue, count, list, &raw mut event))?;
    // SAFETY: after success it is null or a reference that the call gave us.
    Ok(unsafe { Event::from_raw_create_ptr(event) })
}

/// Launches `items` work-items or a few more, in groups of `group`.
///
/// # Safety
/// The queue is live. The arguments suit the kernel, which stays within its memory with them.
pub(super) unsafe fn launch(
    queue: cl_command_queue,
    kernel: &Kernel,
    args: &[ArgVal<'_>],
    [items, group]: [usize; 2],
    waits: &[Event],
) -> Result<Event> {
    let set = |index: usize, arg: &ArgVal<'_>| {
        // SAFETY: the caller's contract.
        unsafe { set_kernel_arg_unchecked(kernel, index as u32, arg.clone()) }
    };
    for (index, arg) in args.iter().enumerate() {
        set(index, arg)?;
    }
    let (handle, global) = (kernel.as_ptr(), items.next_multiple_of(group));
    // SAFETY: the caller's contract.
    let launched = enqueue(queue, waits, &mut |queue, count, list, event| unsafe {
        cl!(clEnqueueNDRangeKernel(
            queue,
            handle,
            1,
            ptr::null(),
            &global,
            &group,
            count,
            list,
            event
        ))
    });
    // The kernel would keep the program's memory alive.
    kernel.forget_memory();
    launched
}
