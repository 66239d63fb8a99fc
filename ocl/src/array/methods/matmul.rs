//! The matrix product of two arrays, and the products of their lines.

use ocl_core::Mem;

use super::{Array, Linear};
use crate::array::axes::axes_of;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::{Layout, MAX_AXES, checked_len, common_shape};
use crate::array::ops::axis::{self, Reduction};
use crate::array::ops::map::map;
use crate::array::ops::matmul::{BatchAxis, Factor, Product, multiply};
use crate::array::ops::parts::{Combine, Stored, narrowing};
use crate::array::ops::reduce::products;
use crate::array::{AsExpr, Axes, Expr, Number};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::Launcher;

const CALL: &str = "Array::matmul";

impl<T: Linear> Expr<T> {
    /// The sums of the products of both, along some axes of the shape that they are
    /// [stretched](Array#broadcasting) to. It takes the conjugates of a complex `self`. Sums of integers are exact, or
    /// [reading them fails](crate::algo#failures-on-the-device).
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[3.0f32, 4.0, 5.0, 12.0], [2, 2])?;
    /// assert_eq!(x.vecdot(&x, -1)?.to_vec()?, [25.0, 169.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shapes don't fit together, if either lacks such an axis or they differ on it, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn vecdot(&self, other: impl AsExpr<T>, axes: impl Axes) -> Result<Array<T::Total>> {
        const CALL: &str = "Array::vecdot";
        let (other, terms) = (other.as_expr(), self * other.as_expr());
        let (a, b, shape) =
            (self.graph.shape(CALL)?, other.graph.shape(CALL)?, terms.graph.shape(CALL)?);
        let axes = axes_of(CALL, shape, &axes)?;
        let has = |own: &[usize], axis: usize| {
            own.iter().rev().nth(shape.len() - 1 - axis) == Some(&shape[axis])
        };
        ensure!(
            axes.iter().all(|&axis| has(a, axis) && has(b, axis)),
            CALL,
            "the shapes {a:?} and {b:?} differ on an axis that is summed"
        );
        T::dot(CALL, self, other, &axes)
    }

    /// The matrix product, of any views. An expression is stored first. The sums of integers are those of
    /// [`vecdot`](Self::vecdot).
    ///
    /// As in NumPy, the last two axes are the matrices, and those before them are a batch, which is
    /// [stretched](Array#broadcasting). An array of one axis is a row on the left and a column on the
    /// right, and the result lacks that axis.
    ///
    /// Unlike in an expression, a product and a sum may be rounded as one. The result is the same on
    /// every run, but not on every device. Large products use the tensor cores of NVIDIA's GPUs, and never at a
    /// lower precision: `f16` and `bf16` are summed in `f32`. The cores need a copy of both factors, which for `f32` is of
    /// `f64`s. It is kept as [scratch memory](crate::algo::release_scratch).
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
    pub fn matmul(&self, other: impl AsExpr<T>) -> Result<Array<T::Total>> {
        T::matmul(self, other.as_expr())
    }
}

#[track_caller]
pub(super) fn of_numbers<T: Number>(left: &Expr<T>, right: &Expr<T>) -> Result<Array<T::Sum>> {
    let (left, right) = (left.evaluated(CALL)?, right.evaluated(CALL)?);
    let (a, b) = (left.operand(), right.operand());
    let plan = Plan::new(&left.layout, &right.layout)?;
    let by_lines = |launcher: &mut Launcher, out: Operand| {
        let [x, y] = plan.crossed();
        add_up(launcher, &products(left.with_layout(x).into(), right.with_layout(y).into()), out)
    };
    Launcher::run(CALL, &[], &[a, b], |launcher| {
        Array::written(launcher, &plan.shape, |launcher, out| match T::C_TYPE.is_integer() {
            _ if left.is_empty() => launcher.fill(out.mem, T::Sum::default(), out.len),
            true => by_lines(launcher, out),
            false if !plan.is_thin() && plan.by_tiles(launcher, [a.mem, b.mem], out)? => Ok(()),
            false => narrowing(launcher, T::C_TYPE, out, &mut |launcher, out| {
                let widens = !plan.is_thin() && a.ty.is_short_float();
                let is_done = widens && by_widened_tiles(launcher, a, b, out)?;
                if is_done { Ok(()) } else { by_lines(launcher, out) }
            }),
        })
    })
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
            axes => right.moved(axes - 1, axes - 2),
        };
        let ((a_batch, &[m, inner]), (b_batch, &[n, b_inner])) =
            (split(a.shape()), split(b.shape()));
        let batch = common_shape(a_batch, b_batch).ok().filter(|_| inner == b_inner);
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

    /// As [`multiply`], for the buffers of the plan's layouts. No length is 0, and `out` is new memory for the
    /// result, of the same type.
    #[inline]
    fn by_tiles(&self, launcher: &mut Launcher, mems: [&Mem; 2], out: Operand) -> Result<bool> {
        let Plan { a, b, .. } = self;
        let factor = |mem, layout: &Layout| {
            let (lines, &[line_stride, inner_stride]) =
                (split(layout.shape()).1[0], split(layout.strides()).1);
            Factor { mem, offset: layout.offset(), lines, line_stride, inner_stride }
        };
        let (lens, &[_, inner]) = split(a.shape());
        let axis = |k: usize| BatchAxis { len: lens[k], a: a.strides()[k], b: b.strides()[k] };
        let batch = (0..lens.len()).map(axis).collect();
        let product =
            Product { ty: out.ty, a: factor(mems[0], a), b: factor(mems[1], b), inner, batch };
        // SAFETY: the factors are layouts of their buffers, and the rest is as above.
        unsafe { multiply(launcher, product, out.mem) }
    }
}

/// The batch's part of a shape or of strides, and the matrix's.
fn split<E>(axes: &[E]) -> (&[E], &[E; 2]) {
    axes.split_last_chunk().expect("a factor has two axes")
}

#[inline]
fn add_up(launcher: &mut Launcher, terms: &Graph, out: Operand) -> Result<()> {
    let terms = Input::new(CALL, terms, None)?;
    axis::reduce(
        launcher,
        Reduction::Total(Combine::Sum),
        &terms,
        Some(&[terms.shape.len() - 1]),
        out,
    )
}

/// As [`Plan::by_tiles`], for short floats, and a result of `f32`s.
#[inline]
fn by_widened_tiles(launcher: &mut Launcher, a: Operand, b: Operand, out: Operand) -> Result<bool> {
    let mut widen = |factor: Operand| -> Result<_> {
        let (wide, values) =
            (Stored::scratch(launcher, out.ty, factor.len)?, Graph::buffer(factor).widened(out.ty));
        map(launcher, &Input::new(CALL, &values, None)?, wide.operand())?;
        Ok((wide.mem, Layout::contiguous(factor.shape())))
    };
    let ((a_mem, a), (b_mem, b)) = (widen(a)?, widen(b)?);
    Plan::new(&a, &b)?.by_tiles(launcher, [&a_mem, &b_mem], out)
}
