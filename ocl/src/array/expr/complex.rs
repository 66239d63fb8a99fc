//! The feature `num-complex`: complex numbers as elements, and their arithmetic.

use std::borrow::Cow;
use std::f64::consts::{LN_2, LN_10};

use num_complex::Complex;

use super::graph::{Graph, Step};
use super::{Expr, IntoExpr, expr};
use crate::array::element::sealed::Held;
use crate::array::{Arithmetic, Real, Storable};
use crate::internal::Scalar;
use crate::lang::Data;
use crate::lang::ir::{self, Op, Type};

impl<T: Real> Storable for Complex<T> {}
impl<T: Real> Arithmetic for Complex<T> {}

impl<T: Real> Held for Complex<T> {
    const STORED_C_TYPE: Scalar = T::C_TYPE;
    type Stored = [T; 2];

    fn stored_type() -> Type {
        Self::device_type()
    }

    fn to_computed(self) -> ir::Expr {
        self.to_constant()
    }

    fn to_stored(values: &[Self]) -> Cow<'_, [[T; 2]]> {
        // SAFETY: a `Complex<T>` is laid out as a `[T; 2]`.
        unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }.into()
    }

    fn from_stored(values: Vec<[T; 2]>) -> Vec<Self> {
        values.into_iter().map(|[re, im]| Complex { re, im }).collect()
    }
}

fn real<T: Real>(value: f64) -> Expr<T> {
    Expr::of(Graph::real(T::C_TYPE, value))
}

impl<T: Real> Expr<T> {
    /// The complex numbers with these real parts, and those imaginary parts.
    pub fn with_im(&self, im: impl IntoExpr<T>) -> Expr<Complex<T>> {
        let parts = [&self.graph, &im.into_expr().graph];
        Expr::of(Graph::node(Complex::<T>::device_type(), Step::Compose, &parts))
    }

    /// The complex numbers of length 1 that have these angles.
    pub fn cis(&self) -> Expr<Complex<T>> {
        self.cos().with_im(self.sin())
    }

    /// `self * factor`, but 0 where `self` is, even if the factor is infinite.
    fn times_unless_zero(&self, factor: &Expr<T>) -> Expr<T> {
        self.eq(T::ZERO).select(self, self * factor)
    }
}

/// The functions have the branches of NumPy's. Where an operand is infinite or NaN, or a part of the result
/// overflows, both parts may be NaN.
///
/// ```
/// use num_complex::Complex32;
///
/// # let queue = ocl::Queue::builder().build()?;
/// let x = ocl::array::Array::from_slice(&queue, &[3.0f32], [1])?;
/// let z = x.with_im(4.0);
/// assert_eq!((&z * z.conj()).to_vec()?, [Complex32::new(25.0, 0.0)]);
/// # Ok::<(), ocl::Error>(())
/// ```
impl<T: Real> Expr<Complex<T>> {
    fn parts(&self) -> [Expr<T>; 2] {
        [0, size_of::<T>()].map(|start| self.graph.part(start).expect("there are two parts"))
    }

    /// The real part.
    pub fn re(&self) -> Expr<T> {
        let [re, _] = self.parts();
        re
    }

    /// The imaginary part.
    pub fn im(&self) -> Expr<T> {
        let [_, im] = self.parts();
        im
    }

    /// Converts both parts.
    pub fn cast<R: Real>(&self) -> Expr<Complex<R>> {
        self.re().cast::<R>().with_im(self.im().cast::<R>())
    }

    /// With the imaginary part negated.
    pub fn conj(&self) -> Expr<Complex<T>> {
        self.re().with_im(-self.im())
    }

    /// The distance from 0.
    pub fn abs(&self) -> Expr<T> {
        self.re().hypot(self.im())
    }

    /// The square of [`abs`](#method.abs-1).
    pub fn norm_sqr(&self) -> Expr<T> {
        self.re().square() + self.im().square()
    }

    /// The angle, from -π to π.
    pub fn arg(&self) -> Expr<T> {
        self.im().atan2(self.re())
    }

    /// The product with a real number.
    pub fn scale(&self, factor: impl IntoExpr<T>) -> Expr<Complex<T>> {
        let factor = factor.into_expr();
        (self.re() * &factor).with_im(self.im() * factor)
    }

    /// The quotient by a real number.
    pub fn unscale(&self, divisor: impl IntoExpr<T>) -> Expr<Complex<T>> {
        let divisor = divisor.into_expr();
        (self.re() / &divisor).with_im(self.im() / divisor)
    }

    /// `self == other`.
    pub fn eq(&self, other: impl IntoExpr<Complex<T>>) -> Expr<bool> {
        let [re, im] = other.into_expr().parts();
        self.re().eq(re) & self.im().eq(im)
    }

    /// `self != other`.
    pub fn ne(&self, other: impl IntoExpr<Complex<T>>) -> Expr<bool> {
        !self.eq(other)
    }

    /// Whether a part is NaN.
    pub fn is_nan(&self) -> Expr<bool> {
        self.re().is_nan() | self.im().is_nan()
    }

    /// Whether a part is an infinity.
    pub fn is_infinite(&self) -> Expr<bool> {
        self.re().is_infinite() | self.im().is_infinite()
    }

    /// Whether both parts are finite.
    pub fn is_finite(&self) -> Expr<bool> {
        self.re().is_finite() & self.im().is_finite()
    }

    /// Rounds both parts to the nearest integer, and halves to an even one.
    pub fn round_ties_even(&self) -> Expr<Complex<T>> {
        self.re().round_ties_even().with_im(self.im().round_ties_even())
    }

    /// The number of length 1 in the same direction, or 0 for 0.
    pub fn sign(&self) -> Expr<Complex<T>> {
        let length = self.abs();
        self.unscale(length.eq(T::ZERO).select(T::ONE, &length))
    }

    /// `self * self`.
    pub fn square(&self) -> Expr<Complex<T>> {
        self * self
    }

    /// `1 / self`.
    pub fn recip(&self) -> Expr<Complex<T>> {
        expr(Complex::new(T::ONE, T::ZERO)) / self
    }

    /// The square root whose real part isn't negative.
    pub fn sqrt(&self) -> Expr<Complex<T>> {
        let [re, im] = self.parts();
        let greater = (re.abs() * real(0.5) + self.abs() * real(0.5)).sqrt();
        let lesser = greater.eq(T::ZERO).select(T::ZERO, im.abs() * real(0.5) / &greater);
        let is_left = re.lt(T::ZERO);
        is_left.select(&lesser, &greater).with_im(is_left.select(greater, lesser).copysign(im))
    }

    /// `self` to the power of `exponent`.
    pub fn powc(&self, exponent: impl IntoExpr<Complex<T>>) -> Expr<Complex<T>> {
        let (exponent, zero) = (exponent.into_expr(), Complex::new(T::ZERO, T::ZERO));
        let power =
            (self.eq(zero) & exponent.re().gt(T::ZERO)).select(zero, (self.ln() * &exponent).exp());
        exponent.eq(zero).select(Complex::new(T::ONE, T::ZERO), power)
    }

    /// e to the power of `self`.
    pub fn exp(&self) -> Expr<Complex<T>> {
        let (length, angle) = (self.re().exp(), self.im());
        (angle.cos() * &length).with_im(angle.sin().times_unless_zero(&length))
    }

    /// `exp() - 1`, accurate near 0.
    pub fn exp_m1(&self) -> Expr<Complex<T>> {
        let [re, im] = self.parts();
        let fall = (&im * real(0.5)).sin().square() * real(2.0);
        (re.exp_m1() * im.cos() - fall).with_im(im.sin().times_unless_zero(&re.exp()))
    }

    /// The natural logarithm.
    pub fn ln(&self) -> Expr<Complex<T>> {
        self.abs().ln().with_im(self.arg())
    }

    /// The natural logarithm of `1 + self`, accurate near 0.
    pub fn ln_1p(&self) -> Expr<Complex<T>> {
        let ([re, im], plain) = (self.parts(), self.plus(1.0).ln());
        let near = (&re * (&re + real(2.0)) + im.square()).ln_1p() * real(0.5);
        self.abs().lt(real(0.5)).select(near, plain.re()).with_im(plain.im())
    }

    /// The logarithm to base 2.
    pub fn log2(&self) -> Expr<Complex<T>> {
        self.ln().unscale(real(LN_2))
    }

    /// The logarithm to base 10.
    pub fn log10(&self) -> Expr<Complex<T>> {
        self.ln().unscale(real(LN_10))
    }

    /// The hyperbolic sine.
    pub fn sinh(&self) -> Expr<Complex<T>> {
        let [re, im] = self.parts();
        (re.sinh() * im.cos()).with_im(im.sin().times_unless_zero(&re.cosh()))
    }

    /// The hyperbolic cosine.
    pub fn cosh(&self) -> Expr<Complex<T>> {
        let [re, im] = self.parts();
        (re.cosh() * im.cos()).with_im(im.sin().times_unless_zero(&re.sinh()))
    }

    /// The hyperbolic tangent.
    pub fn tanh(&self) -> Expr<Complex<T>> {
        // The formula for the tangent of a sum, which has nothing that could overflow.
        let (a, b, cosh) = (self.re().tanh(), self.im().tan(), self.re().cosh());
        let divisor = (&a * &b).square() + T::ONE;
        (a * (b.square() + T::ONE)).with_im(b / &cosh / cosh).unscale(divisor)
    }

    /// The sine.
    pub fn sin(&self) -> Expr<Complex<T>> {
        self.swapped().sinh().swapped()
    }

    /// The cosine.
    pub fn cos(&self) -> Expr<Complex<T>> {
        self.swapped().cosh().conj()
    }

    /// The tangent.
    pub fn tan(&self) -> Expr<Complex<T>> {
        self.swapped().tanh().swapped()
    }

    /// The inverse sine.
    pub fn asin(&self) -> Expr<Complex<T>> {
        let ([a, b], [c, d]) = self.roots();
        self.re().atan2(&a * &c - &b * &d).with_im((a * d - b * c).asinh())
    }

    /// The inverse cosine.
    pub fn acos(&self) -> Expr<Complex<T>> {
        let ([a, b], [c, d]) = self.roots();
        (a.atan2(&c) * real(2.0)).with_im((c * b - d * a).asinh())
    }

    /// The inverse tangent.
    pub fn atan(&self) -> Expr<Complex<T>> {
        self.swapped().atanh().swapped()
    }

    /// The inverse hyperbolic sine.
    pub fn asinh(&self) -> Expr<Complex<T>> {
        self.swapped().asin().swapped()
    }

    /// The inverse hyperbolic cosine.
    pub fn acosh(&self) -> Expr<Complex<T>> {
        let [re, im] = self.acos().parts();
        im.abs().with_im(re.copysign(self.im()))
    }

    /// The inverse hyperbolic tangent.
    pub fn atanh(&self) -> Expr<Complex<T>> {
        (self.ln_1p() - (-self).ln_1p()).scale(real(0.5))
    }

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

/// One of the four operators, or negation.
pub(super) fn operate(op: Op, first: &Graph, others: &[&Graph]) -> Graph {
    fn of<T: Real>(op: Op, first: &Graph, last: &Graph) -> Graph {
        let [[a, b], [c, d]] = [first, last].map(|z| Expr::<Complex<T>>::of(z.clone()).parts());
        let result = match op {
            Op::Add => (a + c).with_im(b + d),
            Op::Sub => (a - c).with_im(b - d),
            Op::Mul => (&a * &c - &b * &d).with_im(a * d + b * c),
            Op::Div => quotient([a, b], [c, d]),
            _ => (-a).with_im(-b),
        };
        result.graph
    }
    let of =
        if first.ty().size_bytes() == size_of::<Complex<f32>>() { of::<f32> } else { of::<f64> };
    of(op, first, others.last().unwrap_or(&first))
}
