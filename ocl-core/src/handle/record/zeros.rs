//! Filling new memory with zeros.

use std::ptr;
use std::sync::Arc;

use crate::driver::{Abilities, ask, cl, create, since};
use crate::error::Result;
use crate::handle::layer::{Enqueuing, Work};
use crate::handle::{BareQueue, CommandQueue, ContextFacts, Layout, Mem, Raw};
use crate::prm::Uint4;
use crate::sys::{CL_TRUE, cl_mem};

/// A buffer or an image that is owed its zeros. Whoever reaches its record has a handle to it.
pub(crate) struct Blank {
    mem: cl_mem,
    layout: Layout,
    facts: Arc<ContextFacts>,
}

// SAFETY: calls on memory objects are thread-safe.
unsafe impl Send for Blank {}

impl Blank {
    pub fn of(mem: &Mem) -> Result<Blank> {
        Ok(Blank { mem: mem.raw(), layout: *mem.layout()?, facts: mem.facts()?.clone() })
    }

    fn size_bytes(&self) -> usize {
        match self.layout {
            Layout::Buffer { size_bytes } => size_bytes,
            Layout::Image(image) => image.bytes_of(image.extent),
            Layout::Pipe => 0,
        }
    }

    /// Enqueues the fill and returns its number, or else fills the memory now.
    pub(super) fn fill_on(&self, queue: &CommandQueue) -> Result<Option<u64>> {
        let (timeline, place) = (queue.timeline(), queue.place()?);
        // Other queues will wait for the fill, so it must not wait for the host.
        if !can_fill(place.abilities)? || timeline.is_in_order() && timeline.may_be_stalled() {
            return self.fill_now().map(|()| None);
        }
        let is_image = matches!(self.layout, Layout::Image(_));
        let call = if is_image { "clEnqueueFillImage" } else { "clEnqueueFillBuffer" };
        // Without its event, another queue would wait for the command after it too.
        let keeps = !timeline.is_in_order() || !queue.is_lone()?;
        let fill = Work::moving(self.size_bytes());
        // SAFETY: `issue` passes a live queue.
        let (ticket, event) =
            Enqueuing::own(call, queue, fill)
                .issue(&[], keeps, &mut |raw| unsafe { self.fill(raw) })?;
        if keeps {
            timeline.keep(ticket, event);
        }
        Ok(Some(ticket.number))
    }

    /// Fills the memory through a queue of its own, and waits for that.
    pub(super) fn fill_now(&self) -> Result<()> {
        let context = self.facts.context_id();
        let device = ask!(clGetContextInfo(context), CL_CONTEXT_DEVICES).devices()?[0];
        // SAFETY: the handles are live, and the new reference is handed over. The writes block, and
        // have zeros for the whole object.
        unsafe {
            let own = BareQueue::adopt(create!(clCreateCommandQueue(context, device.as_ptr(), 0))?);
            let (queue, list, event) = (own.as_ptr(), ptr::null(), ptr::null_mut());
            if can_fill(Abilities::of_device(device)?)? {
                self.fill(Raw { queue, block: CL_TRUE, count: 0, list, event })?;
                return own.finish();
            }
            let (zeros, mem, origin) = (
                crate::length::zeroed_vec::<u8>("a fill with zeros", self.size_bytes())?,
                self.mem,
                [0; 3],
            );
            let (size, host, origin) = (zeros.len(), zeros.as_ptr().cast(), origin.as_ptr());
            match self.layout {
                Layout::Image(image) => {
                    let all = image.extent.as_ptr();
                    cl!(clEnqueueWriteImage(
                        queue, mem, CL_TRUE, origin, all, 0, 0, host, 0, list, event
                    ))
                }
                _ => cl!(clEnqueueWriteBuffer(queue, mem, CL_TRUE, 0, size, host, 0, list, event)),
            }?;
            own.finish()
        }
    }

    /// # Safety
    /// `raw` is valid, and its queue's device [`can_fill`].
    unsafe fn fill(&self, Raw { queue, count, list, event, .. }: Raw) -> Result<()> {
        let (zeros, mem, size) = (Uint4::default(), self.mem, self.size_bytes());
        let (zeros, origin) = (ptr::from_ref(&zeros).cast(), [0; 3]);
        // SAFETY: the caller's contract. The driver copies the pattern before it returns.
        unsafe {
            match self.layout {
                Layout::Image(image) => {
                    let (origin, all) = (origin.as_ptr(), image.extent.as_ptr());
                    cl!(clEnqueueFillImage(queue, mem, zeros, origin, all, count, list, event))
                }
                _ => {
                    let pattern = if size % 4 == 0 { 4 } else { 1 };
                    cl!(clEnqueueFillBuffer(
                        queue, mem, zeros, pattern, 0, size, count, list, event
                    ))
                }
            }
        }
    }
}

fn can_fill(device: &Abilities) -> Result<bool> {
    device.meets(since!(clEnqueueFillBuffer))
}
