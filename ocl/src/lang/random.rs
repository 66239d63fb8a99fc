//! Random numbers for kernels.
//!
//! A number depends only on a seed and a counter, so there is no state to share. Give each draw its
//! own counter, such as the item's index.
//!
//! ```
//! use ocl::lang::{Atomic, random};
//!
//! #[ocl::kernel]
//! fn darts(#[each] dart: u64, hits: &Atomic<u32>) {
//!     let [x, y, _, _] = random::uniform(7, dart);
//!     if x * x + y * y < 1.0 {
//!         hits.fetch_add(1);
//!     }
//! }
//!
//! # let queue = ocl::Queue::builder().build()?;
//! let hits = ocl::Buffer::from_slice(&queue, &[0])?;
//! darts::launch(0..10_000, &hits)?;
//! assert!((hits.to_vec()?[0] as f32 / 2500.0 - 3.14).abs() < 0.1);
//! # Ok::<(), ocl::Error>(())
//! ```

use ocl_macros::function;

/// 128 random bits, from the generator Philox4x32-10. They are the same on the host and on every
/// device. They are not fit for cryptography.
#[function]
pub fn bits(seed: u64, counter: u64) -> [u32; 4] {
    let mut key = [seed as u32, (seed >> 32) as u32];
    let mut words = [counter as u32, (counter >> 32) as u32, 0, 0];
    for _ in 0..10 {
        let (a, b) = (words[0] as u64 * 0xd251_1f53, words[2] as u64 * 0xcd9e_8d57);
        let high = [(b >> 32) as u32 ^ words[1] ^ key[0], (a >> 32) as u32 ^ words[3] ^ key[1]];
        words = [high[0], b as u32, high[1], a as u32];
        key = [key[0].wrapping_add(0x9e37_79b9), key[1].wrapping_add(0xbb67_ae85)];
    }
    words
}

/// Four numbers that are spread evenly from 0 to just below 1.
#[function]
pub fn uniform(seed: u64, counter: u64) -> [f32; 4] {
    let mut numbers = [0.0; 4];
    for (at, word) in bits(seed, counter).iter().enumerate() {
        numbers[at] = (word >> 8) as f32 / (1 << 24) as f32;
    }
    numbers
}

/// Four normally distributed numbers, with a mean of 0 and a standard deviation of 1.
#[function]
pub fn normal(seed: u64, counter: u64) -> [f32; 4] {
    let [a, b, c, d] = uniform(seed, counter);
    let ([w, x], [y, z]) = (box_muller(a, b), box_muller(c, d));
    [w, x, y, z]
}

#[function]
fn box_muller(first: f32, second: f32) -> [f32; 2] {
    let radius = (-2.0 * (1.0 - first).ln()).sqrt();
    let (sin, cos) = (std::f32::consts::TAU * second).sin_cos();
    [radius * cos, radius * sin]
}
