//! Products of elements.

use ocl_macros::function;

use super::Array;
use crate::array::axes::{axes_of, axis_of};
use crate::array::call::compound;
use crate::array::element::sealed::{Computed, Typed};
use crate::array::{Axes, Axis, Element, Expr, Number};
use crate::error::Result;
use crate::lang;

#[function]
fn times<T: lang::Number>(a: T, b: T) -> T {
    a * b
}

#[derive(Clone, Copy)]
enum Products {
    Whole,
    Running,
}

impl Products {
    /// Integers wrap.
    fn of<T: Number + lang::Number>(
        self,
        call: &'static str,
        factors: Expr<T>,
        axes: &[usize],
    ) -> Result<Array<T>> {
        match self {
            Products::Whole => factors.reduce_for::<times<T>>(call, T::ONE, axes, false),
            Products::Running => factors.scan_for::<times<T>>(call, T::ONE, axes),
        }
    }
}

impl<T: Element> Expr<T> {
    /// The product of all elements, as an array with no axes. It has the type of a [`sum`](Self::sum). If a
    /// product of integers doesn't fit, [reading it fails](crate::algo#failures-on-the-device).
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[2.0f32, 3.0, 4.0], [3])?;
    /// assert_eq!(x.product()?.to_scalar()?, 24.0);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn product(&self) -> Result<Array<T::Sum>> {
        self.multiply("Array::product", Products::Whole, &Vec::from_iter(0..self.ndim()))
    }

    /// As [`product`](Self::product), but only along some axes. It fails if there is no such axis.
    #[track_caller]
    pub fn product_axis(&self, axes: impl Axes) -> Result<Array<T::Sum>> {
        const CALL: &str = "Array::product_axis";
        self.multiply(CALL, Products::Whole, &axes_of(CALL, self.graph.shape(CALL)?, &axes)?)
    }

    /// The running [products](Self::product) in row-major order, each including its own element, as one axis.
    #[track_caller]
    pub fn cumprod(&self) -> Result<Array<T::Sum>> {
        self.multiply("Array::cumprod", Products::Running, &Vec::from_iter(0..self.ndim()))
    }

    /// As [`cumprod`](Self::cumprod), but only along an axis. It keeps the shape, and fails if there is no
    /// such axis.
    #[track_caller]
    pub fn cumprod_axis(&self, axis: impl Axis) -> Result<Array<T::Sum>> {
        const CALL: &str = "Array::cumprod_axis";
        self.multiply(CALL, Products::Running, &[axis_of(CALL, self.graph.shape(CALL)?, axis)?])
    }

    #[track_caller]
    fn multiply(
        &self,
        call: &'static str,
        products: Products,
        axes: &[usize],
    ) -> Result<Array<T::Sum>> {
        compound(call, || {
            let wrapped =
                products.of(call, self.cast::<<T::Sum as Computed>::InKernels>(), axes)?;
            if !T::Sum::C_TYPE.is_integer() {
                return wrapped.cast::<T::Sum>().evaluated(call);
            }
            // At most 64 factors of a product that fits are beyond 1, so floats come close to it. One that
            // has wrapped is off by half or more. They give NaN only for an overflow times 0.
            let (near, exact) =
                (products.of(call, self.cast::<f32>(), axes)?, wrapped.cast::<T::Sum>());
            let fits =
                (exact.cast::<f32>() / &near - 1.0).abs().lt(0.01) | near.eq(0.0) | near.is_nan();
            let message = &["a product of about ", " doesn't fit its type"];
            Expr::of(exact.graph.requiring(&fits.graph, message, &[&near.graph])).to_array()
        })
    }
}
