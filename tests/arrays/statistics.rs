//! Reductions along several axes, variances, products of lines, and convolutions.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, arr0};
use ocl::Result;
use ocl::array::{Array, Overlap};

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
    check_variances(&random(&mut Rng::with_seed(1), &[1000], |rng| 1e6 + 8.0 * rng.f32()))
}

#[test]
fn variances_of_any_shape_and_data() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(2);
    check_variances(&random(rng, &[200, 131], |rng| -3e5 + 8.0 * rng.f32()))?;
    let mut long = random(rng, &[3_000_017], |rng| 1e3 + 8.0 * rng.f32());
    check_variances(&long)?;
    // The others are measured from the first element.
    long[0] = -1e5;
    check_variances(&long)?;
    let deviation = arr0(long.mapv(f64::from).std(0.0)).into_dyn();
    assert_close("std", &upload(&long).std(0.0)?, &deviation, 1e-5);

    let spike = ArrayD::from_shape_fn(&[64][..], |at| if at[0] == 0 { 5e18 } else { 0.0 });
    check_variances(&spike)?;
    assert_eq!(line(&[3e19f32, -3e19]).var(0.0)?.to_scalar()?, f32::INFINITY);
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
