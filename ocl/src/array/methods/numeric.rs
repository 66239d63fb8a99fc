//! The classes of numbers that include complex ones.
//!
//! A method that both kinds have is defined once, and asks these traits. A second definition would
//! be ambiguous wherever a program's element type is still being inferred.

use super::reduce::{self, Kind};
use super::{Array, matmul, product};
use crate::array::element::sealed::Typed;
use crate::array::ops::parts::Combine;
use crate::array::ops::reduce::products;
use crate::array::{Arithmetic, Element, Expr, Float, Number, Storable};
use crate::error::Result;

/// What is wanted of some elements.
#[derive(Clone, Copy)]
pub enum Total {
    Sum,
    RunningSums,
    Mean,
    Product,
    RunningProducts,
}

/// What can be compared for equality, and added up: an [`Element`], or a complex number.
/// It is a bound for generic code, as in [this example](crate::array::Float).
pub trait Numeric: Storable {
    /// The type of its sums and products: [`Element::Sum`], or the complex type itself.
    type Total: Numeric;

    #[doc(hidden)]
    fn total(
        call: &'static str,
        total: Total,
        values: &Expr<Self>,
        axes: Option<&[usize]>,
    ) -> Result<Array<Self::Total>>;
}

/// What matrices can be made of: a [`Number`], or a complex number.
/// It is a bound for generic code, as in [this example](crate::array::Float).
pub trait Linear: Numeric + Arithmetic {
    /// The terms of `vecdot`, summed along these axes.
    #[doc(hidden)]
    fn dot(
        call: &'static str,
        a: &Expr<Self>,
        b: &Expr<Self>,
        axes: &[usize],
    ) -> Result<Array<Self::Total>>;

    #[doc(hidden)]
    fn matmul(a: &Expr<Self>, b: &Expr<Self>) -> Result<Array<Self::Total>>;
}

/// A [`Float`], or a complex number. It is a bound for generic code, as in [this example](crate::array::Float).
pub trait Inexact: Linear<Total = Self> {}

impl<T: Element> Numeric for T {
    type Total = T::Sum;

    #[track_caller]
    fn total(
        call: &'static str,
        total: Total,
        values: &Expr<T>,
        axes: Option<&[usize]>,
    ) -> Result<Array<T::Sum>> {
        let kind = match total {
            Total::Sum => Kind::Total(Combine::Sum),
            Total::RunningSums => Kind::Running(Combine::Sum),
            Total::Mean => Kind::Mean,
            Total::Product | Total::RunningProducts => {
                return product::exactly(call, total, values, axes);
            }
        };
        reduce::run(call, kind, values, axes)
    }
}

impl<T: Number> Linear for T {
    #[track_caller]
    fn dot(call: &'static str, a: &Expr<T>, b: &Expr<T>, axes: &[usize]) -> Result<Array<T::Sum>> {
        let terms = Expr::<T::Sum>::of(products(a.clone(), b.clone()).cast(T::Sum::C_TYPE));
        reduce::run(call, Kind::Total(Combine::Sum), &terms, Some(axes))
    }

    #[track_caller]
    fn matmul(a: &Expr<T>, b: &Expr<T>) -> Result<Array<T::Sum>> {
        matmul::of_numbers(a, b)
    }
}

impl<T: Float> Inexact for T {}
