//! Adding a border.

use crate::array::expr::Graph;
use crate::array::{Expr, Storable};
use crate::error::{Result, ensure};
use crate::lang::ir::Op;

const CALL: &str = "Array::pad";

/// What [`pad`](Expr::pad) puts in the border. The examples have two more on each side of `a b c`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Padding<T> {
    /// `v v a b c v v`
    Constant(T),
    /// `a a a b c c c`
    Edge,
    /// `c b a b c b a`
    Reflect,
    /// `b a a b c c b`
    Symmetric,
    /// `b c a b c a b`
    Wrap,
}

impl<T: Storable> Expr<T> {
    /// With a border. For each axis, `widths` says how many indices come before the old ones, and how many
    /// after. It is part of the expression, so nothing is stored.
    ///
    /// ```
    /// use ocl::array::{Array, Padding};
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 2, 3], [3])?;
    /// assert_eq!(x.pad([[1, 2]], Padding::Constant(0))?.to_vec()?, [0, 1, 2, 3, 0, 0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there are widths for each axis, or if the border is to come from an empty axis.
    pub fn pad(&self, widths: impl AsRef<[[usize; 2]]>, padding: Padding<T>) -> Result<Expr<T>> {
        let (widths, shape) = (widths.as_ref(), self.graph.shape(CALL)?);
        ensure!(
            widths.len() == shape.len(),
            CALL,
            "{widths:?} has not a pair of widths for each axis of the shape {shape:?}"
        );
        let mut axes = widths.iter().enumerate().filter(|(_, widths)| **widths != [0, 0]);
        axes.try_fold(self.clone(), |padded, (axis, &widths)| {
            padded.pad_axis(axis, widths, padding)
        })
    }

    fn pad_axis(
        &self,
        axis: usize,
        [before, after]: [usize; 2],
        padding: Padding<T>,
    ) -> Result<Expr<T>> {
        let (shape, is_constant) = (self.shape(), matches!(padding, Padding::Constant(_)));
        ensure!(
            shape[axis] > 0 || is_constant,
            CALL,
            "axis {axis} of the shape {shape:?} is empty"
        );
        let len = shape[axis].saturating_add(before).saturating_add(after);
        let (old, before, mut is_inside) = (shape[axis] as i128, before as i128, None);
        let padded = self.mapping_axis(CALL, [axis, len], |index| {
            let cycle = |period: i128| {
                index
                    .with_number(Op::Add, (-before).rem_euclid(period))
                    .with_number(Op::Rem, period)
            };
            // Goes up, and then down from the middle of the period.
            let mirror = |period: i128, top: i128| {
                let phase = cycle(period);
                phase.with(Op::Min, &Graph::whole(phase.scalar(), top).with(Op::Sub, &phase))
            };
            match padding {
                Padding::Wrap => cycle(old),
                Padding::Symmetric => mirror(2 * old, 2 * old - 1),
                Padding::Reflect if old > 1 => mirror(2 * old - 2, 2 * old - 2),
                _ => {
                    let inner = index.with_number(Op::Sub, before);
                    let is_after_start = inner.with_number(Op::Ge, 0);
                    is_inside = Some(is_after_start.with(Op::And, &inner.with_number(Op::Lt, old)));
                    inner.with_number(Op::Min, old - 1).with_number(Op::Max, 0)
                }
            }
        })?;
        Ok(match (padding, is_inside) {
            (Padding::Constant(value), Some(is_inside)) => {
                Expr::<bool>::of(is_inside).select(padded, value)
            }
            _ => padded,
        })
    }
}
