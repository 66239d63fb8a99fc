//! Orders, searches and distinct values.

use std::cmp::Ordering;

use fastrand::Rng;
use ocl::algo;

use crate::common::assert_err;
use crate::support::*;

/// Any bit patterns, most of them several times.
fn repeating<T: Sample>(rng: &mut Rng, len: usize) -> Vec<T> {
    let few = wild::<T>(rng, len / 3 + 1);
    (0..len).map(|_| few[rng.usize(..few.len())]).collect()
}

pub fn check_search<T: Sample>(table: &[T], values: &[T]) {
    let (table_buffer, value_buffer) = (upload(table), upload(values));
    let places = |is_before: fn(Ordering) -> bool| {
        let place = |value| table.partition_point(|x| is_before(by_value(x, value)));
        Vec::from_iter(values.iter().map(|value| place(value) as u32))
    };
    let left = algo::searchsorted(&table_buffer, &value_buffer).unwrap();
    assert_bits("searchsorted", &left, &places(Ordering::is_lt));
    let right = algo::searchsorted_right(&table_buffer, &value_buffer).unwrap();
    assert_bits("searchsorted_right", &right, &places(Ordering::is_le));
}

pub fn check_argsort<K: Sample>(keys: &[K]) {
    let mut order = Vec::from_iter(0..keys.len() as u32);
    order.sort_by(|&a, &b| by_value(&keys[a as usize], &keys[b as usize]));
    assert_bits("argsort", &algo::argsort(&upload(keys)).unwrap(), &order);
}

#[test]
fn argsort_is_stable() {
    fn check<K: Sample>() {
        let rng = &mut Rng::with_seed(24);
        for len in lengths(rng) {
            check_argsort(&repeating::<K>(rng, len));
        }
    }
    for_types!(check: i16; f32, u8, f64);
}

#[test]
fn every_nan_is_last_and_the_zeros_are_equal() {
    let x = upload(&[3.0, f32::NAN, 0.0, -f32::NAN, -0.0, 0.0, f32::NEG_INFINITY]);
    assert_bits("argsort", &algo::argsort(&x).unwrap(), &[6, 2, 4, 5, 0, 1, 3]);
    assert_bits("argsort", &algo::argsort(-&x).unwrap(), &[0, 2, 4, 5, 6, 1, 3]);
}

#[test]
fn unique_values_of_any_bits() {
    fn check<T: Sample>() {
        let rng = &mut Rng::with_seed(25);
        for len in lengths(rng) {
            let mut values = repeating::<T>(rng, len);
            let distinct = algo::unique(&upload(&values)).unwrap();
            values.sort_by(by_value);
            values.dedup_by(|a, b| by_value(a, b).is_eq());
            assert_bits("unique", &distinct, &values);
        }
    }
    for_types!(check: f32, i8; u32, i64, f64);
}

#[test]
fn every_value_is_found_among_the_unique_ones() {
    let x = upload(&[-f32::NAN, 2.0, -0.0, f32::NAN, 0.0, -1.0]);
    let distinct = algo::unique(&x).unwrap();
    assert_bits("unique", &distinct, &[-1.0, -0.0, 2.0, -f32::NAN]);
    assert_bits("searchsorted", &algo::searchsorted(&distinct, &x).unwrap(), &[3, 2, 1, 3, 1, 0]);
}

#[test]
fn searches_for_any_bits() {
    fn check<T: Sample>() {
        let rng = &mut Rng::with_seed(26);
        for len in lengths(rng) {
            let table = sorted(&repeating::<T>(rng, len));
            for count in [3, len / 8 + 100] {
                let mut values = wild::<T>(rng, count);
                values.extend((0..count).map(|_| table[rng.usize(..len)]));
                check_search(&table, &values);
            }
        }
    }
    for_types!(check: f32, i8; u32, u16, i64, f64);
}

#[test]
fn a_search_of_unsorted_values_fails() -> ocl::Result<()> {
    let (few, many) = (upload(&[0.5f32]), upload(&[0.5f32; 3000]));
    for (len, at) in [(2, 1), (1025, 1024), (1026, 1025), (4111, 256), (4111, 4110)] {
        let mut table = Vec::from_iter((0..len).map(|k| k as f32));
        table.swap(at - 1, at);
        let (table, words) = (upload(&table), ["doesn't ascend", &format!("position {at} ")]);
        assert_err(algo::searchsorted(&table, &few)?.to_vec(), &words);
        assert_err(algo::searchsorted_right(&table, &many)?.to_vec(), &words);
    }
    check_search(&[0.0, -0.0, 0.0, f32::NAN, -f32::NAN, f32::NAN], &[0.0, f32::NAN]);
    assert_err(algo::searchsorted(&upload(&[f32::NAN, 1.0]), &few)?.to_vec(), &["position 1 "]);

    let table = upload(&[0.0, 0.5, 2.0, 1.0]);
    assert_eq!(algo::searchsorted_unchecked(&table, &few)?.to_vec()?, [1]);
    assert_eq!(algo::searchsorted_right_unchecked(&table, &few)?.to_vec()?, [2]);
    Ok(())
}

#[test]
fn an_unchecked_search_of_unsorted_values_stays_within_them() {
    thorough!();
    let rng = &mut Rng::with_seed(27);
    for len in [1, 4111, 9001] {
        let (table, values) = (upload(&wild::<f32>(rng, len)), upload(&wild(rng, 1000)));
        let places = algo::searchsorted_right_unchecked(&table, &values).unwrap().to_vec().unwrap();
        assert!(places.iter().all(|&place| place as usize <= len));
    }
}

#[test]
fn inputs_may_be_expressions() {
    thorough!();
    let x = upload(&[1.0f32, -2.0, -1.0, 3.0]);
    let squares = &x * &x;
    assert_bits("unique", &algo::unique(&squares).unwrap(), &[1.0, 4.0, 9.0]);
    let places = algo::searchsorted(&upload(&[2.0, 4.0]), &squares).unwrap();
    assert_bits("searchsorted", &places, &[0, 1, 0, 2]);
    assert_bits("argsort", &algo::argsort(-&upload(&[1i16, 3, 2])).unwrap(), &[1, 2, 0]);
}
