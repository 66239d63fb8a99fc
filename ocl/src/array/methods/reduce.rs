//! Reductions and running sums, as methods of expressions and of arrays.

use super::Array;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::check_axis;
use crate::array::ops::axis::{self, Reduction};
use crate::array::ops::map::map;
use crate::array::ops::parts::{Combine, Stored, narrowing, store};
use crate::array::ops::scan;
use crate::array::{Element, Expr, Float, Number, expr};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::Launcher;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sum,
    Mean,
    Min,
    Max,
    ArgMin,
    ArgMax,
    Any,
    All,
    RunningSum,
}

/// Gives `Expr` and `Array` each method, over all elements and along an axis.
macro_rules! methods {
    ([$($generic:tt)*] $t:ty: $($(#[$doc:meta])* $all:ident, $along:ident -> $result:ty = $kind:ident;)*) => {
        impl<$($generic)*> Expr<'_, $t> {$(
            $(#[$doc])*
            ///
            /// # Errors
            /// As [any algorithm](crate::algo#errors).
            #[inline]
            #[track_caller]
            pub fn $all(self) -> Result<Array<$result>> {
                run(stringify!($all), Kind::$kind, self.graph, None)
            }

            #[doc = concat!("As [`", stringify!($all), "`](Self::", stringify!($all), "), but for each line of elements along an axis.")]
            ///
            /// # Errors
            /// If there is no such axis, and as the form over all elements.
            #[inline]
            #[track_caller]
            pub fn $along(self, axis: usize) -> Result<Array<$result>> {
                run(stringify!($along), Kind::$kind, self.graph, Some(axis))
            }
        )*}

        impl<$($generic)*> Array<$t> {$(
            $(#[$doc])*
            ///
            /// # Errors
            /// As [any algorithm](crate::algo#errors).
            #[inline]
            #[track_caller]
            pub fn $all(&self) -> Result<Array<$result>> {
                expr(self).$all()
            }

            #[doc = concat!("As [`", stringify!($all), "`](Self::", stringify!($all), "), but for each line of elements along an axis.")]
            ///
            /// # Errors
            /// If there is no such axis, and as the form over all elements.
            #[inline]
            #[track_caller]
            pub fn $along(&self, axis: usize) -> Result<Array<$result>> {
                expr(self).$along(axis)
            }
        )*}
    };
}

methods! {
    [T: Number] T:
    /// The sum of all elements, as an array with no axes. It is as accurate as
    /// [`algo::sum`](crate::algo::sum), which gives a number instead, and blocks.
    ///
    /// Each reduction also has a form along an axis, whose result lacks that axis. An expression is
    /// computed on the way, and never stored.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 2, 3, 4, 5, 6], [2, 3])?;
    /// assert_eq!(x.sum()?.to_scalar()?, 21);
    /// assert_eq!((&x * &x).sum_axis(1)?.to_vec()?, [14, 77]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    sum, sum_axis -> T = Sum;
    /// The least element. NaN is ignored, unless there is nothing else. It fails if there is no element.
    min_all, min_axis -> T = Min;
    /// The greatest element. NaN is ignored, unless there is nothing else. It fails if there is no
    /// element.
    max_all, max_axis -> T = Max;
    /// The row-major position of the first least element. NaN is ignored, and if there is nothing else,
    /// the result is 0. It fails if there is no element, or there are over `u32::MAX`.
    argmin, argmin_axis -> u32 = ArgMin;
    /// As [`argmin`](Self::argmin), for the first greatest element.
    argmax, argmax_axis -> u32 = ArgMax;
    /// The running sums in row-major order, each including its own element, as one axis. The form along
    /// an axis keeps the shape.
    cumsum, cumsum_axis -> T = RunningSum;
}

methods! {
    [T: Float] T:
    /// The mean of all elements, or NaN if there are none.
    mean, mean_axis -> T = Mean;
}

methods! {
    [] bool:
    /// Whether any element is true.
    any, any_axis -> bool = Any;
    /// Whether no element is false.
    all, all_axis -> bool = All;
}

#[track_caller]
fn run<R: Element>(
    call: &'static str,
    kind: Kind,
    graph: Graph,
    axis: Option<usize>,
) -> Result<Array<R>> {
    let input = Input::new(call, &graph, None)?;
    let shape = kind.shape(call, &input, axis)?;
    Launcher::run(call, &[], &input.buffers, |launcher| {
        Array::written(launcher, &shape, |launcher, out| kind.write(launcher, &input, axis, out))
    })
}

/// How many elements go into each result.
#[inline]
fn terms(input: &Input, axis: Option<usize>) -> usize {
    axis.map_or(input.len, |axis| input.shape[axis])
}

impl Kind {
    /// The shape of the result, if there is one.
    #[inline]
    fn shape(self, call: &str, input: &Input, axis: Option<usize>) -> Result<Vec<usize>> {
        let mut shape = input.shape.clone();
        axis.map_or(Ok(()), |axis| check_axis(call, &shape, axis))?;
        let needs_terms = matches!(self, Kind::Min | Kind::Max | Kind::ArgMin | Kind::ArgMax);
        let has_terms = terms(input, axis) > 0;
        ensure!(has_terms || !needs_terms, call, "the shape {shape:?} has no element to choose");
        match (self, axis) {
            (Kind::RunningSum, None) => shape = vec![input.len],
            (Kind::RunningSum, Some(_)) => {}
            (_, None) => shape.clear(),
            (_, Some(axis)) => _ = shape.remove(axis),
        }
        Ok(shape)
    }

    /// `out` is flat, has the result's length, and is not empty.
    #[inline]
    fn write(
        self,
        launcher: &mut Launcher,
        input: &Input,
        axis: Option<usize>,
        out: Operand,
    ) -> Result<()> {
        let (ty, terms) = (input.ty(), terms(input, axis));
        // The only axis that is longer than 1 has all the elements, in their order.
        let axis = axis.filter(|_| terms < input.len);
        let reduce = |launcher: &mut Launcher, reduction, out: Operand| {
            axis::reduce(launcher, reduction, input, axis, out.mem)
        };
        let total = |launcher: &mut Launcher, combine| {
            narrowing(launcher, ty, out, &mut |launcher, out| {
                reduce(launcher, Reduction::Total(combine), out)
            })
        };
        match (self, axis) {
            (Kind::Mean, _) if terms == 0 => {
                let nan = Graph::real(ty, f64::NAN).narrowed(out.ty);
                map(launcher, &Input::new(launcher.call, &nan, Some(out.len))?, out)
            }
            _ if terms == 0 => {
                launcher.fill(out.mem, u8::from(self == Kind::All), out.size_bytes())
            }
            (Kind::Sum, _) => total(launcher, Combine::Add),
            (Kind::Min | Kind::All, _) => total(launcher, Combine::Min),
            (Kind::Max | Kind::Any, _) => total(launcher, Combine::Max),
            (Kind::ArgMin | Kind::ArgMax, _) => {
                launcher.check_len(terms, u32::MAX.into())?;
                reduce(
                    launcher,
                    if self == Kind::ArgMin { Reduction::ArgMin } else { Reduction::ArgMax },
                    out,
                )
            }
            (Kind::Mean, _) => {
                let sums = Stored::scratch(launcher, ty, out.len)?;
                reduce(launcher, Reduction::Total(Combine::Add), sums.operand())?;
                store(launcher, Graph::buffer(sums.operand()).averaged(terms), out)
            }
            (Kind::RunningSum, None) => scan::inclusive(launcher, input, out),
            (Kind::RunningSum, Some(axis)) => narrowing(launcher, ty, out, &mut |launcher, out| {
                axis::scan(launcher, input, axis, out.mem)
            }),
        }
    }
}
