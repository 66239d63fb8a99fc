//! Starting and ending a recording.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, mem, ptr};

use super::replay::{CommandBuffer, Turns};
use super::{
    CommandBufferCapabilities, clCreateCommandBufferKHR, clFinalizeCommandBufferKHR,
    clReleaseCommandBufferKHR,
};
use crate::api::{Kernel, Svm};
use crate::driver::{OpenclVersion, counted};
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::{Access, CommandQueue, Mem, Mode};
use crate::prm::OclPrm;
use crate::sys::{cl_int, cl_uint};
use crate::tables::CommandQueueProperties;
use crate::tables::constants::{
    CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR,
};

/// The revision 0.9.`patch`.
pub(super) const fn revision(patch: u16) -> OpenclVersion {
    OpenclVersion::new(0, 9).with_patch(patch)
}

/// Records commands for one queue, and keeps alive what they use. Nothing runs until the
/// [finalized](Self::finalize) buffer is [enqueued](super::enqueue_command_buffer).
///
/// For an in-order queue the commands run in order. Otherwise only [`after`](Self::after) and
/// [`barrier`](Self::barrier) order them.
///
/// ```
/// use ocl_core::ext::khr_command_buffer::{CommandRecorder, enqueue_command_buffer};
/// use ocl_core::{self as core, MemFlags};
///
/// let device = core::default_device()?;
/// # if !device.has_extension("cl_khr_command_buffer")? { return Ok(()); }
/// let context = core::create_context(None, &[device], None, None)?;
/// let queue = core::create_command_queue(&context, device, None)?;
/// let buffer = unsafe { core::create_buffer::<_, i32>(&context, MemFlags::READ_WRITE, 4, None)? };
///
/// let mut recorder = CommandRecorder::new(&queue)?;
/// recorder.fill_buffer(&buffer, 7, 0, 4)?;
/// let commands = recorder.finalize()?;
/// enqueue_command_buffer(&commands, None::<()>, None::<()>)?;
///
/// let mut data = [0; 4];
/// unsafe { core::enqueue_read_buffer(&queue, &buffer, true, 0, &mut data, None::<()>, None::<()>)? };
/// assert_eq!(data, [7; 4]);
/// # Ok::<(), ocl_core::Error>(())
/// ```
pub struct CommandRecorder {
    recording: Recording,
    pub(super) queue: CommandQueue,
    pub(super) revision: OpenclVersion,
    turns: Turns,
    /// Tells this recorder's sync points from others'.
    id: u64,
    /// What the next command waits for.
    after: Vec<SyncPoint>,
    is_empty: bool,
}

/// The driver's command buffer, and what its commands use.
pub(super) struct Recording {
    pub ptr: *mut c_void,
    release: unsafe extern "system" fn(*mut c_void) -> cl_int,
    /// Only ever dropped; the lock makes kernels `Sync`.
    held: Mutex<Vec<Box<dyn Send>>>,
    /// What a replay reads and writes, each once.
    pub accesses: Vec<Access<'static>>,
}

/// What a recorded command uses: a kernel, a piece of memory that it writes, or a source and a target.
pub(super) trait Used: Send + 'static {
    fn each_access(&self, _visit: &mut dyn FnMut(&Access<'_>)) {}
}

impl Used for () {}

impl Used for Kernel {
    #[inline]
    fn each_access(&self, visit: &mut dyn FnMut(&Access<'_>)) {
        Kernel::each_access(self, visit);
    }
}

impl Used for Mem {
    #[inline]
    fn each_access(&self, visit: &mut dyn FnMut(&Access<'_>)) {
        visit(&self.whole_access(Mode::Write));
    }
}

impl<T: OclPrm> Used for Svm<T> {
    fn each_access(&self, visit: &mut dyn FnMut(&Access<'_>)) {
        visit(&self.access(0, self.len(), Mode::Write));
    }
}

impl<M: Used> Used for [M; 2] {
    fn each_access(&self, visit: &mut dyn FnMut(&Access<'_>)) {
        self[0].each_access(&mut |written| {
            let mut read = written.clone();
            read.mode = Mode::Read;
            visit(&read);
        });
        self[1].each_access(visit);
    }
}

// SAFETY: calls on command buffers are thread-safe.
unsafe impl Send for Recording {}
// SAFETY: as above.
unsafe impl Sync for Recording {}

impl Drop for Recording {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { (self.release)(self.ptr) };
    }
}

/// A recorded command, for later ones to [wait for](CommandRecorder::after). See [an example](CommandRecorder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SyncPoint {
    recorder: u64,
    index: cl_uint,
}

/// The arguments that all `clCommand*` calls have in common.
pub(super) struct Raw {
    pub buffer: *mut c_void,
    pub count: cl_uint,
    pub list: *const cl_uint,
    pub point: *mut cl_uint,
}

impl CommandRecorder {
    /// Starts a recording for a queue.
    #[doc(alias = "clCreateCommandBufferKHR")]
    #[inline]
    pub fn new(queue: &CommandQueue) -> Result<CommandRecorder> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (function, device) = (&clCreateCommandBufferKHR, queue.place()?.device);
        function.of(queue)?;
        let unversioned = || Error::reply(function.name, "cl_khr_command_buffer has no revision");
        let version = device.extension_version("cl_khr_command_buffer")?.ok_or_else(unversioned)?;

        // Before 0.9.8, it takes a flag to enqueue a pending buffer even behind itself.
        let needs_flag = version < revision(8);
        let simultaneous = CommandBufferCapabilities::SIMULTANEOUS_USE;
        let flagged = needs_flag && device.command_buffer_capabilities()?.contains(simultaneous);
        let flags = queue.properties()?;
        let turns = if needs_flag && !flagged {
            Turns::HostWaits
        } else if flags.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE) {
            Turns::Chained
        } else {
            Turns::InOrder
        };
        let list = [CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0];
        let list = if flagged { list.as_ptr() } else { ptr::null() };
        let (release, raw_queue) =
            (clReleaseCommandBufferKHR.of(queue)?, queue.host_ptr(function.name)?);
        // SAFETY: the queue is live, and the list is null or terminated.
        let ptr = function.create(queue, |f, status| unsafe { f(1, &raw_queue, list, status) });
        let ptr = ptr.detail(|| format!("recording for a queue with the properties {flags}"))?;
        Ok(CommandRecorder {
            recording: Recording { ptr, release, held: Mutex::default(), accesses: Vec::new() },
            queue: queue.clone(),
            revision: version,
            turns,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            after: Vec::new(),
            is_empty: true,
        })
    }

    /// Makes the next command that is recorded wait for these.
    pub fn after(&mut self, points: &[SyncPoint]) -> &mut CommandRecorder {
        self.after = points.to_vec();
        self
    }

    /// Ends the recording.
    #[doc(alias = "clFinalizeCommandBufferKHR")]
    #[inline]
    pub fn finalize(self) -> Result<CommandBuffer> {
        // SAFETY: the command buffer is live.
        clFinalizeCommandBufferKHR.call(&self.queue, |end| unsafe { end(self.recording.ptr) })?;
        CommandBuffer::new(self.recording, self.queue, self.turns, self.is_empty)
    }

    /// Records a command through `call`, and keeps `used` for as long as it can run.
    pub(super) fn record(
        &mut self,
        name: &'static str,
        used: impl Used,
        call: impl FnOnce(Raw) -> cl_int,
    ) -> Result<SyncPoint> {
        let after = mem::take(&mut self.after);
        let is_ours = after.iter().all(|point| point.recorder == self.id);
        ensure!(is_ours, name, "a sync point is of another recording");
        let indices: Vec<_> = after.iter().map(|point| point.index).collect();
        let ((count, list), mut index) = (counted(&indices), 0);
        let raw = Raw { buffer: self.recording.ptr, count, list, point: &mut index };
        crate::error::check(name, call(raw))?;
        let accesses = &mut self.recording.accesses;
        used.each_access(&mut |access| {
            if !accesses.iter().any(|known| known == access) {
                accesses.push(access.to_static());
            }
        });
        crate::sys::lock(&self.recording.held).push(Box::new(used));
        self.is_empty = false;
        Ok(SyncPoint { recorder: self.id, index })
    }
}

impl fmt::Debug for CommandRecorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CommandRecorder({:p})", self.recording.ptr)
    }
}
