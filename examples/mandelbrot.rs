//! Draws the Mandelbrot set to a PNG, with a kernel in Rust.
//!
//! `cargo run --features image --example mandelbrot -- [OUTPUT]`
#![forbid(unsafe_code)]

use std::env;
use std::ops::{Add, Mul};
use std::path::PathBuf;

use image::{ImageFormat, Rgb, RgbImage};
use ocl::array::Array;
use ocl::{OclPrm, Queue};

const WIDTH: usize = 640;
const HEIGHT: usize = 360;
const CORNER: Complex = Complex { re: -2.6, im: -1.15 };
const PIXEL: f32 = 2.3 / HEIGHT as f32;
const LIMIT: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Complex {
    re: f32,
    im: f32,
}

#[ocl::function]
impl Add for Complex {
    type Output = Complex;

    fn add(self, other: Complex) -> Complex {
        Complex { re: self.re + other.re, im: self.im + other.im }
    }
}

#[ocl::function]
impl Mul for Complex {
    type Output = Complex;

    fn mul(self, Complex { re, im }: Complex) -> Complex {
        Complex { re: self.re * re - self.im * im, im: self.re * im + self.im * re }
    }
}

#[ocl::kernel]
fn escape(#[index] [y, x]: [usize; 2], #[each] steps: &mut u32) {
    let c = CORNER + Complex { re: PIXEL * x as f32, im: PIXEL * y as f32 };
    let mut z = Complex { re: 0.0, im: 0.0 };
    *steps = 0;
    while *steps < LIMIT && z.re * z.re + z.im * z.im <= 256.0 {
        z = z * z + c;
        *steps += 1;
    }
}

/// From night blue far outside, through white, to gold at the edge. The set itself is black.
fn colour(steps: u32) -> Rgb<u8> {
    let t = ((steps as f32 / 3.0).ln() / (LIMIT as f32 / 3.0).ln()).max(0.0);
    let glow = |peak: f32| (255.0 * (-14.0 * (t - peak).powi(2)).exp()) as u8;
    Rgb(if steps == LIMIT { [0; 3] } else { [0.68, 0.55, 0.4].map(glow) })
}

fn main() -> ocl::Result<()> {
    let path = env::args_os().nth(1).map_or(env::temp_dir().join("mandelbrot.png"), PathBuf::from);

    let steps = Array::full(&Queue::builder().build()?, [HEIGHT, WIDTH], 0)?;
    escape::launch(&steps)?;
    let steps = steps.to_vec()?;

    let picture = RgbImage::from_fn(WIDTH as u32, HEIGHT as u32, |x, y| {
        let ([y, x], mut on_host) = ([y as usize, x as usize], 0);
        escape([y, x], &mut on_host);
        assert_eq!(steps[y * WIDTH + x], on_host, "at {x}, {y}");
        colour(on_host)
    });
    picture
        .save_with_format(&path, ImageFormat::Png)
        .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    println!("checked every pixel, and wrote {}", path.display());
    Ok(())
}
