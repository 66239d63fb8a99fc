//! Reductions and scans with a user's function.
//!
//! An item combines a short piece of a line, in order. The totals of the pieces are a shorter line.

use ocl_macros::kernel;

use super::Array;
use super::reduce::without;
use crate::array::axes::{axes_of, axis_of};
use crate::array::call::compound;
use crate::array::expr::{Mapped, map};
use crate::array::{Axes, Axis, Expr, Storable};
use crate::error::Result;
use crate::exec::{Launcher, Path};
use crate::lang::describe::{Callee, Witness};
use crate::lang::{Data, Function};

/// A `#[function]` that takes two `T`s, and returns a third. The attribute implements this.
/// See [an example](crate::array::Expr::reduce).
#[diagnostic::on_unimplemented(
    message = "`{Self}` doesn't combine two `{T}`s into one",
    note = "name a `#[ocl::function] fn(earlier: {T}, later: {T}) -> {T}`"
)]
pub trait Operator<T>: Function {
    /// Calls the function.
    fn combine(earlier: T, later: T) -> T;
}

fn combine<T, F: Operator<T>>(earlier: T, later: T) -> T {
    F::combine(earlier, later)
}

/// As `#[function]` would declare it, but it has the description of `F`.
#[expect(non_camel_case_types)]
struct combine<T, F> {
    _generics: std::marker::PhantomData<fn(T, F)>,
}

impl<T, F> combine<T, F> {
    fn __ocl_link(_: &Witness<Self>, function: fn(T, T) -> T) -> fn(T, T) -> T {
        function
    }
}

impl<T: 'static, F: Operator<T>> Function for combine<T, F> {
    fn callee() -> Callee {
        F::callee()
    }
}

#[kernel]
fn totals<T: Data, F: Operator<T>>(#[each] piece: &[T], #[each] total: &mut T) {
    let mut so_far = piece[0];
    for at in 1..piece.len() {
        so_far = combine::<T, F>(so_far, piece[at]);
    }
    *total = so_far;
}

#[kernel]
fn running<T: Data, F: Operator<T>>(#[each] before: T, #[each] piece: &[T], #[each] out: &mut [T]) {
    let mut so_far = before;
    for at in 0..piece.len() {
        so_far = combine::<T, F>(so_far, piece[at]);
        out[at] = so_far;
    }
}

/// How an axis is cut: into `count` pieces of `len`, and one of the `rest` unless that is 0.
#[derive(Clone, Copy)]
struct Pieces {
    axis: usize,
    len: usize,
    count: usize,
    rest: usize,
    /// Whether the whole pieces take their elements in turns, so that neighbours on a GPU read neighbours.
    is_dealt: bool,
}

impl Pieces {
    /// Unless `order_matters`, a piece may have any of the elements.
    fn of<T: Storable>(
        call: &'static str,
        values: &Array<T>,
        axis: usize,
        order_matters: bool,
    ) -> Result<Pieces> {
        let path = |launcher: &mut Launcher| Ok(launcher.capabilities().variant.path);
        let is_gpu = Launcher::start(call, Some(values.queue()), path)? != Path::Cpu;
        // A GPU's cache holds only so much for each item.
        let (whole, len) = (values.shape()[axis], if is_gpu && order_matters { 16 } else { 64 });
        let is_dealt = is_gpu && !order_matters;
        Ok(Pieces { axis, len, count: whole / len, rest: whole % len, is_dealt })
    }

    /// The shape of one value for each piece.
    fn shape(&self, whole: &[usize]) -> Vec<usize> {
        let mut shape = whole.to_vec();
        shape[self.axis] = self.count + usize::from(self.rest > 0);
        shape
    }

    /// The whole pieces, and the rest, as far as there are any.
    fn runs(self) -> impl Iterator<Item = Run> {
        let Pieces { axis, len, count, rest, is_dealt } = self;
        let whole = Run { axis, first: 0, count, start: 0, len, is_dealt };
        let last =
            Run { axis, first: count, count: 1, start: count * len, len: rest, is_dealt: false };
        [whole, last].into_iter().filter(|run| run.count * run.len > 0)
    }
}

/// Pieces of one length. The `first` of them begins at the index `start`.
struct Run {
    axis: usize,
    first: usize,
    count: usize,
    start: usize,
    len: usize,
    is_dealt: bool,
}

impl Run {
    /// Its elements. The axis numbers the pieces, and a new last one goes through each.
    fn elements<T: Storable>(&self, values: &Array<T>) -> Array<T> {
        let Run { axis, count, len, .. } = *self;
        let all = values.layout.stepped(axis, self.start, 1, count * len);
        let cut = |len: usize, count| all.windows(axis, len).stepped(axis, 0, len as isize, count);
        let last = all.shape().len();
        values.with_layout(match self.is_dealt {
            true => cut(count, len).moved(last, axis).moved(axis + 1, last),
            false => cut(len, count),
        })
    }

    /// Its part of an array that has a value for each piece.
    fn part<T: Storable>(&self, values: &Array<T>) -> Array<T> {
        values.with_layout(values.layout.stepped(self.axis, self.first, 1, self.count))
    }
}

impl<T: Storable> Expr<T> {
    /// The stored elements, with these axes as one, and the number of that. Their order is row-major.
    #[track_caller]
    pub(in crate::array) fn lines(
        &self,
        call: &'static str,
        axes: &[usize],
    ) -> Result<(Array<T>, usize)> {
        let (shape, mut axes) = (self.graph.shape(call)?, axes.to_vec());
        axes.sort_unstable();
        let mut order = Vec::from_iter((0..shape.len()).filter(|axis| !axes.contains(axis)));
        let (axis, mut joined) = (axes.first().copied().unwrap_or(0), without(shape, &axes));
        joined.insert(axis, axes.iter().map(|&axis| shape[axis]).product());
        order.splice(axis..axis, axes);
        let together = match self.as_stored() {
            Some(_) => self.evaluated(call)?.permuted_axes(order)?,
            None => self.permuted_axes(order)?.evaluated(call)?,
        };
        let lines = together.reshape(&joined).or_else(|_| together.to_array()?.reshape(&joined))?;
        Ok((lines, axis))
    }
}

/// The function `F` must be associative: `f(f(a, b), c)` is `f(a, f(b, c))`. It need not commute. `start`
/// comes before the first element, and is usually the value that changes nothing. An expression is stored first.
impl<T: Storable + Data> Expr<T> {
    /// Combines all the elements in row-major order, into an array with no axes.
    ///
    /// ```
    /// #[derive(ocl::OclPrm, Clone, Copy, Debug, Default, PartialEq)]
    /// #[repr(C)]
    /// struct Span { low: f32, high: f32 }
    ///
    /// #[ocl::function]
    /// fn merge(a: Span, b: Span) -> Span {
    ///     Span { low: a.low.min(b.low), high: a.high.max(b.high) }
    /// }
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let spans = [Span { low: 2.0, high: 3.0 }, Span { low: -1.0, high: 0.0 }];
    /// let spans = ocl::array::Array::from_slice(&queue, &spans, [2])?;
    /// let all = spans.reduce::<merge>(Span { low: f32::INFINITY, high: -f32::INFINITY })?;
    /// assert_eq!(all.to_scalar()?, Span { low: -1.0, high: 3.0 });
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As the launch of [a kernel](crate::lang#errors).
    #[track_caller]
    pub fn reduce<F: Operator<T>>(&self, start: T) -> Result<Array<T>> {
        self.reduce_for::<F>("Array::reduce", start, &Vec::from_iter(0..self.ndim()), true)
    }

    /// As [`reduce`](Self::reduce), but only along some axes, which the result lacks.
    ///
    /// # Errors
    /// If there is no such axis, and as [`reduce`](Self::reduce).
    #[track_caller]
    pub fn reduce_axis<F: Operator<T>>(&self, start: T, axes: impl Axes) -> Result<Array<T>> {
        const CALL: &str = "Array::reduce_axis";
        self.reduce_for::<F>(CALL, start, &axes_of(CALL, self.graph.shape(CALL)?, &axes)?, true)
    }

    /// For each element, what [`reduce`](Self::reduce) gives for those up to it, as one axis.
    ///
    /// ```
    /// #[ocl::function]
    /// fn latest(earlier: i32, later: i32) -> i32 {
    ///     if later == 0 { earlier } else { later }
    /// }
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[0, 7, 0, 0, 4], [5])?;
    /// assert_eq!(x.scan::<latest>(0)?.to_vec()?, [0, 7, 7, 7, 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`reduce`](Self::reduce).
    #[track_caller]
    pub fn scan<F: Operator<T>>(&self, start: T) -> Result<Array<T>> {
        self.scan_for::<F>("Array::scan", start, &Vec::from_iter(0..self.ndim()))
    }

    /// As [`scan`](Self::scan), but only along an axis. It keeps the shape.
    ///
    /// # Errors
    /// If there is no such axis, and as [`reduce`](Self::reduce).
    #[track_caller]
    pub fn scan_axis<F: Operator<T>>(&self, start: T, axis: impl Axis) -> Result<Array<T>> {
        const CALL: &str = "Array::scan_axis";
        self.scan_for::<F>(CALL, start, &[axis_of(CALL, self.graph.shape(CALL)?, axis)?])
    }

    #[track_caller]
    pub(super) fn reduce_for<F: Operator<T>>(
        &self,
        call: &'static str,
        start: T,
        axes: &[usize],
        order_matters: bool,
    ) -> Result<Array<T>> {
        compound(call, || {
            let (mut values, axis) = self.lines(call, axes)?;
            if values.is_empty() {
                let out = Array::unwritten(call, &values, &without(values.shape(), &[axis]))?;
                return out.assign(start).map(|()| out);
            }
            while values.shape()[axis] > 1 {
                values = totals_of::<T, F>(
                    call,
                    &values,
                    Pieces::of(call, &values, axis, order_matters)?,
                )?;
            }
            let operands = [Expr::from(start), values.index_axis(axis, 0)?.into()].map(Mapped::new);
            map::<T, 2>(F::callee(), operands).to_array()
        })
    }

    #[track_caller]
    pub(super) fn scan_for<F: Operator<T>>(
        &self,
        call: &'static str,
        start: T,
        axes: &[usize],
    ) -> Result<Array<T>> {
        compound(call, || {
            let (values, axis) = self.lines(call, axes)?;
            let out = Array::unwritten(call, &values, values.shape())?;
            scan_into::<T, F>(call, &values, axis, start, &out).map(|()| out)
        })
    }
}

fn totals_of<T: Storable + Data, F: Operator<T>>(
    call: &'static str,
    values: &Array<T>,
    pieces: Pieces,
) -> Result<Array<T>> {
    let out = Array::unwritten(call, values, &pieces.shape(values.shape()))?;
    pieces
        .runs()
        .try_for_each(|run| totals::<T, F>::launch(run.elements(values), run.part(&out)))?;
    Ok(out)
}

fn scan_into<T: Storable + Data, F: Operator<T>>(
    call: &'static str,
    values: &Array<T>,
    axis: usize,
    start: T,
    out: &Array<T>,
) -> Result<()> {
    if values.is_empty() {
        return Ok(());
    }
    let pieces = Pieces::of(call, values, axis, true)?;
    let before = Array::unwritten(call, values, &pieces.shape(values.shape()))?;
    before.slice_axis(axis, ..1)?.assign(start)?;
    if let earlier @ 1.. = before.shape()[axis] - 1 {
        let totals = totals_of::<T, F>(call, values, Pieces { count: earlier, rest: 0, ..pieces })?;
        scan_into::<T, F>(call, &totals, axis, start, &before.slice_axis(axis, 1..)?)?;
    }
    let launch = |run: Run| {
        running::<T, F>::launch(run.part(&before), run.elements(values), run.elements(out))
    };
    pieces.runs().try_for_each(launch)
}
