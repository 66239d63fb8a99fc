//! Takes the noise out of a signal with VkFFT and `ocl::algo`, and plots it before and after.
//!
//! `cargo run --bin filter -- [OUTPUT.svg]`

use std::env;
use std::f32::consts::TAU;
use std::path::PathBuf;

use indicatif::ProgressBar;
use num_complex::Complex32;
use ocl::algo::{self, index};
use ocl::{Buffer, Queue};

use crate::vkfft::{Domain, Fft};

mod plot;
mod vkfft;

const LEN: usize = 1024;
/// The highest frequency that passes, in cycles for the whole signal.
const CUTOFF: usize = 12;

/// Sample `i` of a wave with that many cycles.
fn wave(cycles: usize, i: usize) -> Complex32 {
    let (sin, cos) = (TAU * (cycles * i % LEN) as f32 / LEN as f32).sin_cos();
    Complex32::new(cos, sin)
}

/// Zeroes all frequencies above the cutoff. The negative ones are at the spectrum's end.
fn low_pass(spectrum: &Buffer<Complex32>) -> ocl::Result<()> {
    let parts = spectrum.view_as::<f32>()?;
    let frequency = index::<u32>() / 2;
    let passes = frequency.clone().le(CUTOFF as u32) | frequency.ge((LEN - CUTOFF) as u32);
    passes.select(&parts, 0.0).eval_into(&parts)
}

/// The sum of those waves in the signal that pass.
fn filter_on_host(signal: &[Complex32]) -> Vec<Complex32> {
    let mut filtered = vec![Complex32::ZERO; LEN];
    for cycles in (0..=CUTOFF).chain(LEN - CUTOFF..LEN) {
        let amount: Complex32 = (0..LEN).map(|i| signal[i] * wave(cycles, i).conj()).sum();
        (0..LEN).for_each(|i| filtered[i] += amount * wave(cycles, i) / LEN as f32);
    }
    filtered
}

fn main() -> ocl::Result<()> {
    let path = env::args_os().nth(1).map_or(env::temp_dir().join("filter.svg"), PathBuf::from);
    // Each step compiles kernels, which takes seconds on some drivers.
    let progress = ProgressBar::new(3);
    progress.tick();

    let queue = Queue::builder().build()?;
    let noise = algo::normal::<f32>(&queue, LEN, 1)?.to_vec()?;
    let sample = |i| Complex32::from(wave(3, i).im + 0.5 * wave(10, i).re + 0.5 * noise[i]);
    let noisy: Vec<_> = (0..LEN).map(sample).collect();
    progress.inc(1);

    let fft = Fft::new(&queue, LEN)?;
    progress.inc(1);

    // The queue keeps VkFFT's commands and ours in order.
    let signal = Buffer::from_slice(&queue, &noisy)?;
    fft.transform(&signal, Domain::Frequency)?;
    low_pass(&signal)?;
    fft.transform(&signal, Domain::Time)?.wait()?;
    let filtered = signal.to_vec()?;
    progress.finish_and_clear();

    for (i, (got, expected)) in filtered.iter().zip(filter_on_host(&noisy)).enumerate() {
        assert!((got - expected).l1_norm() < 1e-4, "sample {i} is {got}, not {expected}");
    }
    plot::plot(&path, &[("Before", &noisy), ("After", &filtered)])
        .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    println!("checked {LEN} samples against the host, on {}", queue.device().name()?);
    println!("wrote {}", path.display());
    Ok(())
}
