//! Creating buffers and sub-buffers.

use std::marker::PhantomData;
use std::ptr;

use super::{MemProperties, early_allocation, host_ptr};
use crate::driver::create;
use crate::error::{Detail, Result, ensure};
use crate::handle::{ClContextPtr, ContextFacts, Mem, MemState, context_of};
use crate::length;
use crate::prm::OclPrm;
use crate::sys::{self, cl_buffer_region};
use crate::tables::MemFlags;

/// Creates a buffer of `len` elements. Without `data`, it reads as zeros: see [`Mem::skip_zeros`].
///
/// # Safety
/// With [`MemFlags::USE_HOST_PTR`], the device reads and writes `data` until the buffer is
/// destroyed: it must live that long, and not be used while a command uses the buffer. With any
/// other flags there are no requirements.
#[doc(alias = "clCreateBuffer")]
pub unsafe fn create_buffer<C: ClContextPtr, T: OclPrm>(
    context: C,
    flags: MemFlags,
    len: usize,
    data: Option<&[T]>,
) -> Result<Mem> {
    // SAFETY: the caller's contract.
    unsafe { create_buffer_with_properties(context, &MemProperties::new(), flags, len, data) }
}

/// As [`create_buffer`], with properties. Any property needs OpenCL 3.0.
///
/// # Safety
/// As for [`create_buffer`].
#[doc(alias = "clCreateBufferWithProperties")]
pub unsafe fn create_buffer_with_properties<C: ClContextPtr, T: OclPrm>(
    context: C,
    properties: &MemProperties,
    flags: MemFlags,
    len: usize,
    data: Option<&[T]>,
) -> Result<Mem> {
    const CALL: &str = "clCreateBuffer";
    let context = context_of(context)?;
    let facts = context.facts()?;
    let size_bytes = allocation_bytes::<T>(CALL, facts, len)?;
    let host = host_ptr(CALL, flags, data, || Ok(size_bytes))?;
    properties.0.check(&context)?;
    let added = early_allocation(facts, flags, properties);
    let (raw_context, bits) = (context.as_ptr(), (flags | added).bits());
    // SAFETY: `host` is null or `size_bytes` long, and the caller answers for its lifetime. The new
    // reference is handed over.
    unsafe {
        let ptr = loop {
            let created = if properties.0.is_empty() {
                create!(clCreateBuffer(raw_context, bits, size_bytes, host))
            } else {
                let raw = properties.0.to_raw();
                create!(clCreateBufferWithProperties(raw_context, raw.as_ptr(), bits, size_bytes, host) if context)
            };
            if !created.as_ref().is_err_and(|error| facts.spare.relieves(error)) {
                break created;
            }
        };
        let ptr = ptr.detail(|| format!("a buffer of {size_bytes} bytes with {flags:?}"))?;
        let buffer =
            Mem::adopt(ptr, MemState::buffer(facts, size_bytes).with_flags(flags).hiding(added));
        // A property may import memory.
        if data.is_none() && properties.0.is_empty() {
            buffer.owe_zeros()?;
        }
        Ok(buffer)
    }
}

/// The size of a new buffer of `len` elements, if a device of the context can have one.
pub(crate) fn allocation_bytes<T>(
    call: &'static str,
    facts: &ContextFacts,
    len: usize,
) -> Result<usize> {
    length::bytes::<T>(call, len)?;
    sized_allocation_bytes(call, facts, len, size_of::<T>())
}

/// As [`allocation_bytes`], for elements of any size but 0.
pub(crate) fn sized_allocation_bytes(
    call: &'static str,
    facts: &ContextFacts,
    len: usize,
    element_bytes: usize,
) -> Result<usize> {
    let size_bytes = len as u128 * element_bytes as u128;
    let limit = facts.max_alloc_bytes.min(usize::MAX as u64);
    ensure!(len > 0, call, "a buffer's length can't be 0");
    ensure!(
        size_bytes <= limit.into(),
        call,
        "{len} elements take {size_bytes} bytes, over the device's limit of {limit} for one allocation"
    );
    Ok(size_bytes as usize)
}

/// A range of a buffer, in elements.
///
/// ```no_run
/// use ocl_core::{self as core, BufferRegion, MemFlags, MemProperties};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let (flags, none) = (MemFlags::READ_WRITE, MemProperties::new());
/// // SAFETY: there is no host data.
/// let whole = unsafe { core::create_buffer_with_properties::<_, f32>(&context, &none, flags, 100, None)? };
/// let head = core::create_sub_buffer(&whole, flags, &BufferRegion::<f32>::new(0, 10))?;
/// assert_eq!(head.size_bytes()?, 40);
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferRegion<T> {
    origin: usize,
    len: usize,
    element: PhantomData<T>,
}

impl<T: OclPrm> BufferRegion<T> {
    /// `len` elements from `origin` on.
    pub fn new(origin: usize, len: usize) -> BufferRegion<T> {
        BufferRegion { origin, len, element: PhantomData }
    }

    /// The range in bytes. Sizes that overflow become `usize::MAX`, which no buffer has.
    pub fn to_bytes(&self) -> cl_buffer_region {
        let bytes = |len: usize| len.saturating_mul(size_of::<T>());
        cl_buffer_region { origin: bytes(self.origin), size: bytes(self.len) }
    }

    /// The range in whole elements.
    pub fn from_bytes(ffi_struct: cl_buffer_region) -> BufferRegion<T> {
        let elements = |bytes: usize| bytes.checked_div(size_of::<T>()).unwrap_or(0);
        BufferRegion::new(elements(ffi_struct.origin), elements(ffi_struct.size))
    }
}

/// Creates a view of part of a buffer. Its first byte must be aligned as one of the devices asks.
#[doc(alias = "clCreateSubBuffer")]
pub fn create_sub_buffer<T: OclPrm>(
    buffer: &Mem,
    flags: MemFlags,
    buffer_create_info: &BufferRegion<T>,
) -> Result<Mem> {
    const CALL: &str = "clCreateSubBuffer";
    let BufferRegion { origin: offset, len, .. } = *buffer_create_info;
    let (origin, size) = length::range::<T>(CALL, offset, len, buffer.buffer_bytes(CALL)?)?;
    ensure!(len > 0, CALL, "a sub-buffer's length can't be 0");
    // Not every driver checks this.
    let mut alignment = usize::MAX;
    for device in buffer.context()?.devices()? {
        alignment = alignment.min((device.mem_base_addr_align()? as usize / 8).max(1));
    }
    ensure!(
        origin % alignment == 0,
        CALL,
        "offset {offset} is byte {origin}, not a multiple of the device's alignment of {alignment} bytes"
    );
    let state = MemState::sub_buffer(buffer, origin..origin + size)?.with_flags(flags);
    let (kind, region) = (sys::CL_BUFFER_CREATE_TYPE_REGION, cl_buffer_region { origin, size });
    // SAFETY: `region` is what `kind` announces, and the new reference is handed over.
    unsafe {
        let region = ptr::from_ref(&region).cast();
        let ptr = create!(clCreateSubBuffer(buffer.raw(), flags.bits(), kind, region) if buffer);
        let ptr = ptr.detail(|| match buffer.associated_memobject() {
            Ok(Some(_)) => "a sub-buffer can't have sub-buffers".to_owned(),
            _ => format!("a sub-buffer with {flags:?}"),
        })?;
        Ok(Mem::adopt(ptr, state))
    }
}
