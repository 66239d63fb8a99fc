//! Command buffers that hold only launches, whose signature every revision shares.
//!
//! They keep nothing alive, so that a test sees whether the library does.

use crate::kernel::launch;
use crate::prelude::*;
use crate::queue::Queue;

const INVALID_COMMAND_BUFFER: Code = -1138;
const COMMAND_COMMAND_BUFFER: u32 = 0x12A8;

struct CommandBuffer {
    queue: Handle,
    kernels: Vec<Handle>,
}
object!(CommandBuffer, "command buffer", INVALID_COMMAND_BUFFER);

extension_functions! {
    "cl_khr_command_buffer" {
        create fn clCreateCommandBufferKHR(
            cl, num_queues: u32, queues: In<Handle>, properties: Properties,
        ) {
            let queue = cl.list::<Queue>("queues", queues, num_queues)?[0];
            Ok(cl.create(CommandBuffer { queue, kernels: Vec::new() }, &[queue]))
        }

        status fn clFinalizeCommandBufferKHR(cl, buffer: Handle) {
            cl.get::<CommandBuffer>(buffer).map(drop)
        }

        status fn clReleaseCommandBufferKHR(cl, buffer: Handle) {
            cl.release::<CommandBuffer>(buffer)
        }

        status fn clCommandNDRangeKernelKHR(
            cl, buffer: Handle, queue: Handle, properties: Properties, kernel: Handle, dims: u32,
            offset: In<usize>, global: In<usize>, local: In<usize>, count: u32, after: In<u32>,
            point: Out<u32>, mutable: Out<Handle>,
        ) {
            let CommandBuffer { kernels, .. } = cl.get(buffer)?;
            kernels.push(kernel);
            point.set(kernels.len() as u32);
            Ok(())
        }

        status fn clEnqueueCommandBufferKHR(
            cl, num_queues: u32, queues: In<Handle>, buffer: Handle, num_events: u32,
            wait_list: In<Handle>, event: Out<Handle>,
        ) {
            let CommandBuffer { queue, kernels } = cl.get(buffer)?;
            let (queue, kernels) = (*queue, kernels.clone());
            for kernel in kernels {
                launch(cl, kernel, COMMAND_COMMAND_BUFFER)?;
            }
            cl.enqueue(queue, Command::new(COMMAND_COMMAND_BUFFER), num_events, wait_list, event)
        }
    }
}
