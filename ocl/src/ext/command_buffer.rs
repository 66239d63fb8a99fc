//! Command buffers.

use ocl_core::ext::khr_command_buffer as core;

use super::SyncPoint;
use crate::error::Result;
use crate::objects::command::{At, Placement, ordered};
use crate::objects::handle_macros::newtype;
use crate::objects::{Buffer, Event, Kernel, Queue};
use ocl_core::OclPrm;

/// Commands that are recorded once and replayed many times. Clones share them. It needs
/// `cl_khr_command_buffer`.
///
/// It keeps alive what its commands use, until the last replay has ended.
///
/// ```
/// let pq = ocl::ProQue::builder()
///     .src("kernel void twice(global int* b) { b[get_global_id(0)] *= 2; }")
///     .dims(3)
///     .build()?;
/// # if !pq.queue().device().has_extension("cl_khr_command_buffer")? { return Ok(()); }
/// let buffer = ocl::Buffer::from_slice(pq.queue(), &[1, 2, 3])?;
/// let kernel = pq.kernel_builder("twice").arg(&buffer).build()?;
///
/// let mut recorder = ocl::ext::CommandBuffer::record(pq.queue())?;
/// // SAFETY: each work-item touches its own element of the buffer.
/// unsafe { recorder.launch(&kernel)? };
/// let commands = recorder.finalize()?;
/// for _ in 0..10 {
///     commands.enq()?;
/// }
/// assert_eq!(buffer.to_vec()?, [1024, 2048, 3072]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// A recorded launch keeps the arguments that the kernel had at that moment. Replays never overlap. PoCL's time to
/// record grows with the square of the length: 0.2 s for 10,000 fills, and 7 to 9 s for 40,000.
///
/// The extension's revision 0.9.5 changed its C functions, so the device must tell its revision, which needs OpenCL
/// 3.0 or `cl_khr_extended_versioning`. The tests run on revisions 0.9.0, 0.9.6 and 1.0.0.
#[derive(Clone, Debug)]
pub struct CommandBuffer(core::CommandBuffer);

newtype!(CommandBuffer, core::CommandBuffer);

impl CommandBuffer {
    /// Starts recording commands that will replay on `queue`.
    ///
    /// # Errors
    /// If the device lacks the extension, doesn't tell its revision, or can't record for a queue with
    /// these properties.
    #[inline]
    pub fn record(queue: &Queue) -> Result<CommandRecorder> {
        Ok(CommandRecorder(core::CommandRecorder::new(queue)?))
    }

    /// Starts a replay that can wait on events, and yield one.
    #[inline]
    pub fn cmd(&self) -> ReplayCmd<'_> {
        ReplayCmd {
            commands: self,
            order: Placement { queue: Some(self.queue()), ..Placement::new(None) },
        }
    }

    /// Enqueues a replay, which runs after any earlier one; see [`core::enqueue_command_buffer`].
    ///
    /// # Errors
    /// As [any command](crate::builders#commands).
    #[inline]
    #[track_caller]
    pub fn enq(&self) -> Result<()> {
        self.cmd().enq()
    }

    /// Starts a replay, and returns its event to await.
    ///
    /// # Errors
    /// As [any command](crate::builders#commands).
    #[inline]
    #[track_caller]
    pub fn enq_async(&self) -> Result<Event> {
        self.cmd().enq_async()
    }

    #[inline]
    fn run(&self, at: At<'_>) -> Result<()> {
        Ok(core::enqueue_command_buffer(&self.0, at.wait, at.event)?)
    }
}

/// A replay of a [`CommandBuffer`].
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct ReplayCmd<'c> {
    commands: &'c CommandBuffer,
    order: Placement<'c>,
}

impl<'c> ReplayCmd<'c> {
    ordered!('c, events);

    /// Enqueues the replay, without waiting for it.
    ///
    /// # Errors
    /// As [any command](crate::builders#commands).
    #[inline]
    #[track_caller]
    pub fn enq(self) -> Result<()> {
        self.order.enq(|at| self.commands.run(at))
    }

    /// Starts the replay, and returns its event to await.
    ///
    /// # Errors
    /// As [any command](crate::builders#commands).
    #[inline]
    #[track_caller]
    pub fn enq_async(self) -> Result<Event> {
        self.order.enq_async(|at| self.commands.run(at))
    }
}

/// Records a [`CommandBuffer`].
///
/// It derefs to the [core recorder](core::CommandRecorder), which has the commands on ranges,
/// rectangles and images.
#[derive(Debug)]
#[must_use = "a recording does nothing until `finalize` is called"]
pub struct CommandRecorder(core::CommandRecorder);

newtype!(CommandRecorder, core::CommandRecorder);

impl CommandRecorder {
    /// Makes the next command wait for these. An in-order queue doesn't need it.
    pub fn after(&mut self, points: &[SyncPoint]) -> &mut CommandRecorder {
        self.0.after(points);
        self
    }

    /// Records a launch with the kernel's default sizes, and the arguments that it has now.
    ///
    /// # Errors
    /// If the kernel has no global size, lacks an argument, or is of another context.
    ///
    /// # Safety
    /// The contract of [`KernelCmd::enq`](crate::builders::KernelCmd::enq) holds for every replay.
    #[inline]
    pub unsafe fn launch(&mut self, kernel: &Kernel) -> Result<SyncPoint> {
        let (dims, offset, global, local) = kernel.default_sizes()?;
        // SAFETY: the caller's contract.
        Ok(unsafe { self.0.kernel(kernel, dims, offset, &global, local) }?)
    }

    /// Records setting every element to `value`, whose size must be a power of two up to 128.
    ///
    /// # Errors
    /// If the value has another size, or the buffer is of another context.
    pub fn fill<T: OclPrm>(&mut self, buffer: &Buffer<T>, value: T) -> Result<SyncPoint> {
        Ok(self.0.fill_buffer(buffer, value, 0, buffer.len())?)
    }

    /// Records copying all of `src` to the start of `dst`.
    ///
    /// # Errors
    /// If `dst` is shorter than `src`, or they overlap.
    pub fn copy<T: OclPrm>(&mut self, src: &Buffer<T>, dst: &Buffer<T>) -> Result<SyncPoint> {
        Ok(self.0.copy_buffer::<T>(src, dst, 0, 0, src.len())?)
    }

    /// Ends the recording.
    ///
    /// # Errors
    /// If the driver refuses the recording.
    #[inline]
    pub fn finalize(self) -> Result<CommandBuffer> {
        Ok(CommandBuffer(self.0.finalize()?))
    }
}
