//! Code on which some driver's compiler has crashed, or has given a wrong result.

use crate::common::assert_err;
use crate::*;

#[ocl::function]
fn choices(n: i64) -> i64 {
    let (byte, short) = (n as i8, n as i16);
    let wide = if n > 3 { byte as i32 } else { 1 };
    let real = if n > 4 { short as f32 } else { 1.0 };
    let real = real + ((n as i32 as i64) < 124) as u8 as f32 + ((short as i64) > -5) as u8 as f32;
    let between = if n > 5 { byte as i16 } else { 7 };
    wide as i64
        + real as i64
        + between as i64
        + byte.clamp(1, 9) as i64
        + short.rem_euclid(7) as i64
}

#[ocl::function]
fn constants(n: i64) -> i64 {
    const WORDS: [u32; 8] = [1, 2, 3, 4, 5, 6, 7, 8];
    let (five, at) = (5u8, n as usize % 8);
    let (mut words, mut bytes, mut nested) =
        (WORDS, [five; 8], (n, [1u16, 2, 3, 4, 5, 6, 7, 8, 9, 10]));
    (words[at], bytes[at], nested.1[at]) = (9, 9, 9);
    if n == 1 {
        words = [8, 7, 6, 5, 4, 3, 2, 1];
    }
    words[7 - at] as i64 + words[1] as i64 + bytes[2] as i64 + nested.1[3] as i64
}

/// The compiler itself computes these.
#[ocl::function]
fn saturated() -> i64 {
    let narrow = 127i8.saturating_sub(-128) as i64 + 3 * 250u8.saturating_add(9) as i64;
    narrow + 5 * i16::MIN.saturating_add(-1) as i64 + i32::MAX.saturating_add(1) as i64
}

#[ocl::kernel]
fn troublesome(#[each] n: i64, #[each] m: i64, #[each] out: &mut [i64; 5]) {
    *out = [choices(n), constants(n), saturated(), n.saturating_add(m), n.saturating_sub(m)];
}

#[test]
fn narrow_choices_constant_arrays_and_saturation() -> ocl::Result<()> {
    let edges = [0, 1, 2, 200, -1, -66_520_453_301_504, -504_687_872, i64::MIN, i64::MAX];
    let (n, m) = (array(&edges, &[9, 1]), array(&edges, &[9]));
    let out = Array::full(queue(), [9, 9, 5], 0)?;
    troublesome::launch(&n, &m, &out)?;
    for (at, got) in out.to_vec()?.chunks(5).enumerate() {
        let mut expected = [0; 5];
        troublesome(edges[at / 9], edges[at % 9], &mut expected);
        assert_eq!(got, expected, "for {} and {}", edges[at / 9], edges[at % 9]);
    }
    Ok(())
}

#[ocl::kernel]
fn sum_in_place(#[each] row: &mut [i32], divisor: &[i32]) {
    let mut sum = 0;
    for x in row.iter_mut() {
        sum += *x;
        *x = sum;
    }
    assert!(row[0] != 13, "unlucky, with a sum of {sum}");
    for x in row {
        *x /= divisor[0];
    }
}

#[ocl::kernel]
fn halve_in_place(#[each] x: &mut u32) {
    let first = *x;
    while *x % 2 == 0 && *x > 0 {
        *x /= 2;
    }
    assert!(*x != 13, "unlucky {first}");
}

/// A compiler that recomputes a value after the loop would load what the loop has written.
#[test]
fn a_failure_after_a_loop_that_works_in_place() -> ocl::Result<()> {
    thorough!();
    for rows in [1, 300] {
        let (good, mut numbers) = (array(&vec![2; 3 * rows], &[rows, 3]), vec![2; 3 * rows]);
        numbers[3 * (rows - 1)] = 13;
        let bad = array(&numbers, &[rows, 3]);
        [&good, &bad].into_iter().try_for_each(|x| sum_in_place::launch(x, upload(&[2])))?;
        assert_eq!(good.to_vec()?, [1, 2, 3].repeat(rows));
        assert_err(bad.to_vec(), &["unlucky, with a sum of 17"]);
        sum_in_place::launch(&good, upload(&[0]))?;
        assert_err(good.to_vec(), &["1 / 0"]);

        let (good, bad) = (upload(&vec![24; rows]), upload(&[vec![24; rows], vec![52]].concat()));
        [&good, &bad].into_iter().try_for_each(halve_in_place::launch)?;
        assert_eq!(good.to_vec()?, vec![3; rows]);
        assert_err(bad.to_vec(), &["unlucky 52"]);
    }
    Ok(())
}

/// Each way to negate in 16 bits, widened or compared.
#[ocl::kernel]
fn negations(#[each] x: i16, #[each] out: &mut [i64; 8]) {
    let sign = (x.wrapping_neg() < 0) as i64;
    let (product, complement) = (x.wrapping_mul(-1), (!x).wrapping_add(1));
    let unsigned = 0u16.wrapping_sub(x as u16) as i16;
    let byte = ((x >> 8) as i8).wrapping_neg();
    *out = [
        x.wrapping_neg() as i64 * 122,
        sign,
        product as i64,
        complement as f32 as i64,
        unsigned as i64,
        x.wrapping_abs() as i64,
        x.wrapping_div(-1) as i64,
        byte as i64,
    ];
}

#[test]
fn the_lowest_short_is_its_own_negation() -> ocl::Result<()> {
    let host = [i16::MIN, i16::MIN + 1, -1, 0, i16::MAX];
    let out = Array::zeros(queue(), [host.len(), 8])?;
    negations::launch(upload(&host), &out)?;
    let expected = host.map(|x| {
        let mut out = [0; 8];
        negations(x, &mut out);
        out
    });
    assert_eq!(out.to_vec()?, expected.as_flattened());
    Ok(())
}
