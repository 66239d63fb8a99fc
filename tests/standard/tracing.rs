//! `OCL_TRACE`, on child processes that know nothing of it.

use std::path::Path;
use std::time::Instant;
use std::{env, fs, process};

use ocl::{Buffer, CommandQueueProperties, Event, ProQue, Result};
use serde_json::Value;
use tempfile::tempdir;

use crate::common::expected::Driver;
use crate::common::{child, device_id};

/// Uploads, launches three times and reads, and then ends as `ENDING` says.
fn program() -> Result<()> {
    child::report(device_id());
    let source = "kernel void add(global float* x) { x[get_global_id(0)] += 1; }";
    let pq = ProQue::builder().src(source).dims(256).build()?;
    assert!(!pq.queue().properties()?.contains(CommandQueueProperties::PROFILING_ENABLE));
    let x = pq.create_buffer::<f32>()?;
    x.write(&[1.0; 256]).enq()?;
    let kernel = pq.kernel_builder("add").arg(&x).local_work_size(4).build()?;
    for _ in 0..3 {
        // SAFETY: there is an element for each work-item.
        unsafe { kernel.enq() }?;
    }
    assert_eq!(x.to_vec()?, [4.0; 256]);
    match env::var("ENDING").as_deref() {
        Ok("panic") => panic!("as asked"),
        Ok("exit") => process::exit(3),
        Ok("abort") => process::abort(),
        _ => Ok(()),
    }
}

/// Runs this test again in a child, and returns what that printed.
fn traced(test: &str, trace: &Path, ending: &str) -> String {
    let mut command = child::test(&format!("tracing::{test}"));
    let output =
        command.env("OCL_TRACE", trace).env("OCL_CHECK", "0").env("ENDING", ending).output();
    let text = child::text(&output.unwrap());
    child::assert_same_device(&text);
    text
}

fn spans(path: &Path) -> Vec<Value> {
    let trace: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["ph"] == "X").cloned().collect()
}

/// What the trace calls a command of the device.
fn command(name: &str) -> String {
    format!("{name}{}", if Driver::Rusticl22.is_in_use() { " (not timed)" } else { "" })
}

#[test]
fn the_file_is_whole_however_the_program_ends() -> Result<()> {
    if child::is_child() {
        return program();
    }
    let dir = tempdir()?;
    for ending in ["return", "panic", "exit", "abort"] {
        let path = dir.path().join(format!("my \u{e9} {ending}.json"));
        let text = traced("the_file_is_whole_however_the_program_ends", &path, ending);
        let spans = spans(&path);
        let named = |name: &str| Vec::from_iter(spans.iter().filter(|span| span["name"] == name));
        if ending == "abort" {
            assert_eq!(named("build").len(), 1);
            continue;
        }
        let [write, adds, read] =
            ["WriteBuffer", "add", "ReadBuffer"].map(|name| named(&command(name)));
        assert_eq!([write.len(), adds.len(), read.len()], [1, 3, 1], "{ending}: {text}");
        assert_eq!([&write[0]["args"]["bytes"], &read[0]["args"]["bytes"]], [1024, 1024]);
        let args = &adds[0]["args"];
        assert_eq!([&args["global"][0], &args["local"][0]], [256, 4]);
        assert!(args["at"].as_str().unwrap().contains("tracing.rs:"), "{args}");
        assert_eq!(named("build")[0]["args"]["kernels"], "add");
        assert_eq!(named("wait for ReadBuffer").len(), 1);
        let start = |span: &Value| span["ts"].as_f64().unwrap();
        assert!(start(adds[0]) < start(read[0]), "{spans:?}");
    }
    Ok(())
}

#[test]
fn the_table_comes_after_main() -> Result<()> {
    check_table("the_table_comes_after_main", "return")
}

#[test]
fn the_table_comes_after_process_exit() -> Result<()> {
    check_table("the_table_comes_after_process_exit", "exit")
}

fn check_table(test: &str, ending: &str) -> Result<()> {
    if child::is_child() {
        return program();
    }
    let text = traced(test, "table".as_ref(), ending);
    let count = |name: String| {
        text.lines()
            .find_map(|line| line.strip_prefix(&(name.clone() + " "))?.split_whitespace().next())
    };
    let counts = [command("add"), command("ReadBuffer"), "build".into()].map(count);
    assert_eq!(counts, [Some("3"), Some("1"), Some("1")], "{text}");
    Ok(())
}

#[test]
fn an_unwritable_path_is_an_error() -> Result<()> {
    if child::is_child() {
        return program();
    }
    let dir = tempdir()?;
    let text = traced("an_unwritable_path_is_an_error", "off".as_ref(), "");
    assert!(text.contains("OCL_TRACE: it is `table`") && text.contains("not `off`"), "{text}");
    let text = traced("an_unwritable_path_is_an_error", &dir.path().join("absent/trace.json"), "");
    assert!(
        text.contains("OCL_TRACE: `") && text.contains("trace.json` can't be written"),
        "{text}"
    );
    Ok(())
}

/// More commands than the trace lets run ahead, first behind a user event and then without one.
#[test]
fn a_long_backlog_loses_no_command() -> Result<()> {
    const FILLS: usize = 5000;
    if child::is_child() {
        child::report(device_id());
        let queue = ocl::Queue::builder().build()?;
        let (x, gate) = (Buffer::from_slice(&queue, &[0u32])?, Event::user(&queue.context())?);
        queue.enqueue_barrier(Some(&gate))?;
        let fill = || (0..FILLS).try_for_each(|_| x.cmd().fill(1, None).enq());
        fill()?;
        gate.set_complete()?;
        return fill().and(queue.finish());
    }
    let dir = tempdir()?;
    let path = dir.path().join("trace.json");
    let text = traced("a_long_backlog_loses_no_command", &path, "");
    assert_eq!(
        spans(&path).iter().filter(|span| span["name"] == command("FillBuffer")).count(),
        2 * FILLS,
        "{text}"
    );
    Ok(())
}

/// Intel's CPU runtime gives a marker no time of queuing.
#[test]
fn markers_keep_the_timeline_as_short_as_the_program() -> Result<()> {
    if child::is_child() {
        child::report(device_id());
        let queue = ocl::Queue::builder().build()?;
        let x = Buffer::from_slice(&queue, &[0u32])?;
        for _ in 0..2 {
            queue.enqueue_marker(None::<&Event>)?.wait()?;
            x.cmd().fill(1, None).enq_async()?.wait()?;
        }
        return Ok(());
    }
    let (dir, began) = (tempdir()?, Instant::now());
    let path = dir.path().join("trace.json");
    traced("markers_keep_the_timeline_as_short_as_the_program", &path, "");
    let (spans, most) = (spans(&path), began.elapsed().as_micros() as f64);
    assert_eq!(spans.iter().filter(|span| span["name"] == command("FillBuffer")).count(), 2);
    for span in spans {
        assert!(span["ts"].as_f64().unwrap() + span["dur"].as_f64().unwrap() < most, "{span}");
    }
    Ok(())
}
