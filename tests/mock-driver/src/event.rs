//! Events.

use crate::context::Context;
use crate::control::FailedEvents;
use crate::habits::Flushing;
use crate::prelude::*;
use crate::queue::Queue;

type EventNotify = extern "system" fn(Handle, Code, Address);

pub(crate) struct Event {
    kind: u32,
    /// Null for a user event.
    pub queue: Handle,
    pub status: Code,
    queued_at: u64,
    /// Each with the status that it waits for.
    listeners: Vec<(Code, EventNotify, Address)>,
}
object!(Event, "event", INVALID_EVENT);

impl Event {
    pub fn new(kind: u32, queue: Handle, status: Code, queued_at: u64) -> Event {
        Event { kind, queue, status, queued_at, listeners: Vec::new() }
    }
}

impl Locked {
    /// Gives a live event its final status, and tells its listeners.
    pub fn settle(&mut self, handle: Handle, status: Code) {
        let event = self.get::<Event>(handle).unwrap();
        event.status = status;
        for (awaited, notify, user_data) in std::mem::take(&mut event.listeners) {
            let reported = match self.failed_events {
                _ if status == COMPLETE => awaited,
                FailedEvents::CallBackWithError | FailedEvents::ReadAsComplete => status,
                FailedEvents::CallBackWithSuccess => COMPLETE,
                FailedEvents::NeverCallBack => continue,
            };
            self.call_back(move || notify(handle, reported, user_data));
        }
        self.announce_progress();
    }
}

entry_points! {
    since 1, 0 {
        status fn clWaitForEvents(cl, num_events: u32, events: In<Handle>) {
            require(num_events > 0, INVALID_VALUE)?;
            let events = cl.list::<Event>("events", events, num_events)?;
            let context = cl.context_of(events[0]);
            require(events.iter().all(|&it| cl.context_of(it) == context), INVALID_CONTEXT)?;
            cl.wait(&events);
            events.iter().try_for_each(|&event| {
                let status = cl.get::<Event>(event)?.status;
                require(status == COMPLETE, EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
            })
        }

        info fn clGetEventInfo(cl, event: Handle, param: u32) {
            let queue = cl.get::<Event>(event)?.queue;
            let asking = [Flushing::WhenAsked, Flushing::WhenAskedOrAwaited];
            if param == EVENT_COMMAND_EXECUTION_STATUS && asking.contains(&cl.flushing(queue)) {
                cl.flush(queue);
            }
            let &mut Event { kind, status, .. } = cl.get(event)?;
            let conceals = cl.failed_events == FailedEvents::ReadAsComplete && kind != COMMAND_USER;
            Ok(match param {
                EVENT_COMMAND_QUEUE => queue.into(),
                EVENT_COMMAND_TYPE => kind.into(),
                EVENT_REFERENCE_COUNT => cl.references(event),
                EVENT_COMMAND_EXECUTION_STATUS if conceals => status.max(COMPLETE).into(),
                EVENT_COMMAND_EXECUTION_STATUS => status.into(),
                EVENT_CONTEXT if cl.version_of(event) >= (1, 1) => cl.context_of(event).into(),
                _ => return Err(INVALID_VALUE),
            })
        }

        info fn clGetEventProfilingInfo(cl, event: Handle, param: u32) {
            let &mut Event { queue, status, queued_at, .. } = cl.get(event)?;
            let flags = cl.peek::<Queue>(queue).map_or(0, |queue| queue.flags);
            let profiled = flags & QUEUE_PROFILING_ENABLE != 0 && status == COMPLETE;
            require(profiled, PROFILING_INFO_NOT_AVAILABLE)?;
            let known = PROFILING_COMMAND_QUEUED..=PROFILING_COMMAND_COMPLETE;
            require(known.contains(&param), INVALID_VALUE)?;
            Ok((queued_at + 100 * u64::from(param - known.start())).into())
        }

        status fn clRetainEvent(cl, event: Handle) {
            cl.retain::<Event>(event)
        }

        status fn clReleaseEvent(cl, event: Handle) {
            cl.release::<Event>(event)
        }
    }

    since 1, 1 {
        create fn clCreateUserEvent(cl, context: Handle) {
            cl.get::<Context>(context)?;
            Ok(cl.create(Event::new(COMMAND_USER, Handle::NULL, SUBMITTED, 0), &[context]))
        }

        status fn clSetUserEventStatus(cl, event: Handle, status: Code) {
            let found = cl.get::<Event>(event)?;
            require(found.kind == COMMAND_USER, INVALID_EVENT)?;
            require(status <= COMPLETE, INVALID_VALUE)?;
            require(found.status == SUBMITTED, INVALID_OPERATION)?;
            cl.settle(event, status);
            cl.advance();
            Ok(())
        }

        status fn clSetEventCallback(
            cl, event: Handle, awaited: Code, notify: Option<EventNotify>, user_data: Address,
        ) {
            require((COMPLETE..=SUBMITTED).contains(&awaited), INVALID_VALUE)?;
            let Event { status, listeners, .. } = cl.get(event)?;
            listeners.push((awaited, notify.ok_or(INVALID_VALUE)?, user_data));
            if let status @ ..=COMPLETE = *status {
                cl.settle(event, status);
            }
            Ok(())
        }
    }
}
