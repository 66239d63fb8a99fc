//! Command queues.

use std::ptr;
use std::sync::OnceLock;

use num_traits::FromPrimitive;

use crate::error::{Detail, ensure};
use crate::ext::promoted::clCreateCommandQueueWithPropertiesKHR;
use crate::ffi::{self, cl, cl_context, create, entry};
use crate::handle::{context_of, device_of};
use crate::properties::PropertyList;
use crate::shared::shared_handle;
use crate::support::{Capability, Gate, Need, Support};
use crate::sync::remember;
use crate::traffic::Traffic;
use crate::{
    ClContextPtr, ClDeviceIdPtr, CommandQueueProperties, Context, DeviceId, Error, Event, Result,
};

shared_handle! {
    /// A command queue. Clones share it.
    pub struct CommandQueue(cl_command_queue, QueueState);
    retain_command_queue = clRetainCommandQueue;
    release_command_queue = clReleaseCommandQueue;
}

#[derive(Default)]
pub(crate) struct QueueState {
    place: OnceLock<Place>,
    traffic: Traffic,
}

/// Where a queue's commands run.
pub(crate) struct Place {
    pub context: Context,
    pub device: DeviceId,
    support: &'static Support,
    /// Only kernels can enqueue on it.
    on_device: bool,
    /// The properties that this crate created the queue with.
    requested: PropertyList<ffi::cl_queue_properties>,
}

impl Place {
    fn new(context: Context, device: DeviceId, flags: CommandQueueProperties) -> Result<Place> {
        let on_device = flags.contains(CommandQueueProperties::ON_DEVICE);
        Ok(Place {
            context,
            device,
            support: Support::of_device(device)?,
            on_device,
            requested: PropertyList::default(),
        })
    }
}

impl CommandQueue {
    /// The C handle of the queue's context, valid while `self` lives.
    pub fn context_ptr(&self) -> Result<cl_context> {
        Ok(self.place()?.context.as_ptr())
    }

    /// The queue's context and device, with no driver call.
    #[inline]
    pub fn context_and_device(&self) -> Result<(&Context, DeviceId)> {
        self.place().map(|place| (&place.context, place.device))
    }

    #[inline]
    pub(crate) fn place(&self) -> Result<&Place> {
        remember(&self.0.state.place, || {
            let place = Place::new(self.context()?, self.device()?, self.properties()?)?;
            Ok(self.join(place))
        })
    }

    #[inline]
    pub(crate) fn traffic(&self) -> &Traffic {
        &self.0.state.traffic
    }

    fn join(&self, place: Place) -> Place {
        if !place.on_device {
            place.context.add_queue(self);
        }
        place
    }

    /// The C handle, if the host may enqueue on it.
    #[inline]
    pub(crate) fn host_ptr(&self, call: &'static str) -> Result<ffi::cl_command_queue> {
        ensure!(!self.place()?.on_device, call, "only kernels can use an on-device queue");
        Ok(self.0.ptr)
    }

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

    pub(crate) fn is_on_device(&self) -> Result<bool> {
        Ok(self.place()?.on_device)
    }
}

impl AsRef<CommandQueue> for CommandQueue {
    fn as_ref(&self) -> &CommandQueue {
        self
    }
}

// SAFETY: the queue holds a handle to its context.
unsafe impl ClContextPtr for &CommandQueue {
    fn as_ptr(&self) -> cl_context {
        self.context_ptr().unwrap_or(ptr::null_mut())
    }
}

impl Gate for CommandQueue {
    #[inline]
    fn supports<R>(&self, with: impl FnOnce(&[&'static Support]) -> Result<R>) -> Result<R> {
        with(&[self.place()?.support])
    }
}

/// The properties of a new queue.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueueProperties {
    flags: CommandQueueProperties,
    pub(crate) list: PropertyList<ffi::cl_queue_properties>,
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
        self.list.set_gated(ffi::CL_QUEUE_SIZE.into(), size_bytes.into(), "CL_QUEUE_SIZE", needs);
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
    let (context, device, flags) = (context_of(context)?, device_of(device)?, properties.flags);
    context.ensure_same_platform(CALL, &device)?;
    if flags
        .intersects(CommandQueueProperties::ON_DEVICE | CommandQueueProperties::ON_DEVICE_DEFAULT)
    {
        device.require_capability("an on-device queue", Capability::DeviceQueues)?;
    }
    properties.list.check(&device)?;
    let place = Place { requested: properties.list.clone(), ..Place::new(context, device, flags)? };
    let (context, device_ptr) = (place.context.0.ptr, device.as_raw());
    let plain = properties.list.is_empty() && !place.on_device;

    let is_old = entry!(device => clCreateCommandQueueWithProperties).is_err();

    // SAFETY: the handles are live, the list is terminated, and the new reference is handed over.
    let queue = unsafe {
        let ptr = if plain && is_old {
            create!(clCreateCommandQueue(context, device_ptr, flags.bits()))
        } else {
            let mut list = properties.list.clone();
            list.set(ffi::CL_QUEUE_PROPERTIES.into(), flags.bits());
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
        CommandQueue::from_raw_create_ptr(ptr.detail(|| format!("a queue with {flags:?}"))?)
    };
    queue.0.state.place.get_or_init(|| queue.join(place));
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
    Ok(CommandQueueProperties::from_bits_retain(old))
}

/// Sends the queue's commands to the device.
#[doc(alias = "clFlush")]
pub fn flush(command_queue: &CommandQueue) -> Result<()> {
    // SAFETY: the queue is live.
    unsafe { cl!(clFlush(command_queue.host_ptr("clFlush")?)) }
}

/// Blocks until the queue's commands have ended.
#[doc(alias = "clFinish")]
pub fn finish(command_queue: &CommandQueue) -> Result<()> {
    let queue = command_queue.host_ptr("clFinish")?;
    // SAFETY: the queue is live, and the marker's reference is handed over.
    command_queue.traffic().finishing(|| unsafe {
        if command_queue.quirks()?.finishes_early {
            let mut marker = ptr::null_mut();
            cl!(clEnqueueMarkerWithWaitList(queue, 0, ptr::null(), &mut marker) if command_queue)?;
            // A command that failed is no failure of `clFinish`.
            let _ = Event::from_raw_create_ptr(marker).settle();
        }
        cl!(clFinish(queue))
    })
}
