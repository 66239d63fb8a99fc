//! Command queues.

use crate::ext::rows::{enum_table, flags_table, info_table};
use crate::{CommandQueue, Context, DeviceId};

info_table! {
    /// Properties of a command queue.
    pub enum CommandQueueInfo -> CommandQueueInfoResult for CommandQueue;

    /// The context that it belongs to.
    Context = CL_QUEUE_CONTEXT => context: Context;
    /// The device that runs its commands.
    Device = CL_QUEUE_DEVICE => device: DeviceId;
    /// The driver's count of references, for debugging.
    ReferenceCount = CL_QUEUE_REFERENCE_COUNT => reference_count: u32;
    /// How it runs commands.
    Properties = CL_QUEUE_PROPERTIES => properties: CommandQueueProperties;
    /// The size of an on-device queue. An error for a host queue.
    #[requires(2.0)]
    Size = CL_QUEUE_SIZE => size_bytes: u32;
    /// The default on-device queue of its device.
    #[requires(2.1)]
    DeviceDefault = CL_QUEUE_DEVICE_DEFAULT => device_default: Option<CommandQueue>;
    /// The keys and values that it was created with, and their closing 0.
    #[requires(3.0)]
    PropertiesArray = CL_QUEUE_PROPERTIES_ARRAY(0x1098) => properties_array: Vec<u64>;
}

flags_table! {
    /// How a queue runs commands.
    pub struct CommandQueueProperties;

    /// Only events order the commands.
    OUT_OF_ORDER_EXEC_MODE_ENABLE = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE => out_of_order;
    /// Events record when their commands ran.
    PROFILING_ENABLE = CL_QUEUE_PROFILING_ENABLE => profiling;
    /// Kernels enqueue on it, and the host doesn't. It must be out of order.
    #[requires(2.0)]
    ON_DEVICE = CL_QUEUE_ON_DEVICE => on_device;
    /// It is the device's default on-device queue.
    #[requires(2.0)]
    ON_DEVICE_DEFAULT = CL_QUEUE_ON_DEVICE_DEFAULT => on_device_default;
}

enum_table! {
    /// Whether an enqueuing call waits for its command.
    #[requires(1.2)]
    pub enum Polling;

    /// It waits.
    Blocking = CL_BLOCKING;
    /// It returns at once.
    NonBlocking = CL_NON_BLOCKING;
}

enum_table! {
    /// A `cl_bool`.
    pub enum Cbool;

    /// 0.
    False = CL_FALSE;
    /// 1.
    True = CL_TRUE;
}
