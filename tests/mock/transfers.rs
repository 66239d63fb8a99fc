//! The driver never touches freed memory, however a transfer or mapping is let go of.
//!
//! The mock holds commands back here, so a drop that blocked would hang the test.

use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use futures::executor::block_on;
use mock_driver::{Callbacks, Mock, cl};
use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
use ocl::{Buffer, Event, Image, Queue, Result};

use crate::allocator::{STORAGE_LEN, live_storage, storage};
use crate::awaiting::{Task, WAYS_TO_FAIL};
use crate::harness::{eventually, run};

fn buffer(value: i32) -> Result<(Queue, Buffer<i32>)> {
    let queue = Queue::builder().build()?;
    let buffer = Buffer::from_slice(&queue, &[value; STORAGE_LEN])?;
    Ok((queue, buffer))
}

pub fn image(queue: &Queue, pixels: &[i32]) -> Result<Image<i32>> {
    let builder = Image::builder().queue(queue.clone()).dims([pixels.len(), 1]);
    let builder = builder.channel_order(ImageChannelOrder::R).copy_host_slice(pixels);
    builder.channel_data_type(ImageChannelDataType::SignedInt32).build()
}

/// Gives the helper thread a few sweeps in which to do something wrong.
fn linger() {
    thread::sleep(Duration::from_millis(60));
}

#[test]
fn commands_start_without_being_polled() {
    run(|mock| {
        let (queue, buffer) = buffer(0)?;
        let image = image(&queue, &[0; 4])?;
        let mut shared = ocl::svm::SvmVec::<i32>::new(&queue, 4)?;
        mock.need_flush();
        macro_rules! assert_starts {
            ($($command:expr;)*) => {$(
                let _future = $command?;
                assert_eq!(mock.pending(), 0, "{}", stringify!($command));
            )*};
        }
        assert_starts! {
            buffer.write_owned(storage(1)).enq();
            buffer.read_owned(storage(0)).enq();
            buffer.cmd().fill(2, None).enq_async();
            image.write_owned(vec![3; 4]).enq();
            image.read_owned(vec![0; 4]).enq();
            image.cmd().fill(4).enq_async();
            shared.fill(5).enq_async();
            // SAFETY: nothing else uses the buffer from here on.
            unsafe { buffer.map().enq_async() };
        }
        Ok(())
    });
}

#[test]
fn dropped_transfers_keep_their_storage_until_they_end() {
    for when in [Callbacks::Inline, Callbacks::Late, Callbacks::Twice, Callbacks::Never] {
        run(|mock| {
            let (queue, buffer) = buffer(0)?;
            let image = image(&queue, &[0; STORAGE_LEN])?;
            mock.callbacks(when);
            mock.hold();
            drop(buffer.write_owned(storage(7)).enq()?);
            drop(Task::asleep(buffer.read_owned(storage(0).into_boxed_slice()).enq()?));
            drop(Task::asleep(image.write_owned(storage(8)).enq()?));
            drop(image.read_owned(storage(0)).enq()?);
            for left in (1..=4).rev() {
                linger();
                assert_eq!((live_storage(), mock.pending()), (left, left as usize));
                mock.step(1);
                assert!(eventually(|| live_storage() < left));
            }
            mock.resume();
            mock.fire_late_callbacks();
            assert_eq!(buffer.to_vec()?, [7; STORAGE_LEN]);
            assert_eq!(image.to_vec()?, [8; STORAGE_LEN]);
            Ok(())
        });
    }
}

#[test]
fn a_transfer_outlives_every_handle() {
    run(|mock| {
        let data: Arc<[i32]> = Arc::new([1, 2]);
        mock.hold();
        drop(buffer(0)?.1.write_owned(data.clone()).enq()?);
        linger();
        assert_eq!(Arc::strong_count(&data), 2);
        mock.resume();
        assert!(eventually(|| Arc::strong_count(&data) == 1));
        Ok(())
    });
}

#[test]
fn a_forgotten_transfer_leaks_its_storage() {
    run(|mock| {
        let (_, buffer) = buffer(0)?;
        mock.hold();
        let transfer = buffer.write_owned(storage(7)).enq()?;
        let event = transfer.event().as_ptr();
        mem::forget(Task::asleep(transfer));
        mock.resume();
        linger();
        assert_eq!(live_storage(), 1);
        assert_eq!(buffer.to_vec()?, [7; STORAGE_LEN]);
        // SAFETY: this is the reference that the forgotten transfer owned.
        drop(unsafe { Event::from_raw(event) });
        Ok(())
    });
}

#[test]
fn a_failed_transfer_gives_its_storage_back_or_frees_it() {
    for how in WAYS_TO_FAIL {
        run(|mock| {
            let (_, buffer) = buffer(0)?;
            mock.failed_events(how);
            mock.hold();
            let awaited = Task::asleep(buffer.write_owned(storage(7)).enq()?);
            drop(buffer.read_owned(storage(0)).enq()?);
            mock.fail_commands(cl::OUT_OF_RESOURCES);
            let error = awaited.output_within_a_second().unwrap_err();
            assert_eq!(error.into_storage(), [7; STORAGE_LEN]);
            assert!(eventually(|| live_storage() == 0));
            Ok(())
        });
    }
}

/// An error from one of these calls doesn't mean that the command has ended.
#[test]
fn storage_stays_while_the_driver_cannot_tell_how_a_transfer_is_doing() {
    let ways_to_let_go: [fn(&Queue, &Buffer<i32>); 4] = [
        |_, buffer| drop(buffer.read_owned(storage(0)).enq()),
        |_, buffer| drop(buffer.read_owned(storage(0)).enq().map(block_on)),
        |_, buffer| drop(buffer.read_owned(storage(0)).enq().map(|transfer| transfer.wait())),
        |queue, buffer| {
            let mut data = storage(0);
            drop(queue.scope(|scope| scope.read(buffer, &mut data).enq()));
        },
    ];
    for call in ["clFlush", "clGetEventInfo", "clWaitForEvents", "clRetainEvent"] {
        run(|mock| {
            let (queue, buffer) = buffer(0)?;
            mock.hold();
            mock.fail(call, cl::OUT_OF_HOST_MEMORY);
            let live = thread::scope(|scope| {
                for let_go in ways_to_let_go {
                    let (queue, buffer) = (&queue, &buffer);
                    scope.spawn(move || let_go(queue, buffer));
                }
                eventually(|| mock.pending() == 4);
                linger();
                let live = live_storage();
                mock.resume();
                live
            });
            assert_eq!(live, 4, "with {call} failing");
            assert!(eventually(|| live_storage() == 0));
            Ok(())
        });
    }
}

#[test]
fn storage_leaks_if_the_driver_can_neither_wait_nor_tell() {
    run(|mock| {
        let (queue, buffer) = buffer(0)?;
        mock.hold();
        let [dropped, awaited, waited] = [(); 3].map(|()| buffer.read_owned(storage(0)).enq());
        mock.fail("clGetEventInfo", cl::OUT_OF_HOST_MEMORY);
        mock.fail("clWaitForEvents", cl::OUT_OF_HOST_MEMORY);
        drop(dropped?);
        assert!(block_on(awaited?).unwrap_err().into_storage().is_empty());
        assert!(waited?.wait().unwrap_err().into_storage().is_empty());

        // A scope can't leak, so it waits for the whole queue.
        let mut borrowed = [1];
        thread::scope(|threads| {
            threads.spawn(|| {
                eventually(|| mock.pending() == 4);
                linger();
                mock.resume();
            });
            queue.scope(|scope| scope.read(&buffer, &mut borrowed).enq()).unwrap_err();
            assert_eq!((mock.pending(), borrowed), (0, [0]));
        });
        assert_eq!(live_storage(), 3);
        Ok(())
    });
}

/// Runs a scope whose body ends as `end` does, and lets its transfers run only some time later.
fn scope_ending(mock: Mock, end: fn() -> Result<()>) -> Result<thread::Result<Result<()>>> {
    let (queue, buffer) = buffer(0)?;
    let (source, mut target) = ([1, 2], [0; 3]);
    mock.hold();
    let outcome = thread::scope(|threads| {
        threads.spawn(|| {
            eventually(|| mock.pending() == 2);
            linger();
            mock.resume();
        });
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            queue.scope(|scope| {
                scope.write(&buffer, &source).offset(1).enq()?;
                scope.read(&buffer, &mut target).enq()?;
                end()
            })
        }));
        assert_eq!((mock.pending(), target), (0, [0, 1, 2]));
        outcome
    });
    Ok(outcome)
}

#[test]
fn a_scope_waits_on_return_on_error_and_on_unwind() {
    run(|mock| {
        assert!(matches!(scope_ending(mock, || Ok(()))?, Ok(Ok(()))));
        assert!(matches!(scope_ending(mock, || Err("on purpose".into()))?, Ok(Err(_))));
        assert!(scope_ending(mock, || panic!("on purpose"))?.is_err());
        Ok(())
    });
}

#[test]
fn a_scope_reports_a_transfer_that_failed() {
    for how in WAYS_TO_FAIL {
        run(|mock| {
            let ((queue, buffer), mut target) = (buffer(1)?, [0]);
            mock.failed_events(how);
            mock.hold();
            let outcome = queue.scope(|scope| {
                scope.read(&buffer, &mut target).enq()?;
                mock.fail_commands(cl::OUT_OF_RESOURCES);
                Ok(())
            });
            assert_eq!((outcome.is_err(), target), (true, [0]));
            Ok(())
        });
    }
}

#[test]
fn a_dropped_map_future_unmaps_after_its_map() {
    run(|mock| {
        let (queue, buffer) = buffer(0)?;
        let other = Queue::builder().context(&queue.context()).build()?;
        let gate = Event::user(&queue)?;
        // SAFETY: nothing else uses the buffer.
        let future = unsafe { buffer.map().ewait(&gate).enq_async() }?;
        drop(Task::asleep(future.with_unmap_queue(other)));
        assert_eq!(mock.pending(), 3, "the map, the unmap, and the dropped queue's last marker");
        gate.set_complete()?;
        assert_eq!((mock.pending(), buffer.map_count()?), (0, 0));
        Ok(())
    });
}

#[test]
fn dropped_shared_memory_is_freed_after_its_commands() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let other = Queue::builder().context(&queue.context()).build()?;
        let mut shared = ocl::svm::SvmVec::<i32>::new(&queue, 4)?;
        let gate = Event::user(&queue)?;
        shared.fill(1).queue(&other).ewait(&gate).enq()?;
        drop(shared);
        linger();
        assert_eq!(mock.count("clSVMFree"), 0);
        gate.set_complete()?;
        assert!(eventually(|| mock.count("clSVMFree") == 1));
        Ok(())
    });
}
