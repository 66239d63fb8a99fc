//! Objects that pass to and from other libraries, which raw calls stand in for.

use std::ptr::{null, null_mut};

use futures::executor::block_on;
use ocl::enums::ImageChannelDataType::UnormInt8;
use ocl::ffi::{self, CL_OUT_OF_RESOURCES, CL_SUCCESS};
use ocl::memory::Pool;
use ocl::{Buffer, Context, Event, Image, Queue};

use crate::common::assert_err;
use crate::harness::run;

#[test]
fn references_balance_in_both_directions() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let (buffer, event) =
            (Buffer::from_slice(&queue, &[1, 2])?, queue.enqueue_marker(None::<()>)?);
        event.wait()?;
        let raw = [
            queue.context().retain_raw()?,
            queue.retain_raw()?,
            buffer.retain_raw()?,
            event.retain_raw()?,
        ];
        drop((queue, buffer, event));
        let theirs = raw.map(|handle| mock.references(handle));
        assert_eq!(theirs[1..], [1; 3]);

        // SAFETY: each has the reference from above, until it is released here.
        unsafe {
            let (context, queue) =
                (Context::from_raw_shared(raw[0])?, Queue::from_raw_shared(raw[1])?);
            let (buffer, event) =
                (Buffer::<i32>::from_raw_shared(&queue, raw[2])?, Event::from_raw_shared(raw[3])?);
            assert_eq!(queue.context().as_core(), context.as_core());
            assert_eq!((buffer.to_vec()?, event.is_complete()?), (vec![1, 2], true));
            drop((context, queue, buffer, event));
            assert_eq!(raw.map(|handle| mock.references(handle)), theirs);

            ffi::clReleaseEvent(raw[3]);
            ffi::clReleaseMemObject(raw[2]);
            ffi::clReleaseCommandQueue(raw[1]);
            ffi::clReleaseContext(raw[0]);
        }
        assert_eq!(raw.map(|handle| mock.references(handle)), [0; 4]);
        Ok(())
    });
}

#[test]
fn what_cannot_be_shared_is_an_error() {
    run(|mock| {
        let (queue, other) = (Queue::builder().build()?, Queue::builder().build()?);
        let buffer = Buffer::from_slice(&queue, &[0u8; 3])?;
        let image = Image::<u8>::builder()
            .channel_data_type(UnormInt8)
            .queue(queue.clone())
            .dims((2, 2))
            .build()?;
        // SAFETY: each handle is null or live.
        unsafe {
            assert_err(Context::from_raw_shared(null_mut()), &["null"]);
            assert_err(Queue::from_raw_shared(null_mut()), &["null"]);
            assert_err(Event::from_raw_shared(null_mut()), &["null"]);
            assert_err(Buffer::<u8>::from_raw_shared(&queue, null_mut()), &["null"]);
            assert_err(Buffer::<u8>::from_raw_shared(&queue, image.as_ptr()), &["not an image"]);
            assert_err(
                Buffer::<u8>::from_raw_shared(&other, buffer.as_ptr()),
                &["different contexts"],
            );
            assert_err(
                Buffer::<u32>::from_raw_shared(&queue, buffer.as_ptr()),
                &["3 bytes", "needs 4"],
            );
        }
        assert_err(Event::empty().retain_raw(), &["empty"]);
        mock.fail_once("clRetainMemObject", CL_OUT_OF_RESOURCES);
        assert_err(buffer.retain_raw(), &["clRetainMemObject"]);
        assert_eq!(mock.references(buffer.as_ptr()), 1);
        Ok(())
    });
}

#[test]
fn an_event_of_a_queue_that_nobody_flushes_can_be_awaited() {
    run(|mock| {
        let theirs = Queue::builder().build()?.retain_raw()?;
        mock.need_flush();
        let mut marker = null_mut();
        // SAFETY: the queue and the event are live until they are released here.
        unsafe {
            assert_eq!(
                ffi::clEnqueueMarkerWithWaitList(theirs, 0, null(), &mut marker),
                CL_SUCCESS
            );
            assert_eq!(mock.pending(), 1);
            let event = Event::from_raw_shared(marker)?;
            assert_eq!(mock.pending(), 0);
            block_on(event)?;
            ffi::clReleaseEvent(marker);
            ffi::clReleaseCommandQueue(theirs);
        }
        Ok(())
    });
}

#[test]
fn a_pool_lets_go_of_memory_that_another_library_keeps() {
    run(|mock| {
        let pool = Pool::new(&Queue::builder().build()?)?;
        let kept = pool.buffer::<u8>(256)?.create_sub_buffer(None, 0, 8)?.retain_raw()?;
        assert_eq!((pool.stats().held_bytes, pool.stats().lent_bytes), (0, 0));
        assert_eq!(mock.references(kept), 1);
        // SAFETY: this is the reference from above.
        unsafe { ffi::clReleaseMemObject(kept) };
        Ok(())
    });
}

/// Another library may still have commands on it, which only the driver knows of.
#[test]
fn a_result_whose_handle_was_taken_goes_back_to_the_driver() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let input = Buffer::from_slice(&queue, &[1.0f32; 64])?;
        let lent = (&input * 2.0).eval()?.as_ptr();
        queue.finish()?;
        assert_eq!(mock.references(lent), 0);
        Ok(())
    });
}
