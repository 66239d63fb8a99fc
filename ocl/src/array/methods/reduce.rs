//! Reductions and running sums.

use super::Array;
use super::numeric::{Inexact, Numeric, Total};
use crate::array::axes::axes_of;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::ops::axis::{self, Reduction};
use crate::array::ops::map::map;
use crate::array::ops::parts::{Combine, Stored, store};
use crate::array::ops::scan::Scan;
use crate::array::{Axes, Axis, Element, Expr, Float, Integer, Number};
use crate::error::{Result, ensure};
use crate::exec::Launcher;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Total(Combine),
    Position(Combine),
    Mean,
    /// The variance, or its root. `ddof` is subtracted from the number of terms.
    Spread {
        ddof: f64,
        is_root: bool,
    },
    Any,
    All,
    Running(Combine),
}

/// Defines each method, over all elements and along an `Axis` or some `Axes`.
macro_rules! methods {
    ([$($generic:tt)*] $t:ty, by $run:path: $($(#[$doc:meta])* $all:ident, $along:ident($axes:ident: $bound:ident) -> $result:ty = $kind:expr;)*) => {
        impl<$($generic)*> Expr<$t> {$(
            $(#[$doc])*
            ///
            /// # Errors
            /// As [any algorithm](crate::algo#errors).
            #[inline]
            #[track_caller]
            pub fn $all(&self) -> Result<Array<$result>> {
                $run(concat!("Array::", stringify!($all)), $kind, self, None)
            }

            #[doc = concat!("As [`", stringify!($all), "`](Self::", stringify!($all), "), but only along the [`", stringify!($bound), "`].")]
            /// See [an example](Self::sum).
            ///
            /// # Errors
            /// If there is no such axis, and as the form over all elements.
            #[inline]
            #[track_caller]
            pub fn $along(&self, $axes: impl $bound) -> Result<Array<$result>> {
                const CALL: &str = concat!("Array::", stringify!($along));
                $run(CALL, $kind, self, Some(&axes_of(CALL, self.graph.shape(CALL)?, &$axes)?))
            }
        )*}
    };
}

methods! {
    [T: Numeric] T, by T::total:
    /// The sum of all elements, as an array with no axes. It has the type and the accuracy of
    /// [`algo::sum`](crate::algo::sum), which gives a number instead, and blocks. If a sum of integers
    /// doesn't fit, [reading it fails](crate::algo#failures-on-the-device).
    ///
    /// Each reduction also has a form along some axes, whose result lacks those. An expression is
    /// computed on the way, and never stored.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1i32, 2, 3, 4, 5, 6], [2, 3])?;
    /// assert_eq!(x.sum()?.to_scalar()?, 21);
    /// assert_eq!((&x * &x).sum_axis(1)?.to_vec()?, [14, 77]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    sum, sum_axis(axes: Axes) -> T::Total = Total::Sum;
    /// The running [sums](Self::sum) in row-major order, each including its own element, as one axis.
    /// The form along an axis keeps the shape.
    cumsum, cumsum_axis(axis: Axis) -> T::Total = Total::RunningSums;
    /// The product of all elements. It has the type of a [`sum`](Self::sum), and one of integers is exact or
    /// fails too. An expression is stored first.
    product, product_axis(axes: Axes) -> T::Total = Total::Product;
    /// As [`cumsum`](Self::cumsum), for [products](Self::product).
    cumprod, cumprod_axis(axis: Axis) -> T::Total = Total::RunningProducts;
}

methods! {
    [T: Inexact] T, by T::total:
    /// The mean of all elements, or NaN if there are none.
    mean, mean_axis(axes: Axes) -> T = Total::Mean;
}

methods! {
    [T: Number] T, by run:
    /// The least element, or NaN if there is one. It fails if there is no element.
    min_all, min_axis(axes: Axes) -> T = Kind::Total(Combine::Min);
    /// The greatest element, or NaN if there is one. It fails if there is no element.
    max_all, max_axis(axes: Axes) -> T = Kind::Total(Combine::Max);
    /// The row-major position of the first least element, or of the first NaN if there is one. It
    /// fails if there is no element, or there are over `u32::MAX`.
    argmin, argmin_axis(axis: Axis) -> u32 = Kind::Position(Combine::Min);
    /// As [`argmin`](Self::argmin), for the first greatest element.
    argmax, argmax_axis(axis: Axis) -> u32 = Kind::Position(Combine::Max);
}

methods! {
    [T: Integer] T, by run:
    /// As [`sum`](Self::sum), but in the elements' own type, and it wraps around.
    wrapping_sum, wrapping_sum_axis(axes: Axes) -> T = Kind::Total(Combine::WrappingSum);
    /// As [`cumsum`](Self::cumsum), but in the elements' own type, and it wraps around.
    wrapping_cumsum, wrapping_cumsum_axis(axis: Axis) -> T = Kind::Running(Combine::WrappingSum);
}

methods! {
    [T: Float] T, by run:
    /// As [`min_all`](Self::min_all), but passes over NaN, unless there is nothing else.
    nan_min, nan_min_axis(axes: Axes) -> T = Kind::Total(Combine::NanMin);
    /// As [`max_all`](Self::max_all), but passes over NaN, unless there is nothing else.
    nan_max, nan_max_axis(axes: Axes) -> T = Kind::Total(Combine::NanMax);
    /// The row-major position of the first element that is the [`nan_min`](Self::nan_min).
    nan_argmin, nan_argmin_axis(axis: Axis) -> u32 = Kind::Position(Combine::NanMin);
    /// The row-major position of the first element that is the [`nan_max`](Self::nan_max).
    nan_argmax, nan_argmax_axis(axis: Axis) -> u32 = Kind::Position(Combine::NanMax);
}

methods! {
    [] bool, by run:
    /// Whether any element is true.
    any, any_axis(axes: Axes) -> bool = Kind::Any;
    /// Whether no element is false.
    all, all_axis(axes: Axes) -> bool = Kind::All;
}

#[track_caller]
pub(super) fn run<T: Element, R: Element>(
    call: &'static str,
    kind: Kind,
    values: &Expr<T>,
    axes: Option<&[usize]>,
) -> Result<Array<R>> {
    let (graph, scan) = match kind {
        Kind::Running(combine) => {
            let (terms, scan) = Scan::new::<T, R>(values.clone(), combine);
            (terms, Some(scan))
        }
        _ => (values.graph.clone(), None),
    };
    let input = Input::new(call, &graph, None)?;
    let shape = kind.shape(call, &input, axes)?;
    // Where the other axes have the length 1, these have all the elements, in their order.
    let axes = axes.filter(|&axes| terms(&input, Some(axes)) != input.len);
    Launcher::run(call, &[], &input.buffers, |launcher| {
        Array::written(launcher, &shape, |launcher, out| match (scan, axes) {
            (Some(scan), None) => scan.run(launcher, &input, out),
            (Some(scan), Some(axes)) => axis::scan(launcher, scan, &input, axes[0], out),
            (None, _) => kind.reduce(launcher, &input, axes, out),
        })
    })
}

/// How many elements go into each result.
#[inline]
fn terms(input: &Input, axes: Option<&[usize]>) -> usize {
    axes.map_or(input.len, |axes| axes.iter().map(|&axis| input.shape[axis]).product())
}

/// The shape without these axes.
pub(in crate::array) fn without(shape: &[usize], axes: &[usize]) -> Vec<usize> {
    (0..shape.len()).filter(|axis| !axes.contains(axis)).map(|axis| shape[axis]).collect()
}

impl Kind {
    /// The shape of the result, if there is one.
    #[inline]
    fn shape(self, call: &str, input: &Input, axes: Option<&[usize]>) -> Result<Vec<usize>> {
        let shape = &input.shape;
        let chooses = matches!(self, Kind::Total(by) | Kind::Position(by) if !by.is_sum());
        ensure!(
            terms(input, axes) > 0 || !chooses,
            call,
            "the shape {shape:?} has no element to choose"
        );
        Ok(match (self, axes) {
            (Kind::Running(_), None) => vec![input.len],
            (Kind::Running(_), Some(_)) => shape.clone(),
            (_, None) => Vec::new(),
            (_, Some(axes)) => without(shape, axes),
        })
    }

    /// `out` is flat, has the result's length, and is not empty.
    #[inline]
    fn reduce(
        self,
        launcher: &mut Launcher,
        input: &Input,
        axes: Option<&[usize]>,
        out: Operand,
    ) -> Result<()> {
        let (ty, terms) = (input.ty(), terms(input, axes));
        let reduction = match self {
            Kind::Mean | Kind::Spread { .. } if terms == 0 => {
                let nan = Graph::real(ty, f64::NAN).narrowed(out.ty);
                return map(launcher, &Input::new(launcher.call, &nan, Some(out.len))?, out);
            }
            _ if terms == 0 => {
                return launcher.fill(
                    out.mem,
                    u8::from(matches!(self, Kind::All)),
                    out.size_bytes(),
                );
            }
            Kind::Mean => {
                let sums = Stored::scratch(launcher, ty, out.len)?;
                axis::reduce(
                    launcher,
                    Reduction::Total(Combine::Sum),
                    input,
                    axes,
                    sums.operand(),
                )?;
                return store(launcher, Graph::buffer(sums.operand()).averaged(terms), out);
            }
            Kind::Spread { ddof, is_root } => {
                let divisor = Some(terms as f64 - ddof).filter(|&left| left > 0.0);
                Reduction::Spread { divisor: divisor.unwrap_or(f64::NAN), is_root }
            }
            Kind::Position(combine) => {
                launcher.check_len(terms, u32::MAX.into())?;
                Reduction::Position(combine)
            }
            Kind::Total(combine) | Kind::Running(combine) => Reduction::Total(combine),
            Kind::Any => Reduction::Total(Combine::Max),
            Kind::All => Reduction::Total(Combine::Min),
        };
        axis::reduce(launcher, reduction, input, axes, out)
    }
}
