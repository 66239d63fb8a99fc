//! The recording functions on rectangles, images and SVM, whose signatures differ by revision.

use ocl::builders::ImageBuilder;
use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
use ocl::ext::CommandBuffer;
use ocl::{Buffer, Image, MemFlags, Queue, Result, core};

use crate::common::{assert_err, device_id, platform_is};
use crate::{queue, step_kernel};

#[test]
fn rectangles() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let src = Buffer::from_slice(&queue, &Vec::from_iter(0..12))?;
    let dst = Buffer::from_slice(&queue, &[0; 6])?;
    let mut recorder = CommandBuffer::record(&queue)?;
    recorder.copy_buffer_rect::<i32>(
        &src,
        &dst,
        [2, 1, 0],
        [1, 0, 0],
        [2, 2, 1],
        [16, 0],
        [12, 0],
    )?;
    recorder.finalize()?.enq()?;
    assert_eq!(dst.to_vec()?, [0, 6, 7, 0, 10, 11]);
    Ok(())
}

#[test]
fn images() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let [first, second] = [(); 2].map(|()| {
        let image = Image::<i32>::builder().queue(queue.clone()).dims((2, 1));
        let image = image.channel_order(ImageChannelOrder::Rgba);
        image.channel_data_type(ImageChannelDataType::SignedInt32).build().unwrap()
    });
    let buffer = Buffer::from_slice(&queue, &Vec::from_iter(0..12))?;
    let mut recorder = CommandBuffer::record(&queue)?;
    recorder.copy_buffer_to_image::<i32>(&buffer, &first, 4, [0; 3], [2, 1, 1])?;
    recorder.fill_image(&second, [-1, -2, -3, -4], [0; 3], [2, 1, 1])?;
    recorder.copy_image(&first, &second, [1, 0, 0], [0; 3], [1; 3])?;
    recorder.copy_image_to_buffer::<i32>(&second, &buffer, [0; 3], [2, 1, 1], 0)?;
    assert_err(recorder.fill_image(&second, [0u8; 4], [0; 3], [1; 3]), &["4 bytes each, not 1"]);
    recorder.finalize()?.enq()?;
    assert_eq!(buffer.to_vec()?, [8, 9, 10, 11, -1, -2, -3, -4, 8, 9, 10, 11]);
    Ok(())
}

#[test]
fn shared_virtual_memory() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let [a, b] =
        [(); 2].map(|()| core::svm_alloc::<_, i32>(&queue, MemFlags::READ_WRITE, 4).unwrap());
    let mut recorder = CommandBuffer::record(&queue)?;
    let with_svm = core::OpenclVersion::new(0, 9).with_patch(4);
    if device_id().extension_version("cl_khr_command_buffer")? < Some(with_svm) {
        assert_err(recorder.fill_svm(&a, 1, 0, 4), &["revision 0.9.4"]);
        return Ok(());
    }
    recorder.fill_svm(&a, 1, 0, 4)?;
    recorder.fill_svm(&b, 2, 0, 4)?;
    recorder.copy_svm(&a, &b, 0, 1, 2)?;
    assert_err(recorder.copy_svm(&a, &a, 0, 1, 2), &["overlap"]);
    drop(a);
    recorder.finalize()?.enq()?;
    let (mut data, src, none) = ([0; 4], b.ptr_for(&queue, 0, 4)?, None::<()>);
    // SAFETY: both sides have four elements, and it blocks.
    unsafe { core::enqueue_svm_memcpy(&queue, true, data.as_mut_ptr(), src, 4, none, none) }?;
    assert_eq!(data, [2, 1, 1, 2]);
    Ok(())
}

/// Two pixels in a row.
fn row(queue: &Queue) -> ImageBuilder<'static, i32> {
    let image = Image::builder().queue(queue.clone()).dims(2).image_type(MemObjectType::Image1d);
    image
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::SignedInt32)
}

#[test]
fn commands_on_the_image_of_a_buffer_work_or_are_refused() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let (queue, origin, region, none) = (queue(), [0; 3], [2, 1, 1], None::<()>);
    let [viewed, other] = [0, 7].map(|value| Buffer::from_slice(&queue, &[value; 8]).unwrap());
    let view = row(&queue).image_type(MemObjectType::Image1dBuffer);
    let (view, plain) = (view.buffer_sync(viewed.as_core().clone()).build()?, row(&queue).build()?);
    let (from, to) = (view.as_core(), other.as_core());
    let copied = core::enqueue_copy_image_to_buffer::<i32, _, _, _>(
        &queue, from, to, origin, region, 0, none, none,
    );
    match copied {
        Ok(()) => assert_eq!(other.to_vec()?, [0; 8]),
        refused => assert_err(refused, &["needs PoCL 7"]),
    }

    let mut recorder = CommandBuffer::record(&queue)?;
    let recorded = [
        recorder.fill_image(&view, [1, 2, 3, 4], origin, region),
        recorder.copy_image(&view, &plain, origin, origin, region),
        recorder.copy_buffer_to_image::<i32>(&other, &view, 0, origin, region),
        recorder.copy_image(&plain, &view, origin, origin, region),
        recorder.copy_image_to_buffer::<i32>(&view, &other, origin, region, 0),
    ];
    recorder.finalize()?.enq_async()?.wait()?;
    if platform_is("PoCL") {
        recorded.into_iter().for_each(|outcome| assert_err(outcome, &["of an Image1dBuffer"]));
    } else {
        assert!(recorded.iter().all(|outcome| outcome.is_ok()));
        assert_eq!(other.to_vec()?, [1, 2, 3, 4, 1, 2, 3, 4]);
    }
    Ok(())
}

#[test]
fn boxes_and_pixels_of_sub_buffers_are_copied_enqueued_or_recorded() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let (queue, origin, region, none) = (queue(), [0; 3], [2, 1, 1], None::<()>);
    for records in [false, true] {
        let mut host = Vec::from_iter(0..3072);
        let (whole, image) = (Buffer::from_slice(&queue, &host)?, row(&queue).build()?);
        let [src, dst] = [1024, 2048].map(|at| whole.create_sub_buffer(None, at, 16).unwrap());
        let (src, dst, image) = (src.as_core(), dst.as_core(), image.as_core());
        let (from, to, size) = ([2, 1, 0], [1, 0, 0], [2, 2, 1]);
        if records {
            let mut recorder = CommandBuffer::record(&queue)?;
            recorder.copy_buffer_rect::<i32>(src, dst, from, to, size, [16, 0], [12, 0])?;
            recorder.copy_buffer_to_image::<i32>(src, image, 4, origin, region)?;
            recorder.copy_image_to_buffer::<i32>(image, dst, origin, region, 8)?;
            recorder.finalize()?.enq_async()?.wait()?;
        } else {
            core::enqueue_copy_buffer_rect::<i32, _, _, _>(
                &queue, src, dst, from, to, size, 16, 0, 12, 0, none, none,
            )?;
            core::enqueue_copy_buffer_to_image::<i32, _, _, _>(
                &queue, src, image, 4, origin, region, none, none,
            )?;
            core::enqueue_copy_image_to_buffer::<i32, _, _, _>(
                &queue, image, dst, origin, region, 8, none, none,
            )?;
        }
        for (from, to, len) in [(6, 1, 2), (10, 4, 2), (4, 8, 8)] {
            host.copy_within(1024 + from..1024 + from + len, 2048 + to);
        }
        assert!(whole.to_vec()? == host, "recorded: {records}");
    }
    Ok(())
}

#[test]
fn a_launch_of_absurd_size_is_refused() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let (kernel, buffer) = (step_kernel(&queue, usize::MAX)?, Buffer::from_slice(&queue, &[0])?);
    kernel.set_arg(0, &buffer)?;
    // SAFETY: it is never replayed.
    assert_err(unsafe { CommandBuffer::record(&queue)?.launch(&kernel) }, &["absurdly large"]);
    Ok(())
}
