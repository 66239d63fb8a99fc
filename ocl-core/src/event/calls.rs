//! The C calls on events and lists of them.

use std::ffi::c_void;
use std::sync::atomic::Ordering;

use super::{Event, EventCallbackFn};
use crate::context::SEVERAL_PLATFORMS;
use crate::error::{Detail, ensure};
use crate::ffi::{self, cl, cl_event, cl_int, cl_uint, create};
use crate::future::watch;
use crate::handle::{context_of, counted, event_of};
use crate::{
    ClContextPtr, ClEventPtrRef, ClWaitListPtr, CommandExecutionStatus, CommandType, Error, Result,
};

/// Creates an event that the host completes.
#[doc(alias = "clCreateUserEvent")]
pub fn create_user_event<C: ClContextPtr>(context: C) -> Result<Event> {
    let context = context_of(context)?;
    // SAFETY: the context is live.
    unsafe { create!(clCreateUserEvent(context.as_ptr()) if context) }.map(Event)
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
    set_status(event_of(event), ffi::CL_COMPLETE as cl_int)
}

/// Fails a user event with a negative `code`, and with it the commands that wait on it.
///
/// # Safety
/// Drivers handle this badly: PoCL crashes on long chains of waiting commands, or ones that have no
/// event. The caller knows that the driver copes.
pub unsafe fn fail_user_event<'e, E: ClEventPtrRef<'e>>(event: &'e E, code: i32) -> Result<()> {
    ensure!(code < 0, "clSetUserEventStatus", "an error code is negative, unlike {code}");
    set_status(event_of(event), code)
}

fn set_status(event: &Event, status: cl_int) -> Result<()> {
    // This also stands in for the version gate, and not every driver checks it.
    let command = event.command_type()?;
    ensure!(command == CommandType::User, "clSetUserEventStatus", "a {command:?} is no user event");
    // SAFETY: the event is a live user event.
    unsafe { cl!(clSetUserEventStatus(event.0, status)) }
        .detail(|| "a user event can be set only once".to_owned())?;
    // This is sooner than a poll, and surer than a callback.
    watch::signal(event.0);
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
    // The user's function is `extern "C"` and the driver's is `extern "system"`, hence the relay.
    let (address, data) = (event.checked_ptr()?.expose_provenance(), user_data.expose_provenance());
    let relay = crate::callback::Registration::once(move |status| {
        let [event, data] = [address, data].map(std::ptr::with_exposed_provenance_mut);
        receiver(event, status.addr() as cl_int, data);
    });
    extern "system" fn reached(_: cl_event, status: cl_int, key: *mut c_void) {
        crate::callback::run_once(key, std::ptr::without_provenance_mut(status as usize));
    }
    // SAFETY: the event is live, and the callback accepts any key.
    unsafe {
        cl!(clSetEventCallback(event.0, callback_trigger as cl_int, Some(reached), relay.key()) if event)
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
pub fn wait_for_events(num_events: u32, event_list: &dyn ClWaitListPtr) -> Result<()> {
    let events = event_list.events();
    let (wanted, has) = (num_events as usize, events.len());
    ensure!(wanted <= has, "clWaitForEvents", "{wanted} events were asked of a list of {has}");
    if SEVERAL_PLATFORMS.load(Ordering::Relaxed) {
        // Each goes to its own driver.
        let outcomes = events[..wanted].chunks(1).map(wait);
        return outcomes.fold(Ok(()), Result::and);
    }
    wait(&events[..wanted])
}

pub(super) fn wait(events: &[Event]) -> Result<()> {
    with_handles(events, |count, list| match count {
        0 => Ok(()),
        // SAFETY: the events are live.
        _ => unsafe { cl!(clWaitForEvents(count, list)) },
    })
}

/// Calls `with` on the count and address of the events that aren't empty.
#[inline]
pub(crate) fn with_handles<R>(
    events: &[Event],
    with: impl FnOnce(cl_uint, *const cl_event) -> R,
) -> R {
    let kept: Vec<cl_event>;
    let (count, list) = if events.iter().all(Event::is_valid) {
        let (count, list) = counted(events);
        (count, list.cast())
    } else {
        kept = events.iter().filter(|event| event.is_valid()).map(Event::as_ptr).collect();
        counted(&kept)
    };
    with(count, list)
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
