//! Bad input gets an error that says what is wrong.

use ocl::Buffer;
use ocl::algo::{self, expr};
use ocl::flags::MemFlags;

use crate::common::assert_err;
use crate::support::*;

#[test]
fn different_lengths() {
    let (three, four) = (zeros::<u32>(3), zeros::<u32>(4));
    let differ = "the buffers' lengths differ: 3 and 4";
    assert_err((&three + &four).eval(), &["algo::Expr::eval", differ]);
    assert_err((&three + 1).eval_into(&four), &[differ]);
    assert_err(algo::dot(&three, &four), &[differ]);
    assert_err(algo::inclusive_scan_into(&three, &four), &[differ]);
    assert_err(algo::compact(&three, expr(&four).gt(0)), &[differ]);
    assert_err(algo::sort_by_key(&three, &four), &[differ]);
    assert_err(algo::sort_into(&three, &four), &[differ]);
}

#[test]
fn no_length() {
    assert_err(algo::sum(algo::index::<u32>()), &["no buffer to set its length"]);
    assert!(algo::uniform::<f32>(queue(), 0, 1).is_err());
}

#[test]
fn no_queue() {
    let context = queue().context();
    let bare =
        Buffer::builder().context(&context).len(2).copy_host_slice(&[2i16, 3]).build().unwrap();
    assert_err(algo::sum(&bare), &["no buffer has a default queue"]);
    assert_eq!(algo::dot(&bare, &upload(&[10, 1])).unwrap(), 23);
}

#[test]
fn different_contexts() {
    let foreign = Buffer::from_slice(&own_context(), &[1u32]).unwrap();
    assert_err((&zeros::<u32>(1) + &foreign).eval(), &["different contexts"]);
}

#[test]
fn access_that_the_flags_forbid() {
    let with = |flags| Buffer::<u32>::builder().queue(queue().clone()).flags(flags).len(4).build();
    let (read_only, write_only) =
        (with(MemFlags::READ_ONLY).unwrap(), with(MemFlags::WRITE_ONLY).unwrap());
    assert_err(algo::uniform_into(&read_only, 1), &["must write is READ_ONLY"]);
    assert_err(algo::sort(&read_only), &["must write is READ_ONLY"]);
    assert_err(algo::sum(&write_only), &["must read is WRITE_ONLY"]);
    assert_err(algo::sort_into(&read_only, &write_only), &["must read is WRITE_ONLY"]);
}

#[test]
fn overlap() {
    let whole = zeros::<u32>(4096);
    let [low, high] = [0, 1024].map(|at| whole.create_sub_buffer(None, at, 2048).unwrap());
    assert_err((&low + 1).eval_into(&high), &["overlaps another: bytes 4096..12288 and 0..8192"]);
    assert_err(algo::inclusive_scan_into(&high, &low), &["overlaps"]);
    assert_err(algo::compact_into(&low, expr(&low).gt(0), &whole), &["overlaps"]);
    assert_err(algo::sort_by_key(&whole, &whole), &["overlaps"]);
}

#[test]
fn too_many_scalars() {
    let x = zeros::<u32>(1);
    let long = (0..50_000).fold(expr(&x), |sum, term| sum + term);
    assert_err(long.eval(), &["has 50000 different scalars, but the limit is 1024"]);
}

#[test]
fn missing_doubles() {
    need!(!has_doubles(), "a device without doubles");
    let message = "f64 needs a device with cl_khr_fp64";
    assert_err(algo::sum(&zeros::<f64>(1)), &[message]);
    assert_err(expr(&zeros::<f32>(1)).cast::<f64>().cast::<u8>().eval(), &[message]);
    assert_err(algo::normal::<f64>(queue(), 1, 1), &[message]);
}

#[test]
fn a_buffer_whose_handle_was_swapped() {
    let (mut words, mut bytes) = (zeros::<u32>(1000), zeros::<u8>(3));
    std::mem::swap(&mut *words, &mut *bytes);
    assert_err(algo::sort(&words), &["holds no `uint`"]);
}
