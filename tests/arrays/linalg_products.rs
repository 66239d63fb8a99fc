//! Norms, and the products of `linalg`.

use ndarray::ArrayD;
use ocl::Result;
use ocl::array::Array;
use ocl::array::linalg::{self, Norm};

use crate::linalg_support::*;
use crate::support::*;

#[test]
fn a_length_does_not_overflow_early() -> Result<()> {
    thorough!();
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    let x = matrix::<f32, 6, 2>([
        [3.0, -4.0],
        [1.5e38, 2e38],
        [3e-30, 4e-30],
        [0.0; 2],
        [inf, 1.0],
        [inf, nan],
    ]);
    assert_near(linalg::vector_norm_axis(&x, -1, 2.0)?, &[5.0, 2.5e38, 5e-30, 0.0, inf, nan], 1e-6);
    let tiny = line(&[1e-30f32; 3]);
    assert_near(linalg::vector_norm(tiny, 0.01)?, &[1e-30 * 3f64.powi(100)], 1e-3);
    Ok(())
}

#[test]
fn every_norm() -> Result<()> {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let host = noise(1, [2, 3, 4]);
    let x = stored::<f32>(&(&host * 1e30));
    for p in [1.0, 2.0, 3.0, 0.5, -1.0, 200.0] {
        let expected = host.iter().map(|it| it.abs().powf(p)).sum::<f64>().powf(1.0 / p);
        assert_near(linalg::vector_norm(&x, p)?, &[expected * 1e30], 1e-5);
    }
    let a = matrix::<f32, 2, 3>([[1.0, -2.0, 0.0], [-4.0, 2.0, 12.0]]);
    for (p, expected) in [
        (0.0, [2.0, 3.0]),
        (f64::INFINITY, [2.0, 12.0]),
        (f64::NEG_INFINITY, [0.0, 2.0]),
        (-1.0, [0.0, 1.2]),
    ] {
        assert_near(linalg::vector_norm_axis(&a, 1, p)?, &expected, 1e-6);
    }
    let kinds = [Norm::Frobenius, Norm::One, Norm::MinusOne, Norm::Infinity, Norm::MinusInfinity];
    for (kind, expected) in kinds.into_iter().zip([13.0, 12.0, 4.0, 18.0, 3.0]) {
        assert_near(linalg::matrix_norm(a.broadcast([2, 2, 3])?, kind)?, &[expected; 2], 1e-6);
    }
    let empty = Array::<f32>::zeros(queue(), [2, 0])?;
    assert_eq!(linalg::vector_norm_axis(&empty, 1, f64::INFINITY)?.to_vec()?, [0.0; 2]);
    assert_eq!(linalg::vector_norm_axis(&empty, 0, 2.0)?.shape(), [0]);
    assert_eq!(linalg::matrix_norm(&empty, Norm::One)?.to_scalar()?, 0.0);
    Ok(())
}

#[test]
fn products_and_powers() -> Result<()> {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let (a, b) = (Array::arange(queue(), 0, 24, 1)?, Array::arange(queue(), -9, 15, 1)?);
    let expected = ArrayD::from_shape_fn(&[3, 3][..], |at| {
        let term = |i: usize, k: usize| {
            (i * 12 + at[0] * 4 + k) as i32 * ((k * 6 + i * 3 + at[1]) as i32 - 9)
        };
        (0..8).map(|both| term(both / 4, both % 4)).sum::<i32>()
    });
    let got = linalg::tensordot(a.reshape([2, 3, 4])?, b.reshape([4, 2, 3])?, [-1, 0], [0, 1])?;
    assert_same("tensordot", &got, &expected);
    let (x, y) = (line(&[1, 2]), line(&[3, 5, 7]));
    assert_eq!(linalg::tensordot(&x, &y, [0; 0], [0; 0])?.to_vec()?, [3, 5, 7, 6, 10, 14]);
    assert_eq!(linalg::outer(&x, &y)?.to_vec()?, [3, 5, 7, 6, 10, 14]);
    assert_eq!(linalg::trace(a.reshape([2, 3, 4])?, 2)?.to_vec()?, [9, 33]);

    let columns = line(&[1, 0, 0, 1, 0, 0]).reshape([3, 2])?;
    assert_eq!(linalg::cross(columns.t(), &y, -1)?.to_vec()?, [0, -7, 5, 7, 0, -3]);
    assert_eq!(linalg::cross(&columns, y.insert_axis(1)?, 0)?.to_vec()?, [0, 7, -7, 0, 5, -3]);

    let shear = matrix::<f32, 2, 2>([[1.0, 3.0], [0.0, 1.0]]).broadcast([2, 2, 2])?;
    for n in [0, 1, 2, 13, -1, -6] {
        let power = linalg::matrix_power(&shear, n)?;
        assert_near(&power, &[1.0, 3.0 * f64::from(n), 0.0, 1.0].repeat(2), 1e-6);
        // It is an array of its own.
        power.assign(0.0)?;
    }
    assert_err(linalg::matrix_power(&shear * 0.0, -1), &["linalg::matrix_power", "singular"]);
    Ok(())
}

#[test]
fn bad_arguments_are_refused() -> Result<()> {
    let zeros = |shape: &[usize]| Array::<f32>::zeros(queue(), shape).unwrap();
    let (a, v) = (zeros(&[2, 3]), zeros(&[3]));
    assert_err(linalg::outer(&a, &v), &["linalg::outer", "just one axis"]);
    assert_err(linalg::cross(&a, &v, 0), &["linalg::cross", "the length 3"]);
    assert_err(linalg::cross(&a, zeros(&[1]), 1), &["linalg::cross", "the length 3"]);
    assert_err(linalg::trace(&v, 0), &["linalg::trace", "two axes"]);
    assert_err(linalg::tensordot(&a, &v, 0, 0), &["linalg::tensordot", "don't match"]);
    assert_err(linalg::matrix_power(&a, 2), &["linalg::matrix_power", "aren't square"]);
    assert_err(linalg::matrix_power(Array::<i32>::zeros(queue(), [2, 2])?, -1), &["`cast`"]);
    assert_err(linalg::matrix_norm(&v, Norm::One), &["linalg::matrix_norm", "two axes"]);
    assert_err(linalg::vector_norm(&v, f64::NAN), &["linalg::vector_norm", "NaN"]);
    assert_err(linalg::vector_norm(zeros(&[0]), -1.0), &["no least element"]);
    assert_err(linalg::vector_norm_axis(&v, 1, 2.0), &["linalg::vector_norm_axis", "no axis 1"]);
    Ok(())
}
