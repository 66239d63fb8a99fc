//! A check is left out only where it can't fail.

use ocl::lang::View;
use ocl::lang::group::{self, Group, Own};

use crate::common::assert_err;
use crate::*;

/// Counts the checks in the C of each function.
macro_rules! checks {
    ($($name:ident($($parameters:tt)*) $body:block => $count:literal,)*) => {$(
        #[ocl::function]
        fn $name($($parameters)*) -> u32 $body
        let source = $name::source().unwrap();
        assert_eq!(source.matches("fail(fault, ").count(), $count, "{source}");
    )*};
}

#[ocl::function]
fn advance(at: &mut usize) {
    *at += 1;
}

#[test]
fn checks_that_always_pass_are_left_out() {
    checks! {
        counted(a: &[u32]) { let mut sum = 0; for i in 0..a.len() { sum += a[i]; } sum } => 0,
        stepped(a: &[u32], by: u8) { let mut sum = 0; for i in (1..a.len()).step_by(by as usize + 1) { sum += a[i]; } sum } => 0,
        backwards(a: &[u32], i: usize) { if i < a.len() { a[a.len() - 1 - i] } else { 0 } } => 0,
        written(a: &mut [u32]) { let mut i = 0; while i < a.len() { a[i] = 1; i += 1; } 0 } => 0,
        zipped(a: &[u32], b: &mut [u32]) { for (x, y) in a.iter().zip(b) { *y = *x; } 0 } => 0,
        masked(a: [u32; 16], i: usize) { a[i % 16] + a[i & 15] + a[i.min(9)] + a[(i as u8 >> 4) as usize] } => 0,
        asserted(a: &[u32], i: u8) { assert!(a.len() > 255); a[i as usize] } => 1,
        wrapped(a: &[u32], i: usize) { if a.is_empty() { return 0; } a[i % a.len()] } => 0,
        signed(a: &[u32], i: i32) { if i >= 0 && (i as usize) < a.len() { a[i as usize] } else { 0 } } => 0,
        odd(a: u32, b: u32) { a / (b | 1) } => 0,
        again(a: &[u32], i: usize) { a[i] + a[i] + a[i / 2] } => 1,
    }
}

#[test]
#[allow(clippy::int_plus_one, reason = "the subtraction may wrap")]
fn all_others_stay() {
    checks! {
        too_far(a: &[u32]) { let mut sum = 0; for i in 0..a.len() { sum += a[i + 1]; } sum } => 1,
        another(a: &[u32], b: &[u32], i: usize) { if i < a.len() { b[i] } else { 0 } } => 1,
        overflowing(a: &[u32], i: usize) { if i.wrapping_add(1) < a.len() { a[i] } else { 0 } } => 1,
        empty(a: &[u32], i: usize) { if i <= a.len() - 1 { a[i] } else { 0 } } => 1,
        changed(a: &[u32], mut i: usize) { if i < a.len() { i += 1; a[i] } else { 0 } } => 1,
        lent(a: &[u32], mut i: usize) { if i < a.len() { advance(&mut i); a[i] } else { 0 } } => 1,
        next_turn(a: [u32; 4]) { let mut i = 0; while a[i] > 0 { i += 1; } 0 } => 1,
        one_way(a: &[u32], i: usize, b: bool) { (if b { a[i] } else { 0 }) + a[i] } => 2,
        left_early(a: &[u32], i: usize) { 'b: { if i >= a.len() { break 'b; } } a[i] } => 1,
        either(a: &[u32], i: usize, b: bool) { if i < a.len() || b { a[i] } else { 0 } } => 1,
        negative(a: [u32; 4], i: i32) { a[(i % 4) as usize] } => 1,
        stored(a: &[u32], at: &mut [usize; 1]) { if at[0] < a.len() { at[0] = 9; a[at[0]] } else { 0 } } => 1,
    }
}

#[ocl::kernel]
fn stencil(#[index] [y, x]: [usize; 2], a: View<i32, 2>, #[each] out: &mut i32) {
    let [height, width] = a.shape();
    if x > 0 && y > 0 && x + 1 < width && y + 1 < height {
        *out = a[[y - 1, x]] + a[[y + 1, x]] + a[[y, x - 1]] + a[[y, x + 1]];
    }
}

/// Here the stencil's index is no launch's, and may be anything.
#[ocl::kernel]
fn stencil_at(#[each] at: [usize; 2], a: View<i32, 2>, #[each] out: &mut i32) {
    stencil(at, a, out);
}

#[ocl::kernel]
fn centre(group: Group<3, 5>, #[each] x: &mut Own<i32>) {
    let sum = group::sum(group, x);
    group.each(|item| x[item] -= sum);
}

#[test]
fn a_stencil_and_a_groups_sum_need_none() -> ocl::Result<()> {
    assert!(!stencil::source()?.contains("fail(") && !centre::source()?.contains("fail(fault"));
    let (a, out) = (counting(&[3, 4]), Array::full(queue(), [4, 5], -1)?);
    stencil::launch(&a, &out)?;
    assert_eq!(out.to_vec()?[5..10], [-1, 20, 24, -1, -1]);

    thorough!();
    let out = upload(&[0]);
    stencil_at::launch(upload(&[usize::MAX, 1]), &a, &out)?;
    assert_err(out.to_vec(), &["is out of range for a length of 3"]);
    Ok(())
}
