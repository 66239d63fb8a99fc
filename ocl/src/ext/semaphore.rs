//! Semaphores.

use std::slice;

use ocl_core::ext::{khr_external_semaphore as external, khr_semaphore as core};

use super::{ExternalSemaphore, ExternalSemaphoreType};
use crate::error::Result;
use crate::objects::command::{At, Placement, ordered};
use crate::objects::handle_macros::wraps;
use crate::objects::{Event, Queue};

/// Orders commands of different queues, or of different APIs. Clones share it. It needs
/// `cl_khr_semaphore`.
///
/// Signals and waits must alternate, with each signal enqueued before its wait. One out of turn is an
/// error, but that can't be checked for an imported or exportable semaphore.
///
/// ```
/// let producer = ocl::Queue::builder().build()?;
/// # if !producer.device().has_extension("cl_khr_semaphore")? { return Ok(()); }
/// let consumer = ocl::Queue::builder().context(&producer.context()).build()?;
/// let ready = ocl::ext::Semaphore::new(&producer)?;
/// ready.signal().enq()?;
/// ready.wait().queue(&consumer).enq_async()?.wait()?;
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Semaphore {
    core: core::Semaphore,
    queue: Queue,
}

wraps!(Semaphore, core: core::Semaphore);

impl Semaphore {
    /// An unsignalled semaphore for the queue's device, with the queue as its default.
    ///
    /// # Errors
    /// If the device lacks `cl_khr_semaphore`.
    #[inline]
    pub fn new(queue: &Queue) -> Result<Semaphore> {
        let (context, device) = queue.context_and_device()?;
        Ok(Semaphore { core: core::create_semaphore(context, device)?, queue: queue.clone() })
    }

    /// As [`new`](Self::new), and it can be exported as a handle of this type.
    ///
    /// # Errors
    /// If the device lacks the extension for that type.
    #[inline]
    pub fn exportable(queue: &Queue, kind: ExternalSemaphoreType) -> Result<Semaphore> {
        let (context, device) = queue.context_and_device()?;
        let core = external::create_exportable_semaphore(context, device, kind)?;
        Ok(Semaphore { core, queue: queue.clone() })
    }

    /// Imports a binary semaphore that Vulkan or another API exported.
    ///
    /// # Errors
    /// If the device lacks the extension for the handle's type, or the driver refuses the handle.
    #[inline]
    pub fn import(queue: &Queue, handle: ExternalSemaphore) -> Result<Semaphore> {
        let (context, device) = queue.context_and_device()?;
        let core = external::import_semaphore(context, device, handle)?;
        Ok(Semaphore { core, queue: queue.clone() })
    }

    /// The queue that its commands use unless they are given another.
    pub fn default_queue(&self) -> &Queue {
        &self.queue
    }

    /// A command that signals it. Its queue is flushed, since waits elsewhere depend on that.
    pub fn signal(&self) -> SemaphoreCmd<'_> {
        SemaphoreCmd { semaphore: self, signals: true, order: Placement::new(Some(&self.queue)) }
    }

    /// A command that ends once it is signalled, and resets it.
    pub fn wait(&self) -> SemaphoreCmd<'_> {
        SemaphoreCmd { signals: false, ..self.signal() }
    }

    #[inline]
    fn run(&self, signals: bool, At { queue, wait, event }: At<'_>) -> Result<()> {
        let semaphores = slice::from_ref(&self.core);
        Ok(match signals {
            true => core::enqueue_signal_semaphores(queue, semaphores, wait, event),
            false => core::enqueue_wait_semaphores(queue, semaphores, wait, event),
        }?)
    }
}

/// A command that signals a [`Semaphore`], or waits for it.
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct SemaphoreCmd<'c> {
    semaphore: &'c Semaphore,
    signals: bool,
    order: Placement<'c>,
}

impl<'c> SemaphoreCmd<'c> {
    ordered!('c);

    /// Enqueues the command, without waiting for it.
    ///
    /// # Errors
    /// If it is out of turn, or its queue is of another context or device than the semaphore.
    #[inline]
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        self.order.enq(|at| self.semaphore.run(self.signals, at))
    }

    /// Starts the command, and returns its event to await.
    ///
    /// # Errors
    /// As [`enq`](Self::enq).
    #[inline]
    #[track_caller]
    pub fn enq_async(self) -> Result<Event> {
        self.order.enq_async(|at| self.semaphore.run(self.signals, at))
    }
}
