//! The core layer on a real driver.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod audit;
mod callbacks;
mod commands;
mod kernels;
mod objects;
mod prm;
mod tables_clinfo;
mod tables_decode;
mod tables_walk;

use std::ffi::CString;

use ocl::core::{self, CommandQueue, Context, DeviceId, Mem, MemFlags, OclPrm, Program};

/// An absent wait list or event.
const NONE: Option<()> = None;
/// All of a program's devices.
const ALL: Option<&[()]> = None;

/// A context of its own, and a queue.
struct Rig {
    device: DeviceId,
    context: Context,
    queue: CommandQueue,
}

impl Rig {
    fn new() -> Rig {
        let device = common::device_id();
        let context = core::create_context(None, &[device], None, None).unwrap();
        Rig { device, queue: core::create_command_queue(&context, device, None).unwrap(), context }
    }

    fn buffer<T: OclPrm>(&self, data: &[T]) -> Mem {
        // SAFETY: the host data is copied.
        unsafe {
            core::create_buffer(&self.context, MemFlags::COPY_HOST_PTR, data.len(), Some(data))
        }
        .unwrap()
    }

    fn read<T: OclPrm>(&self, buffer: &Mem) -> Vec<T> {
        let mut data = vec![T::default(); buffer.buffer_len::<T>().unwrap()];
        // SAFETY: it blocks.
        unsafe { core::enqueue_read_buffer(&self.queue, buffer, true, 0, &mut data, NONE, NONE) }
            .unwrap();
        data
    }

    fn source(&self, text: &str) -> Program {
        core::create_program_with_source(&self.context, &[CString::new(text).unwrap()]).unwrap()
    }

    fn build(&self, text: &str) -> Program {
        let program = self.source(text);
        core::build_program(&program, ALL, &CString::default(), None, None).unwrap();
        program
    }
}
