//! `OCL_CHECK`, on faulty programs and their corrected twins.
//!
//! Every overrun here stays inside a guard zone, so these tests do no harm to any device.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod contents;
mod innocent;
mod overruns;
mod races;
mod reports;

use std::env;
use std::sync::Once;

use ocl::builders::KernelBuilder;
use ocl::error::ErrorKind;
use ocl::{Kernel, OclPrm, ProQue, Queue, Result};

/// Turns the check on, and builds a program. Each test calls it before any other OpenCL function.
fn build(source: &str) -> Result<ProQue> {
    static ON: Once = Once::new();
    // SAFETY: every other test that has begun is waiting here.
    ON.call_once(|| unsafe { env::set_var("OCL_CHECK", "1") });
    ProQue::builder().src(source).build()
}

fn second_queue(pq: &ProQue) -> Result<Queue> {
    Queue::new(pq.context(), pq.device(), None)
}

/// A buffer that nothing has written.
fn blank<T: OclPrm>(pq: &ProQue, len: usize) -> Result<ocl::Buffer<T>> {
    pq.buffer_builder().len(len).skip_zeros().build()
}

#[track_caller]
fn launch(builder: &mut KernelBuilder<'_>, items: usize) -> Result<Kernel> {
    let kernel = builder.global_work_size(items).build()?;
    // SAFETY: a kernel here may write into the guard zones, but no further.
    unsafe { kernel.enq() }?;
    Ok(kernel)
}

/// The program must be found at fault with one input, in words that have the `parts`, and pass with
/// the other.
#[track_caller]
fn twins<A>([faulty, corrected]: [A; 2], parts: &[&str], program: impl Fn(A) -> Result<()>) {
    let found = program(faulty);
    assert_eq!(found.as_ref().map_err(ocl::Error::kind), Err(ErrorKind::Finding), "{found:?}");
    common::assert_err(found, parts);
    program(corrected).unwrap();
}
