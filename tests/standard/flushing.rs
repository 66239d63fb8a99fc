//! No way of waiting or polling hangs because nobody flushed. rusticl starts nothing until a flush.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use futures::executor::block_on;
use ocl::enums::{CommandExecutionStatus, EventInfo, EventInfoResult};
use ocl::{Buffer, Event, EventList, Queue, Result, core};

use crate::common::platform_is;

type Wait = fn(&Queue, &Buffer<i32>, Event) -> Result<()>;

fn poll(mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    while !is_done()? {
        thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

const WAYS: &[(&str, Wait)] = &[
    ("wait_for", |_, _, event| Ok(event.wait_for()?)),
    ("wait", |_, _, event| event.wait()),
    ("await", |_, _, event| block_on(event)),
    ("finish", |queue, _, _| queue.finish()),
    ("a blocking read", |queue, buffer, _| buffer.read(&mut [0][..]).queue(queue).enq()),
    ("a list's wait_for", |_, _, event| EventList::from(event).wait_for()),
    ("is_complete", |_, _, event| poll(|| Ok(event.is_complete()?))),
    ("event_status", |_, _, event| {
        poll(|| Ok(core::event_status(event.as_core())? == CommandExecutionStatus::Complete))
    }),
    ("info", |_, _, event| {
        poll(|| {
            let status = core::get_event_info(event.as_core(), EventInfo::CommandExecutionStatus)?;
            Ok(matches!(
                status,
                EventInfoResult::CommandExecutionStatus(CommandExecutionStatus::Complete)
            ))
        })
    }),
    ("clear_completed", |_, _, event| {
        let mut list = EventList::from(event);
        poll(|| list.clear_completed().map(|()| list.is_empty()))
    }),
    ("a C callback", |_, _, event| {
        static CALLED: AtomicBool = AtomicBool::new(false);
        extern "C" fn note(_: ocl::ffi::cl_event, _: i32, _: *mut c_void) {
            CALLED.store(true, SeqCst);
        }
        // SAFETY: the function uses no data, and makes no OpenCL call.
        unsafe { event.as_core().set_callback(note, std::ptr::null_mut()) }?;
        poll(|| Ok(CALLED.swap(false, SeqCst)))
    }),
];

/// Waits in every way for the last of a chain of commands, each on a queue of its own.
fn wait_in_every_way(queues: usize) -> Result<()> {
    let context = crate::queue().context();
    for (value, &(name, wait)) in (1..).zip(WAYS) {
        let chain = (0..queues).map(|_| Queue::builder().context(&context).build());
        let chain = chain.collect::<Result<Vec<_>>>()?;
        let (buffer, mut last) = (Buffer::from_slice(&chain[0], &[0])?, Event::empty());
        buffer.cmd().fill(value, None).enew(&mut last).enq()?;
        for queue in &chain[1..] {
            last = queue.enqueue_marker(Some(&last))?;
        }
        let ((sender, ended), queue, copy) =
            (mpsc::channel(), chain[queues - 1].clone(), buffer.clone());
        thread::spawn(move || sender.send(wait(&queue, &copy, last)));
        ended.recv_timeout(Duration::from_secs(60)).unwrap_or_else(|_| panic!("{name} hangs"))?;
        assert_eq!(buffer.to_vec()?, [value], "{name}");
    }
    Ok(())
}

#[test]
fn a_command_of_an_unflushed_queue_ends() -> Result<()> {
    need!(!platform_is("oclgrind"), "a driver that doesn't lose callbacks");
    wait_in_every_way(1)
}

#[test]
fn a_command_that_waits_on_unflushed_queues_ends() -> Result<()> {
    need!(!platform_is("oclgrind"), "a driver that doesn't lose callbacks");
    wait_in_every_way(3)
}

/// Oclgrind's flush would never return here.
#[test]
fn a_command_behind_a_user_event_can_be_polled_and_waited_on() -> Result<()> {
    let first = crate::queue();
    let second = Queue::builder().context(&first.context()).build()?;
    let gate = Event::user(&first)?;
    let held = first.enqueue_marker(Some(&gate))?;
    let dependent = second.enqueue_marker(Some(&held))?;
    assert!(!held.is_complete()? && !dependent.is_complete()?);
    gate.set_complete()?;
    Ok(dependent.wait_for()?)
}

#[test]
fn a_failed_user_event_is_an_error_from_every_way_of_waiting() -> Result<()> {
    let queue = crate::queue();
    let (buffer, failed) = (Buffer::from_slice(&queue, &[0])?, Event::user(&queue)?);
    // SAFETY: no command waits on it.
    unsafe { core::fail_user_event(failed.as_core(), -5) }?;
    let of_the_queue = ["finish", "a blocking read", "a C callback"];
    for (name, wait) in WAYS.iter().filter(|way| !of_the_queue.contains(&way.0)) {
        assert!(wait(&queue, &buffer, failed.clone()).is_err(), "{name}");
    }
    assert!(core::wait_for_event(failed.as_core()).is_err());
    assert!(buffer.read(&mut [0][..]).ewait(&failed).enq().is_err());
    Ok(())
}

#[test]
fn a_queue_can_be_dropped_before_its_commands_run() -> Result<()> {
    let queue = crate::queue();
    let pooled = ocl::memory::Pool::new(&queue)?.buffer::<i32>(4)?;
    let properties =
        queue.device().queue_properties()? & ocl::flags::QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    for value in 0..50 {
        let (gate, mut filled) = (Event::user(&queue)?, Event::empty());
        let other = Queue::new(&queue.context(), queue.device(), Some(properties))?;
        pooled.cmd().fill(value, None).queue(&other).ewait(&gate).enew(&mut filled).enq()?;
        drop(other);
        gate.set_complete()?;
        filled.wait()?;
        assert_eq!(pooled.to_vec()?, [value; 4]);
    }
    Ok(())
}
