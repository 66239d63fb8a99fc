//! Every operation at a size that users bring. Some drivers go wrong only there: llvmpipe ends a
//! work-item's loops after 65,535 turns, those of built-in functions included.

use fastrand::Rng;
use ndarray::{Array2, Axis};
use ocl::algo::{self, expr};
use ocl::array::{Array, Slice, concatenate};

use crate::support::*;
use crate::views::*;
use crate::{axes, indices, keys, matmul, random, segments};

const LEN: usize = 3_000_017;

/// Starts each test.
macro_rules! start {
    () => {{
        thorough!();
        need!(!is_simulated(), "a device that runs at full speed");
        &mut Rng::with_seed(50)
    }};
}

#[test]
fn sums_scans_and_compaction() -> ocl::Result<()> {
    let rng = start!();
    let (floats, longs) = (summable::<f32>(rng, LEN), summable::<i64>(rng, LEN));
    let x = upload(&floats);
    assert_eq!(algo::sum(&x)?, floats.iter().sum::<f32>());
    assert_eq!(algo::sum(&upload(&longs))?, longs.iter().sum::<i64>());
    assert_eq!(algo::dot(&x, 2.0)?, 2.0 * floats.iter().sum::<f32>());
    assert_eq!(algo::max(algo::index::<f32>() + &x * 0.0)?, (LEN - 1) as f32);
    check_scans(&floats);
    check_scans(&wild::<u8>(rng, LEN));
    check_compact(&floats, 0.0);
    Ok(())
}

#[test]
fn sorts_and_searches() -> ocl::Result<()> {
    let rng = start!();
    let (len, values) = (LEN / 3, wild::<f32>(rng, LEN / 3));
    check_sort_by_key(&values, &Vec::from_iter(0..len as u32));
    keys::check_argsort(&values);
    let mut distinct = sorted(&values);
    keys::check_search(&distinct, &values);
    distinct.dedup_by(|a, b| by_value(a, b).is_eq());
    assert_bits("unique", &algo::unique(&upload(&values))?, &distinct);
    Ok(())
}

#[test]
fn indices_and_segments() {
    let rng = start!();
    let values = summable::<f32>(rng, LEN);
    for len in [10, 200_000] {
        let (table, at) = (summable(rng, len), indices::wild_indices::<i32>(rng, LEN, len));
        indices::check_gather(&table, &at);
        indices::check_scatter(&values, &at, &table);
        indices::check_scatter_add(&values, &at, &table);
        indices::check_histogram(&at, len);
    }
    for longest in [600, LEN] {
        let offsets = segments::offsets(rng, LEN, longest);
        let keys = segments::keys::<f32>(rng, &offsets);
        segments::check_by_key(&keys, &values, |k, v| algo::sum_by_key(k, v), f32::plus);
        segments::check_by_key(&keys, &values, |k, v| algo::min_by_key(k, v), f32::least);
        segments::check_by_key(&keys, &values, |k, v| algo::max_by_key(k, v), f32::greatest);
        segments::check_clamped(&summable::<i64>(rng, LEN), &offsets);
    }
}

#[test]
fn doubles() -> ocl::Result<()> {
    let rng = start!();
    need!(has_doubles(), "doubles");
    let values = summable::<f64>(rng, LEN);
    assert_eq!(algo::sum(&upload(&values))?, values.iter().sum::<f64>());
    check_scans(&values);
    let at = indices::wild_indices::<i32>(rng, LEN, 1000);
    indices::check_scatter_add(&values, &at, &[0.0; 1000]);
    keys::check_argsort(&wild::<f64>(rng, LEN / 10));
    matmul::check_product::<f64>(rng, &[], [300, 300, 300]);
    Ok(())
}

#[test]
fn along_axes() {
    let rng = start!();
    // Contiguous arrays share their programs, so that only the view takes time to compile.
    for shape in [[1024, 1031], [300_000, 3], [2, 500_000]] {
        let (a, x) = contiguous::<f32>(rng, &shape, summable);
        for axis in [0, 1] {
            assert_array("sum_axis", a.sum_axis(axis), &x.sum_axis(Axis(axis)));
            let first_least = x.map_axis(Axis(axis), |line| axes::best(line, f32::lt));
            assert_array("argmin_axis", a.argmin_axis(axis), &first_least);
            assert_array("cumsum_axis", a.cumsum_axis(axis), &axes::cumsum(x.clone(), axis));
        }
    }
    axes::check_sum::<f32>(rng, &[90, 100, 50, 2], None);
    axes::check_choice::<f32>(rng, &[90, 100, 50, 2], None, 0);
}

#[test]
fn views_and_new_arrays() -> ocl::Result<()> {
    let rng = start!();
    let (a, x) = contiguous::<i32>(rng, &[1500, 700, 3], wild);
    assert_array("a transpose", a.t().to_array(), &x.t().to_owned());
    let backwards = a.slice_axis(2, Slice::from(..).step_by(-2))?;
    let host = x.slice_axis(Axis(2), ndarray::Slice::from(..).step_by(-2));
    let joined = ndarray::concatenate(Axis(2), &[x.view(), host]).unwrap();
    assert_array("concatenate", concatenate(2, &[&a, &backwards]), &joined);

    let counted = Vec::from_iter((0..LEN).map(|k| k as f32));
    assert!(Array::arange(queue(), 0.0, LEN as f32, 1.0)?.to_vec()? == counted);
    assert!(Array::linspace(queue(), 0.0, counted[LEN - 1], LEN)?.to_vec()? == counted);
    assert_bits("uniform", &algo::uniform(queue(), LEN, 3)?, &random::words(3, LEN));
    random::check_box_muller::<f32>(LEN + 1, f32::EPSILON.into());
    Ok(())
}

#[test]
fn matrix_products() {
    let rng = start!();
    matmul::check_product::<f32>(rng, &[], [512, 512, 512]);
    matmul::check_product::<f32>(rng, &[], [12, 300_000, 9]);
    matmul::check_product::<f32>(rng, &[500], [16, 16, 16]);
}

/// A remainder is a loop, with a turn for each power of two between its operands.
#[test]
fn an_expression_with_loops_of_its_own() -> ocl::Result<()> {
    let rng = start!();
    let host = Vec::from_iter((0..1 << 20).map(|_| rng.u32(..1 << 22) as f32 / 2.0));
    let (x, rests) = (upload(&host), Vec::from_iter(host.iter().map(|x| x % 1.0)));
    let (rest, sum) = (&x % 1.0, rests.iter().sum::<f32>());
    assert_eq!(algo::sum(&rest)?, sum);
    assert_bits("a scan", &algo::inclusive_scan(&rest)?, &running_sums(&rests));
    assert_eq!(algo::sum_segments(&rest, &upload(&[0, 1 << 20]))?.to_vec()?, [sum]);
    let halves = algo::compact(&rest, expr(&rest).gt(0.0))?.unwrap();
    assert_bits("compact", &halves, &vec![0.5; (2.0 * sum) as usize]);
    let out = zeros::<f32>(2);
    algo::scatter_add(&rest, (&rest * 2.0).cast::<u32>(), &out)?;
    assert_eq!(out.to_vec()?, [0.0, sum]);

    let a = Array::from_buffer(&x, [1024, 1024])?;
    let mut square = Array2::from_shape_vec([1024, 1024], rests).unwrap().into_dyn();
    assert_array("a transpose", (&a.t() % 1.0).to_array(), &square.t().to_owned());
    assert_array("sum_axis", (&a % 1.0).sum_axis(0), &square.sum_axis(Axis(0)));
    square.accumulate_axis_inplace(Axis(0), |before, sum| *sum += before);
    assert_array("cumsum_axis", (&a % 1.0).cumsum_axis(0), &square);
    Ok(())
}

#[test]
fn all_pairs() -> ocl::Result<()> {
    let rng = start!();
    let (a, x) = contiguous::<i32>(rng, &[2500, 3], summable);
    let gaps = expr(a.insert_axis(1)?) - a.insert_axis(0)?;
    let (sums, count) = (x.sum_axis(Axis(0)), 2500);
    let expected = 2 * count * (&x * &x).sum() - 2 * (&sums * &sums).sum();
    assert_eq!((&gaps * &gaps).sum()?.to_scalar()?, expected);
    assert_array("the pull on each", gaps.sum_axis(1), &(&x * count - &sums));
    Ok(())
}
