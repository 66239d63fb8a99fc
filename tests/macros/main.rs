//! The macros: what they generate runs on a device, and what they refuse gets a clear message.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod derive;
mod kernels;
mod refusals;

use ocl::{Context, Device, Queue};

fn queue() -> ocl::Result<Queue> {
    let device = Device::from(common::device_id());
    Queue::new(&Context::builder().devices(device).build()?, device, None)
}
