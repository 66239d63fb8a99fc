//! Sliding one array over another.

use super::{Array, Padding};
use crate::array::call::compound;
use crate::array::{AsExpr, Expr, Number};
use crate::error::{Result, ensure};

/// At which places [`convolve`](Expr::convolve) puts its weights. Beyond the array, it sees zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlap {
    /// Wherever they meet an element.
    Full,
    /// The middle of those, so that the result has the array's shape.
    Same,
    /// Wherever they lie inside the array.
    Valid,
}

impl<T: Number> Expr<T> {
    /// The convolution of the last axes with `weights`, which has as many. The sums are those of
    /// [`vecdot`](Self::vecdot). For another border than zeros, [`pad`](Self::pad) first.
    ///
    /// ```
    /// use ocl::array::{Array, Overlap};
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1.0f32, 2.0, 4.0], [3])?;
    /// let slope = Array::from_slice(&queue, &[1.0, -1.0], [2])?;
    /// assert_eq!(x.convolve(&slope, Overlap::Full)?.to_vec()?, [1.0, 1.0, 2.0, -4.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If either is empty, if the weights have more axes or fit nowhere, if both together have over 16 axes,
    /// and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn convolve(&self, weights: impl AsExpr<T>, overlap: Overlap) -> Result<Array<T::Sum>> {
        const CALL: &str = "Array::convolve";
        let weights = weights.as_expr();
        let axes = Vec::from_iter(0..weights.graph.shape(CALL)?.len());
        compound(CALL, || self.slide(CALL, &weights.flip(axes)?, overlap))
    }

    /// As [`convolve`](Self::convolve), but the weights aren't flipped, as in a neural network.
    #[track_caller]
    pub fn correlate(&self, weights: impl AsExpr<T>, overlap: Overlap) -> Result<Array<T::Sum>> {
        const CALL: &str = "Array::correlate";
        let weights = weights.as_expr();
        compound(CALL, || self.slide(CALL, weights, overlap))
    }

    fn slide(&self, call: &str, weights: &Expr<T>, overlap: Overlap) -> Result<Array<T::Sum>> {
        let (shape, lens) = (self.graph.shape(call)?, weights.graph.shape(call)?);
        let fits = |(&whole, &len): (&usize, &usize)| {
            whole > 0 && len > 0 && (len <= whole || overlap != Overlap::Valid)
        };
        ensure!(
            lens.len() <= shape.len() && shape.iter().rev().zip(lens.iter().rev()).all(fits),
            call,
            "weights of the shape {lens:?} have no place in the shape {shape:?}"
        );
        let (first, mut widths) = (shape.len() - lens.len(), vec![[0, 0]; shape.len()]);
        for (widths, &len) in widths[first..].iter_mut().zip(lens) {
            *widths = match overlap {
                Overlap::Full => [len - 1; 2],
                Overlap::Same => [len / 2, (len - 1) / 2],
                Overlap::Valid => [0, 0],
            };
        }
        // Each element is read many times, so it is computed once.
        let padded =
            self.pad(widths, Padding::Constant(T::zero()))?.evaluated("Array::convolve")?;
        let mut axes = lens.iter().zip(first..);
        let windows = axes.try_fold(padded, |windows, (&len, axis)| windows.windows(len, axis))?;
        windows.vecdot(weights, Vec::from_iter(shape.len()..windows.ndim()))
    }
}
