//! Runs of equal keys: the distinct values, and a total for each key.

mod find;

use crate::internal::Scalar;
use find::Runs;

use super::parts::{Combine, OutOfRange, Stored};
use super::segments;
use super::sort::Sort;
use crate::array::expr::{Graph, Input};
use crate::array::{Element, Float, Integer, IntoExpr, Number};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::Launcher;
use crate::objects::Buffer;

/// The distinct `values`, in ascending order. It blocks until they are counted.
///
/// -0.0 equals 0.0. All NaNs are equal too, and come last. Of equal values, the first is kept.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let x = Buffer::from_slice(&queue, &[7, -1, 7, 3, -1])?;
/// assert_eq!(algo::unique(&x)?.to_vec()?, [-1, 3, 7]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no values or over `u32::MAX`, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn unique<T: Number>(values: impl IntoExpr<T>) -> Result<Buffer<T>> {
    const CALL: &str = "algo::unique";
    let values = values.into_expr().stored();
    let values = Input::new(CALL, &values, None)?;
    Launcher::run(CALL, &[], &values.buffers, |launcher| {
        Runs::check_len(launcher, values.len)?;
        let values = Stored::new(launcher, &values, T::STORED_C_TYPE)?;
        let sorted = Stored::scratch(launcher, values.ty, values.len)?;
        let (inputs, outputs) = (&[values.operand()], &[sorted.operand()]);
        Sort { inputs, outputs }.run(launcher)?;
        let runs = Runs::count(launcher, sorted)?;
        let out = launcher.output::<T>(runs.count)?;
        runs.write(launcher, out.as_core(), None)?;
        Ok(out)
    })
}

/// For each run of equal, adjacent `keys`, its key and the sum of its `values`. It blocks until the
/// runs are counted.
///
/// A key that comes back later starts a new run. So for one sum for each key, first bring equal
/// keys together, with [`sort_by_key`](crate::algo::sort_by_key). Keys are equal as in [`unique`].
/// The sums are as those of [`sum_segments`](crate::algo::sum_segments).
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let shops = Buffer::from_slice(&queue, &[4u32, 4, 9, 4])?;
/// let sales = Buffer::from_slice(&queue, &[1.5f32, 2.0, 8.0, 0.5])?;
/// let (distinct, sums) = algo::sum_by_key(&shops, &sales)?;
/// assert_eq!((distinct.to_vec()?, sums.to_vec()?), (vec![4, 9, 4], vec![3.5, 8.0, 0.5]));
///
/// // A plain number stands for every value.
/// let (_, lengths) = algo::sum_by_key(&shops, 1u32)?;
/// assert_eq!(lengths.to_vec()?, [2, 1, 1]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If `keys` and `values` differ in length, and as [`unique`]. If a sum of integers doesn't fit its
/// type, [reading the result fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn sum_by_key<K: Number, V: Element>(
    keys: impl IntoExpr<K>,
    values: impl IntoExpr<V>,
) -> Result<(Buffer<K>, Buffer<V::Sum>)> {
    by_key("algo::sum_by_key", Combine::Sum, keys.into_expr().stored(), values.into_expr().graph)
}

/// As [`sum_by_key`], but the least value of each run, or NaN if it has one.
///
/// # Errors
/// As [`sum_by_key`].
#[track_caller]
pub fn min_by_key<K: Number, V: Number>(
    keys: impl IntoExpr<K>,
    values: impl IntoExpr<V>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    by_key("algo::min_by_key", Combine::Min, keys.into_expr().stored(), values.into_expr().graph)
}

/// As [`min_by_key`], but the greatest value.
///
/// # Errors
/// As [`sum_by_key`].
#[track_caller]
pub fn max_by_key<K: Number, V: Number>(
    keys: impl IntoExpr<K>,
    values: impl IntoExpr<V>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    by_key("algo::max_by_key", Combine::Max, keys.into_expr().stored(), values.into_expr().graph)
}

/// As [`sum_by_key`], but in the values' own type, and it wraps around.
#[track_caller]
pub fn wrapping_sum_by_key<K: Number, V: Integer>(
    keys: impl IntoExpr<K>,
    values: impl IntoExpr<V>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    by_key(
        "algo::wrapping_sum_by_key",
        Combine::WrappingSum,
        keys.into_expr().stored(),
        values.into_expr().graph,
    )
}

/// As [`min_by_key`], but passes over NaN, unless a run has nothing else. See [an example](sum_by_key).
#[track_caller]
pub fn nan_min_by_key<K: Number, V: Float>(
    keys: impl IntoExpr<K>,
    values: impl IntoExpr<V>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    by_key(
        "algo::nan_min_by_key",
        Combine::NanMin,
        keys.into_expr().stored(),
        values.into_expr().graph,
    )
}

/// As [`max_by_key`], but passes over NaN, unless a run has nothing else. See [an example](sum_by_key).
#[track_caller]
pub fn nan_max_by_key<K: Number, V: Float>(
    keys: impl IntoExpr<K>,
    values: impl IntoExpr<V>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    by_key(
        "algo::nan_max_by_key",
        Combine::NanMax,
        keys.into_expr().stored(),
        values.into_expr().graph,
    )
}

#[track_caller]
fn by_key<K: Number, V: Number>(
    call: &'static str,
    combine: Combine,
    keys: Graph,
    values: Graph,
) -> Result<(Buffer<K>, Buffer<V>)> {
    let keys = Input::new(call, &keys, None)?;
    let values = Input::new(call, &values, Some(keys.len))?;
    ensure!(keys.len == values.len, call, "there are {} keys, but {} values", keys.len, values.len);
    Launcher::run(call, &[], &[&keys.buffers[..], &values.buffers].concat(), |launcher| {
        Runs::check_len(launcher, keys.len)?;
        let keys = Stored::new(launcher, &keys, K::STORED_C_TYPE)?;
        let runs = Runs::count(launcher, keys)?;
        let (firsts, totals) = (launcher.output::<K>(runs.count)?, launcher.output(runs.count)?);
        let starts = Stored::scratch(launcher, Scalar::Uint, runs.count + 1)?;
        runs.write(launcher, firsts.as_core(), Some(&starts.mem))?;
        segments::total(
            launcher,
            combine,
            &values,
            &starts,
            OutOfRange::Impossible,
            (&totals).into(),
        )?;
        Ok((firsts, totals))
    })
}
