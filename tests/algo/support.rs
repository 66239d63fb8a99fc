//! The shared queue, sample data, and checks against host references.

use std::any::type_name;
use std::cmp::Ordering;
use std::sync::LazyLock;

use fastrand::Rng;
use ocl::algo::{self, Element, Number};
use ocl::{Buffer, Context, Queue};

pub use crate::common::is_thorough;
use crate::common::{child, platform_is};

/// One context for all the tests, since that is where programs are kept.
pub fn queue() -> &'static Queue {
    static QUEUE: LazyLock<Queue> = LazyLock::new(own_context);
    &QUEUE
}

pub fn own_context() -> Queue {
    let context = Context::builder().build().unwrap();
    child::report(context.devices()[0]);
    Queue::new(&context, context.devices()[0], None).unwrap()
}

pub fn is_simulated() -> bool {
    platform_is("Oclgrind")
}

/// Whether the thorough tier runs, on a driver that is quick enough to try every type.
pub fn is_exhaustive() -> bool {
    is_thorough() && !["Oclgrind", "PoCL", "rusticl"].into_iter().any(platform_is)
}

pub fn has_doubles() -> bool {
    queue().device().has_extension("cl_khr_fp64").unwrap()
}

/// Calls a generic function with the first type. The thorough tier goes on to the semicolon, and
/// past it where that is affordable.
macro_rules! for_types {
    ($check:ident: $first:ty $(, $thorough:ty)*; $($more:ty),*) => {{
        if $crate::support::can_compute::<$first>() { $check::<$first>() }
        if $crate::support::is_thorough() {
            $(if $crate::support::can_compute::<$thorough>() { $check::<$thorough>() })*
        }
        if $crate::support::is_exhaustive() {
            $(if $crate::support::can_compute::<$more>() { $check::<$more>() })*
        }
    }};
}

pub fn can_compute<T>() -> bool {
    type_name::<T>() != "f64" || has_doubles()
}

/// Lengths around the sizes of packs, tiles and chunks, and a few at random.
pub fn lengths(rng: &mut Rng) -> Vec<usize> {
    if is_simulated() {
        return vec![1, 33, 4099];
    }
    let edges = [32, 256, 1024, 4096, 8192, 9216, 32768].into_iter().flat_map(|n| n - 1..=n + 1);
    let random = [rng.usize(4..5000), rng.usize(5000..100_000), rng.usize(200_000..300_000)];
    [1, 2, 3].into_iter().chain(edges).chain(random).collect()
}

pub fn upload<T: Number>(values: &[T]) -> Buffer<T> {
    Buffer::from_slice(queue(), values).unwrap()
}

pub fn zeros<T: Number>(len: usize) -> Buffer<T> {
    upload(&vec![T::default(); len])
}

/// What the references need of a number.
pub trait Sample: Number<Sum = <Self as Sample>::Wide> {
    type Wide: Sample<Wide = Self::Wide>;
    fn wide(self) -> Self::Wide;
    const IS_FLOAT: bool;
    const EXTREMES: &[Self];
    fn with_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
}

macro_rules! integers {
    ($($t:ty),*) => {$(
        impl Sample for $t {
            type Wide = <$t as Element>::Sum;
            fn wide(self) -> Self::Wide { self as _ }
            const IS_FLOAT: bool = false;
            const EXTREMES: &[$t] =
                &[0, 1, 2, !0, <$t>::MIN, <$t>::MIN + 1, <$t>::MAX, <$t>::BITS as $t];
            fn with_bits(bits: u64) -> $t { bits as $t }
            fn bits(self) -> u64 { self as u64 }
            fn plus(self, other: $t) -> $t { self.wrapping_add(other) }
            fn times(self, other: $t) -> $t { self.wrapping_mul(other) }
            fn least(self, other: $t) -> $t { self.min(other) }
            fn greatest(self, other: $t) -> $t { self.max(other) }
        }
    )*};
}
integers!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);

macro_rules! floats {
    ($($t:ident),*) => {$(
        impl Sample for $t {
            type Wide = <$t as Element>::Sum;
            fn wide(self) -> Self::Wide { self as _ }
            const IS_FLOAT: bool = true;
            const EXTREMES: &[$t] = &[
                0.0, -0.0, 1.0, -2.5, $t::MAX, $t::MIN,
                $t::INFINITY, $t::NEG_INFINITY, $t::NAN, -$t::NAN,
            ];
            fn with_bits(bits: u64) -> $t { $t::from_bits(bits as _) }
            fn bits(self) -> u64 { self.to_bits().into() }
            fn plus(self, other: $t) -> $t { self + other }
            fn times(self, other: $t) -> $t { self * other }
            fn least(self, other: $t) -> $t { if other < self || other.is_nan() { other } else { self } }
            fn greatest(self, other: $t) -> $t { if other > self || other.is_nan() { other } else { self } }
        }
    )*};
}
floats!(f32, f64);

/// Any bit patterns, with many extremes among them.
pub fn wild<T: Sample>(rng: &mut Rng, len: usize) -> Vec<T> {
    let mut one = || match rng.u8(..8) {
        0 => *rng.choice(T::EXTREMES).unwrap(),
        _ => T::with_bits(rng.u64(..)),
    };
    (0..len).map(|_| one()).collect()
}

/// Values whose sums and dot products fit, and are the same in any order: any narrow integers, or else
/// small whole numbers.
pub fn summable<T: Sample>(rng: &mut Rng, len: usize) -> Vec<T> {
    match size_of::<T>() {
        ..4 => wild(rng, len),
        _ => (0..len).map(|_| T::from_i8(rng.i8(-3..=4)).unwrap_or_default()).collect(),
    }
}

pub fn widened<T: Sample>(values: &[T]) -> Vec<T::Wide> {
    values.iter().map(|value| value.wide()).collect()
}

pub fn is_nan<T: Number>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

#[track_caller]
fn assert_all<T: Number>(what: &str, got: &[T], expected: &[T], same: impl Fn(T, T) -> bool) {
    let (ty, len) = (type_name::<T>(), expected.len());
    assert_eq!(got.len(), len, "{what} of {ty}");
    if let Some(at) = (0..len).find(|&at| !same(got[at], expected[at])) {
        panic!("{what} of {len} {ty}: element {at} is {:?}, not {:?}", got[at], expected[at]);
    }
}

/// Any NaN equals any other here.
#[track_caller]
pub fn assert_values<T: Number>(what: &str, got: &[T], expected: &[T]) {
    assert_all(what, got, expected, |a, b| a == b || is_nan(a) && is_nan(b));
}

#[track_caller]
pub fn assert_bits<T: Sample>(what: &str, got: &Buffer<T>, expected: &[T]) {
    assert_all(what, &got.to_vec().unwrap(), expected, |a, b| a.bits() == b.bits());
}

pub fn running_sums<T: Sample>(values: &[T]) -> Vec<T> {
    let mut sum = T::zero();
    let mut add = |value| {
        sum = sum.plus(value);
        sum
    };
    values.iter().map(|&value| add(value)).collect()
}

/// The order in which the zeros are equal, and so are all NaNs, which come last.
pub fn by_value<T: Sample>(a: &T, b: &T) -> Ordering {
    a.partial_cmp(b).unwrap_or_else(|| is_nan(*a).cmp(&is_nan(*b)))
}

pub fn sorted<T: Sample>(values: &[T]) -> Vec<T> {
    let mut values = values.to_vec();
    values.sort_by(by_value);
    values
}

pub fn check_scans<T: Sample>(values: &[T]) {
    let (buffer, mut sums) = (upload(&widened(values)), running_sums(&widened(values)));
    assert_values(
        "inclusive_scan",
        &algo::inclusive_scan(&upload(values)).unwrap().to_vec().unwrap(),
        &sums,
    );
    sums.insert(0, T::zero().wide());
    algo::exclusive_scan_into(&buffer, &buffer).unwrap();
    assert_values("exclusive_scan_into", &buffer.to_vec().unwrap(), &sums[..values.len()]);
}

pub fn check_compact<T: Sample>(values: &[T], above: T) {
    let buffer = upload(values);
    let expected: Vec<T> = values.iter().copied().filter(|&value| value > above).collect();
    match algo::compact(&buffer, algo::expr(&buffer).gt(above)).unwrap() {
        Some(kept) => assert_bits("compact", &kept, &expected),
        None => assert_eq!(expected, []),
    }
}

pub fn check_sort_by_key<K: Sample, V: Sample>(keys: &[K], values: &[V]) {
    let (key_buffer, value_buffer) = (upload(keys), upload(values));
    algo::sort_by_key(&key_buffer, &value_buffer).unwrap();
    let mut pairs: Vec<_> = keys.iter().copied().zip(values.iter().copied()).collect();
    pairs.sort_by(|a, b| by_value(&a.0, &b.0));
    let (keys, values): (Vec<K>, Vec<V>) = pairs.into_iter().unzip();
    assert_bits("sort_by_key's keys", &key_buffer, &keys);
    assert_bits("sort_by_key's values", &value_buffer, &values);
}
