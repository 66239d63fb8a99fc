//! The job of `add`, with the core layer alone: one function for each C call.

use ocl::core::{self, ArgVal, Event, MemFlags};

const LEN: usize = 1 << 20;

async fn add() -> core::Result<()> {
    let device = core::default_device()?;
    println!("device: {}", device.name()?);
    let context = core::create_context(None, &[device], None, None)?;
    let queue = core::create_command_queue(&context, device, None)?;

    let source = c"kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }";
    let program = core::create_program_with_source(&context, &[source.into()])?;
    core::build_program(&program, Some(&[device]), &c"".into(), None, None)?;
    let kernel = core::create_kernel(&program, "add")?;

    let mut data = vec![1.0f32; LEN];
    // SAFETY: the host data is copied, not used in place.
    let buffer =
        unsafe { core::create_buffer(&context, MemFlags::COPY_HOST_PTR, LEN, Some(&data))? };
    core::set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
    core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&10.0f32))?;

    let mut done = Event::null();
    // SAFETY: each work-item touches its own element of the buffer.
    unsafe {
        core::enqueue_kernel(
            &queue,
            &kernel,
            1,
            None,
            &[LEN, 1, 1],
            None,
            None::<()>,
            Some(&mut done),
        )?
    };
    done.await?;

    // SAFETY: the read blocks.
    unsafe {
        core::enqueue_read_buffer(&queue, &buffer, true, 0, &mut data, None::<()>, None::<()>)?
    };
    assert!(data.iter().all(|&sum| sum == 11.0));
    println!("checked: 1 + 10 = 11 in all {LEN} elements");
    Ok(())
}

fn main() -> core::Result<()> {
    futures::executor::block_on(add())
}
