//! Gathers, scatters and histograms.

use fastrand::Rng;
use ocl::Buffer;
use ocl::algo::{self, Integer, expr, index};
use ocl::error::ErrorKind;
use ocl::flags::MemFlags;

use crate::common::assert_err;
use crate::support::*;

/// Mostly indices below `limit`. The others are just beyond it, or anything.
pub fn wild_indices<I: Sample>(rng: &mut Rng, len: usize, limit: usize) -> Vec<I> {
    let limit = limit as u64;
    let one = |any| match rng.u8(..16) {
        0 | 1 => any,
        2 => I::with_bits(limit),
        3 => I::with_bits(1 << 32 | rng.u64(..limit)),
        _ => I::with_bits(rng.u64(..limit)),
    };
    wild(&mut Rng::with_seed(limit), len).into_iter().map(one).collect()
}

fn place<I: Sample>(index: I, len: usize) -> Option<usize> {
    index.to_usize().filter(|&place| place < len)
}

pub fn check_gather<T: Sample, I: Sample + Integer>(values: &[T], indices: &[I]) {
    let pick = |&index| place(index, values.len()).map_or(T::one(), |place| values[place]);
    let picked = algo::gather_or(&upload(values), &upload(indices), T::one()).unwrap();
    assert_bits("gather", &picked, &Vec::from_iter(indices.iter().map(pick)));
}

pub fn check_scatter<T: Sample, I: Sample + Integer>(values: &[T], indices: &[I], before: &[T]) {
    let out = upload(before);
    algo::scatter_in_range(&upload(values), &upload(indices), &out).unwrap();
    let mut allowed = vec![Vec::new(); before.len()];
    for (value, &index) in values.iter().zip(indices) {
        place(index, before.len()).inspect(|&place| allowed[place].push(value.bits()));
    }
    for (place, got) in out.to_vec().unwrap().into_iter().enumerate() {
        let is_untouched = allowed[place].is_empty() && got.bits() == before[place].bits();
        assert!(is_untouched || allowed[place].contains(&got.bits()), "{got:?} at {place}");
    }
}

fn added<T: Sample, I: Sample>(values: &[T], indices: &[I], mut sums: Vec<T>) -> Vec<T> {
    for (&value, &index) in values.iter().zip(indices) {
        place(index, sums.len()).inspect(|&place| sums[place] = sums[place].plus(value));
    }
    sums
}

pub fn check_scatter_add<T: Sample, I: Sample + Integer>(
    values: &[T],
    indices: &[I],
    before: &[T],
) {
    let out = upload(before);
    algo::scatter_add_in_range(&upload(values), &upload(indices), &out).unwrap();
    assert_values("scatter_add", &out.to_vec().unwrap(), &added(values, indices, before.to_vec()));
}

pub fn check_histogram<I: Sample + Integer>(bins: &[I], len: usize) {
    let expected = added(&vec![1; bins.len()], bins, vec![0; len]);
    assert_bits("histogram", &algo::histogram_in_range(&upload(bins), len).unwrap(), &expected);
}

/// Each number of indices, with a length for them to index.
fn sizes(rng: &mut Rng) -> Vec<(usize, usize)> {
    let limits = [1, 2, 100, 256, 2048, 2049, 4096, 4097, 70_001];
    lengths(rng).into_iter().zip(limits.into_iter().cycle()).chain([(20_000, 1)]).collect()
}

#[test]
fn gathers_and_scatters_of_any_bits_by_any_indices() {
    fn check<T: Sample, I: Sample + Integer>() {
        let rng = &mut Rng::with_seed(20);
        for (len, limit) in sizes(rng) {
            let (table, indices) = (wild::<T>(rng, limit), wild_indices::<I>(rng, len, limit));
            check_gather(&table, &indices);
            check_scatter(&wild(rng, len), &indices, &table);
        }
    }
    check::<f32, i32>();
    check::<i8, u64>();
    if is_exhaustive() {
        check::<i64, i8>();
        check::<u16, u32>();
        check::<usize, i64>();
    }
}

#[test]
fn additions_by_any_indices() {
    fn check<T: Sample>() {
        let rng = &mut Rng::with_seed(21);
        for (len, limit) in sizes(rng) {
            let indices = wild_indices::<i32>(rng, len, limit);
            check_scatter_add(&summable::<T>(rng, len), &indices, &summable(rng, limit));
        }
    }
    for_types!(check: f32, i64; f64, u32, i32);
}

#[test]
fn additions_of_infinities_and_nan() {
    let terms = [f32::NAN, 1.0, f32::INFINITY, 1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    for len in [4, 5000] {
        check_scatter_add(&terms, &[0, 0, 1, 1, 2, 2, -1], &vec![2.0; len]);
    }
}

#[test]
fn histograms_of_any_numbers() {
    fn check<I: Sample + Integer>() {
        let rng = &mut Rng::with_seed(22);
        for (len, limit) in sizes(rng) {
            check_histogram(&wild_indices::<I>(rng, len, limit), limit);
        }
    }
    for_types!(check: i32; u8, i16, u32, i64);
}

#[test]
fn long_histograms_with_one_frequent_bin() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    let mut rng = Rng::with_seed(23);
    let one = |_| if rng.bool() { 7 } else { rng.i32(0..500_000) };
    let bins = Vec::from_iter((0..1_200_003).map(one));
    for len in [10, 100_000, 500_000] {
        check_histogram(&bins, len);
    }
}

#[test]
fn an_index_out_of_range_fails_what_it_was_for() -> ocl::Result<()> {
    let (table, other) = (upload(&[10, 20, 30]), upload(&[1, 2]));
    for (len, position, bad) in [(1, 0, 3), (5000, 4999, -1), (5000, 1030, i32::MAX)] {
        let mut host = vec![2; len];
        host[position] = bad;
        let at = upload(&host);
        let words = format!("index {bad} at position {position} is out of range for 3 elements");
        let (picked, line) = (algo::gather(&table, &at)?, line!());
        assert_eq!(other.to_vec()?, [1, 2]);
        assert_err(picked.to_vec(), &["algo::gather: ", &words, &format!("{}:{line}", file!())]);
        assert_err(algo::max(&picked), &["algo::gather: ", &words]);
        assert_eq!(picked.to_vec().unwrap_err().kind(), ErrorKind::KernelFailed);
        assert_err(algo::histogram(&at, 3)?.to_vec(), &["algo::histogram: ", &words]);

        let (set, added) = (zeros::<i32>(3), zeros::<f32>(3));
        algo::scatter(1, &at, &set)?;
        algo::scatter_add(1.0, &at, &added)?;
        // Changing some elements doesn't make up for the others.
        algo::scatter(1, &other, &set)?;
        algo::scatter_add(1.0, &other, &added)?;
        assert_err(set.to_vec(), &["algo::scatter: ", &words]);
        assert_err(added.to_vec(), &["algo::scatter_add: ", &words]);
        expr(5).eval_into(&set)?;
        assert_eq!(set.to_vec()?, [5; 3]);
    }
    Ok(())
}

#[test]
fn a_wide_index_is_not_cut_short() -> ocl::Result<()> {
    thorough!();
    for bad in [1 << 32, u64::MAX] {
        let words = format!("index {bad} at position 0");
        assert_err(algo::gather(&upload(&[1u8]), &upload(&[bad]))?.to_vec(), &[&words]);
        assert_err(algo::histogram(&upload(&[bad]), 9000)?.to_vec(), &[&words]);
    }
    Ok(())
}

#[test]
fn inputs_may_be_expressions() {
    thorough!();
    let (x, at) = (upload(&[1.5f32, -2.0, 4.0]), upload(&[2, 0, 1, 2]));
    assert_bits("gather", &algo::gather_or(&x * &x, &at - 1, 0.0).unwrap(), &[4.0, 0.0, 2.25, 4.0]);
    let out = zeros::<f32>(3);
    algo::scatter_add(index::<u32>().cast::<f32>(), &at / 2, &out).unwrap();
    assert_bits("scatter_add", &out, &[3.0, 3.0, 0.0]);
    assert_bits(
        "histogram",
        &algo::histogram_in_range(expr(&x).cast::<i32>(), 2).unwrap(),
        &[0, 1],
    );
}

#[test]
fn bad_input() {
    let (three, four) = (zeros::<u32>(3), zeros::<u32>(4));
    assert_err(algo::scatter(&three, &four, &zeros(9)), &["algo::scatter", "3", "4"]);
    assert_err(algo::scatter(&three, &zeros::<u32>(3), &three), &["overlaps"]);
    assert_err(algo::scatter_add(1, &three, &three), &["algo::scatter_add", "overlaps"]);
    assert_err(algo::gather(&three, index::<u32>()), &["algo::gather", "to set its length"]);
    assert_err(algo::histogram(&three, 0), &["algo::histogram", "at least one bin"]);
    assert!(algo::histogram(&three, usize::MAX).is_err());

    let builder = Buffer::<u32>::builder().queue(queue().clone()).len(4);
    let write_only = builder.flags(MemFlags::WRITE_ONLY).build().unwrap();
    assert_err(algo::scatter_add(1, &three, &write_only), &["must read is WRITE_ONLY"]);
    let foreign = Buffer::from_slice(&own_context(), &[1u32]).unwrap();
    assert_err(algo::gather(&three, &foreign), &["different contexts"]);
}
