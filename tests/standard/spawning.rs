//! What a task that moves between threads can hold across an `.await`.

use ocl::r#async::Transfer;
use ocl::builders::*;
use ocl::enums::{ArgVal, ArgValConverter};
use ocl::ext::{CommandBuffer, Semaphore, UsmVec};
use ocl::memory::{PinnedVec, Pool};
use ocl::{Buffer, MemMap, ProQue, Result};

#[test]
fn all_but_kernels_and_commands_can_be_shared() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(KernelBuilder<'_>, ArgVal<'_>, ArgValConverter<'_, f32>)>();
    shareable::<(BufferBuilder<'_, f32>, ImageBuilder<'_, u8>, ProgramBuilder<'_>)>();
    shareable::<(ContextBuilder, QueueBuilder, ProQueBuilder<'_>)>();
    shareable::<(Pool, PinnedVec<u8>, MemMap<u8>, Transfer<Vec<u8>>, ocl::svm::SvmVec<u8>)>();
    shareable::<(CommandBuffer, Semaphore, UsmVec<u8>, ocl::pipe::Pipe<u8>)>();
    shareable::<(ocl::profile::Profile, ocl::algo::Expr<f32>)>();
}

ocl::kernels! {
    struct Kernels {
        fn add(data: &Buffer<u32>, amount: u32);
    }
}

struct Lane {
    buffer: Buffer<u32>,
    kernels: Kernels,
}

impl Lane {
    async fn add(&mut self, chunk: Vec<u32>, amount: u32) -> Result<Vec<u32>> {
        let chunk = self.buffer.write_owned(chunk).enq()?.await?;
        let launch = self.kernels.add(&self.buffer, amount)?.global_work_size(chunk.len());
        // SAFETY: the chunk fitted in the buffer, so there is an element for each work-item.
        unsafe { launch.enq_async()? }.await?;
        Ok(self.buffer.read_owned(chunk).enq()?.await?)
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tasks_own_kernels_and_their_builders() -> Result<()> {
    async fn work(pq: ProQue, amount: u32) -> Result<Vec<u32>> {
        let buffer = pq.create_buffer()?;
        let mut builder = pq.kernel_builder("add");
        builder.arg(buffer.clone()).arg(100u32);
        let mut lane = Lane { buffer, kernels: Kernels::new(pq.program(), pq.queue())? };
        let sums = lane.add(vec![1, 2], amount).await?;

        let kernel = builder.build()?;
        // SAFETY: the buffer has an element for each work-item.
        unsafe { kernel.enq_async()? }.await?;
        Ok(lane.buffer.read_owned(sums).enq()?.await?)
    }
    let source =
        "kernel void add(global uint* data, uint amount) { data[get_global_id(0)] += amount; }";
    let pq = crate::pro_que(source, 2);
    let tasks: Vec<_> = (0..8).map(|amount| tokio::spawn(work(pq.clone(), amount))).collect();
    for (amount, task) in (0..).zip(tasks) {
        assert_eq!(task.await.unwrap()?, [101 + amount, 102 + amount]);
    }
    Ok(())
}
