//! Other crates' types on the device, through the optional features of the same names.

use num_complex::Complex32;
use ocl::array::Array;
use ocl::prm::{Float2, Half2};
use ocl::{Buffer, ProQue};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Echo {
    sample: u32,
    gain: f32,
}

const SOURCE: &str = "
    typedef struct { uint sample; float gain; } Echo;

    kernel void pick(global const Echo* echoes, global const float2* signal, global half* out) {
        Echo echo = echoes[get_global_id(0)];
        vstore_half2(echo.gain * signal[echo.sample], get_global_id(0), out);
    }";

fn main() -> ocl::Result<()> {
    let pq = ProQue::builder().src(SOURCE).dims(2).build()?;

    // bytemuck: any `Pod` type is an element, and the vectors are `Pod`.
    let echoes = [Echo { sample: 1, gain: 0.5 }, Echo { sample: 0, gain: -2.0 }];
    let echoes = Buffer::from_pod(pq.queue(), &echoes)?;
    assert_eq!(bytemuck::cast::<_, [f32; 2]>(Float2::new(1.0, 2.0)), [1.0, 2.0]);

    // num-complex: a `Complex32` passes for a `float2`.
    let signal = [Complex32::new(1.0, 2.0), Complex32::new(3.0, 4.0)];
    let signal = Buffer::from_slice(pq.queue(), &signal)?;

    // half: every device can load and store these, even if it can't compute with them.
    let out = pq.create_buffer::<Half2>()?;
    let kernel = pq.kernel_builder("pick").arg(&echoes).arg(&signal).arg(&out).build()?;
    // SAFETY: each work-item has an echo and a result, and the echoes name samples of the signal.
    unsafe { kernel.enq()? };
    assert_eq!(
        out.view_as::<half::f16>()?.to_vec()?,
        [1.5, 2.0, -2.0, -4.0].map(half::f16::from_f32)
    );

    // ndarray: arrays and views of any layout go to the device, and come back.
    let host = ndarray::array![[1.0f32, 2.0], [3.0, 4.0]];
    let transposed = Array::from_ndarray(pq.queue(), &host.t())?;
    assert_eq!(transposed.to_ndarray()?, host.t().into_dyn());

    println!("checked the types of other crates on {}", pq.device().name()?);
    Ok(())
}
