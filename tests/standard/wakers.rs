//! Where tasks are woken and dropped, and how often.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Context, Wake, Waker};
use std::thread;
use std::time::Duration;

use ocl::r#async::Transfer;
use ocl::{Buffer, Event, Result};

use crate::common::platform_is;

#[derive(Default)]
struct Alarm(AtomicBool);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.store(true, SeqCst);
    }
}

/// Polls a pending future for as long as it is woken, and counts the polls.
fn poll_while_woken(future: &mut (impl Future + Unpin), alarm: &Arc<Alarm>) -> usize {
    let (waker, mut polls) = (Waker::from(alarm.clone()), 0);
    while alarm.0.swap(false, SeqCst) {
        assert!(Pin::new(&mut *future).poll(&mut Context::from_waker(&waker)).is_pending());
        polls += 1;
    }
    polls
}

#[test]
fn cancelling_tasks_one_by_one_costs_polls_in_proportion() -> Result<()> {
    const TASKS: usize = 1000;
    let queue = crate::queue();
    let gate = Event::user(&queue)?;
    let mut tasks =
        Vec::from_iter((0..TASKS).map(|_| (gate.clone(), Arc::new(Alarm(true.into())))));
    let run = |tasks: &mut Vec<(Event, Arc<Alarm>)>| -> usize {
        tasks.iter_mut().map(|(event, alarm)| poll_while_woken(event, alarm)).sum()
    };
    run(&mut tasks);
    let (mut polls, mut alarms) = (0, Vec::new());
    while let Some((event, alarm)) = tasks.pop() {
        drop(event);
        alarms.push(alarm);
        polls += run(&mut tasks);
    }
    assert!(polls <= 2 * TASKS, "{polls} polls");
    assert!(alarms.iter().all(|alarm| Arc::strong_count(alarm) == 1), "a cancelled task is kept");
    Ok(gate.set_complete()?)
}

/// A task whose executor has gone, so that its waker is its last owner.
struct Orphan {
    transfer: Mutex<Option<Transfer<Vec<i32>>>>,
    is_awake: AtomicBool,
    dropped_on: mpsc::Sender<Option<String>>,
}

impl Wake for Orphan {
    fn wake(self: Arc<Self>) {
        self.is_awake.store(true, SeqCst);
    }
}

impl Drop for Orphan {
    fn drop(&mut self) {
        drop(self.transfer.lock().unwrap().take());
        self.dropped_on.send(thread::current().name().map(String::from)).unwrap();
    }
}

#[test]
fn a_task_is_never_dropped_on_a_thread_of_the_driver() -> Result<()> {
    need!(!platform_is("oclgrind"), "a concurrent driver");
    let queue = crate::queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[7])?, Event::user(&queue)?);
    let transfer = Mutex::new(Some(buffer.read_owned(vec![0]).ewait(&gate).enq()?));
    let (dropped_on, thread) = mpsc::channel();
    let task = Arc::new(Orphan { transfer, is_awake: true.into(), dropped_on });
    while task.is_awake.swap(false, SeqCst) {
        let (waker, mut transfer) = (Waker::from(task.clone()), task.transfer.lock().unwrap());
        let polled = Pin::new(transfer.as_mut().unwrap()).poll(&mut Context::from_waker(&waker));
        assert!(polled.is_pending());
    }
    drop(task);
    gate.set_complete()?;
    let thread = thread.recv_timeout(Duration::from_secs(60)).expect("the task was never dropped");
    assert!(thread.as_ref().is_some_and(|name| name.starts_with("ocl-")), "{thread:?}");
    assert_eq!(buffer.to_vec()?, [7]);
    Ok(())
}
