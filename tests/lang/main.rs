//! Kernels in Rust. The same function on the host is the reference.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod arguments;
mod complex;
mod drivers;
mod failures;
mod generated;
mod groups;
mod language;
mod limits;
mod mapping;
mod order;
mod pruning;
mod source;

use std::sync::LazyLock;

use ocl::algo::Element;
use ocl::array::Array;
use ocl::{Buffer, OclPrm, Queue};

/// One context for all the tests, since that is where programs are kept.
fn queue() -> &'static Queue {
    static QUEUE: LazyLock<Queue> = LazyLock::new(|| Queue::builder().build().unwrap());
    &QUEUE
}

fn upload<T: OclPrm>(values: &[T]) -> Buffer<T> {
    Buffer::from_slice(queue(), values).unwrap()
}

fn array<T: Element>(values: &[T], shape: &[usize]) -> Array<T> {
    Array::from_slice(queue(), values, shape).unwrap()
}

/// 0, 1, 2 and so on.
fn counting(shape: &[usize]) -> Array<i32> {
    array(&Vec::from_iter(0..shape.iter().product::<usize>() as i32), shape)
}

fn has_extension(name: &str) -> bool {
    queue().device().has_extension(name).unwrap()
}
