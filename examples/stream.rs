//! Streams data of any length through a device, in bounded memory.
//!
//! Chunks take turns on a few lanes, each with a queue and a buffer, so that one chunk's transfers
//! overlap another's kernel. A lane moves into a tokio task with its chunk, and comes back with the
//! result. A chunk is only made when a lane is free.

use std::collections::VecDeque;

use indicatif::ProgressBar;
use ocl::{Buffer, Context, Kernel, Program, Queue};

const LANES: usize = 3;
const CHUNK_LEN: usize = 1 << 18;
const TOTAL_LEN: u32 = 10_000_000;

const SOURCE: &str =
    "kernel void square(global uint* b) { b[get_global_id(0)] *= b[get_global_id(0)]; }";

struct Lane {
    buffer: Buffer<u32>,
    kernel: Kernel,
}

impl Lane {
    fn new(context: &Context, program: &Program) -> ocl::Result<Lane> {
        let queue = Queue::builder().context(context).build()?;
        let buffer = Buffer::builder().queue(queue.clone()).len(CHUNK_LEN).build()?;
        let kernel =
            Kernel::builder().program(program).name("square").queue(queue).arg(&buffer).build()?;
        Ok(Lane { buffer, kernel })
    }

    /// Each transfer owns the chunk while it runs, and hands it back.
    ///
    /// With `&self`, two chunks could meet in the buffer. Nor could the future move between
    /// threads, since they can't share a `Kernel`.
    async fn square(&mut self, chunk: Vec<u32>) -> ocl::Result<Vec<u32>> {
        let chunk = self.buffer.write_owned(chunk).enq()?.await?;
        // SAFETY: the chunk fitted in the buffer, so there is an element for each work-item.
        unsafe { self.kernel.cmd().global_work_size(chunk.len()).enq()? };
        Ok(self.buffer.read_owned(chunk).enq()?.await?)
    }
}

#[tokio::main]
async fn main() -> ocl::Result<()> {
    let context = Context::builder().devices(ocl::Device::best()?).build()?;
    let program = Program::builder().src(SOURCE).build(&context)?;

    let firsts = (0..TOTAL_LEN).step_by(CHUNK_LEN);
    let mut chunks = firsts.map(|first| (first..TOTAL_LEN).take(CHUNK_LEN).collect());
    let mut start = |mut lane: Lane| {
        let chunk = chunks.next()?;
        Some(tokio::spawn(async move { (lane.square(chunk).await, lane) }))
    };
    let mut running = VecDeque::new();
    for _ in 0..LANES {
        running.extend(start(Lane::new(&context, &program)?));
    }

    // Awaiting the oldest task keeps the results in order.
    let (progress, mut next) = (ProgressBar::new(TOTAL_LEN.into()), 0u32);
    while let Some(task) = running.pop_front() {
        let (squares, lane) = task.await.expect("a lane doesn't panic");
        for square in squares? {
            assert_eq!(square, next.wrapping_mul(next));
            next += 1;
        }
        progress.set_position(next.into());
        running.extend(start(lane));
    }
    progress.finish_and_clear();
    assert_eq!(next, TOTAL_LEN);
    println!("checked {next} squares, with at most {LANES} chunks of {CHUNK_LEN} in memory");
    Ok(())
}
