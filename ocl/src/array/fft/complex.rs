//! Complex transforms of contiguous arrays.

use num_complex::Complex;
use ocl_macros::kernel;

use super::cpu::{self, Cpu};
use super::gpu::{self, Gpu};
use super::pass::Direction::{self, Forward, Inverse};
use super::pass::{self, Kernel};
use super::plan::{Limits, Pass};
use super::tables::{Table, fine_bits, root};
use crate::array::{Array, Expr, Real, Storable};
use crate::error::Result;
use crate::exec::Launcher;
use crate::internal::Scalar;
use crate::lang::Float;

/// With NumPy's scaling. With no axes, the result is `z` itself.
pub fn along_each<T: Real>(
    call: &'static str,
    z: Array<Complex<T>>,
    axes: &[usize],
    direction: Direction,
) -> Result<Array<Complex<T>>> {
    axes.iter().try_fold(z, |z, &axis| {
        let scale = direction.scale(z.shape()[axis]);
        along(call, z, axis, direction, scale)
    })
}

/// It takes `z`, so that memory which nobody else has is free after the first pass.
pub fn along<T: Real>(
    call: &'static str,
    mut z: Array<Complex<T>>,
    axis: usize,
    direction: Direction,
    scale: f64,
) -> Result<Array<Complex<T>>> {
    if z.is_empty() {
        return Array::unwritten(call, &z, z.shape());
    }
    let (len, inner) = (z.shape()[axis], z.shape()[axis + 1..].iter().product());
    let shape = [z.len() / len / inner, len, inner];
    match Launcher::start(call, Some(z.queue()), |launcher| {
        Method::new(launcher, T::C_TYPE, shape)
    })? {
        Method::Passes(passes) => {
            for (at, (pass, kernel)) in passes.iter().enumerate() {
                let scale = if at == 0 { scale } else { 1.0 };
                z = pass::run(call, &z, (pass, &**kernel), direction, scale)?;
            }
            Ok(z)
        }
        Method::Convolution { padded } => {
            by_rows(call, &z, axis, |rows| convolved(call, &rows, padded, direction, scale))
        }
    }
}

enum Method {
    Passes(Vec<(Pass, Box<dyn Kernel>)>),
    /// Bluestein's, for a prime factor that no pass has room for.
    Convolution {
        padded: usize,
    },
}

impl Method {
    /// For the middle axis of the shape. It builds the programs.
    fn new(launcher: &Launcher, ty: Scalar, shape: [usize; 3]) -> Result<Method> {
        launcher.check_type(ty)?;
        // Smaller groups have smaller tiles, and so other passes.
        for room in gpu::rooms(launcher, ty) {
            let kernel = |pass: &Pass| Gpu::new(launcher, room, pass);
            if let Some(method) = Method::within(room.limits(), shape, kernel)? {
                return Ok(method);
            }
        }
        let width = cpu::width(launcher, ty)?;
        let kernel = |pass: &Pass| Cpu::new(launcher, ty, width, pass).map(Some);
        let method =
            Method::within(cpu::limits(launcher, width, shape[0] * shape[2]), shape, kernel)?;
        Ok(method.expect("each pass has a kernel"))
    }

    /// There is none if a pass has no kernel.
    fn within<K: Kernel + 'static>(
        limits: Limits,
        shape: [usize; 3],
        kernel: impl Fn(&Pass) -> Result<Option<K>>,
    ) -> Result<Option<Method>> {
        let Some(passes) = limits.passes(shape) else {
            return Ok(Some(Method::Convolution { padded: limits.padding(shape[1]) }));
        };
        let with_kernel = |pass| Ok(kernel(&pass)?.map(|kernel| (pass, Box::new(kernel) as _)));
        Ok(passes.into_iter().map(with_kernel).collect::<Result<Option<_>>>()?.map(Method::Passes))
    }
}

/// Has `work` turn the lines along an axis, as the rows of a contiguous matrix, into those of the result.
pub fn by_rows<A: Storable, B: Storable>(
    call: &'static str,
    values: &Expr<A>,
    axis: usize,
    work: impl FnOnce(Array<A>) -> Result<Array<B>>,
) -> Result<Array<B>> {
    let lines = values.move_axis(axis, -1)?.contiguous(call)?;
    let (mut shape, len) = (lines.shape().to_vec(), values.shape()[axis]);
    let rows = work(lines.reshape([lines.len() / len, len])?)?;
    shape[lines.ndim() - 1] = rows.shape()[1];
    rows.reshape(shape)?.move_axis(-1, axis)?.contiguous(call)
}

/// The conjugate of the chirp for a transform of `len`, going both ways from the first of `padded` elements.
#[kernel]
fn wrapped_chirp<T: Float>(
    #[index] at: usize,
    len: usize,
    padded: usize,
    sign: T,
    roots: &[Complex<T>],
    fine_bits: u32,
    #[each] out: &mut Complex<T>,
) {
    let t = at.min(padded - at);
    *out = Complex::new(T::ZERO, T::ZERO);
    if t < len {
        let z = root::<T>(roots, fine_bits, (t as u64 * t as u64 % (2 * len as u64)) as usize);
        *out = Complex::new(z.re, -sign * z.im);
    }
}

/// The row, cut or filled up with zeros, times the weights. Those have each part multiplied by that of `factors`.
#[kernel]
fn weighted<T: Float>(
    #[index] [_, at]: [usize; 2],
    factors: Complex<T>,
    #[each] row: &[Complex<T>],
    #[each] weight: Complex<T>,
    #[each] out: &mut Complex<T>,
) {
    let z = if at < row.len() { row[at] } else { Complex::new(T::ZERO, T::ZERO) };
    *out = z * Complex::new(weight.re * factors.re, weight.im * factors.im);
}

fn convolved<T: Real>(
    call: &'static str,
    rows: &Array<Complex<T>>,
    padded: usize,
    direction: Direction,
    scale: f64,
) -> Result<Array<Complex<T>>> {
    let len = rows.shape()[1];
    let weigh = |rows: Array<Complex<T>>, weights: &Array<Complex<T>>, [re, im]: [f64; 2]| {
        let out = Array::unwritten(call, &rows, &[rows.shape()[0], weights.len()])?;
        let factors = Complex::new(T::from_number(re), T::from_number(im));
        weighted::<T>::launch(factors, rows.insert_axis(1)?, weights, &out).map(|()| out)
    };
    let (chirp, roots) =
        (Array::unwritten(call, rows, &[padded])?, Table::Roots(2 * len).on(rows.queue())?);
    wrapped_chirp::<T>::launch(len, padded, direction.sign(), roots, fine_bits(2 * len), &chirp)?;
    let filter = along(call, chirp.view(), 0, Forward, (padded as f64).recip())?;
    let spectra = along(call, weigh(rows.view(), &chirp, [1.0, -1.0])?, 1, Forward, 1.0)?;
    let sums = along(call, weigh(spectra, &filter, [1.0, 1.0])?, 1, Inverse, 1.0)?;
    weigh(sums, &chirp.slice_axis(0, ..len)?, [scale, -scale])
}
