//! Streams data of any length through a device, in bounded memory.
//!
//! Chunks take turns on a few lanes, each with a queue and a buffer, so that one chunk's transfers
//! overlap another's kernel. A chunk is only made when a lane is free.

use std::cell::Cell;

use futures::{Stream, StreamExt, TryStreamExt, stream};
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
    async fn square(&self, chunk: Vec<u32>) -> ocl::Result<Vec<u32>> {
        let chunk = self.buffer.write_owned(chunk).enq()?.await?;
        // SAFETY: the chunk fitted in the buffer, so there is an element for each work-item.
        unsafe { self.kernel.cmd().global_work_size(chunk.len()).enq()? };
        Ok(self.buffer.read_owned(chunk).enq()?.await?)
    }
}

/// Results come out in order, so a lane is free again by the time that its turn comes round.
fn squares(
    lanes: &[Lane],
    chunks: impl Stream<Item = Vec<u32>>,
) -> impl Stream<Item = ocl::Result<Vec<u32>>> {
    let turns = stream::iter(lanes.iter().cycle());
    chunks.zip(turns).map(|(chunk, lane)| lane.square(chunk)).buffered(lanes.len())
}

async fn run() -> ocl::Result<()> {
    let context = Context::builder().devices(ocl::Device::best()?).build()?;
    let program = Program::builder().src(SOURCE).build(&context)?;
    let lanes = (0..LANES).map(|_| Lane::new(&context, &program)).collect::<Result<Vec<_>, _>>()?;

    let alive = Cell::new(0);
    let chunks = stream::iter((0..TOTAL_LEN).step_by(CHUNK_LEN)).map(|first| {
        alive.set(alive.get() + 1);
        assert!(alive.get() <= LANES, "memory is bounded");
        (first..TOTAL_LEN).take(CHUNK_LEN).collect()
    });

    let (mut results, mut next) = (std::pin::pin!(squares(&lanes, chunks)), 0u32);
    while let Some(chunk) = results.try_next().await? {
        for square in chunk {
            assert_eq!(square, next.wrapping_mul(next));
            next += 1;
        }
        alive.set(alive.get() - 1);
    }
    assert_eq!(next, TOTAL_LEN);
    println!("checked {next} squares, with at most {LANES} chunks of {CHUNK_LEN} in memory");
    Ok(())
}

fn main() -> ocl::Result<()> {
    futures::executor::block_on(run())
}
