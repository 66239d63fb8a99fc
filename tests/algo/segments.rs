//! Totals of segments, given by offsets or by runs of keys.

use fastrand::Rng;
use ocl::algo::{self, Integer};
use ocl::{Buffer, Result};

use crate::common::assert_err;
use crate::support::*;

/// Ascending offsets from 0 to `len`. A segment's length is of any magnitude up to `longest`.
pub fn offsets(rng: &mut Rng, len: usize, longest: usize) -> Vec<usize> {
    let mut offsets = vec![0];
    while let Some(&start) = offsets.last().filter(|&&start| start < len) {
        let limit = longest >> rng.u32(..=longest.ilog2());
        offsets.push(len.min(start + rng.usize(..=limit)));
    }
    offsets
}

/// Keys that change at most of the offsets.
pub fn keys<K: Sample>(rng: &mut Rng, offsets: &[usize]) -> Vec<K> {
    let runs = offsets.windows(2).zip(wild::<K>(rng, offsets.len()));
    runs.flat_map(|(ends, key)| (ends[0]..ends[1]).map(move |_| key)).collect()
}

pub fn check_clamped<T: Sample, I: Sample + Integer>(values: &[T], offsets: &[I]) {
    let place = |offset: I| offset.to_i128().unwrap().clamp(0, values.len() as i128) as usize;
    let sum = |ends: &[I]| {
        let segment = values.get(place(ends[0])..place(ends[1])).unwrap_or(&[]);
        widened(segment).into_iter().fold(T::zero().wide(), Sample::plus)
    };
    let sums =
        algo::sum_segments_clamped(&upload(values), &upload(offsets)).unwrap().to_vec().unwrap();
    assert_values("sum_segments", &sums, &Vec::from_iter(offsets.windows(2).map(sum)));
}

pub fn check_by_key<K: Sample, V: Sample>(
    keys: &[K],
    values: &[V],
    by_key: impl Fn(&Buffer<K>, &Buffer<V>) -> Result<(Buffer<K>, Buffer<V>)>,
    combine: fn(V, V) -> V,
) {
    let (mut firsts, mut totals, mut rest) = (Vec::new(), Vec::new(), values.iter().copied());
    for run in keys.chunk_by(|a, b| by_value(a, b).is_eq()) {
        firsts.push(run[0]);
        totals.extend(rest.by_ref().take(run.len()).reduce(combine));
    }
    let got = by_key(&upload(keys), &upload(values)).unwrap();
    assert_values("the runs' keys", &got.0.to_vec().unwrap(), &firsts);
    assert_values("the runs' totals", &got.1.to_vec().unwrap(), &totals);
}

/// Each length with short segments, and with ones of any length.
fn layouts(rng: &mut Rng) -> Vec<(usize, Vec<usize>)> {
    let sizes = lengths(rng).into_iter().flat_map(|len| [(len, 40), (len, len)]);
    sizes.map(|(len, longest)| (len, offsets(rng, len, longest))).collect()
}

#[test]
fn sums_between_any_offsets() {
    fn check<T: Sample, I: Sample + Integer>() {
        let rng = &mut Rng::with_seed(28);
        for (len, offsets) in layouts(rng) {
            let mut offsets = Vec::from_iter(offsets.iter().map(|&at| I::with_bits(at as u64)));
            check_clamped(&summable::<T>(rng, len), &offsets);
            offsets.extend(wild::<I>(rng, 8));
            offsets.extend((0..8).map(|_| I::with_bits(rng.u64(..=len as u64))));
            check_clamped(&summable::<T>(rng, len), &offsets);
        }
    }
    check::<f32, u32>();
    check::<i8, i64>();
    if is_exhaustive() {
        check::<u64, i32>();
        check::<i16, u8>();
    }
}

#[test]
fn nan_and_infinity_stay_in_their_segments() {
    let mut values = vec![1.0f32; 9000];
    (values[99], values[100], values[5000]) = (f32::NAN, f32::INFINITY, f32::NAN);
    check_clamped(&values, &[0u32, 99, 100, 101, 5000, 5001, 9000, 0, 9000]);
}

#[test]
fn one_long_segment_among_millions_of_short_ones() {
    need!(!is_simulated(), "a device that runs at full speed");
    let len = (queue().device().max_compute_units().unwrap() as usize + 1) << 17;
    let values = summable::<f32>(&mut Rng::with_seed(29), len);
    let mut offsets = Vec::from_iter((0..len as u32).step_by(25));
    check_clamped(&values, &offsets);
    offsets.drain(1000..1100);
    check_clamped(&values, &offsets);
}

#[test]
fn long_sums_of_floats_are_accurate() {
    need!(!is_simulated(), "a device that runs at full speed");
    let offsets = [0u32, 63, 3000, 3_000_000];
    let sums = algo::sum_segments(&upload(&vec![0.1f32; 3_000_000]), &upload(&offsets)).unwrap();
    for (sum, ends) in sums.to_vec().unwrap().into_iter().zip(offsets.windows(2)) {
        let exact = f64::from(0.1f32) * f64::from(ends[1] - ends[0]);
        assert!((f64::from(sum) / exact - 1.0).abs() < 1e-5, "{sum} for {exact}");
    }
}

#[test]
fn totals_of_runs_of_any_keys() {
    fn check<K: Sample, V: Sample>() {
        let rng = &mut Rng::with_seed(30);
        for (len, offsets) in layouts(rng) {
            let (keys, values) = (keys::<K>(rng, &offsets), wild::<V>(rng, len));
            let terms = widened(&summable::<V>(rng, len));
            check_by_key(&keys, &terms, |k, v| algo::sum_by_key(k, v), Sample::plus);
            check_by_key(&keys, &values, |k, v| algo::min_by_key(k, v), V::least);
            check_by_key(&keys, &values, |k, v| algo::max_by_key(k, v), V::greatest);
        }
    }
    check::<f32, f32>();
    if is_exhaustive() {
        check::<i8, i64>();
        check::<i64, u16>();
    }
}

#[test]
fn nan_can_be_passed_over_in_each_run() {
    thorough!();
    let rng = &mut Rng::with_seed(31);
    let offsets = offsets(rng, 9000, 3000);
    // Drivers differ in what `fmin` makes of a signalling NaN.
    let values = Vec::from_iter(wild::<f32>(rng, 9000).into_iter().map(|x| x + 0.0));
    let keys = keys::<f32>(rng, &offsets);
    check_by_key(&keys, &values, |k, v| algo::nan_min_by_key(k, v), f32::min);
    check_by_key(&keys, &values, |k, v| algo::nan_max_by_key(k, v), f32::max);
}

#[test]
fn offsets_that_are_no_range_of_the_values_fail() -> Result<()> {
    let sums =
        |offsets: &[i32]| algo::sum_segments(&upload(&[1.0f32; 4]), &upload(offsets))?.to_vec();
    assert_eq!(sums(&[0, 0, 3, 4, 4])?, [0.0, 3.0, 1.0, 0.0]);
    assert_err(sums(&[0, 2, 5]), &["algo::sum_segments: ", "offsets 2..5 are not a range of 4"]);
    assert_err(sums(&[0, 3, 2, 4]), &["3..2"]);
    assert_err(sums(&[-1, 2]), &["-1..2"]);
    Ok(())
}

#[test]
fn inputs_may_be_expressions() {
    thorough!();
    let (x, keys) = (upload(&[1.0f32, 2.0, 3.0, 4.0]), upload(&[2.0f32, -2.0, 1.0, 2.0]));
    let (distinct, sums) = algo::sum_by_key(&keys * &keys, &x * &keys).unwrap();
    assert_bits("sum_by_key's keys", &distinct, &[4.0, 1.0, 4.0]);
    assert_bits("sum_by_key's sums", &sums, &[-2.0, 3.0, 8.0]);
    let sums = algo::sum_segments(&x * &keys, &upload(&[1u32, 2, 5]) - 1).unwrap();
    assert_bits("sum_segments", &sums, &[2.0, 7.0]);
}

#[test]
fn bad_input() {
    let (one, four) = (zeros::<u32>(1), zeros::<u32>(4));
    assert_err(algo::sum_segments(&four, &one), &["algo::sum_segments", "needs two offsets"]);
    assert_err(algo::max_by_key(&four, &one), &["algo::max_by_key", "4 keys, but 1 values"]);
}
