//! How far an event's command has got, and waiting for its end.
//!
//! A driver may hold a queue's commands back until the queue is flushed. So whatever polls an event
//! or makes another queue depend on it also flushes the event's queue.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{ptr, slice, thread};

use super::layer::{self, Awaited};
use super::{CommandQueue, Context, Event, InContext, Object, two_contexts, with_handles};
use crate::driver::{Plain, cl};
use crate::error::{Error, Result};
use crate::sys::{self, cl_context, cl_int};

const QUEUED: cl_int = sys::CL_QUEUED as cl_int;

/// How many user events have been created, and neither completed nor failed.
pub(crate) static UNSET_USER_EVENTS: AtomicUsize = AtomicUsize::new(0);

/// Whether a command has been able to wait for other code, through its event or a semaphore.
pub(crate) static WAITS_FOR_OUTSIDERS: AtomicBool = AtomicBool::new(false);

/// Whether a command with a wait list could be held up until the host does something.
#[inline]
pub(crate) fn commands_may_stall() -> bool {
    UNSET_USER_EVENTS.load(Relaxed) > 0 || WAITS_FOR_OUTSIDERS.load(Relaxed)
}

impl Event {
    /// Whether the command has completed. A command that failed is an error.
    ///
    /// It sends a command that is still queued to the device, so polling it always comes to an end.
    pub fn is_complete(&self) -> Result<bool> {
        Ok(self.peek().map(|outcome| self.polled(outcome)).transpose()?.is_some())
    }

    /// As [`outcome`](Self::outcome), and gets the command going.
    pub(crate) fn peek(&self) -> Option<Result<()>> {
        self.outcome_at(self.polled_status())
    }

    /// What the program is told when its poll has found this `outcome`.
    #[inline]
    pub(crate) fn polled(&self, outcome: Result<()>) -> Result<()> {
        outcome?;
        layer::wait(Awaited::Events(slice::from_ref(self)), false, &mut || Ok(()))
    }

    /// Blocks until the command has ended. A command that failed is an error.
    pub fn wait_for(&self) -> Result<()> {
        layer::wait(Awaited::Events(slice::from_ref(self)), true, &mut || self.wait_unshown())
    }

    /// As [`wait_for`](Self::wait_for), for the library's own waits, which take no layer's errors.
    pub(crate) fn wait_unshown(&self) -> Result<()> {
        self.checked_ptr()?;
        wait_for_all(slice::from_ref(self))
    }

    /// A layer's own wait, from which no layer learns anything.
    pub(crate) fn wait_unseen(&self) -> Result<()> {
        self.flush_dependencies()?;
        // SAFETY: the event is live.
        unsafe { cl!(clWaitForEvents(1, &self.checked_ptr()?)) }
    }

    /// The address of the event's queue, which may be gone. It is 0 for a user event.
    pub(crate) fn queue_address(&self) -> Result<usize> {
        self.word(sys::CL_EVENT_COMMAND_QUEUE, 0)
    }

    /// The program has asked about the event, and so may know that it has ended.
    #[inline]
    pub(crate) fn was_asked_about(&self) {
        if layer::are_on() && matches!(self.status_code(), Ok(..=0)) {
            layer::ended(slice::from_ref(self));
        }
    }

    /// The execution status as a number: positive until the command ends, negative if it failed.
    pub(crate) fn status_code(&self) -> Result<cl_int> {
        // A driver that writes nothing leaves a status that is neither pending nor complete.
        self.word(sys::CL_EVENT_COMMAND_EXECUTION_STATUS, sys::CL_INVALID_EVENT)
    }

    /// As [`status_code`](Self::status_code), for a caller that may do nothing else to get the
    /// command going.
    pub(crate) fn polled_status(&self) -> Result<cl_int> {
        let status = self.status_code()?;
        if status == QUEUED {
            self.live_queue()?.map_or(Ok(()), |queue| queue.nudge())?;
        }
        Ok(status)
    }

    /// Shares another library's event, and flushes its queue. Later waits couldn't, since they
    /// reach only the queues that have a handle here.
    ///
    /// # Safety
    /// `ptr` is null or a live event. Unless its command has ended, its queue is live too.
    #[inline]
    pub(crate) unsafe fn foreign(ptr: sys::cl_event) -> Result<Event> {
        // SAFETY: the caller's contract.
        let event = unsafe { Event::from_raw_copied_ptr(ptr) }?;
        super::expect_foreign_events();
        WAITS_FOR_OUTSIDERS.store(true, Relaxed);
        let queue: sys::cl_command_queue =
            event.word(sys::CL_EVENT_COMMAND_QUEUE, ptr::null_mut())?;
        if event.status_code()? == QUEUED && !queue.is_null() {
            // SAFETY: the command hasn't ended, so by the caller's contract its queue is live.
            unsafe { CommandQueue::retained(queue) }?.nudge()?;
        }
        Ok(event)
    }

    /// A number or an address as the driver gives it, over `blank`.
    fn word<T: Plain>(&self, name: sys::cl_event_info, mut blank: T) -> Result<T> {
        let (event, value) = (self.checked_ptr()?, (&raw mut blank).cast());
        // SAFETY: `value` has room for the size given, and any bytes are a `T`.
        unsafe { cl!(clGetEventInfo(event, name, size_of::<T>(), value, ptr::null_mut())) }?;
        Ok(blank)
    }

    /// How the command ended, or `None` if it hasn't. Never blocks.
    pub(crate) fn outcome(&self) -> Option<Result<()>> {
        self.outcome_at(self.status_code())
    }

    fn outcome_at(&self, status: Result<cl_int>) -> Option<Result<()>> {
        match status {
            Ok(1..) => None,
            // Some drivers report a failed command as complete. Only a wait tells the truth, and
            // only a wait makes the command's writes visible.
            Ok(0) => Some(wait_in_driver(slice::from_ref(self))),
            Ok(code) => Some(Err(Error::command_failed(code))),
            Err(error) => Some(Err(error)),
        }
    }

    /// As [`wait_for`](Self::wait_for), but if the wait itself fails, it waits by polling. If that
    /// fails too, the command may still be running: see [`has_ended`](Self::has_ended).
    pub(crate) fn settle(&self) -> Result<()> {
        let outcome = self.wait_unshown();
        if !tells_the_end(&outcome) {
            self.poll_to_the_end();
        }
        outcome
    }

    /// Whether the driver confirms that it has let go of the command's host memory. For use after an
    /// error, which may be that of a wait or a query and not of the command.
    pub(crate) fn has_ended(&self) -> bool {
        if tells_the_end(&wait_in_driver(slice::from_ref(self))) {
            return true;
        }
        self.poll_to_the_end();
        matches!(self.status_code(), Ok(..=0))
    }

    fn poll_to_the_end(&self) {
        while matches!(self.status_code(), Ok(1..)) {
            let _ = self.polled_status();
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// The event's queue, if it has one and that still has a handle. Releasing a queue flushes it.
    fn live_queue(&self) -> Result<Option<CommandQueue>> {
        let queue = self.word(sys::CL_EVENT_COMMAND_QUEUE, ptr::null_mut())?;
        Ok(Object::live(queue).map(CommandQueue))
    }

    /// The address of the event's context, which may be gone. OpenCL 1.0 can't tell it.
    fn context_id(&self) -> Result<Option<cl_context>> {
        match self.word(sys::CL_EVENT_CONTEXT, ptr::null_mut()) {
            Err(error) if error.api_code() == Some(sys::CL_INVALID_VALUE) => Ok(None),
            context => context.map(Some),
        }
    }

    /// The event's context, if it still has a handle; if not, neither has any of its queues. This
    /// retains nothing, which Intel refuses for a context that the program has released.
    pub(crate) fn live_context(&self) -> Result<Option<Context>> {
        match self.context_id()? {
            Some(context) => Ok(Object::live(context).map(Context)),
            None => self.live_queue()?.map(|queue| Ok(queue.place()?.context.clone())).transpose(),
        }
    }

    /// Readies the event for a command of `waiter` to wait on: it must be of the same context, and
    /// its own queue must have been flushed.
    pub(crate) fn prepare_for(&self, call: &'static str, waiter: &CommandQueue) -> Result<()> {
        let queue = self.word(sys::CL_EVENT_COMMAND_QUEUE, ptr::null_mut())?;
        if queue == waiter.as_ptr() {
            return Ok(());
        }
        let ours = waiter.context_id()?;
        match Object::live(queue).map(CommandQueue) {
            Some(queue) if queue.context_id()? == ours => queue.nudge(),
            _ if self.context_id()? == Some(ours) => Ok(()),
            _ => match self.live_context()? {
                Some(theirs) => waiter.ensure_same_context(call, &theirs),
                None if self.context_id()?.is_some() => two_contexts(call),
                None => Ok(()),
            },
        }
    }

    /// Blocks until the command has ended, with the result that awaiting would give. Unlike
    /// [`wait_for`](Self::wait_for), it first flushes every queue of the context, and it goes on
    /// waiting if only the driver's wait fails.
    pub fn wait(&self) -> Result<()> {
        layer::wait(Awaited::Events(slice::from_ref(self)), true, &mut || {
            let flushed = self.flush_dependencies();
            self.settle().and(flushed)
        })
    }

    pub(crate) fn flush_dependencies(&self) -> Result<()> {
        self.live_context()?.map_or(Ok(()), |context| context.flush_queues())
    }
}

fn tells_the_end(wait: &Result<()>) -> bool {
    let command_failed = Some(sys::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    wait.as_ref().err().is_none_or(|error| error.api_code() == command_failed)
}

/// Blocks until the events have ended. One that failed is an error.
pub(crate) fn wait_for_all(events: &[Event]) -> Result<()> {
    wait_in_driver(events)?;
    // NVIDIA's wait succeeds for a user event that has failed.
    for event in events.iter().filter(|event| event.is_valid()) {
        if let code @ ..0 = event.status_code()? {
            return Err(Error::command_failed(code));
        }
    }
    Ok(())
}

fn wait_in_driver(events: &[Event]) -> Result<()> {
    let outcome = with_handles(events, |count, list| match count {
        0 => Ok(()),
        // SAFETY: the events are live.
        _ => unsafe { cl!(clWaitForEvents(count, list)) },
    });
    if tells_the_end(&outcome) {
        layer::ended(events);
    }
    outcome
}
