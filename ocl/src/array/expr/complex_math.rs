//! The operations of complex numbers, in terms of their parts.

use std::f64::consts::{LN_2, LN_10};

use num_complex::Complex;

use super::{Expr, Graph};
use crate::array::Real;
use crate::lang::ir::{Math, Op};

/// The types of the methods allow only those that are defined here.
pub(super) fn operate(op: Op, first: &Graph, others: &[&Graph]) -> Graph {
    let is_single = first.ty().size_bytes() == size_of::<Complex<f32>>();
    let operate = if is_single { operate_on::<f32> } else { operate_on::<f64> };
    operate(op, first, others.last().unwrap_or(&first))
}

fn operate_on<T: Real>(op: Op, first: &Graph, last: &Graph) -> Graph {
    let [z, w] = [first, last].map(|graph| Expr::<Complex<T>>::of(graph.clone()));
    let ([a, b], [c, d]) = (z.parts(), w.parts());
    match op {
        Op::Add => (a + c).with_im(b + d).graph,
        Op::Sub => (a - c).with_im(b - d).graph,
        Op::Mul => (&a * &c - &b * &d).with_im(a * d + b * c).graph,
        Op::Div => quotient([a, b], [c, d]).graph,
        Op::Neg => (-a).with_im(-b).graph,
        Op::Eq => (a.eq(c) & b.eq(d)).graph,
        Op::Ne => (a.ne(c) | b.ne(d)).graph,
        Op::IsNan => (a.is_nan() | b.is_nan()).graph,
        Op::IsInfinite => (a.is_infinite() | b.is_infinite()).graph,
        Op::IsFinite => (a.is_finite() & b.is_finite()).graph,
        Op::Math(function) => apply(function, &z).graph,
        _ => unreachable!("complex numbers have no {op:?}"),
    }
}

type Parts<T> = [Expr<T>; 2];

/// Smith's method, which squares nothing, and so doesn't overflow early.
fn quotient<T: Real>([a, b]: Parts<T>, [c, d]: Parts<T>) -> Expr<Complex<T>> {
    let is_flat = c.abs().ge(d.abs());
    let [greater, lesser, first, second] =
        [(&c, &d), (&d, &c), (&a, &b), (&b, &a)].map(|(flat, steep)| is_flat.select(flat, steep));
    let ratio = greater.eq(T::ZERO).select(T::ZERO, &lesser / &greater);
    let im = &second - &first * &ratio;
    (first + second * &ratio).with_im(is_flat.select(&im, -&im)).unscale(greater + lesser * ratio)
}

fn apply<T: Real>(function: Math, z: &Expr<Complex<T>>) -> Expr<Complex<T>> {
    match function {
        Math::Sqrt => {
            let [re, im] = z.parts();
            let greater = (re.abs() * real(0.5) + z.norm() * real(0.5)).sqrt();
            let lesser = greater.eq(T::ZERO).select(T::ZERO, im.abs() * real(0.5) / &greater);
            let is_left = re.lt(T::ZERO);
            is_left.select(&lesser, &greater).with_im(is_left.select(greater, lesser).copysign(im))
        }
        Math::Exp => {
            let (length, angle) = (z.re().exp(), z.im());
            (angle.cos() * &length).with_im(angle.sin().times_unless_zero(&length))
        }
        Math::ExpM1 => {
            let [re, im] = z.parts();
            let fall = (&im * real(0.5)).sin().square() * real(2.0);
            (re.exp_m1() * im.cos() - fall).with_im(im.sin().times_unless_zero(&re.exp()))
        }
        Math::Ln => z.norm().ln().with_im(z.arg()),
        Math::Ln1p => {
            let ([re, im], plain) = (z.parts(), z.plus(1.0).ln());
            let near = (&re * (&re + real(2.0)) + im.square()).ln_1p() * real(0.5);
            z.norm().lt(real(0.5)).select(near, plain.re()).with_im(plain.im())
        }
        Math::Log2 => z.ln().unscale(real(LN_2)),
        Math::Log10 => z.ln().unscale(real(LN_10)),
        Math::Sin => z.swapped().sinh().swapped(),
        Math::Cos => z.swapped().cosh().conj(),
        Math::Tan => z.swapped().tanh().swapped(),
        Math::Asin => {
            let ([a, b], [c, d]) = z.roots();
            z.re().atan2(&a * &c - &b * &d).with_im((a * d - b * c).asinh())
        }
        Math::Acos => {
            let ([a, b], [c, d]) = z.roots();
            (a.atan2(&c) * real(2.0)).with_im((c * b - d * a).asinh())
        }
        Math::Atan => z.swapped().atanh().swapped(),
        Math::Sinh => {
            let [re, im] = z.parts();
            (re.sinh() * im.cos()).with_im(im.sin().times_unless_zero(&re.cosh()))
        }
        Math::Cosh => {
            let [re, im] = z.parts();
            (re.cosh() * im.cos()).with_im(im.sin().times_unless_zero(&re.sinh()))
        }
        Math::Tanh => {
            // The formula for the tangent of a sum, which has nothing that could overflow.
            let (a, b, cosh) = (z.re().tanh(), z.im().tan(), z.re().cosh());
            let divisor = (&a * &b).square() + T::ONE;
            (a * (b.square() + T::ONE)).with_im(b / &cosh / cosh).unscale(divisor)
        }
        Math::Asinh => z.swapped().asin().swapped(),
        Math::Acosh => {
            let [re, im] = z.acos().parts();
            im.abs().with_im(re.copysign(z.im()))
        }
        Math::Atanh => (z.ln_1p() - (-z).ln_1p()).scale(real(0.5)),
        Math::RoundTiesEven => z.re().round_ties_even().with_im(z.im().round_ties_even()),
        _ => unreachable!("complex numbers have no {function:?}"),
    }
}

fn real<T: Real>(value: f64) -> Expr<T> {
    Expr::of(Graph::real(T::C_TYPE, value))
}

impl<T: Real> Expr<T> {
    /// `self * factor`, but 0 where `self` is, even if the factor is infinite.
    fn times_unless_zero(&self, factor: &Expr<T>) -> Expr<T> {
        self.eq(T::ZERO).select(self, self * factor)
    }
}

impl<T: Real> Expr<Complex<T>> {
    /// The roots of `1 - self` and `1 + self`. Kahan's formulas lose no digits from these.
    fn roots(&self) -> ([Expr<T>; 2], [Expr<T>; 2]) {
        ((-self).plus(1.0).sqrt().parts(), self.plus(1.0).sqrt().parts())
    }

    /// It keeps the sign of an imaginary 0, which tells the sides of a branch cut apart.
    fn plus(&self, number: f64) -> Expr<Complex<T>> {
        (self.re() + real(number)).with_im(self.im())
    }

    /// With the parts exchanged, which turns a hyperbolic function into its circular one.
    fn swapped(&self) -> Expr<Complex<T>> {
        self.im().with_im(self.re())
    }
}
