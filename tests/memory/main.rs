//! The order of commands, new memory, pinned memory, staging and the pool on a real driver.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod model;
mod order;
mod pinned;
mod pool;
mod staging;
mod zeros;

use ocl::{Context, Queue};

/// A queue in a context of its own.
fn queue() -> Queue {
    Queue::builder().build().unwrap()
}

fn queue_in(context: &Context) -> Queue {
    Queue::builder().context(context).build().unwrap()
}

/// An out-of-order queue, if the device has those.
fn unordered_queue_in(context: &Context) -> Option<Queue> {
    let build = || Queue::builder().context(context).out_of_order().build().unwrap();
    common::has_out_of_order_queues().then(build)
}

/// Words that differ from their neighbours, and from those of other seeds.
fn words(seed: u32, len: usize) -> Vec<u32> {
    (0..len as u32).map(|i| (i ^ seed.rotate_right(7)).wrapping_mul(0x9e37_79b9)).collect()
}

/// Oclgrind runs commands inside the caller's flush: it spins on a user event, and crashes if two
/// threads flush.
fn is_concurrent() -> bool {
    !common::platform_is("oclgrind")
}
