//! Page-locked host memory. OpenCL offers it as the mapping of an `ALLOC_HOST_PTR` buffer.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::{Arc, OnceLock};

use super::is_discrete;
use crate::api::{allocation_bytes, create_buffer, create_command_queue};
use crate::driver::create;
use crate::error::{Error, Result};
use crate::handle::mapped_ranges::Mapped;
use crate::handle::{BareQueue, Context, Event, Mem};
use crate::prm::OclPrm;
use crate::sys::{self, remember};
use crate::tables::{MapFlags, MemFlags};

const PAGE_BYTES: usize = 4096;

/// A context's queue for mapping and unmapping, which so never wait for the user's commands.
#[derive(Default)]
struct Mapper(OnceLock<BareQueue>);

fn own_queue(context: &Context) -> Result<BareQueue> {
    let devices = context.devices()?;
    let none = || Error::reply("CL_CONTEXT_DEVICES", "the context has no device");
    BareQueue::of(&create_command_queue(context, *devices.first().ok_or_else(none)?, None)?)
}

/// Uninitialised memory that stays in place until this is dropped. It holds no [`Context`].
pub(super) enum Pages {
    Pinned(Pinned),
    /// Devices that share the host's memory gain nothing by pinning, and a map command would wait
    /// behind their running kernels.
    Plain {
        start: *mut u8,
        layout: Layout,
        _listed: Mapped,
    },
}

pub(super) struct Pinned {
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
        const CALL: &str = "PinnedVec";
        for device in context.devices()? {
            if is_discrete(device)? {
                return Pinned::new::<T>(context, len).map(Pages::Pinned);
            }
        }
        let size_bytes = allocation_bytes::<T>(CALL, context.facts()?, len)?;
        let layout = Layout::from_size_align(size_bytes, align_of::<T>().max(PAGE_BYTES))
            .map_err(|error| Error::invalid(CALL, error))?;
        // SAFETY: the size is not 0.
        let start = unsafe { alloc::alloc(layout) };
        if start.is_null() {
            return Err(Error::api(CALL, sys::CL_OUT_OF_HOST_MEMORY));
        }
        Ok(Pages::Plain { start, layout, _listed: Mapped::new(start.cast(), size_bytes) })
    }

    pub fn is_pinned(&self) -> bool {
        matches!(self, Pages::Pinned(_))
    }

    pub fn as_ptr<T>(&self) -> *mut T {
        match self {
            Pages::Pinned(pinned) => pinned.start.cast(),
            Pages::Plain { start, .. } => start.cast(),
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if let Pages::Plain { start, layout, .. } = *self {
            // SAFETY: it was allocated with this layout, and nothing uses it any more.
            unsafe { alloc::dealloc(start, layout) };
        }
    }
}

impl Pinned {
    fn new<T: OclPrm>(context: &Context, len: usize) -> Result<Pinned> {
        // SAFETY: there is no host data.
        let mem = unsafe { create_buffer::<_, T>(context, MemFlags::ALLOC_HOST_PTR, len, None) }?;
        let (mapper, size) = (context.local::<Mapper>(), len * size_of::<T>());
        let queue = remember(&mapper.0, || own_queue(context))?.as_ptr();
        let (access, mut event) = ((MapFlags::READ | MapFlags::WRITE).bits(), null_mut());
        // SAFETY: the range is the whole of a live buffer.
        let start = unsafe {
            create!(clEnqueueMapBuffer(
                queue,
                mem.raw(),
                sys::CL_TRUE,
                access,
                0,
                size,
                0,
                null(),
                &raw mut event,
            ))
        }?;
        let pinned = Pinned { start, mem, mapper, _listed: Mapped::new(start, size) };
        // Threads share the queue, and then not every driver blocks.
        // SAFETY: the call has given us this reference.
        unsafe { Event::from_raw_create_ptr(event) }.wait_unseen().map(|()| pinned)
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let Some(queue) = self.mapper.0.get().map(BareQueue::as_ptr) else { return };
        // SAFETY: the pointer is this buffer's mapping, which nothing uses any more.
        unsafe {
            sys::clEnqueueUnmapMemObject(queue, self.mem.raw(), self.start, 0, null(), null_mut());
            sys::clFinish(queue);
        }
    }
}
