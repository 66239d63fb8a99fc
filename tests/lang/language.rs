//! The language's constructs. Each function takes a number and returns one, so that one program runs
//! them all.

use std::ops::{Add, AddAssign, Mul, Neg};

use ocl::OclPrm;
use ocl::lang::{Integer, Number};

use crate::*;

#[ocl::function]
#[allow(clippy::unnecessary_cast, reason = "a cast gives its literal a type")]
fn literals(n: i32) -> i64 {
    let mut small = 200;
    small += n as u8 % 50;
    let (wide, unsuffixed) = (3_000_000_000 + n as i64, 1 << (n & 15));
    let casts = !0 as u16 as i64 + -1 as i8 as i64 + 2.9 as i64 + b'a' as i64 + i64::from(true);
    wide + small as i64 + unsuffixed as i64 + casts + i64::from(-128i8) + (i64::MIN >> 60)
}

#[ocl::function]
fn order_of_effects(n: i32) -> i64 {
    let (mut x, mut a) = (n, [1, 2, 3]);
    let sum =
        x + {
            x = 5;
            x
        } + bump(&mut x) * x;
    a[bump(&mut x) as usize % 3] = x;
    let is_lazy = n > 3 && bump(&mut x) > 0 || bump(&mut x) > 100;
    (a[0], x) = (x, a[0]);
    for element in a {
        a[2] += element;
    }
    let x = x * 2;
    (sum + 7 * a[0] + 11 * a[1] + 13 * a[2] + 17 * x + is_lazy as i32) as i64
}

#[ocl::function]
fn bump(x: &mut i32) -> i32 {
    *x += 1;
    *x
}

#[ocl::function]
fn loops(n: i32) -> i64 {
    let mut total = 0i64;
    'outer: for a in (-4..n % 9).rev() {
        for b in (a..7).step_by(3).rev() {
            if b == 2 {
                continue 'outer;
            } else if a + b == 9 {
                break 'outer;
            }
            total = total * 3 % 1009 + b as i64;
        }
    }
    for (at, byte) in (250..=u8::MAX).rev().step_by(n as usize % 4 + 1).enumerate() {
        total += at as i64 * byte as i64;
    }
    for byte in (n as i8..i8::MAX).step_by([1, 7, 100, 256, usize::MAX][n as usize % 5]) {
        total = total * 3 % 1009 + byte as i64;
    }
    for at in (u64::MAX - 9..u64::MAX).step_by(n as usize % 11 + 1) {
        total += (at % 16) as i64;
    }
    let mut left = n.unsigned_abs();
    while left > 1 {
        left /= 3;
        total += 1;
    }
    let found = loop {
        left += 7;
        if left % 5 == 0 {
            break left;
        }
    };
    let early = 'block: {
        if n % 2 == 0 {
            break 'block 1000;
        }
        2000
    };
    total + found as i64 + early
}

const LIMIT: i32 = 12;

#[ocl::function]
fn patterns(n: i32) -> i64 {
    let [a, _, (b, c)] = [(n, 1), (2, 3), (4, n)];
    let kind = match (n, n % 2 == 0) {
        (-1 | 0, _) => return -5,
        (LIMIT, true) => 1,
        (small @ 1..5, false) => small * 10,
        (big, is_even) if big > 20 && is_even => 3,
        (..0, _) => 4,
        _ => 5,
    };
    let pair = &mut (a.0 + b, c);
    let (first, second) = pair;
    *first += *second;
    (kind + pair.0 * 100 + matches!(n, 3 | 7..=9 if n != 8) as i32) as i64
}

#[ocl::function]
#[allow(clippy::needless_late_init)]
fn late_and_partial(n: i32) -> i64 {
    let (kind, pair): (u8, _);
    let sum;
    if let (1..=9, true) = (n, n % 2 == 0) {
        (kind, pair) = (1, [n, 2]);
    } else if let LIMIT = n {
        (kind, pair) = (2, [3, n]);
    } else {
        (kind, pair) = (3, [n; 2]);
    }
    let ([first, ..], (.., last)) = (pair, (1u8, 2f32, pair[1]));
    let [a, .., b, c] = [n, 1, 2, 3, first];
    let (mut left, mut turns) = (n, 0);
    'halving: while let big @ 3.. = left {
        (left, turns) = (big / 2, turns + 1);
        if turns == 3 {
            break 'halving;
        }
    }
    let [0..20, small] = [n, last] else { return -7 };
    sum = a + 3 * b + 5 * c + 7 * turns + 11 * small;
    sum as i64 * 4 + kind as i64
}

#[ocl::function]
fn zipped(n: i32) -> i64 {
    const WEIGHTS: [i32; 4] = [2, 3, 5, 7];
    let (mut sums, terms, mut total) = ([n; 3], [1, n, 4, 9, 16], 0);
    for ((sum, term), weight) in sums.iter_mut().zip(&terms).zip(WEIGHTS) {
        *sum += term * weight;
    }
    for (at, (&term, sum)) in terms.iter().zip(sums).rev().step_by(2).enumerate() {
        total = 10 * total + (at as i32 + 1) * term + sum;
    }
    total as i64
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Gaussian {
    re: i32,
    im: i32,
}

#[ocl::function]
impl Gaussian {
    const I: Gaussian = Gaussian { re: 0, im: 1 };

    fn new(re: i32) -> Self {
        Self { re, ..Self::I }
    }

    /// Numbers have a method of this name too.
    fn abs(&self) -> i32 {
        self.re.abs() + self.im.abs()
    }

    fn conjugate(&mut self) {
        self.im = -self.im;
    }

    fn swapped(mut self) -> Gaussian {
        (self.re, self.im) = (self.im, self.re);
        self
    }
}

#[ocl::function]
impl Add for Gaussian {
    type Output = Gaussian;

    fn add(self, Gaussian { re, im }: Gaussian) -> Self::Output {
        Gaussian { re: self.re + re, im: self.im + im }
    }
}

#[ocl::function]
impl Mul<Gaussian> for i32 {
    type Output = Gaussian;

    fn mul(self, z: Gaussian) -> Gaussian {
        Gaussian { re: self * z.re, im: self * z.im }
    }
}

#[ocl::function]
impl Neg for Gaussian {
    type Output = Gaussian;

    fn neg(self) -> Gaussian {
        -1 * self
    }
}

#[ocl::function]
impl AddAssign<i32> for Gaussian {
    fn add_assign(&mut self, term: i32) {
        self.re += term;
    }
}

#[ocl::function]
fn structs(n: i32) -> i64 {
    let mut all = [Gaussian::new(n); 20];
    all[n as usize % 20].conjugate();
    all[3] += 5;
    let sum = -all[3] + n * all[4].swapped() + Gaussian::I;
    (sum.abs() * 1000 + sum.im) as i64
}

#[ocl::function]
fn total<T: Number>(values: &[T]) -> T {
    let mut total = T::ZERO;
    for &value in values {
        total += value;
    }
    total
}

#[ocl::function]
fn rotations<T: Integer, const N: usize>(value: T) -> [T; N] {
    let mut all = [value; N];
    for (at, one) in all.iter_mut().enumerate() {
        *one = one.rotate_left(at as u32 + N as u32) & T::MAX >> 3;
    }
    all
}

#[ocl::function]
fn generics_and_tables(n: i32) -> i64 {
    const PRIMES: [[u8; 2]; 3] = [[2, 3], [5, 7], [11, 13]];
    let row = &PRIMES[n as usize % PRIMES.len()];
    let floats = total(&[0.5, n as f32, std::f32::consts::PI]) as i64;
    let (copy, own) = (PRIMES[n as usize % 2], [3u8, 1, 4]);
    let bytes = copy[n as usize % 2] + own[n as usize % 3];
    floats + bytes as i64 + total(row) as i64 + total(&rotations::<u16, 3>(n as u16)) as i64
}

/// C or the library's own files have these names.
#[ocl::function]
#[allow(non_snake_case, clippy::just_underscores_and_digits)]
fn select(global: i32) -> i64 {
    let (float, GROUP, r#type, größe, _1, fault) = (1, 2, 3, 4, 5, 6);
    (global + float * GROUP + r#type * größe - _1 * fault) as i64
}

#[ocl::kernel]
fn run_all(#[each] n: i32, #[each] out: &mut [i64; 9]) {
    *out = [
        literals(n),
        order_of_effects(n),
        loops(n),
        patterns(n),
        structs(n),
        generics_and_tables(n),
        select(n),
        late_and_partial(n),
        zipped(n),
    ];
}

#[test]
fn constructs_mean_what_they_do_in_rust() -> ocl::Result<()> {
    let out = upload(&[0; 9 * 40]);
    run_all::launch(-5..35, &out)?;
    for (n, got) in (-5..).zip(out.to_vec()?.chunks(9)) {
        let mut expected = [0; 9];
        run_all(n, &mut expected);
        assert_eq!(got, expected, "for {n}");
    }
    Ok(())
}

#[ocl::kernel]
fn float_methods(#[each] x: f32, #[each] exact: &mut [f32; 12], #[each] close: &mut [f32; 8]) {
    let flags = x.is_nan() as u8 + 2 * x.is_sign_negative() as u8 + 4 * x.is_finite() as u8;
    let next = f32::from_bits(x.to_bits() ^ 1 << 31);
    *exact = [
        x.abs(),
        x.signum(),
        x.fract(),
        x.round(),
        x.clamp(-1.0, 2.0),
        f32::max(x, 0.25),
        x.powi(2),
        flags as f32,
        next,
        x as i8 as f32,
        x as u32 as f32,
        x.min(f32::INFINITY).copysign(-0.0),
    ];
    let y = x.clamp(0.1, 3.0).max(0.1);
    *close = [
        y.recip(),
        y.powi(-3),
        y.sin_cos().1,
        y.to_degrees(),
        y.to_radians(),
        y.ln_1p(),
        y.exp_m1(),
        y % 0.75,
    ];
}

#[test]
fn methods_of_floats() -> ocl::Result<()> {
    thorough!();
    let inputs = [0.0, -0.0, 2.5, -1.75, 300.5, -1e20, 0.3, f32::NAN, f32::INFINITY];
    let (exact, close) = (upload(&[0.0; 12 * 9]), upload(&[0.0; 8 * 9]));
    float_methods::launch(upload(&inputs), &exact, &close)?;
    let (exact, close) = (exact.to_vec()?, close.to_vec()?);
    for (at, x) in inputs.into_iter().enumerate() {
        let (mut same, mut near) = ([0.0; 12], [0.0; 8]);
        float_methods(x, &mut same, &mut near);
        assert_eq!(format!("{:?}", &exact[12 * at..][..12]), format!("{same:?}"), "for {x}");
        let is_near =
            |(got, expected): (&f32, f32)| (got - expected).abs() <= 1e-5 * expected.abs();
        assert!(close[8 * at..].iter().zip(near).all(is_near), "for {x}: {close:?}, {near:?}");
    }
    Ok(())
}

#[ocl::kernel]
fn add_in_order(#[each] row: &[f32], #[each] sum: &mut f32) {
    *sum = total(row);
}

#[test]
fn floats_are_added_in_the_order_that_is_written() -> ocl::Result<()> {
    thorough!();
    let mut rng = fastrand::Rng::with_seed(1);
    let (values, sum) = (Vec::from_iter((0..1000).map(|_| rng.f32() * 1e3)), upload(&[0.0]));
    add_in_order::launch(upload(&values), &sum)?;
    assert_eq!(sum.to_vec()?, [total(&values)]);
    Ok(())
}

#[ocl::function]
fn copies(n: i32) -> i64 {
    let (mut pair, mut row, mut all) = ((0, 0), [0; 2], [(0, 0); 3]);
    (pair.0, pair.1) = (n, n + 1);
    let first = pair;
    (pair.0, pair.1) = (2 * n, 7);
    let cell = &mut row[1];
    *cell = n ^ 5;
    let second = row;
    let cell = &mut row[1];
    *cell = 3;
    for at in 0..3 {
        all[at] = (n + at as i32, n * at as i32);
    }
    let sum = all[0].0 + 3 * all[1].1 + 5 * all[2].0;
    i64::from(first.0 + 2 * first.1 + 3 * pair.0 + 5 * second[1] + 7 * row[1] + 11 * sum)
}

#[test]
fn a_copy_keeps_its_values_when_the_original_changes() -> ocl::Result<()> {
    let numbers = [-9, 0, 4, 1000];
    assert_eq!(copies::map(&upload(&numbers)).to_vec()?, numbers.map(copies));
    Ok(())
}
