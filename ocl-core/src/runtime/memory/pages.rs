//! Page-locked host memory. OpenCL offers it as the mapping of an `ALLOC_HOST_PTR` buffer.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::{Arc, OnceLock};

use crate::api::{create_buffer, create_command_queue};
use crate::driver::{cl, create};
use crate::error::Result;
use crate::handle::mapped_ranges::Mapped;
use crate::handle::{Context, Mem};
use crate::prm::OclPrm;
use crate::sys::{self, cl_command_queue, remember};
use crate::tables::{MapFlags, MemFlags};

/// A context's queue for mapping and unmapping, which so never wait for the user's commands.
#[derive(Default)]
struct Mapper(OnceLock<BareQueue>);

/// A queue that, unlike a handle, doesn't keep the context's [locals](Context::local) alive.
struct BareQueue(cl_command_queue);

// SAFETY: calls on queues are thread-safe.
unsafe impl Send for BareQueue {}
// SAFETY: as above.
unsafe impl Sync for BareQueue {}

impl BareQueue {
    fn new(context: &Context) -> Result<BareQueue> {
        let devices = context.devices()?;
        let none = || crate::error::Error::reply("CL_CONTEXT_DEVICES", "the context has no device");
        let queue = create_command_queue(context, *devices.first().ok_or_else(none)?, None)?;
        // SAFETY: the queue is live, and `drop` releases the new reference.
        unsafe { cl!(clRetainCommandQueue(queue.as_ptr())) }?;
        Ok(BareQueue(queue.as_ptr()))
    }
}

impl Drop for BareQueue {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { sys::clReleaseCommandQueue(self.0) };
    }
}

/// Uninitialised memory that stays in place until this is dropped. It holds no [`Context`].
pub(super) struct Pages {
    start: *mut c_void,
    /// Never handed out, so that no command can reach the memory through it.
    mem: Mem,
    mapper: Arc<Mapper>,
    _listed: Mapped,
}

// SAFETY: it owns the memory, and gives out only a raw pointer.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    /// Room for `len` elements, not necessarily aligned.
    pub fn new<T: OclPrm>(context: &Context, len: usize) -> Result<Pages> {
        // SAFETY: there is no host data.
        let mem = unsafe { create_buffer::<_, T>(context, MemFlags::ALLOC_HOST_PTR, len, None) }?;
        let (mapper, size) = (context.local::<Mapper>(), len * size_of::<T>());
        let queue = remember(&mapper.0, || BareQueue::new(context))?.0;
        let access = (MapFlags::READ | MapFlags::WRITE).bits();
        // SAFETY: the range is the whole of a live buffer.
        let start = unsafe {
            create!(clEnqueueMapBuffer(
                queue,
                mem.as_ptr(),
                sys::CL_TRUE,
                access,
                0,
                size,
                0,
                null(),
                null_mut(),
            ))
        }?;
        Ok(Pages { start, mem, mapper, _listed: Mapped::new(start, size) })
    }

    pub fn as_ptr<T>(&self) -> *mut T {
        self.start.cast()
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let Some(&BareQueue(queue)) = self.mapper.0.get() else { return };
        // SAFETY: the pointer is this buffer's mapping, which nothing uses any more.
        unsafe {
            sys::clEnqueueUnmapMemObject(
                queue,
                self.mem.as_ptr(),
                self.start,
                0,
                null(),
                null_mut(),
            );
            sys::clFinish(queue);
        }
    }
}
