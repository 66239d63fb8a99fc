//! The handle of a command queue.

use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::layer::{self, Enqueuing, Work};
use super::{
    Attachment, Attachments, BareQueue, ClContextPtr, Context, Event, Raw, Tail, Ticket, Timeline,
    UNSET_USER_EVENTS, counted_handle,
};
use crate::driver::{Abilities, DeviceId, Gate, PropertyList, ask, cl, since};
use crate::error::{Result, ensure};
use crate::sys::{self, cl_context, remember};
use crate::tables::CommandQueueProperties;

counted_handle! {
    /// A command queue. Clones share it. See [an example](crate).
    pub struct CommandQueue(cl_command_queue, QueueState);
    retain_command_queue = clRetainCommandQueue;
    release_command_queue = clReleaseCommandQueue;
    finally leave_tail;
}

#[derive(Default)]
pub(crate) struct QueueState {
    place: OnceLock<Place>,
    timeline: Arc<Timeline>,
    /// Follows the commands that are still running when the last handle goes.
    pub follower: OnceLock<Attachment>,
    attachments: Attachments,
}

impl QueueState {
    /// The queue's commands run on without a handle. This leaves their end to whoever must outlast them.
    ///
    /// # Safety
    /// This is the state of `queue`, to which the caller hands over a reference.
    unsafe fn leave_tail(&self, queue: sys::cl_command_queue) {
        // SAFETY: the caller's contract.
        let (queue, timeline) = (unsafe { BareQueue::adopt(queue) }, &self.timeline);
        let place = self.place.get().filter(|place| !place.on_device);
        place.inspect(|place| _ = place.context.0.state.queue_count.fetch_sub(1, Relaxed));
        // Besides this state and the follower, only records hold the timeline.
        let is_recorded =
            Arc::strong_count(timeline) > 1 + usize::from(self.follower.get().is_some());
        let place = place.filter(|_| timeline.needs_tail(is_recorded));
        let tail = place.map(|place| {
            // SAFETY: it is a live host queue.
            let marker = unsafe { place.marker(queue.as_ptr()) }.ok();
            // Releasing the queue would have flushed it.
            let is_going = place.flush_may_hang() || queue.flush().is_ok();
            Arc::new(Tail { marker: marker.filter(|_| is_going), queue })
        });
        timeline.close(tail);
    }
}

/// Where a queue's commands run.
pub(crate) struct Place {
    pub context: Context,
    pub device: DeviceId,
    pub abilities: &'static Abilities,
    /// Only kernels can enqueue on it.
    pub on_device: bool,
    pub is_in_order: bool,
    /// The properties that this crate created the queue with.
    pub requested: PropertyList<sys::cl_queue_properties>,
    /// Whether it profiles only for a layer. The program isn't told, so that it acts as without.
    pub hides_profiling: AtomicBool,
}

impl Place {
    pub fn new(context: Context, device: DeviceId, flags: CommandQueueProperties) -> Result<Place> {
        layer::start()?;
        let on_device = flags.contains(CommandQueueProperties::ON_DEVICE);
        Ok(Place {
            context,
            device,
            abilities: Abilities::of_device(device)?,
            on_device,
            is_in_order: !flags.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE),
            requested: PropertyList::default(),
            hides_profiling: AtomicBool::new(false),
        })
    }

    fn flush_may_hang(&self) -> bool {
        self.abilities.quirks.blocks_in_flush && UNSET_USER_EVENTS.load(Relaxed) > 0
    }

    /// # Safety
    /// `queue` is a live host queue of this place.
    unsafe fn marker(&self, queue: sys::cl_command_queue) -> Result<Event> {
        let mut marker = ptr::null_mut();
        let raw = Raw { queue, block: 0, count: 0, list: ptr::null(), event: &mut marker };
        // SAFETY: the caller's contract, and the marker's reference is handed over.
        unsafe { self.enqueue_marker(raw).map(|()| Event::from_raw_create_ptr(marker)) }
    }

    /// Before OpenCL 1.2, a marker takes no wait list, and follows all commands of its queue.
    ///
    /// # Safety
    /// `raw` is valid, is for a host queue of this place, and asks for an event.
    unsafe fn enqueue_marker(&self, Raw { queue, count, list, event, .. }: Raw) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe {
            match self.abilities.meets(since!(clEnqueueMarkerWithWaitList))? {
                true => cl!(clEnqueueMarkerWithWaitList(queue, count, list, event)),
                false => cl!(clEnqueueMarker(queue, event)),
            }
        }
    }
}

impl CommandQueue {
    /// The C handle of the queue's context, valid while `self` lives.
    #[inline]
    pub fn context_ptr(&self) -> Result<cl_context> {
        Ok(self.place()?.context.as_ptr())
    }

    /// The queue's context and device, with no driver call.
    #[inline]
    pub fn context_and_device(&self) -> Result<(&Context, DeviceId)> {
        self.place().map(|place| (&place.context, place.device))
    }

    #[inline]
    pub(crate) fn place(&self) -> Result<&Place> {
        remember(&self.0.state.place, || {
            let queue = self.as_ptr();
            let context = ask!(clGetCommandQueueInfo(queue), CL_QUEUE_CONTEXT).handle()?;
            let device = ask!(clGetCommandQueueInfo(queue), CL_QUEUE_DEVICE).handle()?;
            let flags = ask!(clGetCommandQueueInfo(queue), CL_QUEUE_PROPERTIES).bits()?;
            // SAFETY: they are the queue's context and device, which it keeps alive.
            let (context, device) =
                unsafe { (Context::retained(context)?, DeviceId::from_raw(device)) };
            let place =
                Place::new(context, device, CommandQueueProperties::from_bits_retain(flags))?;
            Ok(self.join(place))
        })
    }

    #[inline]
    pub(crate) fn timeline(&self) -> &Arc<Timeline> {
        &self.0.state.timeline
    }

    /// Whether it is the only queue of its context.
    #[inline]
    pub(crate) fn is_lone(&self) -> Result<bool> {
        Ok(self.place()?.context.0.state.queue_count.load(Relaxed) <= 1)
    }

    pub(crate) fn attachments(&self) -> &Attachments {
        &self.0.state.attachments
    }

    fn join(&self, place: Place) -> Place {
        if !place.on_device {
            self.timeline().attach(self, place.is_in_order);
            place.context.add_queue(self);
        }
        place
    }

    /// The C handle, if the host may enqueue on it.
    #[inline]
    pub(crate) fn host_ptr(&self, call: &'static str) -> Result<sys::cl_command_queue> {
        ensure!(!self.place()?.on_device, call, "only kernels can use an on-device queue");
        Ok(self.0.ptr)
    }

    /// Records where a queue that this crate has just created runs its commands.
    pub(crate) fn introduce(&self, place: Place) {
        self.0.state.place.get_or_init(|| self.join(place));
    }

    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { cl!(clFlush(self.host_ptr("clFlush")?)) }
    }

    /// Flushes on behalf of someone who waits for a command of this queue, and must not be blocked.
    pub(crate) fn nudge(&self) -> Result<()> {
        if self.place()?.flush_may_hang() {
            return Ok(());
        }
        self.flush()
    }

    pub(crate) fn finish(&self) -> Result<()> {
        let queue = self.host_ptr("clFinish")?;
        let mut finish = || {
            if self.quirks()?.finishes_early {
                // A command that failed is no failure of `clFinish`.
                let _ = self.uncounted_marker()?.settle();
            }
            // SAFETY: the queue is live.
            unsafe { cl!(clFinish(queue)) }
        };
        let last = self.timeline().last();
        layer::finish(self, &mut finish).map(|()| self.timeline().pass(last))
    }

    /// An event that completes after the commands that are in the queue now.
    pub(crate) fn marker(&self) -> Result<Event> {
        self.counted_marker(&[]).map(|(_, event)| event)
    }

    /// A marker that follows these commands of the queue or, without any, all.
    pub(crate) fn counted_marker(&self, waits: &[Event]) -> Result<(Ticket, Event)> {
        let (place, call) = (self.place()?, "clEnqueueMarkerWithWaitList");
        self.host_ptr("a marker")?;
        // SAFETY: `issue` passes a live queue and events.
        Enqueuing::own(call, self, Work::Marker)
            .issue(waits, true, &mut |raw| unsafe { place.enqueue_marker(raw) })
    }

    /// As [`marker`](Self::marker), but neither the queue's count nor a layer learns of it.
    pub(crate) fn uncounted_marker(&self) -> Result<Event> {
        // SAFETY: the queue is live.
        unsafe { self.place()?.marker(self.host_ptr("a marker")?) }
    }

    /// See [`Place::hides_profiling`].
    #[inline]
    pub(crate) fn hides_profiling(&self) -> bool {
        matches!(self.0.state.place.get(), Some(place) if place.hides_profiling.load(Relaxed))
    }

    pub(crate) fn is_on_device(&self) -> Result<bool> {
        Ok(self.place()?.on_device)
    }
}

impl AsRef<CommandQueue> for CommandQueue {
    fn as_ref(&self) -> &CommandQueue {
        self
    }
}

// SAFETY: the queue holds a handle to its context.
unsafe impl ClContextPtr for &CommandQueue {
    fn as_ptr(&self) -> cl_context {
        self.context_ptr().unwrap_or(ptr::null_mut())
    }
}

impl Gate for CommandQueue {
    #[inline]
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        with(&[self.place()?.abilities])
    }
}
