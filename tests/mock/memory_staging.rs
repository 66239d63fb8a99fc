//! Staging and pinned memory under faults, and on the devices that get them.

use std::thread;
use std::time::Duration;

use mock_driver::{Device, Mock, Platform, Value};
use ocl::ffi::{CL_MEM_ALLOC_HOST_PTR, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES};
use ocl::memory::{PinnedVec, Staging, set_staging, staged_bytes};
use ocl::{Buffer, Event, Queue, Result};

use crate::common::assert_err;
use crate::harness::{Machine, eventually, run};

const MIB: usize = 1 << 20;
const LEN: usize = 8 * MIB;

fn forced() -> Machine {
    Machine::new([Platform::default()]).env("OCL_STAGING", "Always")
}

fn buffer(len: usize) -> Result<(Queue, Buffer<u8>)> {
    let queue = Queue::builder().build()?;
    Ok((queue.clone(), Buffer::builder().queue(queue).len(len).build()?))
}

/// All the memory that was ever pinned.
fn pinned_bytes(mock: Mock) -> usize {
    let is_pinned = |call: &&mock_driver::Call| {
        call.name == "clCreateBuffer" && call["flags"] == Value::Number(CL_MEM_ALLOC_HOST_PTR as _)
    };
    let size = |call: &mock_driver::Call| match call["size"] {
        Value::Number(size) => size as usize,
        _ => unreachable!(),
    };
    mock.log().iter().filter(is_pinned).map(size).sum()
}

#[test]
fn by_default_only_a_discrete_device_gets_it_once_it_repays() {
    let enough_cores = thread::available_parallelism().unwrap().get() >= 6;
    for (device, suits) in [
        (Device::gpu("discrete"), enough_cores),
        (Device::integrated_gpu("integrated"), false),
        (Device::cpu("cpu"), false),
    ] {
        Machine::new([Platform::new("mock", [device])]).env("OCL_STAGING", "").run(|mock| {
            let ((queue, buffer), data) = (buffer(32 * MIB)?, vec![1; 32 * MIB]);
            buffer.write(&data).enq()?;
            buffer.write(&data[1..]).enq()?;
            assert_eq!((mock.count("clEnqueueWriteBuffer"), pinned_bytes(mock)), (2, 0));
            buffer.write(&data).enq()?;
            assert_eq!(staged_bytes(&queue)?, if suits { data.len() as u64 } else { 0 });
            Ok(())
        });
    }
}

#[test]
fn the_variable_turns_it_off_or_is_refused() {
    forced().env("OCL_STAGING", "never").run(|mock| {
        let (buffer, data) = (buffer(64 * MIB)?.1, vec![1; 64 * MIB]);
        buffer.write(&data).enq()?;
        assert_eq!(mock.count("clEnqueueWriteBuffer"), 1);
        Ok(())
    });
    forced().env("OCL_STAGING", "maybe").run(|_| {
        assert_err(buffer(LEN)?.1.to_vec(), &["OCL_STAGING", "`maybe`", "auto, never or always"]);
        Ok(())
    });
}

#[test]
fn the_pinned_memory_is_bounded_and_freed_with_the_context() {
    forced().run(|mock| {
        let (queue, buffer) = buffer(64 * MIB)?;
        (0..3).try_for_each(|_| buffer.to_vec().map(drop))?;
        assert!((1..=24 * MIB).contains(&pinned_bytes(mock)));
        set_staging(&queue, Staging::Never)?;
        assert_eq!(mock.unreleased()["memory object"], 1);

        set_staging(&queue, Staging::Always)?;
        buffer.to_vec()?;
        assert!(mock.unreleased()["memory object"] > 1);
        drop((queue, buffer));
        assert_eq!(mock.unreleased(), [].into());
        assert_eq!(mock.count("clEnqueueMapBuffer"), mock.count("clEnqueueUnmapMemObject"));
        Ok(())
    });
}

#[test]
fn without_pinned_memory_the_driver_does_the_transfer() {
    forced().run(|mock| {
        let (queue, buffer) = buffer(LEN)?;
        for (value, call) in [(1, "clCreateBuffer"), (2, "clEnqueueMapBuffer")] {
            mock.fail(call, CL_OUT_OF_HOST_MEMORY);
            assert_err(PinnedVec::<u8>::new(&queue, 8), &[call]);
            buffer.write(&vec![value; LEN]).enq()?;
            assert!(buffer.to_vec()? == vec![value; LEN]);
            mock.behave();
        }
        assert_eq!(staged_bytes(&queue)?, 0);
        Ok(())
    });
}

#[test]
fn a_fault_anywhere_gives_the_data_or_an_error() {
    forced().run(|mock| {
        let (buffer, mut errors) = (buffer(LEN)?.1, 0);
        let mut data = vec![0; LEN];
        for round in 0..50 {
            let value = round as u8;
            buffer.write(&vec![value; LEN]).enq()?;
            mock.fail_nth(round, CL_OUT_OF_RESOURCES);
            let outcome = buffer.read(&mut data).enq();
            mock.behave();
            errors += usize::from(outcome.is_err());
            assert!(outcome.is_err() || data == vec![value; LEN], "call {round}");
            assert_eq!(mock.pending(), 0, "call {round}");
        }
        assert!(errors >= 8, "{errors} errors");
        Ok(())
    });
}

/// Starts a staged write, and returns once some chunks are held back in the queue.
fn with_a_write_under_way(mock: Mock, buffer: &Buffer<u8>, meanwhile: impl FnOnce()) -> Result<()> {
    let data = vec![1; LEN];
    buffer.write(&data).enq()?;
    mock.hold();
    thread::scope(|scope| {
        let writer = scope.spawn(|| buffer.write(&data).enq());
        assert!(eventually(|| mock.pending() == 1), "the marker");
        mock.step(1);
        assert!(eventually(|| mock.pending() > 0), "a chunk");
        meanwhile();
        mock.resume();
        writer.join().unwrap()
    })
}

#[test]
fn a_chunk_that_fails_fails_the_transfer() {
    forced().run(|mock| {
        let buffer = buffer(LEN)?.1;
        let outcome =
            with_a_write_under_way(mock, &buffer, || mock.fail_commands(CL_OUT_OF_RESOURCES));
        assert_err(outcome, &["(-14)"]);
        assert_eq!(mock.pending(), 0);
        Ok(())
    });
}

#[test]
fn no_command_gets_between_the_chunks() {
    forced().run(|mock| {
        let buffer = buffer(LEN)?.1;
        thread::scope(|scope| {
            with_a_write_under_way(mock, &buffer, || {
                scope.spawn(|| buffer.cmd().fill(2, None).enq().unwrap());
                thread::sleep(Duration::from_millis(100));
                assert_eq!(mock.count("clEnqueueFillBuffer"), 0);
            })
        })?;
        assert!(buffer.to_vec()? == vec![2; LEN]);
        Ok(())
    });
}

/// The other thread may be the driver's own, so it can't wait for the device for good.
#[test]
fn a_command_that_has_waited_too_long_comes_after_the_whole_transfer() {
    thorough!();
    forced().run(|mock| {
        let buffer = buffer(8 * LEN)?.1;
        let (data, mut seen) = (vec![1; 8 * LEN], vec![0; 8 * LEN]);
        buffer.write(&data).enq()?;
        mock.hold();
        thread::scope(|scope| {
            let reader = scope.spawn(|| buffer.read(&mut seen).enq());
            assert!(eventually(|| mock.pending() == 1), "the marker");
            mock.step(1);
            assert!(eventually(|| mock.pending() > 0), "a chunk");
            let filled = buffer.cmd().fill(2, None).enq();
            mock.resume();
            filled.and(reader.join().unwrap())
        })?;
        assert!(seen == data);
        assert!(buffer.to_vec()? == vec![2; 8 * LEN]);
        Ok(())
    });
}

/// The other thread must not be held up, since it is the one that opens the gate.
#[test]
fn a_command_that_comes_while_it_waits_leaves_it_whole() {
    forced().run(|mock| {
        let (queue, buffer) = buffer(LEN)?;
        let gate = Event::user(&queue.context())?;
        buffer.skip_zeros();
        thread::scope(|scope| {
            let writer = scope.spawn(|| buffer.write(&vec![1; LEN]).ewait(&gate).enq());
            assert!(eventually(|| mock.pending() == 1));
            queue.enqueue_marker(None::<()>)?;
            gate.set_complete()?;
            writer.join().unwrap()
        })?;
        assert_eq!(mock.count("clEnqueueWriteBuffer"), 1);
        Ok(())
    });
}

#[test]
fn a_failed_event_in_the_wait_list_is_an_error() {
    forced().run(|mock| {
        let (queue, buffer) = buffer(LEN)?;
        let failed = Event::user(&queue.context())?;
        // SAFETY: the mock copes.
        unsafe { ocl::core::fail_user_event(failed.as_core(), -42) }?;
        assert_err(buffer.write(&vec![1; LEN]).ewait(&failed).enq(), &["-42"]);
        assert_eq!(mock.count("clEnqueueWriteBuffer"), 0);
        Ok(())
    });
}

#[test]
fn a_dropped_transfer_keeps_its_pinned_memory_until_it_ends() {
    run(|mock| {
        let (queue, buffer) = buffer(4)?;
        let pinned = PinnedVec::from_slice(&queue, &[1, 2, 3, 4])?;
        mock.hold();
        drop(buffer.write_owned(pinned).enq()?);
        assert_eq!(mock.count("clEnqueueUnmapMemObject"), 0);
        mock.resume();
        assert!(eventually(|| mock.count("clEnqueueUnmapMemObject") == 1));
        assert_eq!(buffer.to_vec()?, [1, 2, 3, 4]);
        Ok(())
    });
}
