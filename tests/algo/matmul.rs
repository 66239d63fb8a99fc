//! Matrix products, of whole numbers so that any order of adding gives the same.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, Ix2, LinalgScalar};
use ocl::algo::Float;
use ocl::array::Array;

use crate::common::assert_err;
use crate::support::*;
use crate::views::*;

pub fn check_product<T: Sample<Wide = T> + Float + LinalgScalar>(
    rng: &mut Rng,
    batch: &[usize],
    [m, k, n]: [usize; 3],
) {
    let (mut left, mut right) = (batch.to_vec(), squeezed(rng, batch));
    if rng.bool() {
        (left, right) = (right, left);
    }
    let with = |batch: &[usize], matrix: [usize; 2]| [batch, &matrix].concat();
    let ((a, x), (b, y)) = (
        view::<T>(rng, &with(&left, [m, k]), summable),
        view(rng, &with(&right, [k, n]), summable),
    );
    let (x, y) =
        (x.broadcast(with(batch, [m, k])).unwrap(), y.broadcast(with(batch, [k, n])).unwrap());
    let mut expected = ArrayD::zeros(with(batch, [m, n]));
    for index in ndarray::indices(batch) {
        let (mut x, mut y, mut out) = (x.view(), y.view(), expected.view_mut());
        for axis in 0..batch.len() {
            x.index_axis_inplace(Axis(0), index[axis]);
            y.index_axis_inplace(Axis(0), index[axis]);
            out.index_axis_inplace(Axis(0), index[axis]);
        }
        out.assign(
            &x.into_dimensionality::<Ix2>().unwrap().dot(&y.into_dimensionality::<Ix2>().unwrap()),
        );
    }
    assert_array("matmul", a.matmul(&b), &expected);
}

#[test]
fn products_of_views_agree_with_ndarray() {
    for_seeds(|rng| {
        let sizes =
            [(); 3].map(|()| if rng.u8(..5) == 0 { rng.usize(..4) } else { rng.usize(4..150) });
        let axes = if sizes.iter().product::<usize>() < 50_000 { rng.usize(..5) } else { 0 };
        let batch = Vec::from_iter((0..axes).map(|_| rng.usize(1..4)));
        match rng.bool() && has_doubles() {
            true => check_product::<f64>(rng, &batch, sizes),
            false => check_product::<f32>(rng, &batch, sizes),
        }
    });
}

#[test]
fn long_wide_and_many_products_agree() {
    thorough!();
    let rng = &mut Rng::with_seed(1);
    check_product::<f32>(rng, &[], [9, 40_000, 11]);
    check_product::<f32>(rng, &[], [1601, 3, 1537]);
    check_product::<f32>(rng, &[2, 2, 3, 2], [9, 5, 10]);
    check_product::<f32>(rng, &[], [5, 0, 20]);
    check_product::<f32>(rng, &[0], [5, 4, 20]);
}

#[test]
fn a_vector_is_a_row_on_the_left_and_a_column_on_the_right() -> ocl::Result<()> {
    let a = Array::arange(queue(), 0.0f32, 6.0, 1.0)?.reshape([2, 3])?;
    let (v, w) = (a.index_axis(0, 1)?, a.index_axis(1, 1)?);
    let shown = [a.matmul(&v)?, w.matmul(&a)?, v.matmul(&v)?].map(|result| result.to_string());
    assert_eq!(shown, ["[14, 50]", "[12, 17, 22]", "50"]);
    assert_err(a.matmul(&w), &["[2, 3] and [2]"]);
    assert_err(
        a.broadcast([2, 2, 3])?.matmul(&a.t().broadcast([3, 3, 2])?),
        &["[2, 2, 3] and [3, 3, 2]"],
    );
    assert_err(a.matmul(&a.sum()?), &["[2, 3] and []"]);
    Ok(())
}
