//! When a finding arrives, and how the check is turned on.

use futures::executor::block_on;
use ocl::{Buffer, Event, ProQue, Queue, Result};

use crate::common::{assert_err, child};
use crate::{blank, build, second_queue};

/// Writes too far, and returns the words for it.
fn overrun(pq: &ProQue) -> Result<(Event, String)> {
    let out = blank::<f32>(pq, 1001)?;
    let kernel = pq.kernel_builder("blur").arg(&out).global_work_size(1).build()?;
    // SAFETY: it stays within the guard zone.
    let (event, line) = (unsafe { kernel.enq_async() }?, line!());
    let fault = "kernel `blur` wrote element 1003 of `out`, which has 1001";
    Ok((event, format!("{fault} (enqueued at {}:{line})", file!())))
}

const BLUR: &str = "kernel void blur(global float* out) { out[1003] = 0; }";

#[test]
fn each_kind_of_wait_reports_it_once() -> Result<()> {
    let pq = build(BLUR)?;
    let other = Buffer::from_slice(pq.queue(), &[0])?;
    type Wait<'a> = &'a dyn Fn(&Event) -> Result<()>;
    let waits: [Wait<'_>; 8] = [
        // SAFETY: nothing else uses the buffer.
        &|_| unsafe { other.map().enq() }.map(drop),
        &|_| pq.finish(),
        &|event| Ok(event.wait_for()?),
        &|event| block_on(event.clone()),
        &|event| loop {
            if event.is_complete()? {
                return Ok(());
            }
        },
        &|_| other.to_vec().map(drop),
        &|_| Ok(other.read_owned(vec![0]).enq()?.wait().map(drop)?),
        &|event| other.read(&mut [0]).queue(&second_queue(&pq)?).ewait(event).enq(),
    ];
    for wait in waits {
        let (event, words) = overrun(&pq)?;
        assert_eq!(wait(&event).unwrap_err().to_string(), words);
        wait(&event).and(pq.finish())?;
    }
    Ok(())
}

#[test]
fn an_unrelated_queue_hears_nothing() -> Result<()> {
    let pq = build(BLUR)?;
    let (_, words) = overrun(&pq)?;
    Buffer::from_slice(&second_queue(&pq)?, &[0])?.to_vec()?;
    assert_err(pq.finish(), &[&words]);
    Ok(())
}

#[test]
fn a_long_loop_gives_one_finding() -> Result<()> {
    let pq = build(BLUR)?;
    let words = (0..600).try_fold(String::new(), |_, _| overrun(&pq).map(|found| found.1))?;
    assert_eq!(pq.finish().unwrap_err().to_string(), words);
    pq.finish()
}

#[test]
fn a_launch_behind_a_user_event_is_checked_too() -> Result<()> {
    let pq = build(BLUR)?;
    let gate = Event::user(pq.context())?;
    pq.queue().enqueue_barrier(Some(&gate))?;
    let (_, words) = overrun(&pq)?;
    gate.set_complete()?;
    assert_err(pq.finish(), &[&words]);
    Ok(())
}

#[test]
fn the_variable_is_1_or_0() {
    if child::is_child() {
        child::report(crate::common::device_id());
        let read = Queue::builder().build().and_then(|queue| {
            Buffer::<u8>::builder().queue(queue).len(1).skip_zeros().build()?.to_vec().map(drop)
        });
        return println!("{read:?}");
    }
    build("").unwrap();
    for (value, words) in
        [("1", "nothing has"), ("0", "Ok(())"), ("", "Ok(())"), ("yes", "not `yes`")]
    {
        let text =
            child::run(child::test("reports::the_variable_is_1_or_0").env("OCL_CHECK", value));
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn with_no_wait_it_is_printed_at_the_end() -> Result<()> {
    let pq = build(BLUR)?;
    if child::is_child() {
        child::report(pq.device());
        overrun(&pq)?;
        match std::env::var("OCL_TEST_ENDING").unwrap().as_str() {
            "drop" => drop(pq),
            "wait" => drop(pq.finish()),
            _ => std::process::exit(0),
        }
        return Ok(());
    }
    for (ending, times) in [("drop", 1), ("wait", 0), ("exit", usize::from(cfg!(unix)))] {
        let mut test = child::test("reports::with_no_wait_it_is_printed_at_the_end");
        let text = child::run(test.env("OCL_TEST_ENDING", ending));
        let words = "OCL_CHECK: kernel `blur` wrote element 1003 of `out`, which has 1001";
        assert_eq!(text.matches(words).count(), times, "{ending}: {text}");
    }
    Ok(())
}
