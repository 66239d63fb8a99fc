//! Shared virtual memory: allocations whose pointers mean the same to the host and the device.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{DevicePointer, GuardedPointer, Kernel};
use crate::driver::{Gate, cl, entry};
use crate::error::{Error, Result, ensure};
use crate::handle::{Access, ClContextPtr, CommandQueue, Context, Mode, Record, context_of, layer};
use crate::length;
use crate::prm::OclPrm;
use crate::reactor::when_idle;
use crate::sys;
use crate::tables::{Capability, DeviceSvmCapabilities, MemFlags};

/// An allocation of `len` elements. Clones share it.
///
/// It is freed, with `clSVMFree`, once the last clone is gone and the commands that were given one
/// have ended.
///
/// ```no_run
/// use ocl_core::{self as core, ArgVal, MemFlags};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let shared = core::svm_alloc::<_, f32>(&context, MemFlags::READ_WRITE, 100)?;
/// let argument = ArgVal::svm(&shared);
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "clSVMFree")]
pub struct Svm<T> {
    pub(crate) allocation: Arc<Allocation>,
    len: usize,
    element: PhantomData<T>,
}

pub(crate) struct Allocation {
    ptr: *mut c_void,
    context: Context,
    record: Arc<Record>,
    /// How far `ptr` lies behind the driver's pointer.
    lead_bytes: usize,
    guarded: Option<GuardedPointer>,
}

// SAFETY: the pointer is only passed to the driver, whose calls are thread-safe.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl<T: OclPrm> Svm<T> {
    /// The number of elements, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The first element. Unless the memory is fine-grained, the host may use it only while mapped.
    pub fn as_ptr(&self) -> *mut T {
        self.allocation.ptr.cast()
    }

    /// The element at `offset`, for a command on `queue` that uses `len` elements from there on.
    /// The memory then outlives that command, if it is enqueued while `self` lives.
    pub fn ptr_for(&self, queue: &CommandQueue, offset: usize, len: usize) -> Result<*mut T> {
        const CALL: &str = "an SVM command";
        length::range::<T>(CALL, offset, len, self.len * size_of::<T>())?;
        ensure!(
            queue.place()?.context == self.allocation.context,
            CALL,
            "the memory and the queue belong to different contexts"
        );
        self.allocation.record.lend_to(queue);
        queue.timeline().expose();
        Ok(self.as_ptr().wrapping_add(offset))
    }

    /// A use of `len` elements from `offset` on, which lie within the allocation.
    pub(crate) fn access(&self, offset: usize, len: usize, mode: Mode) -> Access<'_> {
        Access::of::<T>(&self.allocation.record, [offset, len, self.len], mode)
    }
}

impl<T> fmt::Debug for Svm<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Svm({:p}, len {})", self.allocation.ptr, self.len)
    }
}

impl DevicePointer for Allocation {
    fn context(&self) -> &Context {
        &self.context
    }

    fn record(&self) -> &Arc<Record> {
        &self.record
    }

    fn guarded(&self) -> Option<GuardedPointer> {
        self.guarded
    }

    unsafe fn bind(&self, kernel: &Kernel, index: u32) -> Result<()> {
        // SAFETY: the caller's contract; the context has SVM, or this would not exist.
        unsafe { cl!(clSetKernelArgSVMPointer(kernel.as_ptr(), index, self.ptr)) }
    }
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        let context = self.context.clone();
        let address = self.ptr.expose_provenance() - self.lead_bytes;
        when_idle(&self.record, move || {
            // SAFETY: no handle and no command can reach the memory any more.
            unsafe {
                sys::clSVMFree(context.as_ptr(), std::ptr::with_exposed_provenance_mut(address))
            }
        });
    }
}

/// Allocates `len` elements, with unspecified contents.
#[doc(alias = "clSVMAlloc")]
pub fn svm_alloc<C: ClContextPtr, T: OclPrm>(
    context: C,
    flags: MemFlags,
    len: usize,
) -> Result<Svm<T>> {
    const CALL: &str = "clSVMAlloc";
    let context = context_of(context)?;
    context.require_capability(CALL, Capability::Svm)?;
    let (size, limit) = (length::bytes::<T>(CALL, len)?, context.facts()?.max_alloc_bytes);
    ensure!(len > 0, CALL, "an allocation's length can't be 0");
    ensure!(size as u64 <= limit, CALL, "{size} bytes are over the device's limit of {limit}");
    for (flag, capability) in [
        (sys::CL_MEM_SVM_FINE_GRAIN_BUFFER, DeviceSvmCapabilities::FINE_GRAIN_BUFFER),
        (sys::CL_MEM_SVM_ATOMICS, DeviceSvmCapabilities::ATOMICS),
    ] {
        if flags.bits() & flag != 0 {
            require_svm(&context, CALL, capability)?;
        }
    }
    // 0 asks for the alignment of the largest vector type.
    let alignment = if align_of::<T>() > 64 { align_of::<T>() as u32 } else { 0 };
    let mut lead_bytes = layer::guard_bytes().next_multiple_of(align_of::<T>());
    if size.checked_add(2 * lead_bytes).is_none_or(|padded| padded as u64 > limit) {
        lead_bytes = 0;
    }
    let padded = size + 2 * lead_bytes;
    // SAFETY: the context is live.
    let ptr = unsafe { entry!(clSVMAlloc)?(context.as_ptr(), flags.bits(), padded, alignment) };
    if ptr.is_null() {
        return Err(Error::api(CALL, sys::CL_MEM_OBJECT_ALLOCATION_FAILURE));
    }
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let guarded = (lead_bytes > 0)
        .then(|| GuardedPointer { size_bytes: size, serial: SERIAL.fetch_add(1, Relaxed) });
    let (ptr, record) = (ptr.wrapping_byte_add(lead_bytes), Arc::default());
    let allocation = Arc::new(Allocation { ptr, context, record, lead_bytes, guarded });
    if !ptr.cast::<T>().is_aligned() {
        return Err(Error::reply(CALL, "the pointer is misaligned"));
    }
    Ok(Svm { allocation, len, element: PhantomData })
}

/// Fails unless every device of the context has the SVM capability.
#[inline]
pub(crate) fn require_svm(
    context: &Context,
    call: &'static str,
    capability: DeviceSvmCapabilities,
) -> Result<()> {
    for device in context.devices()? {
        if !device.svm_capabilities()?.contains(capability) {
            let name = device.name()?;
            return Err(Error::unsupported(
                call,
                format_args!("{capability:?}, which device `{name}` doesn't have"),
            ));
        }
    }
    Ok(())
}
