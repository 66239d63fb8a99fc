//! Roots of 1. The host computes them in `f64`, and a context keeps those that were last used.

use std::f64::consts::FRAC_PI_2;
use std::sync::Mutex;

use num_complex::{Complex, Complex64};
use ocl_core::Mem;
use ocl_macros::function;

use super::plan::Stages;
use crate::array::layout::Layout;
use crate::array::{Array, Real};
use crate::error::Result;
use crate::internal::{Scalar, lock};
use crate::lang::Float;
use crate::objects::Queue;

const KEPT_BYTES: usize = 16 << 20;
/// What a table counts as at least, so that there are few to search.
const LEAST_BYTES: usize = 64 << 10;

/// `exp(-2πi * power / order)`. It is exact at each quarter of a turn.
pub fn exact_root(power: usize, order: usize) -> Complex64 {
    let (quarters, order) = (4 * power as i64, order as i64);
    let whole = (quarters + order / 2) / order;
    let (sin, cos) = (FRAC_PI_2 * (quarters - whole * order) as f64 / order as f64).sin_cos();
    let (re, im) = [(cos, -sin), (-sin, -cos), (-cos, sin), (sin, cos)][whole as usize % 4];
    Complex { re, im }
}

/// How many of a power's low bits choose among the fine roots of [`Table::Roots`].
pub fn fine_bits(order: usize) -> u32 {
    order.ilog2().div_ceil(2)
}

/// Looks up a power below the order in [`Table::Roots`], as pass.cl does.
#[function]
pub fn root<T: Float>(roots: &[Complex<T>], fine_bits: u32, power: usize) -> Complex<T> {
    let fine = 1 << fine_bits;
    let coarse = roots[fine + (power >> fine_bits)];
    coarse + coarse * roots[power & (fine - 1)]
}

#[derive(PartialEq)]
pub enum Table {
    /// All the roots of an order, as products of two, so that about twice its square root is enough. The
    /// fine ones come first, and are stored less 1, which keeps their digits.
    Roots(usize),
    /// The first half of the roots of twice this order.
    HalfTurn(usize),
    /// Element `r` of butterfly `k` has its twiddle at `r * done + k`. If there is a chirp, that follows, and
    /// then the spectrum of what it is convolved with, divided by the padded length.
    Stages(Stages),
}

/// The tables of a context, each with its type and its length. The last was used last.
#[derive(Default)]
struct Kept(Mutex<Vec<(Table, Scalar, usize, Mem)>>);

impl Table {
    pub fn on<T: Real>(self, queue: &Queue) -> Result<Array<Complex<T>>> {
        let kept = queue.as_core().context_and_device()?.0.local::<Kept>();
        let mut kept = lock(&kept.0);
        let entry = match kept.iter().position(|(table, ty, ..)| (table, *ty) == (&self, T::C_TYPE))
        {
            Some(at) => kept.remove(at),
            None => {
                let rounded =
                    |z: Complex64| Complex::new(T::from_number(z.re), T::from_number(z.im));
                let values = Vec::from_iter(self.values().into_iter().map(rounded));
                let array = Array::from_slice(queue, &values, [values.len()])?;
                let mut bytes = size_of_val(&values[..]);
                let last_dropped = kept.iter().rposition(|(_, ty, len, _)| {
                    bytes += (2 * ty.size_bytes() * len).max(LEAST_BYTES);
                    bytes > KEPT_BYTES
                });
                kept.drain(..last_dropped.map_or(0, |at| at + 1));
                (self, T::C_TYPE, values.len(), array.operand().mem.clone())
            }
        };
        let array = Array::of(entry.3.clone(), queue, Layout::contiguous(&[entry.2]));
        kept.push(entry);
        Ok(array)
    }

    fn values(&self) -> Vec<Complex64> {
        match *self {
            Table::Roots(order) => {
                let (fine, root) = (1 << fine_bits(order), |power| exact_root(power, order));
                (0..fine)
                    .map(|power| root(power) - 1.0)
                    .chain((0..order).step_by(fine).map(root))
                    .collect()
            }
            Table::HalfTurn(len) => (0..len).map(|power| exact_root(power, 2 * len)).collect(),
            Table::Stages(ref stages) => {
                let mut values = vec![exact_root(0, 1)];
                for (radix, done) in stages.each() {
                    let twiddle = |at: usize| exact_root(at / done * (at % done), done * radix);
                    values.extend((done..done * radix).map(twiddle));
                }
                if stages.has_chirp() {
                    values.extend(chirp_and_filter(stages));
                }
                values
            }
        }
    }
}

fn chirp_and_filter(stages: &Stages) -> Vec<Complex64> {
    let (len, padded) = (stages.len, stages.padded());
    let chirp = Vec::from_iter((0..len).map(|t| exact_root(t * t % (2 * len), 2 * len)));
    let wrapped =
        |t: usize| chirp.get(t.min(padded - t)).map_or(0.0.into(), |z| z.conj() / padded as f64);
    let mut filter = Vec::from_iter((0..padded).map(wrapped));

    let roots = Vec::from_iter((0..padded).map(|power| exact_root(power, padded)));
    for (radix, done) in stages.each() {
        let (span, butterflies) = (done * radix, padded / radix);
        let result = |at: usize| {
            let (first, power) = (at / span * done + at % done, at % span * (padded / span));
            (0..radix).map(|r| filter[first + r * butterflies] * roots[r * power % padded]).sum()
        };
        filter = (0..padded).map(result).collect();
    }
    [chirp, filter].concat()
}
