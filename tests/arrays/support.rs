//! The shared queue, sample data, and checks against host references.

use std::fmt::Debug;
use std::sync::LazyLock;

use fastrand::Rng;
use ndarray::ArrayD;
use ocl::Queue;
use ocl::array::{Array, AsExpr, Storable};
use ocl::error::ErrorKind;

pub use crate::common::{assert_err, is_thorough};
use crate::common::{child, platform_is};

/// One context for all the tests, since that is where programs are kept.
pub fn queue() -> &'static Queue {
    static QUEUE: LazyLock<Queue> = LazyLock::new(|| {
        let queue = Queue::builder().build().unwrap();
        child::report(queue.device());
        queue
    });
    &QUEUE
}

/// Whether the thorough tier runs, on a driver and a path that compile quickly.
pub fn is_exhaustive() -> bool {
    is_thorough()
        && !child::is_child()
        && !["Oclgrind", "PoCL", "rusticl"].into_iter().any(platform_is)
}

pub fn has_doubles() -> bool {
    queue().device().has_extension("cl_khr_fp64").unwrap()
}

/// The count for the default tier, the thorough one, or that on a quick driver.
pub fn by_tier(counts: [u64; 3]) -> u64 {
    counts[usize::from(is_thorough()) + usize::from(is_exhaustive())]
}

pub fn random<T>(rng: &mut Rng, shape: &[usize], mut one: impl FnMut(&mut Rng) -> T) -> ArrayD<T> {
    ArrayD::from_shape_simple_fn(shape, || one(rng))
}

pub fn upload<T: Storable>(host: &ArrayD<T>) -> Array<T> {
    Array::from_ndarray(queue(), host).unwrap()
}

pub fn line<T: Storable>(values: &[T]) -> Array<T> {
    Array::from_slice(queue(), values, [values.len()]).unwrap()
}

#[track_caller]
pub fn assert_same<T: Storable + PartialEq + Debug>(
    what: &str,
    got: &impl AsExpr<T>,
    expected: &ArrayD<T>,
) {
    let got = got.as_expr();
    assert_eq!(got.shape(), expected.shape(), "{what}");
    assert_eq!(got.to_ndarray().unwrap(), expected, "{what}");
}

/// Each is within `tolerance` of what is expected, relative to that or to 1. NaN equals NaN.
#[track_caller]
pub fn assert_close<T: Storable + Into<f64>>(
    what: &str,
    got: &impl AsExpr<T>,
    expected: &ArrayD<f64>,
    tolerance: f64,
) {
    let got = got.as_expr();
    assert_eq!(got.shape(), expected.shape(), "{what}");
    for (at, (got, &expected)) in got.to_vec().unwrap().into_iter().zip(expected).enumerate() {
        let got: f64 = got.into();
        let is_near = (got - expected).abs() <= tolerance * expected.abs().clamp(1.0, f64::MAX);
        assert!(
            is_near || got == expected || got.is_nan() && expected.is_nan(),
            "{what}: element {at} is {got}, not {expected}"
        );
    }
}

/// Reading it must tell of a failure on the device, with all these words.
#[track_caller]
pub fn assert_fails<T: Storable + Debug>(values: &impl AsExpr<T>, words: &[&str]) {
    let error = values.as_expr().to_vec().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::KernelFailed, "{error}");
    assert_err(Err::<(), _>(error), words);
}
