//! Blurs a PNG or JPEG into a PNG, through an `Image` and a `Sampler`.
//!
//! `cargo run --features image --example blur -- INPUT OUTPUT`

use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbaImage};
use ocl::enums::{AddressingMode, FilterMode, ImageChannelDataType, ImageChannelOrder};
use ocl::{Image, ProQue, Sampler};

/// A Gaussian, as a row of Pascal's triangle.
const WEIGHTS: [f32; 9] = [1.0, 8.0, 28.0, 56.0, 70.0, 56.0, 28.0, 8.0, 1.0];

const SOURCE: &str = "
    kernel void blur(read_only image2d_t in, sampler_t sampler, constant float* weights,
                     write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        float4 sum = 0;
        for (int y = 0; y < 9; y++) {
            for (int x = 0; x < 9; x++) {
                float4 pixel = read_imagef(in, sampler, at + (int2)(x - 4, y - 4));
                // A pixel's colour counts as far as it is opaque.
                sum += weights[x] * weights[y] * pixel.w * (float4)(pixel.xyz, 1);
            }
        }
        write_imagef(out, at, sum.w > 0 ? (float4)(sum.xyz / sum.w, sum.w / 65536) : (float4)0);
    }";

fn load(path: &Path) -> ImageResult<RgbaImage> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    // A few bytes of header can ask for any amount of memory.
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

fn blur(picture: &RgbaImage) -> ocl::Result<RgbaImage> {
    let pq = ProQue::builder().src(SOURCE).dims(picture.dimensions()).build()?;
    let rgba = || {
        Image::<u8>::builder()
            .queue(pq.queue().clone())
            .channel_order(ImageChannelOrder::Rgba)
            .channel_data_type(ImageChannelDataType::UnormInt8)
            .dims(picture.dimensions())
    };
    let (input, output) = (rgba().copy_host_slice(picture).build()?, rgba().build()?);
    let weights = ocl::Buffer::from_slice(pq.queue(), &WEIGHTS)?;
    let edges =
        Sampler::new(pq.context(), false, AddressingMode::ClampToEdge, FilterMode::Nearest)?;

    let kernel = pq
        .kernel_builder("blur")
        .arg(&input)
        .arg_sampler(&edges)
        .arg(&weights)
        .arg(&output)
        .build()?;
    // SAFETY: each work-item writes its own pixel, and the sampler keeps reads inside the image.
    unsafe { kernel.enq()? };

    let mut blurred = RgbaImage::new(picture.width(), picture.height());
    output.read(&mut blurred).enq()?;
    Ok(blurred)
}

fn blur_on_host(picture: &RgbaImage, x: u32, y: u32) -> [f32; 4] {
    let near = |at: u32, tap: u32, len: u32| (at + tap).saturating_sub(4).min(len - 1);
    let mut sum = [0.0; 4];
    for (i, j) in (0..81).map(|tap| (tap % 9, tap / 9)) {
        let pixel = picture[(near(x, i, picture.width()), near(y, j, picture.height()))];
        let [r, g, b, alpha] = pixel.0.map(f32::from);
        for (total, value) in sum.iter_mut().zip([r, g, b, 1.0]) {
            *total += WEIGHTS[i as usize] * WEIGHTS[j as usize] * alpha * value;
        }
    }
    let [r, g, b, alpha] = sum;
    if alpha > 0.0 { [r / alpha, g / alpha, b / alpha, alpha / 65536.0] } else { [0.0; 4] }
}

fn main() -> ocl::Result<()> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [from, to] = &paths[..] else { return Err("usage: blur INPUT OUTPUT".into()) };
    let picture = load(from)
        .map_err(|error| format!("can't read {} as a PNG or JPEG: {error}", from.display()))?;

    let blurred = blur(&picture)?;
    for (x, y, pixel) in blurred.enumerate_pixels().step_by(blurred.len() / 8000 + 1) {
        let mut channels = pixel.0.into_iter().zip(blur_on_host(&picture, x, y));
        assert!(channels.all(|(got, want)| (f32::from(got) - want).abs() <= 1.0), "at {x}, {y}");
    }

    blurred
        .save_with_format(to, ImageFormat::Png)
        .map_err(|error| format!("can't write {}: {error}", to.display()))?;
    println!("wrote {}, and checked a sample of its pixels", to.display());
    Ok(())
}
