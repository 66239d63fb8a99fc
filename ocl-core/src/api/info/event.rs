//! What can be asked about events.

use crate::api::StillHeld;
use crate::api::info::decode::Outcome;
use crate::handle::{CommandQueue, Context, Event};
use crate::tables::*;

define_tables! {
    /// Properties of an event.
    pub enum EventInfo -> EventInfoResult for Event {
        /// The queue of its command. An error for a user event, or if the queue has no handle left.
        CommandQueue = CL_EVENT_COMMAND_QUEUE => command_queue: CommandQueue as StillHeld;
        /// What its command does.
        CommandType = CL_EVENT_COMMAND_TYPE => command_type: CommandType;
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_EVENT_REFERENCE_COUNT => reference_count: u32;
        /// How far its command has come. An error if the command failed.
        CommandExecutionStatus = CL_EVENT_COMMAND_EXECUTION_STATUS
            => execution_status: CommandExecutionStatus as Outcome;
        /// The context that it belongs to. An error if neither that nor a queue of it has a handle
        /// left.
        #[requires(1.1)]
        #[unchecked]
        Context = CL_EVENT_CONTEXT => context: Context as StillHeld;
    }

    /// Readings of the device's clock, in nanoseconds, for a complete command of a queue with
    /// profiling.
    pub enum ProfilingInfo -> ProfilingInfoResult for Event {
        /// When the host enqueued the command.
        Queued = CL_PROFILING_COMMAND_QUEUED => queued_ns: u64;
        /// When the command was sent to the device.
        Submit = CL_PROFILING_COMMAND_SUBMIT => submit_ns: u64;
        /// When the command started.
        Start = CL_PROFILING_COMMAND_START => start_ns: u64;
        /// When the command ended.
        End = CL_PROFILING_COMMAND_END => end_ns: u64;
        /// When the command, and all that it enqueued on the device, ended.
        #[requires(2.0)]
        Complete = CL_PROFILING_COMMAND_COMPLETE => complete_ns: u64;
    }
}
