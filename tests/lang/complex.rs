//! `num_complex`'s numbers, and conversions in generic code.

use num_complex::{Complex, Complex32};
use ocl::lang::group::{Group, Own};
use ocl::lang::{Float, Number};

use crate::common::platform_is;
use crate::groups::has_sound_barriers;
use crate::*;

const RESULTS: usize = 20;

#[ocl::kernel]
fn arithmetic<T: Float>(
    w: Complex<T>,
    #[each] z: &Complex<T>,
    #[each] out: &mut [Complex<T>; RESULTS],
) {
    let (z, Complex { re: x, im }) = (*z, w);
    let mut updated = [z; 2];
    updated[0] += w;
    updated[0] *= z;
    updated[0] -= &w;
    updated[0] /= w;
    updated[1] += x;
    updated[1] *= x;
    updated[1] -= im;
    updated[1] /= im;
    updated[1].im += T::from_number(0.1 * 3.0) + T::from_number(RESULTS);
    *out = [
        z + w,
        z - w,
        z * w,
        z / w,
        z + x,
        z - x,
        z * x,
        z / x,
        -z,
        z.conj(),
        z.inv(),
        z.scale(x),
        z.unscale(x),
        Complex::new(z.norm_sqr(), T::from_number(i8::from_number(z.im))),
        Complex { re: x, ..z },
        z * Complex::<T>::i(),
        Complex::new(im, x).conj() * w,
        Complex::<T>::new(T::EPSILON, T::ONE),
        updated[0],
        updated[1],
    ];
}

/// Every bit but those of a NaN shows in the text.
fn check_arithmetic<T: Float>() -> ocl::Result<()> {
    // Mesa's compiler ignores the sign of a zero, and takes 0 times anything for 0.
    let is_lax = platform_is("rusticl");
    let huge = if is_lax { 1e9 } else { f64::INFINITY };
    let parts = [0.0, -0.0, 0.3, -7.25, 1e3, huge].map(T::from_number);
    let zero =
        if is_lax { Complex::new(T::ZERO, T::ZERO) } else { -Complex::new(T::ZERO, T::ZERO) };
    let text = |all: &[Complex<T>]| format!("{:?}", Vec::from_iter(all.iter().map(|z| z + zero)));
    let all = Vec::from_iter(parts.iter().flat_map(|&re| parts.map(|im| Complex::new(re, im))));
    // Its norm is a power of two, by which any device divides exactly.
    let w = Complex::new(T::from_number(2), T::from_number(-2));
    let out = upload(&vec![w; RESULTS * all.len()]);
    arithmetic::launch(w, upload(&all), &out)?;
    for (z, got) in all.iter().zip(out.to_vec()?.chunks_mut(RESULTS)) {
        let mut expected = [w; RESULTS];
        arithmetic(w, z, &mut expected);
        let (inverse, gap) = (expected[10], (got[10] - expected[10]).norm_sqr());
        if gap <= T::EPSILON * T::EPSILON * T::from_number(16) * inverse.norm_sqr() {
            got[10] = inverse;
        }
        assert_eq!(text(got), text(&expected), "for {z:?}");
    }
    Ok(())
}

#[test]
fn arithmetic_is_that_of_the_host() -> ocl::Result<()> {
    check_arithmetic::<f32>()
}

#[test]
fn so_it_is_with_doubles() -> ocl::Result<()> {
    thorough!();
    need!(has_extension("cl_khr_fp64"), "doubles");
    check_arithmetic::<f64>()
}

#[ocl::kernel]
fn functions(#[each] z: Complex32, #[each] out: &mut [Complex32; 9]) {
    const SHIFT: Complex32 = Complex::new(1.0, -2.0);
    let (radius, angle) = z.to_polar();
    *out = [
        2.0 + z,
        2.0 - z,
        2.0 * z,
        2.0 / z,
        z.exp(),
        Complex::cis(z.im) + SHIFT + Complex::I,
        Complex32::from_polar(radius, angle),
        Complex::new(z.norm(), z.arg()),
        Complex::new(z.is_nan() as u8 as f32, z.is_finite() as u8 as f32),
    ];
}

#[test]
fn functions_are_near_the_hosts() -> ocl::Result<()> {
    thorough!();
    let parts = [0.0, 0.5, -3.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let all = Vec::from_iter(parts.iter().flat_map(|&re| parts.map(|im| Complex::new(re, im))));
    let out = upload(&vec![Complex32::ZERO; 9 * all.len()]);
    functions::launch(upload(&all), &out)?;
    let is_near = |a: f32, b: f32| a == b || a.is_nan() && b.is_nan() || (a - b).abs() < 1e-5;
    for (&z, got) in all.iter().zip(out.to_vec()?.chunks(9)) {
        let mut expected = [z; 9];
        functions(z, &mut expected);
        let are_near =
            got.iter().zip(expected).all(|(a, b)| is_near(a.re, b.re) && is_near(a.im, b.im));
        assert!(are_near, "for {z}: {got:?}, {expected:?}");
    }
    Ok(())
}

#[ocl::kernel]
fn butterflies<T: Float>(group: Group<1, 4>, #[each] z: &mut Own<Complex<T>>) {
    let mut all: [Complex<T>; 4] = group.shared();
    group.each(|item| all[item.local[1]] += z[item]);
    group.each(|item| {
        let other = (item.local[1] as u8).reverse_bits() >> 6;
        z[item] -= all[other as usize ^ 1].conj();
    });
}

#[test]
fn a_group_shares_them() -> ocl::Result<()> {
    thorough!();
    need!(has_sound_barriers(), "a driver that compiles barriers rightly");
    let values = [1.0, 2.0, 4.0, 8.0].map(|re| Complex32::new(re, 3.0 * re));
    let (z, mut on_host) = (upload(&values), Own(values.to_vec()));
    butterflies::<f32>::launch(&z)?;
    butterflies(Group::new([0, 0], [1, 4]), &mut on_host);
    assert_eq!(z.to_vec()?, on_host.0);
    Ok(())
}

#[test]
fn a_constant_needs_no_doubles() -> ocl::Result<()> {
    assert!(!arithmetic::<f32>::source()?.contains("double"));
    assert_eq!((u8::from_number(-1i64), u8::from_number(1e9f32)), (255, 255));
    Ok(())
}
