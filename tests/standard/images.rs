//! Images and samplers.

use ocl::builders::ImageBuilder;
use ocl::enums::{
    AddressingMode, FilterMode, ImageChannelDataType, ImageChannelOrder, MemObjectType,
};
use ocl::prm::{Float2, Float3, Float4};
use ocl::{Buffer, Image, MemFlags, OclPrm, Queue, Result, Sampler, SpatialDims};

use crate::common::assert_err;
use crate::common::expected::Driver;
use crate::{pro_que, queue};

fn rgba<'a, T: OclPrm>(queue: &Queue, data_type: ImageChannelDataType) -> ImageBuilder<'a, T> {
    Image::builder()
        .queue(queue.clone())
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(data_type)
}

/// Writes, fills, maps and copies an image of one `u32` per pixel, against a vector.
fn exercise(image: &Image<u32>, image_type: MemObjectType) -> Result<()> {
    assert_eq!(image.mem_type()?, image_type);
    let [width, height, _] = image.dims().to_lens()?;
    let mut model: Vec<u32> = (0..image.element_count() as u32).collect();
    image.write(&model).enq()?;
    assert_eq!(image.to_vec()?, model, "{image_type:?}");

    // The last two pixels of the last row.
    let corner = image.dims().to_lens()?.map(|size| size - 1);
    let (origin, end) = ([width - 2, corner[1], corner[2]], model.len());
    image.cmd().fill(0xAABB_CCDD).origin(origin).enq()?;
    model[end - 2..].fill(0xAABB_CCDD);
    image.cmd().fill_color([1u32, 2, 3, 4]).region(1).enq()?;
    model[0] = u32::from_ne_bytes([1, 2, 3, 4]);
    assert_eq!(image.to_vec()?, model, "{image_type:?}");

    // SAFETY: nothing else uses the image meanwhile.
    let mut mapped = unsafe { image.map() }.enq_async()?.wait()?;
    let (row, slice) = (mapped.row_pitch_bytes() / 4, mapped.slc_pitch_bytes() / 4);
    for (i, pixel) in model.iter_mut().enumerate() {
        let at = i % width + i / width % height * row + i / (width * height) * slice;
        assert_eq!(mapped[at], *pixel, "{image_type:?}");
        (mapped[at], *pixel) = (!*pixel, !*pixel);
    }
    drop(mapped);

    let offset = usize::from(!Driver::Rusticl25.is_in_use());
    let buffer = Buffer::from_slice(image.default_queue().unwrap(), &vec![0u32; offset + end])?;
    let copy_both_ways = || {
        image.cmd().copy_to_buffer(&buffer, offset).enq()?;
        assert_eq!(buffer.to_vec()?[offset..], model, "{image_type:?}");
        buffer.cmd().copy_to_image(image, origin, [2, 1, 1]).enq()?;
        assert_eq!(image.to_vec()?[end - 2..], buffer.to_vec()?[..2], "{image_type:?}");
        Ok(())
    };
    // NVIDIA's driver refuses to copy any layer of these but the first.
    if image_type == MemObjectType::Image1dArray && Driver::Nvidia.is_in_use() {
        assert!(copy_both_ways().is_err(), "NVIDIA's driver has copied all layers");
        assert_eq!(image.to_vec()?, model);
        return Ok(());
    }
    copy_both_ways()
}

#[test]
fn copies_with_a_buffer_start_at_its_offset() -> Result<()> {
    fails!(copies_with_a_buffer_start_at_its_offset, Rusticl25 => "to an offset in a buffer");
    let queue = queue();
    let image = rgba::<u32>(&queue, ImageChannelDataType::UnsignedInt8).dims((2, 2)).build()?;
    let buffer = Buffer::from_slice(&queue, &Vec::from_iter(0..20))?;
    buffer.cmd().offset(3).copy_to_image(&image, [0; 3], [2, 2, 1]).enq()?;
    assert_eq!(image.to_vec()?, [3, 4, 5, 6]);
    image.cmd().copy_to_buffer(&buffer, 1).enq()?;
    assert_eq!(buffer.to_vec()?[..6], [0, 3, 4, 5, 6, 5]);
    Ok(())
}

#[test]
fn the_type_follows_from_the_dimensions_and_every_command_works_on_it() -> Result<()> {
    let queue = queue();
    for (dims, layers, image_type) in [
        (SpatialDims::One(7), 0, MemObjectType::Image1d),
        (SpatialDims::One(7), 3, MemObjectType::Image1dArray),
        (SpatialDims::Two(7, 5), 0, MemObjectType::Image2d),
        (SpatialDims::Two(7, 5), 3, MemObjectType::Image2dArray),
        (SpatialDims::Three(7, 5, 3), 0, MemObjectType::Image3d),
    ] {
        let builder =
            || rgba(&queue, ImageChannelDataType::UnsignedInt8).dims(dims).array_size(layers);
        exercise(&builder().build()?, image_type)?;
        let data: Vec<u32> = (0..(dims.to_len() * layers.max(1)) as u32).collect();
        assert_eq!(builder().copy_host_slice(&data).build()?.to_vec()?, data, "{image_type:?}");
    }
    Ok(())
}

#[test]
fn an_image_can_be_a_view_of_a_buffer() -> Result<()> {
    fails!(an_image_can_be_a_view_of_a_buffer, Pocl3 => "needs PoCL 7", Rusticl22 => "needs Mesa 25");
    let queue = queue();
    let buffer = Buffer::from_slice(&queue, &[9u32; 16])?;
    let builder = || {
        rgba::<u32>(&queue, ImageChannelDataType::UnsignedInt8)
            .buffer_sync(buffer.as_core().clone())
    };
    assert_err(builder().dims(17).build(), &["68 bytes", "64"]);
    let image = builder().dims(16).build()?;
    assert_eq!(image.to_vec()?, [9; 16]);
    image.cmd().fill_color([0u32; 4]).enq()?;
    exercise(&image, MemObjectType::Image1dBuffer)
}

#[test]
fn a_kernel_writes_the_image_of_a_buffer() -> Result<()> {
    fails!(a_kernel_writes_the_image_of_a_buffer, Pocl3 => "only memory", Rusticl22 => "needs Mesa 25");
    let source = "kernel void paint(write_only image1d_buffer_t image, global const uint* base) {
        int i = get_global_id(0);
        write_imageui(image, i, (uint4)(i + (base ? *base : 0), 0, 0, 0));
    }";
    let pq = pro_que(source, 3);
    let (buffer, base) = (pq.create_buffer::<u32>()?, Buffer::from_slice(pq.queue(), &[10u32])?);
    let image = rgba::<u32>(pq.queue(), ImageChannelDataType::UnsignedInt8).dims(3);
    let image = image.buffer_sync(buffer.as_core().clone()).build()?;
    for (base, expected) in [(Some(&base), [10, 11, 12]), (None, [0, 1, 2])] {
        // SAFETY: the image has a pixel for each work-item.
        unsafe { pq.kernel_builder("paint").arg(&image).arg(base).build()?.enq() }?;
        assert_eq!(buffer.to_vec()?, expected.map(|red| u32::from_ne_bytes([red, 0, 0, 0])));
    }
    Ok(())
}

#[test]
fn the_image_of_a_sub_buffer_has_its_part() -> Result<()> {
    fails!(the_image_of_a_sub_buffer_has_its_part, Pocl3 | Pocl7 => "sub-buffer", Rusticl22 => "needs Mesa 25");
    let (queue, data) = (queue(), Vec::from_iter(0..2048u32));
    let part = Buffer::from_slice(&queue, &data)?.create_sub_buffer(None, 1024, 8)?;
    let image = rgba::<u32>(&queue, ImageChannelDataType::UnsignedInt8).dims(8);
    let mut pixels = [0; 3];
    image
        .buffer_sync(part.as_core().clone())
        .build()?
        .read(&mut pixels)
        .origin(2)
        .region(3)
        .enq()?;
    assert_eq!(pixels, [1026, 1027, 1028]);
    Ok(())
}

#[test]
fn a_view_has_the_access_of_its_buffer() -> Result<()> {
    // NVIDIA reports the default, not what the image has inherited.
    fails!(a_view_has_the_access_of_its_buffer, Nvidia => " for ", Rusticl22 => "needs Mesa 25");
    let queue = queue();
    for access in [MemFlags::READ_ONLY, MemFlags::WRITE_ONLY, MemFlags::READ_WRITE] {
        let buffer = Buffer::<u32>::builder().queue(queue.clone()).flags(access).len(16).build()?;
        let view = rgba::<u32>(&queue, ImageChannelDataType::UnsignedInt8).dims(16);
        let flags = view.buffer_sync(buffer.as_core().clone()).build()?.flags()?;
        assert!(flags.contains(access), "{flags:?} for {access:?}");
    }
    Ok(())
}

#[test]
fn the_default_format_follows_the_element_type() -> Result<()> {
    fn read<T: OclPrm>(pq: &ocl::ProQue, kernel: &str, pixel: &[T]) -> Result<f32> {
        let image = Image::builder().queue(pq.queue().clone()).dims((1, 1)).copy_host_slice(pixel);
        let out = pq.create_buffer()?;
        // SAFETY: it reads the one pixel, and writes the one element.
        unsafe { pq.kernel_builder(kernel).arg(image.build()?).arg(&out).build()?.enq() }?;
        Ok(out.to_vec()?[0])
    }
    let source = ["f", "i", "ui"].map(|kind| {
        format!(
            "kernel void as_{kind}(read_only image2d_t image, global float* out) {{
                *out = read_image{kind}(image, (int2)(0, 0)).y;
            }}"
        )
    });
    let pq = pro_que(&source.concat(), 1);
    assert_eq!(read(&pq, "as_f", &[0, 255u8, 0, 0])?, 1.0);
    assert_eq!(read(&pq, "as_f", &[[0, u16::MAX, 0, 0]])?, 1.0);
    assert_eq!(read(&pq, "as_f", &[Float4::new(0.0, 2.5, 0.0, 0.0)])?, 2.5);
    assert_eq!(read(&pq, "as_i", &[0, -70_000, 0, 0])?, -70_000.0);
    assert_eq!(read(&pq, "as_ui", &[0, 70_000u32, 0, 0])?, 70_000.0);
    assert_err(read(&pq, "as_f", &[0f64; 4]), &["`f64`", "`channel_data_type`"]);
    Ok(())
}

#[test]
fn without_the_default_format_the_error_names_one_that_works() -> Result<()> {
    // It accepts the format, although it doesn't list it.
    fails!(without_the_default_format_the_error_names_one_that_works, Nvidia => "expected an error");
    let (queue, wanted) = (queue(), ocl::builders::ImageFormat::new_rgba());
    let kind = MemObjectType::Image2d;
    let formats = Image::<i8>::supported_formats(&queue.context(), MemFlags::READ_WRITE, kind);
    need!(!formats.unwrap().contains(&Ok(wanted)), "a driver without RGBA SnormInt8");
    let built = Image::<i8>::builder().queue(queue).dims((2, 2)).build();
    assert_err(built, &["Rgba SnormInt8", "set a format", "Rgba UnormInt8"]);
    Ok(())
}

#[test]
fn a_1_d_array_that_the_host_may_not_write_is_filled() -> Result<()> {
    let queue = queue();
    let builder = || rgba::<u32>(&queue, ImageChannelDataType::UnsignedInt8).dims(2).array_size(3);
    for access in [MemFlags::HOST_READ_ONLY, MemFlags::HOST_NO_ACCESS] {
        let mut image = builder().flags(access).copy_host_slice(&[1, 2, 3, 4, 5, 6]).build()?;
        image.cmd().fill(9).origin((1, 1)).enq()?;
        if access == MemFlags::HOST_NO_ACCESS {
            let readable = builder().build()?;
            image.cmd().copy(&readable, [0; 3]).enq()?;
            image = readable;
        }
        assert_eq!(image.to_vec()?, [1, 2, 3, 9, 5, 9], "{access:?}");
    }
    Ok(())
}

/// One row has no use for a row pitch, and one slice none for a slice pitch.
#[test]
fn a_pitch_that_is_never_stepped_by_may_be_huge() -> Result<()> {
    let queue = queue();
    let builder = || rgba::<u32>(&queue, ImageChannelDataType::UnsignedInt8);
    let shapes = [
        (SpatialDims::One(2), 0),
        (SpatialDims::One(2), 2),
        (SpatialDims::Two(2, 2), 0),
        (SpatialDims::Two(2, 2), 2),
        (SpatialDims::Three(2, 2, 2), 0),
    ];
    for (dims, layers) in shapes {
        for (row, slice) in
            [(0, usize::MAX), (usize::MAX, 0), (usize::MAX, usize::MAX), (1 << 30, 0)]
        {
            let image = builder().dims(dims).array_size(layers);
            let image = image.row_pitch_bytes(row).slc_pitch_bytes(slice).build()?;
            let mut read = [0; 2];
            // SAFETY: it has no requirements.
            unsafe {
                image.write(&[1, 2]).region(2).pitch_bytes(row, slice).enq()?;
                image.read(&mut read).region(2).pitch_bytes(row, slice).enq()?;
            }
            assert_eq!(read, [1, 2], "{dims:?}");
        }
    }
    Ok(())
}

#[test]
fn pitches_step_over_the_hosts_padding() -> Result<()> {
    let queue = queue();
    let padded = [1u32, 2, 0, 3, 4, 0];
    for (dims, layers) in [(SpatialDims::Two(2, 2), 0), (SpatialDims::One(2), 2)] {
        let builder =
            rgba(&queue, ImageChannelDataType::UnsignedInt8).dims(dims).array_size(layers);
        let image = builder.row_pitch_bytes(12).copy_host_slice(&padded).build()?;
        assert_eq!(image.to_vec()?, [1, 2, 3, 4]);
        let mut wide = [9; 6];
        // SAFETY: it has no requirements.
        unsafe { image.read(&mut wide).pitch_bytes(16, 0) }.enq()?;
        assert_eq!(wide, [1, 2, 9, 9, 3, 4]);
    }
    Ok(())
}

#[test]
fn a_short_slice_is_refused_untouched() -> Result<()> {
    let queue = queue();
    let builder = || rgba::<u8>(&queue, ImageChannelDataType::UnormInt8).dims((8, 8));
    let mut guarded = [7u8; 256];
    assert_err(builder().copy_host_slice(&guarded[..16]).build(), &["256 bytes", "16"]);
    let image = builder().copy_host_slice(&[0; 256]).build()?;
    assert_err(image.read(&mut guarded[..16]).enq(), &["256 bytes", "16"]);
    assert_err(image.write(&guarded[..16]).enq(), &["256 bytes", "16"]);
    assert_err(image.read_owned(vec![0; 16]).enq(), &["256 bytes", "16"]);
    assert_err(image.read(&mut guarded).origin((4, 4)).region((5, 1)).enq(), &["[8, 8, 1]"]);
    assert_eq!((guarded, image.to_vec()?), ([7; 256], vec![0; 256]));
    Ok(())
}

#[test]
fn a_format_type_or_shape_that_does_not_fit_is_refused() {
    use ImageChannelDataType::{Float, UnormInt8, UnormShort565};
    let queue = queue();
    assert_err(rgba::<f32>(&queue, UnormInt8).dims(4).build(), &["f32", "UnormInt8"]);
    assert_err(rgba::<i32>(&queue, Float).dims(4).build(), &["i32", "Float"]);
    assert_err(rgba::<[f32; 3]>(&queue, Float).dims(4).build(), &["16 bytes", "12 bytes"]);
    assert_err(
        rgba::<u8>(&queue, UnormShort565).dims((4, 4)).build(),
        &["doesn't support", "UnormShort565"],
    );
    assert_err(rgba::<u8>(&queue, UnormInt8).build(), &["`dims`"]);
    assert_err(rgba::<u8>(&queue, UnormInt8).dims((4, 0)).build(), &["empty"]);
    assert_err(
        rgba::<u8>(&queue, UnormInt8).dims((4, 4)).image_type(MemObjectType::Image1d).build(),
        &["Image1d"],
    );
    assert_err(
        rgba::<u8>(&queue, UnormInt8).dims(4).image_type(MemObjectType::Buffer).build(),
        &["not a type"],
    );
    let image = rgba::<Float3>(&queue, Float).dims(4).build().unwrap();
    assert_err(image.cmd().fill_color([1i32; 4]).enq(), &["no colour"]);
}

#[test]
fn a_kernel_samples_between_pixels_and_copies_keep_them() -> Result<()> {
    let pq = pro_que(
        "kernel void sample(read_only image2d_t image, sampler_t how, float2 at, global float4* out) {
            *out = read_imagef(image, how, at);
        }",
        1,
    );
    let builder = || rgba::<Float4>(&pq, ImageChannelDataType::Float).dims((2, 1));
    let (source, image) = (
        builder().copy_host_slice(&[Float4::splat(2.0), Float4::splat(4.0)]).build()?,
        builder().build()?,
    );
    source.cmd().copy(&image, [0; 3]).enq()?;
    let out = pq.create_buffer::<Float4>()?;
    let kernel = pq
        .kernel_builder("sample")
        .arg(None::<&Image<f32>>)
        .arg_sampler_named("how", None)
        .arg(Float2::new(1.0, 0.5))
        .arg(&out)
        .build()?;
    assert_err(kernel.set_arg(0, &out), &["image2d_t image", "a buffer"]);
    assert_err(kernel.set_arg(0, &builder().dims(2).build()?), &["image2d_t", "Image1d"]);
    assert_err(kernel.set_arg(1, 8u64), &["sampler_t how"]);
    // SAFETY: it writes one element.
    assert_err(unsafe { kernel.enq() }, &["image", "still `None`"]);

    kernel.set_arg("image", &image)?;
    let sampler =
        Sampler::new(pq.context(), false, AddressingMode::ClampToEdge, FilterMode::Linear)?;
    kernel.set_arg_sampler_named("how", Some(&sampler))?;
    drop((image, sampler));
    // SAFETY: as above.
    unsafe { kernel.enq() }?;
    assert!(out.to_vec()?[0].iter().all(|channel| (channel - 3.0).abs() < 0.02));
    Ok(())
}
