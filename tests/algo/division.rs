//! Integer division by zero, which fails when the result is read.

use ocl::algo::{self, expr};
use ocl::array::Array;
use ocl::error::ErrorKind;

use crate::common::assert_err;
use crate::support::*;

#[test]
fn the_error_has_the_dividend_and_the_line_and_spares_other_results() -> ocl::Result<()> {
    let (x, y, z) = (upload(&[6, -7, 8]), upload(&[2, 0, 4]), upload(&[3, 7, 1]));
    let (bad, line) = ((&x / &y).eval()?, line!());
    assert_eq!((&x / &z).eval()?.to_vec()?, [2, -1, 8]);
    assert_eq!(bad.to_vec().unwrap_err().kind(), ErrorKind::KernelFailed);
    assert_err(bad.to_vec(), &["division by zero: -7 / 0", &format!("division.rs:{line}")]);
    Ok(())
}

#[test]
fn an_operand_that_select_discards_does_not_fail() -> ocl::Result<()> {
    let (x, y) = (upload(&[6u8, 7, 9]), upload(&[2u8, 0, 4]));
    let rest = &x % &y;
    // The remainder is used in two places, and the second is behind two masks.
    let pick = |first: u8, second: u8| {
        let inner = expr(&x).eq(second).select(&rest + 100, 50);
        expr(&x).eq(first).select(&rest, expr(&x).lt(9).select(inner, 60)).eval()?.to_vec()
    };
    assert_eq!(pick(9, 6)?, [100, 50, 1]);
    assert_err(pick(7, 6), &["7 % 0"]);
    assert_err(pick(9, 7), &["7 % 0"]);
    Ok(())
}

#[test]
fn a_scalar_zero_fails_only_where_it_is_used() -> ocl::Result<()> {
    thorough!();
    let x = upload(&[1u64, u64::MAX]);
    let above = |limit: u64| expr(&x).gt(limit).select(&x / 0, 5).eval()?.to_vec();
    assert_eq!(above(u64::MAX)?, [5, 5]);
    assert_err(above(1), &["18446744073709551615 / 0"]);
    Ok(())
}

#[test]
fn what_lies_beside_the_elements_does_not_fail() -> ocl::Result<()> {
    thorough!();
    for len in [1, 33, 1025] {
        let divisors = Vec::from_iter((0..3 * (len + 7)).map(|at| i32::from(at % (len + 7) < len)));
        let whole = Array::from_slice(queue(), &divisors, [3, len + 7])?;
        let (row, block) = (whole.index_axis(0, 0)?, whole.slice_axis(1, 0..len as isize)?);
        let row = row.slice_axis(0, 0..len as isize)?;
        assert_eq!(algo::sum(2 / &row)?, 2 * len as i32);
        assert_eq!((2 / &block).to_array()?.to_vec()?, vec![2; 3 * len]);
        assert_eq!((2 / &block).sum_axis(1)?.to_vec()?, [2 * len as i32; 3]);
        assert_err(algo::sum(2 / &whole), &["2 / 0"]);
    }
    Ok(())
}

#[test]
fn compaction_drops_a_failure_and_scattering_does_not() -> ocl::Result<()> {
    thorough!();
    let (x, y) = (upload(&[6u32, 7, 8]), upload(&[2u32, 0, 4]));
    assert_eq!(algo::compact(&x / &y, expr(&y).ne(0))?.unwrap().to_vec()?, [3, 2]);
    let kept = algo::compact(&x / &y, expr(&y).ne(2));
    assert_err(kept.and_then(|kept| kept.unwrap().to_vec()), &["7 / 0"]);
    // With a remainder of floats, llvmpipe stores the values first.
    let halves = upload(&[0.5f32; 3]);
    let unless = |divisor: u32| expr(&y).ne(divisor) & (&halves % 1.0).gt(0.0);
    assert_eq!(algo::compact(&x / &y, unless(0))?.unwrap().to_vec()?, [3, 2]);
    let kept = algo::compact(&x / &y, unless(2));
    assert_err(kept.and_then(|kept| kept.unwrap().to_vec()), &["7 / 0"]);
    let out = zeros::<u32>(5);
    assert_err(algo::scatter(&x / &y, &y, &out).and_then(|()| out.to_vec()), &["7 / 0"]);
    Ok(())
}
