//! Types never change by themselves, and an array has no clone.
#![allow(unused)]

use ocl::array::Array;

fn mixed(x: Array<f32>, n: Array<i32>) {
    let _ = &x + &n;
    let _ = x.maximum(1);
    let _ = x.matmul(&n);
}

fn cloned(x: Array<f32>) {
    x.clone();
    x.to_owned();
}

#[ocl::function]
fn halve(x: f32) -> f32 {
    x / 2.0
}

fn reduced(x: Array<f32>) {
    x.reduce::<halve>(0.0);
}

fn main() {}
