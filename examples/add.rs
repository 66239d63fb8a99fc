//! The main job: build a kernel, launch it, await it, and check the result.

use ocl::{Buffer, ProQue};

const LEN: usize = 1 << 20;

async fn add() -> ocl::Result<()> {
    let pq = ProQue::builder()
        .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
        .dims(LEN)
        .build()?;
    println!("device: {}", pq.device().name()?);

    let buffer = Buffer::from_slice(pq.queue(), &vec![1.0f32; LEN])?;
    let kernel = pq.kernel_builder("add").arg(&buffer).arg(10.0f32).build()?;
    // SAFETY: each work-item touches its own element of the buffer.
    unsafe { kernel.enq_async()? }.await?;

    assert!(buffer.to_vec()?.iter().all(|&sum| sum == 11.0));
    println!("checked: 1 + 10 = 11 in all {LEN} elements");
    Ok(())
}

fn main() -> ocl::Result<()> {
    futures::executor::block_on(add())
}
