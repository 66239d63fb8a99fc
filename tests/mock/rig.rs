//! The core objects that most tests need, and safe shorthands for the mock's harmless commands.

use std::ffi::CString;

use mock_driver::Call;
use ocl::core::{
    self, CommandQueue, Context, DeviceId, Event, ImageChannelDataType, ImageChannelOrder,
    ImageDescriptor, ImageFormat, Kernel, Mem, MemFlags, MemObjectType, Program, Result,
};

/// No wait list, or no event.
pub const NONE: Option<()> = None;
pub const ALL_DEVICES: Option<&[()]> = None;
pub const SOURCE: &str = "kernel void add(global int* data, int amount) {}";

pub struct Rig {
    pub device: DeviceId,
    pub context: Context,
    pub queue: CommandQueue,
}

impl Rig {
    pub fn new() -> Result<Rig> {
        let device = core::default_device()?;
        let context = core::create_context(None, &[device], None, None)?;
        let queue = core::create_command_queue(&context, device, None)?;
        Ok(Rig { device, context, queue })
    }

    pub fn another_queue(&self) -> Result<CommandQueue> {
        core::create_command_queue(&self.context, self.device, None)
    }

    pub fn buffer(&self, data: &[i32]) -> Result<Mem> {
        let flags = MemFlags::COPY_HOST_PTR;
        // SAFETY: the data is copied.
        unsafe { core::create_buffer(&self.context, flags, data.len(), Some(data)) }
    }

    /// An image with one `i32` in a pixel.
    pub fn image(&self, kind: MemObjectType, size: [usize; 3], data: &[i32]) -> Result<Mem> {
        let format = ImageFormat::new(ImageChannelOrder::R, ImageChannelDataType::SignedInt32);
        let shape = ImageDescriptor::new(kind, size[0], size[1], size[2], 0, 0, 0, None);
        let flags = MemFlags::COPY_HOST_PTR;
        // SAFETY: the data is copied.
        unsafe { core::create_image(&self.context, flags, &format, &shape, Some(data), None) }
    }

    pub fn unbuilt(&self, source: &str) -> Result<Program> {
        core::create_program_with_source(&self.context, &[CString::new(source)?])
    }

    pub fn program(&self, source: &str) -> Result<Program> {
        let program = self.unbuilt(source)?;
        core::build_program(&program, ALL_DEVICES, &CString::default(), None, None)?;
        Ok(program)
    }

    /// The kernel of [`SOURCE`], with no argument set.
    pub fn kernel(&self) -> Result<Kernel> {
        core::create_kernel(&self.program(SOURCE)?, "add")
    }

    pub fn launch(&self, kernel: &Kernel) -> Result<()> {
        // SAFETY: the mock runs no kernel code.
        unsafe { core::enqueue_kernel(&self.queue, kernel, 1, None, &[4, 1, 1], None, NONE, NONE) }
    }

    pub fn read<const N: usize>(&self, buffer: &Mem) -> Result<[i32; N]> {
        let mut data = [0; N];
        // SAFETY: the call blocks.
        unsafe { core::enqueue_read_buffer(&self.queue, buffer, true, 0, &mut data, NONE, NONE) }?;
        Ok(data)
    }

    pub fn write(&self, buffer: &Mem, data: &[i32]) -> Result<()> {
        // SAFETY: the call blocks.
        unsafe { core::enqueue_write_buffer(&self.queue, buffer, true, 0, data, NONE, NONE) }
    }

    pub fn read_image<const N: usize>(
        &self,
        image: &Mem,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<[i32; N]> {
        let (queue, mut data) = (&self.queue, [0; N]);
        // SAFETY: the call blocks.
        unsafe {
            core::enqueue_read_image(
                queue, image, true, origin, region, 0, 0, &mut data, NONE, NONE,
            )
        }?;
        Ok(data)
    }
}

/// The event of a marker that waits for `after`.
pub fn marker(queue: &CommandQueue, after: Option<&Event>) -> Result<Event> {
    let mut event = Event::null();
    core::enqueue_marker_with_wait_list(queue, after, Some(&mut event), None)?;
    Ok(event)
}

pub fn names(calls: &[Call]) -> Vec<&'static str> {
    calls.iter().map(|call| call.name).collect()
}
