//! Extensions on a real driver.
//!
//! `--ignored` adds the tests of NVIDIA's queries, PCI addresses, semaphores, external memory and OpenGL. They need a
//! GPU with those extensions, `nvidia-smi`, Vulkan and EGL.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

/// Ends the test unless the device under test has all of these extensions.
macro_rules! need_extensions {
    ($($name:literal),*) => {
        need!(true $(&& crate::common::device_id().has_extension($name).unwrap())*, [$($name),*].join(" and "))
    };
}

mod command_buffer;
#[cfg(unix)]
mod external;
#[cfg(target_os = "linux")]
mod opengl;
mod platforms;
mod queries;
mod recorded_commands;
mod usm;
#[cfg(unix)]
mod vulkan;

use ocl::{Buffer, Kernel, Program, Queue, Result};

const SOURCE: &str = "
    kernel void advance(global int* b, int add) { b[get_global_id(0)] = b[get_global_id(0)] * 3 + add; }";

/// What the kernel `advance` does to one element.
fn step(value: i32, add: i32) -> i32 {
    value.wrapping_mul(3).wrapping_add(add)
}

/// A queue in a context of its own.
fn queue() -> Queue {
    Queue::builder().build().unwrap()
}

/// The kernel `advance`, adding 1, with no memory yet.
fn step_kernel(queue: &Queue, len: usize) -> Result<Kernel> {
    let program = Program::builder().src(SOURCE).build(&queue.context())?;
    Kernel::builder()
        .program(&program)
        .name("advance")
        .queue(queue.clone())
        .global_work_size(len)
        .arg(None::<&Buffer<i32>>)
        .arg(1)
        .build()
}
