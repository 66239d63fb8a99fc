//! The feature `num-complex`: complex numbers as elements, and the methods that only they have.

use std::borrow::Cow;

use num_complex::Complex;

use super::graph::{Graph, Step};
use super::{Expr, IntoExpr, expr};
use crate::array::element::sealed::Held;
use crate::array::{Arithmetic, Real, Storable};
use crate::internal::Scalar;
use crate::lang::Data;
use crate::lang::ir::{self, Type};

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

impl<T: Real> Expr<T> {
    /// The complex numbers with these real parts, and those imaginary parts.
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
    pub fn with_im(&self, im: impl IntoExpr<T>) -> Expr<Complex<T>> {
        let parts = [&self.graph, &im.into_expr().graph];
        Expr::of(Graph::node(Complex::<T>::device_type(), Step::Compose, &parts))
    }

    /// The complex numbers of length 1 that have these angles. See [an example](Expr::with_im).
    pub fn cis(&self) -> Expr<Complex<T>> {
        self.cos().with_im(self.sin())
    }
}

/// Complex numbers also have the operators, the sums and products, and the functions of [`Inexact`](crate::array::Inexact) numbers.
impl<T: Real> Expr<Complex<T>> {
    pub(super) fn parts(&self) -> [Expr<T>; 2] {
        [0, size_of::<T>()].map(|start| self.graph.part(start).expect("there are two parts"))
    }

    /// The real part. See [an example](Expr::with_im).
    pub fn re(&self) -> Expr<T> {
        let [re, _] = self.parts();
        re
    }

    /// The imaginary part. See [an example](Expr::with_im).
    pub fn im(&self) -> Expr<T> {
        let [_, im] = self.parts();
        im
    }

    /// Converts both parts. See [an example](Expr::with_im).
    pub fn cast_parts<R: Real>(&self) -> Expr<Complex<R>> {
        self.re().cast::<R>().with_im(self.im().cast::<R>())
    }

    /// With the imaginary part negated. See [an example](Expr::with_im).
    pub fn conj(&self) -> Expr<Complex<T>> {
        self.re().with_im(-self.im())
    }

    /// The distance from 0. See [an example](Expr::with_im).
    pub fn norm(&self) -> Expr<T> {
        self.re().hypot(self.im())
    }

    /// The square of [`norm`](Self::norm). See [an example](Expr::with_im).
    pub fn norm_sqr(&self) -> Expr<T> {
        self.re().square() + self.im().square()
    }

    /// The angle, from -π to π. See [an example](Expr::with_im).
    pub fn arg(&self) -> Expr<T> {
        self.im().atan2(self.re())
    }

    /// The product with a real number. See [an example](Expr::with_im).
    pub fn scale(&self, factor: impl IntoExpr<T>) -> Expr<Complex<T>> {
        let factor = factor.into_expr();
        (self.re() * &factor).with_im(self.im() * factor)
    }

    /// The quotient by a real number. See [an example](Expr::with_im).
    pub fn unscale(&self, divisor: impl IntoExpr<T>) -> Expr<Complex<T>> {
        let divisor = divisor.into_expr();
        (self.re() / &divisor).with_im(self.im() / divisor)
    }

    /// The number of length 1 in the same direction, or 0 for 0. See [an example](Expr::with_im).
    pub fn direction(&self) -> Expr<Complex<T>> {
        let length = self.norm();
        self.unscale(length.eq(T::ZERO).select(T::ONE, &length))
    }

    /// `1 / self`. See [an example](Expr::with_im).
    pub fn inv(&self) -> Expr<Complex<T>> {
        expr(Complex::new(T::ONE, T::ZERO)) / self
    }

    /// `self` to the power of `exponent`. See [an example](Expr::with_im).
    pub fn powc(&self, exponent: impl IntoExpr<Complex<T>>) -> Expr<Complex<T>> {
        let (exponent, zero) = (exponent.into_expr(), Complex::new(T::ZERO, T::ZERO));
        let power =
            (self.eq(zero) & exponent.re().gt(T::ZERO)).select(zero, (self.ln() * &exponent).exp());
        exponent.eq(zero).select(Complex::new(T::ONE, T::ZERO), power)
    }
}
