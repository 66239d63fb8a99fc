//! Matrix products, of whole numbers so that any order of adding gives the same.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, Ix2, LinalgScalar};
use ocl::algo::Float;
use ocl::array::Array;
use ocl::prm::{bf16, f16};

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

/// A batch of matrices of -1, 0 and 1, as any view of a larger array, and each matrix on the host.
fn signs<T: Float>(rng: &mut Rng, shape: [usize; 4]) -> ocl::Result<(Array<T>, Vec<f32>)> {
    let (margin, last) = (rng.usize(..2), rng.usize(2..4));
    let mut stored = shape;
    stored.swap(last, 3);
    stored[3] += margin;
    let numbers = (Array::<f32>::uniform(queue(), stored, rng.u64(..))? * 3.0).floor() - 1.0;
    let view = numbers.cast::<T>().to_array()?.slice_axis(3, margin..)?.swap_axes(last, 3)?;
    let view = if rng.u8(..4) == 0 { view.flip(rng.usize(2..4))? } else { view };
    let host = view.cast::<f32>().to_vec()?;
    Ok((view, host))
}

/// Each of `left` matrices times each of `right` ones. The host can't afford the products, so it checks that each
/// takes a random vector to the same place as its factors do. All sums are exact.
fn check_large<T: Float>(rng: &mut Rng, [left, right]: [usize; 2], [m, k, n]: [usize; 3]) {
    let apply = |matrix: &[f32], v: &[f64]| {
        let dot = |row: &[f32]| row.iter().zip(v).map(|(&x, y)| f64::from(x) * y).sum::<f64>();
        Vec::from_iter(matrix.chunks(v.len()).map(dot))
    };
    let (a, x) = signs::<T>(rng, [left, 1, m, k]).unwrap();
    let (b, y) = signs::<T>(rng, [1, right, k, n]).unwrap();
    let products = a.matmul(&b).unwrap().cast::<f32>().to_vec().unwrap();
    let v = Vec::from_iter((0..n).map(|_| f64::from(rng.u16(1..))));
    let pairs = x.chunks(m * k).flat_map(|x| y.chunks(k * n).map(move |y| (x, y)));
    for (index, (x, y)) in pairs.enumerate() {
        let product = &products[index * m * n..][..m * n];
        assert!(
            apply(product, &v) == apply(x, &apply(y, &v)),
            "product {index} of {m} x {k} x {n}"
        );
    }
}

/// Sizes on both sides of those at which a GPU's kernels for the tensor cores take over.
#[test]
fn short_floats_are_summed_as_floats_and_rounded_once() -> ocl::Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(2);
    for sizes in [[63, 32, 64], [64, 32, 64], [129, 255, 200], [130, 321, 264]] {
        check_large::<f16>(rng, [2, 3], sizes);
    }
    check_large::<f16>(rng, [1, 1], [70, 9000, 65]);
    check_large::<bf16>(rng, [1, 2], [65, 300, 136]);
    // Both sums are ties, and far beyond where a short float stops counting.
    let ones = Array::full(queue(), [64, 4102], f16::ONE)?;
    assert_eq!(ones.matmul(ones.t())?.to_vec()?, [f16::from_f32(4104.0); 64 * 64]);
    let ones = Array::full(queue(), [64, 518], bf16::ONE)?;
    assert_eq!(ones.matmul(ones.t())?.to_vec()?, [bf16::from_f32(520.0); 64 * 64]);
    Ok(())
}

#[test]
#[ignore = "needs a fast device with doubles"]
fn large_products_of_every_type_agree() {
    let rng = &mut Rng::with_seed(3);
    check_large::<f16>(rng, [1, 1], [2200, 300, 1700]);
    check_large::<f16>(rng, [1, 1], [1030, 9000, 1000]);
    check_large::<bf16>(rng, [1, 1], [2047, 260, 2041]);
    check_large::<bf16>(rng, [3, 1], [1000, 100, 1024]);
    check_large::<f32>(rng, [1, 2], [1030, 1001, 1100]);
    check_large::<f64>(rng, [2, 3], [793, 67, 860]);
    check_large::<f64>(rng, [1, 1], [200, 7001, 192]);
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
