//! Command queues.

use std::sync::atomic::Ordering::Relaxed;

use num_traits::FromPrimitive;

use crate::api::promoted::clCreateCommandQueueWithPropertiesKHR;
use crate::driver::{Gate, PropertyList, cl, create, entry};
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::layer::{self, Awaited};
use crate::handle::{ClContextPtr, ClDeviceIdPtr, CommandQueue, Place, context_of, device_of};
use crate::reactor::follow;
use crate::sys::{self};
use crate::tables::{Capability, CommandQueueProperties, Need};

const PROFILING: CommandQueueProperties = CommandQueueProperties::PROFILING_ENABLE;

/// The properties of a new queue.
///
/// ```no_run
/// use ocl_core::{self as core, CommandQueueProperties, QueueProperties};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let timed = QueueProperties::new().flags(CommandQueueProperties::PROFILING_ENABLE);
/// let queue = core::create_command_queue_with_properties(&context, device, &timed)?;
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueueProperties {
    flags: CommandQueueProperties,
    pub(crate) list: PropertyList<sys::cl_queue_properties>,
}

impl QueueProperties {
    /// An in-order host queue without profiling.
    pub fn new() -> QueueProperties {
        QueueProperties::default()
    }

    /// Adds flags. An on-device queue must also be out of order.
    pub fn flags(mut self, flags: CommandQueueProperties) -> QueueProperties {
        self.flags |= flags;
        self
    }

    /// Sets the size of an on-device queue.
    pub fn size_bytes(mut self, size_bytes: u32) -> QueueProperties {
        let needs = &[Need::Capability(Capability::DeviceQueues)];
        self.list.set_gated(sys::CL_QUEUE_SIZE.into(), size_bytes.into(), "CL_QUEUE_SIZE", needs);
        self
    }
}

/// Creates a queue on one of the context's devices.
#[doc(alias = "clCreateCommandQueue")]
pub fn create_command_queue<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    device: D,
    properties: Option<CommandQueueProperties>,
) -> Result<CommandQueue> {
    let properties = QueueProperties::new().flags(properties.unwrap_or_default());
    create_command_queue_with_properties(context, device, &properties)
}

/// Creates a queue. If the platform or loader is older than 2.0, it goes through the call of OpenCL
/// 1.0 or, with properties besides flags, through `cl_khr_create_command_queue`.
#[doc(alias = "clCreateCommandQueueWithProperties")]
pub fn create_command_queue_with_properties<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    device: D,
    properties: &QueueProperties,
) -> Result<CommandQueue> {
    const CALL: &str = "clCreateCommandQueueWithProperties";
    let (context, device, mut flags) = (context_of(context)?, device_of(device)?, properties.flags);
    context.ensure_same_platform(CALL, &device)?;
    if flags
        .intersects(CommandQueueProperties::ON_DEVICE | CommandQueueProperties::ON_DEVICE_DEFAULT)
    {
        device.require_capability("an on-device queue", Capability::DeviceQueues)?;
    }
    properties.list.check(&device)?;
    layer::start()?;
    layer::all().iter().try_for_each(|layer| layer.new_queue(&mut flags))?;
    let place = Place {
        requested: properties.list.clone(),
        hides_profiling: (flags - properties.flags).contains(PROFILING).into(),
        ..Place::new(context, device, flags)?
    };
    let (context, device_ptr) = (place.context.0.ptr, device.as_raw());
    let plain = properties.list.is_empty() && !place.on_device;

    let is_old = entry!(device => clCreateCommandQueueWithProperties).is_err();

    // SAFETY: the handles are live, the list is terminated, and the new reference is handed over.
    let queue = unsafe {
        let ptr = if plain && is_old {
            create!(clCreateCommandQueue(context, device_ptr, flags.bits()))
        } else {
            let mut list = properties.list.clone();
            list.set(sys::CL_QUEUE_PROPERTIES.into(), flags.bits());
            let raw = list.to_raw();
            let khr = &clCreateCommandQueueWithPropertiesKHR;
            if is_old && khr.is_in(&device)? {
                khr.create(&device, |f, status| f(context, device_ptr, raw.as_ptr(), status))
            } else {
                device.require(
                    CALL,
                    &[Need::Version(2, 0), Need::Extension("cl_khr_create_command_queue")],
                )?;
                create!(clCreateCommandQueueWithProperties(context, device_ptr, raw.as_ptr()) if device)
            }
        };
        CommandQueue::from_raw_create_ptr(
            ptr.detail(|| format!("a queue with {:?}", properties.flags))?,
        )
    };
    queue.introduce(place);
    follow(&queue, flags)?;
    Ok(queue)
}

/// Makes an on-device queue the one that kernels get from `get_default_queue()`.
#[doc(alias = "clSetDefaultDeviceCommandQueue")]
pub fn set_default_device_command_queue(queue: &CommandQueue) -> Result<()> {
    const CALL: &str = "clSetDefaultDeviceCommandQueue";
    queue.require_capability(CALL, Capability::DeviceQueues)?;
    let Place { context, device, on_device, .. } = queue.place()?;
    ensure!(*on_device, CALL, "the queue is not an on-device queue");
    // SAFETY: the handles are live.
    unsafe {
        cl!(clSetDefaultDeviceCommandQueue(context.0.ptr, device.as_raw(), queue.0.ptr) if queue)
    }
}

/// Turns properties of a queue on or off, and returns the old ones. OpenCL 1.1 removed the call.
///
/// # Safety
/// No other thread uses the queue meanwhile.
#[doc(alias = "clSetCommandQueueProperty")]
pub unsafe fn set_command_queue_property(
    queue: &CommandQueue,
    properties: CommandQueueProperties,
    enable: bool,
) -> Result<CommandQueueProperties> {
    queue.require("clSetCommandQueueProperty", &[Need::Before(1, 1)])?;
    let mut old = 0;
    // SAFETY: the queue is live, and the caller has it alone.
    unsafe {
        cl!(clSetCommandQueueProperty(queue.0.ptr, properties.bits(), enable.into(), &mut old))
    }?;
    let mut old = CommandQueueProperties::from_bits_retain(old);
    if properties.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE) {
        // Changing the order waits for the queue's commands.
        queue.finish()?;
        queue.timeline().set_in_order(!enable);
    }
    if queue.hides_profiling() {
        old -= PROFILING;
        queue.place()?.hides_profiling.store(!properties.contains(PROFILING), Relaxed);
    }
    Ok(old)
}

/// Sends the queue's commands to the device.
#[doc(alias = "clFlush")]
pub fn flush(command_queue: &CommandQueue) -> Result<()> {
    command_queue.flush()
}

/// Blocks until the queue's commands have ended.
#[doc(alias = "clFinish")]
pub fn finish(command_queue: &CommandQueue) -> Result<()> {
    layer::wait(Awaited::Queue(command_queue), true, &mut || command_queue.finish())
}

impl CommandQueue {
    /// The value of a property that the queue was created with. OpenCL 3.0 reports it; before that,
    /// only its creator knows.
    pub(crate) fn hint<T: FromPrimitive>(
        &self,
        key: u64,
        name: &'static str,
        needs: &[Need],
    ) -> Result<Option<T>> {
        self.require(name, needs)?;
        let value = if self.meets(&[Need::Version(3, 0)])? {
            self.properties_array()?.chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1])
        } else {
            self.place()?.requested.get(key)
        };
        let unknown = |value| Error::reply(name, format_args!("unknown value {value:#x}"));
        value.map(|value| T::from_u64(value).ok_or_else(|| unknown(value))).transpose()
    }
}
