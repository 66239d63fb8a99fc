//! Fourier transforms, against sums in `f64`.

use std::f64::consts::TAU;

use fastrand::Rng;
use ndarray::{ArrayD, Axis, Slice};
use num_complex::{Complex, Complex32, Complex64};
use ocl::algo::Job;
use ocl::array::{Array, Real, fft};
use ocl::lang::Number;
use ocl::{Queue, Result};

use crate::support::*;

type Host = ArrayD<Complex64>;

/// Numbers that an `f32` holds exactly.
fn samples(shape: &[usize]) -> Host {
    let part = |rng: &mut Rng| f64::from(rng.i16(..)) / 32768.0;
    let seed = shape.iter().product::<usize>() as u64;
    random(&mut Rng::with_seed(seed), shape, |rng| Complex::new(part(rng), part(rng)))
}

fn complex<T: Real>(host: &Host) -> Array<Complex<T>> {
    upload(&host.mapv(|z| Complex::new(T::from_number(z.re), T::from_number(z.im))))
}

fn real<T: Real>(host: &Host) -> Array<T> {
    upload(&host.mapv(|z| T::from_number(z.re)))
}

fn real_parts(host: &Host) -> Host {
    host.mapv(|z| z.re.into())
}

fn read<T: Real>(z: &Array<Complex<T>>) -> Host {
    assert!(z.is_standard_layout());
    z.to_ndarray().unwrap().mapv(|z| Complex::new(f64::from_number(z.re), f64::from_number(z.im)))
}

fn read_real<T: Real>(x: &Array<T>) -> Host {
    assert!(x.is_standard_layout());
    x.to_ndarray().unwrap().mapv(|x| f64::from_number(x).into())
}

/// `exp(-2πi * power / len)`.
fn root(power: u64, len: usize) -> Complex64 {
    let turns = (power % len as u64) as f64 / len as f64;
    Complex::cis(-TAU * (turns - turns.round()))
}

/// The definition of the transform.
fn sums(host: &Host, axis: usize) -> Host {
    let (len, mut out) = (host.shape()[axis], host.clone());
    let roots = Vec::from_iter((0..len as u64).map(|power| root(power, len)));
    for mut line in out.lanes_mut(Axis(axis)) {
        let z = line.to_vec();
        for (k, sum) in line.iter_mut().enumerate() {
            *sum = (0..len).map(|t| z[t] * roots[k * t % len]).sum();
        }
    }
    out
}

fn inverse_sums(host: &Host, axis: usize) -> Host {
    sums(&host.mapv(|z| z.conj()), axis).mapv(|z| z.conj() / host.shape()[axis] as f64)
}

fn first_half(host: &Host, axis: usize) -> Host {
    host.slice_axis(Axis(axis), Slice::from(..host.shape()[axis] / 2 + 1)).to_owned()
}

/// The symmetric lines of `len` that start with these, or with zeros where they end.
fn mirrored(half: &Host, len: usize, axis: usize) -> Host {
    let mut shape = half.shape().to_vec();
    shape[axis] = len;
    Host::from_shape_fn(shape, |mut index| {
        let k = index[axis];
        index[axis] = k.min(len - k);
        let z = half.get(index).copied().unwrap_or_default();
        if 2 * k > len { z.conj() } else { z }
    })
}

/// The root of the mean square of the errors is a few roundings of that of the values.
#[track_caller]
fn assert_near<T: Real>(what: &str, got: &Host, expected: &Host) {
    assert_eq!(got.shape(), expected.shape(), "{what}");
    let size = |host: &Host| host.iter().map(|z| z.norm_sqr()).sum::<f64>().sqrt();
    // The reference rounds as an `f64` does, and more often.
    let tolerance = 4.0 * f64::from_number(T::EPSILON) + 4e-15;
    let error = size(&(got - expected)) / size(expected).max(f64::MIN_POSITIVE);
    assert!(error <= tolerance, "{what} of {:?} is off by {error:e}", got.shape());
}

fn check_complex<T: Real>(shape: &[usize], axis: usize) -> Result<()> {
    let host = samples(shape);
    let spectrum = fft::fft(complex::<T>(&host), axis)?;
    assert_near::<T>("fft", &read(&spectrum), &sums(&host, axis));
    assert_near::<T>(
        "ifft",
        &read(&fft::ifft(&spectrum, axis)?),
        &inverse_sums(&read(&spectrum), axis),
    );
    Ok(())
}

fn check_real<T: Real>(shape: &[usize], axis: usize) -> Result<()> {
    let (host, len) = (samples(shape), shape[axis]);
    let (x, spectrum) = (real::<T>(&host), first_half(&sums(&real_parts(&host), axis), axis));
    assert_near::<T>("rfft", &read(&fft::rfft(&x, axis)?), &spectrum);
    assert_near::<T>(
        "ihfft",
        &read(&fft::ihfft(&x, axis)?),
        &spectrum.mapv(|z| z.conj() / len as f64),
    );

    let half = first_half(&host, axis);
    let (z, whole) = (complex::<T>(&half), mirrored(&half, len, axis));
    let (signal, spectrum) = (fft::irfft(&z, len, axis)?, fft::hfft(&z, len, axis)?);
    assert_near::<T>("irfft", &read_real(&signal), &real_parts(&inverse_sums(&whole, axis)));
    assert_near::<T>("hfft", &read_real(&spectrum), &real_parts(&sums(&whole, axis)));
    Ok(())
}

/// For lines too long to sum for each frequency: some of those, and the way back for all.
fn check_long<T: Real>(shape: &[usize], axis: usize) -> Result<()> {
    let (host, len, rng) = (samples(shape), shape[axis], &mut Rng::with_seed(1));
    let spectrum = fft::fft(complex::<T>(&host), axis)?;
    let (got, epsilon) = (read(&spectrum), f64::from_number(T::EPSILON));
    let lines = Vec::from_iter(host.lanes(Axis(axis)).into_iter().zip(got.lanes(Axis(axis))));
    for _ in 0..4 {
        let ((z, got), k) = (&lines[rng.usize(..lines.len())], rng.usize(..len));
        let terms = Vec::from_iter((0..).zip(z).map(|(t, z)| z * root(k as u64 * t, len)));
        let sum: Complex64 = terms.chunks(256).map(|run| run.iter().sum::<Complex64>()).sum();
        let error = (got[k] - sum).norm() / (len as f64).sqrt();
        assert!(error < 8.0 * epsilon + 1e-14, "element {k} of {shape:?} is off by {error:e}");
    }
    let back = read(&fft::ifft(&spectrum, axis)?);
    assert_near::<T>("the way back", &((back + &host) / 2.0), &host);
    Ok(())
}

#[test]
fn quick_rows_columns_and_chirps() -> Result<()> {
    check_complex::<f32>(&[3, 60], 1)?;
    check_complex::<f32>(&[17, 3], 0)?;
    // Two passes.
    check_long::<f32>(&[2560, 2], 0)
}

#[test]
fn quick_real_lines() -> Result<()> {
    let host = samples(&[3, 120]);
    let spectrum = fft::rfft(real::<f32>(&host), -1)?;
    assert_near::<f32>("rfft", &read(&spectrum), &first_half(&sums(&real_parts(&host), 1), 1));
    assert_near::<f32>("irfft", &read_real(&fft::irfft(&spectrum, 120, -1)?), &real_parts(&host));
    Ok(())
}

#[test]
fn quick_odd_real_lines_and_a_long_prime() -> Result<()> {
    thorough!();
    check_real::<f32>(&[2, 15], 1)?;
    check_long::<f32>(&[1, 521], 1)
}

#[test]
fn quick_frequencies() -> Result<()> {
    assert_eq!(fft::fftfreq(queue(), 1, 2.0f32)?.to_vec()?, [0.0]);
    assert_eq!(fft::fftfreq(queue(), 4, 0.125f32)?.to_vec()?, [0.0, 2.0, -4.0, -2.0]);
    assert_eq!(fft::rfftfreq(queue(), 4, 0.125f32)?.to_vec()?, [0.0, 2.0, 4.0]);
    assert_eq!(fft::fftfreq(queue(), 5, 0.1f32)?.to_vec()?, [0.0, 2.0, 4.0, -4.0, -2.0]);
    assert_eq!(fft::rfftfreq(queue(), 5, 0.1f32)?.to_vec()?, [0.0, 2.0, 4.0]);
    Ok(())
}

#[test]
fn shifts() -> Result<()> {
    thorough!();
    let x = line(&[0, 1, 2, 3, 4, 5]).reshape([2, 3])?;
    assert_eq!(fft::fftshift(&x, [0, 1])?.to_vec()?, [5, 3, 4, 2, 0, 1]);
    assert_eq!(fft::ifftshift(&x, [0, -1])?.to_vec()?, [4, 5, 3, 1, 2, 0]);
    assert_eq!(fft::fftshift(x.slice_axis(0, ..0)?, 0)?.shape(), [0, 3]);
    Ok(())
}

/// The kernels for GPUs take a program for each length, so their run leaves out the tests with `many_`.
#[test]
fn many_lengths() -> Result<()> {
    let rng = &mut Rng::with_seed(2);
    for len in 1..by_tier([40, 70, 150]) as usize {
        let [outer, inner] = [[rng.usize(1..20), 1], [1, rng.usize(2..20)], [2, 2]][rng.usize(..3)];
        check_complex::<f32>(&[outer, len, inner], 1)?;
    }
    for len in [256, 1000, 1009, 1331, 17 * 19 * 3] {
        check_long::<f32>(&[17, len], 1)?;
    }
    Ok(())
}

#[test]
fn many_long_lines() -> Result<()> {
    thorough!();
    for len in [4096, 16384, 5000, 4099, 17 * 1024, 37 * 41 * 43, 3usize.pow(9)] {
        check_long::<f32>(&[len], 0)?;
    }
    check_long::<f32>(&[16, 4099], 1)?;
    check_long::<f32>(&[2, 1031, 3], 1)?;
    check_long::<f32>(&[2, 1500, 19], 1)
}

#[test]
fn many_real_lengths() -> Result<()> {
    thorough!();
    (1..20).chain([34, 64, 101, 250]).try_for_each(|len| check_real::<f32>(&[3, len], 1))
}

/// On a GPU, the first two take one pass. The last is too long for that, and for sums on the host.
#[test]
fn many_short_real_lines_and_a_long_one() -> Result<()> {
    thorough!();
    check_real::<f32>(&[300, 12], 1)?;
    check_real::<f32>(&[70, 34], 1)?;
    let host = real_parts(&samples(&[1 << 17]));
    let spectrum = fft::rfft(real::<f32>(&host), 0)?;
    let whole = read(&fft::fft(complex::<f32>(&host), 0)?);
    assert_near::<f32>("rfft", &read(&spectrum), &first_half(&whole, 0));
    assert_near::<f32>("irfft", &read_real(&fft::irfft(&spectrum, 1 << 17, 0)?), &host);
    Ok(())
}

#[test]
fn the_longest_pieces_and_a_million_elements() -> Result<()> {
    thorough!();
    check_long::<f32>(&[2, 8192], 1)?;
    check_long::<f32>(&[3, 1009], 1)?;
    check_long::<f32>(&[3, 1000], 1)?;
    check_long::<f32>(&[2, 8209], 1)?;
    check_long::<f32>(&[19 * 512], 0)?;
    check_long::<f32>(&[if is_exhaustive() { 1 << 21 } else { 1 << 17 }], 0)
}

#[test]
fn doubles() -> Result<()> {
    thorough!();
    need!(has_doubles(), "doubles");
    check_complex::<f64>(&[9, 7 * 11], 1)?;
    check_complex::<f64>(&[47, 9], 0)?;
    check_long::<f64>(&[1 << 14], 0)?;
    check_long::<f64>(&[4099], 0)?;
    check_real::<f64>(&[9, 2 * 7 * 11], 1)
}

#[test]
fn several_axes() -> Result<()> {
    thorough!();
    let host = samples(&[6, 3, 5]);
    let z = complex::<f32>(&host);
    assert_near::<f32>("fftn", &read(&fft::fftn(&z, [0, -1])?), &sums(&sums(&host, 0), 2));
    assert_near::<f32>(
        "ifftn",
        &read(&fft::ifftn(&z, [2, 0])?),
        &inverse_sums(&inverse_sums(&host, 0), 2),
    );
    let whole = sums(&sums(&real_parts(&host), 0), 2);
    for (axes, len) in [([0, 2], 5), ([2, 0], 6)] {
        let spectrum = fft::rfftn(real::<f32>(&host), axes)?;
        assert_near::<f32>("rfftn", &read(&spectrum), &first_half(&whole, axes[1]));
        assert_near::<f32>(
            "irfftn",
            &read_real(&fft::irfftn(&spectrum, len, axes)?),
            &real_parts(&host),
        );
    }
    Ok(())
}

#[test]
fn views_and_expressions() -> Result<()> {
    thorough!();
    let host = samples(&[4, 12]);
    let (z, spectra) = (complex::<f32>(&host), sums(&host, 1));
    let later = spectra.slice_axis(Axis(0), Slice::from(1..)).to_owned();
    assert_near::<f32>("an offset", &read(&fft::fft(z.slice_axis(0, 1..)?, 1)?), &later);
    assert_near::<f32>("a transpose", &read(&fft::fft(z.t(), 0)?), &spectra.t().to_owned());
    assert_near::<f32>("a sum", &read(&fft::fft(&z + &z, 1)?), &(&spectra * 2.0));

    let flat = samples(&[27]);
    for start in [1, 2] {
        let x = real::<f32>(&flat).slice_axis(0, start..start + 24)?;
        let own = real_parts(&flat.slice_axis(Axis(0), Slice::from(start..start + 24)).to_owned());
        assert_near::<f32>(
            "real numbers",
            &read(&fft::rfft(x, 0)?),
            &first_half(&sums(&own, 0), 0),
        );
    }

    let copy = fft::fftn(&z, [0; 0])?;
    z.assign(Complex32::I)?;
    assert_eq!(read(&copy), host);
    Ok(())
}

#[test]
fn a_half_is_cut_or_filled_up() -> Result<()> {
    thorough!();
    let half = samples(&[3, 5]);
    for len in [4, 15, 24] {
        let expected = real_parts(&inverse_sums(&mirrored(&half, len, 1), 1));
        assert_near::<f32>(
            "irfft",
            &read_real(&fft::irfft(complex::<f32>(&half), len, 1)?),
            &expected,
        );
    }
    Ok(())
}

#[test]
fn a_nan_stays_in_its_line() -> Result<()> {
    let mut host = samples(&[3, 60]);
    host[[1, 7]] = Complex::new(f64::NAN, f64::NAN);
    let spectra = read(&fft::fft(complex::<f32>(&host), 1)?);
    assert!(spectra.indexed_iter().all(|(index, z)| z.is_nan() == (index[0] == 1)));
    Ok(())
}

#[test]
fn a_failure_spoils_only_what_is_computed_from_it() -> Result<()> {
    thorough!();
    let (host, rows) = (samples(&[3, 60]), line(&[0, 9, 1]));
    let z = complex::<f32>(&host);
    assert_fails(&fft::fft(z.take(&rows, 0)?, 1)?, &["9"]);
    assert_near::<f32>("the next call", &read(&fft::fft(&z, 1)?), &sums(&host, 1));
    Ok(())
}

#[test]
fn many_tables_on_two_queues() -> Result<()> {
    thorough!();
    let other = Queue::new(&queue().context(), queue().device(), None)?;
    let ones = Array::from_slice(queue(), &[Complex32::ONE; 300], [300])?;
    // That is more than a context keeps.
    for len in (1..300).chain(1..9) {
        let z = ones.slice_axis(0, ..len)?;
        let spectrum = match len % 2 {
            0 => fft::fft(&z, 0)?,
            _ => Job::on(&other).run(|| fft::fft(&z, 0))?,
        };
        let peak =
            Host::from_shape_fn(vec![len], |k| if k[0] == 0 { len as f64 } else { 0.0 }.into());
        assert_near::<f32>("ones", &read(&spectrum), &peak);
    }
    Ok(())
}

#[test]
fn empty_batches_and_bad_input() -> Result<()> {
    let (z, x) =
        (Array::<Complex32>::zeros(queue(), [0, 4])?, Array::<f32>::zeros(queue(), [0, 4])?);
    assert_eq!(fft::fft(&z, 1)?.shape(), [0, 4]);
    assert_eq!(fft::rfft(&x, 1)?.shape(), [0, 3]);
    assert_eq!(fft::irfft(&z, 6, 1)?.shape(), [0, 6]);
    assert_eq!(fft::hfft(&z, 7, 1)?.shape(), [0, 7]);

    assert_err(fft::fft(&z, 0), &["fft::fft", "axis 0 of the shape [0, 4] is empty"]);
    assert_err(fft::ifft(&z, -3), &["fft::ifft", "no axis -3"]);
    assert_err(fft::fftn(&z, [1, -1]), &["fft::fftn", "twice"]);
    assert_err(fft::rfftn(&x, [0; 0]), &["fft::rfftn", "no axis is named"]);
    assert_err(fft::rfft(&x + line(&[1.0; 3]), 1), &["fft::rfft", "don't fit"]);
    assert_err(fft::irfft(&z, 0, 1), &["fft::irfft", "`len` is 0"]);
    assert_err(fft::hfft(&z, usize::MAX, 1), &["fft::hfft", "from 1 to 1073741824"]);
    assert_err(
        fft::rfft(line(&[1.0f32]).broadcast([(1 << 30) + 1])?, 0),
        &["longer than 1073741824"],
    );
    assert_err(fft::fftfreq(queue(), 0, 1.0f32), &["fft::fftfreq", "`len` is 0"]);
    assert_err(fft::rfftfreq(queue(), 4, 0.0f32), &["fft::rfftfreq", "`spacing` is 0"]);
    assert_err(fft::fftshift(&x, 2), &["fft::fftshift", "no axis 2"]);
    Ok(())
}
