//! The program that `run` builds. It uses only what ocl 0.19.7 has too.

use ocl::ProQue;

const SOURCE: &str = "kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }";

fn main() -> ocl::Result<()> {
    let pq = ProQue::builder().src(SOURCE).dims(1 << 20).build()?;
    let buffer = pq.create_buffer::<f32>()?;
    let kernel = pq.kernel_builder("add").arg(&buffer).arg(10.0f32).build()?;
    // SAFETY: each work-item touches its own element of the buffer.
    unsafe { kernel.enq()? };
    let mut sums = vec![0.0; buffer.len()];
    buffer.read(&mut sums).enq()?;
    println!("{} on {}", sums[200_007], pq.device().name()?);
    Ok(())
}
