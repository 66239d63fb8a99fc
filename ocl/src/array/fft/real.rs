//! Transforms between real lines and the first halves of symmetric ones.
//!
//! A real line of an even length is read as a complex one of half that. The spectrum of that is a mix of the
//! spectra of the even and the odd elements, which their symmetry tells apart. An odd length has no such
//! shortcut. Where a line fits a GPU's work-group, one pass does both the transform and the telling apart.

use num_complex::Complex;
use ocl_macros::{function, kernel};

use super::complex::{along, by_rows};
use super::gpu::{self, Gpu};
use super::pass;
use super::pass::Direction::{self, Forward, Inverse};
use super::plan::Form;
use super::tables::{Table, fine_bits, root};
use crate::array::layout::Layout;
use crate::array::{Array, Expr, Real};
use crate::error::Result;
use crate::exec::Launcher;
use crate::lang::Float;

/// Element `k` of the real line's spectrum, from the spectrum of its pairs.
#[kernel]
fn unmix<T: Float>(
    #[index] [_, k]: [usize; 2],
    sign: T,
    scale: T,
    roots: &[Complex<T>],
    fine_bits: u32,
    #[each] mixed: &[Complex<T>],
    #[each] out: &mut Complex<T>,
) {
    let half = mixed.len();
    let (at, opposite) = if k == 0 || k == half { (0, 0) } else { (k, half - k) };
    let (a, b) = (mixed[at], mixed[opposite].conj());
    let odd = (a - b) * root::<T>(roots, fine_bits, at);
    let odd = Complex::new(odd.im, -odd.re);
    let z = a + b + if k == half { -odd } else { odd };
    *out = Complex::new(z.re * scale, z.im * scale * sign);
}

/// Element `k`, at most `len / 2`, of a symmetric line of `len`. Its imaginary part is multiplied by `sign`.
#[function]
fn element<T: Float>(given: &[Complex<T>], len: usize, k: usize, sign: T) -> Complex<T> {
    let z = if k < given.len() { given[k] } else { Complex::new(T::ZERO, T::ZERO) };
    Complex::new(z.re, if k == 0 || 2 * k == len { T::ZERO } else { z.im * sign })
}

/// Undoes `unmix`, but for a factor.
#[kernel]
fn mix<T: Float>(
    #[index] [_, k]: [usize; 2],
    len: usize,
    sign: T,
    roots: &[Complex<T>],
    fine_bits: u32,
    #[each] given: &[Complex<T>],
    #[each] out: &mut Complex<T>,
) {
    let (a, b) = (element::<T>(given, len, k, sign), element::<T>(given, len, len / 2 - k, -sign));
    let odd = (a - b) * root::<T>(roots, fine_bits, k).conj();
    *out = a + b + Complex::new(-odd.im, odd.re);
}

/// The whole of a symmetric line.
#[kernel]
fn mirror<T: Float>(
    #[index] [_, k]: [usize; 2],
    len: usize,
    #[each] given: &[Complex<T>],
    #[each] out: &mut Complex<T>,
) {
    *out = element::<T>(given, len, k.min(len - k), if 2 * k < len { T::ONE } else { -T::ONE });
}

/// The rows of a contiguous matrix of an even width, with each two elements as one.
fn pairs<T: Real>(call: &str, rows: Array<T>) -> Result<Array<Complex<T>>> {
    let rows = if rows.offset() % 2 == 0 { rows } else { rows.to_array()? };
    let (first, count) = (rows.offset() / 2, rows.len() / 2);
    let flat = Layout::contiguous(&[first + count]).stepped(0, first, 1, count);
    let layout = flat.reshaped(call, &[rows.shape()[0], rows.shape()[1] / 2])?;
    Ok(Array::of(rows.operand().mem.clone(), rows.queue(), layout))
}

/// Transforms the rows in a pass of that form, if the device has one for real lines of `len`.
fn in_one_pass<T: Real>(
    call: &'static str,
    rows: &Array<Complex<T>>,
    (form, len): (Form, usize),
    direction: Direction,
    scale: f64,
) -> Result<Option<Array<Complex<T>>>> {
    if rows.is_empty() {
        return Ok(None);
    }
    let found = Launcher::start(call, Some(rows.queue()), |launcher| {
        launcher.check_type(T::C_TYPE)?;
        let Some(room) = gpu::rooms(launcher, T::C_TYPE).next() else { return Ok(None) };
        let passes = room.limits().passes([rows.shape()[0], len / 2, 1]).unwrap_or_default();
        let Ok([mut pass]) = <[_; 1]>::try_from(passes) else { return Ok(None) };
        pass.form = form;
        Ok(Gpu::new(launcher, room, &pass)?.map(|kernel| (pass, kernel)))
    })?;
    found
        .map(|(pass, kernel)| pass::run(call, rows, (&pass, &kernel), direction, scale))
        .transpose()
}

pub fn to_half<T: Real>(
    call: &'static str,
    x: &Expr<T>,
    axis: usize,
    direction: Direction,
) -> Result<Array<Complex<T>>> {
    let len = x.shape()[axis];
    let (kept, scale) = (len / 2 + 1, direction.scale(len));
    if len % 2 == 1 {
        let whole = along(call, x.with_im(T::ZERO).to_array()?, axis, direction, scale)?;
        return whole.slice_axis(axis, ..kept)?.to_array();
    }
    by_rows(call, x, axis, |rows| {
        let rows = pairs(call, rows)?;
        if let Some(out) = in_one_pass(call, &rows, (Form::ToHalf, len), direction, scale / 2.0)? {
            return Ok(out);
        }
        let mixed = along(call, rows, 1, Forward, 1.0)?.insert_axis(1)?;
        let out = Array::unwritten(call, &mixed, &[mixed.shape()[0], kept])?;
        let (roots, scale) = (Table::Roots(len).on(out.queue())?, T::from_number(scale / 2.0));
        unmix::<T>::launch(direction.sign(), scale, roots, fine_bits(len), mixed, &out)
            .map(|()| out)
    })
}

pub fn from_half<T: Real>(
    call: &'static str,
    z: &Expr<Complex<T>>,
    len: usize,
    axis: usize,
    direction: Direction,
) -> Result<Array<T>> {
    by_rows(call, z, axis, |rows| {
        let (count, given, scale) = (rows.shape()[0], rows.insert_axis(1)?, direction.scale(len));
        if len % 2 == 1 {
            let whole = Array::unwritten(call, &rows, &[count, len])?;
            mirror::<T>::launch(len, given, &whole)?;
            return along(call, whole, 1, direction, scale)?.re().to_array();
        }
        if rows.shape()[1] == len / 2 + 1 {
            if let Some(out) = in_one_pass(call, &rows, (Form::FromHalf, len), direction, scale)? {
                return out.as_parts()?.reshape([count, len]);
            }
        }
        let mixed = Array::unwritten(call, &rows, &[count, len / 2])?;
        let roots = Table::Roots(len).on(rows.queue())?;
        // A real result is its own conjugate, so it is also the inverse transform of the conjugates.
        mix::<T>::launch(len, -direction.sign::<T>(), roots, fine_bits(len), given, &mixed)?;
        along(call, mixed, 1, Inverse, scale)?.as_parts()?.reshape([count, len])
    })
}
