//! Jobs: a chosen queue, wait lists, events, and awaiting.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;

use futures::FutureExt;
use futures::executor::block_on;
use ocl::algo::{self, Job};
use ocl::array::Array;
use ocl::error::ErrorKind;
use ocl::profile::Profile;
use ocl::{Event, EventList, Queue};

use crate::common::assert_err;
use crate::paths::is_on_nvidia_path;
use crate::support::*;

fn second_queue() -> Queue {
    Queue::builder().context(&queue().context()).profiling().build().unwrap()
}

#[test]
fn a_job_runs_on_its_queue_after_its_wait_list() -> ocl::Result<()> {
    let (x, other) = (upload(&[1u32; 9]), second_queue());
    let (gate, mut done) = (Event::user(&queue().context())?, Event::empty());
    let y = Job::on(&other).ewait(&gate).enew(&mut done).run(|| (&x * &x + 7).eval())?;
    assert_eq!(y.default_queue().unwrap().as_core(), other.as_core());

    // The first queue isn't held up.
    assert_eq!(x.to_vec()?, [1; 9]);
    assert!(!done.is_complete()?);
    gate.set_complete()?;
    done.wait_for()?;
    assert_eq!(y.to_vec()?, [8; 9]);
    assert_err(Job::on(&own_context()).run(|| algo::sum(&x)), &["different contexts"]);
    Ok(())
}

#[test]
fn the_profiler_gets_every_command() -> ocl::Result<()> {
    fails!(the_profiler_gets_every_command, Rusticl22 => "timing a command");
    let (x, other, mut profile) = (upload(&vec![1u32; 1 << 18]), second_queue(), Profile::new());
    let mut inner = EventList::new();
    let sum = Job::on(&other)
        .enew(profile.events("sum"))
        .run(|| Job::on(&other).enew(&mut inner).run(|| algo::sum(&x)))?;
    let commands = if is_on_nvidia_path() { 2 } else { 3 };
    assert_eq!((sum, inner.len()), (1 << 18, commands), "the launches and a read");
    Job::on(&other).enew(profile.event("nothing")).run(|| Ok(()))?;
    let report = profile.report()?;
    let count = |name| report.rows().iter().find(|row| row.name == name).unwrap().count;
    assert_eq!((count("sum"), count("nothing")), (commands, 1));
    Ok(())
}

#[test]
fn an_awaited_job_leaves_the_executor_free() -> ocl::Result<()> {
    let (x, other) = (Array::from_slice(queue(), &[1u32, 2, 3], [3])?, second_queue());
    let ((go, held), this_thread) = (mpsc::channel(), thread::current().id());
    let copy = x.view();
    let mut first = Box::pin(Job::on(&other).run_async(move || {
        assert_ne!(thread::current().id(), this_thread);
        held.recv().unwrap();
        copy.mul_assign(&copy)
    }));
    let second = Job::on(&other).run_async(move || x.to_vec());
    assert!(first.as_mut().now_or_never().is_none());
    // Dropping doesn't cancel it, and the second still comes after it.
    drop(first);
    go.send(()).unwrap();
    assert_eq!(block_on(second)?, [1, 4, 9]);
    Ok(())
}

#[test]
fn errors_and_panics_reach_the_task() -> ocl::Result<()> {
    let (x, other) = (upload(&[1u32, 2]), second_queue());
    let panicked = Job::on(&other).run_async(|| -> ocl::Result<()> { panic!("oops") });
    let payload = panic::catch_unwind(AssertUnwindSafe(|| block_on(panicked))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"oops"));

    let (failed, copy) = (Event::user(&queue().context())?, x.clone());
    // SAFETY: no command waits on it.
    unsafe { ocl::core::fail_user_event(&failed, -42) }?;
    let behind = Job::on(&other).ewait(&failed).run_async(move || algo::sum(&copy));
    assert_eq!(block_on(behind).unwrap_err().kind(), ErrorKind::CommandFailed);
    assert_eq!(block_on(Job::on(&other).run_async(move || algo::sum(&x)))?, 3);
    Ok(())
}

#[test]
fn a_recycled_result_passes_for_an_ordinary_buffer() -> ocl::Result<()> {
    let x = upload(&[2u32; 1001]);
    let results = Vec::from_iter((0..20).map(|_| (&(&x * &x + 7).eval()? * &x + 7).eval()));
    for result in results {
        let result = result?;
        assert_eq!((result.len(), result.size_bytes()?), (1001, 4004));
        assert_eq!(result.to_vec()?, [29; 1001]);
    }
    Ok(())
}

#[test]
fn a_jobs_event_ends_after_an_inner_job_on_another_queue() -> ocl::Result<()> {
    let (x, outer, inner) = (upload(&[1u32; 9]), second_queue(), second_queue());
    let (gate, mut done) = (Event::user(&queue().context())?, Event::empty());
    outer.enqueue_barrier(Some(&gate))?;
    Job::on(&outer).enew(&mut done).run(|| {
        let sum = (&x + 1).eval()?;
        Job::on(&inner).run(|| Array::<u32>::zeros(&inner, [1])).map(|zeros| (sum, zeros))
    })?;
    inner.finish()?;
    let was_early = done.is_complete()?;
    gate.set_complete()?;
    done.wait()?;
    assert!(!was_early);
    Ok(())
}

#[test]
fn a_thread_locals_destructor_can_run_a_job() {
    struct Last(Array<u32>, mpsc::Sender<Vec<u32>>);
    impl Drop for Last {
        fn drop(&mut self) {
            self.1.send(Job::on(self.0.queue()).run(|| self.0.to_vec()).unwrap()).unwrap();
        }
    }
    thread_local!(static LAST: std::cell::OnceCell<Last> = const { std::cell::OnceCell::new() });
    let (sender, receiver) = mpsc::channel();
    thread::spawn(|| {
        let x = Array::from_slice(queue(), &[1, 2], [2]).unwrap();
        LAST.with(|last| last.get_or_init(|| Last(x.view(), sender)).0.sum().unwrap());
    });
    assert_eq!(receiver.recv().unwrap(), [1, 2]);
}

#[test]
fn a_huge_broadcast_is_not_scattered() -> ocl::Result<()> {
    let indices = Array::full(queue(), [1], 0u32)?.broadcast([usize::MAX / 4])?;
    assert_err(algo::scatter_add(1u32, &indices, &zeros(1)), &["exceed the limit"]);
    assert_err(algo::scatter(1u32, &indices, &zeros(1)), &["exceed the limit"]);
    Ok(())
}
