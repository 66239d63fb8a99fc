//! The recording functions on rectangles, images and SVM, whose signatures differ by revision.

use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
use ocl::ext::CommandBuffer;
use ocl::{Buffer, Image, MemFlags, Result, core};

use crate::common::{assert_err, device_id};
use crate::queue;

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
