//! What the attributes themselves refuse.
#![allow(unused)]

#[ocl::function]
fn closure(x: f32) -> f32 {
    let double = |x: f32| 2.0 * x;
    double(x)
}

#[ocl::function]
fn recursive(n: u32) -> u32 {
    if n == 0 { 1 } else { n * recursive(n - 1) }
}

#[ocl::function]
fn vector(x: f32) -> f32 {
    let mut all = Vec::new();
    all.push(x);
    all[0]
}

#[ocl::function]
fn option(x: u32) -> u32 {
    Some(x).unwrap()
}

#[ocl::function]
fn iterator(x: &[f32]) -> f32 {
    x.iter().sum()
}

#[ocl::function]
fn printing(x: f32) {
    println!("{x}");
}

#[ocl::function]
fn named_rest(x: [f32; 3]) -> [f32; 2] {
    let [_, rest @ ..] = x;
    rest
}

#[ocl::kernel]
fn shared_output(#[each] at: usize, out: &mut [f32]) {
    out[at] = 1.0;
}

#[ocl::kernel]
fn no_shape(x: f32) {}

#[ocl::kernel]
fn returning(#[each] x: f32) -> f32 {
    x
}

fn main() {}

use ocl::lang::group::{Group, Own};

#[ocl::kernel]
fn writes_for_all(group: Group<1, 8>, #[each] x: &mut Own<f32>) {
    let mut total = 0.0;
    group.each(|item| total += x[item]);
}

#[ocl::kernel]
fn barrier_for_some(group: Group<1, 8>, #[each] x: &mut Own<f32>) {
    group.each(|item| {
        if x[item] > 0.0 {
            group.each(|_| {});
        }
    });
}

#[ocl::kernel]
fn no_output(#[each] x: u32) {
    assert!(x > 100);
}

#[ocl::function]
fn zips_a_range(all: &mut [usize]) {
    for (x, at) in all.iter_mut().zip(1..9) {
        *x = at;
    }
}

struct Wrapper<T>(T);

#[ocl::function]
impl<T> Wrapper<T> {}
