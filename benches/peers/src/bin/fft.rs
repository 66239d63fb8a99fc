//! Times Fourier transforms on the default device, and on a CPU one thread of rustfft too. It prints the
//! errors of both in `f32`. ../../fft.py times CuPy, PyTorch and JAX on the same work.
//!
//! Usage: fft [LOG2_LEN [PART_OF_A_NAME...]]

use std::cell::RefCell;

use ocl::array::{Array, Real, fft};
use peers::Bench;
use rustfft::num_complex::{Complex, Complex32, Complex64};
use rustfft::{FftNum, FftPlanner};

/// Beside the powers of two. The last three are primes.
const OTHER_LENS: [usize; 5] = [1000, 1_000_000, 1009, 4099, 1_000_003];

/// Transforms rows of `len` into memory that it keeps, as the device's pool does.
fn rustfft<T: FftNum>(host: &[Complex<T>], len: usize) -> impl Fn() {
    let plan = FftPlanner::new().plan_fft_forward(len);
    let zeros = |len| vec![Complex::new(T::zero(), T::zero()); len];
    let memory = RefCell::new((zeros(host.len()), zeros(plan.get_immutable_scratch_len())));
    move || {
        let (out, scratch) = &mut *memory.borrow_mut();
        plan.process_immutable_with_scratch(host, out, scratch);
    }
}

/// On the device, and if the host is to work on them, there too.
type Samples<Z> = (Array<Z>, Vec<Z>);

fn samples<T: Real>(bench: &Bench, shape: [usize; 2]) -> ocl::Result<Samples<Complex<T>>> {
    let part = |seed| Array::<T>::normal(&bench.queue, shape, seed);
    let z = part(1)?.with_im(part(2)?).to_array()?;
    let host = if bench.is_cpu { z.to_vec()? } else { Vec::new() };
    Ok((z, host))
}

fn rows<T: Real + FftNum>(bench: &Bench, ty: &str, len: usize) -> ocl::Result<()> {
    let shape = [(bench.len / len).max(1), len];
    let name = format!("{ty} rows of {shape:?}");
    if bench.wants(&name) {
        let (z, host) = samples::<T>(bench, shape)?;
        bench.time(&name, || fft::fft(&z, -1), rustfft(&host, len));
    }
    Ok(())
}

/// rustfft has neither real transforms nor columns. It does complex rows instead.
fn square(bench: &Bench) -> ocl::Result<()> {
    let side = bench.len.isqrt().min(4096);
    let (z, host) = samples::<f32>(bench, [side, side])?;
    let (name, rows) = (|what| format!("f32 {what} of {:?}", z.shape()), rustfft(&host, side));
    bench.time(&name("both axes"), || fft::fftn(&z, [0, 1]), || [rows(), rows()]);
    let x = z.re().to_array()?;
    bench.time(&name("rfft"), || fft::rfft(&x, -1), &rows);
    let half = fft::rfft(&x, -1)?;
    bench.time(&name("irfft"), || fft::irfft(&half, side, -1), &rows);
    Ok(())
}

/// The root of the mean square of the errors, relative to that of the spectrum in `f64`.
fn errors(bench: &Bench, len: usize) -> ocl::Result<()> {
    let name = format!("f32 errors at {len}");
    if !bench.wants(&name) {
        return Ok(());
    }
    let (z, _) = samples::<f32>(bench, [(1usize << 16).div_ceil(len), len])?;
    let wide = |z: &Complex32| Complex64::new(z.re.into(), z.im.into());
    let mut theirs = z.to_vec()?;
    let mut exact = Vec::from_iter(theirs.iter().map(wide));
    FftPlanner::new().plan_fft_forward(len).process(&mut exact);
    FftPlanner::new().plan_fft_forward(len).process(&mut theirs);
    let [ours, theirs] = [fft::fft(&z, -1)?.to_vec()?, theirs].map(|got| {
        let squares: f64 = got.iter().zip(&exact).map(|(got, z)| (wide(got) - z).norm_sqr()).sum();
        (squares / exact.iter().map(Complex::norm_sqr).sum::<f64>()).sqrt()
    });
    println!("{name:<36}{ours:10.1e} | rustfft {theirs:.1e}");
    Ok(())
}

fn main() -> peers::Result<()> {
    let bench = &Bench::from_args()?;
    for len in (6..=20).map(|log2| 1 << log2).chain(OTHER_LENS) {
        rows::<f32>(bench, "f32", len)?;
    }
    square(bench)?;
    if bench.queue.device().has_extension("cl_khr_fp64")? {
        [1024, 1 << 20].into_iter().try_for_each(|len| rows::<f64>(bench, "f64", len))?;
    }
    Ok([1024, 1 << 20, 1 << 23]
        .into_iter()
        .chain(OTHER_LENS)
        .try_for_each(|len| errors(bench, len))?)
}
