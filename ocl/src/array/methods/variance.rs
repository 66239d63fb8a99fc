//! Variances and standard deviations, in one pass over the elements.
//!
//! Sums of squares lose everything far from 0. So an item measures a short piece of a line from that
//! piece's first element, and the pieces are then compared with the mean of all.

use ocl_macros::kernel;

use super::Array;
use super::fold::Pieces;
use crate::array::axes::axes_of;
use crate::array::call::compound;
use crate::array::element::sealed::Computed;
use crate::array::expr::Graph;
use crate::array::{Axes, Expr, Float, Number};
use crate::error::{Result, ensure};
use crate::lang;
use crate::lang::ir::Op;

/// The piece's mean, less `origin`, and the sum of its squared distances from that mean.
#[kernel]
fn moments<T: lang::Number>(
    #[each] origin: T,
    #[each] piece: &[T],
    #[each] mean: &mut T,
    #[each] squares: &mut T,
) {
    let (first, mut count, mut centre, mut sum) = (piece[0], T::ZERO, T::ZERO, T::ZERO);
    for &value in piece {
        // Welford's update. The division doesn't wait for the earlier steps.
        count += T::ONE;
        let distance = value - first - centre;
        let step = distance * (T::ONE / count);
        centre += step;
        sum += distance * (distance - step);
    }
    *mean = first - origin + centre;
    *squares = sum;
}

/// `ddof` is subtracted from the number of elements, before the sum of their squared distances from the mean
/// is divided by it: 0 for a whole population, and 1 for a sample. If nothing is left, the result is NaN.
/// An expression is stored first. The result is as accurate however far from 0 the elements lie.
impl<T: Float> Expr<T> {
    /// The variance of all elements, as an array with no axes.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1e6f32, 1e6 + 2.0, 5.0, 11.0], [2, 2])?;
    /// assert_eq!(x.var_axis(-1, 0.0)?.to_vec()?, [1.0, 9.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `ddof` is negative, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn var(&self, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::var", Vec::from_iter(0..self.ndim()), ddof, Self::clone)
    }

    /// As [`var`](Self::var), but only along some axes. It fails if there is no such axis.
    #[track_caller]
    pub fn var_axis(&self, axes: impl Axes, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::var_axis", axes, ddof, Self::clone)
    }

    /// The standard deviation, which is the square root of [`var`](Self::var). It fails as that does.
    #[track_caller]
    pub fn std(&self, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::std", Vec::from_iter(0..self.ndim()), ddof, Self::sqrt)
    }

    /// As [`std`](Self::std), but only along some axes. It fails if there is no such axis.
    /// See [an example](Self::var).
    #[track_caller]
    pub fn std_axis(&self, axes: impl Axes, ddof: f64) -> Result<Array<T>> {
        self.spread("Array::std_axis", axes, ddof, Self::sqrt)
    }

    /// `finish` gets the variances, which haven't been rounded to `T` yet.
    #[track_caller]
    fn spread(
        &self,
        call: &'static str,
        axes: impl Axes,
        ddof: f64,
        finish: fn(&Expr<T>) -> Expr<T>,
    ) -> Result<Array<T>> {
        let axes = axes_of(call, self.graph.shape(call)?, &axes)?;
        ensure!(ddof >= 0.0, call, "`ddof` is {ddof}, but must be 0 or more");
        compound(call, || {
            let (values, axis) = self.cast::<<T as Computed>::InKernels>().lines(call, &axes)?;
            let divisor = Some(values.shape()[axis] as f64 - ddof).filter(|&left| left > 0.0);
            let divisor = Graph::real(T::C_TYPE, divisor.unwrap_or(f64::NAN));
            finish(&Expr::of(squares(call, &values, axis)?.graph.with(Op::Div, &divisor)))
                .to_array()
        })
    }
}

/// For each line, the sum of its squared distances from its mean.
fn squares<T: Number + lang::Number>(
    call: &'static str,
    values: &Array<T>,
    axis: usize,
) -> Result<Array<T::Sum>> {
    if values.is_empty() {
        return values.sum_axis(axis);
    }
    let (pieces, origin) = (Pieces::of(call, values, axis, false)?, values.slice_axis(axis, ..1)?);
    let shape = pieces.shape(values.shape());
    let (means, squares) =
        (Array::unwritten(call, values, &shape)?, Array::unwritten(call, values, &shape)?);
    for run in pieces.runs() {
        moments::<T>::launch(&origin, run.elements(values), run.part(&means), run.part(&squares))?;
    }
    let real = |count: usize| Expr::<T>::of(Graph::real(T::C_TYPE, count as f64));
    let number = Graph::coordinates(shape[axis], shape.len() - 1 - axis, shape[axis]);
    let is_whole = Expr::<bool>::of(number.with_number(Op::Lt, pieces.count as i128));
    let lens = is_whole.select(real(pieces.len), real(pieces.rest));
    let sums = (&lens * &means).sum_axis(axis)?.insert_axis(axis)?;
    let mean = sums.cast::<T>() / real(values.shape()[axis]);
    (lens * (means - mean).square() + squares).sum_axis(axis)
}
