//! What keeps replays apart and their objects alive.

use std::thread;
use std::time::Duration;

use mock_driver::{Device, Platform};
use ocl::ext::CommandBuffer;
use ocl::{Buffer, Kernel, Program, Queue, Result};

use super::{list, queue};
use crate::common::assert_err;
use crate::harness::{Machine, eventually};
use crate::rig::{SOURCE, names};

const SIMULTANEOUS_USE: u64 = 1 << 2;

fn machine(revision: &str, capabilities: u64) -> Machine {
    let device = Device::gpu("GPU").extensions(&format!("cl_khr_command_buffer@{revision}"));
    Machine::new([Platform::new("Mock", [device.info(0x12A9, capabilities.to_ne_bytes())])])
}

/// A launch whose kernel and buffer nothing else holds.
fn recording(queue: &Queue) -> Result<CommandBuffer> {
    let program = Program::builder().src(SOURCE).build(&queue.context())?;
    let buffer = Buffer::from_slice(queue, &[0; 4])?;
    let kernel = Kernel::builder()
        .program(&program)
        .name("add")
        .global_work_size(4)
        .arg(&buffer)
        .arg(1)
        .build()?;
    let mut recorder = CommandBuffer::record(queue)?;
    // SAFETY: the mock runs no kernel code.
    unsafe { recorder.launch(&kernel) }?;
    recorder.finalize()
}

#[test]
fn a_replay_is_one_call_and_holds_its_objects_while_pending() {
    for (revision, flags) in [("0.9.0", &[0x1293, 1, 0][..]), ("1.0.0", &[])] {
        machine(revision, SIMULTANEOUS_USE).run(|mock| {
            let commands = recording(&queue())?;
            assert_eq!(list(&mock.last("clCreateCommandBufferKHR"), "properties"), flags);
            mock.hold();
            let calls = mock.calls_during(|| (0..3).for_each(|_| commands.enq().unwrap()));
            assert_eq!(names(&calls), ["clEnqueueCommandBufferKHR"; 3]);
            drop(commands);
            thread::sleep(Duration::from_millis(50));
            let kinds = ["command buffer", "kernel", "memory object"];
            assert!(kinds.iter().all(|kind| mock.unreleased().contains_key(kind)));
            mock.resume();
            assert!(eventually(|| mock.unreleased().is_empty()));
            Ok(())
        });
    }
}

#[test]
fn on_an_out_of_order_queue_a_replay_waits_on_a_pending_one_but_not_on_a_failed_one() {
    machine("1.0.0", 0).run(|mock| {
        let commands = recording(&Queue::builder().out_of_order().build()?)?;
        let waits = || list(&mock.last("clEnqueueCommandBufferKHR"), "wait_list");
        mock.hold();
        let first = commands.enq_async()?;
        commands.enq()?;
        assert_eq!(waits(), [first.as_ptr() as u64]);
        mock.fail_commands(-5);
        mock.resume();
        commands.enq_async()?.wait()?;
        assert_eq!(waits(), []);
        Ok(())
    });
}

#[test]
fn the_host_waits_where_a_pending_buffer_would_be_refused() {
    machine("0.9.6", 0).run(|mock| {
        let commands = recording(&queue())?;
        mock.hold();
        commands.enq()?;
        thread::scope(|scope| {
            let second = scope.spawn(|| commands.enq());
            assert!(eventually(|| mock.count("clWaitForEvents") > 0));
            assert_eq!(mock.count("clEnqueueCommandBufferKHR"), 1);
            mock.resume();
            second.join().unwrap()
        })?;
        assert_eq!(mock.count("clEnqueueCommandBufferKHR"), 2);
        Ok(())
    });
}

#[test]
fn asking_for_the_state_starts_a_replay() {
    machine("1.0.0", 0).run(|mock| {
        mock.need_flush();
        let commands = recording(&queue())?;
        commands.enq()?;
        assert_eq!(mock.pending(), 1);
        commands.state()?;
        assert_eq!(mock.pending(), 0);
        Ok(())
    });
}

/// The driver keeps the arguments that a launch was recorded with, but not alive.
#[test]
fn before_opencl_2_1_a_launch_is_recorded_without_a_clone() {
    super::machine((1, 2), "cl_khr_command_buffer cl_khr_extended_versioning").run(|_| {
        let queue = queue();
        let program = Program::builder().src(SOURCE).build(&queue.context())?;
        let mut builder = Kernel::builder();
        builder.program(&program).name("add").global_work_size(4).arg(None::<&Buffer<i32>>).arg(1);
        let (kernel, mut recorder) = (builder.build()?, CommandBuffer::record(&queue)?);
        for value in 0..2 {
            kernel.set_arg(0, Buffer::from_slice(&queue, &[value; 4])?)?;
            // SAFETY: the mock runs no kernel code.
            unsafe { recorder.launch(&kernel) }?;
        }
        drop(kernel);
        Ok(recorder.finalize()?.enq_async()?.wait()?)
    });
    super::machine((1, 2), "cl_khr_command_buffer").run(|_| {
        assert_err(CommandBuffer::record(&queue()), &["cl_khr_extended_versioning"]);
        Ok(())
    });
}
