//! Element-wise functions that are made of others, against Rust's own.

use fastrand::Rng;
use ocl::Result;
use ocl::array::{Expr, Storable, stack};

use crate::support::*;

/// A name, an expression, and the same on the host.
type Case<'a, T, R> = (&'a str, Expr<R>, &'a dyn Fn(T, T) -> R);

/// Computes all the expressions in one kernel, and compares each element with the host's.
fn check<T: Storable + std::fmt::Debug, R: Storable + std::fmt::Debug>(
    pairs: &[(T, T)],
    cases: &[Case<T, R>],
    is_same: impl Fn(R, R) -> bool,
) -> Result<()> {
    let numbers = line(&Vec::from_iter(0..cases.len() as u32)).insert_axis(1)?;
    let choose = |others, (number, (_, case, _)): (u32, &(_, Expr<R>, _))| {
        numbers.eq(number).select(case, others)
    };
    let all = (0..).zip(cases).fold(cases[0].1.clone(), choose).to_vec()?;
    for ((name, _, host), results) in cases.iter().zip(all.chunks(pairs.len())) {
        for (&(a, b), &got) in pairs.iter().zip(results) {
            assert!(
                is_same(got, host(a, b)),
                "{name} of {a:?} and {b:?} is {got:?}, not {:?}",
                host(a, b)
            );
        }
    }
    Ok(())
}

macro_rules! integers {
    ($($name:ident: $t:ty, $is_wanted:expr;)*) => {$(
        #[test]
        fn $name() -> Result<()> {
            need!($is_wanted, "a more thorough tier, on a quick driver");
            let rng = &mut Rng::with_seed(1);
            let edges = [0, 1, 2, 7, !0, !6, <$t>::MIN, <$t>::MAX];
            let mut pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.map(|b| (a, b))));
            pairs.extend((0..200).map(|_| (rng.u64(..) as $t, rng.u64(..) as $t >> rng.u32(..<$t>::BITS))));
            let (a, b): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let (a, b) = (line(&a), line(&b));
            let (by, divisor) = (b.cast::<u32>(), &b | 1);
            let floor = |a: $t, b: $t| (a as i128 * (b as i128).signum()).div_euclid((b as i128).abs());
            check(&pairs, &[
                ("count_ones", a.count_ones().cast(), &|a, _| a.count_ones() as $t),
                ("count_zeros", a.count_zeros().cast(), &|a, _| a.count_zeros() as $t),
                ("leading_zeros", b.leading_zeros().cast(), &|_, b| b.leading_zeros() as $t),
                ("trailing_zeros", a.trailing_zeros().cast(), &|a, _| a.trailing_zeros() as $t),
                ("rotate_left", a.rotate_left(&by), &|a, b| a.rotate_left(b as u32)),
                ("rotate_right", a.rotate_right(&by), &|a, b| a.rotate_right(b as u32)),
                ("swap_bytes", a.swap_bytes(), &|a, _| a.swap_bytes()),
                ("reverse_bits", a.reverse_bits(), &|a, _| a.reverse_bits()),
                ("pow", a.pow(&by), &|a, b| a.wrapping_pow(b as u32)),
                ("saturating_add", a.saturating_add(&b), &|a, b| a.saturating_add(b)),
                ("saturating_sub", a.saturating_sub(&b), &|a, b| a.saturating_sub(b)),
                ("sign", a.sign(), &|a, _| (a as i128).signum() as $t),
                ("div_floor", a.div_floor(&divisor), &|a, b| floor(a, b | 1) as $t),
                ("rem_floor", a.rem_floor(&divisor), &|a, b| a.wrapping_sub((floor(a, b | 1) as $t).wrapping_mul(b | 1))),
            ], |got, expected| got == expected)
        }
    )*};
}

integers! {
    of_i32: i32, true;
    of_i8: i8, is_thorough();
    of_u64: u64, is_thorough();
    of_u16: u16, is_exhaustive();
    of_i64: i64, is_exhaustive();
}

#[test]
fn of_floats() -> Result<()> {
    let edges =
        [0.0, -0.0, 0.1, 1.0, -2.5, 3.5, -7.0, 200.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.map(|b| (a, b))));
    let (a, b): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let (a, b) = (line(&a), line(&b));
    let rest = |a: f32, b: f32| if a % b * b < 0.0 { a % b + b } else { (a % b).copysign(b) };
    let or_nan =
        |a: f32, b: f32, value: f32| if a.is_nan() || b.is_nan() { f32::NAN } else { value };
    check(
        &pairs,
        &[
            ("maximum", a.maximum(&b), &|a, b| or_nan(a, b, a.max(b))),
            ("minimum", a.minimum(&b), &|a, b| or_nan(a, b, a.min(b))),
            ("sign", a.sign(), &|a, _| if a == 0.0 { 0.0 } else { a.signum() }),
            ("powi", a.powi(-5) + b.powi(0), &|a, _| a.powi(-5) + 1.0),
            ("round_ties_even", a.round_ties_even(), &|a, _| a.round_ties_even()),
            ("is_sign_negative", (a.is_sign_negative() & !a.is_nan()).cast(), &|a, _| {
                f32::from(a.is_sign_negative() && !a.is_nan())
            }),
            ("ln_add_exp", a.ln_add_exp(&b), &|a, b| {
                (f64::from(a).exp() + f64::from(b).exp()).ln() as f32
            }),
            ("rem_floor", a.rem_floor(&b), &rest),
            ("div_floor", a.div_floor(&b), &|a, b| match (
                a.is_infinite() && b != 0.0,
                b.is_infinite(),
            ) {
                (true, _) => f32::NAN,
                (_, true) if a * b < 0.0 => -1.0,
                _ => (f64::from(a) / f64::from(b)).floor() as f32,
            }),
            ("erf", a.erf() + a.erfc(), &|a, _| or_nan(a, a, 1.0)),
        ],
        |got, expected| {
            got == expected
                || (got / expected - 1.0).abs() < 1e-5
                || got.is_nan() && expected.is_nan()
        },
    )?;

    let x = line(&[1.0f32]);
    let both = stack(0, &[x.next_after(2.0), x.erf()])?.to_vec()?;
    assert!(both[0] == 1.0 + f32::EPSILON && (both[1] - 0.842_700_8).abs() < 1e-6, "{both:?}");
    Ok(())
}
