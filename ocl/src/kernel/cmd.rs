//! Launching kernels.

use ocl_core::{self as core, CommandQueue};

use super::Work;
use crate::command::{At, Order, ordered};
use crate::error::ensure;
use crate::{Error, Event, Kernel, Result, SpatialDims};

/// A launch of a [`Kernel`], which starts from the kernel's defaults.
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct KernelCmd<'k> {
    kernel: &'k Kernel,
    order: Order<'k>,
    work: Work,
}

impl<'k> KernelCmd<'k> {
    #[inline]
    pub(super) fn new(kernel: &'k Kernel) -> Self {
        KernelCmd { kernel, order: Order::new(kernel.default_queue()), work: kernel.work }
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
    /// # Safety
    /// The kernel is foreign code, which on a CPU device runs in this process. It must stay within
    /// its arguments' memory, and not race with the host's use of mapped or shared memory. If the
    /// driver doesn't describe its parameters, the arguments must suit them.
    #[inline]
    pub unsafe fn enq(self) -> Result<()> {
        // SAFETY: the caller's contract.
        self.order.enq(|at| unsafe { self.work.launch(at, self.kernel) })
    }

    /// Starts the launch, and returns its event to await.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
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
