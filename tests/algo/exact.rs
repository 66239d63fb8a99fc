//! Sums of integers are exact or fail, and their `wrapping_` forms wrap.

use fastrand::Rng;
use ocl::algo::{self, Integer, expr};
use ocl::array::Array;
use ocl::error::ErrorKind;

use crate::common::assert_err;
use crate::support::*;

fn exactly<T: Sample>(values: &[T]) -> Vec<i128> {
    values.iter().map(|value| value.to_i128().unwrap()).collect()
}

fn running(terms: &[i128]) -> Vec<i128> {
    let add = |sum: &mut i128, term: &i128| Some(*sum + term).inspect(|next| *sum = *next);
    terms.iter().scan(0, add).collect()
}

#[track_caller]
fn assert_exact<S: Sample>(what: &str, got: ocl::Result<Vec<S>>, exact: &[i128]) {
    match Option::<Vec<S>>::from_iter(exact.iter().map(|&sum| S::from_i128(sum))) {
        Some(expected) => assert_values(what, &got.unwrap(), &expected),
        None => assert_eq!(got.map(drop).unwrap_err().kind(), ErrorKind::KernelFailed, "{what}"),
    }
}

#[track_caller]
fn assert_wrapped<T: Sample>(what: &str, got: ocl::Result<Vec<T>>, exact: &[i128]) {
    let expected = Vec::from_iter(exact.iter().map(|&sum| T::with_bits(sum as u64)));
    assert_values(what, &got.unwrap(), &expected);
}

/// Any bits; terms whose sum is each of the type's limits, or just beyond it; and for a signed type,
/// terms whose sum fits though the running sums don't.
fn inputs<T: Sample>(rng: &mut Rng, len: usize) -> Vec<Vec<T>> {
    let extremes = exactly(T::EXTREMES);
    let (least, most) = (*extremes.iter().min().unwrap(), *extremes.iter().max().unwrap());
    let mut all =
        vec![(0..len).map(|k| if k < len / 2 { most } else { -most.min(-least) }).collect()];
    for sum in [most, most + 1, least, least - 1] {
        let mut terms = vec![sum / len as i128; len];
        terms[len - 1] += sum % len as i128;
        all.push(terms);
    }
    let typed = |terms: Vec<i128>| Option::from_iter(terms.into_iter().map(T::from_i128));
    all.into_iter().filter_map(typed).chain([wild(rng, len)]).collect()
}

fn for_inputs<T: Sample>(check: impl Fn(&[T], &[i128]) -> ocl::Result<()>) {
    let rng = &mut Rng::with_seed(40);
    for len in if is_simulated() { [2, 4100, 6] } else { [2, 4100, 70_000] } {
        inputs(rng, len).iter().for_each(|values| check(values, &exactly(values)).unwrap());
    }
}

#[test]
fn sums_and_scans() {
    fn check<T: Sample + Integer>() {
        for_inputs::<T>(|values, terms| {
            let (x, sums) = (upload(values), running(terms));
            let (sum, before) = (&sums[sums.len() - 1..], [&[0], &sums[..sums.len() - 1]].concat());
            assert_exact("sum", algo::sum(&x).map(|sum| vec![sum]), sum);
            assert_exact("inclusive_scan", algo::inclusive_scan(&x)?.to_vec(), &sums);
            assert_exact("exclusive_scan", algo::exclusive_scan(&x)?.to_vec(), &before);
            assert_wrapped("sum", algo::wrapping_sum(&x).map(|sum| vec![sum]), sum);
            assert_wrapped("scan", algo::wrapping_exclusive_scan(&x)?.to_vec(), &before);
            Ok(())
        });
    }
    for_types!(check: i32, u64, i8; u32, i64, u16);
}

#[test]
fn along_an_axis() {
    thorough!();
    fn check<T: Sample + Integer>() {
        for_inputs::<T>(|values, terms| {
            let (len, sums) = (values.len(), running(terms));
            let rows = Array::from_slice(queue(), &values.repeat(3), [3, len])?;
            let (columns, all) = (rows.t().to_array()?, [sums[len - 1]; 3]);
            assert_exact("rows", rows.sum_axis(1)?.to_vec(), &all);
            assert_exact("columns", columns.sum_axis(0)?.to_vec(), &all);
            assert_exact("a view", columns.slice_axis(1, 1..)?.sum()?.to_vec(), &[2 * all[0]]);
            assert_exact("cumsum", columns.cumsum_axis(0)?.t().to_vec(), &sums.repeat(3));
            assert_wrapped("columns", columns.wrapping_sum_axis(0)?.to_vec(), &all);
            assert_wrapped("cumsum", rows.wrapping_cumsum_axis(1)?.to_vec(), &sums.repeat(3));
            Ok(())
        });
    }
    for_types!(check: i32, u64; u8, u32, i64, i16);
}

#[test]
fn by_segment_and_by_key() {
    thorough!();
    fn check<T: Sample + Integer>() {
        for_inputs::<T>(|values, terms| {
            let (len, sums) = (values.len() as u32, [terms.iter().sum(); 2]);
            let (x, offsets) = (upload(&values.repeat(2)), upload(&[0, len, 2 * len]));
            let keys = upload(&Vec::from_iter((0..2 * len).map(|k| k / len)));
            assert_exact("sum_segments", algo::sum_segments(&x, &offsets)?.to_vec(), &sums);
            assert_exact("sum_by_key", algo::sum_by_key(&keys, &x)?.1.to_vec(), &sums);
            assert_wrapped("segments", algo::wrapping_sum_segments(&x, &offsets)?.to_vec(), &sums);
            assert_wrapped("by key", algo::wrapping_sum_by_key(&keys, &x)?.1.to_vec(), &sums);
            Ok(())
        });
    }
    for_types!(check: i32, u64; u8, u32, i64, i16);
}

#[test]
fn scattered() {
    fn check<T: Sample + Integer>() {
        for_inputs::<T>(|values, terms| {
            // The first term is the element that the others are added to.
            for len in [1, 5000] {
                let (rest, sum) = (upload(&values[1..]), [terms.iter().sum()]);
                let [exact, wrapped] = [(); 2].map(|()| upload(&vec![values[0]; len]));
                algo::scatter_add(&rest, 0, &exact)?;
                algo::wrapping_scatter_add(&rest, 0, &wrapped)?;
                assert_wrapped("scatter_add", Ok(wrapped.to_vec()?[..1].to_vec()), &sum);
                let got = exact.to_vec().map(|all| all[..1].to_vec());
                let has_one_sign = terms.iter().all(|&x| x >= 0) || terms.iter().all(|&x| x <= 0);
                if has_one_sign || got.is_ok() {
                    assert_exact("scatter_add", got, &sum);
                }
            }
            Ok(())
        });
    }
    for_types!(check: i32, u64, i8; u32, i64, u16);
}

#[test]
fn an_image_and_a_mask_have_wide_sums() -> ocl::Result<()> {
    let image = Array::full(queue(), [100, 100], 200u8)?;
    assert_eq!(image.sum()?.to_scalar()?, 2_000_000u64);
    assert_eq!(image.sum_axis(0)?.to_vec()?, [20_000; 100]);
    assert_eq!(image.cumsum()?.to_vec()?[9999], 2_000_000);
    assert_eq!(algo::sum(expr(&image).gt(9))?, 10_000u64);
    Ok(())
}

#[test]
fn dot_products() -> ocl::Result<()> {
    let large = upload(&[65_536i32, 1]);
    assert_err(algo::dot(&large, &large), &["algo::dot"]);
    assert_eq!(algo::dot(&large, &upload(&[-32_768, 5]))?, i32::MIN + 5);
    Ok(())
}

#[test]
fn dot_products_of_other_widths() -> ocl::Result<()> {
    thorough!();
    let large = upload(&[65_536i32, 1]);
    assert_eq!(algo::wrapping_dot(&large, &large)?, 1);
    let (narrow, wide) = (upload(&[u16::MAX; 3]), upload(&[i64::MIN; 4]));
    assert_eq!(algo::dot(&narrow, &narrow)?, 3 * 65_535 * 65_535);
    assert_err(algo::dot(&wide, &wide), &["algo::dot"]);
    Ok(())
}

#[test]
fn a_failure_has_the_sum_and_the_type() -> ocl::Result<()> {
    let x = upload(&vec![-5000; 1 << 20]);
    assert_err(
        algo::sum(&x),
        &["algo::sum: ", "the sum -5242880000 doesn't fit in `i32`", "wrapping_"],
    );
    let scan = algo::inclusive_scan(&upload(&[1, i32::MAX]))?;
    assert_err(scan.to_vec(), &["the running sum at position 1 doesn't fit in `i32`"]);
    Ok(())
}

#[test]
fn a_wrapping_form_is_advised_only_where_there_is_one() -> ocl::Result<()> {
    thorough!();
    let (terms, at, ends) = (upload(&[u32::MAX; 2]), upload(&[0u32; 2]), upload(&[0u32, 2]));
    let (strict, tolerant) = (zeros::<u32>(1), zeros::<u32>(1));
    algo::scatter_add(&terms, &at, &strict)?;
    algo::scatter_add_in_range(&terms, &at, &tolerant)?;
    for (sums, has_one) in [
        (strict, true),
        (tolerant, false),
        (algo::sum_segments(&terms, &ends)?, true),
        (algo::sum_segments_clamped(&terms, &ends)?, false),
    ] {
        let text = sums.to_vec().unwrap_err().to_string();
        assert!(text.contains("wider type") && text.contains("wrapping_") == has_one, "{text}");
    }
    Ok(())
}
