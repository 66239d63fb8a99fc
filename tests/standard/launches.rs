//! The shape of a launch, and queues.

use ocl::enums::Partition;
use ocl::{Event, ProQue, Queue, Result, SpatialDims};

use crate::common::assert_err;
use crate::pro_que;

const SOURCE: &str = "
    kernel void mark(global int* b, int width, int value) {
        b[get_global_id(1) * width + get_global_id(0)] = value;
    }
    __attribute__((reqd_work_group_size(4, 1, 1)))
    kernel void reverse(global int* b, local int* scratch) {
        scratch[get_local_id(0)] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        b[get_global_id(0)] = scratch[3 - get_local_id(0)];
    }";

#[test]
fn offsets_and_sizes_pick_the_work_items() -> Result<()> {
    let pq = pro_que(SOURCE, 9);
    let buffer = pq.create_buffer::<i32>()?;
    let kernel = pq.kernel_builder("mark").arg(&buffer).arg(3).arg(1).build()?;
    let mut event = Event::empty();
    // SAFETY: all work-items lie in the 3 x 3 grid.
    unsafe {
        kernel
            .cmd()
            .global_work_offset((1, 1))
            .global_work_size([2u32, 2])
            .local_work_size((2, 1))
            .enq()?;
        kernel.cmd().global_work_size(0).enq()?;
        kernel.cmd().global_work_size((3, 0)).enew(&mut event).enq()?;
    }
    event.wait()?;
    assert_eq!(buffer.to_vec()?, [0, 0, 0, 0, 1, 1, 0, 1, 1]);
    Ok(())
}

#[test]
fn a_bad_size_is_explained_with_its_numbers() -> Result<()> {
    let pq = pro_que(SOURCE, 1 << 16);
    let buffer = pq.create_buffer::<i32>()?;
    let kernel = pq.kernel_builder("mark").arg(&buffer).arg(0).arg(1).build()?;
    let fixed = pq.kernel_builder("reverse").arg(&buffer).arg_local::<i32>(4).build()?;
    let limit = kernel.work_group_size(pq.device())?.to_string();
    // SAFETY: none of them runs, and all would stay within the buffer.
    unsafe {
        let uneven = kernel.cmd().global_work_size(345).local_work_size(13).enq();
        assert_err(uneven, &["kernel `mark`: global size 345 is not a multiple of local size 13"]);
        assert_err(kernel.cmd().local_work_size(1 << 16).enq(), &["65536", &limit]);
        assert_err(kernel.cmd().local_work_size(0).enq(), &["can't be 0"]);
        assert_err(kernel.cmd().local_work_size((2, 2)).enq(), &["more dimensions"]);
        assert_err(kernel.cmd().global_work_size(-1).enq(), &["negative"]);
        assert_err(
            kernel.cmd().global_work_size(SpatialDims::Unspecified).enq(),
            &["global_work_size"],
        );
        assert_err(fixed.cmd().local_work_size(8).enq(), &["8", "4 x 1 x 1"]);
    }
    Ok(())
}

#[test]
fn limits_come_before_arguments() -> Result<()> {
    let pq = pro_que(SOURCE, 8);
    let mut builder = pq.kernel_builder("reverse");
    let limits = builder.work_group_limits()?;
    let local = limits.required_size.unwrap()[0];
    assert!(local == 4 && limits.max_size >= 4 && limits.free_local_mem_bytes >= 16);
    let buffer = pq.create_buffer::<i32>()?;
    builder.global_work_size(SpatialDims::One(5).round_up_to(local)).local_work_size(local);
    // SAFETY: the rounded size is the buffer's length.
    unsafe { builder.arg(&buffer).arg_local::<i32>(local).build()?.enq() }?;
    assert_eq!(buffer.to_vec()?, [3, 2, 1, 0, 7, 6, 5, 4]);
    Ok(())
}

#[test]
fn a_copy_of_a_kernel_is_independent_on_another_thread() -> Result<()> {
    let pq = pro_que(SOURCE, 1);
    let buffer = pq.create_buffer::<i32>()?;
    let kernel = pq.kernel_builder("mark").arg(&buffer).arg(0).arg(1).build()?;
    let copy = kernel.try_clone()?;
    copy.set_arg("value", 2)?;
    // SAFETY: each writes the one element.
    unsafe {
        std::thread::spawn(move || copy.enq_async()?.wait()).join().unwrap()?;
        assert_eq!(buffer.to_vec()?, [2]);
        kernel.enq()?;
    }
    assert_eq!(buffer.to_vec()?, [1]);
    Ok(())
}

#[test]
fn only_a_profiling_queue_times_commands() -> Result<()> {
    fails!(only_a_profiling_queue_times_commands, Rusticl22 => "timing a command");
    let pq = pro_que(SOURCE, 1 << 20);
    let kernel = pq.kernel_builder("mark").arg(pq.create_buffer::<i32>()?).arg(0).arg(1).build()?;
    let timed = Queue::builder().context(pq.context()).profiling().build()?;
    let run = |queue: &Queue| {
        // SAFETY: the buffer has an element for each work-item.
        unsafe { kernel.cmd().queue(queue).enq_async() }.and_then(|e| e.wait().map(|()| e))
    };
    assert!(!run(&timed)?.duration()?.is_zero());
    assert_err(run(&pq)?.duration(), &["profiling"]);
    Ok(())
}

#[test]
fn a_sub_device_runs_kernels() -> Result<()> {
    need!(crate::common::has_sub_devices(), "sub-devices");
    let parts = ocl::Device::best()?.sub_devices(Partition::Equally(1));
    let pq = ProQue::builder().device(parts?[1]).src(SOURCE).dims(2).build()?;
    assert_eq!(pq.device().max_compute_units()?, 1);
    let buffer = pq.create_buffer::<i32>()?;
    // SAFETY: the buffer has an element for each work-item.
    unsafe { pq.kernel_builder("mark").arg(&buffer).arg(0).arg(5).build()?.enq() }?;
    assert_eq!(buffer.to_vec()?, [5, 5]);
    Ok(())
}

/// PoCL 3.1 aborts if a launch on a wider grid than ever starts while a narrower one runs.
#[test]
fn threads_launch_one_kernel_at_growing_sizes() -> Result<()> {
    const THREADS: usize = 3;
    const STEPS: usize = 60;
    let source = "kernel void widen(global uint* b) {
        size_t i = get_global_id(0);
        for (int k = 0; k < 1000; k++) b[i] = b[i] * 3 + 1;
    }";
    let in_step = std::sync::Barrier::new(THREADS);
    let count = |pq: &ProQue, queue: Queue, thread: usize| -> Result<()> {
        let len = |step: usize| 16 * (THREADS * step + thread + 1);
        let buffer = ocl::Buffer::from_slice(&queue, &vec![0u32; len(STEPS)])?;
        let (mut expected, mut builder) = (vec![0u32; len(STEPS)], pq.kernel_builder("widen"));
        let kernel = builder.queue(queue).local_work_size(16).arg(&buffer).build()?;
        let mut outcome = Ok(());
        for step in 0..STEPS {
            // SAFETY: the buffer has an element for each work-item.
            let launched = unsafe { kernel.cmd().global_work_size(len(step)).enq() };
            // In step, the threads keep overtaking each other's widths.
            outcome = outcome.and(launched).and(kernel.default_queue().unwrap().finish());
            in_step.wait();
        }
        outcome?;
        let mut value = 0u32;
        for step in (0..STEPS).rev() {
            value = (0..1000).fold(value, |it, _| it.wrapping_mul(3).wrapping_add(1));
            expected[..len(step)].fill(value);
        }
        assert_eq!(buffer.to_vec()?, expected);
        Ok(())
    };
    // The second queue shares the first one's context, and the third doesn't.
    let (shared, apart) = (pro_que(source, 1), pro_que(source, 1));
    let mut second = Queue::builder().context(shared.context());
    if crate::common::has_out_of_order_queues() {
        second = second.out_of_order();
    }
    let all = [
        (&shared, shared.queue().clone()),
        (&shared, second.build()?),
        (&apart, apart.queue().clone()),
    ];
    std::thread::scope(|scope| {
        let spawn = |(thread, (pq, queue))| scope.spawn(move || count(pq, queue, thread));
        let threads: Vec<_> = all.into_iter().enumerate().map(spawn).collect();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}
