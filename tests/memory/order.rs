//! Commands follow their memory, on any queues, and wait for nothing else.

use std::thread;

use ocl::algo::Job;
use ocl::array::Array;
use ocl::svm::SvmVec;
use ocl::{Buffer, Context, Event, ProQue, Queue, Result, core};

use crate::common::{has_out_of_order_queues, supported};
use crate::{is_concurrent, queue, queue_in, unordered_queue_in};

const SOURCE: &str = "
    kernel void copy(global const int* from, global int* to) { to[get_global_id(0)] = from[get_global_id(0)]; }";

fn zeros(queue: &Queue, len: usize) -> Result<Buffer<i32>> {
    Buffer::from_slice(queue, &vec![0; len])
}

/// A second queue of each kind that the device has.
fn others(context: &Context) -> Vec<Queue> {
    [queue_in(context)].into_iter().chain(unordered_queue_in(context)).collect()
}

/// Whether the event ends while `gate` is still unset, which then is set.
fn passes(gate: &Event, event: &Event, milliseconds: u32) -> Result<bool> {
    let has_passed = (0..milliseconds).any(|_| {
        thread::sleep(std::time::Duration::from_millis(1));
        event.is_complete().unwrap()
    });
    gate.set_complete()?;
    event.wait().map(|()| has_passed)
}

/// An out-of-order queue on which a command passes one that is held up. NVIDIA's don't let it.
fn overtaking_queue() -> Result<Option<Queue>> {
    let Some(queue) = unordered_queue_in(&queue().context()).filter(|_| is_concurrent()) else {
        return Ok(None);
    };
    let (x, y, gate) = (zeros(&queue, 1)?, zeros(&queue, 1)?, Event::user(&queue)?);
    x.cmd().fill(1, None).ewait(&gate).unordered().enq()?;
    let second = y.cmd().fill(1, None).unordered().enq_async()?;
    Ok(passes(&gate, &second, 2000)?.then_some(queue))
}

#[test]
fn an_expression_waits_for_another_queues_operand() -> Result<()> {
    let first = queue();
    for second in others(&first.context()) {
        let (a, b) = (Array::<f32>::zeros(&first, [4096])?, Array::<f32>::zeros(&second, [4096])?);
        (0..300).try_for_each(|_| a.add_assign(1.0))?;
        assert!((&b + &a).to_array()?.to_vec()? == [300.0; 4096]);
    }
    Ok(())
}

#[test]
fn a_write_waits_for_a_reader_and_a_read_for_a_writer() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let first = queue();
    for second in others(&first.context()) {
        let (x, y, gate) = (zeros(&first, 8)?, zeros(&first, 8)?, Event::user(&first)?);
        x.copy(&y, None, None).ewait(&gate).enq()?;
        let fill = x.cmd().fill(5, None).queue(&second).enq_async()?;
        let read = x.read_owned(vec![0; 8]).enq()?;
        assert!(!passes(&gate, &fill, 50)?);
        assert_eq!((read.wait()?, y.to_vec()?), (vec![5; 8], vec![0; 8]));
    }
    Ok(())
}

/// Each of these would hang, since the gate opens only after the second queue's command has ended.
#[test]
fn nothing_else_waits() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let pq = ProQue::builder().src(SOURCE).dims(1024).build()?;
    type Case<'a> = &'a dyn Fn(&Buffer<i32>, &Event, &Queue) -> Result<Event>;
    let cases: [Case<'_>; 7] = [
        // Ranges that don't overlap, also of new memory.
        &|x, gate, other| {
            x.cmd().fill(1, Some(1024)).ewait(gate).enq()?;
            x.cmd().offset(1024).fill(2, None).queue(other).enq_async()
        },
        &|x, gate, other| {
            pq.queue().enqueue_marker(Some(gate))?;
            x.create_sub_buffer(None, 0, 1024)?.cmd().fill(1, None).enq()?;
            x.create_sub_buffer(None, 1024, 1024)?.cmd().fill(2, None).queue(other).enq_async()
        },
        // Two readers, one of them a kernel with a `const` pointer.
        &|x, gate, other| {
            let kernel = pq.kernel_builder("copy").arg(x).arg(zeros(pq.queue(), 1024)?).build()?;
            // SAFETY: both buffers have an element for each work-item.
            unsafe { kernel.cmd().ewait(gate).enq()? };
            x.copy(&zeros(other, 2048)?, None, None).queue(other).enq_async()
        },
        // The writer comes before the command that is held up.
        &|x, gate, other| {
            x.cmd().fill(1, None).enq()?;
            zeros(pq.queue(), 1)?.cmd().fill(1, None).ewait(gate).enq()?;
            x.cmd().fill(2, None).queue(other).enq_async()
        },
        &|x, gate, other| {
            x.cmd().fill(1, None).ewait(gate).enq()?;
            x.cmd().copy(&zeros(other, 2048)?, None, None).queue(other).unordered().enq_async()
        },
        &|x, gate, other| {
            x.cmd().fill(1, None).ewait(gate).enq()?;
            let (to, mut event, none) = (zeros(other, 1)?, Event::empty(), None::<()>);
            core::enqueue_copy_buffer(other, x, &to, 0, 0, 1, none, Some(&mut event))?;
            Ok(event)
        },
        // Views of one array.
        &|x, gate, other| {
            let (rows, mut event) = (Array::from_buffer(x, [2, 1024])?, Event::empty());
            Job::on(pq.queue()).ewait(gate).run(|| rows.index_axis(0, 0)?.assign(1))?;
            Job::on(other).enew(&mut event).run(|| rows.index_axis(0, 1)?.assign(2))?;
            Ok(event)
        },
    ];
    for other in others(pq.context()) {
        for case in cases {
            let x = Buffer::builder().queue(pq.queue().clone()).len(2048).build()?;
            let gate = Event::user(pq.context())?;
            case(&x, &gate, &other)?.wait()?;
            gate.set_complete()?;
            pq.finish()?;
        }
    }
    Ok(())
}

#[test]
fn out_of_order_only_related_commands_wait() -> Result<()> {
    let queue = overtaking_queue()?;
    need!(queue.is_some(), "a queue whose commands really overtake each other");
    let queue = queue.unwrap();
    let (x, y, gate) = (zeros(&queue, 300)?, zeros(&queue, 300)?, Event::user(&queue)?);
    x.cmd().fill(1, None).ewait(&gate).enq()?;
    // More than a record keeps apart.
    (0..299).try_for_each(|k| x.cmd().offset(k).fill(k as i32, Some(1)).enq())?;
    y.cmd().fill(7, None).enq()?;
    assert_eq!(y.to_vec()?, [7; 300]);
    let read = x.read_owned(vec![0; 300]).enq()?;
    gate.set_complete()?;
    assert!(read.wait()?.into_iter().eq((0..299).chain([1])));
    Ok(())
}

/// With a barrier for each step, PoCL takes cubic time, and Intel's runtime deadlocks.
#[test]
fn threads_take_many_array_steps_on_out_of_order_queues() {
    need!(has_out_of_order_queues() && is_concurrent(), "out-of-order queues");
    let context = queue().context();
    let steps = || -> Result<Vec<f32>> {
        let mut x = Array::<f32>::zeros(&unordered_queue_in(&context).unwrap(), [64])?;
        for _ in 0..600 {
            x = (&x + 1.0).to_array()?;
        }
        x.to_vec()
    };
    thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(steps)) {
            assert_eq!(thread.join().unwrap().unwrap(), [600.0; 64]);
        }
    });
}

/// Which thread comes first is open, but no two commands may run into each other.
#[test]
fn threads_that_update_one_array_lose_nothing() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let first = queue();
    let (x, mut queues) = (Array::<f32>::zeros(&first, [4096])?, others(&first.context()));
    queues.extend([first.clone(), first]);
    let update = |queue: &Queue| {
        Job::on(queue).run(|| {
            for _ in 0..20 {
                (0..5).try_for_each(|_| x.add_assign(1.0))?;
                let seen = x.to_vec()?;
                assert!(seen.iter().all(|&value| value == seen[0]), "a read saw half a step");
            }
            Ok(())
        })
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(queues.iter().map(|queue| scope.spawn(|| update(queue))));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })?;
    assert!(x.to_vec()? == [100.0 * queues.len() as f32; 4096]);
    Ok(())
}

#[test]
fn a_dropped_queues_commands_are_still_awaited() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let first = queue();
    let (x, gate) = (zeros(&first, 8)?, Event::user(&first)?);
    let second = queue_in(&first.context());
    second.enqueue_marker(Some(&gate))?;
    x.cmd().fill(3, None).queue(&second).enq()?;
    drop(second);
    let read = x.read_owned(vec![0; 8]).enq()?;
    assert!(!passes(&gate, &read.event().clone().into(), 50)?);
    assert_eq!(read.wait()?, [3; 8]);
    Ok(())
}

#[test]
fn shared_memory_waits_for_a_kernel_on_another_queue() -> Result<()> {
    let pq = ProQue::builder().src(SOURCE).dims(1 << 16).build()?;
    let to = supported(SvmVec::<i32>::new(&queue_in(pq.context()), 1 << 16));
    need!(to.is_some(), "shared virtual memory");
    let (from, mut to) = (zeros(pq.queue(), 1 << 16)?, to.unwrap());
    let kernel = pq.kernel_builder("copy").arg(&from).arg(&to).build()?;
    for value in 1..5 {
        from.cmd().fill(value, None).enq()?;
        // SAFETY: both have an element for each work-item, and no slice is in use.
        unsafe { kernel.enq()? };
        let seen = if value % 2 == 0 { to.to_vec()? } else { to.map()?.to_vec() };
        assert!(seen == [value; 1 << 16]);
    }
    Ok(())
}

#[test]
fn a_job_leaves_a_named_queue_alone() -> Result<()> {
    let (own, foreign, mut done) = (queue(), queue(), Event::empty());
    for named in [queue_in(&own.context()), foreign] {
        let x = Job::on(&own).enew(&mut done).run(|| Array::full(&named, [3], 7))?;
        done.wait()?;
        assert_eq!((x.queue(), x.to_vec()?), (&named, vec![7; 3]));
    }
    Ok(())
}

#[test]
fn a_jobs_event_covers_an_inner_job_that_failed() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let outer = queue();
    for inner in others(&outer.context()) {
        let (gate, mut done) = (Event::user(&outer)?, Event::empty());
        Job::on(&outer).enew(&mut done).run(|| {
            let failing = || Array::full(&inner, [3], 7).and(Err::<(), _>("oops".into()));
            assert!(Job::on(&inner).ewait(&gate).run(failing).is_err());
            Array::full(&outer, [3], 7)
        })?;
        assert!(!passes(&gate, &done, 50)?);
    }
    Ok(())
}

#[test]
fn an_unmapping_does_not_wait_for_the_command_that_waits_for_it() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let first = queue();
    for second in others(&first.context()) {
        let (x, mut unmapped) = (zeros(&first, 2)?, Event::empty());
        // SAFETY: the read starts only after the unmapping.
        let map = unsafe { x.map().write().enq_async() }?.enew_unmap(&mut unmapped);
        let read = x.read_owned(vec![0; 2]).queue(&second).ewait(&unmapped).enq()?;
        map.wait()?.fill(4);
        first.flush()?;
        assert_eq!(read.wait()?, [4; 2]);
    }
    Ok(())
}

#[test]
fn out_of_order_a_held_up_sort_lends_its_scratch_to_no_other_call() -> Result<()> {
    let queue = overtaking_queue()?;
    need!(queue.is_some(), "a queue whose commands overtake");
    let queue = queue.unwrap();
    let (x, y, gate) = (zeros(&queue, 9)?, zeros(&queue, 9)?, Event::user(&queue)?);
    Job::on(&queue).ewait(&gate).run(|| ocl::algo::sort(&x))?;
    ocl::algo::sort(&y)?;
    assert_eq!(y.to_vec()?, [0; 9]);
    gate.set_complete()?;
    queue.finish()
}

/// rusticl 22 blocks only for the commands that the blocking call itself has flushed.
#[test]
fn a_read_blocks_while_another_thread_flushes_its_queue() -> Result<()> {
    need!(is_concurrent(), "a driver that several threads can use");
    let queue = queue();
    let x = zeros(&queue, 1 << 12)?;
    thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let mut last = [0];
            for round in 1..=3000 {
                x.cmd().fill(round, None).enq()?;
                x.read(&mut last[..]).offset(x.len() - 1).enq()?;
                assert_eq!(last, [round]);
            }
            Ok(())
        });
        // A driver's lock need not be fair, so endless flushes could keep the reader from it.
        for _ in (0..500_000).take_while(|_| !reader.is_finished()) {
            queue.flush()?;
        }
        reader.join().unwrap()
    })
}
