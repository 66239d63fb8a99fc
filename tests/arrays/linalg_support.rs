//! Stacks of matrices on the host, to check the results of `linalg` by what they leave over.

use fastrand::Rng;
use ndarray::{Array2, Array3, ArrayView2, Axis, stack};
use ocl::array::{Array, AsExpr, Real};
use ocl::lang::Number;

use crate::support::queue;

pub type Stack = Array3<f64>;

/// Its elements lie between -1 and 1, and an `f32` holds them exactly.
pub fn noise(seed: u64, shape: [usize; 3]) -> Stack {
    let rng = &mut Rng::with_seed(seed);
    Stack::from_shape_simple_fn(shape, || f64::from(2.0 * rng.f32() - 1.0))
}

pub fn stored<T: Real>(host: &Stack) -> Array<T> {
    Array::from_ndarray(queue(), &host.mapv(T::from_number)).unwrap()
}

pub fn matrix<T: Real, const M: usize, const N: usize>(rows: [[f64; N]; M]) -> Array<T> {
    let elements = Vec::from_iter(rows.as_flattened().iter().map(|&it| T::from_number(it)));
    Array::from_slice(queue(), &elements, [M, N]).unwrap()
}

pub fn numbers<T: Real>(x: impl AsExpr<T>) -> Vec<f64> {
    x.as_expr().to_vec().unwrap().into_iter().map(f64::from_number).collect()
}

/// With all of the batch as one axis.
pub fn read<T: Real>(x: &Array<T>) -> Stack {
    assert!(x.is_standard_layout());
    let (batch, &[rows, columns]) = x.shape().split_last_chunk().unwrap();
    Stack::from_shape_vec([batch.iter().product(), rows, columns], numbers(x)).unwrap()
}

pub fn times(a: &Stack, b: &Stack) -> Stack {
    let pairs = a.outer_iter().zip(b.outer_iter());
    let products = Vec::from_iter(pairs.map(|(a, b)| a.dot(&b)));
    stack(Axis(0), &Vec::from_iter(products.iter().map(ArrayView2::from))).unwrap()
}

pub fn turned(a: &Stack) -> Stack {
    a.clone().permuted_axes([0, 2, 1])
}

pub fn ones_on_diagonals(count: usize, side: usize) -> Stack {
    Array2::eye(side).broadcast([count, side, side]).unwrap().to_owned()
}

pub fn epsilon<T: Real>() -> f64 {
    f64::from_number(T::EPSILON)
}

#[track_caller]
pub fn assert_within(what: &str, got: &Stack, expected: &Stack, limit: f64) {
    assert_eq!(got.shape(), expected.shape(), "{what}");
    for ((at, got), expected) in got.indexed_iter().zip(expected) {
        assert!(
            (got - expected).abs() <= limit,
            "{what}: {at:?} is {got}, not {expected} ± {limit}"
        );
    }
}

#[track_caller]
pub fn assert_orthonormal<T: Real>(what: &str, q: &Stack) {
    let (count, rows, columns) = q.dim();
    let limit = epsilon::<T>() * (rows.min(200) + 10) as f64;
    assert_within(what, &times(&turned(q), q), &ones_on_diagonals(count, columns), limit);
}

/// Each is within `tolerance` of what is expected, relative to that.
#[track_caller]
pub fn assert_near<T: Real>(got: impl AsExpr<T>, expected: &[f64], tolerance: f64) {
    let got = numbers(got);
    let is_near = |(got, expected): (&f64, &f64)| {
        got == expected
            || got.is_nan() && expected.is_nan()
            || expected.is_finite() && (got - expected).abs() <= tolerance * expected.abs()
    };
    let is_right = got.len() == expected.len() && got.iter().zip(expected).all(is_near);
    assert!(is_right, "{got:?} is not {expected:?}");
}
