//! Awaiting events, whatever the driver does about callbacks, failures and flushing.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use futures::executor::block_on;
use mock_driver::{Callbacks, FailedEvents, cl};
use ocl::core::{self, Event};

use crate::harness::{Machine, eventually, run, within};
use crate::rig::{NONE, Rig, marker};

#[derive(Default)]
struct Alarm(AtomicBool);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.store(true, SeqCst);
    }
}

/// A future on an executor that polls only when it is woken.
pub struct Task<F> {
    future: Pin<Box<F>>,
    alarm: Arc<Alarm>,
}

impl<F: Future> Task<F> {
    /// Polls a future that must stay pending, until it stops asking to be polled again.
    pub fn asleep(future: impl IntoFuture<IntoFuture = F>) -> Task<F> {
        let mut task = Task { future: Box::pin(future.into_future()), alarm: Arc::default() };
        task.alarm.0.store(true, SeqCst);
        assert!(task.poll_while_woken().is_none(), "it resolved early");
        task
    }

    fn poll_while_woken(&mut self) -> Option<F::Output> {
        let waker = Waker::from(self.alarm.clone());
        while self.alarm.0.swap(false, SeqCst) {
            if let Poll::Ready(output) = self.future.as_mut().poll(&mut Context::from_waker(&waker))
            {
                return Some(output);
            }
        }
        None
    }

    #[track_caller]
    pub fn output_within_a_second(mut self) -> F::Output {
        let mut output = None;
        within(Duration::from_secs(1), || {
            output = self.poll_while_woken();
            output.is_some()
        });
        output.expect("it was not woken in time")
    }
}

pub const WAYS_TO_FAIL: [FailedEvents; 4] = [
    FailedEvents::CallBackWithError,
    FailedEvents::CallBackWithSuccess,
    FailedEvents::NeverCallBack,
    FailedEvents::ReadAsComplete,
];

#[test]
fn an_event_resolves_whenever_the_driver_calls_back() {
    for when in [Callbacks::Inline, Callbacks::Late, Callbacks::Twice, Callbacks::Never] {
        run(|mock| {
            mock.callbacks(when);
            mock.hold();
            let rig = Rig::new()?;
            let event = marker(&rig.queue, None)?;
            let tasks = [Task::asleep(&event), Task::asleep(&event)];
            mock.resume();
            tasks.into_iter().try_for_each(Task::output_within_a_second)?;
            drop((event, rig));
            assert!(eventually(|| mock.unreleased().is_empty()));
            let late = matches!(when, Callbacks::Late | Callbacks::Twice);
            assert_eq!(mock.fire_late_callbacks(), late.into());
            Ok(())
        });
    }
}

#[test]
fn an_event_resolves_on_1_0_which_has_no_callbacks() {
    Machine::version((1, 0)).run(|mock| {
        mock.hold();
        let task = Task::asleep(marker(&Rig::new()?.queue, None)?);
        mock.resume();
        Ok(task.output_within_a_second()?)
    });
}

#[test]
fn a_failed_command_resolves_to_an_error() {
    for how in WAYS_TO_FAIL {
        run(|mock| {
            mock.failed_events(how);
            mock.hold();
            let event = marker(&Rig::new()?.queue, None)?;
            let task = Task::asleep(&event);
            let (sender, observed) = std::sync::mpsc::channel();
            event.on_complete(move |outcome| sender.send(outcome).unwrap())?;
            mock.fail_commands(cl::OUT_OF_RESOURCES);
            task.output_within_a_second().unwrap_err();
            observed.recv_timeout(Duration::from_secs(1))?.unwrap_err();
            block_on(&event).unwrap_err();
            event.is_complete().unwrap_err();
            Ok(())
        });
    }
}

#[test]
fn a_failed_user_event_and_its_dependent_resolve_to_errors() {
    for how in WAYS_TO_FAIL {
        run(|mock| {
            mock.failed_events(how);
            let rig = Rig::new()?;
            let gate = Event::user(&rig.context)?;
            let dependent = Task::asleep(marker(&rig.queue, Some(&gate))?);
            let direct = Task::asleep(&gate);
            // SAFETY: the mock copes.
            unsafe { core::fail_user_event(&gate, -42) }?;
            assert_eq!(direct.output_within_a_second().unwrap_err().api_code(), Some(-42));
            dependent.output_within_a_second().unwrap_err();
            Ok(())
        });
    }
}

/// The driver says that the read succeeded.
#[test]
fn a_blocking_read_fails_with_the_event_that_it_waits_on() {
    for how in WAYS_TO_FAIL {
        run(|mock| {
            mock.failed_events(how);
            let rig = Rig::new()?;
            let (buffer, gate) = (rig.buffer(&[1])?, Event::user(&rig.context)?);
            // SAFETY: the call blocks.
            let read = || unsafe {
                core::enqueue_read_buffer(&rig.queue, &buffer, true, 0, &mut [0], Some(&gate), NONE)
            };
            std::thread::scope(|scope| {
                let reader = scope.spawn(read);
                assert!(eventually(|| mock.pending() == 1));
                // SAFETY: the mock copes.
                unsafe { core::fail_user_event(&gate, -42) }.unwrap();
                reader.join().unwrap().unwrap_err();
            });
            read().unwrap_err();
            Ok(())
        });
    }
}

#[test]
fn a_wait_list_that_reaches_into_unflushed_queues_makes_progress() {
    let ways_to_wait: [fn(&Rig, Event) -> core::Result<()>; 4] = [
        |_, event| block_on(event),
        |_, event| event.wait(),
        |_, event| {
            let (sender, done) = std::sync::mpsc::channel();
            event.on_complete(move |outcome| sender.send(outcome).unwrap())?;
            done.recv().unwrap()
        },
        // SAFETY: the call blocks.
        |rig, event| unsafe {
            let buffer = rig.buffer(&[1])?;
            core::enqueue_read_buffer(&rig.queue, &buffer, true, 0, &mut [0], Some(&event), NONE)
        },
    ];
    run(|mock| {
        mock.need_flush();
        let rig = Rig::new()?;
        let queues = [rig.another_queue()?, rig.another_queue()?, rig.another_queue()?];
        for wait in ways_to_wait {
            let mut event = None;
            for queue in &queues {
                event = Some(marker(queue, event.as_ref())?);
            }
            assert_eq!(mock.pending(), 1, "only a queue that is waited on is flushed");
            wait(&rig, event.unwrap())?;
            assert_eq!(mock.pending(), 0);
        }
        Ok(())
    });
}

#[test]
fn a_sleeping_task_costs_few_driver_calls() {
    run(|mock| {
        mock.hold();
        let task = Task::asleep(marker(&Rig::new()?.queue, None)?);
        let start = Instant::now();
        let calls = mock.calls_during(|| std::thread::sleep(Duration::from_millis(300)));
        assert!(calls.len() as u128 <= start.elapsed().as_millis() / 10, "{} calls", calls.len());
        mock.resume();
        task.output_within_a_second()?;
        assert!(eventually(|| mock.unreleased().is_empty()));
        let calls = mock.calls_during(|| std::thread::sleep(Duration::from_millis(100)));
        assert!(calls.is_empty(), "the helper thread is not idle: {calls:?}");
        Ok(())
    });
}

/// Counts driver calls, which unlike time don't depend on the machine's load.
#[test]
fn many_pending_events_cost_calls_in_proportion() {
    run(|mock| {
        let rig = Rig::new()?;
        let cost = |count: usize| {
            mock.hold();
            let events = Vec::from_iter((0..count).map(|_| marker(&rig.queue, None).unwrap()));
            let calls = mock.calls_during(|| {
                let task = Task::asleep(futures::future::join_all(events));
                mock.resume();
                assert!(block_on(task.future).iter().all(Result::is_ok));
            });
            calls.len()
        };
        let (few, many) = (cost(1_000), cost(10_000));
        assert!(many < 30 * few, "{few} calls for 1,000 events, {many} for 10,000");
        Ok(())
    });
}

#[test]
fn polling_and_plain_waits_get_a_strict_driver_going() {
    for machine in crate::profiles::all() {
        machine.run(|_| {
            let rig = Rig::new()?;
            let polled = marker(&rig.queue, None)?;
            assert!(eventually(|| polled.is_complete().unwrap()));
            let (other, first) = (rig.another_queue()?, marker(&rig.queue, None)?);
            marker(&other, Some(&first))?.wait_for()?;
            assert!(first.is_complete()?);
            Ok(())
        });
    }
}

/// NVIDIA's wait succeeds.
#[test]
fn a_wait_is_not_believed_over_a_failed_status() {
    run(|mock| {
        let rig = Rig::new()?;
        let event = marker(&rig.queue, None)?;
        let status = mock_driver::Reply::Bytes((-5i32).to_ne_bytes().into());
        mock.reply("clGetEventInfo", ocl::ffi::CL_EVENT_COMMAND_EXECUTION_STATUS, status);
        assert_eq!(event.wait_for().unwrap_err().api_code(), Some(-5));
        Ok(())
    });
}
