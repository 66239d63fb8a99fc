//! Creating pipes.

use std::ptr;

use crate::error::{Detail, ensure};
use crate::ffi::create;
use crate::handle::context_of;
use crate::mem::{Layout, MemState};
use crate::support::{Capability, Gate};
use crate::{ClContextPtr, Mem, MemFlags, OclPrm, Result, length};

/// Creates a pipe that holds up to `max_packets` values of `T`. Only kernels can use it.
#[doc(alias = "clCreatePipe")]
pub fn create_pipe<C: ClContextPtr, T: OclPrm>(
    context: C,
    flags: MemFlags,
    max_packets: u32,
) -> Result<Mem> {
    const CALL: &str = "clCreatePipe";
    let context = context_of(context)?;
    context.require_capability(CALL, Capability::Pipes)?;
    let (home, size_bytes) = (context.home()?, length::bytes::<T>(CALL, max_packets as usize)?);
    ensure!(max_packets > 0, CALL, "a pipe's capacity can't be 0");
    ensure!(
        size_bytes as u64 <= home.max_alloc_bytes,
        CALL,
        "{max_packets} packets take {size_bytes} bytes, over the device's limit of {}",
        home.max_alloc_bytes
    );
    let packet_bytes = u32::try_from(size_of::<T>()).unwrap_or(u32::MAX);
    // SAFETY: the context is live, and the new reference is handed over.
    unsafe {
        let ptr = create!(clCreatePipe(
            context.as_ptr(),
            flags.bits(),
            packet_bytes,
            max_packets,
            ptr::null()
        ))
        .detail(|| format!("a pipe of {max_packets} packets of {packet_bytes} bytes"))?;
        Ok(Mem::adopt(ptr, MemState::new(home, Some(Layout::Pipe), None)))
    }
}
