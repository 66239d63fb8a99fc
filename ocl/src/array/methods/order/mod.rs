//! Sorting along an axis, and the greatest few.
//!
//! Each line along the axis becomes a row of a contiguous matrix, which is all that the kernels see.

mod greatest;
mod keys;
mod middle;
mod rows;

use greatest::select;
use keys::with_bits;
use middle::find;
use rows::Direction::{Ascending, Descending};
use rows::{Direction, Sorter};

use super::Array;
use super::reduce::without;
use crate::array::axes::axis_of;
use crate::array::call::compound;
use crate::array::{AsExpr, Axis, Expr, Float, Number, Storable};
use crate::error::{ErrorKind, Result, ensure};
use crate::exec::{Cost, Launcher, Path};

/// The items of a work-group.
const GROUP: usize = 256;

/// Elements in a new order, and the places that they had.
pub(super) type Ordered<T> = (Expr<T>, Expr<u32>);

/// The order is that of [`algo::sort`](crate::algo::sort): NaN is greater than any number, -0.0 equals 0.0, and
/// equal elements keep their order. An expression is stored first.
impl<T: Number> Expr<T> {
    /// A new array in which each line along the axis ascends.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[7, 1, 7, 0, 5, -2], [2, 3])?;
    /// assert_eq!(x.sort_axis(-1)?.to_vec()?, [1, 7, 7, -2, 0, 5]);
    /// assert_eq!(x.argsort_axis(-1)?.to_vec()?, [1, 0, 2, 2, 0, 1]);
    /// assert_eq!(x.argsort_descending_axis(-1)?.to_vec()?, [0, 2, 1, 1, 0, 2]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, if there are over `u32::MAX` elements, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn sort_axis(&self, axis: impl Axis) -> Result<Array<T>> {
        const CALL: &str = "Array::sort_axis";
        self.by_lines(CALL, axis, Ascending, |sorter| sorter.values())
    }

    /// As [`sort_axis`](Self::sort_axis), but each line descends, so any NaN comes first.
    ///
    /// # Errors
    /// As [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn sort_descending_axis(&self, axis: impl Axis) -> Result<Array<T>> {
        const CALL: &str = "Array::sort_descending_axis";
        self.by_lines(CALL, axis, Descending, |sorter| sorter.values())
    }

    /// For each element of [`sort_axis`](Self::sort_axis), the index that it has here along the axis.
    /// [`take_along_axis`](Self::take_along_axis) puts any array in that order.
    ///
    /// # Errors
    /// As [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn argsort_axis(&self, axis: impl Axis) -> Result<Array<u32>> {
        const CALL: &str = "Array::argsort_axis";
        self.by_lines(CALL, axis, Ascending, |sorter| sorter.places())
    }

    /// As [`argsort_axis`](Self::argsort_axis), for [`sort_descending_axis`](Self::sort_descending_axis).
    ///
    /// # Errors
    /// As [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn argsort_descending_axis(&self, axis: impl Axis) -> Result<Array<u32>> {
        const CALL: &str = "Array::argsort_descending_axis";
        self.by_lines(CALL, axis, Descending, |sorter| sorter.places())
    }

    /// The `k` greatest elements of each line along the axis, the greatest first, and their indices along it.
    /// Among equal elements the lower index wins. NaN beats any number, as in [`argmax`](Self::argmax). For a
    /// small `k` it is much faster than a sort.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[0.5f32, 2.0, -1.0, 0.5], [4])?;
    /// let (best, places) = x.top_k(2, -1)?;
    /// assert_eq!((best.to_vec()?, places.to_vec()?), (vec![2.0, 0.5], vec![1, 0]));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the axis is shorter than `k`, and as [`sort_axis`](Self::sort_axis).
    #[track_caller]
    pub fn top_k(&self, k: usize, axis: impl Axis) -> Result<(Array<T>, Array<u32>)> {
        const CALL: &str = "Array::top_k";
        let lines = Lines::of(CALL, self, axis)?;
        let Lines { shape, axis, .. } = lines;
        ensure!(
            k <= shape[axis],
            CALL,
            "axis {axis} of the shape {shape:?} has fewer than {k} elements"
        );
        compound(CALL, || {
            if k == 0 || self.is_empty() {
                let none = self.slice_axis(axis, ..k)?.to_array()?;
                return Array::unwritten(CALL, &none, none.shape()).map(|places| (none, places));
            }
            let (best, places) = match with_bits!(select::<T>(lines, k))? {
                Some(selected) => selected,
                None => lines.sorter(Descending).first(k)?,
            };
            Ok((lines.restored(best)?, lines.restored(places)?))
        })
    }

    /// All the elements in ascending order, and their row-major positions.
    #[track_caller]
    pub(super) fn ascending(&self, call: &'static str) -> Result<(Array<T>, Array<u32>)> {
        let flat = self.contiguous(call)?.reshape([self.len()])?;
        if flat.is_empty() {
            return Array::unwritten(call, &flat, &[0]).map(|places| (flat, places));
        }
        let lines = Lines::of(call, &flat, 0)?;
        let (sorted, places) = lines.sorter(Ascending).first(flat.len())?;
        Ok((lines.restored(sorted)?, lines.restored(places)?))
    }

    /// Runs a call whose result has this shape. `work` is called only if there is an element.
    #[track_caller]
    fn by_lines<R: Number>(
        &self,
        call: &'static str,
        axis: impl Axis,
        direction: Direction,
        work: impl FnOnce(Sorter<T>) -> Result<Expr<R>>,
    ) -> Result<Array<R>> {
        let lines = Lines::of(call, self, axis)?;
        compound(call, || match self.is_empty() {
            true => Array::unwritten(call, &self.evaluated(call)?, lines.shape),
            false => lines.restored(work(lines.sorter(direction))?),
        })
    }
}

impl<T: Float> Expr<T> {
    /// For each line along the axis: the elements that a sort would put at two places, which are the same or
    /// neighbours; and a number that is NaN only if an element is. There is at least one element.
    #[track_caller]
    pub(super) fn ranked(
        &self,
        call: &'static str,
        axis: usize,
        [low, high]: [usize; 2],
    ) -> Result<[Expr<T>; 3]> {
        let lines = Lines::of(call, self, axis)?;
        let (rows, places) = match with_bits!(find::<T>(lines, [low, high]))? {
            Some(found) => (found, [0, 1, 2]),
            None => {
                (lines.sorter(Ascending).values()?.evaluated(call)?, [low, high, lines.len() - 1])
            }
        };
        let rows = rows.reshape(lines.moved_shape(rows.shape()[1]))?;
        let [low, high, last] = places.map(|place| rows.index_axis(-1, place));
        Ok([low?.into(), high?.into(), last?.into()])
    }
}

/// The lines along one axis of some values, of which there are at most `u32::MAX`.
#[derive(Clone, Copy)]
struct Lines<'a, T> {
    call: &'static str,
    values: &'a Expr<T>,
    shape: &'a [usize],
    axis: usize,
}

impl<'a, T: Number> Lines<'a, T> {
    #[track_caller]
    fn of(call: &'static str, values: &'a Expr<T>, axis: impl Axis) -> Result<Self> {
        let shape = values.graph.shape(call)?;
        let lines = Lines { call, values, shape, axis: axis_of(call, shape, axis)? };
        lines.with_launcher(|launcher| launcher.check_len(values.len(), u32::MAX.into()))?;
        Ok(lines)
    }

    #[track_caller]
    fn with_launcher<R>(self, work: impl FnOnce(&mut Launcher) -> Result<R>) -> Result<R> {
        Launcher::start(self.call, self.values.graph.queue(), work)
    }

    /// The length of each.
    fn len(self) -> usize {
        self.shape[self.axis]
    }

    /// How many there are. They aren't empty.
    fn count(self) -> usize {
        self.values.len() / self.len()
    }

    /// With the axis last, and of this length.
    fn moved_shape(self, len: usize) -> Vec<usize> {
        [&without(self.shape, &[self.axis])[..], &[len]].concat()
    }

    /// As a contiguous matrix.
    fn rows(self) -> Result<Array<T>> {
        let moved = self.values.move_axis(self.axis, -1)?;
        moved.contiguous(self.call)?.reshape([self.count(), self.len()])
    }

    /// A new row of `len` arbitrary elements for each.
    fn unwritten<R: Storable>(self, len: usize) -> Result<Array<R>> {
        self.with_launcher(|launcher| Array::written(launcher, &[self.count(), len], |_, _| Ok(())))
    }

    fn sorter(self, direction: Direction) -> Sorter<'a, T> {
        Sorter { lines: self, direction }
    }

    /// Puts rows of any length back where the lines were.
    fn restored<R: Storable>(self, rows: impl AsExpr<R>) -> Result<Array<R>> {
        let rows = rows.as_expr();
        let shaped = rows.reshape(self.moved_shape(rows.shape()[1]))?;
        shaped.move_axis(-1, self.axis)?.contiguous(self.call)
    }
}

/// How many elements of this cost an item may take. It is `None` on a GPU, where items work in groups.
fn item_share(launcher: &Launcher, cost: Cost) -> Option<usize> {
    (launcher.capabilities().variant.path == Path::Cpu).then(|| launcher.item_share(cost))
}

/// A device may refuse a launch whose groups are too large for it, and then there is another way.
fn was_accepted(launched: Result<()>) -> Result<bool> {
    match launched {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(false),
        launched => launched.map(|()| true),
    }
}
