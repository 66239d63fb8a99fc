//! Programs without faults, which the check must neither accuse, change nor hang.

use std::thread;

use ocl::enums::ProfilingInfo;
use ocl::{Buffer, CommandQueueProperties, Event, Queue, Result};

use crate::{blank, build, launch, second_queue};

const SOURCE: &str = "
    kernel void bump(global int* x) { x[get_global_id(0)] += 1; }
    kernel void set(global uchar* x, uchar to) { x[get_global_id(0)] = to; }
    kernel void mirror(global int* whole, global int* part) { part[0] = 5; whole[1] = whole[0]; }
    kernel void spin(global uint* x) { uint v = *x; for (int i = 0; i < 1 << 22; i++) v = v * v + 1; *x = v; }";

#[test]
fn the_host_writes_a_buffer_before_it_sets_a_user_event() -> Result<()> {
    let pq = build(SOURCE)?;
    let (other, x, gate) = (second_queue(&pq)?, blank::<i32>(&pq, 4)?, Event::user(pq.context())?);
    let kernel = pq.kernel_builder("bump").arg(&x).global_work_size(4).build()?;
    // SAFETY: there is an element for each work-item.
    unsafe { kernel.cmd().ewait(&gate).enq() }?;
    let reading = x.read_owned(vec![0; 4]).enq()?;
    x.write(&[1, 2, 3, 4]).queue(&other).unordered().enq()?;
    other.finish()?;
    gate.set_complete()?;
    assert_eq!(reading.wait()?, [2, 3, 4, 5]);
    Ok(())
}

#[test]
fn any_byte_can_be_written_to_a_new_buffer() -> Result<()> {
    let pq = build(SOURCE)?;
    for value in 0..=255u8 {
        let len = 1 + usize::from(value) % 7;
        let x = blank::<u8>(&pq, len)?;
        launch(pq.kernel_builder("set").arg(&x).arg(value), len)?;
        assert_eq!(x.to_vec()?, vec![value; len]);
    }
    Ok(())
}

#[test]
fn threads_share_a_queue_and_a_buffer() -> Result<()> {
    let pq = build(SOURCE)?;
    let x = Buffer::from_slice(pq.queue(), &[0; 16])?;
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                (0..50).for_each(|_| drop(launch(pq.kernel_builder("bump").arg(&x), 16).unwrap()))
            });
        }
    });
    assert_eq!(x.to_vec()?, [200; 16]);
    Ok(())
}

#[test]
fn an_out_of_order_queue_fills_a_buffer_in_pieces() -> Result<()> {
    let pq = build(SOURCE)?;
    let flag = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let queue = Queue::new(pq.context(), pq.device(), Some(flag));
    need!(crate::common::has_out_of_order_queues(), "an out-of-order queue");
    let (queue, x) = (queue?, blank::<u8>(&pq, 70)?);
    for piece in 0..10 {
        let mut builder = pq.kernel_builder("set");
        launch(
            builder.queue(queue.clone()).arg(&x).arg(piece as u8).global_work_offset(piece * 7),
            7,
        )?;
    }
    queue.finish()?;
    assert_eq!(x.to_vec()?, Vec::from_iter((0..70).map(|at| at / 7)));
    Ok(())
}

#[test]
fn a_buffer_and_its_sub_buffer_are_the_same_memory() -> Result<()> {
    let pq = build(SOURCE)?;
    let whole = Buffer::from_slice(pq.queue(), &[0; 4])?;
    launch(pq.kernel_builder("mirror").arg(&whole).arg(&whole.create_sub_buffer(None, 0, 1)?), 1)?;
    assert_eq!(whole.to_vec()?, [5, 5, 0, 0]);
    Ok(())
}

#[test]
fn other_code_may_write_a_buffer_whose_handle_it_has() -> Result<()> {
    let x = blank::<i32>(&build("")?, 4)?;
    assert!(!x.as_ptr().is_null());
    x.to_vec().map(drop)
}

#[test]
fn the_event_of_a_launch_has_the_kernels_times() -> Result<()> {
    fails!(the_event_of_a_launch_has_the_kernels_times, Rusticl22 => "timing a command");
    let pq = build(SOURCE)?;
    let queue = Queue::builder().context(pq.context()).profiling().build()?;
    let x = Buffer::from_slice(&queue, &[3u32])?;
    let kernel =
        pq.kernel_builder("spin").arg(&x).queue(queue.clone()).global_work_size(1).build()?;
    // SAFETY: the buffer has the one element.
    let event = unsafe { kernel.enq_async() }?;
    event.wait()?;
    // No device multiplies four million times in a row in a millisecond.
    assert!(event.duration()?.as_millis() >= 1);
    assert!(event.profiling_info(ProfilingInfo::End).is_ok());
    Ok(())
}

#[test]
fn unordered_launches_keep_each_others_atomic_updates() -> Result<()> {
    let pq = build("kernel void count(global int* x) { atomic_inc(x); }")?;
    let flag = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let queue = Queue::new(pq.context(), pq.device(), Some(flag));
    need!(crate::common::has_out_of_order_queues(), "an out-of-order queue");
    let (queue, x) = (queue?, Buffer::from_slice(pq.queue(), &[0])?);
    for _ in 0..50 {
        launch(pq.kernel_builder("count").queue(queue.clone()).arg(&x), 100)?;
    }
    queue.finish()?;
    assert_eq!(x.to_vec()?, [5000]);
    Ok(())
}

#[test]
fn a_buffer_is_written_through_its_image() -> Result<()> {
    fails!(a_buffer_is_written_through_its_image, Rusticl22 => "an image of a buffer");
    use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
    let pq = build(SOURCE)?;
    let x = blank::<i32>(&pq, 4)?;
    let image = ocl::Image::<i32>::builder()
        .queue(pq.queue().clone())
        .image_type(MemObjectType::Image1dBuffer)
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::SignedInt32)
        .buffer_sync(x.as_core().clone())
        .dims(1)
        .build()?;
    image.write(&[1, 2, 3, 4]).enq()?;
    launch(pq.kernel_builder("bump").arg(&x), 4)?;
    assert_eq!(x.to_vec()?, [2, 3, 4, 5]);
    Ok(())
}

#[test]
fn a_launch_that_the_driver_refuses_leaves_all_as_it_was() -> Result<()> {
    let pq = build(SOURCE)?;
    let x = Buffer::from_slice(pq.queue(), &[1; 4])?;
    for _ in 0..20 {
        let refused = launch(pq.kernel_builder("bump").arg(&x).local_work_size(1 << 20), 1 << 20);
        crate::common::assert_err(refused, &["local size"]);
    }
    launch(pq.kernel_builder("bump").arg(&x), 4)?;
    assert_eq!(x.to_vec()?, [2; 4]);
    Ok(())
}

#[test]
fn new_memory_is_read_and_two_queues_share_it_without_events() -> Result<()> {
    let pq = build(SOURCE)?;
    let (other, x) = (second_queue(&pq)?, pq.buffer_builder::<i32>().len(4).build()?);
    assert_eq!(x.to_vec()?, [0; 4]);
    let kernel = pq.kernel_builder("bump").arg(&x).global_work_size(4).build()?;
    for queue in [pq.queue(), &other, pq.queue(), &other] {
        // SAFETY: there is an element for each work-item.
        unsafe { kernel.cmd().queue(queue).enq() }?;
    }
    assert_eq!(x.to_vec()?, [4; 4]);
    Ok(())
}
