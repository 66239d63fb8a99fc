//! Commands that only order other commands, or move memory between devices.

use super::{Command, enqueue};
use crate::api::promoted::clEnqueueMigrateMemObjectEXT;
use crate::driver::{Gate, OpenclVersion, cl, counted, since};
use crate::error::Result;
use crate::handle::layer::Work;
use crate::handle::{ClNullEventPtr, ClWaitListPtr, CommandQueue, Event, Mem, Mode};
use crate::tables::constants::CL_MIGRATE_MEM_OBJECT_HOST_EXT;
use crate::tables::{MemMigrationFlags, Need};

impl<Ewl: ClWaitListPtr, En: ClNullEventPtr> Command<'_, Ewl, En> {
    pub(crate) fn marker(self) -> Result<()> {
        if !self.queue.meets(&[since!(clEnqueueMarkerWithWaitList)])? {
            return self.with_calls_of_1_0(false);
        }
        // SAFETY: `submit` passes a live queue and events.
        unsafe { enqueue!(self.doing(Work::Marker), clEnqueueMarkerWithWaitList()) }
    }

    fn barrier(self) -> Result<()> {
        if !self.queue.meets(&[since!(clEnqueueBarrierWithWaitList)])? {
            return self.with_calls_of_1_0(true);
        }
        // SAFETY: `submit` passes a live queue and events.
        unsafe { enqueue!(self.doing(Work::Barrier), clEnqueueBarrierWithWaitList()) }
    }

    fn with_calls_of_1_0(self, barrier: bool) -> Result<()> {
        let work = if barrier { Work::Barrier } else { Work::Marker };
        // SAFETY: `submit` passes a live queue and events.
        self.doing(work).submit(|raw| unsafe {
            if raw.count > 0 {
                cl!(clEnqueueWaitForEvents(raw.queue, raw.count, raw.list))?;
            } else if barrier {
                cl!(clEnqueueBarrier(raw.queue))?;
            }
            if raw.event.is_null() { Ok(()) } else { cl!(clEnqueueMarker(raw.queue, raw.event)) }
        })
    }
}

/// Enqueues a command that completes after the listed events or, with none, after all earlier
/// commands of the queue. Before OpenCL 1.2, it also holds up later ones.
#[doc(alias = "clEnqueueMarkerWithWaitList")]
pub fn enqueue_marker_with_wait_list<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
    _device_version: Option<&OpenclVersion>,
) -> Result<()> {
    Command::new("clEnqueueMarkerWithWaitList", command_queue, wait_list, new_event).marker()
}

/// As [`enqueue_marker_with_wait_list`], and no later command of the queue starts before it ends.
#[doc(alias = "clEnqueueBarrierWithWaitList")]
pub fn enqueue_barrier_with_wait_list<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
    _device_version: Option<&OpenclVersion>,
) -> Result<()> {
    Command::new("clEnqueueBarrierWithWaitList", command_queue, wait_list, new_event).barrier()
}

/// An event that completes after all earlier commands of the queue. Deprecated by OpenCL 1.2.
#[doc(alias = "clEnqueueMarker")]
#[inline]
pub fn enqueue_marker(command_queue: &CommandQueue) -> Result<Event> {
    let mut event = Event::null();
    Command::new("clEnqueueMarker", command_queue, None::<()>, Some(&mut event))
        .with_calls_of_1_0(false)?;
    Ok(event)
}

/// Makes later commands of the queue wait for all earlier ones. Deprecated by OpenCL 1.2.
#[doc(alias = "clEnqueueBarrier")]
#[inline]
pub fn enqueue_barrier(command_queue: &CommandQueue) -> Result<()> {
    Command::new("clEnqueueBarrier", command_queue, None::<()>, None::<()>).with_calls_of_1_0(true)
}

/// Makes later commands of the queue wait for the events. From OpenCL 1.2 on it enqueues a barrier,
/// since some of those drivers end the process on the old call.
#[doc(alias = "clEnqueueWaitForEvents")]
pub fn enqueue_wait_for_events<Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    wait_list: Ewl,
) -> Result<()> {
    if wait_list.count() == 0 {
        return Ok(());
    }
    Command::new("clEnqueueWaitForEvents", command_queue, Some(wait_list), None::<()>).barrier()
}

/// Moves memory objects to the queue's device, or to the host, ahead of their use. It needs OpenCL
/// 1.2 or `cl_ext_migrate_memobject`.
#[doc(alias = "clEnqueueMigrateMemObjects")]
pub fn enqueue_migrate_mem_objects<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    mem_objects: &[Mem],
    flags: MemMigrationFlags,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
    _device_version: Option<&OpenclVersion>,
) -> Result<()> {
    let command = Command::new("clEnqueueMigrateMemObjects", command_queue, wait_list, new_event);
    if mem_objects.is_empty() {
        return command.skip();
    }
    let handles = mem_objects.iter().map(|mem| command.handle(mem)).collect::<Result<Vec<_>>>()?;
    let (count, list) = counted(&handles);
    let mode = match flags.contains(MemMigrationFlags::OBJECT_CONTENT_UNDEFINED) {
        true => Mode::Write,
        false => Mode::Read,
    };
    let accesses = Vec::from_iter(mem_objects.iter().map(|mem| mem.whole_access(mode)));
    let command = command.using(&accesses);
    let needs = [since!(clEnqueueMigrateMemObjects), Need::Extension("cl_ext_migrate_memobject")];
    command_queue.require(command.call, &needs)?;
    if !command_queue.meets(&needs[..1])? {
        // It has no flag for contents that needn't move, which is only a hint.
        let flags = flags.bits() & CL_MIGRATE_MEM_OBJECT_HOST_EXT;
        // SAFETY: the objects are live.
        return command.submit(|raw| unsafe {
            clEnqueueMigrateMemObjectEXT.call(command_queue, |f| {
                f(raw.queue, count, list, flags, raw.count, raw.list, raw.event)
            })
        });
    }
    // SAFETY: the objects are live.
    unsafe { enqueue!(command, clEnqueueMigrateMemObjects(count, list, flags.bits())) }
}
