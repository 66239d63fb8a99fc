//! Command queues.

use ocl_core::{
    self as core, ClContextPtr, ClWaitListPtr, CommandQueue, CommandQueueInfo,
    CommandQueueInfoResult, OpenclVersion, QueueProperties, ffi,
};

use crate::error::Result;
use crate::objects::handle_macros::{displays_info, newtype};
use crate::objects::{Context, Device, Event};
use ocl_core::CommandQueueProperties;

/// The list of commands that one device is to run, by default one after another. Clones share it.
///
/// Enqueuing a command doesn't wait for it, so the host can go on while the device works. To wait,
/// call [`finish`](Self::finish), wait for the command's [`Event`], or read its result, which
/// blocks.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[0; 4])?;
/// buffer.cmd().fill(7, None).enq()?;
/// // The read is behind the fill in the queue, so it sees the sevens.
/// assert_eq!(buffer.to_vec()?, [7; 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Queue(CommandQueue);

newtype!(Queue, CommandQueue);
displays_info!(Queue, info, CommandQueueInfo::ALL);

impl Queue {
    /// A builder.
    pub fn builder() -> QueueBuilder {
        QueueBuilder::default()
    }

    /// Creates a queue on one of the context's devices.
    ///
    /// # Errors
    /// If the device is not one of the context's, or can't do what the properties ask for.
    pub fn new(
        context: &Context,
        device: Device,
        properties: Option<CommandQueueProperties>,
    ) -> Result<Queue> {
        Ok(Queue(core::create_command_queue(context, device, properties)?))
    }

    /// Sends the queue's commands to the device, without waiting for them. Until a flush or a wait,
    /// a driver may hold commands back.
    ///
    /// # Errors
    /// If this is an on-device queue, or the driver refuses.
    pub fn flush(&self) -> Result<()> {
        Ok(core::flush(&self.0)?)
    }

    /// Blocks until the queue's commands have ended.
    ///
    /// # Errors
    /// If this is an on-device queue, or the driver reports a failure. `Ok` doesn't mean that every
    /// command succeeded: only a command's [`Event`] tells that.
    pub fn finish(&self) -> Result<()> {
        Ok(core::finish(&self.0)?)
    }

    /// Enqueues a marker: a command that does nothing, and whose event completes after the listed
    /// ones or, with none, after all earlier commands of the queue.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[0; 4])?;
    /// let filled = buffer.cmd().fill(7, None).enq_async()?;
    /// queue.enqueue_marker(None::<&ocl::Event>)?.wait()?;
    /// assert!(filled.is_complete()?);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an event is of another context, or this is an on-device queue.
    pub fn enqueue_marker<Ewl: ClWaitListPtr>(&self, ewait: Option<Ewl>) -> Result<Event> {
        let mut marker = Event::empty();
        core::enqueue_marker_with_wait_list(&self.0, ewait, Some(&mut marker), None)?;
        Ok(marker)
    }

    /// As [`enqueue_marker`](Self::enqueue_marker), and no later command starts before it.
    ///
    /// # Errors
    /// As for [`enqueue_marker`](Self::enqueue_marker).
    pub fn enqueue_barrier<Ewl: ClWaitListPtr>(&self, ewait: Option<Ewl>) -> Result<Event> {
        let mut barrier = Event::empty();
        core::enqueue_barrier_with_wait_list(&self.0, ewait, Some(&mut barrier), None)?;
        Ok(barrier)
    }

    /// The context.
    ///
    /// # Panics
    /// If the queue was made from a raw pointer, and the driver can't describe it.
    pub fn context(&self) -> Context {
        self.location().0.clone().into()
    }

    /// The device.
    ///
    /// # Panics
    /// As for [`context`](Self::context).
    pub fn device(&self) -> Device {
        self.location().1.into()
    }

    /// The device's OpenCL version.
    ///
    /// # Panics
    /// If the driver doesn't answer.
    #[inline]
    pub fn device_version(&self) -> OpenclVersion {
        self.device().version().unwrap_or_else(|error| panic!("{error}"))
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the device lacks, or the driver refuses
    /// it.
    #[inline]
    pub fn info(&self, info_kind: CommandQueueInfo) -> core::Result<CommandQueueInfoResult> {
        core::get_command_queue_info(&self.0, info_kind)
    }

    fn location(&self) -> (&core::Context, core::DeviceId) {
        self.0.context_and_device().unwrap_or_else(|error| panic!("{error}"))
    }
}

impl AsRef<Queue> for Queue {
    fn as_ref(&self) -> &Queue {
        self
    }
}

impl AsRef<CommandQueue> for Queue {
    fn as_ref(&self) -> &CommandQueue {
        &self.0
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClContextPtr for &Queue {
    fn as_ptr(&self) -> ffi::cl_context {
        ClContextPtr::as_ptr(&&self.0)
    }
}

/// Builds a [`Queue`]. With nothing set, that is an in-order queue on the [best
/// device](Device::best), in a new context.
///
/// Queues that are to use the same buffers must be given the same context:
///
/// ```
/// let first = ocl::Queue::builder().build()?;
/// let second = ocl::Queue::builder().context(&first.context()).build()?;
/// let buffer = ocl::Buffer::from_slice(&first, &[1, 2])?;
/// let mut data = [0; 2];
/// buffer.read(&mut data).queue(&second).enq()?;
/// assert_eq!(data, [1, 2]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct QueueBuilder {
    context: Option<Context>,
    device: Option<Device>,
    pub(crate) properties: QueueProperties,
}

impl QueueBuilder {
    /// Sets the context. By default a new one is made for the device.
    pub fn context(self, context: &Context) -> QueueBuilder {
        QueueBuilder { context: Some(context.clone()), ..self }
    }

    /// Sets the device. By default it is the context's first, or else the best one.
    pub fn device(self, device: Device) -> QueueBuilder {
        QueueBuilder { device: Some(device), ..self }
    }

    /// Adds flags.
    pub fn flags(self, flags: CommandQueueProperties) -> QueueBuilder {
        QueueBuilder { properties: self.properties.flags(flags), ..self }
    }

    /// Has the driver time each command, for an event's [`duration`](core::Event::duration) and for
    /// a [`Profile`](crate::profile::Profile).
    pub fn profiling(self) -> QueueBuilder {
        self.flags(CommandQueueProperties::PROFILING_ENABLE)
    }

    /// Lets commands run in any order, or at once. One that depends on another must then name that
    /// one's event in `ewait`.
    pub fn out_of_order(self) -> QueueBuilder {
        self.flags(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)
    }

    /// Makes a queue for kernels to enqueue on, to pass to them as a `queue_t`.
    pub fn on_device(self) -> QueueBuilder {
        self.out_of_order().flags(CommandQueueProperties::ON_DEVICE)
    }

    /// As [`on_device`](Self::on_device), and kernels get it from `get_default_queue()`.
    pub fn on_device_default(self) -> QueueBuilder {
        self.on_device().flags(CommandQueueProperties::ON_DEVICE_DEFAULT)
    }

    /// Sets the size of an on-device queue.
    pub fn size_bytes(self, size_bytes: u32) -> QueueBuilder {
        QueueBuilder { properties: self.properties.size_bytes(size_bytes), ..self }
    }

    /// Creates the queue.
    ///
    /// # Errors
    /// - Neither a device nor a context is set, and [`Device::best`] fails.
    /// - The device is not one of the context's.
    /// - The device lacks what was asked for. Not all have out-of-order queues, and few have
    ///   on-device ones.
    pub fn build(&self) -> Result<Queue> {
        let device = match (self.device, &self.context) {
            (Some(device), _) => device,
            (None, Some(context)) => context.device_at(0)?,
            (None, None) => Device::best()?,
        };
        let context =
            self.context.clone().map_or_else(|| Context::builder().devices(device).build(), Ok)?;
        Ok(Queue(core::create_command_queue_with_properties(&context, device, &self.properties)?))
    }
}

/// Where a buffer or image is created: a queue, which becomes its default, or just a context.
/// See [an example](crate::builders::BufferBuilder).
#[derive(Clone, Debug)]
pub enum QueCtx<'o> {
    /// The queue's context.
    Queue(Queue),
    /// This context.
    Context(&'o Context),
}

impl QueCtx<'_> {
    pub(crate) fn context(&self) -> Result<&core::Context> {
        match self {
            QueCtx::Queue(queue) => Ok(queue.context_and_device()?.0),
            QueCtx::Context(context) => Ok(context),
        }
    }

    pub(crate) fn into_queue(self) -> Option<Queue> {
        match self {
            QueCtx::Queue(queue) => Some(queue),
            QueCtx::Context(_) => None,
        }
    }
}

impl From<Queue> for QueCtx<'_> {
    fn from(queue: Queue) -> Self {
        QueCtx::Queue(queue)
    }
}

impl From<&Queue> for QueCtx<'_> {
    fn from(queue: &Queue) -> Self {
        QueCtx::Queue(queue.clone())
    }
}

impl<'o> From<&'o Context> for QueCtx<'o> {
    fn from(context: &'o Context) -> Self {
        QueCtx::Context(context)
    }
}
