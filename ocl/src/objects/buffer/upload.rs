//! Gives a large new buffer its contents by a write, which can be staged. With `COPY_HOST_PTR`, a
//! discrete GPU's driver first makes a copy of its own on the host.

use crate::internal::{is_large, may_stage};

use crate::error::Result;
use crate::objects::queue::QueCtx;
use crate::objects::{Buffer, Queue};
use ocl_core::{MemFlags, OclPrm};

/// A buffer with a copy of `data`, or `None` if the driver should make it.
pub(super) fn try_upload<T: OclPrm>(
    place: &QueCtx<'_>,
    flags: MemFlags,
    data: &[T],
) -> Result<Option<Buffer<T>>> {
    let QueCtx::Queue(queue) = place else { return Ok(None) };
    // Other flags forbid the write, or put the buffer on the host.
    let access = MemFlags::READ_WRITE | MemFlags::READ_ONLY | MemFlags::WRITE_ONLY;
    if !is_large(data) || flags - access != MemFlags::COPY_HOST_PTR || !may_stage(queue)? {
        return Ok(None);
    }
    // SAFETY: there is no host data.
    let buffer = unsafe { Buffer::new(queue, flags & access, data.len(), None) }?;
    // Creating a buffer doesn't wait for the queue's commands.
    let idle = Queue::new(&queue.context(), queue.device(), None)?;
    buffer.write(data).queue(&idle).enq()?;
    // A blocking write promises only that the slice is no longer needed.
    idle.finish()?;
    Ok(Some(buffer))
}
