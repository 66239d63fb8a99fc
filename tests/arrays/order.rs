//! Sorts along an axis, the greatest few, quantiles and random orders.

use std::cmp::Ordering;
use std::collections::HashMap;

use fastrand::Rng;
use half::f16;
use ndarray::{ArrayD, Axis};
use ocl::Result;
use ocl::array::{Array, Number};

use crate::support::*;

/// NaN is the greatest.
pub fn compare<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}

/// Many are equal, and some are special.
pub fn awkward(rng: &mut Rng) -> f32 {
    let special = [f32::NAN, -f32::NAN, 0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY];
    match rng.u8(..) {
        0..6 => special[rng.usize(..6)],
        6..128 => rng.i8(-9..9) as f32,
        _ => 200.0 * rng.f32() - 100.0,
    }
}

/// So that the zeros differ, and a NaN equals itself.
pub fn exactly<T: Number>(values: impl IntoIterator<Item = T>) -> Vec<(Option<i128>, u64)> {
    values.into_iter().map(|x| (x.to_i128(), x.to_f64().unwrap().to_bits())).collect()
}

/// The first `k` of each sorted line, and their places.
fn expected<T: Number>(
    host: &ArrayD<T>,
    axis: usize,
    k: usize,
    descends: bool,
) -> (ArrayD<T>, ArrayD<u32>) {
    let mut shape = host.raw_dim();
    shape[axis] = k;
    let (mut values, mut places) = (ArrayD::default(shape.clone()), ArrayD::default(shape));
    let outs = values.lanes_mut(Axis(axis)).into_iter().zip(places.lanes_mut(Axis(axis)));
    for (line, (mut values, mut places)) in host.lanes(Axis(axis)).into_iter().zip(outs) {
        let mut pairs = Vec::from_iter(line.iter().copied().zip(0..));
        pairs.sort_by(|a, b| if descends { compare(&b.0, &a.0) } else { compare(&a.0, &b.0) });
        (0..k).for_each(|at| (values[at], places[at]) = pairs[at]);
    }
    (values, places)
}

#[track_caller]
fn check<T: Number>(what: &str, got: (Array<T>, Array<u32>), expected: (ArrayD<T>, ArrayD<u32>)) {
    assert_same(what, &got.1, &expected.1);
    assert!(got.0.shape() == expected.0.shape() && got.0.is_standard_layout(), "{what}");
    assert!(exactly(got.0.to_vec().unwrap()) == exactly(expected.0), "{what}");
}

fn check_sort<T: Number>(host: &ArrayD<T>, axis: usize, descends: bool) -> Result<()> {
    let (x, what) = (upload(host), format!("axis {axis} of {:?}, {descends}", host.shape()));
    let got = match descends {
        true => (x.sort_descending_axis(axis)?, x.argsort_descending_axis(axis)?),
        false => (x.sort_axis(axis)?, x.argsort_axis(axis)?),
    };
    check(&what, got, expected(host, axis, host.shape()[axis], descends));
    assert!(exactly(x.to_vec()?) == exactly(host.iter().copied()), "{what} has changed");
    Ok(())
}

fn check_top<T: Number>(host: &ArrayD<T>, axis: usize, k: usize) -> Result<()> {
    let what = format!("{k} along axis {axis} of {:?}", host.shape());
    check(&what, upload(host).top_k(k, axis)?, expected(host, axis, k, true));
    Ok(())
}

#[test]
fn quick_rows_of_each_length_are_sorted() -> Result<()> {
    let rng = &mut Rng::with_seed(1);
    [7, 50, 131]
        .into_iter()
        .try_for_each(|len| check_sort(&random(rng, &[3, len], awkward), 1, false))?;
    // Without NaN and -0.0, equal elements can't be told apart, and a GPU keeps no places.
    check_sort(&random(rng, &[3, 131], |rng| rng.i8(-50..50) as f32), 1, false)
}

#[test]
fn quick_the_greatest_few_are_found() -> Result<()> {
    check_top(&random(&mut Rng::with_seed(2), &[2, 700], awkward), 1, 10)
}

#[test]
fn any_axis_and_length_in_both_directions() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(3);
    for len in [1, 2, 16, 17, 64, 65, 256, 257, 3276, 3277, 8192, 8193] {
        check_sort(&random(rng, &[19, len], awkward), 1, false)?;
        check_sort(&random(rng, &[19, len], |rng| rng.f32() - 0.5), 1, len % 2 == 1)?;
    }
    check_sort(&random(rng, &[5000, 3], awkward), 1, false)?;
    check_sort(&random(rng, &[5, 300, 7], awkward), 1, true)?;
    check_sort(&random(rng, &[3, 70_001], awkward), 1, false)?;
    check_sort(&random(rng, &[100_003], awkward), 0, false)
}

#[test]
fn the_greatest_of_any_line() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(4);
    for (len, k) in [(300, 1), (300, 64), (300, 65), (8192, 10), (8193, 64), (70_001, 200), (9, 9)]
    {
        check_top(&random(rng, &[3, len], awkward), 1, k)?;
        check_top(&random(rng, &[3, len], |rng| rng.f32()), 1, k)?;
    }
    // Each element beats the last; all are equal, and have the least key; a few items have all the best.
    let lines: [fn(usize) -> u32; 3] =
        [|at| at as u32, |_| 0, |at| (at % 256 * 9000 + at / 256) as u32];
    for line in lines {
        check_top(&ArrayD::from_shape_fn(&[2, 8192][..], |at| line(at[1])), 1, 64)?;
    }
    check_top(&random(rng, &[1_100_000], |rng| rng.f32()), 0, 64)?;
    check_top(&random(rng, &[400, 3], awkward), 0, 5)
}

#[test]
fn every_type_has_its_order() -> Result<()> {
    thorough!();
    fn both<T: Number>(one: fn(&mut Rng) -> T) -> Result<()> {
        let rng = &mut Rng::with_seed(5);
        check_sort(&random(rng, &[5, 200], one), 1, false)?;
        if is_exhaustive() {
            check_sort(&random(rng, &[5, 40], one), 1, false)?;
            check_top(&random(rng, &[2, 900], one), 1, 7)?;
        }
        Ok(())
    }
    both(|rng| rng.i8(..))?;
    both(|rng| rng.u8(..))?;
    both(|rng| rng.i16(..))?;
    both(|rng| f16::from_f32(awkward(rng)))?;
    both(|rng| rng.i32(..))?;
    both(|rng| rng.u32(..))?;
    both(|rng| rng.i64(..))?;
    both(|rng| rng.u64(..))?;
    if has_doubles() { both(|rng| f64::from(awkward(rng))) } else { Ok(()) }
}

#[test]
fn views_expressions_empty_arrays_and_mistakes() -> Result<()> {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let x = Array::from_slice(queue(), &[9, 9, 3, 1, 2, 8], [3, 2])?;
    assert_eq!(x.slice_axis(0, 1..)?.sort_axis(-1)?.to_vec()?, [1, 3, 2, 8]);
    assert_eq!((-x.t()).top_k(1, 1)?.1.to_vec()?, [2, 1]);
    for shape in [[0, 3], [3, 0]] {
        let none = ArrayD::<f32>::zeros(&shape[..]);
        check_sort(&none, 1, false).and(check_sort(&none, 1, true))?;
        check_top(&none, 1, shape[1].min(2))?;
    }
    assert_eq!(x.top_k(0, 0)?.1.shape(), [0, 2]);
    assert_err(x.top_k(3, -1), &["Array::top_k", "[3, 2] has fewer than 3"]);
    assert_err(x.argsort_axis(2), &["Array::argsort_axis", "no axis 2"]);
    assert_fails(&(&x / 0).sort_axis(1)?, &["Array::sort_axis", "zero"]);
    Ok(())
}

#[test]
fn quantiles_lie_between_sorted_elements() -> Result<()> {
    let host = random(&mut Rng::with_seed(6), &[6, 5, 2], |rng| 9.0 * rng.f32());
    let of = |mut line: Vec<f32>, q: f64| {
        line.sort_by(compare);
        let place = q * (line.len() - 1) as f64;
        let [low, high] = [place.floor(), place.ceil()].map(|at| f64::from(line[at as usize]));
        low + (high - low) * place.fract()
    };
    let x = upload(&host);
    for q in [0.0, 0.13, 0.5, 0.95, 1.0] {
        let expected = host.map_axis(Axis(0), |line| of(line.to_vec(), q));
        assert_close(&q.to_string(), &x.quantile_axis(0, q)?, &expected, 1e-6);
    }
    thorough!();
    let slices = host.axis_iter(Axis(1)).map(|slice| of(slice.iter().copied().collect(), 0.5));
    assert_close(
        "two",
        &x.median_axis([0, -1])?,
        &ndarray::Array::from_iter(slices).into_dyn(),
        1e-6,
    );

    let (inf, nan) = (f32::INFINITY, f32::NAN);
    for (values, median) in [
        (&[1.0, inf, 2.0][..], 2.0),
        (&[1.0, inf], inf),
        (&[-inf, -inf], -inf),
        (&[-inf, inf], nan),
        (&[f32::MIN, f32::MAX], 0.0),
        (&[1.0, -nan, 2.0], nan),
        (&[], nan),
    ] {
        let got = line(values).median()?.to_scalar()?;
        assert!(compare(&got, &median).is_eq(), "{values:?} gave {got}");
    }
    assert_eq!(line(&[f16::MAX, f16::MAX]).quantile(0.3)?.to_scalar()?, f16::MAX);
    assert_err(x.quantile(f64::NAN), &["Array::quantile", "`q` is NaN"]);
    assert_err(x.quantile_axis(0, 50.0), &["Array::quantile_axis", "from 0 to 1"]);
    Ok(())
}

#[test]
fn quick_long_lines_have_exact_medians() -> Result<()> {
    let rng = &mut Rng::with_seed(7);
    // Spread out, with ties, near each other, in two heaps, all equal, and with NaN.
    let kinds: [fn(&mut Rng, usize) -> f32; 6] = [
        |rng, _| (rng.f32() - 0.7) * 1e6,
        |rng, _| rng.i8(-2..9) as f32,
        |rng, at| {
            if at == 0 { f32::NEG_INFINITY } else { f32::from_bits(0x4000_0000 + rng.u32(..700)) }
        },
        |rng, at| (at % 2 * 1000) as f32 + rng.f32(),
        |_, _| -3.0,
        |rng, at| if at == 77 { -f32::NAN } else { rng.f32() },
    ];
    for len in [200, 201] {
        let host = ArrayD::from_shape_fn(&[kinds.len(), len][..], |at| kinds[at[0]](rng, at[1]));
        let (got, sorted) =
            (upload(&host).median_axis(1)?.to_vec()?, expected(&host, 1, len, false).0);
        for (got, line) in got.iter().zip(sorted.outer_iter()) {
            let (low, high) = (line[(len - 1) / 2], line[len / 2]);
            let median = if line[len - 1].is_nan() { f32::NAN } else { high - (high - low) * 0.5 };
            assert!(compare(got, &median).is_eq(), "{got} is not between {low} and {high}");
        }
    }
    Ok(())
}

#[test]
fn permutations_favour_no_order() -> Result<()> {
    thorough!();
    let mut counts = HashMap::<_, f64>::new();
    for seed in 0..600 {
        *counts.entry(Array::permutation(queue(), 3, seed)?.to_vec()?).or_default() += 1.0;
    }
    // Chance exceeds this once in a thousand times.
    let chi_squared = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum::<f64>();
    assert!(counts.len() == 6 && chi_squared < 20.5, "{counts:?}");

    // The same on every device, since the host can compute it.
    let key = |&at: &u32| {
        let words = ocl::lang::random::bits(7 ^ 0x9e37_79b9_7f4a_7c15, u64::from(at / 2));
        [words[at as usize % 2 * 2 + 1], words[at as usize % 2 * 2]]
    };
    let order_of = |len| {
        let mut order = Vec::from_iter(0..len);
        order.sort_by_cached_key(key);
        order
    };
    let order = order_of(1000);
    assert_eq!(Array::permutation(queue(), 1000, 7)?.to_vec()?, order);
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let long = order_of(300_000);
    assert!(long.windows(2).any(|two| key(&two[0])[0] == key(&two[1])[0] && two[0] > two[1]));
    assert!(Array::permutation(queue(), long.len(), 7)?.to_vec()? == long, "ties of high halves");
    let rows = Array::from_slice(queue(), &Vec::from_iter(0..2000u32), [1000, 2])?;
    let shuffled = Vec::from_iter(order.iter().flat_map(|row| [2 * row, 2 * row + 1]));
    assert_eq!(rows.shuffle_axis(0, 7)?.to_vec()?, shuffled);
    assert_eq!(rows.slice_axis(0, ..0)?.shuffle_axis(0, 7)?.shape(), [0, 2]);
    Ok(())
}
