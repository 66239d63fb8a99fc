//! Profiles: the table and the trace.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use ocl::profile::{Profile, Report};
use ocl::{Buffer, Event, Queue, Result};
use serde_json::Value;

use crate::common::assert_err;

const LEN: usize = 1 << 18;

fn buffer(queue: &Queue) -> Result<Buffer<u32>> {
    Buffer::builder().queue(queue.clone()).len(LEN).build()
}

/// The trace's events of one phase.
fn traced(report: &Report, phase: &str) -> Vec<Value> {
    let trace: Value = serde_json::from_str(&report.chrome_trace()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    events.iter().filter(|event| event["ph"] == phase).cloned().collect()
}

fn ns(microseconds: &Value) -> u64 {
    (microseconds.as_f64().unwrap() * 1e3).round() as u64
}

#[test]
fn rows_add_up_the_drivers_times() -> Result<()> {
    fails!(rows_add_up_the_drivers_times, Rusticl22 => "timing a command");
    let buffer = buffer(&Queue::builder().profiling().build()?)?;
    let (mut profile, mut durations) = (Profile::new(), Vec::new());
    for _ in 0..3 {
        let upload = profile.transfer("upload", 4 * LEN);
        buffer.write(&vec![1; LEN]).enew(&mut *upload).enq()?;
        upload.wait()?;
        durations.push(upload.duration()?);
    }
    *profile.event("clear") = buffer.cmd().fill(0, None).enq_async()?;
    assert!(buffer.cmd().fill(0, Some(LEN + 1)).enew(profile.event("refused")).enq().is_err());

    let report = profile.report()?;
    let row = |name| report.rows().iter().find(|row| row.name == name).unwrap();
    let (upload, total) = (row("upload"), durations.iter().sum::<Duration>());
    durations.sort();
    assert_eq!((upload.count, upload.total), (3, total));
    assert_eq!((upload.min, upload.max), (durations[0], durations[2]));
    let rate = upload.bytes_per_second.unwrap();
    assert!((rate * total.as_secs_f64() - (12 * LEN) as f64).abs() < 1.0, "{rate}");
    assert_eq!((row("clear").count, row("clear").bytes_per_second), (1, None));
    assert!(report.rows().len() == 2 && report.rows()[0].total >= report.rows()[1].total);

    let table = report.to_string();
    let line = table.lines().find(|line| line.starts_with("upload")).unwrap();
    assert!(line.contains(&format!("{total:.2?}")), "{table}");
    assert!(line.ends_with(&format!(" {:.2}", rate / 1e9)), "{table}");
    Ok(())
}

#[test]
fn each_queue_has_a_lane() -> Result<()> {
    fails!(each_queue_has_a_lane, Rusticl22 => "timing a command");
    let first = Queue::builder().profiling().build()?;
    let second = Queue::builder().context(&first.context()).profiling().build()?;
    let (buffer, mut profile) = (buffer(&first)?, Profile::new());
    let mut events = Vec::new();
    for (name, queue) in [("a", &first), ("b", &second)] {
        let event = buffer.cmd().queue(queue).fill(1, None).ewait(&events).enq_async()?;
        *profile.transfer(name, 4 * LEN) = event.clone();
        events.push(event);
    }

    let report = profile.report()?;
    let (spans, labels) = (traced(&report, "X"), traced(&report, "M"));
    assert_eq!(spans.len(), 2);
    assert_eq!(labels[0]["args"]["name"], first.device().name()?);
    for (i, (span, event)) in spans.iter().zip(&events).enumerate() {
        assert_eq!(ns(&span["ts"]), event.start_ns()? - events[0].start_ns()?);
        assert_eq!(ns(&span["dur"]), event.end_ns()? - event.start_ns()?);
        assert_eq!(span["args"]["bytes"], 4 * LEN);
        let lane = labels.iter().find(|label| label["tid"] == span["tid"]).unwrap();
        assert_eq!(lane["args"]["name"], format!("queue {i}"));
    }
    Ok(())
}

/// Intel's CPU runtime gives a marker no time of queuing.
#[test]
fn markers_keep_the_timeline_as_short_as_the_program() -> Result<()> {
    fails!(markers_keep_the_timeline_as_short_as_the_program, Rusticl22 => "timing a command");
    let (queue, began) = (Queue::builder().profiling().build()?, Instant::now());
    let mut profile = Profile::new();
    for _ in 0..2 {
        let marker = profile.event("marker");
        *marker = queue.enqueue_marker(None::<&Event>)?;
        buffer(&queue)?.cmd().fill(1, None).enew(profile.event("fill")).enq()?;
    }
    let spans = traced(&profile.report()?, "X");
    let most = began.elapsed();
    assert_eq!(spans.len(), 4);
    for span in spans {
        assert!(Duration::from_nanos(ns(&span["ts"]) + ns(&span["dur"])) < most, "{span}");
    }
    let marker = queue.enqueue_marker(None::<&Event>)?;
    marker.wait()?;
    assert!(marker.duration()? < began.elapsed());
    Ok(())
}

#[test]
fn overlapping_commands_get_lanes_of_their_own() -> Result<()> {
    fails!(overlapping_commands_get_lanes_of_their_own, Rusticl22 => "timing a command");
    let queue = Queue::builder().profiling().build()?;
    let filled = buffer(&queue)?.cmd().fill(1, None).enq_async()?;
    let mut profile = Profile::new();
    *profile.event("once") = filled.clone();
    *profile.event("again") = filled;
    let spans = traced(&profile.report()?, "X");
    assert_ne!(spans[0]["tid"], spans[1]["tid"]);
    Ok(())
}

#[test]
fn names_stay_text() -> Result<()> {
    fails!(names_stay_text, Rusticl22 => "timing a command");
    let buffer = buffer(&Queue::builder().profiling().build()?)?;
    let mut names = BTreeSet::from([r#"a"},{"ph":"X\"#.to_owned(), "é".repeat(70_000), "".into()]);
    let mut random = fastrand::Rng::with_seed(1);
    for last in ['\x7f', char::MAX].repeat(10) {
        names.insert((0..20).map(|_| random.char(..=last)).collect());
    }
    let mut profile = Profile::new();
    for name in &names {
        buffer.cmd().fill(0, Some(1)).enew(profile.event(name)).enq()?;
    }
    let report = profile.report()?;
    let name = |span: &Value| span["name"].as_str().unwrap().to_owned();
    assert_eq!(traced(&report, "X").iter().map(name).collect::<BTreeSet<_>>(), names);
    assert_eq!(report.to_string().lines().count(), 1 + names.len());
    Ok(())
}

#[test]
fn an_empty_profile_is_an_empty_report() -> Result<()> {
    let report = Profile::new().report()?;
    assert!(report.rows().is_empty() && traced(&report, "X").is_empty());
    assert_eq!(report.to_string().lines().count(), 1);
    Ok(())
}

#[test]
fn events_without_times_are_errors() -> Result<()> {
    let queue = Queue::builder().build()?;
    let mut profile = Profile::new();
    buffer(&queue)?.cmd().fill(0, None).enew(profile.event("clear")).enq()?;
    assert_err(profile.report(), &["`clear`", "profiling()"]);

    let mut profile = Profile::new();
    let signal = Event::user(&queue)?;
    *profile.event("signal") = signal.clone();
    assert_err(profile.report(), &["`signal`", "user event"]);
    Ok(signal.set_complete()?)
}
