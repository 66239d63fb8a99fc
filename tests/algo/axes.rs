//! Reductions and running sums of arrays, against `ndarray`.

use fastrand::Rng;
use ndarray::{ArrayD, ArrayView1, Axis};
use ocl::algo;
use ocl::array::Array;

use crate::common::assert_err;
use crate::support::*;
use crate::views::*;

/// The host's result for each line along the axis, or for all the elements.
fn lines<T: Copy, R>(
    x: &ArrayD<T>,
    axis: Option<usize>,
    of: impl Fn(ArrayView1<T>) -> R,
) -> ArrayD<R> {
    match axis {
        Some(axis) => x.map_axis(Axis(axis), of),
        None => ndarray::arr0(of(x.flatten().view())).into_dyn(),
    }
}

/// That of the first NaN, or else the first that no other beats.
pub fn best<T: Sample>(line: ArrayView1<T>, beats: fn(&T, &T) -> bool) -> u32 {
    let wins = |new: usize, old: usize| {
        beats(&line[new], &line[old]) || is_nan(line[new]) && !is_nan(line[old])
    };
    (0..line.len()).fold(0, |old, new| if wins(new, old) { new } else { old }) as u32
}

pub fn cumsum<T: Sample>(mut x: ArrayD<T>, axis: usize) -> ArrayD<T> {
    x.accumulate_axis_inplace(Axis(axis), |&before, sum| *sum = sum.plus(before));
    x
}

pub fn check_sum<T: Sample>(rng: &mut Rng, shape: &[usize], axis: Option<usize>) {
    let small = squeezed(rng, shape);
    let ((a, x), (b, y)) = (view::<T>(rng, shape, summable), view::<T>(rng, &small, summable));
    let terms = ndarray::Zip::from(&x).and_broadcast(&y).map_collect(|&x, &y| x.times(y));
    let expected =
        lines(&terms, axis, |line| line.fold(T::zero().wide(), |sum, term| sum.plus(term.wide())));
    assert_array(
        "sum",
        axis.map_or_else(|| (&a * &b).sum(), |axis| (&a * &b).sum_axis(axis)),
        &expected,
    );
}

pub fn check_choice<T: Sample>(rng: &mut Rng, shape: &[usize], axis: Option<usize>, which: u8) {
    let values = if rng.bool() { wild::<T> } else { summable };
    let (a, x) = view(rng, shape, values);
    if axis.map_or(x.len(), |axis| shape[axis]) == 0 {
        return assert_err(
            axis.map_or_else(|| a.argmin(), |axis| a.argmin_axis(axis)),
            &["no element"],
        );
    }
    let extreme =
        |pick: fn(T, T) -> T| lines(&x, axis, |line| line.iter().copied().reduce(pick).unwrap());
    let position = |beats| lines(&x, axis, |line| best(line, beats));
    match which {
        0 => assert_array(
            "argmin",
            axis.map_or_else(|| a.argmin(), |k| a.argmin_axis(k)),
            &position(T::lt),
        ),
        1 => assert_array(
            "argmax",
            axis.map_or_else(|| a.argmax(), |k| a.argmax_axis(k)),
            &position(T::gt),
        ),
        2 => assert_array(
            "min",
            axis.map_or_else(|| a.min_all(), |k| a.min_axis(k)),
            &extreme(T::least),
        ),
        _ => assert_array(
            "max",
            axis.map_or_else(|| a.max_all(), |k| a.max_axis(k)),
            &extreme(T::greatest),
        ),
    }
}

pub fn check_cumsum<T: Sample>(rng: &mut Rng, shape: &[usize], axis: Option<usize>) {
    let (a, x) = view::<T>(rng, shape, summable);
    let x = if axis.is_some() { x } else { x.flatten().into_owned().into_dyn() };
    let x = cumsum(x.mapv(T::wide), axis.unwrap_or(0));
    assert_array("cumsum", axis.map_or_else(|| a.cumsum(), |axis| a.cumsum_axis(axis)), &x);
}

type Check = fn(&mut Rng, &[usize], Option<usize>);

fn for_shapes(checks: &[Check]) {
    for_seeds(|rng| {
        let shape = shape(rng);
        let axis = rng.choice(0..shape.len()).filter(|_| rng.u8(..5) > 0);
        println!("along {axis:?}");
        rng.choice(checks).unwrap()(rng, &shape, axis);
    });
}

#[test]
fn sums_agree_with_ndarray() {
    for_shapes(&[check_sum::<f32>, check_sum::<f32>, check_sum::<u8>, check_sum::<i64>]);
}

#[test]
fn extremes_and_their_positions_agree_with_ndarray() {
    fn check<T: Sample>(rng: &mut Rng, shape: &[usize], axis: Option<usize>) {
        let which = rng.u8(..4);
        check_choice::<T>(rng, shape, axis, which);
    }
    for_shapes(&[check::<f32>, check::<f32>, check::<i8>, check::<u64>]);
}

/// Row `k` has one number among NaNs, at `k`, and the last row has none. The lengths give a kernel
/// less than a vector, whole vectors, a ragged end, and more than one pass.
#[test]
fn where_nan_is_passed_over_even_the_worst_number_beats_it() -> ocl::Result<()> {
    thorough!();
    for len in [3, 16, 21, 600] {
        for number in [f32::INFINITY, f32::NEG_INFINITY] {
            let mut host = vec![f32::NAN; (len + 1) * len];
            host.iter_mut().step_by(len + 1).for_each(|x| *x = number);
            let x = Array::from_slice(queue(), &host, [len + 1, len])?;
            let expected = Vec::from_iter((0..len as u32).chain([0]));
            assert_eq!(x.nan_argmin_axis(1)?.to_vec()?, expected);
            assert_eq!(x.nan_argmax_axis(1)?.to_vec()?, expected);
            assert_eq!(x.nan_argmin_axis(0)?.to_vec()?, expected[..len]);
            assert_eq!(x.nan_max_axis(0)?.to_vec()?, vec![number; len]);
        }
    }
    Ok(())
}

/// Row `k` has its first NaN at `k`, and the last row has none.
#[test]
fn the_first_nan_beats_even_the_best_number() -> ocl::Result<()> {
    for len in [3, 16, 21, 600] {
        let one = |k: usize| if k % len >= k / len { f32::NAN } else { f32::INFINITY };
        let x = Array::from_slice(
            queue(),
            &Vec::from_iter((0..(len + 1) * len).map(one)),
            [len + 1, len],
        )?;
        let expected = Vec::from_iter((0..len as u32).chain([0]));
        assert_eq!(x.argmax_axis(1)?.to_vec()?, expected);
        assert_eq!(x.t().to_array()?.argmax_axis(0)?.to_vec()?, expected);
    }
    Ok(())
}

/// These take a work-item the most turns of its loops, of which llvmpipe allows only so many.
#[test]
fn every_one_of_many_short_lines_is_done() {
    thorough!();
    let rng = &mut Rng::with_seed(1);
    for (n, inner) in [2, 4, 7, 15, 32].into_iter().flat_map(|n| [1, 2, 3, 7, 1031].map(|k| (n, k)))
    {
        let (a, x) = contiguous::<f32>(rng, &[40_000 / (n * inner), n, inner], summable);
        let name = |call| format!("{call} of {:?}", x.shape());
        let first_least = lines(&x, Some(1), |line| best(line, f32::lt));
        assert_array(&name("argmin"), a.argmin_axis(1), &first_least);
        assert_array(&name("sum"), a.sum_axis(1), &x.sum_axis(Axis(1)));
        assert_array(&name("cumsum"), a.cumsum_axis(1), &cumsum(x.clone(), 1));
    }
}

#[test]
fn running_sums_agree_with_ndarray() {
    for_shapes(&[check_cumsum::<f32>, check_cumsum::<i16>]);
}

/// On a GPU, these lengths give a row to one work-item, to several, to a work-group, and to several of those.
#[test]
fn running_sums_along_rows_of_any_length() {
    thorough!();
    let rng = &mut Rng::with_seed(2);
    for n in [2, 3, 16, 61, 256, 1001, 8189, 8191, 8192, 20_000, 70_001] {
        let (a, x) = contiguous::<f32>(rng, &[3 + 9000 / n, n], summable);
        assert_array(&format!("rows of {n}"), a.cumsum_axis(1), &cumsum(x, 1));
    }
    check_cumsum::<i16>(rng, &[3, 9001], Some(1));
}

#[test]
fn a_running_sum_that_overflows_is_found_in_its_row() -> ocl::Result<()> {
    thorough!();
    for n in [7, 20_001] {
        let mut host = vec![0; 3 * n];
        // Sums across the ends of the rows would overflow too.
        (host[n - 1], host[n], host[2 * n - 1], host[2 * n]) = (i32::MAX, 1, 1, i32::MAX);
        let sums =
            |host: &[i32]| Array::from_slice(queue(), host, [3, n])?.cumsum_axis(1)?.to_vec();
        assert_eq!(sums(&host)?[2 * n - 2..][..3], [1, 2, i32::MAX]);
        host[3 * n - 2] = 1;
        assert_err(sums(&host), &[&format!("the running sum at position {}", 3 * n - 2)]);
    }
    Ok(())
}

#[test]
fn means_and_truth_values_have_their_identities() -> ocl::Result<()> {
    thorough!();
    let a = Array::from_slice(queue(), &[1.0f32, -2.0, 4.0, 3.0, 6.0, 0.0], [2, 3])?;
    assert_eq!(a.mean_axis(0)?.to_vec()?, [2.0, 2.0, 2.0]);
    let positive = algo::expr(&a).gt(0.0).to_array()?;
    assert_eq!(positive.all_axis(0)?.to_vec()?, [true, false, false]);
    assert_eq!((!&positive).any_axis(0)?.to_vec()?, [false, true, true]);

    let (none, no_truth) = (a.slice_axis(0, ..0)?, positive.slice_axis(0, ..0)?);
    assert!(none.mean()?.to_scalar()?.is_nan());
    assert_eq!(none.sum_axis(0)?.to_vec()?, [0.0; 3]);
    assert_eq!(none.min_axis(1)?.shape(), [0]);
    assert!(no_truth.all()?.to_scalar()? && !no_truth.any()?.to_scalar()?);
    Ok(())
}

#[test]
fn long_sums_along_an_axis_stay_accurate() -> ocl::Result<()> {
    let len = 1 << 20;
    let a = Array::full(queue(), [len, 4], 0.1f32)?;
    let results = [
        a.sum_axis(0)?,
        a.reshape([4, len])?.sum_axis(1)?,
        a.cumsum_axis(0)?.index_axis(0, len - 1)?,
    ];
    for sums in results {
        let error = |sum: &f32| (sum / (0.1 * len as f32) - 1.0).abs();
        assert!(sums.to_vec()?.iter().all(|sum| error(sum) < 1e-5), "{sums}");
    }
    Ok(())
}

#[test]
fn a_walk_can_have_over_two_billion_elements() -> ocl::Result<()> {
    need!(usize::BITS == 64 && is_exhaustive(), "64-bit sizes and a fast device");
    let (rows, columns) =
        (Array::arange(queue(), 0u32, 33_000, 1)?, Array::arange(queue(), 0, 1 << 16, 1)?);
    let sums = (&rows.insert_axis(1)? + &columns).wrapping_sum_axis(1)?.to_vec()?;
    assert!(
        sums.iter().zip(0u32..).all(|(&sum, row)| sum == (row << 16).wrapping_add(65_535 << 15))
    );
    Ok(())
}
