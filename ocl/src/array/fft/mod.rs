//! Fast Fourier transforms, with the feature `num-complex`.
//!
//! A transform takes each *line* of an array, which is the elements along one axis, and finds how much of
//! each frequency is in it. Those amounts are its *spectrum*.
//!
//! ```
//! use ocl::array::{Array, fft};
//!
//! let queue = ocl::Queue::builder().build()?;
//! // One second of a tone of 50 Hz, in 1,000 samples.
//! let seconds = Array::arange(&queue, 0.0f32, 1000.0, 1.0)? / 1000.0;
//! let tone = (seconds * (50.0 * std::f32::consts::TAU)).sin();
//!
//! let spectrum = fft::rfft(&tone, -1)?;
//! let loudest = spectrum.norm_sqr().argmax()?.to_scalar()?;
//! let hertz = fft::rfftfreq(&queue, 1000, 0.001f32)?.to_vec()?;
//! assert_eq!(hertz[loudest as usize].round(), 50.0);
//!
//! let again = fft::irfft(&spectrum, 1000, -1)?;
//! assert!((again - tone).abs().max_all()?.to_scalar()? < 1e-5);
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! | Signal | Spectrum | To the spectrum | Back | Along several axes |
//! |---|---|---|---|---|
//! | Complex | Complex | [`fft`] | [`ifft`] | [`fftn`], [`ifftn`] |
//! | Real | Half of a symmetric one | [`rfft`] | [`irfft`] | [`rfftn`], [`irfftn`] |
//! | Half of a symmetric one | Real | [`hfft`] | [`ihfft`] | |
//!
//! The names and the scaling are NumPy's: only the way back divides by the length. To transform at another
//! length, [slice](Array::slice_axis) or [pad](Expr::pad) the input. Each result is a new, contiguous array.
//!
//! # Speed
//!
//! A line of `n` elements takes a time in proportion to `n log n`. It is shortest for a power of two, and
//! several times longer if `n` has a prime factor above 13. An expression, or a view that isn't contiguous, is
//! stored first. On a GPU, the first call for each length compiles kernels for it. A context keeps up to 16 MiB
//! of sines and cosines for later calls.
//!
//! # Errors
//!
//! A transform fails if there is no such axis, if an axis is named twice, if a line would be empty or have over
//! 2^30 elements, and as [any algorithm](crate::algo#errors). The other axes may be empty.

// Each part imports only those that come before it in this list:
// - `plan` cuts a transform into passes over memory, and those into stages.
// - `tables` has the sines and cosines, and `butterflies` writes the C of the shortest transforms.
// - `pass` has what the kernels of `cpu` and `gpu` share. They are in C, since an item of a kernel in Rust has
//   no vectors, and in a work-group writes only one element. `tile` lays out the work of such a group.
// - `complex` transforms along one axis, and `real` makes real transforms of that.
mod butterflies;
mod complex;
mod cpu;
mod gpu;
mod pass;
mod plan;
mod real;
mod tables;
mod tile;

use num_complex::Complex;
use ocl_macros::kernel;

use super::axes::axes_of;
use super::call::compound;
use super::{Array, AsExpr, Axes, Axis, Expr, Real, Storable};
use crate::error::{Error, Result, ensure};
use crate::lang::{Float, Number};
use crate::objects::Queue;
use pass::Direction::{self, Forward, Inverse};

/// Twice this, which a line may be padded to, fits the kernels' 32 bits.
const MAX_LEN: usize = 1 << 30;

/// The spectrum of each line along an axis. For a line `z` of `n` elements, element `k` of that is the sum of
/// `z[t] * exp(-2πi * k * t / n)` over all `t`.
///
/// ```
/// use num_complex::Complex32;
/// use ocl::array::{Array, fft};
///
/// # let queue = ocl::Queue::builder().build()?;
/// let (one, i) = (Complex32::ONE, Complex32::I);
/// let z = Array::from_slice(&queue, &[one, i, i, i], [2, 2])?;
/// let spectrum = fft::fft(&z, -1)?;
/// assert_eq!(spectrum.to_vec()?, [one + i, one - i, 2.0 * i, 0.0 * i]);
/// assert_eq!(fft::ifft(&spectrum, -1)?.to_vec()?, z.to_vec()?);
/// assert_eq!(fft::fftn(&z, [0, 1])?.to_vec()?, fft::fft(&spectrum, 0)?.to_vec()?);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn fft<T: Real>(z: impl AsExpr<Complex<T>>, axis: impl Axis) -> Result<Array<Complex<T>>> {
    of_complex("fft::fft", z.as_expr(), axis, Forward)
}

/// Undoes [`fft`], as in its example. The exponents are positive, and the sums are divided by the length.
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn ifft<T: Real>(z: impl AsExpr<Complex<T>>, axis: impl Axis) -> Result<Array<Complex<T>>> {
    of_complex("fft::ifft", z.as_expr(), axis, Inverse)
}

/// [`fft`] along each of several axes, as in its example.
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn fftn<T: Real>(z: impl AsExpr<Complex<T>>, axes: impl Axes) -> Result<Array<Complex<T>>> {
    of_complex("fft::fftn", z.as_expr(), axes, Forward)
}

/// Undoes [`fftn`]. It is called as that is in [the example](fft).
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn ifftn<T: Real>(z: impl AsExpr<Complex<T>>, axes: impl Axes) -> Result<Array<Complex<T>>> {
    of_complex("fft::ifftn", z.as_expr(), axes, Inverse)
}

/// The first `n / 2 + 1` elements of the [spectrum](fft) of each line of `n` real numbers, as in
/// [the example](self). The others would be their conjugates, in reverse order.
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn rfft<T: Real>(x: impl AsExpr<T>, axis: impl Axis) -> Result<Array<Complex<T>>> {
    of_real("fft::rfft", x.as_expr(), axis, Forward)
}

/// Undoes [`rfft`], as in [the example](self). Two lengths have spectra of one size, so `len` says how long
/// the result's lines are.
///
/// Each line of `z` is cut, or filled up with zeros, to `len / 2 + 1` elements. Imaginary parts that no real
/// signal could give are ignored: the first, and if `len` is even, the last.
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn irfft<T: Real>(z: impl AsExpr<Complex<T>>, len: usize, axis: impl Axis) -> Result<Array<T>> {
    to_real("fft::irfft", z.as_expr(), len, axis, Inverse)
}

/// [`rfft`] along the last of `axes`, and then [`fft`] along the others.
///
/// ```no_run
/// use ocl::array::{Array, fft};
///
/// # let queue = ocl::Queue::builder().build()?;
/// let image = Array::<f32>::uniform(&queue, [480, 640], 1)?;
/// let spectrum = fft::rfftn(&image, [0, 1])?;
/// assert_eq!(spectrum.shape(), [480, 321]);
/// let autocorrelation = fft::irfftn(&spectrum * spectrum.conj(), 640, [0, 1])?;
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If no axis is named, and as [any transform](self#errors).
#[track_caller]
pub fn rfftn<T: Real>(x: impl AsExpr<T>, axes: impl Axes) -> Result<Array<Complex<T>>> {
    of_real("fft::rfftn", x.as_expr(), axes, Forward)
}

/// Undoes [`rfftn`], as in its example. The last of `axes` gets the length `len`, as in [`irfft`].
///
/// # Errors
/// If no axis is named, and as [any transform](self#errors).
#[track_caller]
pub fn irfftn<T: Real>(
    z: impl AsExpr<Complex<T>>,
    len: usize,
    axes: impl Axes,
) -> Result<Array<T>> {
    to_real("fft::irfftn", z.as_expr(), len, axes, Inverse)
}

/// The [spectrum](fft) of lines of `len` elements whose second halves are the conjugates of the first, in
/// reverse order. That is real. `z` has the first halves, as for [`irfft`].
///
/// ```no_run
/// use ocl::array::{Array, fft};
///
/// # let queue = ocl::Queue::builder().build()?;
/// let spectrum = Array::from_slice(&queue, &[1.0f32, 4.0, 2.0, 0.0, 3.0], [5])?;
/// let half = fft::ihfft(&spectrum, 0)?;
/// assert_eq!(half.shape(), [3]);
/// let again = fft::hfft(&half, 5, 0)?;
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn hfft<T: Real>(z: impl AsExpr<Complex<T>>, len: usize, axis: impl Axis) -> Result<Array<T>> {
    to_real("fft::hfft", z.as_expr(), len, axis, Forward)
}

/// Undoes [`hfft`], as in its example. Lines of `n` numbers give `n / 2 + 1`.
///
/// # Errors
/// As [any transform](self#errors).
#[track_caller]
pub fn ihfft<T: Real>(x: impl AsExpr<T>, axis: impl Axis) -> Result<Array<Complex<T>>> {
    of_real("fft::ihfft", x.as_expr(), axis, Inverse)
}

/// The frequency of each element of a [spectrum](fft) of `len` samples that lie `spacing` apart. If that is in
/// seconds, they are in hertz. The negative ones come last.
///
/// ```
/// use ocl::array::fft;
///
/// # let queue = ocl::Queue::builder().build()?;
/// let hertz = fft::fftfreq(&queue, 4, 0.25f32)?;
/// assert_eq!(hertz.to_vec()?, [0.0, 1.0, -2.0, -1.0]);
/// assert_eq!(fft::fftshift(&hertz, 0)?.to_vec()?, [-2.0, -1.0, 0.0, 1.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `len` or `spacing` is 0, if `len` is over 2^30, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn fftfreq<T: Real>(queue: &Queue, len: usize, spacing: T) -> Result<Array<T>> {
    frequencies("fft::fftfreq", queue, len, spacing, [len.div_ceil(2), len / 2])
}

/// The `len / 2 + 1` frequencies of the result of [`rfft`], as in [the example](self). None is negative.
///
/// # Errors
/// As [`fftfreq`].
#[track_caller]
pub fn rfftfreq<T: Real>(queue: &Queue, len: usize, spacing: T) -> Result<Array<T>> {
    frequencies("fft::rfftfreq", queue, len, spacing, [len / 2 + 1, 0])
}

/// [Rolls](Expr::roll) a spectrum along some axes, so that the frequency 0 is in the middle, as in
/// [the example](fftfreq). Nothing is stored.
///
/// # Errors
/// If there is no such axis, or one is named twice.
pub fn fftshift<T: Storable>(x: impl AsExpr<T>, axes: impl Axes) -> Result<Expr<T>> {
    shifted("fft::fftshift", x.as_expr(), axes, 1)
}

/// Undoes [`fftshift`], and is called as that is in [the example](fftfreq). They differ for odd lengths.
///
/// # Errors
/// As [`fftshift`].
pub fn ifftshift<T: Storable>(x: impl AsExpr<T>, axes: impl Axes) -> Result<Expr<T>> {
    shifted("fft::ifftshift", x.as_expr(), axes, -1)
}

fn check_len(call: &str, len: usize) -> Result<()> {
    ensure!((1..=MAX_LEN).contains(&len), call, "`len` is {len}, but must be from 1 to {MAX_LEN}");
    Ok(())
}

/// The axes, if there can be a transform along each.
fn checked_axes<T: Storable>(call: &str, x: &Expr<T>, axes: impl Axes) -> Result<Vec<usize>> {
    let shape = x.graph.shape(call)?;
    let axes = axes_of(call, shape, &axes)?;
    for &axis in &axes {
        ensure!(shape[axis] > 0, call, "axis {axis} of the shape {shape:?} is empty");
        ensure!(
            shape[axis] <= MAX_LEN,
            call,
            "axis {axis} of the shape {shape:?} is longer than {MAX_LEN}"
        );
    }
    Ok(axes)
}

/// Takes away the axis along which a spectrum is halved.
fn halved_axis(call: &str, axes: &mut Vec<usize>) -> Result<usize> {
    axes.pop().ok_or_else(|| Error::invalid(call, "no axis is named"))
}

#[track_caller]
fn of_complex<T: Real>(
    call: &'static str,
    z: &Expr<Complex<T>>,
    axes: impl Axes,
    direction: Direction,
) -> Result<Array<Complex<T>>> {
    let axes = checked_axes(call, z, axes)?;
    compound(call, || match axes[..] {
        [] => z.to_array(),
        _ => complex::along_each(call, z.contiguous(call)?, &axes, direction),
    })
}

#[track_caller]
fn of_real<T: Real>(
    call: &'static str,
    x: &Expr<T>,
    axes: impl Axes,
    direction: Direction,
) -> Result<Array<Complex<T>>> {
    let mut axes = checked_axes(call, x, axes)?;
    let halved = halved_axis(call, &mut axes)?;
    compound(call, || {
        complex::along_each(call, real::to_half(call, x, halved, direction)?, &axes, direction)
    })
}

#[track_caller]
fn to_real<T: Real>(
    call: &'static str,
    z: &Expr<Complex<T>>,
    len: usize,
    axes: impl Axes,
    direction: Direction,
) -> Result<Array<T>> {
    let mut axes = checked_axes(call, z, axes)?;
    let halved = halved_axis(call, &mut axes)?;
    check_len(call, len)?;
    compound(call, || {
        let half = complex::along_each(call, z.contiguous(call)?, &axes, direction)?;
        real::from_half(call, &half, len, halved, direction)
    })
}

#[kernel]
fn frequency<T: Float>(#[index] at: usize, len: i32, rising: i32, step: T, #[each] out: &mut T) {
    let at = at as i32;
    *out = T::from_number(if at < rising { at } else { at - len }) * step;
}

/// So many from 0 up, and then so many below 0.
#[track_caller]
fn frequencies<T: Real>(
    call: &'static str,
    queue: &Queue,
    len: usize,
    spacing: T,
    [rising, negative]: [usize; 2],
) -> Result<Array<T>> {
    check_len(call, len)?;
    ensure!(spacing != T::ZERO, call, "`spacing` is 0");
    let step = T::from_number((len as f64 * f64::from_number(spacing)).recip());
    compound(call, || {
        let out = Array::zeros(queue, [rising + negative])?;
        frequency::<T>::launch(len as i32, rising as i32, step, &out).map(|()| out)
    })
}

fn shifted<T: Storable>(call: &str, x: &Expr<T>, axes: impl Axes, sign: isize) -> Result<Expr<T>> {
    let shape = x.graph.shape(call)?;
    let roll = |x: Expr<T>, axis: usize| x.roll(sign * (shape[axis] / 2) as isize, axis);
    axes_of(call, shape, &axes)?.into_iter().try_fold(x.clone(), roll)
}
