//! Reductions along several axes, variances, normalisations, products of lines, and convolutions.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, arr0};
use ocl::Result;
use ocl::array::{Array, Expr, Overlap};
use ocl::prm::{bf16, f16};

use crate::support::*;

fn check_variances(host: &ArrayD<f32>) -> Result<()> {
    let (x, wide) = (upload(host), host.mapv(f64::from));
    for axis in 0..host.ndim() {
        let what = format!("axis {axis} of {:?}", host.shape());
        assert_close(&what, &x.var_axis(axis, 1.0)?, &wide.var_axis(Axis(axis), 1.0), 1e-5);
    }
    Ok(())
}

#[test]
fn quick_variance_is_accurate_far_from_zero() -> Result<()> {
    let rng = &mut Rng::with_seed(1);
    [&[1000][..], &[301, 3]]
        .into_iter()
        .try_for_each(|shape| check_variances(&random(rng, shape, |rng| 1e6 + 8.0 * rng.f32())))
}

#[test]
fn variances_of_any_shape_and_data() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(2);
    check_variances(&random(rng, &[200, 131], |rng| -3e5 + 8.0 * rng.f32()))?;
    for shape in [[70_001, 2], [5, 40_003], [130, 1028]] {
        check_variances(&random(rng, &shape, |rng| 5e5 + 8.0 * rng.f32()))?;
    }
    let mut long = random(rng, &[3_000_017], |rng| 1e3 + 8.0 * rng.f32());
    check_variances(&long)?;
    // A piece is measured from its first element.
    long[0] = -1e5;
    check_variances(&long)?;
    let deviation = arr0(long.mapv(f64::from).std(0.0)).into_dyn();
    assert_close("std", &upload(&long).std(0.0)?, &deviation, 1e-5);

    let spike = ArrayD::from_shape_fn(&[64][..], |at| if at[0] == 0 { 5e18 } else { 0.0 });
    check_variances(&spike)?;
    assert_eq!(line(&[3e19f32, -3e19]).var(0.0)?.to_scalar()?, f32::INFINITY);
    let far_apart =
        line(&Vec::from_iter((0..9000).map(|k| if k < 4096 { 1e30f32 } else { -1e30 })));
    assert_eq!(far_apart.var(0.0)?.to_scalar()?, f32::INFINITY);
    assert_eq!(line(&[3e38f32; 9000]).var(0.0)?.to_scalar()?, 0.0);
    assert_eq!(line(&[0.1f32; 200]).var(0.0)?.to_scalar()?, 0.0);
    for (values, ddof) in
        [(&[][..], 0.0), (&[1.0f32], 1.0), (&[1.0, f32::INFINITY], 0.0), (&[f32::NAN, 1.0], 0.0)]
    {
        assert!(line(values).var(ddof)?.to_scalar()?.is_nan(), "{values:?}");
    }
    assert_err(line(&[1.0f32]).std(f64::NAN), &["Array::std", "`ddof` is NaN"]);
    Ok(())
}

#[test]
fn variances_of_views_and_expressions() -> Result<()> {
    thorough!();
    let host = random(&mut Rng::with_seed(5), &[37, 6, 301], |rng| rng.i16(..) as f32);
    let x = upload(&host).slice_axis(2, 1..)?.flip(0)? * 0.5;
    let wide = host.slice(ndarray::s![..;-1, .., 1..]).mapv(|x| f64::from(x) * 0.5);
    assert_close("all", &x.var(0.0)?, &arr0(wide.var(0.0)).into_dyn(), 1e-5);
    let each = Vec::from_iter(wide.axis_iter(Axis(1)).map(|plane| plane.std(1.0)));
    let each = ndarray::arr1(&each).into_dyn();
    assert_close("two axes", &x.std_axis([0, 2], 1.0)?, &each, 1e-5);
    let pairs = arr0(wide.slice(ndarray::s![.., .., ..2]).var(0.0)).into_dyn();
    let repeated = x.slice_axis(2, ..2)?.broadcast([200, 37, 6, 2])?;
    assert_close("short runs", &repeated.var(0.0)?, &pairs, 1e-5);
    if has_doubles() {
        assert_close("f64", &x.cast::<f64>().std_axis([0, 2], 1.0)?, &each, 1e-13);
        let down = wide.var_axis(Axis(0), 0.0).into_dyn();
        assert_close("f64, down", &x.cast::<f64>().var_axis(0, 0.0)?, &down, 1e-13);
    }
    Ok(())
}

/// The host's softmax, its logarithm, and the layer norm with an epsilon of 0.25.
fn normalized(host: &ArrayD<f32>, axis: usize) -> [ArrayD<f64>; 3] {
    let (x, axis) = (host.mapv(f64::from), Axis(axis));
    let shifted = &x - &x.fold_axis(axis, f64::NEG_INFINITY, |a, &b| a.max(b)).insert_axis(axis);
    let logs = &shifted - &shifted.exp().sum_axis(axis).ln().insert_axis(axis);
    let spread = (x.var_axis(axis, 0.0) + 0.25).sqrt().insert_axis(axis);
    [logs.exp(), logs, (&x - &x.mean_axis(axis).unwrap().insert_axis(axis)) / spread]
}

fn check_normalizations(x: &Expr<f32>, host: &ArrayD<f32>, axis: usize) -> Result<()> {
    let (what, n) = (format!("axis {axis} of {:?}", host.shape()), host.shape()[axis] as f32);
    let [softmax, logs, norm] = normalized(host, axis);
    assert_close(&what, &(x.softmax(axis)? * n), &(softmax * f64::from(n)), 1e-5);
    assert_close(&what, &x.log_softmax(axis)?, &logs, 1e-5);
    assert_close(&what, &x.layer_norm(axis, 0.25)?, &norm, 1e-5);
    Ok(())
}

#[test]
fn quick_softmax_and_layer_norm_of_rows() -> Result<()> {
    let mut host = random(&mut Rng::with_seed(6), &[11, 301], |rng| 8.0 * rng.f32() - 6.0);
    // Each row's ends share a pack with its neighbours, whose values must not reach it.
    (host[[1, 0]], host[[3, 300]], host[[5, 7]]) = (f32::NAN, f32::INFINITY, f32::NEG_INFINITY);
    host.index_axis_mut(Axis(0), 7).fill(f32::NEG_INFINITY);
    check_normalizations(&upload(&host), &host, 1)
}

#[test]
fn softmax_and_layer_norm_of_any_lines() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(7);
    let lens = [3, 1022, 1, 16, 130, 8192, 16_381, 16_383];
    for n in lens.into_iter().take(by_tier([0, 2, 8]) as usize) {
        let host = random(rng, &[3 + 9000 / n, n], |rng| 8.0 * rng.f32() - 4.0);
        check_normalizations(&upload(&host), &host, 1)?;
    }
    let host = random(rng, &[9, 5, 41], |rng| rng.i8(..) as f32 / 16.0);
    let (x, bias) = (upload(&host), host.index_axis(Axis(0), 0).to_owned());
    check_normalizations(&(&x + upload(&bias)), &(&host + &bias), 2)?;
    check_normalizations(&x, &host, 1)?;
    let far = random(rng, &[9, 5, 41], |rng| 1e6 + rng.f32());
    for axis in [1, 2] {
        let [.., norm] = normalized(&far, axis);
        assert_close("far from 0", &upload(&far).layer_norm(axis, 0.25)?, &norm, 1e-5);
    }

    let [softmax, _, norm] = normalized(&host.to_shape(&[9, 205][..]).unwrap().to_owned(), 1);
    assert_close("two axes", &x.layer_norm([-1, 1], 0.25)?.reshape([9, 205])?, &norm, 1e-5);
    let rows = x.reshape([9, 205])?;
    assert_close("f16", &rows.cast::<f16>().to_array()?.layer_norm(-1, 0.25)?, &norm, 5e-4);
    assert_close("bf16", &rows.cast::<bf16>().layer_norm(-1, 0.25)?, &norm, 4e-3);
    if has_doubles() {
        assert_close("f64", &(rows.cast::<f64>() + 900.0).softmax(-1)?, &softmax, 1e-14);
    }
    assert_eq!(x.slice_axis(2, ..0)?.softmax(-1)?.shape(), [9, 5, 0]);
    assert_err(x.softmax(3), &["Array::softmax", "no axis 3"]);
    assert_err(x.layer_norm(0, -1.0), &["Array::layer_norm", "`epsilon` is -1"]);
    Ok(())
}

#[test]
fn reductions_go_along_any_set_of_axes() -> Result<()> {
    let host = random(&mut Rng::with_seed(3), &[5, 37, 2, 41], |rng| rng.i32(-99..99));
    let x = upload(&host);
    for set in [0b0101, 0b1010, 0b1100, 0, 15, 0b0011, 0b1001, 0b0110, 0b0111, 0b1101]
        .into_iter()
        .take(by_tier([1, 4, 10]) as usize)
    {
        let axes = Vec::from_iter((0..4usize).rev().filter(|axis| set >> axis & 1 == 1));
        let expected = axes.iter().fold(host.clone(), |sums, &axis| sums.sum_axis(Axis(axis)));
        assert_same(&format!("{axes:?}"), &x.sum_axis(&axes)?, &expected);
    }
    assert_eq!(Array::<i32>::zeros(queue(), [0, 2, 3])?.sum_axis([0, 2])?.to_vec()?, [0, 0]);
    Ok(())
}

#[test]
fn products_of_integer_lines_are_exact_or_fail() -> Result<()> {
    thorough!();
    let bytes = Array::from_slice(queue(), &[255u8, 255, 1, 2], [2, 2])?;
    assert_eq!(bytes.matmul(bytes.t())?.to_vec()?, [130_050, 765, 765, 5]);
    assert_eq!(bytes.vecdot(&bytes, -1)?.to_vec()?, [130_050, 5]);
    let great = line(&[1 << 16, 1]);
    assert_fails(&great.matmul(&great)?, &["Array::matmul", "65536 * 65536 overflows"]);
    Ok(())
}

#[test]
fn convolutions_of_a_batch_of_images() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(4);
    let [images, weights] =
        [&[2, 9, 11][..], &[4, 3]].map(|shape| random(rng, shape, |rng| rng.i8(-9..9) as f32));
    let mut full = ArrayD::zeros(&[2, 12, 13][..]);
    for ((at, pixel), (by, weight)) in
        images.indexed_iter().flat_map(|a| weights.indexed_iter().map(move |b| (a.clone(), b)))
    {
        full[[at[0], at[1] + by[0], at[2] + by[1]]] += pixel * weight;
    }
    let (x, w) = (upload(&images), upload(&weights));
    for (overlap, rows, columns) in [
        (Overlap::Full, 0..12, 0..13),
        (Overlap::Same, 1..10, 1..12),
        (Overlap::Valid, 3..9, 2..11),
    ] {
        let expected = full.slice(ndarray::s![.., rows, columns]).to_owned().into_dyn();
        assert_same(&format!("{overlap:?}"), &x.convolve(&w, overlap)?, &expected);
    }
    assert_same("correlate", &x.correlate(&w.flip([0, 1])?, Overlap::Full)?, &full);
    assert_err(w.convolve(&x, Overlap::Full), &["Array::convolve", "have no place"]);
    Ok(())
}
