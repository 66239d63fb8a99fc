//! Operators, casts and functions. A scalar picks among many, so each type needs one program.

use fastrand::Rng;
use ocl::Buffer;
use ocl::algo::{self, Expr, Number, expr};

use crate::support::*;

/// A name, an expression, and what it should yield for two inputs.
type Case<T, R> = (&'static str, Expr<R>, fn(T, T) -> R);

/// Every pair of `special` values, then `more`.
fn pairs<T: Copy>(special: &[T], mut more: impl FnMut() -> Vec<T>) -> (Vec<T>, Vec<T>) {
    let all = special.iter().flat_map(|&a| special.iter().map(move |&b| (a, b)));
    all.chain(more().into_iter().zip(more())).unzip()
}

fn check_cases<T: Copy, R: Number>(
    (a, b): (&[T], &[T]),
    cases: &[Case<T, R>],
    check: impl Fn(&str, &[R], &[R]),
) {
    for (chosen, (name, _, reference)) in cases.iter().enumerate() {
        let chosen = expr(chosen as u32);
        let mut all = expr(R::zero());
        for (at, (_, case, _)) in (0..).zip(cases) {
            all = chosen.clone().eq(at).select(case, all);
        }
        let expected: Vec<R> = a.iter().zip(b).map(|(&a, &b)| reference(a, b)).collect();
        check(name, &all.eval().unwrap().to_vec().unwrap(), &expected);
    }
}

macro_rules! comparisons {
    ($t:ty, $x:ident, $y:ident) => {
        [
            ("<", expr($x).lt($y).cast(), (|a, b| u8::from(a < b) as $t) as fn($t, $t) -> $t),
            ("<=", expr($x).le($y).cast(), |a, b| u8::from(a <= b) as $t),
            (">", expr($x).gt($y).cast(), |a, b| u8::from(a > b) as $t),
            (">=", expr($x).ge($y).cast(), |a, b| u8::from(a >= b) as $t),
            ("==", expr($x).eq($y).cast(), |a, b| u8::from(a == b) as $t),
            ("!=", expr($x).ne($y).cast(), |a, b| u8::from(a != b) as $t),
            ("min", expr($x).min($y), |a, b| a.min(b)),
            ("max", expr($x).max($y), |a, b| a.max(b)),
            ("clamp", expr($x).clamp(1 as $t, 90 as $t), |a, _| a.clamp(1 as $t, 90 as $t)),
        ]
    };
}

macro_rules! integer_operators {
    ($($name:ident: $t:ty, $affordable:expr;)*) => {$(
        #[test]
        fn $name() {
            need!($affordable, "the thorough tier, and a driver that builds quickly");
            let mut rng = Rng::with_seed(3);
            let (a, b) = pairs(<$t>::EXTREMES, || wild(&mut rng, 4100));
            let (x, y) = (&upload(&a), &upload(&b));
            let mut cases: Vec<Case<$t, $t>> = vec![
                ("+", x + y, <$t>::wrapping_add),
                ("-", x - y, <$t>::wrapping_sub),
                ("*", x * y, <$t>::wrapping_mul),
                ("/", expr(y).eq(0).select(0, x / y), |a, b| if b == 0 { 0 } else { a.wrapping_div(b) }),
                ("%", expr(y).eq(0).select(0, x % y), |a, b| if b == 0 { 0 } else { a.wrapping_rem(b) }),
                ("<<", x << y, |a, b| a.wrapping_shl(b as u32)),
                (">>", x >> y, |a, b| a.wrapping_shr(b as u32)),
                ("&", x & y, |a, b| a & b),
                ("|", x | y, |a, b| a | b),
                ("^", x ^ y, |a, b| a ^ b),
                ("!", !x, |a, _| !a),
                ("neg", -x, |a, _| a.wrapping_neg()),
                ("abs", expr(x).abs(), |a, _| a.abs_diff(0) as $t),
                ("scalars", 100 as $t - x / 3, |a, _| <$t>::wrapping_sub(100, a / 3)),
                ("overflow", (x + 1).gt(x).cast(), |a, _| (a != <$t>::MAX) as $t),
            ];
            cases.extend(comparisons!($t, x, y));
            check_cases((&a, &b), &cases, assert_values);
        }
    )*};
}

integer_operators! {
    operators_of_i8: i8, is_thorough();
    operators_of_u8: u8, is_exhaustive();
    operators_of_i16: i16, is_exhaustive();
    operators_of_u16: u16, is_exhaustive();
    operators_of_i32: i32, true;
    operators_of_u32: u32, is_exhaustive();
    operators_of_i64: i64, is_exhaustive();
    operators_of_u64: u64, is_thorough();
    operators_of_isize: isize, is_exhaustive();
}

macro_rules! float_tests {
    ($t:ident, $exact:ident, $functions:ident, $can_run:expr) => {
        #[test]
        fn $exact() {
            need!($can_run, "doubles, the thorough tier, and a driver that builds quickly");
            let mut rng = Rng::with_seed(4);
            let more = || (0..4100).map(|_| (rng.$t() - 0.5) * 200.0).collect();
            let (a, b) = pairs($t::EXTREMES, more);
            let (x, y) = (&upload(&a), &upload(&b));
            let (small, even) = (expr(x).lt(1.0), expr(y).floor().eq(2.0 * (y * 0.5).floor()));
            fn both(a: $t, b: $t) -> (bool, bool) {
                (a < 1.0, b.floor() == 2.0 * (b * 0.5).floor())
            }
            let mut cases: Vec<Case<$t, $t>> = vec![
                ("+", x + y, |a, b| a + b),
                ("-", x - y, |a, b| a - b),
                ("unfused", x * y + x, |a, b| a * b + a),
                ("neg", -x, |a, _| -a),
                ("abs", expr(x).abs(), |a, _| a.abs()),
                ("floor", expr(x).floor(), |a, _| a.floor()),
                ("ceil", expr(x).ceil(), |a, _| a.ceil()),
                ("round", expr(x).round(), |a, _| a.round()),
                ("trunc", expr(x).trunc(), |a, _| a.trunc()),
                ("is_nan", expr(x).is_nan().cast(), |a, _| a.is_nan().into()),
                ("is_finite", expr(x).is_finite().cast(), |a, _| a.is_finite().into()),
                ("is_infinite", expr(x).is_infinite().cast(), |a, _| a.is_infinite().into()),
                ("and", (&small & &even).cast(), |a, b| (both(a, b) == (true, true)).into()),
                ("or", (&small | &even).cast(), |a, b| (both(a, b) != (false, false)).into()),
                ("xor", (small ^ !even).cast(), |a, b| (both(a, b).0 == both(a, b).1).into()),
            ];
            cases.extend(comparisons!($t, x, y));
            check_cases((&a, &b), &cases, assert_values);
        }

        #[test]
        fn $functions() {
            need!($can_run, "doubles, the thorough tier, and a driver that builds quickly");
            let mut rng = Rng::with_seed(5);
            let (a, b) = pairs(&[], || (0..300).map(|_| rng.$t() * 0.9 + 0.05).collect());
            let (x, y) = (&upload(&a), &upload(&b));
            let mut cases: Vec<Case<$t, $t>> = vec![
                ("/", x / y, |a, b| a / b),
                ("%", x % y, |a, b| a % b),
                ("acosh", (x + 2.0).acosh(), |a, _| (a + 2.0).acosh()),
                ("copysign", expr(x).copysign(y - 0.5), |a, b| a.copysign(b - 0.5)),
                ("mul_add", expr(x).mul_add(y, 3.0), |a, b| a.mul_add(b, 3.0)),
                ("powf", expr(x).powf(y), $t::powf),
                ("hypot", expr(x).hypot(y), $t::hypot),
                ("atan2", expr(x).atan2(y), $t::atan2),
            ];
            cases.extend(unary_cases!(
                $t, x: sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan sinh
                cosh tanh asinh atanh
            ));
            check_cases((&a, &b), &cases, |name, got, expected| {
                for (got, expected) in got.iter().zip(expected) {
                    let is_close = (got - expected).abs() <= 16.0 * $t::EPSILON * expected.abs();
                    assert!(is_close, "{name}: {got}, not {expected}");
                }
            });
        }
    };
}

macro_rules! unary_cases {
    ($t:ty, $x:ident: $($function:ident)*) => {
        [$({
            let reference: fn($t, $t) -> $t = |a, _| a.$function();
            (stringify!($function), expr($x).$function(), reference)
        }),*]
    };
}

float_tests!(f32, operators_of_f32, functions_of_f32, true);
float_tests!(f64, operators_of_f64, functions_of_f64, has_doubles() && is_exhaustive());

#[test]
fn casts_are_those_of_rust() {
    let mut rng = Rng::with_seed(6);
    let edges =
        [127.9, 128.0, -128.9, -129.0, 255.5, 256.0, -0.9, 2147483648.0, 4294967296.0, 1e19];
    let (a, b) = pairs(&[f32::EXTREMES, &edges].concat(), || wild(&mut rng, 1000));
    let x = &upload(&a);
    type Reference = fn(f32, f32) -> i64;
    macro_rules! through {
        ($($t:ty),*) => {[$(
            (stringify!($t), expr(x).cast::<$t>().cast(), (|a, _| a as $t as i64) as Reference)
        ),*]};
    }
    let mut cases = through!(i8, u8, i16, u16, i32, u32, i64, u64).to_vec();
    cases.push(("narrower", expr(x).cast::<i64>().cast::<i8>().cast(), |a, _| {
        a as i64 as i8 as i64
    }));
    cases.push(("back", expr(x).cast::<u32>().cast::<f32>().cast(), |a, _| a as u32 as f32 as i64));
    check_cases((&a, &b), &cases, assert_values);
}

#[test]
fn mixed_widths_and_indices_at_any_length() {
    let mut rng = Rng::with_seed(7);
    for len in lengths(&mut rng) {
        let (a, b) = (wild::<u8>(&mut rng, len), wild::<i64>(&mut rng, len));
        let (x, y, out) = (upload(&a), upload(&b), zeros(len));
        (expr(&x).cast::<i16>() + expr(&y).cast() - algo::index()).eval_into(&out).unwrap();
        let one = |at: usize| i16::from(a[at]).wrapping_add(b[at] as i16).wrapping_sub(at as i16);
        assert_bits("mixed", &out, &(0..len).map(one).collect::<Vec<_>>());
    }
}

#[test]
fn a_shared_part_is_computed_once() {
    let x = upload(&[3u32, 5, 11]);
    // As a tree this would have 2^200 leaves.
    let step = expr(1);
    let deep = (0..200).fold(expr(&x), |e, _| &e * &e + &step);
    let reference = |x: u32| (0..200).fold(x, |e, _| e.times(e).plus(1));
    assert_bits("deep", &deep.eval().unwrap(), &[3, 5, 11].map(reference));
}

#[test]
fn sub_buffers_leave_their_neighbours_alone() {
    let whole: Buffer<u32> = upload(&[2; 4096]);
    let [from, to] = [1024, 2048].map(|at| whole.create_sub_buffer(None, at, 1001).unwrap());
    (&from * &from + 7).eval_into(&to).unwrap();
    algo::inclusive_scan_into(&to, &from).unwrap();
    let mut expected = vec![2; 4096];
    expected[2048..][..1001].fill(11);
    expected[1024..][..1001].copy_from_slice(&running_sums(&[11; 1001]));
    assert_bits("the parent", &whole, &expected);
}

#[test]
fn thousands_of_operators_leaning_either_way() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    let x = upload(&[3u32, 5, 11]);
    let long = (0..1000).fold(expr(&x), |e, _| &x + (&e + &x));
    assert_bits("long", &long.eval().unwrap(), &[3, 5, 11].map(|x| 2001 * x));
}

#[test]
fn an_expression_borrows_only_until_its_last_use_and_may_change_threads() {
    let x = upload(&[3u32]);
    let e = &x * &x + 7;
    let y = std::thread::scope(|scope| scope.spawn(|| e.clone().eval()).join()).unwrap();
    drop(x);
    assert_bits("x * x + 7", &y.unwrap(), &[16]);
}

#[test]
fn sha_256_with_all_its_literals() {
    thorough!();
    fn primes() -> impl Iterator<Item = f64> {
        (2u32..).filter(|n| (2..*n).all(|d| n % d != 0)).map(f64::from)
    }
    let fraction = |root: f64| (root.fract() * 2f64.powi(32)) as u32;
    let turn = |x: &Expr<u32>, by: u32| (x >> by) | (x << (32 - by));
    let start = Vec::from_iter(primes().take(8).map(|prime| fraction(prime.sqrt())));

    // The padded message "abc".
    let first = ocl::array::Array::from_slice(queue(), &[0x6162_6380u32], [1]).unwrap();
    let mut w = vec![expr(&first)];
    w.extend((1..16).map(|at| expr(if at == 15 { 24 } else { 0 })));
    for t in 16..64 {
        let (a, b) = (&w[t - 15], &w[t - 2]);
        let sigmas =
            (turn(a, 7) ^ turn(a, 18) ^ (a >> 3)) + (turn(b, 17) ^ turn(b, 19) ^ (b >> 10));
        w.push(sigmas + &w[t - 16] + &w[t - 7]);
    }
    let mut state: [Expr<u32>; 8] = std::array::from_fn(|at| expr(start[at]));
    for (w, prime) in w.iter().zip(primes()) {
        let [a, b, c, d, e, f, g, h] = state;
        let mixed = (turn(&e, 6) ^ turn(&e, 11) ^ turn(&e, 25)) + ((&e & &f) ^ (!&e & &g));
        let t1 = h + mixed + fraction(prime.cbrt()) + w;
        let t2 = (turn(&a, 2) ^ turn(&a, 13) ^ turn(&a, 22)) + ((&a & &b) ^ (&a & &c) ^ (&b & &c));
        state = [&t1 + t2, a, b, c, d + t1, e, f, g];
    }
    assert_bits("the first word", &(&state[0] + start[0]).eval().unwrap(), &[0xba78_16bf]);
}

#[test]
fn more_different_scalars_than_a_kernel_has_arguments() {
    let x = ocl::array::Array::from_slice(queue(), &[1i64, -5], [2]).unwrap();
    let step = |sum: Expr<i64>, k: i64| {
        (sum ^ expr(k as i8).cast::<i64>()) * (k << 33 | 1) + expr(k as u32).cast()
    };
    let on_host =
        |x| (-30..30).fold(x, |sum: i64, k| (sum ^ k).times(k << 33 | 1).plus(k as u32 as i64));
    assert_bits("mixed", &(-30..30).fold(expr(&x), step).eval().unwrap(), &[1, -5].map(on_host));
}

#[test]
fn too_many_views_are_refused_with_the_true_limit() {
    let x = ocl::array::Array::from_slice(queue(), &[1u32; 9000], [9000]).unwrap();
    let sum = |views: usize| {
        let view = |at: usize| expr(x.slice_axis(0, at as isize..at as isize + 2).unwrap());
        (1..views).fold(view(0), |sum, at| sum + view(at)).to_array()
    };
    let text = sum(8000).unwrap_err().to_string();
    assert!(text.contains("reads 8000 different") && text.contains("a part of it first"), "{text}");
    let limit = text.split("allows ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    let limit: usize = limit.parse().unwrap();
    assert!(sum(limit + 1).is_err());
    // These take minutes to compile so many.
    if crate::common::is_thorough()
        && !["Intel", "NVIDIA", "rusticl"].into_iter().any(crate::common::platform_is)
    {
        assert_eq!(sum(limit).unwrap().to_vec().unwrap(), [limit as u32; 2]);
    }
}

/// Alone in its kernel, this cast is one that llvmpipe can crash on.
#[test]
fn a_float_is_stored_as_a_narrow_integer() {
    let x = upload(&[-300.0f32, -1.9, 127.5, f32::NAN, 1e20]);
    assert_bits("i8", &expr(&x).cast::<i8>().eval().unwrap(), &[-128, -1, 127, 0, 127]);
}
