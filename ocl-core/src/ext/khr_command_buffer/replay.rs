//! Replaying a finished recording.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};
use std::{fmt, mem, ptr};

use super::recorder::Recording;
use super::{
    CommandBufferInfo, CommandBufferInfoResult, clEnqueueCommandBufferKHR,
    clGetCommandBufferInfoKHR,
};
use crate::api::Command;
use crate::driver::{Call, Reply, Request};
use crate::error::{Result, check};
use crate::handle::layer::Work;
use crate::handle::{ClNullEventPtr, ClWaitListPtr, CommandQueue, Event, Record, Terms};
use crate::reactor::when_idle;
use crate::sys::{self, cl_command_queue, cl_event, cl_int, cl_uint, lock};

/// What keeps two replays from running at once, which OpenCL leaves undefined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turns {
    /// The queue's order.
    InOrder,
    /// Each waits on the event of the one before.
    Chained,
    /// The driver refuses a pending buffer, so the host waits for that event.
    HostWaits,
}

/// Commands that a [`CommandRecorder`](super::CommandRecorder) recorded. Clones share them.
///
/// What they use lives until the last clone is gone and the last replay has ended.
#[derive(Clone)]
pub struct CommandBuffer(Arc<Replays>);

struct Replays {
    recording: Arc<Recording>,
    queue: CommandQueue,
    enqueue: unsafe extern "system" fn(
        cl_uint,
        *mut cl_command_queue,
        *mut c_void,
        cl_uint,
        *const cl_event,
        *mut cl_event,
    ) -> cl_int,
    is_empty: bool,
    turns: Turns,
    /// The latest replay, unless the queue's order makes them take turns.
    latest: Mutex<Event>,
    /// That of the recording itself, which the driver may not keep alive.
    record: Record,
}

impl Drop for Replays {
    #[inline]
    fn drop(&mut self) {
        // If this closure is never run it must leak the recording, which a replay may still use.
        let recording = mem::ManuallyDrop::new(self.recording.clone());
        when_idle(&self.record, move || drop(mem::ManuallyDrop::into_inner(recording)));
    }
}

impl CommandBuffer {
    #[inline]
    pub(super) fn new(
        recording: Recording,
        queue: CommandQueue,
        turns: Turns,
        is_empty: bool,
    ) -> Result<CommandBuffer> {
        Ok(CommandBuffer(Arc::new(Replays {
            recording: Arc::new(recording),
            enqueue: clEnqueueCommandBufferKHR.of(&queue)?,
            queue,
            is_empty,
            turns,
            latest: Mutex::default(),
            record: Record::default(),
        })))
    }

    /// The C handle, valid while `self` lives.
    pub fn as_ptr(&self) -> *mut c_void {
        self.0.recording.ptr
    }

    /// The queue that it replays on.
    pub fn queue(&self) -> &CommandQueue {
        &self.0.queue
    }

    #[inline]
    fn submit(
        &self,
        wait_list: Option<impl ClWaitListPtr>,
        new_event: Option<impl ClNullEventPtr>,
    ) -> Result<()> {
        let (call, Replays { queue, enqueue, record, recording, .. }) =
            (clEnqueueCommandBufferKHR.name, &*self.0);
        let command = Command::new(call, queue, wait_list, new_event).doing(Work::Opaque);
        if self.0.is_empty {
            return command.skip();
        }
        record.lend_to(queue);
        let command = command.using(&recording.accesses);
        // SAFETY: the recording holds what it uses, and outlives the queue's commands.
        command.submit(|raw| unsafe {
            check(call, enqueue(0, ptr::null_mut(), self.as_ptr(), raw.count, raw.list, raw.event))
        })
    }

    fn submit_after_latest(
        &self,
        terms: Terms<'_>,
        new_event: Option<impl ClNullEventPtr>,
    ) -> Result<()> {
        let mut latest = lock(&self.0.latest);
        let mut waits = terms
            .events
            .iter()
            .filter(|event| event.is_valid())
            .map(Event::try_clone)
            .collect::<Result<Vec<_>>>()?;
        // One that has ended is left out, so that its failure doesn't fail every later replay.
        if latest.is_valid() && latest.status_code()? > sys::CL_COMPLETE as cl_int {
            match self.0.turns {
                // Its outcome belongs to whoever enqueued it.
                Turns::HostWaits => drop(latest.wait_unshown()),
                _ => waits.push(latest.try_clone()?),
            }
        }
        self.submit(Some(terms.after(&waits)), Some(&mut *latest))?;
        if let Some(mut place) = new_event {
            latest.try_clone()?.store_in(&mut place);
        }
        Ok(())
    }
}

impl fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CommandBuffer({:p})", self.as_ptr())
    }
}

/// Replays the commands on their queue, after any earlier replay.
///
/// Before revision 0.9.8, a device without
/// [`SIMULTANEOUS_USE`](super::CommandBufferCapabilities::SIMULTANEOUS_USE) makes this block until
/// the earlier replay has ended.
#[inline]
#[doc(alias = "clEnqueueCommandBufferKHR")]
pub fn enqueue_command_buffer<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    commands: &CommandBuffer,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    if commands.0.turns == Turns::InOrder {
        return commands.submit(wait_list, new_event);
    }
    commands.submit_after_latest(wait_list.as_ref().map(Ewl::terms).unwrap_or_default(), new_event)
}

impl CommandBufferInfo {
    #[inline]
    pub(super) fn ask(self, commands: &CommandBuffer) -> Result<impl Call> {
        let ask = clGetCommandBufferInfoKHR.of(commands.queue())?;
        // Whoever polls the state waits for a replay, which may not start until a flush.
        if self == CommandBufferInfo::State {
            crate::api::flush(commands.queue())?;
        }
        // SAFETY: the closure borrows the buffer, and a `Request` is valid by construction.
        Ok(move |r: Request<'_>| unsafe {
            check(
                clGetCommandBufferInfoKHR.name,
                ask(commands.as_ptr(), r.name, r.size, r.value, r.size_ret),
            )
        })
    }
}

/// Asks a command buffer for a property.
#[doc(alias = "clGetCommandBufferInfoKHR")]
#[inline]
pub fn get_command_buffer_info(
    commands: &CommandBuffer,
    request: CommandBufferInfo,
) -> Result<CommandBufferInfoResult> {
    // PoCL 3.1 answers with a pointer to something else.
    if request == CommandBufferInfo::Queues {
        return Ok(CommandBufferInfoResult::Queues(commands.queue().clone()));
    }
    CommandBufferInfoResult::decode(request, &Reply::new(request.row(), &request.ask(commands)?))
}
