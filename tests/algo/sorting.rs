//! Sorts.

use fastrand::Rng;
use ocl::algo;

use crate::support::*;

fn check_sort<T: Sample>(host: &[T]) {
    let keys = upload(host);
    algo::sort(&keys).unwrap();
    assert_bits("sort", &keys, &sorted(host));
}

fn check_lengths<T: Sample>() {
    let mut rng = Rng::with_seed(13);
    lengths(&mut rng).into_iter().for_each(|len| check_sort(&wild::<T>(&mut rng, len)));
}

#[test]
fn any_bits_at_any_length() {
    for_types!(check_lengths: u32, f32, i8; u16, i32, i64, usize);
}

#[test]
fn doubles_even_where_the_device_has_none() {
    check_lengths::<f64>();
}

#[test]
fn patterns() {
    let len = if is_simulated() { 4100 } else { 70_001 };
    let patterns: [fn(u32) -> u32; 6] =
        [|i| i, |i| !i, |_| 0, |_| u32::MAX, |i| i % 2 * 0xff00, |i| i.reverse_bits()];
    for pattern in patterns {
        check_sort(&(0..len).map(pattern).collect::<Vec<_>>());
    }
}

#[test]
fn equal_keys_keep_their_order() {
    fn check<K: Sample, V: Sample>() {
        let mut rng = Rng::with_seed(14);
        for len in lengths(&mut rng) {
            let few = wild::<K>(&mut rng, len / 8 + 1);
            let keys: Vec<K> = (0..len).map(|_| few[rng.usize(..few.len())]).collect();
            check_sort_by_key(&keys, &wild::<V>(&mut rng, len));
        }
    }
    check::<i16, u32>();
    check::<u8, f64>();
    if is_exhaustive() {
        check::<f32, i32>();
        check::<i64, u8>();
    }
}

#[test]
fn an_output_may_be_the_other_input() {
    let (keys, values) = (upload(&[30u32, 10, 20]), upload(&[0u32, 1, 2]));
    algo::sort_by_key_into(&keys, &values, &values, &keys).unwrap();
    assert_eq!([keys, values].map(|b| b.to_vec().unwrap()), [[1, 2, 0], [10, 20, 30]]);
}

#[test]
fn the_into_forms_leave_their_inputs_alone() {
    let (bytes, bytes_out) = (upload(&[3i8, -1, 2]), zeros(3));
    algo::sort_into(&bytes, &bytes_out).unwrap();
    assert_eq!([bytes, bytes_out].map(|b| b.to_vec().unwrap()), [[3, -1, 2], [-1, 2, 3]]);

    let (keys, values) = (upload(&[300i16, -1, 2]), upload(&[0u32, 1, 2]));
    let (keys_out, values_out) = (zeros(3), zeros(3));
    algo::sort_by_key_into(&keys, &values, &keys_out, &values_out).unwrap();
    assert_eq!([keys, keys_out].map(|b| b.to_vec().unwrap()), [[300, -1, 2], [-1, 2, 300]]);
    assert_eq!([values, values_out].map(|b| b.to_vec().unwrap()), [[0, 1, 2], [1, 2, 0]]);
}

/// Scatters the numbers below a power of two, so that sorting them gives the indices.
fn check_permutation(len: usize) {
    let keys = ocl::Buffer::<u32>::builder().queue(queue().clone()).len(len).build().unwrap();
    ((algo::index() * 0x9e37_79b1) & (len as u32 - 1)).eval_into(&keys).unwrap();
    algo::sort(&keys).unwrap();
    assert_eq!(algo::max(&keys ^ algo::index()).unwrap(), 0, "{len} keys");
}

#[test]
fn more_tiles_than_run_at_once() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    check_permutation(1 << 23);
    if is_exhaustive() {
        let (rng, len) = (&mut Rng::with_seed(15), 1_500_001);
        check_sort(&wild::<i64>(rng, len));
        check_sort_by_key(&wild::<i16>(rng, len), &wild::<u32>(rng, len));
    }
}

#[test]
#[ignore = "needs a fast device and 9 GiB of its memory"]
fn either_side_of_the_limit_for_looking_back() {
    check_permutation(1 << 29);
    check_permutation(1 << 30);
}
