//! A safe wrapper of VkFFT, for complex signals of one length.

use std::ffi::{c_int, c_void};

use num_complex::Complex32;
use ocl::ffi::{cl_command_queue, cl_context, cl_device_id, cl_mem};
use ocl::{Buffer, Event, Queue};

// In vkfft.c.
unsafe extern "C" {
    fn fft_plan(c: cl_context, device: cl_device_id, len: usize, plan: &mut *mut c_void) -> c_int;
    fn fft_enqueue(plan: *mut c_void, queue: cl_command_queue, data: cl_mem, to: Domain) -> c_int;
    fn fft_free(plan: *mut c_void);
}

#[repr(C)]
pub enum Domain {
    Frequency = -1,
    Time = 1,
}

fn check(status: c_int) -> ocl::Result<()> {
    if status == 0 { Ok(()) } else { Err(format!("VkFFT failed with status {status}").into()) }
}

pub struct Fft {
    plan: *mut c_void,
    len: usize,
    queue: Queue,
}

impl Fft {
    pub fn new(queue: &Queue, len: usize) -> ocl::Result<Fft> {
        let (context, device, mut plan) = (queue.context(), queue.device(), std::ptr::null_mut());
        // SAFETY: the queue, which is kept beside the plan, keeps the context alive.
        check(unsafe { fft_plan(context.as_ptr(), device.as_raw(), len, &mut plan) })?;
        Ok(Fft { plan, len, queue: queue.clone() })
    }

    /// Starts transforming `data` in place.
    pub fn transform(&self, data: &Buffer<Complex32>, to: Domain) -> ocl::Result<Event> {
        assert!(data.len() == self.len && data.context()? == *self.queue.context().as_core());
        // SAFETY: the handles are live, and the buffer has the plan's length and context.
        check(unsafe { fft_enqueue(self.plan, self.queue.as_ptr(), data.as_ptr(), to) })?;
        // VkFFT returns no event. A marker completes after all that is in the queue before it.
        self.queue.enqueue_marker(None::<()>)
    }
}

impl Drop for Fft {
    fn drop(&mut self) {
        // SAFETY: the plan is live, and is not used again.
        unsafe { fft_free(self.plan) };
    }
}
