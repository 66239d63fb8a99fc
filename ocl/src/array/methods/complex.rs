//! The feature `num-complex`: views, reductions and products of complex arrays.

use num_complex::Complex;
use ocl_macros::function;

use super::Array;
use super::matmul::check_lines;
use crate::array::axes::{axes_of, axis_of};
use crate::array::call::compound;
use crate::array::{AsExpr, Axes, Axis, Expr, Real};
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

/// Defines methods that are those of real numbers, for each part alone.
macro_rules! by_parts {
    ($($method:ident($($axes:ident: $bound:ident)?)),*) => {$(
        #[doc = concat!("As [for real numbers](#method.", stringify!($method), ").")]
        #[track_caller]
        pub fn $method(&self $(, $axes: impl $bound)?) -> Result<Array<Complex<T>>> {
            const CALL: &str = concat!("Array::", stringify!($method));
            $(let $axes = by_parts!(@$bound CALL, self.graph.shape(CALL)?, $axes)?;)?
            compound(CALL, || {
                let [re, im] = [self.re(), self.im()].map(|part| part.$method($($axes.to_owned())?));
                re?.with_im(im?).to_array()
            })
        }
    )*};
    (@Axes $call:expr, $shape:expr, $axes:expr) => { axes_of($call, $shape, &$axes) };
    (@Axis $call:expr, $shape:expr, $axis:expr) => { axis_of($call, $shape, $axis) };
}

impl<T: Real> Expr<Complex<T>> {
    const ONE: Complex<T> = Complex::new(T::ONE, T::ZERO);

    by_parts!(sum(), sum_axis(axes: Axes), mean(), mean_axis(axes: Axes), cumsum(), cumsum_axis(axis: Axis));

    /// As [for real numbers](#method.product).
    #[track_caller]
    pub fn product(&self) -> Result<Array<Complex<T>>> {
        compound("Array::product", || self.reduce::<times<T>>(Self::ONE))
    }

    /// As [for real numbers](#method.product_axis).
    #[track_caller]
    pub fn product_axis(&self, axes: impl Axes) -> Result<Array<Complex<T>>> {
        const CALL: &str = "Array::product_axis";
        self.reduce_for::<times<T>>(
            CALL,
            Self::ONE,
            &axes_of(CALL, self.graph.shape(CALL)?, &axes)?,
            false,
        )
    }

    /// As [for real numbers](#method.cumprod).
    #[track_caller]
    pub fn cumprod(&self) -> Result<Array<Complex<T>>> {
        compound("Array::cumprod", || self.scan::<times<T>>(Self::ONE))
    }

    /// As [for real numbers](#method.cumprod_axis).
    #[track_caller]
    pub fn cumprod_axis(&self, axis: impl Axis) -> Result<Array<Complex<T>>> {
        const CALL: &str = "Array::cumprod_axis";
        self.scan_for::<times<T>>(CALL, Self::ONE, &[axis_of(CALL, self.graph.shape(CALL)?, axis)?])
    }

    /// As [for real numbers](#method.vecdot), with the conjugates of `self`.
    #[track_caller]
    pub fn vecdot(
        &self,
        other: impl AsExpr<Complex<T>>,
        axes: impl Axes,
    ) -> Result<Array<Complex<T>>> {
        const CALL: &str = "Array::vecdot";
        let other = other.as_expr();
        let terms = self.conj() * other;
        let axes = check_lines(CALL, [&self.graph, &other.graph, &terms.graph], axes)?;
        compound(CALL, || terms.sum_axis(axes))
    }

    /// As [for real numbers](#method.matmul), of which it takes four products.
    #[track_caller]
    pub fn matmul(&self, other: impl AsExpr<Complex<T>>) -> Result<Array<Complex<T>>> {
        let other = other.as_expr();
        compound("Array::matmul", || {
            let [a, b, c, d] =
                [self.re(), self.im(), other.re(), other.im()].map(|part| part.to_array());
            let (a, b, c, d) = (a?, b?, c?, d?);
            (a.matmul(&c)? - b.matmul(&d)?).with_im(a.matmul(&d)? + b.matmul(&c)?).to_array()
        })
    }
}
