//! The C calls on events and lists of them.

use std::ffi::c_void;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::driver::{Gate, cl, create};
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::layer::{self, Awaited};
use crate::handle::record::promise::suspects_of;
use crate::handle::{
    ClContextPtr, ClEventPtrRef, ClWaitListPtr, Event, SEVERAL_PLATFORMS, UNSET_USER_EVENTS,
    context_of, event_of, wait_for_all,
};
use crate::reactor::{callback, watch};
use crate::sys::{self, cl_event, cl_int};
use crate::tables::{CommandExecutionStatus, CommandType};

/// A C function that receives an event, its status and `user_data`.
pub type EventCallbackFn = extern "C" fn(cl_event, i32, *mut c_void);

impl Event {
    /// An event that the host completes with [`set_complete`](Self::set_complete).
    pub fn user<C: ClContextPtr>(context: C) -> Result<Event> {
        create_user_event(context)
    }

    /// Completes a user event.
    #[inline]
    pub fn set_complete(&self) -> Result<()> {
        set_user_event_status(self, CommandExecutionStatus::Complete)
    }

    /// The time between the command's start and end. Its queue must have profiling enabled.
    #[inline]
    pub fn duration(&self) -> Result<Duration> {
        let times = || match (self.start_ns()?, self.end_ns()?) {
            // That is rusticl's answer for a queue without profiling.
            (_, 0) => {
                Err(Error::api("clGetEventProfilingInfo", sys::CL_PROFILING_INFO_NOT_AVAILABLE))
            }
            times => Ok(times),
        };
        let (start_ns, end_ns) = times().detail(|| {
            "a duration needs a completed command of a queue with profiling enabled".to_owned()
        })?;
        self.ensure_real_time(end_ns)?;
        // A start of 0 is one that the driver didn't take.
        Ok(Duration::from_nanos(if start_ns == 0 { 0 } else { end_ns.saturating_sub(start_ns) }))
    }

    /// Fails if the driver has made up this time of the command's end.
    #[inline]
    pub(crate) fn ensure_real_time(&self, end_ns: u64) -> Result<()> {
        if end_ns == 3 && self.quirks()?.makes_up_times {
            return Err(Error::unsupported("timing a command", "a newer Mesa, such as 25"));
        }
        Ok(())
    }

    /// Runs `callback` on the helper thread once the command has ended, with its outcome.
    pub fn on_complete(&self, callback: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.on_status(CommandExecutionStatus::Complete, callback)
    }

    /// Runs `callback` on the helper thread once the command has reached `status`, or has failed.
    ///
    /// It runs exactly once, also on drivers that lose callbacks.
    #[doc(alias = "clSetEventCallback")]
    pub fn on_status(
        &self,
        status: CommandExecutionStatus,
        callback: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        let closure = |event: &Event, outcome: Result<()>| {
            callback(outcome.and_then(|()| suspects_of(std::slice::from_ref(event)).map(drop)));
        };
        watch::at(self.try_clone()?, status as cl_int, Box::new(closure))
    }

    /// Has the driver call a C function when the command has ended.
    ///
    /// # Safety
    /// As for [`set_event_callback`].
    #[inline]
    pub unsafe fn set_callback(
        &self,
        callback_receiver: EventCallbackFn,
        user_data_ptr: *mut c_void,
    ) -> Result<()> {
        let complete = CommandExecutionStatus::Complete;
        // SAFETY: the caller's contract.
        unsafe { set_event_callback(self, complete, Some(callback_receiver), user_data_ptr) }
    }
}

/// Creates an event that the host completes.
#[doc(alias = "clCreateUserEvent")]
pub fn create_user_event<C: ClContextPtr>(context: C) -> Result<Event> {
    let context = context_of(context)?;
    // SAFETY: the context is live.
    let event = unsafe { create!(clCreateUserEvent(context.as_ptr()) if context) }?;
    UNSET_USER_EVENTS.fetch_add(1, Ordering::Relaxed);
    // SAFETY: the new reference is handed over.
    Ok(unsafe { Event::from_raw_create_ptr(event) })
}

/// Completes a user event. No other status is valid.
#[doc(alias = "clSetUserEventStatus")]
pub fn set_user_event_status<'e, E: ClEventPtrRef<'e>>(
    event: &'e E,
    execution_status: CommandExecutionStatus,
) -> Result<()> {
    ensure!(
        execution_status == CommandExecutionStatus::Complete,
        "clSetUserEventStatus",
        "a user event can't be set to {execution_status:?}"
    );
    set_status(event_of(event), sys::CL_COMPLETE as cl_int)
}

/// Fails a user event with a negative `code`, and with it the commands that wait on it.
///
/// This looks like a way to cancel commands, but drivers differ:
///
/// | Case | What drivers do |
/// |---|---|
/// | A command that waits for one that waits for the failed event | Intel runs it |
/// | A later command of the same queue, with no wait list | PoCL fails it; the others run it |
/// | A command that waits for an event that has already failed | PoCL 3.1 never ends it, PoCL 7.1 runs it, the others skip it |
///
/// To cancel work, complete the event as usual, and have the kernel return early if a flag in a buffer is set.
///
/// # Safety
/// Drivers handle this badly: PoCL crashes on long chains of waiting commands, or ones that have no
/// event. The caller knows that the driver copes.
pub unsafe fn fail_user_event<'e, E: ClEventPtrRef<'e>>(event: &'e E, code: i32) -> Result<()> {
    ensure!(code < 0, "clSetUserEventStatus", "an error code is negative, unlike {code}");
    set_status(event_of(event), code)
}

#[inline]
fn set_status(event: &Event, status: cl_int) -> Result<()> {
    // This also stands in for the version gate, and not every driver checks it.
    let command = event.command_type()?;
    ensure!(command == CommandType::User, "clSetUserEventStatus", "a {command:?} is no user event");
    // SAFETY: the event is a live user event.
    let set = || unsafe { cl!(clSetUserEventStatus(event.as_ptr(), status)) };
    watch::ending(event.as_ptr(), &set)
        .detail(|| "a user event can be set only once".to_owned())?;
    layer::ended(std::slice::from_ref(event));
    // Other code may have created the event.
    let _ =
        UNSET_USER_EVENTS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1));
    Ok(())
}

/// Has the driver call a C function when the command reaches a status. Some drivers never do;
/// [`Event::on_status`] takes a closure and is reliable.
///
/// # Safety
/// The function can be called with `user_data` on any thread at any later time, and makes no
/// OpenCL call that blocks.
#[doc(alias = "clSetEventCallback")]
pub unsafe fn set_event_callback<'e, E: ClEventPtrRef<'e>>(
    event: &'e E,
    callback_trigger: CommandExecutionStatus,
    callback_receiver: Option<EventCallbackFn>,
    user_data: *mut c_void,
) -> Result<()> {
    const CALL: &str = "clSetEventCallback";
    let event = event_of(event);
    let Some(receiver) = callback_receiver else {
        return Err(Error::invalid(CALL, "there is no callback"));
    };
    // The program may just sleep until it is called.
    event.polled_status()?;
    // The program will learn of the end where no layer sees it.
    layer::ended(std::slice::from_ref(event));
    // The user's function is `extern "C"` and the driver's is `extern "system"`, hence the relay.
    let (address, data) = (event.checked_ptr()?.expose_provenance(), user_data.expose_provenance());
    let relay = callback::Registration::once(move |status| {
        let [event, data] = [address, data].map(std::ptr::with_exposed_provenance_mut);
        receiver(event, status.addr() as cl_int, data);
    });
    extern "system" fn reached(_: cl_event, status: cl_int, key: *mut c_void) {
        callback::run_once(key, std::ptr::without_provenance_mut(status as usize));
    }
    // SAFETY: the event is live, and the callback accepts any key.
    unsafe {
        cl!(clSetEventCallback(event.as_ptr(), callback_trigger as cl_int, Some(reached), relay.key()) if event)
    }?;
    std::mem::forget(relay);
    Ok(())
}

/// The command's status. A command that failed is an error.
pub fn event_status<'e, E: ClEventPtrRef<'e>>(event: &'e E) -> Result<CommandExecutionStatus> {
    let event = event_of(event);
    let status = event.execution_status()?;
    if status == CommandExecutionStatus::Complete {
        event.wait_for()?;
    }
    Ok(status)
}

/// As [`Event::is_complete`].
pub fn event_is_complete<'e, E: ClEventPtrRef<'e>>(event: &'e E) -> Result<bool> {
    event_of(event).is_complete()
}

/// As [`Event::wait_for`].
pub fn wait_for_event<'e, E: ClEventPtrRef<'e>>(event: &'e E) -> Result<()> {
    event_of(event).wait_for()
}

/// Blocks until the first `num_events` of the list have ended. One that failed is an error.
#[doc(alias = "clWaitForEvents")]
#[inline]
pub fn wait_for_events(num_events: u32, event_list: &dyn ClWaitListPtr) -> Result<()> {
    let events = event_list.events();
    let (wanted, has) = (num_events as usize, events.len());
    ensure!(wanted <= has, "clWaitForEvents", "{wanted} events were asked of a list of {has}");
    let events = &events[..wanted];
    layer::wait(Awaited::Events(events), true, &mut || {
        if SEVERAL_PLATFORMS.load(Ordering::Relaxed) {
            // Each goes to its own driver.
            return events.chunks(1).map(wait_for_all).fold(Ok(()), Result::and);
        }
        wait_for_all(events)
    })
}

/// Adds a driver reference, for C code that will release it.
///
/// # Safety
/// The reference is released at most once.
#[doc(alias = "clRetainEvent")]
pub unsafe fn retain_event<'e, E: ClEventPtrRef<'e>>(event: &'e E) -> Result<()> {
    // SAFETY: the event is live.
    unsafe { cl!(clRetainEvent(event_of(event).checked_ptr()?)) }
}

/// Gives up a driver reference.
///
/// # Safety
/// The caller owns a reference besides the one that the handle releases when dropped.
#[doc(alias = "clReleaseEvent")]
pub unsafe fn release_event<'e, E: ClEventPtrRef<'e>>(event: &'e E) -> Result<()> {
    // SAFETY: the caller's contract.
    unsafe { cl!(clReleaseEvent(event_of(event).checked_ptr()?)) }
}
