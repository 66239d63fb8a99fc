//! Where Rust's rules are subtle, the device follows them too.

use ocl::lang::{Integer, Number};

use crate::*;

#[ocl::function]
fn next(at: &mut usize) -> usize {
    *at += 1;
    *at
}

/// Here Rust evaluates each target first.
#[ocl::function]
fn update_generic<T: Number>(a: &mut [T; 4], b: [T; 4]) {
    let mut at = 0;
    a[next(&mut at)] += b[next(&mut at)];
    a[at] += b[next(&mut at)];
}

#[ocl::function]
fn updates(n: u32) -> u32 {
    let (mut a, b, mut at) = ([n; 4], [1, 2, 3, 4], 0);
    update_generic(&mut a, b);
    // The value comes first only between two numbers, not beside a reference.
    a[next(&mut at)] += b[next(&mut at)];
    at = 0;
    a[next(&mut at)] ^= &b[next(&mut at)];
    a[0] + 20 * a[1] + 400 * a[2] + 8000 * a[3]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, OclPrm)]
#[repr(C)]
struct Pair {
    a: u32,
    b: u32,
}

#[ocl::function]
impl Pair {
    /// It comes before that of `Ord`.
    fn max(self, other: Pair) -> Pair {
        Pair { a: self.a.max(other.a), b: self.b.max(other.b) }
    }
}

#[ocl::function]
fn lesser<T: Integer>(a: T, b: T) -> T {
    a.min(b)
}

#[ocl::function]
fn methods(n: u32) -> u32 {
    let (pair, untyped) = (Pair { a: n, b: 9 }, 2);
    core::assert!(std::matches!(n, 0..4));
    pair.max(Pair { a: 5, b: 1 }).b + 10 * lesser(n, untyped.max(1))
}

#[ocl::kernel]
fn subtleties(#[each] n: u32, #[each] out: &mut [u32; 6]) {
    const NANS: [f32; 4] =
        [f32::NAN, -f32::NAN, f32::from_bits(0x7fc0_1234), f32::from_bits(0xffc0_0001)];
    let exponent = 16_777_217 + n as i32;
    *out = [
        updates(n),
        methods(n),
        f32::NAN.to_bits() + n,
        NANS[n as usize].to_bits(),
        (-1f32).powi(exponent).to_bits(),
        (-0f32).powi(-exponent).to_bits(),
    ];
}

#[test]
fn order_methods_nans_and_powers_are_the_hosts() {
    let mut expected = [[0; 6]; 4];
    (0..).zip(&mut expected).for_each(|(n, out)| subtleties(n, out));
    let out = upload(&[0u32; 24]);
    subtleties::launch(0..4, &out).unwrap();
    assert_eq!(out.to_vec().unwrap(), expected.concat());
}
