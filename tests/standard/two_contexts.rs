//! Objects of two contexts never reach a driver together.

use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType, Status};
use ocl::error::ErrorKind;
use ocl::{Buffer, Event, Image, ProQue, Queue, Result, Sampler, core};

const SOURCE: &str = "kernel void take(global int* b, read_only image2d_t i, sampler_t s) {}";

struct Objects {
    pq: ProQue,
    buffer: Buffer<i32>,
    image: Image<i32>,
    sampler: Sampler,
}

fn image(queue: &Queue) -> ocl::builders::ImageBuilder<'static, i32> {
    let builder = Image::builder().queue(queue.clone()).channel_order(ImageChannelOrder::Rgba);
    builder.channel_data_type(ImageChannelDataType::SignedInt32)
}

fn objects() -> Result<Objects> {
    let pq = crate::pro_que(SOURCE, 16);
    let (buffer, image) = (pq.create_buffer()?, image(pq.queue()).dims([2, 2]).build()?);
    let sampler = Sampler::with_defaults(pq.context())?;
    Ok(Objects { pq, buffer, image, sampler })
}

#[test]
fn every_pair_is_refused_with_one_status() -> Result<()> {
    need!(crate::common::device_id().image_support()?, "images");
    let (ours, theirs) = (objects()?, objects()?);
    let (queue, foreign_queue) = (ours.pq.queue(), theirs.pq.queue());
    let kernel = ours.pq.kernel_builder("take");
    let kernel =
        { kernel }.arg(&ours.buffer).arg(&ours.image).arg_sampler(&ours.sampler).build()?;
    let (command, user) = (foreign_queue.enqueue_marker(None::<()>)?, Event::user(foreign_queue)?);
    user.set_complete()?;
    // Neither its queue nor its context has a handle.
    let orphan = crate::queue().enqueue_marker(None::<()>)?;
    let view = image(queue).image_type(MemObjectType::Image1dBuffer).dims(4);
    let memory = [theirs.buffer.as_core().clone()];

    let refusals = [
        ("read", theirs.buffer.read(&mut [0][..]).queue(queue).enq()),
        ("write", theirs.buffer.write(&[0][..]).queue(queue).enq()),
        ("fill", theirs.buffer.cmd().fill(0, None).queue(queue).enq()),
        ("copy to", ours.buffer.copy(&theirs.buffer, None, None).enq()),
        ("copy from", theirs.buffer.copy(&ours.buffer, None, None).queue(queue).enq()),
        ("read an image", theirs.image.read(&mut [0; 16]).queue(queue).enq()),
        ("copy an image", ours.image.cmd().copy(&theirs.image, [0; 3]).enq()),
        ("image to buffer", ours.image.cmd().copy_to_buffer(theirs.buffer.as_core(), 0).enq()),
        ("image of a buffer", view.buffer_sync(memory[0].clone()).build().map(drop)),
        ("buffer argument", kernel.set_arg(0, &theirs.buffer)),
        ("image argument", kernel.set_arg(1, &theirs.image)),
        (
            "sampler argument",
            core::set_kernel_arg(&kernel, 2, core::ArgVal::sampler(&theirs.sampler))
                .map_err(Into::into),
        ),
        // SAFETY: the kernel does nothing.
        ("launch", unsafe { kernel.cmd().queue(foreign_queue).enq() }),
        ("command's event", queue.enqueue_marker(Some(&command)).map(drop)),
        ("user event", ours.buffer.read(&mut [0][..]).ewait(&user).enq()),
        ("orphaned event", queue.enqueue_marker(Some(&orphan)).map(drop)),
        (
            "migration",
            core::enqueue_migrate_mem_objects(
                queue,
                &memory,
                Default::default(),
                None::<()>,
                None::<()>,
                None,
            )
            .map_err(Into::into),
        ),
    ];
    for (name, outcome) in refusals {
        let error = outcome.expect_err(name);
        assert!(error.to_string().contains("different contexts"), "{name}: {error}");
        assert_eq!(error.api_status(), Some(Status::CL_INVALID_CONTEXT), "{name}");
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{name}");
    }
    // SAFETY: the kernel does nothing.
    unsafe { kernel.enq() }?;
    queue.finish()
}
