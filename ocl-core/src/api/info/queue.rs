//! What can be asked about command queues.

use crate::driver::{DeviceId, Reply, bind};
use crate::error::Result;
use crate::handle::{CommandQueue, Context};
use crate::sys;
use crate::tables::*;

define_tables! {
    /// Properties of a command queue.
    pub enum CommandQueueInfo -> CommandQueueInfoResult for CommandQueue {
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
}

/// The reply to `query`, if the driver's own would show that a layer has turned profiling on.
pub(super) fn without_hidden_flags(
    query: CommandQueueInfo,
    queue: &CommandQueue,
) -> Result<Option<Vec<u8>>> {
    if !queue.hides_profiling() {
        return Ok(None);
    }
    let call = bind!(clGetCommandQueueInfo(queue.as_ptr()));
    let (reply, mut bytes) = (Reply::new(query.row(), &call), Vec::new());
    let shown = !CommandQueueProperties::PROFILING_ENABLE.bits();
    match query {
        CommandQueueInfo::Properties => bytes = (reply.bits()? & shown).to_ne_bytes().to_vec(),
        CommandQueueInfo::PropertiesArray => {
            let words = reply.list::<u64>()?;
            for index in 0..words.len() {
                let is_flags =
                    index % 2 == 1 && words[index - 1] == sys::CL_QUEUE_PROPERTIES.into();
                let word = if is_flags { words[index] & shown } else { words[index] };
                bytes.extend_from_slice(&word.to_ne_bytes());
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(bytes))
}
