//! What the macros generate runs on a device. What they refuse is in `tests/refusals`.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod derive;
mod kernels;

use ocl::{Context, Device, Queue};

fn queue() -> ocl::Result<Queue> {
    let device = Device::from(common::device_id());
    Queue::new(&Context::builder().devices(device).build()?, device, None)
}
