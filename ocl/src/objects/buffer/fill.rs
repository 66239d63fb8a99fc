//! Filling a buffer with an element of any size.

use ocl_core::{self as core, Mem};

use crate::error::Result;
use crate::error::ensure;
use crate::objects::command::At;
use ocl_core::{MemFlags, OclPrm};

/// How much of a pattern is made on the host before the device takes over.
const SEED_BYTES: usize = 64 << 10;

/// Whether OpenCL can fill with a `T`.
pub(crate) const fn is_pattern<T>() -> bool {
    size_of::<T>().is_power_of_two() && size_of::<T>() <= 128
}

#[inline]
pub(crate) fn fill<T: OclPrm>(
    mut at: At<'_>,
    mem: &Mem,
    value: T,
    offset: usize,
    len: usize,
) -> Result<()> {
    if is_pattern::<T>() || len == 0 {
        let At { queue, wait, event } = at.reborrow();
        match core::enqueue_fill_buffer(queue, mem, value, offset, len, wait, event, None) {
            // There is no fill command before OpenCL 1.2.
            Err(core::Error::Unsupported(_)) => {}
            done => return Ok(done?),
        }
    }
    by_doubling(at, mem, value, offset, len)
}

/// Copies a short run of the value in, then copies what is filled onto what isn't.
fn by_doubling<T: OclPrm>(
    at: At<'_>,
    mem: &Mem,
    value: T,
    offset: usize,
    len: usize,
) -> Result<()> {
    let limit = mem.buffer_len::<T>()?;
    ensure!(
        offset <= limit && len <= limit - offset,
        "fill",
        "{len} elements at offset {offset} don't fit in a length of {limit}"
    );
    let mut filled = len.min(SEED_BYTES.div_ceil(size_of::<T>()));
    let run = vec![value; filled];
    // SAFETY: the host data is copied.
    let seed =
        unsafe { core::create_buffer(at.queue, MemFlags::COPY_HOST_PTR, filled, Some(&run)) }?;
    // Each copy waits on the last, since the fill may be unordered.
    let terms = at.terms();
    let copy = |src, from, to, len, wait: &[core::Event]| {
        let mut done = core::Event::null();
        core::enqueue_copy_buffer::<T, _, _, _>(
            at.queue,
            src,
            mem,
            from,
            to,
            len,
            Some(terms.after(wait)),
            Some(&mut done),
        )
        .map(|()| done)
    };
    let mut last = copy(&seed, 0, offset, filled, terms.events)?;
    while filled < len {
        let step = filled.min(len - filled);
        last = copy(mem, offset, offset + filled, step, &[last])?;
        filled += step;
    }
    if let Some(event) = at.event {
        *event = last;
    }
    Ok(())
}
