//! Draws the Mandelbrot set to a PNG.
//!
//! `cargo run --features image --example mandelbrot -- [OUTPUT]`

use std::env;
use std::path::PathBuf;

use image::{ImageFormat, Rgb, RgbImage};
use ocl::ProQue;
use ocl::prm::Float2;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;
const CORNER: [f32; 2] = [-2.6, -1.15];
const PIXEL: f32 = 2.3 / HEIGHT as f32;
const LIMIT: u32 = 256;

const SOURCE: &str = "
    // Fused arithmetic rounds differently from the host's.
    #pragma OPENCL FP_CONTRACT OFF

    kernel void escape(global uint* steps, float2 corner, float pixel, uint limit) {
        int x = get_global_id(0), y = get_global_id(1);
        float2 c = corner + pixel * (float2)(x, y), z = 0;
        uint n = 0;
        for (; n < limit && z.x * z.x + z.y * z.y <= 256; n++) {
            z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        }
        steps[y * get_global_size(0) + x] = n;
    }";

fn escape_on_host(x: u32, y: u32) -> u32 {
    let c = (CORNER[0] + PIXEL * x as f32, CORNER[1] + PIXEL * y as f32);
    let (mut re, mut im, mut n) = (0.0, 0.0, 0);
    while n < LIMIT && re * re + im * im <= 256.0 {
        (re, im, n) = (re * re - im * im + c.0, 2.0 * re * im + c.1, n + 1);
    }
    n
}

/// From night blue far outside, through white, to gold at the edge. The set itself is black.
fn colour(steps: u32) -> Rgb<u8> {
    let t = ((steps as f32 / 3.0).ln() / (LIMIT as f32 / 3.0).ln()).max(0.0);
    let glow = |peak: f32| (255.0 * (-14.0 * (t - peak).powi(2)).exp()) as u8;
    Rgb(if steps == LIMIT { [0; 3] } else { [0.68, 0.55, 0.4].map(glow) })
}

fn main() -> ocl::Result<()> {
    let path = env::args_os().nth(1).map_or(env::temp_dir().join("mandelbrot.png"), PathBuf::from);

    let pq = ProQue::builder().src(SOURCE).dims((WIDTH, HEIGHT)).build()?;
    let steps = pq.create_buffer::<u32>()?;
    let corner = Float2::from(CORNER);
    let kernel =
        pq.kernel_builder("escape").arg(&steps).arg(corner).arg(PIXEL).arg(LIMIT).build()?;
    // SAFETY: the buffer has an element for each work-item.
    unsafe { kernel.enq()? };
    let steps = steps.to_vec()?;

    let picture = RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let steps = steps[(y * WIDTH + x) as usize];
        assert_eq!(steps, escape_on_host(x, y), "at {x}, {y}");
        colour(steps)
    });
    picture
        .save_with_format(&path, ImageFormat::Png)
        .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    println!("checked every pixel, and wrote {}", path.display());
    Ok(())
}
