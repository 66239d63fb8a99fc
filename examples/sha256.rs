//! Finds the least number whose SHA-256 starts with 16 zero bits. The search stops early.
#![forbid(unsafe_code)]

use ocl::lang::Atomic;
use ocl::{Buffer, Queue};

const ZEROS: u32 = 16;
const BATCH: u32 = 1 << 16;

/// The first 32 bits after the point of a root of each of the first primes.
const fn roots<const N: usize>(degree: u32) -> [u32; N] {
    let (mut all, mut found, mut number) = ([0; N], 0, 2u128);
    while found < N {
        let mut divisor = 2;
        while number % divisor != 0 {
            divisor += 1;
        }
        if divisor == number {
            let (mut root, mut bit) = (0u128, 1 << 36);
            while bit > 0 {
                root += if (root + bit).pow(degree) <= number << (32 * degree) { bit } else { 0 };
                bit /= 2;
            }
            all[found] = root as u32;
            found += 1;
        }
        number += 1;
    }
    all
}

const START: [u32; 8] = roots(2);
const ROUNDS: [u32; 64] = roots(3);

/// The first word of the hash of a message that has been padded to one block.
#[ocl::function]
fn first_word(mut w: [u32; 16]) -> u32 {
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = START;
    for round in 0..64 {
        if round >= 16 {
            let (x, y) = (w[(round + 1) % 16], w[(round + 14) % 16]);
            w[round % 16] = w[round % 16]
                .wrapping_add(x.rotate_right(7) ^ x.rotate_right(18) ^ (x >> 3))
                .wrapping_add(y.rotate_right(17) ^ y.rotate_right(19) ^ (y >> 10))
                .wrapping_add(w[(round + 9) % 16]);
        }
        let first = h
            .wrapping_add(e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25))
            .wrapping_add((e & f) ^ (!e & g))
            .wrapping_add(ROUNDS[round])
            .wrapping_add(w[round % 16]);
        let second = (a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22))
            .wrapping_add((a & b) ^ (a & c) ^ (b & c));
        (h, g, f, e) = (g, f, e, d.wrapping_add(first));
        (d, c, b, a) = (c, b, a, first.wrapping_add(second));
    }
    a.wrapping_add(START[0])
}

/// The message is the number's four bytes, the highest first.
#[ocl::function]
fn hash(number: u32) -> u32 {
    first_word([number, 1 << 31, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32])
}

#[ocl::kernel]
fn search(#[each] number: u32, least: &Atomic<u32>) {
    // Once there is a find, no item above it hashes anything.
    if number < least.load() && hash(number).leading_zeros() >= ZEROS {
        least.fetch_min(number);
    }
}

fn main() -> ocl::Result<()> {
    let abc = first_word([0x6162_6380, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 24]);
    assert_eq!(abc, 0xba78_16bf, "the standard's own example");

    let least = Buffer::from_slice(&Queue::builder().build()?, &[u32::MAX])?;
    let mut start = 0;
    let found = loop {
        search::launch(start..start + BATCH, &least)?;
        match least.to_vec()?[0] {
            u32::MAX => start += BATCH,
            found => break found,
        }
    };
    assert_eq!((0..).find(|&number| hash(number).leading_zeros() >= ZEROS), Some(found));
    println!("the hash of {found} starts with {:08x}; checked that on the host", hash(found));
    Ok(())
}
