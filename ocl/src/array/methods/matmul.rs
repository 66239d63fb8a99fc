//! The matrix product of two arrays.

use crate::internal::Scalar;

use super::Array;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::{Layout, MAX_AXES, checked_len, common_shape};
use crate::array::ops::axis::{self, Reduction};
use crate::array::ops::map::map;
use crate::array::ops::matmul::{BatchAxis, Factor, Product, multiply};
use crate::array::ops::parts::{Combine, Stored, narrowing};
use crate::array::{Float, expr};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::Launcher;

const CALL: &str = "Array::matmul";

impl<T: Float> Array<T> {
    /// The matrix product, of any views.
    ///
    /// As in NumPy, the last two axes are the matrices, and those before them are a batch, which is
    /// [stretched](Array#broadcasting). An array of one axis is a row on the left and a column on the
    /// right, and the result lacks that axis.
    ///
    /// Unlike in an expression, a product and a sum may be rounded as one. The result is the same on
    /// every run, but not on every device.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let a = Array::from_slice(&queue, &[1.0f32, 2.0, 3.0, 4.0], [2, 2])?;
    /// let v = Array::from_slice(&queue, &[1.0, 10.0], [2])?;
    /// assert_eq!(a.t().matmul(&a)?.to_vec()?, [10.0, 14.0, 14.0, 20.0]);
    /// assert_eq!(a.matmul(&v)?.to_vec()?, [21.0, 43.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an array has no axes, the rows of `self` and the columns of `other` differ in length, or the
    /// batches don't fit together; and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn matmul(&self, other: &Array<T>) -> Result<Array<T>> {
        let (a, b) = (self.operand(), other.operand());
        let plan = Plan::new(&self.layout, &other.layout)?;
        Launcher::run(CALL, &[], &[a, b], |launcher| {
            Array::written(launcher, &plan.shape, |launcher, out| {
                if self.is_empty() {
                    return launcher.fill(out.mem, T::default(), out.len);
                }
                narrowing(launcher, T::C_TYPE, out, &mut |launcher, out| {
                    if !plan.is_thin() && multiply_widened(launcher, a, b, out)? {
                        return Ok(());
                    }
                    let [x, y] = plan.crossed();
                    let terms = expr(self.with_layout(x)) * other.with_layout(y);
                    add_up(launcher, &terms.graph, out)
                })
            })
        })
    }
}

/// Both factors as `[batch.., lines, inner]`, and the shape of the result.
struct Plan {
    a: Layout,
    b: Layout,
    shape: Vec<usize>,
}

impl Plan {
    #[inline]
    fn new(left: &Layout, right: &Layout) -> Result<Plan> {
        let (x, y) = (left.shape(), right.shape());
        ensure!(
            !x.is_empty() && !y.is_empty(),
            CALL,
            "the shapes {x:?} and {y:?} both need an axis"
        );
        let a = if x.len() == 1 { left.with_axis(0) } else { left.clone() };
        let b = match y.len() {
            1 => right.with_axis(0),
            axes => {
                right.permuted(CALL, &Vec::from_iter((0..axes - 2).chain([axes - 1, axes - 2])))?
            }
        };
        let ((a_batch, &[m, inner]), (b_batch, &[n, b_inner])) =
            (split(a.shape()), split(b.shape()));
        let batch = common_shape(CALL, a_batch, b_batch).ok().filter(|_| inner == b_inner);
        let Some(batch) = batch else {
            let problem = format!("the shapes {x:?} and {y:?} can't be multiplied");
            return Err(crate::error::Error::invalid(CALL, problem));
        };
        let stretch = |layout: &Layout, lines| {
            let shape = [&batch[..], &[lines, inner]].concat();
            checked_len(CALL, &shape).and_then(|_| layout.broadcast(CALL, &shape))
        };
        let (a, b, mut shape) = (stretch(&a, m)?, stretch(&b, n)?, batch.clone());
        shape.extend((x.len() > 1).then_some(m).into_iter().chain((y.len() > 1).then_some(n)));
        Ok(Plan { a, b, shape })
    }

    /// Whether tiles would be mostly empty, so that a plain reduction is faster.
    #[inline]
    fn is_thin(&self) -> bool {
        let (m, n) = (split(self.a.shape()).1[0], split(self.b.shape()).1[0]);
        (m.min(n) <= 2 || m * n <= 64) && self.a.shape().len() < MAX_AXES
    }

    /// The factors as `[batch.., m, 1, inner]` and `[batch.., 1, n, inner]`.
    #[inline]
    fn crossed(&self) -> [Layout; 2] {
        let axes = self.a.shape().len();
        [self.a.with_axis(axes - 1), self.b.with_axis(axes - 2)]
    }
}

/// The batch's part of a shape or of strides, and the matrix's.
fn split<E>(axes: &[E]) -> (&[E], &[E; 2]) {
    axes.split_last_chunk().expect("a factor has two axes")
}

#[inline]
fn add_up(launcher: &mut Launcher, terms: &Graph, out: Operand) -> Result<()> {
    let terms = Input::new(CALL, terms, None)?;
    axis::reduce(launcher, Reduction::Total(Combine::Sum), &terms, Some(terms.shape.len() - 1), out)
}

/// As [`multiply`]. No length is 0, and `out` is new memory for the result.
#[inline]
fn multiply_widened(launcher: &mut Launcher, a: Operand, b: Operand, out: Operand) -> Result<bool> {
    let mut widen = |factor: Operand| -> Result<_> {
        if factor.ty != Scalar::Half {
            return Ok((factor.mem.clone(), factor.to_layout()));
        }
        let (wide, values) =
            (Stored::scratch(launcher, out.ty, factor.len)?, Graph::buffer(factor).widened(out.ty));
        map(launcher, &Input::new(CALL, &values, None)?, wide.operand())?;
        Ok((wide.mem, Layout::contiguous(factor.shape())))
    };
    let ((a_mem, a), (b_mem, b)) = (widen(a)?, widen(b)?);
    let Plan { a, b, .. } = Plan::new(&a, &b)?;
    let factor = |mem, layout: &Layout| {
        let (lines, &[line_stride, inner_stride]) =
            (split(layout.shape()).1[0], split(layout.strides()).1);
        Factor { mem, offset: layout.offset(), lines, line_stride, inner_stride }
    };
    let (lens, &[_, inner]) = split(a.shape());
    let axis = |k: usize| BatchAxis { len: lens[k], a: a.strides()[k], b: b.strides()[k] };
    let batch = (0..lens.len()).map(axis).collect();
    let product =
        Product { ty: out.ty, a: factor(&a_mem, &a), b: factor(&b_mem, &b), inner, batch };
    // SAFETY: the factors are layouts of their buffers, and the rest is as above.
    unsafe { multiply(launcher, product, out.mem) }
}
