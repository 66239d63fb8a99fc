//! Extensions that no real driver at hand has, judged by the arguments that reach the mock.

mod accessors;
mod command_buffer;
mod contexts;
#[cfg(unix)]
mod external;
mod older;
mod queries;
mod sharing;
mod usm;

use std::ffi::c_void;

use mock_driver::{Call, Device, Platform, Value, Version};
use ocl::Queue;

use crate::harness::Machine;

/// One GPU with these extensions, on a platform of this version that lists none itself.
fn machine(version: Version, extensions: &str) -> Machine {
    Machine::new([
        Platform::new("Mock", [Device::gpu("GPU").extensions(extensions)]).version(version)
    ])
}

fn queue() -> Queue {
    Queue::builder().build().unwrap()
}

/// A foreign object, which the mock never follows.
fn foreign(address: usize) -> *mut c_void {
    std::ptr::without_provenance_mut(address)
}

fn numbers<const N: usize>(call: &Call, names: [&str; N]) -> [u64; N] {
    names.map(|name| match call[name] {
        Value::Number(number) => number,
        ref other => panic!("{name} is {other:?}"),
    })
}

pub fn list(call: &Call, name: &str) -> Vec<u64> {
    let Value::List(words) = &call[name] else { panic!("{name} of {call:?}") };
    words.clone()
}

/// The value of a key among a call's properties.
fn property(call: &Call, key: u64) -> Option<u64> {
    list(call, "properties").chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1])
}
