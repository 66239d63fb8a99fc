//! Every kernel of the path in use, with a ragged end and more than one work-group.

use fastrand::Rng;
use ocl::flags::MemFlags;
use ocl::{Buffer, algo};

use crate::support::*;

const LEN: usize = 9001;

fn words(len: usize) -> Vec<u32> {
    wild(&mut Rng::with_seed(1), len)
}

#[test]
fn map() {
    let host = words(LEN);
    let x = upload(&host);
    (&x * &x + 7).eval_into(&x).unwrap();
    assert_bits("x * x + 7", &x, &host.iter().map(|&x| x.times(x).plus(7)).collect::<Vec<_>>());
}

#[test]
fn sum() {
    let host = words(LEN);
    assert_eq!(algo::sum(&upload(&host)).unwrap(), running_sums(&host)[LEN - 1]);
}

#[test]
fn scan() {
    // On a GPU of one compute unit, as Oclgrind is, a work-group then has two tiles.
    check_scans(&words(32 * 4096 + 5));
}

#[test]
fn compact() {
    check_compact(&words(LEN), u32::MAX / 3);
}

#[test]
fn compact_stops_at_the_end_of_a_short_output() {
    let host = words(LEN);
    let (x, out) = (upload(&host), zeros(100));
    let expected: Vec<u32> = host.into_iter().filter(|&x| x > 9).collect();
    let error = algo::compact_into(&x, algo::expr(&x).gt(9), &out).unwrap_err().to_string();
    assert!(
        error.contains(&format!("{} elements are kept, but the output holds 100", expected.len()))
    );
    assert_bits("compact_into", &out, &expected[..100]);
}

#[test]
fn sort_by_key() {
    let len = 32768 + 5;
    check_sort_by_key(
        &wild::<i16>(&mut Rng::with_seed(2), len),
        &(0..len as u32).collect::<Vec<_>>(),
    );
}

#[test]
fn random() {
    let numbers = algo::normal::<f32>(queue(), 1027, 7).unwrap();
    assert_eq!(crate::random::digest(&numbers), crate::random::NORMAL_F32_DIGEST);
}

#[test]
fn host_memory_that_is_aligned_to_one_element() {
    let mut host = words(LEN + 4);
    let start = (0..4).find(|&at| host[at..].as_ptr().addr() % 16 == 4).unwrap();
    let part = &mut host[start..][..LEN];
    let expected = running_sums(&part.iter().map(|&x| x.times(x).plus(7)).collect::<Vec<_>>());
    let builder = Buffer::builder().queue(queue().clone()).flags(MemFlags::READ_WRITE).len(LEN);
    // SAFETY: nothing else touches `host` until the buffer's commands have ended and it is dropped.
    let x = unsafe { builder.use_host_slice(part) }.build().unwrap();
    (&x * &x + 7).eval_into(&x).unwrap();
    algo::inclusive_scan_into(&x, &x).unwrap();
    assert_bits("a scan of host memory", &x, &expected);
}
