//! Unified shared memory: allocating, copying and freeing.

use crate::prelude::*;
use crate::svm::{allocate, free};
use crate::transfer::Rows;

const COMMAND_MEMCPY: u32 = 0x4205;

extension_functions! {
    "cl_intel_unified_shared_memory" {
        create fn clDeviceMemAllocINTEL(
            cl, context: Handle, device: Handle, properties: Properties, size: usize, align: u32,
        ) {
            allocate(cl, context, size, align)
        }

        create fn clSharedMemAllocINTEL(
            cl, context: Handle, device: Handle, properties: Properties, size: usize, align: u32,
        ) {
            allocate(cl, context, size, align)
        }

        status fn clMemFreeINTEL(cl, context: Handle, address: Address) {
            free(cl, address)
        }

        enqueue fn clEnqueueMemcpyINTEL(
            cl, queue: Handle, blocking: u32, dst: Address, src: Address, size: usize,
        ) {
            let (from, to) = (Rows::line(0, size).within(src)?, Rows::line(0, size).within(dst)?);
            Ok(Command::copy(COMMAND_MEMCPY, from, to).blocking(blocking))
        }
    }
}
