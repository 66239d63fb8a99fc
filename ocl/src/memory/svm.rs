//! Vectors in shared virtual memory.

use std::ops::{Deref, DerefMut};
use std::{mem, slice};

use ocl_core::{self as core, ArgVal, Svm};

use crate::error::Result;
use crate::error::ensure;
use crate::internal::{Access, Mode, Terms, await_memory, svm_access};
use crate::objects::buffer::fill::is_pattern;
use crate::objects::command::{At, Placement, ordered};
use crate::objects::kernel::ArgValConverter;
use crate::objects::{Event, Queue};
use ocl_core::{MapFlags, MemFlags, OclPrm};

/// An array in shared virtual memory, for a kernel's pointer parameters.
///
/// The host reaches coarse-grained memory through [`map`](Self::map), and fine-grained memory
/// directly too. Either way it first waits for the commands that use the vector, on any queue. Whoever
/// launches a kernel on it must not use an earlier slice until the kernel has ended. Dropping it while
/// commands run is fine.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// # if queue.device().svm_capabilities().map_or(true, |svm| svm.is_empty()) { return Ok(()); }
/// let mut shared = ocl::svm::SvmVec::from_slice(&queue, &[1, 2, 3])?;
/// shared.map()?.reverse();
/// assert_eq!(shared.to_vec()?, [3, 2, 1]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
pub struct SvmVec<T: OclPrm> {
    /// Never handed out: safe core commands on it would race with the host's slices.
    svm: Svm<T>,
    queue: Queue,
    fine_grained: bool,
}

impl<T: OclPrm> SvmVec<T> {
    /// `len` default values, in coarse-grained memory.
    ///
    /// # Errors
    /// If the device has no shared virtual memory, the length is 0, or the memory can't be
    /// allocated.
    pub fn new(queue: &Queue, len: usize) -> Result<SvmVec<T>> {
        SvmVec::allocate(queue, len, false, |slice| slice.fill(T::default()))
    }

    /// `len` default values, in fine-grained memory, which not every device has.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if the device has no fine-grained memory.
    pub fn fine_grained(queue: &Queue, len: usize) -> Result<SvmVec<T>> {
        SvmVec::allocate(queue, len, true, |slice| slice.fill(T::default()))
    }

    /// A copy of `data`, in coarse-grained memory.
    ///
    /// # Errors
    /// If the device has no shared virtual memory, the length is 0, or the memory can't be
    /// allocated.
    pub fn from_slice(queue: &Queue, data: &[T]) -> Result<SvmVec<T>> {
        SvmVec::allocate(queue, data.len(), false, |slice| slice.copy_from_slice(data))
    }

    fn allocate(
        queue: &Queue,
        len: usize,
        fine_grained: bool,
        start: impl FnOnce(&mut [T]),
    ) -> Result<SvmVec<T>> {
        let mut flags = MemFlags::READ_WRITE;
        flags.set(MemFlags::SVM_FINE_GRAIN_BUFFER, fine_grained);
        let svm = core::svm_alloc(queue, flags, len)?;
        let mut vec = SvmVec { svm, queue: queue.clone(), fine_grained };
        let mut mapped = vec.map()?;
        start(&mut mapped);
        mapped.unmap()?;
        Ok(vec)
    }

    /// The number of elements, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.svm.len()
    }

    /// Whether the host can use it without mapping.
    pub fn is_fine_grained(&self) -> bool {
        self.fine_grained
    }

    /// The address of the first element, for kernels too.
    pub fn as_ptr(&self) -> *mut T {
        self.svm.as_ptr()
    }

    /// The queue that its commands use unless they are given another.
    pub fn default_queue(&self) -> &Queue {
        &self.queue
    }

    pub(crate) fn as_arg(&self) -> ArgVal<'_> {
        ArgVal::svm(&self.svm)
    }

    fn access(&self, mode: Mode) -> Access<'_> {
        svm_access(&self.svm, 0, self.len(), mode)
    }

    /// Waits for the commands that use it.
    fn settle(&self) -> Result<()> {
        Ok(await_memory(&self.queue, &self.access(Mode::Read))?)
    }

    /// Lets the host use the elements, once the default queue has got this far.
    ///
    /// # Errors
    /// If a command that used the vector has failed, or the driver refuses the command.
    pub fn map(&mut self) -> Result<SvmMap<'_, T>> {
        self.settle()?;
        let flags = MapFlags::READ | MapFlags::WRITE;
        // SAFETY: no safe command can use the memory while it is borrowed.
        unsafe {
            core::enqueue_svm_map(
                &self.queue,
                &self.svm,
                true,
                flags,
                0,
                self.len(),
                None::<()>,
                None::<()>,
            )
        }?;
        Ok(SvmMap(self))
    }

    /// The elements of fine-grained memory.
    ///
    /// # Errors
    /// If the memory is coarse-grained, or a command that used the vector has failed.
    pub fn as_slice(&self) -> Result<&[T]> {
        ensure!(self.fine_grained, "SvmVec", "coarse-grained memory must be mapped");
        self.settle()?;
        // SAFETY: no safe command writes the memory while it is borrowed.
        Ok(unsafe { slice::from_raw_parts(self.as_ptr(), self.len()) })
    }

    /// The elements of fine-grained memory.
    ///
    /// # Errors
    /// As for [`as_slice`](Self::as_slice).
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.as_slice()?;
        // SAFETY: no safe command uses the memory while it is borrowed.
        Ok(unsafe { slice::from_raw_parts_mut(self.as_ptr(), self.len()) })
    }

    /// A copy of the elements, once the default queue has got this far.
    ///
    /// # Errors
    /// If a command that used the vector has failed, or the driver refuses the command.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.settle()?;
        let (mut data, len, read) = (
            crate::internal::zeroed_vec::<T>("to_vec", self.len())?,
            self.len(),
            [self.access(Mode::Read)],
        );
        let terms = Some(Terms { accesses: Some(&read), ..Terms::new(&[], true) });
        let (queue, dst, src) = (&self.queue, data.as_mut_ptr(), self.as_ptr());
        // SAFETY: both sides have `len` elements, and it blocks.
        unsafe { core::enqueue_svm_memcpy(queue, true, dst, src, len, terms, None::<()>) }?;
        Ok(data)
    }

    /// A command that sets every element. It blocks if OpenCL has no pattern of `T`'s size.
    pub fn fill(&mut self, value: T) -> SvmCmd<'_, T> {
        self.command(Contents::Value(value))
    }

    /// A command that copies the elements of `src`, from its first on.
    pub fn copy_from<'c>(&'c mut self, src: &'c SvmVec<T>) -> SvmCmd<'c, T> {
        self.command(Contents::Vec(src))
    }

    fn command<'c>(&'c mut self, source: Contents<'c, T>) -> SvmCmd<'c, T> {
        let target = &*self;
        SvmCmd { target, source, order: Placement::new(Some(&target.queue)), offset: 0, len: None }
    }
}

impl<'b, T: OclPrm> From<&'b SvmVec<T>> for ArgValConverter<'b, T> {
    fn from(vec: &'b SvmVec<T>) -> Self {
        ArgValConverter::typed(vec.as_arg())
    }
}

/// The elements of a mapped [`SvmVec`]. Dropping it gives them back to the device, and blocks until
/// that is done.
#[derive(Debug)]
pub struct SvmMap<'a, T: OclPrm>(&'a mut SvmVec<T>);

impl<T: OclPrm> SvmMap<'_, T> {
    /// As dropping it, but reports an error.
    ///
    /// # Errors
    /// If the driver refuses the command, or it fails.
    pub fn unmap(self) -> Result<()> {
        mem::ManuallyDrop::new(self).end()
    }

    fn end(&mut self) -> Result<()> {
        let mut done = Event::empty();
        // SAFETY: this guard is the mapping, and is not used again.
        unsafe {
            core::enqueue_svm_unmap(&self.0.queue, &self.0.svm, 0, None::<()>, Some(&mut done))
        }?;
        done.wait()
    }
}

impl<T: OclPrm> Deref for SvmMap<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the memory is mapped, and borrowed by this guard alone.
        unsafe { slice::from_raw_parts(self.0.as_ptr(), self.0.len()) }
    }
}

impl<T: OclPrm> DerefMut for SvmMap<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { slice::from_raw_parts_mut(self.0.as_ptr(), self.0.len()) }
    }
}

impl<T: OclPrm> Drop for SvmMap<'_, T> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

#[derive(Debug)]
enum Contents<'c, T: OclPrm> {
    Value(T),
    Vec(&'c SvmVec<T>),
}

/// A command that fills an [`SvmVec`], or copies to it.
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct SvmCmd<'c, T: OclPrm> {
    /// Made from an exclusive borrow, so the host has no slice of it.
    target: &'c SvmVec<T>,
    source: Contents<'c, T>,
    order: Placement<'c>,
    offset: usize,
    len: Option<usize>,
}

impl<'c, T: OclPrm> SvmCmd<'c, T> {
    /// Starts at this element of the target.
    pub fn offset(self, offset: usize) -> Self {
        SvmCmd { offset, ..self }
    }

    /// Sets this many elements, instead of all of a copy's source or the rest of a fill's target.
    pub fn len(self, len: usize) -> Self {
        SvmCmd { len: Some(len), ..self }
    }

    ordered!('c);

    /// Enqueues the command, without waiting for it.
    ///
    /// # Errors
    /// As for [`enq_async`](Self::enq_async).
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        self.enq_async().map(drop)
    }

    /// Starts the command, and returns its event to await.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands), and if the range doesn't lie within the
    /// target or the source.
    #[track_caller]
    pub fn enq_async(self) -> Result<Event> {
        let ((), event) = self.order.submit(|at| self.run(at))?;
        self.order.started(&event)?;
        Ok(event)
    }

    fn run(&self, at: At<'_>) -> Result<()> {
        let (target, offset, terms, At { queue, event, .. }) =
            (&self.target.svm, self.offset, at.terms(), at);
        let len = self.len.unwrap_or(match self.source {
            Contents::Value(_) => target.len().saturating_sub(offset),
            Contents::Vec(source) => source.len(),
        });
        let dst = target.ptr_for(queue, offset, len)?;
        let mut accesses = vec![svm_access(target, offset, len, Mode::Overwrite)];
        let values;
        let (src, blocks) = match self.source {
            Contents::Value(value) if is_pattern::<T>() => {
                return Ok(core::enqueue_svm_mem_fill(
                    queue,
                    target,
                    value,
                    offset,
                    len,
                    Some(terms),
                    event,
                )?);
            }
            Contents::Value(value) => {
                values = crate::internal::filled_vec("fill", value, len)?;
                (values.as_ptr(), true)
            }
            Contents::Vec(source) => {
                let src = source.svm.ptr_for(queue, 0, len)?;
                accesses.push(svm_access(&source.svm, 0, len, Mode::Read));
                (src.cast_const(), false)
            }
        };
        let terms = Some(Terms { accesses: Some(&accesses), ..terms });
        // SAFETY: `ptr_for` keeps the memory alive, host slices wait for the accesses, and the copy from
        // a temporary blocks.
        Ok(unsafe { core::enqueue_svm_memcpy(queue, blocks, dst, src, len, terms, event) }?)
    }
}
