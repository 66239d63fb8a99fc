//! Two queues that use one buffer in no order, which takes `unordered` or the core's wrappers.

use ocl::{Buffer, Event, EventList, ProQue, Queue, Result};

use crate::{build, second_queue, twins};

const SOURCE: &str =
    "kernel void bump(global int* x, int by) { if (by) x[get_global_id(0)] += by; }";

#[track_caller]
fn bump(pq: &ProQue, queue: &Queue, x: &Buffer<i32>, by: i32, after: &EventList) -> Result<Event> {
    let kernel = pq.kernel_builder("bump").arg(x).arg(by).global_work_size(x.len()).build()?;
    // SAFETY: there is an element for each work-item.
    unsafe { kernel.cmd().queue(queue).ewait(after).unordered().enq_async() }
}

/// `program` gets another queue and a buffer of zeros. It must be at fault unless it is to keep order.
fn needs_order(
    parts: &[&str],
    program: impl Fn(&ProQue, &Queue, &Buffer<i32>, bool) -> Result<()>,
) -> Result<()> {
    let pq = build(SOURCE)?;
    twins([false, true], &[parts, &["races.rs:", "no order between them"]].concat(), |orders| {
        let (other, x) = (second_queue(&pq)?, Buffer::from_slice(pq.queue(), &[0; 64])?);
        program(&pq, &other, &x, orders)?;
        other.finish().and(pq.finish())
    });
    Ok(())
}

fn list(orders: bool, event: Event) -> EventList {
    orders.then_some(event).into_iter().collect()
}

#[test]
fn a_read_beside_a_kernel() -> Result<()> {
    needs_order(
        &["kernel `bump` writes `x`", "clEnqueueReadBuffer uses"],
        |pq, other, x, orders| {
            let bumped = bump(pq, pq.queue(), x, 1, &EventList::new())?;
            let mut seen = [0; 64];
            x.read(&mut seen).queue(other).ewait(&list(orders, bumped)).unordered().enq()?;
            assert_eq!(seen, [1; 64]);
            Ok(())
        },
    )
}

#[test]
fn a_kernel_beside_a_fill() -> Result<()> {
    needs_order(&["clEnqueueFillBuffer writes elements 0 to 63"], |pq, other, x, orders| {
        x.cmd().fill(1, None).enq()?;
        if orders {
            pq.finish()?;
        }
        bump(pq, other, x, 1, &EventList::new()).map(drop)
    })
}

#[test]
fn two_kernels() -> Result<()> {
    needs_order(&["kernel `bump` writes `x`"], |pq, other, x, orders| {
        let first = bump(pq, pq.queue(), x, 1, &EventList::new())?;
        if orders {
            futures::executor::block_on(first)?;
        }
        bump(pq, other, x, 2, &EventList::new()).map(drop)
    })
}

#[test]
fn a_write_beside_an_earlier_read() -> Result<()> {
    needs_order(&["clEnqueueWriteBuffer writes elements 8 to 9"], |_, other, x, orders| {
        let reading = x.read_owned(vec![0; 64]).enq()?;
        x.write(&[1, 2])
            .offset(8)
            .queue(other)
            .unordered()
            .ewait(&list(orders, reading.event().clone().into()))
            .enq()
    })
}

#[test]
fn a_wait_for_the_wrong_event() -> Result<()> {
    needs_order(&[], |pq, other, x, orders| {
        let before = pq.queue().enqueue_marker(None::<()>)?;
        let bumped = bump(pq, pq.queue(), x, 1, &EventList::new())?;
        let waits = list(true, if orders { bumped } else { before });
        bump(pq, other, x, 0, &waits).map(drop)
    })
}

#[test]
fn sub_buffers_that_overlap() -> Result<()> {
    let pq = build(SOURCE)?;
    twins([1025, 1024], &["no order between them"], |len| {
        let (other, whole) = (second_queue(&pq)?, Buffer::from_slice(pq.queue(), &[0; 2048])?);
        whole.create_sub_buffer(None, 0, len)?.cmd().fill(1, None).enq()?;
        whole
            .create_sub_buffer(None, 1024, 1024)?
            .cmd()
            .queue(&other)
            .fill(2, None)
            .unordered()
            .enq()?;
        other.finish().and(pq.finish())
    });
    Ok(())
}

#[test]
fn order_passes_through_a_third_queue() -> Result<()> {
    needs_order(&[], |pq, other, x, orders| {
        let bumped = bump(pq, pq.queue(), x, 1, &EventList::new())?;
        let third = second_queue(pq)?;
        let relayed = third.enqueue_marker(Some(&list(orders, bumped)))?;
        bump(pq, other, x, 1, &list(true, relayed)).map(drop)
    })
}

#[test]
fn kernels_that_could_write_but_only_read_are_no_race() -> Result<()> {
    needs_order(&[], |pq, other, x, only_reads| {
        bump(pq, pq.queue(), x, 0, &EventList::new())?;
        bump(pq, other, x, (!only_reads).into(), &EventList::new()).map(drop)
    })
}
