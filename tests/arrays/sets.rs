//! Distinct values, searches, and results whose size depends on the data.

use fastrand::Rng;
use half::f16;
use ndarray::{ArrayD, Axis, Dimension};
use ocl::Result;
use ocl::array::{Array, Number};

use crate::order::{awkward, compare, exactly};
use crate::support::*;

fn check_unique<T: Number>(host: &ArrayD<T>) -> Result<()> {
    let mut pairs = Vec::from_iter(host.iter().copied().zip(0u32..));
    pairs.sort_by(|a, b| compare(&a.0, &b.0));
    let runs = Vec::from_iter(pairs.chunk_by(|a, b| a.0 == b.0));
    let mut inverse = vec![0; host.len()];
    for (run, number) in runs.iter().zip(0..) {
        run.iter().for_each(|&(_, at)| inverse[at as usize] = number);
    }

    // An `f16` is moved as an `f32`, and NVIDIA's conversions make all NaNs one.
    let is_kept = |x: &T| size_of::<T>() > 2 || x.partial_cmp(x).is_some();
    let bits = |all: Vec<T>| Vec::from_iter(all.iter().map(|x| is_kept(x).then(|| exactly([*x]))));
    let x = upload(host);
    let (all, counted, inverted) = (x.unique_all()?, x.unique_counts()?, x.unique_inverse()?);
    for values in [x.unique_values()?, all.values, counted.0, inverted.0] {
        assert!(bits(values.to_vec()?) == bits(runs.iter().map(|run| run[0].0).collect()));
    }
    for counts in [all.counts, counted.1] {
        assert_eq!(counts.to_vec()?, Vec::from_iter(runs.iter().map(|run| run.len() as u32)));
    }
    for got in [all.inverse_indices, inverted.1] {
        assert_eq!((got.shape(), &got.to_vec()?), (host.shape(), &inverse));
    }
    assert_eq!(all.indices.to_vec()?, Vec::from_iter(runs.iter().map(|run| run[0].1)));
    Ok(())
}

#[test]
fn distinct_values_their_places_and_counts() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(1);
    check_unique(&random(rng, &[40, 50], awkward))?;
    check_unique(&ArrayD::<f32>::zeros(&[2, 0][..]))?;
    if is_exhaustive() {
        check_unique(&ArrayD::from_elem(&[][..], f32::NAN))?;
        check_unique(&ArrayD::from_elem(&[9][..], 4u8))?;
        check_unique(&random(rng, &[70_001], |rng| f16::from_f32(awkward(rng))))?;
        check_unique(&random(rng, &[3, 30_000], |rng| rng.i64(-99..99) << 40))?;
    }
    Ok(())
}

#[test]
fn searches_keep_the_shape() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(2);
    let (host, mut table) = (random(rng, &[30, 40], awkward), vec![f32::NAN, 0.0]);
    table.extend((0..30).map(|_| awkward(rng)));
    let x = upload(&host);
    assert_same("isin", &x.isin(line(&table))?, &host.mapv(|x| table.contains(&x)));
    table.sort_by(compare);
    let before = |ties| host.mapv(|x| table.partition_point(|y| compare(y, &x) < ties) as u32);
    let (sorted, none) = (line(&table), line::<f32>(&[]));
    assert_same("left", &sorted.searchsorted(&x)?, &before(std::cmp::Ordering::Equal));
    assert_same("right", &sorted.searchsorted_right(&x)?, &before(std::cmp::Ordering::Greater));

    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    assert_eq!(line(&[1.0f32, 3.0]).searchsorted(2.0)?.to_scalar()?, 1);
    assert_same("no table", &none.searchsorted(&x)?, &host.mapv(|_| 0));
    assert_same("no members", &x.isin(&none)?, &host.mapv(|_| false));
    assert!(sorted.searchsorted(&none)?.is_empty() && none.isin(&x)?.is_empty());
    assert_err(x.searchsorted(&x), &["Array::searchsorted", "not just one axis"]);
    assert_fails(&line(&[2.0, 1.0]).searchsorted(&x)?, &["Array::searchsorted", "doesn't ascend"]);
    Ok(())
}

#[test]
fn masks_pick_elements_and_rows() -> Result<()> {
    let rng = &mut Rng::with_seed(3);
    let host = random(rng, &[7, 31, 3], |rng| rng.i32(-2..3));
    let x = upload(&host);
    assert_eq!(
        x.filter(x.gt(0))?.to_vec()?,
        Vec::from_iter(host.iter().copied().filter(|&x| x > 0))
    );
    assert_eq!(x.filter(x.gt(9))?.shape(), [0]);
    assert_err(x.filter(x.t().gt(0)), &["Array::filter", "[7, 31, 3]", "[3, 31, 7]"]);

    thorough!();
    let mask = Vec::from_iter((0..31).map(|_| rng.bool()));
    let kept = Vec::from_iter((0..31).filter(|&at| mask[at]));
    assert_same("compress", &x.compress(line(&mask), -2)?, &host.select(Axis(1), &kept));
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let pixels = host.lanes(Axis(2)).into_iter().filter(|pixel| pixel[0] > 0).flatten().copied();
    let picked = x.filter(x.index_axis(2, 0)?.gt(0))?;
    assert_eq!((picked.shape()[1], picked.to_vec()?), (3, pixels.collect()));
    assert_eq!(x.compress(line(&[false; 7]), 0)?.shape(), [0, 31, 3]);
    assert_err(x.compress(line(&mask), 0), &["Array::compress", "[31] has not one value"]);

    let places = Vec::from_iter(host.indexed_iter().filter(|(_, x)| **x != 0).map(|(at, _)| at));
    let got = x.nonzero()?;
    assert_eq!(got.len(), 3);
    for (axis, got) in got.iter().enumerate() {
        assert_eq!(got.to_vec()?, Vec::from_iter(places.iter().map(|at| at.slice()[axis] as u32)));
    }
    assert_eq!(line(&[-0.0, f32::NAN, 0.0, 2.0]).nonzero()?[0].to_vec()?, [1, 3]);
    assert!(
        Array::<bool>::zeros(queue(), [2, 0])?.nonzero()?.iter().all(|none| none.shape() == [0])
    );
    assert_err(Array::<u8>::zeros(queue(), [])?.nonzero(), &["Array::nonzero", "no axes"]);
    Ok(())
}

#[test]
fn each_index_is_repeated_by_its_count() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(4);
    let host = random(rng, &[2, 300], |rng| rng.i32(..));
    let mut counts = Vec::from_iter((0..300).map(|_| rng.i64(0..4)));
    (counts[0], counts[299]) = (0, 0);
    let sources = Vec::from_iter((0..300).flat_map(|at| vec![at; counts[at] as usize]));
    let x = upload(&host);
    assert_same("repeated", &x.repeat_each(line(&counts), 1)?, &host.select(Axis(1), &sources));
    assert_eq!(x.repeat_each(line(&[0i64, 0]), 0)?.shape(), [0, 300]);
    assert_eq!(line::<i32>(&[]).repeat_each(line::<i64>(&[]), 0)?.shape(), [0]);
    for (counts, words) in
        [([1i64, -1], "is -1"), ([1 << 32, 1], "is 4294967296"), ([1 << 31; 2], "u32")]
    {
        assert_err(x.repeat_each(line(&counts), 0), &["Array::repeat_each", words]);
    }
    Ok(())
}
