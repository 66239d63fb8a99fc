//! Command queues.

use super::define_tables;

define_tables! {
    /// How a queue runs commands.
    pub struct CommandQueueProperties {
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

    /// Whether an enqueuing call waits for its command.
    #[requires(1.2)]
    pub enum Polling {
        /// It waits.
        Blocking = CL_BLOCKING;
        /// It returns at once.
        NonBlocking = CL_NON_BLOCKING;
    }

    /// A `cl_bool`.
    pub enum Cbool {
        /// 0.
        False = CL_FALSE;
        /// 1.
        True = CL_TRUE;
    }
}
