//! `f16` elements, which are computed with as `f32`.

use ocl::algo;
use ocl::array::Array;
use ocl::prm::f16;

use crate::support::*;

fn halves(values: &[f32]) -> Vec<f16> {
    values.iter().map(|&value| f16::from_f32(value)).collect()
}

#[test]
fn an_expression_is_rounded_once_when_it_is_stored() -> ocl::Result<()> {
    let all = Vec::from_iter((0..=u16::MAX).map(f16::from_bits));
    let (x, three) = (upload(&all), f16::from_f32(3.0));
    let expected = halves(&Vec::from_iter(all.iter().map(|x| x.to_f32() * x.to_f32() + 3.0)));
    assert_values("x * x + 3", &(&x * &x + three).eval()?.to_vec()?, &expected);
    let cast = algo::expr(&upload(&[2049.0f32, 1e9])).cast::<f16>().cast::<f32>().eval()?;
    assert_eq!(cast.to_vec()?, [2048.0, f32::INFINITY]);
    Ok(())
}

#[test]
fn sums_go_on_where_an_f16_would_stall() -> ocl::Result<()> {
    thorough!();
    let (ones, total) = (Array::full(queue(), [9, 4096], f16::ONE)?, f16::from_f32(4096.0));
    let row = ones.index_axis(0, 0)?.buffer()?;
    assert_eq!(algo::sum(&row)?, total);
    assert_eq!(algo::inclusive_scan(&row)?.to_vec()?[4095], total);
    assert_eq!(ones.mean_axis(1)?.to_vec()?, [f16::ONE; 9]);
    assert_eq!(ones.matmul(&ones.t())?.to_vec()?, [total; 81]);
    assert_eq!(algo::sum_by_key(&row, &row)?.1.to_vec()?, [total]);
    let out = upload(&[total, total]);
    algo::scatter_add(&row, 1, &out)?;
    assert_eq!(out.to_vec()?, [total, total + total]);
    Ok(())
}

#[test]
fn they_are_sorted_searched_and_drawn() -> ocl::Result<()> {
    thorough!();
    let x = upload(&halves(&[2.0, -1.0, 2.0, -3.0]));
    assert_eq!(algo::gather(&x, &algo::argsort(&x)?)?.to_vec()?, halves(&[-3.0, -1.0, 2.0, 2.0]));
    assert_eq!(algo::searchsorted(&algo::unique(&x)?, &x)?.to_vec()?, [2, 1, 2, 0]);
    let negative = algo::compact(&x, algo::expr(&x).lt(f16::ZERO))?.unwrap();
    assert_eq!(negative.to_vec()?, halves(&[-1.0, -3.0]));
    let drawn = algo::uniform::<f16>(queue(), 50_000, 1)?.to_vec()?;
    let (least, most) =
        drawn.iter().fold((1.0f32, 0.0f32), |(a, b), x| (a.min(x.to_f32()), b.max(x.to_f32())));
    assert_eq!((least, most), (0.0, 2047.0 / 2048.0));
    Ok(())
}

#[test]
fn a_double_is_rounded_once() -> ocl::Result<()> {
    need!(has_doubles(), "doubles");
    let tie = 1.0 + 2f64.powi(-11);
    let x = upload(&[65519.9999, -65519.9999, 65520.0, tie, tie + 1e-12, 1e300, 1e-300]);
    let expected =
        [65504.0, -65504.0, f32::INFINITY, 1.0, 1.0 + 0.5f32.powi(10), f32::INFINITY, 0.0];
    assert_eq!(algo::expr(&x).cast::<f16>().eval()?.to_vec()?, halves(&expected));
    Ok(())
}
