//! Users' functions in expressions.

use ocl::algo::expr;
use ocl::lang::Number;

use crate::common::assert_err;
use crate::*;

#[ocl::function]
fn smooth(x: f32, edge: f32) -> f32 {
    let t = (x / edge).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[test]
fn a_function_is_fused_into_a_sum() -> ocl::Result<()> {
    let values = [-1.0, 0.125, 0.25, 0.375, 9.0];
    let x = array(&values, &[5]);
    let total = smooth::map(&x, 0.5).sum()?;
    assert_eq!(total.to_scalar()?, values.iter().map(|&x| smooth(x, 0.5)).sum::<f32>());
    Ok(())
}

#[ocl::function]
fn is_between<T: Number>(
    x: T,
    low: T,
    high: T,
    has_low: bool,
    has_high: bool,
    flips: bool,
) -> bool {
    ((x > low || has_low && x == low) && (x < high || has_high && x == high)) ^ flips
}

#[test]
fn many_arguments_of_several_types_are_broadcast() -> ocl::Result<()> {
    thorough!();
    let (x, flips) = (counting(&[4]), array(&[false, true], &[2, 1]));
    let inside = is_between::map(&x, 1, &x * 0 + 3, true, expr(&x).lt(0), &flips).to_array()?;
    assert_eq!(inside.to_vec()?, [false, true, true, false, true, false, false, true]);
    Ok(())
}

#[ocl::function]
fn digit(at: u8) -> u8 {
    [3, 1, 4][at as usize]
}

#[test]
fn a_call_that_select_discards_does_not_fail() -> ocl::Result<()> {
    let x = upload(&[2, 5, 0]);
    let below = |limit: u8| {
        expr(&x).lt(limit).select(digit::map(&x), digit::map(&x / 3) + 10).eval()?.to_vec()
    };
    assert_eq!(below(3)?, [4, 11, 3]);
    assert_err(below(9), &["index 5 is out of range for a length of 3", "mapping.rs"]);
    Ok(())
}
