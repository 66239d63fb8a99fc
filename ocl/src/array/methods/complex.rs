//! The feature `num-complex`: views, reductions and products of complex arrays.

use num_complex::Complex;
use ocl_macros::function;

use super::numeric::{Inexact, Linear, Numeric, Total};
use super::{Array, product};
use crate::array::call::compound;
use crate::array::{Expr, Real};
use crate::error::Result;

#[function]
fn times<T: Real>(a: Complex<T>, b: Complex<T>) -> Complex<T> {
    a * b
}

impl<T: Real> Array<Complex<T>> {
    /// A view of the real and the imaginary parts, as a new last axis of 2.
    ///
    /// ```
    /// use num_complex::Complex32;
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let z = ocl::array::Array::from_slice(&queue, &[Complex32::new(1.0, 2.0)], [1])?;
    /// assert_eq!(z.as_parts()?.to_vec()?, [1.0, 2.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are 16 axes already.
    pub fn as_parts(&self) -> Result<Array<T>> {
        let parts = Array::of(self.mem.clone(), &self.queue, self.layout.in_parts(2));
        parts.viewed("Array::as_parts", &|layout| Ok(layout.clone()))
    }
}

impl<T: Real> Numeric for Complex<T> {
    type Total = Self;

    #[track_caller]
    fn total(
        call: &'static str,
        total: Total,
        values: &Expr<Self>,
        axes: Option<&[usize]>,
    ) -> Result<Array<Self>> {
        if let Total::Product | Total::RunningProducts = total {
            return product::by::<Self, times<T>>(
                call,
                total,
                (Complex::new(T::ONE, T::ZERO), values),
                axes,
            );
        }
        let of = |part: Expr<T>| T::total(call, total, &part, axes);
        compound(call, || of(values.re())?.with_im(of(values.im())?).to_array())
    }
}

impl<T: Real> Linear for Complex<T> {
    #[track_caller]
    fn dot(
        call: &'static str,
        a: &Expr<Self>,
        b: &Expr<Self>,
        axes: &[usize],
    ) -> Result<Array<Self>> {
        Self::total(call, Total::Sum, &(a.conj() * b), Some(axes))
    }

    #[track_caller]
    fn matmul(x: &Expr<Self>, y: &Expr<Self>) -> Result<Array<Self>> {
        compound("Array::matmul", || {
            let [a, b, c, d] = [x.re(), x.im(), y.re(), y.im()].map(|part| part.to_array());
            let (a, b, c, d) = (a?, b?, c?, d?);
            (a.matmul(&c)? - b.matmul(&d)?).with_im(a.matmul(&d)? + b.matmul(&c)?).to_array()
        })
    }
}

impl<T: Real> Inexact for Complex<T> {}
