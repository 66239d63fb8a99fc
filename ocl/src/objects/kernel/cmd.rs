//! Launching kernels.

use ocl_core::{self as core, CommandQueue};

use super::Work;
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::command::{At, Placement, ordered};
use crate::objects::{Event, Kernel, SpatialDims};

/// A [command](crate::builders#commands) that launches a [`Kernel`]. It starts from the kernel's
/// default queue and sizes, and changes them for this launch alone.
///
/// ```
/// let pq = ocl::ProQue::builder()
///     .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
///     .dims(4)
///     .build()?;
/// let buffer = pq.create_buffer::<f32>()?;
/// let kernel = pq.kernel_builder("add").arg(&buffer).arg(1.0f32).build()?;
/// // SAFETY: the work-items are 1 and 2, which the buffer has.
/// unsafe { kernel.cmd().global_work_offset(1).global_work_size(2).enq()? };
/// assert_eq!(buffer.to_vec()?, [0.0, 1.0, 1.0, 0.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct KernelCmd<'k> {
    kernel: &'k Kernel,
    order: Placement<'k>,
    work: Work,
}

impl<'k> KernelCmd<'k> {
    #[inline]
    pub(super) fn new(kernel: &'k Kernel) -> Self {
        KernelCmd { kernel, order: Placement::new(kernel.default_queue()), work: kernel.work }
    }

    /// Uses this queue instead of the default one.
    pub fn queue<'q: 'k, Q: 'k + AsRef<CommandQueue>>(mut self, queue: &'q Q) -> Self {
        self.order.queue = Some(queue.as_ref());
        self
    }

    /// Sets the first global id.
    pub fn global_work_offset<D: Into<SpatialDims>>(mut self, gwo: D) -> Self {
        self.work.offset = gwo.into();
        self
    }

    /// Sets the number of work-items. If it is 0, nothing runs.
    pub fn global_work_size<D: Into<SpatialDims>>(mut self, gws: D) -> Self {
        self.work.global = gws.into();
        self
    }

    /// Sets the size of a work-group, which must divide the global size; see
    /// [`SpatialDims::round_up_to`].
    pub fn local_work_size<D: Into<SpatialDims>>(mut self, lws: D) -> Self {
        self.work.local = lws.into();
        self
    }

    ordered!('k, events);

    /// Enqueues the launch, without waiting for it.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands), and if:
    /// - there is no global size, or it or the offset is negative;
    /// - the local size or the offset has more dimensions than the global size;
    /// - the local size is 0, is over the
    ///   [limits](crate::builders::KernelBuilder::work_group_limits), doesn't divide the global
    ///   size, or isn't the one that the source requires;
    /// - the kernel's own local arrays and its local arguments are more than the device's local memory;
    /// - an argument was never set, or one for an image or a sampler is still `None`;
    /// - the driver refuses an argument that couldn't be checked when it was set.
    ///
    /// A fault in the running kernel is no error here. It may fail the launch's event or a later
    /// command, end the process, or go unnoticed.
    ///
    /// # Safety
    /// The kernel is foreign code, which on a CPU device runs in this process. It must stay within
    /// its arguments' memory, and not race with the host's use of mapped or shared memory. If the
    /// driver doesn't describe its parameters, the arguments must suit them.
    #[inline]
    #[track_caller]
    pub unsafe fn enq(self) -> Result<()> {
        // SAFETY: the caller's contract.
        self.order.enq(|at| unsafe { self.work.launch(at, self.kernel) })
    }

    /// Starts the launch, and returns its event to await.
    ///
    /// # Errors
    /// As for [`enq`](Self::enq).
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
    #[track_caller]
    #[inline]
    pub unsafe fn enq_async(self) -> Result<Event> {
        // SAFETY: the caller's contract.
        self.order.enq_async(|at| unsafe { self.work.launch(at, self.kernel) })
    }
}

/// A launch's dimensions, offset, global size and local size, as the core takes them.
type Sizes = (u32, Option<[usize; 3]>, [usize; 3], Option<[usize; 3]>);

impl Kernel {
    pub(crate) fn default_sizes(&self) -> Result<Sizes> {
        self.work.sizes(self)
    }
}

impl Work {
    #[inline]
    fn sizes(&self, kernel: &Kernel) -> Result<Sizes> {
        let no_size = |_| {
            Error::invalid(kernel.label(), "it needs a `global_work_size`, or a ProQue's `dims`")
        };
        let (global, dims) = (self.global.to_lens().map_err(no_size)?, self.global.dim_count());
        let (offset, local) = (self.offset.to_offset().ok(), self.local.to_lens().ok());
        let beyond = |sizes: Option<[usize; 3]>, unit| {
            sizes.is_some_and(|s| s[dims as usize..].iter().any(|&n| n != unit))
        };
        ensure!(
            !beyond(local, 1) && !beyond(offset, 0),
            kernel.label(),
            "local size {:?} or offset {:?} has more dimensions than global size {:?}",
            self.local,
            self.offset,
            self.global
        );
        Ok((dims, offset, global, local))
    }

    /// # Safety
    /// As for [`KernelCmd::enq`].
    #[inline]
    unsafe fn launch(&self, at: At<'_>, kernel: &Kernel) -> Result<()> {
        let (dims, offset, global, local) = self.sizes(kernel)?;
        // SAFETY: the caller's contract.
        Ok(unsafe {
            core::enqueue_kernel(
                at.queue, &kernel.core, dims, offset, &global, local, at.wait, at.event,
            )
        }?)
    }
}
