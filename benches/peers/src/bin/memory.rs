//! Transfers and allocation, beside plain C calls, ocl 0.19.7 and opencl3.
//!
//! Arguments, if any, choose among `pool`, `cold`, `pinned`, `creation`, and sizes in KiB.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::time::Instant;
use std::{env, slice};

use ocl::memory::{PinnedVec, Pool, staged_bytes};
use ocl::{Buffer, Device, ProQue, Queue};
use peers::{Contender, Result, race, report};

const MIB: usize = 1 << 20;
const SOURCE: &str = "kernel void set(global uint* b, uint s) { b[get_global_id(0)] = s; }";

fn main() -> Result<()> {
    const ALL: &str =
        "pool cold pinned creation 4 64 1024 4096 8192 16384 32768 65536 262144 1048576";
    let given: Vec<_> = env::args().skip(1).collect();
    let parts = if given.is_empty() { ALL.to_owned() } else { given.join(" ") };
    let (device, mut sizes) = (peers::device()?, Vec::new());
    let large = random(256 * MIB);
    for part in parts.split(' ') {
        match part {
            "pool" => allocation(device)?,
            "cold" => first_transfers(device, &large)?,
            "pinned" => pinned(device, &large)?,
            "creation" => creation(device, &large)?,
            kib => sizes.push(kib.parse::<usize>()? << 10),
        }
    }
    sizes.iter().max().map_or(Ok(()), |&most| ordinary(device, &random(most), &sizes))
}

fn random(size: usize) -> Vec<u8> {
    let mut data = vec![0; size];
    fastrand::Rng::with_seed(7).fill(&mut data);
    data
}

fn queue_019(device: Device) -> Result<ocl019::Queue> {
    let (platform, device) = peers::device_019(device)?;
    let context = ocl019::Context::builder().platform(platform).devices(device).build()?;
    Ok(ocl019::Queue::new(&context, device, None)?)
}

fn context_3(device: Device) -> Result<opencl3::context::Context> {
    Ok(opencl3::context::Context::from_device(&opencl3::device::Device::new(device.as_raw()))?)
}

fn c_write(queue: &Queue, buffer: &Buffer<u8>, data: &[u8]) {
    let (queue, mem, host) = (queue.as_core().as_ptr(), buffer.as_ptr(), data.as_ptr().cast());
    // SAFETY: the call blocks.
    let status = unsafe {
        cl_sys::clEnqueueWriteBuffer(queue, mem, 1, 0, data.len(), host, 0, null(), null_mut())
    };
    assert_eq!(status, 0);
}

fn c_read(queue: &Queue, buffer: &Buffer<u8>, data: &mut [u8]) {
    let (queue, mem, host) = (queue.as_core().as_ptr(), buffer.as_ptr(), data.as_mut_ptr().cast());
    // SAFETY: the call blocks.
    let status = unsafe {
        cl_sys::clEnqueueReadBuffer(queue, mem, 1, 0, data.len(), host, 0, null(), null_mut())
    };
    assert_eq!(status, 0);
}

/// Races transfers of `size` bytes, and prints each one's GB/s and its speed over the first's.
fn bandwidth(title: &str, size: usize, contenders: &mut [Contender<'_>]) {
    let medians = race((512 * MIB / size).clamp(8, 1000), contenders);
    let shown =
        if size < MIB { format!("{} KiB", size >> 10) } else { format!("{} MiB", size / MIB) };
    print!("{:<28}", format!("{title} {shown}, GB/s"));
    for ((name, _), median) in contenders.iter().zip(&medians) {
        print!(" | {name} {:.2} ({:.3}x)", size as f64 / median / 1e9, medians[0] / median);
    }
    println!();
}

/// Blocking transfers of an ordinary slice. All libraries use the same host and device memory, since
/// where that lies matters more than they do.
fn ordinary(device: Device, data: &[u8], sizes: &[usize]) -> Result<()> {
    let queue = Queue::builder().device(device).build()?;
    let buffer = Buffer::builder().queue(queue.clone()).len(data.len()).build()?;
    let (c_queue, c_buffer) = (queue.as_core().as_ptr(), buffer.as_ptr());
    // SAFETY: the handles are live, and each library gets references of its own.
    let (old_queue, old_buffer, queue_3, mut buffer_3) = unsafe {
        ocl::core::retain_command_queue(&queue)?;
        ocl::core::retain_mem_object(&buffer)?;
        (
            ocl019::core::CommandQueue::from_raw_copied_ptr(c_queue),
            ocl019::core::Mem::from_raw_copied_ptr(c_buffer),
            opencl3::command_queue::CommandQueue::new(c_queue, 3),
            opencl3::memory::Buffer::<u8>::new(c_buffer),
        )
    };
    let target = RefCell::new(vec![1; data.len()]);
    // Until staging has pinned all that it will.
    for _ in 0..(512 * MIB).div_ceil(data.len()).min(32) {
        buffer.write(data).enq()?;
    }
    for &size in sizes {
        let data = &data[..size];
        let into = |read: &dyn Fn(&mut [u8])| read(&mut target.borrow_mut()[..size]);
        let (no_list, no_event) = (|| None::<ocl019::Event>, || None::<&mut ocl019::Event>);
        // SAFETY: every call blocks.
        unsafe {
            bandwidth(
                "write",
                size,
                &mut [
                    ("ocl 0.19.7", &mut || {
                        ocl019::core::enqueue_write_buffer(
                            &old_queue,
                            &old_buffer,
                            true,
                            0,
                            data,
                            no_list(),
                            no_event(),
                        )
                        .unwrap()
                    }),
                    ("this", &mut || buffer.write(data).enq().unwrap()),
                    ("C", &mut || c_write(&queue, &buffer, data)),
                    ("opencl3", &mut || {
                        drop(queue_3.enqueue_write_buffer(&mut buffer_3, 1, 0, data, &[]).unwrap())
                    }),
                ],
            );
            bandwidth(
                "read",
                size,
                &mut [
                    ("ocl 0.19.7", &mut || {
                        into(&|to| {
                            ocl019::core::enqueue_read_buffer(
                                &old_queue,
                                &old_buffer,
                                true,
                                0,
                                to,
                                no_list(),
                                no_event(),
                            )
                            .unwrap()
                        })
                    }),
                    ("this", &mut || into(&|to| buffer.read(to).enq().unwrap())),
                    ("C", &mut || into(&|to| c_read(&queue, &buffer, to))),
                    ("opencl3", &mut || {
                        into(&|to| {
                            drop(queue_3.enqueue_read_buffer(&buffer_3, 1, 0, to, &[]).unwrap())
                        })
                    }),
                ],
            );
        }
        let target = &mut target.borrow_mut()[..size];
        target.fill(0);
        buffer.cmd().fill(0, Some(size)).enq()?;
        buffer.write(data).enq()?;
        buffer.read(&mut *target).enq()?;
        assert!(target == data, "the data changed");
    }
    println!("staged {} MiB", staged_bytes(&queue)? >> 20);
    Ok(())
}

/// What a new context's first transfers take, pinning included.
fn first_transfers(device: Device, data: &[u8]) -> Result<()> {
    let mut target = vec![1; data.len()];
    for (title, reads) in [("write", false), ("read", true)] {
        let mut samples = [(); 4].map(|()| Vec::new());
        for _ in 0..3 {
            let queue = Queue::builder().device(device).build()?;
            let buffer = Buffer::builder().queue(queue.clone()).len(data.len()).build()?;
            // The driver's own first-time costs are out of the way.
            c_write(&queue, &buffer, data);
            c_read(&queue, &buffer, &mut target);
            for (turn, samples) in samples.iter_mut().enumerate() {
                let start = Instant::now();
                match (turn, reads) {
                    (0, false) => c_write(&queue, &buffer, data),
                    (0, true) => c_read(&queue, &buffer, &mut target),
                    (_, false) => buffer.write(data).enq()?,
                    (_, true) => buffer.read(&mut target).enq()?,
                }
                samples.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
        let [c, first, second, third] = samples.map(peers::median);
        let title = format!("cold {title} {} MiB, ms", data.len() / MIB);
        println!(
            "{title:<28} | C {c:.1} | first {first:.1} | second {second:.1} | third {third:.1}"
        );
    }
    Ok(())
}

fn pinned(device: Device, data: &[u8]) -> Result<()> {
    let (queue, size) = (Queue::builder().device(device).build()?, data.len());
    let builder = || Buffer::<u8>::builder().queue(queue.clone()).len(size);
    let (buffer, host) =
        (builder().build()?, builder().flags(ocl::flags::MEM_ALLOC_HOST_PTR).build()?);
    // SAFETY: nothing else uses `host`, which is unmapped only after the last use of the slice.
    let mut mapping = unsafe { host.map().enq()? };
    // SAFETY: as above.
    let raw = unsafe { slice::from_raw_parts_mut(mapping.as_mut_ptr(), size) };
    raw.copy_from_slice(data);
    let mut ours = PinnedVec::from_slice(&queue, data)?;
    let mut owned = Some(PinnedVec::from_slice(&queue, data)?);
    bandwidth(
        "pinned write",
        size,
        &mut [
            ("C", &mut || c_write(&queue, &buffer, raw)),
            ("blocking", &mut || buffer.write(&ours).enq().unwrap()),
            ("owned", &mut || {
                owned = buffer.write_owned(owned.take().unwrap()).enq().unwrap().wait().ok()
            }),
        ],
    );
    ours.fill(0);
    owned.as_mut().unwrap().fill(0);
    bandwidth(
        "pinned read",
        size,
        &mut [
            ("C", &mut || c_read(&queue, &buffer, raw)),
            ("blocking", &mut || buffer.read(&mut ours).enq().unwrap()),
            ("owned", &mut || {
                owned = buffer.read_owned(owned.take().unwrap()).enq().unwrap().wait().ok()
            }),
        ],
    );
    assert!(ours[..] == *data && owned.unwrap()[..] == *data, "the data changed");
    assert_eq!(staged_bytes(&queue)?, 0);
    Ok(())
}

/// A buffer from a slice, up to its first use on the device, and a vector from a buffer.
fn creation(device: Device, data: &[u8]) -> Result<()> {
    let (queue, old_queue) = (Queue::builder().device(device).build()?, queue_019(device)?);
    let new = || Buffer::from_slice(&queue, data).unwrap();
    let old = || {
        let builder = ocl019::Buffer::builder().queue(old_queue.clone()).len(data.len());
        builder.copy_host_slice(data).build().unwrap()
    };
    report(
        &format!("from a slice, {} MiB, ms", data.len() / MIB),
        1e3,
        5,
        &mut [
            ("ocl 0.19.7", &mut || {
                old().cmd().fill(0, Some(1)).enq().and(old_queue.finish()).unwrap()
            }),
            ("this", &mut || new().cmd().fill(0, Some(1)).enq().and(queue.finish()).unwrap()),
        ],
    );
    let (buffer, old_buffer) = (new(), old());
    report(
        &format!("to a new Vec, {} MiB, ms", data.len() / MIB),
        1e3,
        5,
        &mut [
            ("ocl 0.19.7", &mut || old_buffer.read(&mut vec![0; data.len()]).enq().unwrap()),
            ("this", &mut || drop(buffer.to_vec().unwrap())),
        ],
    );
    assert!(buffer.to_vec()? == data, "the data changed");
    Ok(())
}

/// Allocates 16 MiB, launches a kernel over some or all of it, finishes and releases.
fn allocation(device: Device) -> Result<()> {
    const LEN: usize = 4 * MIB;
    const TIMES: usize = 100;
    let times = |step: &dyn Fn()| (0..TIMES).for_each(|_| step());

    let pq = ProQue::builder().device(device).src(SOURCE).build()?;
    let (queue, pool) = (pq.queue(), Pool::new(pq.queue())?);
    let kernel = || pq.kernel_builder("set").arg(None::<&Buffer<u32>>).arg(7u32).build();
    let (c_kernel, plain_kernel, pool_kernel) = (kernel()?, kernel()?, kernel()?);

    let old_queue = queue_019(device)?;
    let program = ocl019::Program::builder().src(SOURCE).build(&old_queue.context())?;
    let mut old_kernel = ocl019::Kernel::builder();
    old_kernel.program(&program).name("set").queue(old_queue.clone());
    let old_kernel = old_kernel.arg(None::<&ocl019::Buffer<u32>>).arg(7u32).build()?;

    let context = context_3(device)?;
    let queue_3 = opencl3::command_queue::CommandQueue::create_default(&context, 0)?;
    let program = opencl3::program::Program::create_and_build_from_source(&context, SOURCE, "")?;
    let kernel_3 = opencl3::kernel::Kernel::create(&program, "set")?;

    for (title, items) in [("16 MiB, launch 1024, us", 1024), ("16 MiB, launch all, us", LEN)] {
        // SAFETY: the arguments suit the kernel, which stays within its buffer.
        unsafe {
            let launch = |kernel: &ocl::Kernel, buffer: Buffer<u32>| {
                kernel.set_arg(0, &buffer).unwrap();
                kernel.cmd().global_work_size(items).enq().and(queue.finish()).unwrap();
            };
            let plain = || {
                launch(
                    &plain_kernel,
                    Buffer::builder().queue(queue.clone()).len(LEN).skip_zeros().build().unwrap(),
                )
            };
            // No peer clears its memory.
            let pooled =
                || launch(&pool_kernel, pool.buffer(LEN).inspect(|new| new.skip_zeros()).unwrap());
            let zeroed = || launch(&pool_kernel, pool.buffer(LEN).unwrap());
            let c = || {
                let (queue, kernel) = (queue.as_core().as_ptr(), c_kernel.as_ptr());
                let mem = cl_sys::clCreateBuffer(
                    pq.context().as_core().as_ptr(),
                    1,
                    4 * LEN,
                    null_mut(),
                    null_mut(),
                );
                let statuses = [
                    cl_sys::clSetKernelArg(
                        kernel,
                        0,
                        size_of::<*mut c_void>(),
                        (&raw const mem).cast(),
                    ),
                    cl_sys::clEnqueueNDRangeKernel(
                        queue,
                        kernel,
                        1,
                        null(),
                        &items,
                        null(),
                        0,
                        null(),
                        null_mut(),
                    ),
                    cl_sys::clFinish(queue),
                    cl_sys::clReleaseMemObject(mem),
                ];
                assert_eq!(statuses, [0; 4]);
            };
            // The floor: no allocation at all.
            let kept = Buffer::builder().queue(queue.clone()).len(LEN).build()?;
            let reused = || launch(&plain_kernel, kept.clone());
            let old = || {
                let buffer = ocl019::Buffer::<u32>::builder()
                    .queue(old_queue.clone())
                    .len(LEN)
                    .build()
                    .unwrap();
                old_kernel.set_arg(0, &buffer).unwrap();
                old_kernel.cmd().global_work_size(items).enq().and(old_queue.finish()).unwrap();
            };
            let three = || {
                let buffer =
                    opencl3::memory::Buffer::<u32>::create(&context, 1, LEN, null_mut()).unwrap();
                kernel_3.set_arg(0, &opencl3::memory::ClMem::get(&buffer)).unwrap();
                kernel_3.set_arg(1, &7u32).unwrap();
                queue_3
                    .enqueue_nd_range_kernel(kernel_3.get(), 1, null(), &items, null(), &[])
                    .unwrap();
                queue_3.finish().unwrap();
            };
            report(
                title,
                1e6 / TIMES as f64,
                11,
                &mut [
                    ("pool", &mut || times(&pooled)),
                    ("pool, with zeros", &mut || times(&zeroed)),
                    ("one buffer", &mut || times(&reused)),
                    ("no pool", &mut || times(&plain)),
                    ("C", &mut || times(&c)),
                    ("ocl 0.19.7", &mut || times(&old)),
                    ("opencl3", &mut || times(&three)),
                ],
            );
        }
    }
    let last = pool.buffer::<u32>(LEN)?;
    last.skip_zeros();
    assert!(last.to_vec()? == vec![7; LEN], "the kernel didn't run");
    Ok(())
}
