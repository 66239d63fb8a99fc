//! Allocating and freeing.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;
use std::{fmt, iter, ptr};

use super::{
    UsmCapabilities, UsmType, clDeviceMemAllocINTEL, clHostMemAllocINTEL, clMemFreeINTEL,
    clSetKernelArgMemPointerINTEL, clSharedMemAllocINTEL,
};
use crate::api::{ArgVal, DevicePointer, Kernel};
use crate::driver::DeviceId;
use crate::error::{Error, Result, ensure};
use crate::handle::{
    Access, ClContextPtr, ClDeviceIdPtr, CommandQueue, Context, Mode, Record, context_of, device_of,
};
use crate::length;
use crate::prm::OclPrm;
use crate::reactor::when_idle;
use crate::sys::{cl_context, cl_int};

/// An allocation of `len` elements. Clones share it.
///
/// It is freed once the last clone is gone and the commands that were given one have ended.
///
/// ```no_run
/// use ocl_core::{self as core, ArgVal, ext::intel_unified_shared_memory::*};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let shared = usm_alloc::<_, _, f32>(&context, device, UsmType::Shared, 100)?;
/// let argument = ArgVal::usm(&shared);
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "clMemFreeINTEL")]
pub struct Usm<T> {
    allocation: Arc<Allocation>,
    len: usize,
    element: PhantomData<T>,
}

struct Allocation {
    ptr: *mut c_void,
    kind: UsmType,
    context: Context,
    device: DeviceId,
    record: Arc<Record>,
    free: unsafe extern "system" fn(cl_context, *mut c_void) -> cl_int,
}

// SAFETY: the pointer is only passed to the driver, whose calls are thread-safe.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl<T: OclPrm> Usm<T> {
    /// The number of elements, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Where it lives.
    pub fn usm_type(&self) -> UsmType {
        self.allocation.kind
    }

    /// The first element. The host can't follow the pointer of a device allocation.
    pub fn as_ptr(&self) -> *mut T {
        self.allocation.ptr.cast()
    }

    /// The element at `offset`, for a command on `queue` that uses `len` elements from there on.
    /// The memory then outlives that command, if it is enqueued while `self` lives.
    pub fn ptr_for(&self, queue: &CommandQueue, offset: usize, len: usize) -> Result<*mut T> {
        const CALL: &str = "a USM command";
        let (Allocation { kind, context, device, record, .. }, place) =
            (&*self.allocation, queue.place()?);
        length::range::<T>(CALL, offset, len, self.len * size_of::<T>())?;
        ensure!(
            place.context == *context,
            CALL,
            "the memory and the queue belong to different contexts"
        );
        ensure!(
            place.device == *device || crosses(*kind, *device, place.device)?,
            CALL,
            "the memory belongs to another device, and the queue's can't reach it"
        );
        record.lend_to(queue);
        queue.timeline().expose();
        Ok(self.as_ptr().wrapping_add(offset))
    }

    /// A use of `len` elements from `offset` on, which lie within the allocation.
    pub(crate) fn access(&self, offset: usize, len: usize, mode: Mode) -> Access<'_> {
        Access::of::<T>(&self.allocation.record, [offset, len, self.len], mode)
    }
}

/// Whether `user` can reach an allocation that was made for another device. A sub-device reaches
/// what the whole does.
#[inline]
fn crosses(kind: UsmType, owner: DeviceId, user: DeviceId) -> Result<bool> {
    let mut wholes = iter::successors(Some(user), |part| part.parent_device().ok().flatten());
    if wholes.any(|whole| whole == owner) {
        return Ok(true);
    }
    let capabilities = match kind {
        UsmType::Host => user.usm_host_capabilities()?,
        UsmType::Device => UsmCapabilities::empty(),
        UsmType::Shared => {
            owner.usm_cross_device_capabilities()? & user.usm_cross_device_capabilities()?
        }
    };
    Ok(capabilities.contains(UsmCapabilities::ACCESS))
}

impl<T> fmt::Debug for Usm<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Usm({}, {:p}, len {})", self.allocation.kind, self.allocation.ptr, self.len)
    }
}

impl<'a> ArgVal<'a> {
    /// Unified shared memory.
    #[doc(alias = "clSetKernelArgMemPointerINTEL")]
    pub fn usm<T: OclPrm>(usm: &Usm<T>) -> ArgVal<'a> {
        ArgVal::pointer::<T>(usm.allocation.clone())
    }
}

impl DevicePointer for Allocation {
    fn context(&self) -> &Context {
        &self.context
    }

    fn record(&self) -> &Arc<Record> {
        &self.record
    }

    #[inline]
    unsafe fn bind(&self, kernel: &Kernel, index: u32) -> Result<()> {
        // SAFETY: the caller's contract.
        clSetKernelArgMemPointerINTEL
            .call(kernel, |set| unsafe { set(kernel.as_ptr(), index, self.ptr) })
    }
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        let (context, free, address) =
            (self.context.clone(), self.free, self.ptr.expose_provenance());
        when_idle(&self.record, move || {
            // SAFETY: no handle and no command can reach the memory any more.
            unsafe { free(context.as_ptr(), ptr::with_exposed_provenance_mut(address)) };
        });
    }
}

/// Allocates `len` elements, with unspecified contents, for one of the context's devices.
#[doc(
    alias = "clHostMemAllocINTEL",
    alias = "clDeviceMemAllocINTEL",
    alias = "clSharedMemAllocINTEL"
)]
pub fn usm_alloc<C: ClContextPtr, D: ClDeviceIdPtr, T: OclPrm>(
    context: C,
    device: D,
    kind: UsmType,
    len: usize,
) -> Result<Usm<T>> {
    let (context, device) = (context_of(context)?, device_of(device)?);
    let (call, capabilities): (_, fn(&DeviceId) -> _) = match kind {
        UsmType::Host => (clHostMemAllocINTEL.name, DeviceId::usm_host_capabilities),
        UsmType::Device => (clDeviceMemAllocINTEL.name, DeviceId::usm_device_capabilities),
        UsmType::Shared => (clSharedMemAllocINTEL.name, DeviceId::usm_shared_capabilities),
    };
    if !capabilities(&device)?.contains(UsmCapabilities::ACCESS) {
        let lack = format!("{kind} allocations, which device `{}` doesn't have", device.name()?);
        return Err(Error::unsupported(call, lack));
    }
    ensure!(context.devices()?.contains(&device), call, "the device is not one of the context's");
    let (size, limit) = (length::bytes::<T>(call, len)?, device.max_mem_alloc_size_bytes()?);
    ensure!(len > 0, call, "an allocation's length can't be 0");
    ensure!(size as u64 <= limit, call, "{size} bytes are over the device's limit of {limit}");

    // 0 asks for the alignment of the largest vector type.
    let alignment = if align_of::<T>() > 64 { align_of::<T>() as u32 } else { 0 };
    let (free, cx, none) = (clMemFreeINTEL.of(&device)?, context.as_ptr(), ptr::null());
    // SAFETY: the handles are live.
    let ptr = unsafe {
        if kind == UsmType::Host {
            clHostMemAllocINTEL.create(&device, |f, status| f(cx, none, size, alignment, status))
        } else {
            let on_device = kind == UsmType::Device;
            let function = if on_device { &clDeviceMemAllocINTEL } else { &clSharedMemAllocINTEL };
            function
                .create(&device, |f, status| f(cx, device.as_raw(), none, size, alignment, status))
        }
    }?;
    let allocation =
        Arc::new(Allocation { ptr, kind, context, device, record: Arc::default(), free });
    if !ptr.cast::<T>().is_aligned() {
        return Err(Error::reply(call, "the pointer is misaligned"));
    }
    Ok(Usm { allocation, len, element: PhantomData })
}
