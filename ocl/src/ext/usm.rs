//! Unified shared memory.

use std::slice;

use ocl_core::ArgVal;
use ocl_core::ext::intel_unified_shared_memory::{self as core, Usm};

use super::UsmType;
use crate::error::Result;
use crate::error::ensure;
use crate::internal::{Access, Mode, Terms, await_memory, usm_access};
use crate::objects::buffer::fill::is_pattern;
use crate::objects::kernel::ArgValConverter;
use crate::objects::{Event, Queue};
use ocl_core::OclPrm;

/// An array in unified shared memory, for a kernel's pointer parameters. It needs
/// `cl_intel_unified_shared_memory`.
///
/// Its methods take their turn in its queue, follow the kernels that use it on any other, and block
/// until they are done. Whoever launches a kernel on it must not use an earlier slice until the kernel has ended. Dropping it while
/// kernels run is fine.
///
/// ```
/// use ocl::ext::{UsmType, UsmVec};
///
/// let queue = ocl::Queue::builder().build()?;
/// # if !queue.device().has_extension("cl_intel_unified_shared_memory")? { return Ok(()); }
/// let mut shared = UsmVec::from_slice(&queue, UsmType::Shared, &[1, 2, 3])?;
/// shared.as_mut_slice()?.reverse();
/// assert_eq!(shared.to_vec()?, [3, 2, 1]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
pub struct UsmVec<T: OclPrm> {
    /// Never handed out: safe core commands on it would race with the host's slices.
    usm: Usm<T>,
    queue: Queue,
}

impl<T: OclPrm> UsmVec<T> {
    /// `len` default values, for the queue's device.
    ///
    /// # Errors
    /// If the device lacks the extension or this type of allocation, or `len` is 0 or over the
    /// device's limit.
    pub fn new(queue: &Queue, kind: UsmType, len: usize) -> Result<UsmVec<T>> {
        let mut vec = UsmVec::unset(queue, kind, len)?;
        vec.fill(T::default())?;
        Ok(vec)
    }

    /// A copy of `data`, for the queue's device.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_slice(queue: &Queue, kind: UsmType, data: &[T]) -> Result<UsmVec<T>> {
        let mut vec = UsmVec::unset(queue, kind, data.len())?;
        vec.write(0, data)?;
        Ok(vec)
    }

    fn unset(queue: &Queue, kind: UsmType, len: usize) -> Result<UsmVec<T>> {
        let (context, device) = queue.context_and_device()?;
        Ok(UsmVec { usm: core::usm_alloc(context, device, kind, len)?, queue: queue.clone() })
    }

    /// The number of elements, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.usm.len()
    }

    /// Where it lives.
    pub fn usm_type(&self) -> UsmType {
        self.usm.usm_type()
    }

    fn is_reachable(&self) -> bool {
        self.usm_type() != UsmType::Device
    }

    /// The address of the first element, for kernels too.
    pub fn as_ptr(&self) -> *mut T {
        self.usm.as_ptr()
    }

    /// The queue that its methods use.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The elements of a host or shared allocation, once its queue has finished.
    ///
    /// # Errors
    /// If it is a device allocation.
    pub fn as_slice(&self) -> Result<&[T]> {
        ensure!(
            self.is_reachable(),
            "UsmVec",
            "the host can't reach device memory; use `to_vec` or `write`"
        );
        self.queue.finish()?;
        self.settle(Mode::Read)?;
        // SAFETY: the elements are set, and no safe command writes them while they are borrowed.
        Ok(unsafe { slice::from_raw_parts(self.as_ptr(), self.len()) })
    }

    /// As [`as_slice`](Self::as_slice).
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.as_slice()?;
        // SAFETY: no safe command uses the elements while they are borrowed.
        Ok(unsafe { slice::from_raw_parts_mut(self.as_ptr(), self.len()) })
    }

    /// A copy of the elements.
    ///
    /// # Errors
    /// Only if the driver or the host runs out of memory.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = crate::internal::zeroed_vec::<T>("to_vec", self.len())?;
        self.read(0, &mut data)?;
        Ok(data)
    }

    /// Fills `data` from element `offset` on.
    ///
    /// # Errors
    /// If the range doesn't fit.
    pub fn read(&self, offset: usize, data: &mut [T]) -> Result<()> {
        let src = self.usm.ptr_for(&self.queue, offset, data.len())?;
        self.settle(Mode::Read)?;
        // Others may hold slices, and not every device may read the memory while the host does.
        if self.is_reachable() {
            self.take_turn()?;
            // SAFETY: the range is set, and no safe command writes it while `self` is borrowed.
            data.copy_from_slice(unsafe { slice::from_raw_parts(src, data.len()) });
            return Ok(());
        }
        // SAFETY: both sides have that many elements, and `data` is borrowed exclusively.
        unsafe { self.copy(data.as_mut_ptr(), src, data.len(), &[]) }
    }

    /// Copies `data` to element `offset` on.
    ///
    /// # Errors
    /// If the range doesn't fit.
    pub fn write(&mut self, offset: usize, data: &[T]) -> Result<()> {
        let dst = self.usm.ptr_for(&self.queue, offset, data.len())?;
        let written = [usm_access(&self.usm, offset, data.len(), Mode::Overwrite)];
        // SAFETY: both sides have that many elements, and `self` is borrowed exclusively.
        unsafe { self.copy(dst, data.as_ptr(), data.len(), &written) }
    }

    /// Copies all of `src`, which is of the same context, to element `offset` on.
    ///
    /// # Errors
    /// If the range doesn't fit, or `src` is of another context or out of this device's reach.
    pub fn copy_from(&mut self, offset: usize, src: &UsmVec<T>) -> Result<()> {
        let dst = self.usm.ptr_for(&self.queue, offset, src.len())?;
        let from = src.usm.ptr_for(&self.queue, 0, src.len())?;
        // As in `read`, only the host reads what others may hold slices of.
        if src.is_reachable() {
            if self.is_reachable() {
                self.take_turn()?;
                self.settle(Mode::Write)?;
                // SAFETY: the range is set, and `self` is borrowed exclusively.
                return src.read(0, unsafe { slice::from_raw_parts_mut(dst, src.len()) });
            }
            return self.write(offset, &src.to_vec()?);
        }
        if src.queue != self.queue {
            src.queue.finish()?;
        }
        let both = [
            usm_access(&src.usm, 0, src.len(), Mode::Read),
            usm_access(&self.usm, offset, src.len(), Mode::Overwrite),
        ];
        // SAFETY: as in `write`.
        unsafe { self.copy(dst, from, src.len(), &both) }
    }

    /// Waits for the commands that use it, before the host does.
    fn settle(&self, mode: Mode) -> Result<()> {
        Ok(await_memory(&self.queue, &usm_access(&self.usm, 0, self.len(), mode))?)
    }

    /// Waits for what a command in the host's place would: out of order, only the queue's barriers.
    fn take_turn(&self) -> Result<()> {
        let passed = Event::user(&self.queue)?;
        passed.set_complete()?;
        self.queue.enqueue_marker(Some(&passed))?.wait()
    }

    /// Sets every element.
    ///
    /// # Errors
    /// Only if the driver or the host runs out of memory.
    pub fn fill(&mut self, value: T) -> Result<()> {
        if !is_pattern::<T>() {
            return self.write(0, &crate::internal::filled_vec("fill", value, self.len())?);
        }
        let (mut done, len) = (Event::empty(), self.len());
        core::enqueue_usm_mem_fill(
            &self.queue,
            &self.usm,
            value,
            0,
            len,
            Some(Terms::new(&[], true)),
            Some(&mut done),
        )?;
        done.wait()
    }

    /// # Safety
    /// Both sides have `len` elements, and nothing else uses `dst` meanwhile.
    unsafe fn copy(
        &self,
        dst: *mut T,
        src: *const T,
        len: usize,
        accesses: &[Access<'_>],
    ) -> Result<()> {
        let terms = Some(Terms { accesses: Some(accesses), ..Terms::new(&[], true) });
        // SAFETY: the caller's contract, and it blocks.
        Ok(unsafe {
            core::enqueue_usm_memcpy(&self.queue, true, dst, src, len, terms, None::<()>)
        }?)
    }
}

impl<'b, T: OclPrm> From<&'b UsmVec<T>> for ArgValConverter<'b, T> {
    fn from(vec: &'b UsmVec<T>) -> Self {
        ArgValConverter::typed(ArgVal::usm(&vec.usm))
    }
}

crate::typed::arg::kernel_args! {
    Object [T: OclPrm] &UsmVec<T> => Pointer of T, |usm| usm;
}
