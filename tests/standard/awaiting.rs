//! Events as futures.

use std::thread;
use std::time::{Duration, Instant};

use futures::executor::block_on;
use futures::future::{self, Either};
use futures::{FutureExt, StreamExt};
use ocl::error::ErrorKind;
use ocl::{Buffer, Event, EventList, Queue, Result, core};
use tokio::time::timeout;

use crate::common::assert_err;
use crate::queue;

/// Runs `action` once a future has had time to go to sleep.
pub fn soon(action: impl FnOnce() -> core::Result<()> + Send + 'static) {
    thread::spawn(|| {
        thread::sleep(Duration::from_millis(50));
        action().unwrap();
    });
}

/// Fails a user event soon.
pub fn fail_soon(event: &Event) {
    let event = event.clone();
    // SAFETY: the tests put one command behind it, which has an event.
    soon(move || unsafe { core::fail_user_event(&event, -42) });
}

#[test]
fn join_and_select_work_on_the_futures_executor() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[0; 2])?, Event::user(&queue)?);
    let first = buffer.cmd().fill(1, None).enq_async()?;
    let second = buffer.cmd().fill(2, Some(1)).ewait(&gate).enq_async()?;
    assert!(matches!(block_on(future::select(&second, &first)), Either::Right((Ok(()), _))));
    let opener = gate.clone();
    soon(move || opener.set_complete());
    block_on(future::try_join(second, &EventList::from([first, Event::empty()])))?;
    block_on(gate.as_core())?;
    assert_eq!(buffer.to_vec()?, [2, 1]);
    assert_err(block_on(Event::empty()), &["empty"]);
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn tasks_time_out_and_resume_on_tokio() -> Result<()> {
    let queue = queue();
    let gate = Event::user(&queue)?;
    let task = |value: i32| {
        let (queue, gate) = (queue.clone(), gate.clone());
        tokio::spawn(async move {
            let buffer = Buffer::builder().queue(queue).len(64).build()?;
            let filled = buffer.cmd().fill(value, None).ewait(&gate).enq_async()?;
            let data = buffer.read_owned(vec![0; 64]).ewait(&filled).enq()?.await?;
            Result::<_>::Ok(data == [value; 64])
        })
    };
    let tasks: Vec<_> = (0..16).map(task).collect();
    assert!(timeout(Duration::from_millis(50), &gate).await.is_err());
    gate.set_complete()?;
    for task in tasks {
        assert!(timeout(Duration::from_secs(30), task).await.unwrap().unwrap()?);
    }
    Ok(())
}

#[test]
fn a_failure_resolves_the_event_and_its_dependent_within_a_second() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[0; 2])?, Event::user(&queue)?);
    let dependent = buffer.cmd().fill(1, None).ewait(&gate).enq_async()?;
    fail_soon(&gate);
    let start = Instant::now();
    let (own, its) = block_on(future::join(&gate, &dependent));
    assert!(own.is_err() && its.is_err() && start.elapsed() < Duration::from_secs(1));
    assert!(gate.is_complete().is_err() && dependent.is_complete().is_err());
    assert!(buffer.cmd().fill(1, None).ewait(&gate).enq_async().is_err());
    assert!(EventList::from(&dependent).clear_completed().is_err());
    Ok(())
}

#[test]
fn a_blocking_read_behind_a_failure_is_an_error() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[1; 2])?, Event::user(&queue)?);
    fail_soon(&gate);
    assert!(buffer.read(&mut [0; 2]).ewait(&gate).enq().is_err());
    assert!(buffer.read(&mut [0; 2]).ewait(&gate).enq().is_err(), "it had failed before");
    Ok(())
}

#[test]
fn a_wait_list_may_reach_through_unflushed_queues() -> Result<()> {
    let first = queue();
    let [second, third] =
        [(); 2].map(|()| Queue::builder().context(&first.context()).build().unwrap());
    let (buffer, mut filled) = (Buffer::from_slice(&first, &[0; 2])?, Event::empty());
    buffer.cmd().fill(8, None).enew(&mut filled).enq()?;
    let relayed = second.enqueue_marker(Some(&filled))?;
    assert_eq!(
        block_on(buffer.read_owned(vec![0; 2]).queue(&third).ewait(&relayed).enq()?)?,
        [8, 8]
    );
    Ok(())
}

#[test]
fn completions_come_in_the_order_they_happen() -> Result<()> {
    let queue = queue();
    let events = (0..3).map(|_| Event::user(&queue)).collect::<Result<EventList>>()?;
    let mut completions = events.clone().completions();
    for index in [2, 0, 1] {
        assert!(completions.next().now_or_never().is_none());
        events[index].set_complete()?;
        assert!(matches!(block_on(completions.next()), Some((ended, Ok(()))) if ended == index));
    }
    assert!(block_on(completions.next()).is_none());
    Ok(())
}

#[test]
fn device_work_waits_on_a_rust_future() -> Result<()> {
    let queue = queue();
    let buffer = Buffer::from_slice(&queue, &[0])?;
    let (sender, receiver) = futures::channel::oneshot::channel();
    let (gate, driver) = Event::from_future(&queue, receiver)?;
    let filled = buffer.cmd().fill(1, None).ewait(&gate).enq_async()?;
    thread::sleep(Duration::from_millis(20));
    assert!(!filled.is_complete()?);
    sender.send("done").unwrap();
    let (outcome, value) = block_on(future::join(filled, driver));
    assert_eq!((outcome?, value, buffer.to_vec()?), ((), Ok("done"), vec![1]));
    Ok(())
}

#[test]
fn what_waited_on_a_dropped_future_is_an_error() -> Result<()> {
    #[track_caller]
    fn failed<T, E: Into<ocl::Error>>(outcome: std::result::Result<T, E>) {
        let outcome = outcome.map(drop).map_err(Into::into);
        assert_eq!(outcome.as_ref().map_err(ocl::Error::kind), Err(ErrorKind::CommandFailed));
        assert_err(outcome, &["dropped unfinished"]);
    }
    let queue = queue();
    let [input, copy, second, apart] =
        [1, 2, 3, 4].map(|n| Buffer::from_slice(&queue, &[n]).unwrap());
    let (gate, driver) = Event::from_future(&queue, future::pending::<()>())?;
    let copied = input.copy(&copy, None, None).ewait(&gate).enq_async()?;
    copy.copy(&second, None, None).enq()?;
    let marked = queue.enqueue_marker(Some(&copied))?;
    let read = input.read_owned(vec![0]).ewait(&gate).enq()?;
    let (relayed, (sender, called)) = (Event::user(&queue)?, std::sync::mpsc::channel());
    // SAFETY: it has no requirements.
    unsafe { copied.register_event_relay(relayed.clone()) }?;
    marked.on_complete(move |outcome| sender.send(outcome).unwrap())?;
    drop(driver);

    for event in [&gate, &copied, &marked, &relayed] {
        failed(event.wait());
        failed(block_on(event));
        failed(event.is_complete());
        failed(EventList::from(event.clone()).wait_for());
        failed(apart.cmd().fill(0, None).ewait(event).enq());
    }
    failed(called.recv().unwrap());
    failed(read.wait());
    failed(copy.to_vec());
    failed(second.to_vec());
    assert_eq!((input.to_vec()?, apart.to_vec()?), (vec![1], vec![4]));
    copy.write(&[5][..]).enq()?;
    assert_eq!(copy.to_vec()?, [5]);

    // A command that is blocked meanwhile, and a future that panics.
    async fn panics() {
        std::panic::resume_unwind(Box::new(()));
    }
    let (gate, driver) = Event::from_future(&queue, panics())?;
    let task = thread::spawn(|| {
        thread::sleep(Duration::from_millis(20));
        block_on(driver);
    });
    failed(input.read(&mut [0][..]).ewait(&gate).enq());
    assert!(task.join().is_err_and(|payload| payload.is::<()>()));
    Ok(())
}

#[test]
fn pending_events_cost_time_in_proportion() -> Result<()> {
    let queue = queue();
    let seconds_for = |count: usize| {
        let events = (0..count).map(|_| Event::user(&queue)).collect::<Result<EventList>>()?;
        let start = Instant::now();
        let mut completions = events.clone().completions();
        assert!(completions.next().now_or_never().is_none());
        for event in &events {
            event.set_complete()?;
            block_on(completions.next()).unwrap().1?;
        }
        println!("{count} events: {:?}", start.elapsed());
        Result::<_>::Ok(start.elapsed().as_secs_f64())
    };
    // Quadratic time would be 100 times as long. A busy machine gets a few tries.
    let ratios = (0..4).map(|_| seconds_for(10_000).unwrap() / seconds_for(1_000).unwrap());
    assert!(ratios.into_iter().any(|ratio| ratio < 25.0));
    Ok(())
}

#[test]
fn eight_threads_lose_no_wake_up() {
    let queue = queue();
    let work = |seed: u64| {
        let queue = Queue::builder().context(&queue.context()).build()?;
        let (buffer, mut rng) =
            (Buffer::from_slice(&queue, &[0u32; 8])?, fastrand::Rng::with_seed(seed));
        for round in 0..500 {
            let mut write = buffer.write_owned(vec![round; 8]).enq()?;
            match rng.u8(..3) {
                0 => drop(write),
                1 => drop((&mut write).now_or_never()),
                _ => drop(block_on(write)?),
            }
            assert_eq!(block_on(buffer.read_owned(vec![0; 8]).enq()?)?, [round; 8]);
        }
        Result::<_>::Ok(())
    };
    thread::scope(|s| (0..8).for_each(|seed| drop(s.spawn(move || work(seed).unwrap()))));
}
