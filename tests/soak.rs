//! A million mixed operations from eight threads, and then running out of memory:
//!
//! ```text
//! cargo test --test soak -- --ignored --nocapture
//! ```
#![cfg(target_os = "linux")]

use std::path::Path;
use std::time::Instant;
use std::{fs, thread};

use futures::FutureExt;
use futures::executor::block_on;
use ocl::ffi::libc;
use ocl::{Buffer, Context, DeviceType, Kernel, Program, Queue, Result};

const THREADS: u64 = 8;
const SOURCE: &str = "kernel void stir(global uint* b, uint s) {
    b[get_global_id(0)] = b[get_global_id(0)] * 3 + s;
}";

/// One thread's objects, and what its buffer should hold.
struct Worker<'a> {
    context: &'a Context,
    cache: &'a Path,
    rng: fastrand::Rng,
    queue: Queue,
    kernel: Kernel,
    buffer: Buffer<u32>,
    model: Vec<u32>,
    step: u32,
}

fn kernel(context: &Context, cache: &Path, buffer: &Buffer<u32>, step: u32) -> Result<Kernel> {
    let program = Program::builder().src(SOURCE).cache_dir(cache).build(context)?;
    Kernel::builder()
        .program(&program)
        .name("stir")
        .local_work_size(16)
        .arg(buffer)
        .arg(step)
        .build()
}

impl<'a> Worker<'a> {
    fn new(context: &'a Context, cache: &'a Path, seed: u64) -> Result<Worker<'a>> {
        let (queue, model) = (Queue::builder().context(context).build()?, vec![0; 16]);
        let buffer = Buffer::from_slice(&queue, &model)?;
        let (kernel, rng) = (kernel(context, cache, &buffer, 0)?, fastrand::Rng::with_seed(seed));
        Ok(Worker { context, cache, rng, queue, kernel, buffer, model, step: 0 })
    }

    fn operate(&mut self) -> Result<()> {
        let (len, value) = (self.model.len(), self.rng.u32(..));
        match self.rng.u32(..1000) {
            0 => self.kernel = kernel(self.context, self.cache, &self.buffer, self.step)?,
            1..10 => {
                self.queue.finish()?;
                self.queue = Queue::builder().context(self.context).build()?;
                self.buffer.set_default_queue(self.queue.clone());
            }
            10..100 => {
                self.model = vec![value; 16 * self.rng.usize(1..64)];
                self.buffer = Buffer::from_slice(&self.queue, &self.model)?;
                self.kernel.set_arg(0, &self.buffer)?;
            }
            100..300 => {
                self.step = value;
                self.kernel.set_arg("s", value)?;
            }
            choice @ 300..600 => {
                let launch = self.kernel.cmd().queue(&self.queue).global_work_size(len);
                // SAFETY: the buffer has an element for each work-item.
                unsafe {
                    if choice % 2 == 0 { launch.enq() } else { block_on(launch.enq_async()?) }
                }?;
                self.model.iter_mut().for_each(|x| *x = x.wrapping_mul(3).wrapping_add(self.step));
            }
            600..700 => {
                self.model.fill(value);
                drop(self.buffer.write_owned(self.model.clone()).enq()?.now_or_never());
            }
            700..800 => drop(self.buffer.read_owned(vec![0; len]).enq()?),
            800..900 => assert_eq!(self.buffer.to_vec()?, self.model),
            _ => assert_eq!(block_on(self.buffer.read_owned(vec![0; len]).enq()?)?, self.model),
        }
        Ok(())
    }
}

fn process_kib(field: &str) -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

/// Takes memory until there is none. A CPU device's is the process's, which gets 1 GiB more.
fn exhaust(context: &Context) -> Result<()> {
    let queue = Queue::builder().context(context).build()?;
    let contents = vec![1u8; 100 << 20];
    let limit = (process_kib("VmSize:") << 10) + (1 << 30);
    if queue.device().device_type()?.contains(DeviceType::CPU) {
        let limit = libc::rlimit { rlim_cur: limit, rlim_max: limit };
        // SAFETY: the pointer is valid.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
    }
    // With contents, since CPU drivers abort when an allocation that they put off fails.
    let take = || Buffer::from_slice(&queue, &contents);
    let mut held = Vec::new();
    let error = loop {
        match take() {
            Ok(buffer) => held.push(buffer),
            Err(error) => break error,
        }
    };
    println!("after {} buffers: {error}", held.len());
    assert!(error.api_status().is_some() && !held.is_empty());
    drop(held);
    assert_eq!(take()?.to_vec()?.last(), Some(&1));
    Ok(())
}

/// The seconds that it takes, and the resident MiB afterwards.
fn soak(context: &Context, cache: &Path, operations: u64) -> (f64, f64) {
    let work = |seed| {
        let mut worker = Worker::new(context, cache, operations + seed)?;
        (0..operations / THREADS).try_for_each(|_| worker.operate())?;
        worker.queue.finish()
    };
    let start = Instant::now();
    thread::scope(|s| (0..THREADS).for_each(|seed| drop(s.spawn(move || work(seed).unwrap()))));
    let seconds = start.elapsed().as_secs_f64();

    let mib = process_kib("VmRSS:") as f64 / 1024.0;
    println!("{operations:>9} operations: {seconds:6.2} s, {mib:.1} MiB resident");
    (seconds, mib)
}

#[test]
#[ignore = "it takes about a minute"]
fn results_stay_right_memory_flat_and_time_linear() -> Result<()> {
    let (context, cache) = (Context::builder().build()?, tempfile::tempdir()?);
    soak(&context, cache.path(), 200_000);
    let (short, warm) = soak(&context, cache.path(), 100_000);
    let (long, after) = soak(&context, cache.path(), 1_000_000);
    assert!(after - warm < 16.0, "resident memory grew");
    assert!(long / short < 15.0, "ten times the work took {:.1} times as long", long / short);
    exhaust(&context)
}
