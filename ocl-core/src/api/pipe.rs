//! Creating pipes.

use std::ptr;

use crate::driver::{Gate, create};
use crate::error::{Detail, Result, ensure};
use crate::handle::{ClContextPtr, Layout, Mem, MemState, context_of};
use crate::length;
use crate::prm::OclPrm;
use crate::tables::{Capability, MemFlags};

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
    let (facts, size_bytes) = (context.facts()?, length::bytes::<T>(CALL, max_packets as usize)?);
    ensure!(max_packets > 0, CALL, "a pipe's capacity can't be 0");
    ensure!(
        size_bytes as u64 <= facts.max_alloc_bytes,
        CALL,
        "{max_packets} packets take {size_bytes} bytes, over the device's limit of {}",
        facts.max_alloc_bytes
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
        Ok(Mem::adopt(ptr, MemState::new(facts, Some(Layout::Pipe), None)))
    }
}
