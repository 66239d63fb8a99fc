//! What each library adds to setting an argument, launching a kernel and waiting for it.

use std::hint::black_box;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Instant;

use futures::executor::block_on;
use peers::{Result, report};

const SOURCE: &str = "
    kernel void add(global uint* b, uint s) { b[get_global_id(0)] += s; }
    kernel void busy(global uint* b, uint n) {
        uint x = b[0];
        for (uint i = 0; i < n; i++) x = x * x + i;
        b[0] = x;
    }";
const LEN: usize = 64;
const SETS: usize = 20_000;
const LAUNCHES: usize = 500;
const WAITS: usize = 100;

/// Repeats a call, which is given the count so far.
fn times(count: usize, mut call: impl FnMut(usize)) -> impl FnMut() {
    move || (0..count).for_each(|i| call(black_box(i)))
}

fn main() -> Result<()> {
    let device = peers::device()?;

    let pq = ocl::ProQue::builder().device(device).src(SOURCE).dims(LEN).build()?;
    let buffers = [pq.create_buffer::<u32>()?, pq.create_buffer()?];
    let kernel = pq.kernel_builder("add").arg(&buffers[0]).arg_named("step", 1u32).build()?;
    assert!(kernel.set_arg(1, 1.0f32).is_err(), "the checks must be on");
    // The C calls work on the same objects.
    let (c_queue, c_kernel) = (pq.queue().as_core().as_ptr(), kernel.as_ptr());
    let c_buffers = [buffers[0].as_ptr(), buffers[1].as_ptr()];

    let (platform, device_019) = peers::device_019(device)?;
    let old = ocl019::ProQue::builder()
        .platform(platform)
        .device(device_019)
        .src(SOURCE)
        .dims(LEN)
        .build()?;
    let old_buffers = [old.create_buffer::<u32>()?, old.create_buffer()?];
    let old_kernel =
        old.kernel_builder("add").arg(&old_buffers[0]).arg_named("step", 1u32).build()?;

    let context =
        opencl3::context::Context::from_device(&opencl3::device::Device::new(device.as_raw()))?;
    let queue_3 = opencl3::command_queue::CommandQueue::create_default(&context, 0)?;
    let program = opencl3::program::Program::create_and_build_from_source(&context, SOURCE, "")?;
    let kernel_3 = opencl3::kernel::Kernel::create(&program, "add")?;
    // SAFETY: there is no host data.
    let buffer_3 =
        || unsafe { opencl3::memory::Buffer::<u32>::create(&context, 1, LEN, null_mut()) };
    let buffers_3 = [buffer_3()?, buffer_3()?];
    let handles_3 = buffers_3.each_ref().map(opencl3::memory::ClMem::get);

    // SAFETY: every argument suits its parameter, and `add` stays within buffers of `LEN`.
    unsafe {
        let c_set = |index, size, value| {
            assert_eq!(cl_sys::clSetKernelArg(c_kernel, index, size, value), 0)
        };
        let c_scalar = |i| c_set(1, 4, std::ptr::from_ref(&(i as u32)).cast());
        let ns = 1e9 / SETS as f64;
        report(
            "set a scalar, ns",
            ns,
            101,
            &mut [
                ("C", &mut times(SETS, c_scalar)),
                ("this", &mut times(SETS, |i| kernel.set_arg(1, i as u32).unwrap())),
                ("ocl 0.19.7", &mut times(SETS, |i| old_kernel.set_arg(1, i as u32).unwrap())),
                ("opencl3", &mut times(SETS, |i| kernel_3.set_arg(1, &(i as u32)).unwrap())),
            ],
        );
        report(
            "set a scalar by name, ns",
            ns,
            101,
            &mut [
                ("C", &mut times(SETS, c_scalar)),
                (
                    "this",
                    &mut times(SETS, |i| kernel.set_arg(black_box("step"), i as u32).unwrap()),
                ),
                (
                    "ocl 0.19.7",
                    &mut times(SETS, |i| old_kernel.set_arg(black_box("step"), i as u32).unwrap()),
                ),
            ],
        );
        // Two buffers alternate, so that each call replaces the one that is kept alive.
        report(
            "set a buffer, ns",
            ns,
            101,
            &mut [
                (
                    "C",
                    &mut times(SETS, |i| {
                        c_set(0, size_of::<usize>(), (&raw const c_buffers[i % 2]).cast())
                    }),
                ),
                ("this", &mut times(SETS, |i| kernel.set_arg(0, &buffers[i % 2]).unwrap())),
                (
                    "ocl 0.19.7",
                    &mut times(SETS, |i| old_kernel.set_arg(0, &old_buffers[i % 2]).unwrap()),
                ),
                ("opencl3", &mut times(SETS, |i| kernel_3.set_arg(0, &handles_3[i % 2]).unwrap())),
            ],
        );
        report(
            "set the same buffer, ns",
            ns,
            101,
            &mut [
                (
                    "C",
                    &mut times(SETS, |_| c_set(0, size_of::<usize>(), c_buffers.as_ptr().cast())),
                ),
                ("this", &mut times(SETS, |_| kernel.set_arg(0, black_box(&buffers[0])).unwrap())),
                (
                    "ocl 0.19.7",
                    &mut times(SETS, |_| old_kernel.set_arg(0, &old_buffers[0]).unwrap()),
                ),
                ("opencl3", &mut times(SETS, |_| kernel_3.set_arg(0, &handles_3[0]).unwrap())),
            ],
        );
        let counted = Arc::new(());
        report(
            "clone and drop an Arc, ns",
            ns,
            101,
            &mut [("Rust", &mut times(SETS, |_| drop(black_box(counted.clone()))))],
        );

        kernel.set_arg(0, &buffers[0])?;
        kernel.set_arg(1, 1u32)?;
        let c_launch = |event| {
            let status = cl_sys::clEnqueueNDRangeKernel(
                c_queue,
                c_kernel,
                1,
                null(),
                &LEN,
                null(),
                0,
                null(),
                event,
            );
            assert_eq!(status, 0);
        };
        let rounds = 201;
        report(
            "launch in a stream, us",
            1e6 / LAUNCHES as f64,
            rounds,
            &mut [
                ("C", &mut || {
                    times(LAUNCHES, |_| c_launch(null_mut()))();
                    assert_eq!(cl_sys::clFinish(c_queue), 0);
                }),
                ("this", &mut || {
                    times(LAUNCHES, |_| kernel.enq().unwrap())();
                    pq.finish().unwrap();
                }),
                ("ocl 0.19.7", &mut || {
                    times(LAUNCHES, |_| old_kernel.enq().unwrap())();
                    old.finish().unwrap();
                }),
                ("opencl3", &mut || {
                    let launch = || {
                        queue_3.enqueue_nd_range_kernel(
                            kernel_3.get(),
                            1,
                            null(),
                            &LEN,
                            null(),
                            &[],
                        )
                    };
                    times(LAUNCHES, |_| drop(launch().unwrap()))();
                    queue_3.finish().unwrap();
                }),
            ],
        );
        report(
            "launch and wait, us",
            1e6 / WAITS as f64,
            rounds,
            &mut [
                (
                    "C",
                    &mut times(WAITS, |_| {
                        let mut event = null_mut();
                        c_launch(&mut event);
                        assert_eq!(cl_sys::clWaitForEvents(1, &event), 0);
                        cl_sys::clReleaseEvent(event);
                    }),
                ),
                (
                    "this, awaited",
                    &mut times(WAITS, |_| block_on(kernel.enq_async().unwrap()).unwrap()),
                ),
            ],
        );
        let launched = 2 * (rounds + 1) * (LAUNCHES + WAITS);
        assert_eq!(buffers[0].to_vec()?, [launched as u32; LEN]);
    }
    long_wait(&pq, &buffers[0])
}

/// The share of a core that the waiting thread, and the whole process, use during a long kernel.
fn long_wait(pq: &ocl::ProQue, buffer: &ocl::Buffer<u32>) -> Result<()> {
    let kernel = pq.kernel_builder("busy").global_work_size(1).arg(buffer).arg(0u32).build()?;
    let run = |steps: u32, wait: &dyn Fn(ocl::Event) -> ocl::Result<()>| -> Result<[f64; 3]> {
        kernel.set_arg(1, steps)?;
        let clocks =
            || [libc::CLOCK_THREAD_CPUTIME_ID, libc::CLOCK_PROCESS_CPUTIME_ID].map(cpu_seconds);
        let (start, before) = (Instant::now(), clocks());
        // SAFETY: it touches one element.
        wait(unsafe { kernel.enq_async() }?)?;
        let (wall, after) = (start.elapsed().as_secs_f64(), clocks());
        Ok([wall, (after[0] - before[0]) / wall * 100.0, (after[1] - before[1]) / wall * 100.0])
    };
    run(1, &block_on)?;
    let steps = (1e8 / run(100_000_000, &block_on)?[0]) as u32;
    let finish = |_| pq.finish();
    for (length, steps) in [("1 ms", steps / 1000), ("10 ms", steps / 100)] {
        report(
            &format!("wait for about {length}, ms"),
            1e3,
            31,
            &mut [
                ("clFinish", &mut || _ = run(steps, &finish).unwrap()),
                ("this, awaited", &mut || _ = run(steps, &block_on).unwrap()),
            ],
        );
    }
    let sleep = |event: ocl::Event| {
        std::thread::sleep(std::time::Duration::from_millis(1100));
        event.wait()
    };
    for (name, [wall, thread, process]) in [
        ("sleep", run(steps, &sleep)?),
        ("clFinish", run(steps, &finish)?),
        ("await", run(steps, &block_on)?),
    ] {
        println!(
            "{name} of a {wall:.2} s kernel: {thread:.2}% of a core in this thread, {process:.2}% in the process"
        );
    }
    Ok(())
}

fn cpu_seconds(clock: libc::clockid_t) -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is writable.
    assert_eq!(unsafe { libc::clock_gettime(clock, &mut time) }, 0);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}
