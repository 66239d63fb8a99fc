//! The job of `add`, with both layers working on the same objects.

use ocl::core::{self, ArgVal};
use ocl::{Buffer, Event, MemFlags, ProQue};

const LEN: usize = 1 << 20;

async fn add() -> ocl::Result<()> {
    let pq = ProQue::builder()
        .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
        .dims(LEN)
        .build()?;
    println!("device: {}", pq.device().name()?);

    // A core object becomes a `Buffer` ...
    // SAFETY: there is no host data.
    let mem =
        unsafe { core::create_buffer::<_, f32>(pq.context(), MemFlags::READ_WRITE, LEN, None)? };
    let buffer = Buffer::<f32>::from_core(mem, Some(pq.queue().clone()))?;
    let kernel = pq.kernel_builder("add").arg(&buffer).arg(0.0f32).build()?;

    // ... and core functions take the builders' objects as they are.
    let mut filled = Event::empty();
    core::enqueue_fill_buffer(&pq, &buffer, 1.0, 0, LEN, None::<()>, Some(&mut filled), None)?;
    core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&10.0f32))?;

    // SAFETY: each work-item touches its own element of the buffer.
    unsafe { kernel.cmd().ewait(&filled).enq_async()? }.await?;
    assert!(buffer.to_vec()?.iter().all(|&sum| sum == 11.0));
    println!("checked: 1 + 10 = 11 in all {LEN} elements");
    Ok(())
}

fn main() -> ocl::Result<()> {
    futures::executor::block_on(add())
}
