//! Command buffers that hold only launches, whose signature every revision shares.
//!
//! They keep nothing alive, so that a test sees whether the library does.

use crate::kernel::launched;
use crate::prelude::*;
use crate::queue::Queue;

const INVALID_COMMAND_BUFFER: Code = -1138;
const COMMAND_COMMAND_BUFFER: u32 = 0x12A8;

struct CommandBuffer {
    queue: Handle,
    /// The kernels, and the arguments that each had when it was recorded.
    uses: Vec<Handle>,
}
object!(CommandBuffer, "command buffer", INVALID_COMMAND_BUFFER);

extension_functions! {
    "cl_khr_command_buffer" {
        create fn clCreateCommandBufferKHR(
            cl, num_queues: u32, queues: In<Handle>, properties: Properties,
        ) {
            let queue = cl.list::<Queue>("queues", queues, num_queues)?[0];
            Ok(cl.create(CommandBuffer { queue, uses: Vec::new() }, &[queue]))
        }

        status fn clFinalizeCommandBufferKHR(cl, buffer: Handle) {
            cl.get::<CommandBuffer>(buffer).map(drop)
        }

        // Every answer is 1, which as a state means "executable".
        info fn clGetCommandBufferInfoKHR(cl, buffer: Handle, param: u32) {
            cl.get::<CommandBuffer>(buffer).and(Ok(1u32.into()))
        }

        status fn clReleaseCommandBufferKHR(cl, buffer: Handle) {
            cl.release::<CommandBuffer>(buffer)
        }

        status fn clCommandNDRangeKernelKHR(
            cl, buffer: Handle, queue: Handle, properties: Properties, kernel: Handle, dims: u32,
            offset: In<usize>, global: In<usize>, local: In<usize>, count: u32, after: In<u32>,
            point: Out<u32>, mutable: Out<Handle>,
        ) {
            let objects = launched(cl, kernel)?;
            let CommandBuffer { uses, .. } = cl.get(buffer)?;
            uses.extend(objects);
            point.set(uses.len() as u32);
            Ok(())
        }

        status fn clEnqueueCommandBufferKHR(
            cl, num_queues: u32, queues: In<Handle>, buffer: Handle, num_events: u32,
            wait_list: In<Handle>, event: Out<Handle>,
        ) {
            let CommandBuffer { queue, uses } = cl.get(buffer)?;
            let (queue, uses) = (*queue, uses.clone());
            if uses.iter().any(|&object| cl.slot_mut(object).data.is_none()) {
                return Err(cl.violation("a recorded object was released", INVALID_OPERATION));
            }
            cl.enqueue(queue, Command::new(COMMAND_COMMAND_BUFFER), num_events, wait_list, event)
        }
    }
}
