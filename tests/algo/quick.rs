//! Every kernel of the path in use, with a ragged end and more than one work-group.

use fastrand::Rng;
use ocl::flags::MemFlags;
use ocl::{Buffer, algo};

use crate::support::*;
use crate::{arrays, axes, indices, keys, matmul, segments};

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
    let host = summable::<i32>(&mut Rng::with_seed(1), LEN);
    assert_eq!(algo::sum(&upload(&host)).unwrap(), running_sums(&host)[LEN - 1]);
}

#[test]
fn scan() {
    // On a GPU of one compute unit, as Oclgrind is, a work-group then has two tiles.
    check_scans(&summable::<u32>(&mut Rng::with_seed(1), 32 * 4096 + 5));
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
    for len in [101, 32768 + 5] {
        check_sort_by_key(
            &wild::<i16>(&mut Rng::with_seed(2), len),
            &(0..len as u32).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn gather_and_scatter() {
    let rng = &mut Rng::with_seed(3);
    let (table, mut at) = (wild::<f32>(rng, 2000), indices::wild_indices::<i32>(rng, 1500, 2000));
    indices::check_gather(&table, &at);
    // Two writes to one place are a race, though a harmless one.
    at.sort_unstable();
    at.dedup();
    rng.shuffle(&mut at);
    indices::check_scatter(&wild(rng, at.len()), &at, &table);
    indices::check_scatter::<u8, _>(&wild(rng, at.len()), &at, &wild(rng, 2000));
}

#[test]
fn scatter_add() {
    let rng = &mut Rng::with_seed(4);
    // The sums fit in local memory, then don't, and then far outnumber the terms.
    for len in [37, 4100, 20 * LEN] {
        let at = indices::wild_indices::<i32>(rng, LEN, len);
        indices::check_scatter_add(&summable::<f32>(rng, LEN), &at, &summable(rng, len));
    }
}

#[test]
fn histogram() {
    indices::check_histogram(&indices::wild_indices::<i32>(&mut Rng::with_seed(5), LEN, 99), 99);
}

#[test]
fn binary_search() {
    let rng = &mut Rng::with_seed(6);
    keys::check_search(&sorted(&wild::<f32>(rng, LEN)), &wild(rng, 1100));
}

#[test]
fn sum_by_key() {
    let (rng, len) = (&mut Rng::with_seed(7), 16_384 + 70);
    let offsets = segments::offsets(rng, len, 4000);
    let (keys, values) = (segments::keys::<f32>(rng, &offsets), summable::<f32>(rng, len));
    segments::check_by_key(&keys, &values, |k, v| algo::sum_by_key(k, v), f32::plus);
}

#[test]
fn many_segments() {
    // On one compute unit, that many are first searched for a long one.
    let (rng, len) = (&mut Rng::with_seed(8), 1 << 17);
    let offsets = Vec::from_iter((0..4100).chain([9000, u32::MAX, 5]));
    segments::check_clamped(&summable::<f32>(rng, len), &offsets);
}

#[test]
fn assign_to_a_view() {
    arrays::check_assignment(&mut Rng::with_seed(9), &[70, 3, 44]);
}

#[test]
fn map_views_of_bytes() {
    // A GPU loads the first as packs.
    arrays::check_bytes(&[(16, 1040, 5), (3, 1000, 9)]);
}

#[test]
fn reduce_along_each_axis() {
    let rng = &mut Rng::with_seed(10);
    for axis in [0, 1] {
        axes::check_sum::<f32>(rng, &[300, 36], Some(axis));
        axes::check_choice::<f32>(rng, &[36, 300], Some(axis), 0);
    }
    axes::check_sum::<f32>(rng, &[700, 3], Some(1));
}

#[test]
fn running_sums_along_an_axis() {
    let rng = &mut Rng::with_seed(11);
    axes::check_cumsum::<u32>(rng, &[3, 70, 5], Some(1));
    axes::check_cumsum::<u32>(rng, &[11, 301], Some(1));
}

#[test]
fn matrix_product() {
    let rng = &mut Rng::with_seed(12);
    matmul::check_product::<f32>(rng, &[], [130, 19, 100]);
    matmul::check_product::<f32>(rng, &[], [9, 600, 11]);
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
    algo::wrapping_inclusive_scan_into(&x, &x).unwrap();
    assert_bits("a scan of host memory", &x, &expected);
}
