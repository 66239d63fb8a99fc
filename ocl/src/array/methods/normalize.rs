//! Softmax and layer normalisation.

use super::Array;
use super::reduce::{Kind, run};
use crate::array::axes::axes_of;
use crate::array::call::compound;
use crate::array::element::sealed::Computed;
use crate::array::expr::{Graph, Input};
use crate::array::ops::axis::{Normalization, Normalizer};
use crate::array::ops::parts::Combine;
use crate::array::{Axes, Expr, Float};
use crate::error::{Result, ensure};
use crate::exec::Launcher;

/// These keep the shape. Each *line* is the elements that differ only along the [`Axes`]. Along the last axes,
/// a GPU reads each element just once if a line has up to some thousands of them, which is faster than the same
/// formula made of other calls.
impl<T: Float> Expr<T> {
    /// `exp(x)` over its sum along each line, so that a line adds up to 1. Great elements don't overflow.
    /// A line is all NaN if it has a NaN or `INFINITY`, or only `NEG_INFINITY`.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[900.0, 900.0, 3.0, f32::NEG_INFINITY], [2, 2])?;
    /// assert_eq!(x.softmax(-1)?.to_vec()?, [0.5, 0.5, 1.0, 0.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn softmax(&self, axes: impl Axes) -> Result<Array<T>> {
        self.normalized("Array::softmax", Normalization::Softmax, axes)
    }

    /// The logarithm of [`softmax`](Self::softmax), even where that is too small for the type.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[0.0f32, -500.0], [2])?;
    /// assert_eq!(x.log_softmax(0)?.to_vec()?, [0.0, -500.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`softmax`](Self::softmax).
    #[track_caller]
    pub fn log_softmax(&self, axes: impl Axes) -> Result<Array<T>> {
        self.normalized("Array::log_softmax", Normalization::LogSoftmax, axes)
    }

    /// `(x - mean) / sqrt(variance + epsilon)`, with the mean and the [variance](Self::var) of each line, whose
    /// `ddof` is 0. A neural network then multiplies this by its weights, and adds its bias. A line is all NaN if it
    /// has a NaN or an infinity, or if its elements are equal and `epsilon` is 0.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1.0f32, 5.0, 30.0, 22.0], [2, 2])?;
    /// assert_eq!(x.layer_norm(-1, 0.0)?.to_vec()?, [-1.0, 1.0, 1.0, -1.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `epsilon` is negative, and as [`softmax`](Self::softmax).
    #[track_caller]
    pub fn layer_norm(&self, axes: impl Axes, epsilon: f64) -> Result<Array<T>> {
        const CALL: &str = "Array::layer_norm";
        ensure!(epsilon >= 0.0, CALL, "`epsilon` is {epsilon}, but must be 0 or more");
        self.normalized(CALL, Normalization::LayerNorm { epsilon }, axes)
    }

    #[track_caller]
    fn normalized(
        &self,
        call: &'static str,
        how: Normalization,
        axes: impl Axes,
    ) -> Result<Array<T>> {
        let axes = axes_of(call, self.graph.shape(call)?, &axes)?;
        match self.in_one_kernel(call, how, &axes)? {
            Some(result) => Ok(result),
            None => compound(call, || self.in_steps(call, how, &axes)),
        }
    }

    #[track_caller]
    fn in_one_kernel(
        &self,
        call: &'static str,
        how: Normalization,
        axes: &[usize],
    ) -> Result<Option<Array<T>>> {
        let (before, line) = self.shape().split_at(self.ndim() - axes.len());
        let are_last = axes.iter().all(|&axis| axis >= before.len());
        if !are_last || self.is_empty() {
            return Ok(None);
        }
        let rounded = self.graph.clone().cast(T::STORED_C_TYPE);
        let input = match T::STORED_C_TYPE.is_short_float() {
            true => Input::paired(call, &rounded, &self.graph)?,
            false => Input::new(call, &self.graph, None)?,
        };
        Launcher::run(call, &[], &input.buffers, |launcher| {
            let kernel =
                Normalizer::new(launcher, how, &input, line.iter().product(), T::STORED_C_TYPE)?;
            let Some(kernel) = kernel else { return Ok(None) };
            Array::written(launcher, &input.shape, |launcher, out| kernel.write(launcher, out.mem))
                .map(Some)
        })
    }

    /// With the totals of the lines in memory.
    fn in_steps(&self, call: &'static str, how: Normalization, axes: &[usize]) -> Result<Array<T>> {
        if self.is_empty() {
            return self.to_array();
        }
        let mut shape = self.shape().to_vec();
        axes.iter().for_each(|&axis| shape[axis] = 1);
        let total = |kind: Kind, terms: &Expr<T>| -> Result<Expr<T>> {
            // The totals of 16-bit floats are not rounded to those.
            let totals: Array<<T as Computed>::InKernels> = run(call, kind, terms, Some(axes))?;
            Ok(Expr::of(totals.reshape(&shape)?.graph.clone()))
        };
        let (sum, max) = (Kind::Total(Combine::Sum), Kind::Total(Combine::Max));
        let result = match how {
            Normalization::Softmax => {
                let powers = (self - total(max, self)?).exp();
                &powers / total(sum, &powers)?
            }
            Normalization::LogSoftmax => {
                let shifted = self - total(max, self)?;
                &shifted - total(sum, &shifted.exp())?.ln()
            }
            Normalization::LayerNorm { epsilon } => {
                let variance = total(Kind::Spread { ddof: 0.0, is_root: false }, self)?;
                let epsilon = Expr::of(Graph::real(T::C_TYPE, epsilon));
                // Far from 0, the mean's rounding may be as large as the spread. The second mean is that error.
                let centred = self - total(Kind::Mean, self)?;
                (&centred - total(Kind::Mean, &centred)?) / (variance + epsilon).sqrt()
            }
        };
        result.to_array()
    }
}
