//! Reductions and scans with a user's function.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, arr0};
use ocl::array::Array;
use ocl::{OclPrm, Result};

use crate::support::*;

/// `x * factor + term`. Such steps don't commute.
#[derive(OclPrm, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Step {
    factor: u32,
    term: u32,
}

#[ocl::function]
fn then(first: Step, second: Step) -> Step {
    let term = first.term.wrapping_mul(second.factor).wrapping_add(second.term);
    Step { factor: first.factor.wrapping_mul(second.factor), term }
}

#[ocl::function]
fn positive_sum(a: i32, b: i32) -> i32 {
    assert!(b > 0, "{b} is not positive");
    a + b
}

/// Not the step that does nothing, so that it shows if it is used twice.
const START: Step = Step { factor: 3, term: 1 };

fn steps(seed: u64, shape: &[usize]) -> ArrayD<Step> {
    random(&mut Rng::with_seed(seed), shape, |rng| Step {
        factor: rng.u32(..) | 1,
        term: rng.u32(..),
    })
}

fn check_axis(host: &ArrayD<Step>, x: &Array<Step>, axis: usize) -> Result<()> {
    let what = format!("axis {axis} of {:?}", host.shape());
    assert_same(
        &what,
        &x.reduce_axis::<then>(START, axis)?,
        &host.fold_axis(Axis(axis), START, |&a, &b| then(a, b)),
    );
    let mut expected = host.clone();
    for lane in expected.lanes_mut(Axis(axis)) {
        lane.into_iter().fold(START, |so_far, step| {
            *step = then(so_far, *step);
            *step
        });
    }
    assert_same(&what, &x.scan_axis::<then>(START, axis)?, &expected);
    Ok(())
}

#[test]
fn quick_the_order_is_kept() -> Result<()> {
    let host = steps(0, &[300]);
    check_axis(&host, &upload(&host), 0)
}

#[test]
fn lines_of_any_length() -> Result<()> {
    thorough!();
    for len in [0, 1, 2, 15, 16, 17, 63, 64, 65, 128, 257, 4096, 4097, 1_000_003] {
        let host = steps(len as u64, &[len]);
        check_axis(&host, &upload(&host), 0)?;
    }
    Ok(())
}

#[test]
fn any_axes_of_a_view() -> Result<()> {
    thorough!();
    let host = steps(1, &[70, 3, 130]);
    let (x, host) = (upload(&host).t(), host.t().to_owned());
    (0..if is_exhaustive() { 3 } else { 1 }).try_for_each(|axis| check_axis(&host, &x, axis))?;
    let total = host.iter().copied().fold(START, then);
    assert_same("all", &x.reduce::<then>(START)?, &arr0(total).into_dyn());
    assert_eq!(x.scan::<then>(START)?.index_axis(0, -1)?.to_scalar()?, total);
    let outer = host.axis_iter(Axis(1)).map(|plane| plane.iter().copied().fold(START, then));
    assert_eq!(x.reduce_axis::<then>(START, [-1, 0])?.to_vec()?, Vec::from_iter(outer));
    Ok(())
}

#[test]
fn a_failure_names_the_call_and_both_places() -> Result<()> {
    thorough!();
    let words = ["Array::reduce", "-5 is not positive, in tests", "(at tests"];
    assert_fails(&line(&[1, 2, -5, 4]).reduce::<positive_sum>(0)?, &words);
    Ok(())
}

#[test]
fn products_of_integers_are_exact_or_fail() -> Result<()> {
    thorough!();
    assert_eq!(line(&[-2i32; 31]).product()?.to_scalar()?, i32::MIN);
    assert_fails(&line(&[2i32; 31]).product()?, &["Array::product", "doesn't fit"]);
    assert_fails(&line(&[3i32; 200]).product()?, &["about inf"]);
    let mut factors = [i32::MAX; 200];
    factors[150] = 0;
    assert_eq!(line(&factors).product()?.to_scalar()?, 0);
    assert_eq!(line::<i32>(&[]).product()?.to_scalar()?, 1);
    if is_exhaustive() {
        assert_fails(&line(&factors).cumprod()?, &["doesn't fit"]);
        assert_eq!(line(&[200u8, 200, 200]).cumprod()?.to_vec()?, [200, 40_000, 8_000_000]);
    }
    Ok(())
}
