//! What keeps replays apart and their objects alive.

use std::thread;
use std::time::Duration;

use mock_driver::{Device, Platform};
use ocl::ext::CommandBuffer;
use ocl::{Buffer, Kernel, Program, Queue, Result};

use super::{list, queue};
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
