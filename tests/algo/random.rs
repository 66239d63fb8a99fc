//! Random numbers, against a host implementation of Philox.

use std::f64::consts::TAU;

use fastrand::Rng;
use ocl::{Buffer, algo};

use crate::support::*;

/// Of 1,027 normal numbers from seed 7. Every device must give these very bits.
pub const NORMAL_F32_DIGEST: u64 = 0xf119482a8714b9b5;
const NORMAL_F64_DIGEST: u64 = 0x16b2d62ec66aa701;

pub fn digest<T: Sample>(buffer: &Buffer<T>) -> u64 {
    let mix = |hash: u64, value: T| (hash ^ value.bits()).wrapping_mul(0x100_0000_01b3);
    buffer.to_vec().unwrap().into_iter().fold(0, mix)
}

fn philox(mut x: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    let wide = |a: u32, b: u64| ((u64::from(a) * b) as u32, ((u64::from(a) * b) >> 32) as u32);
    for _ in 0..10 {
        let (lo0, hi0) = wide(x[0], 0xd251_1f53);
        let (lo1, hi1) = wide(x[2], 0xcd9e_8d57);
        x = [hi1 ^ x[1] ^ key[0], lo1, hi0 ^ x[3] ^ key[1], lo0];
        key = [key[0].wrapping_add(0x9e37_79b9), key[1].wrapping_add(0xbb67_ae85)];
    }
    x
}

/// The generator's output, cut into `len` numbers of `T`'s size.
fn stream<T>(seed: u64, len: usize) -> Vec<u64> {
    let bytes = words(seed, 2 * len).into_iter().flat_map(u32::to_le_bytes);
    let bytes: Vec<u8> = bytes.take(len * size_of::<T>()).collect();
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
    bytes.chunks(size_of::<T>()).map(number).collect()
}

pub fn words(seed: u64, len: usize) -> Vec<u32> {
    let block = |n| philox([n, 0, 0, 0], [seed as u32, (seed >> 32) as u32]);
    (0..).flat_map(block).take(len).collect()
}

fn fractions<T>(seed: u64, len: usize) -> Vec<f64> {
    let precision = if size_of::<T>() == 4 { 24 } else { 53 };
    let fraction =
        |bits| (bits >> (8 * size_of::<T>() - precision)) as f64 / (1u64 << precision) as f64;
    stream::<T>(seed, len).into_iter().map(fraction).collect()
}

#[test]
fn the_reference_gives_the_published_answers() {
    assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
}

#[test]
fn uniform_numbers_are_the_stream() {
    fn check<T: Sample>() {
        let mut rng = Rng::with_seed(15);
        for len in [1, 2, 15, 17, 1024, 4099] {
            let seed = rng.u64(..);
            let expected: Vec<T> = match T::IS_FLOAT {
                true => fractions::<T>(seed, len).into_iter().filter_map(T::from_f64).collect(),
                false => stream::<T>(seed, len).into_iter().map(T::with_bits).collect(),
            };
            assert_bits("uniform", &algo::uniform(queue(), len, seed).unwrap(), &expected);
            let out = zeros(len);
            algo::uniform_into(&out, seed).unwrap();
            assert_bits("uniform_into", &out, &expected);
        }
    }
    for_types!(check: u32, f32, i8; u16, i64, f64);
}

pub fn check_box_muller<T: Sample<Wide = T> + algo::Float>(len: usize, epsilon: f64) {
    let out = zeros::<T>(len);
    algo::normal_into(&out, 16).unwrap();
    let got = out.to_vec().unwrap();
    for (got, pair) in got.chunks(2).zip(fractions::<T>(16, len).chunks(2)) {
        let radius = (-2.0 * (1.0 - pair[0]).ln()).sqrt();
        let (sine, cosine) = (TAU * pair[1]).sin_cos();
        for (got, expected) in got.iter().zip([radius * cosine, radius * sine]) {
            let error = (got.to_f64().unwrap() - expected).abs();
            assert!(error <= 8.0 * epsilon * radius, "{got}, not {expected}");
        }
    }
}

fn check_normal<T: Sample<Wide = T> + algo::Float>(epsilon: f64, expected_digest: u64) {
    check_box_muller::<T>(if is_simulated() { 1002 } else { 400_002 }, epsilon);
    assert_eq!(digest(&algo::normal::<T>(queue(), 1027, 7).unwrap()), expected_digest);
}

#[test]
fn normal_f32_is_box_muller() {
    check_normal::<f32>(f32::EPSILON.into(), NORMAL_F32_DIGEST);
}

#[test]
fn normal_f64_is_box_muller() {
    need!(has_doubles(), "doubles");
    check_normal::<f64>(f64::EPSILON, NORMAL_F64_DIGEST);
}
