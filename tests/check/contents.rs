//! Reads of a buffer that nothing has written.

use ocl::memory::Pool;
use ocl::{Buffer, Result, algo};

use crate::{blank, build, launch, twins};

const SOURCE: &str = "
    kernel void twice(global const float* in, global float* out) { *out = 2 * *in; }
    kernel void clear(global float* out, int len) { if (get_global_id(0) < len) out[get_global_id(0)] = 0; }
    kernel void add(global float* sum) { *sum += 1; }";

/// `read` must be at fault unless the buffer was filled.
fn needs_contents(
    words: &str,
    read: impl Fn(&ocl::ProQue, &Buffer<f32>) -> Result<()>,
) -> Result<()> {
    let pq = build(SOURCE)?;
    twins([false, true], &[words, "which nothing has written"], |fills| {
        let buffer = blank(&pq, 8)?;
        if fills {
            buffer.cmd().fill(1.0, None).enq()?;
        }
        read(&pq, &buffer)
    });
    Ok(())
}

#[test]
fn by_the_host() -> Result<()> {
    needs_contents("clEnqueueReadBuffer reads elements 0 to 7", |_, buffer| {
        buffer.to_vec().map(drop)
    })
}

#[test]
fn by_a_mapping() -> Result<()> {
    needs_contents("clEnqueueMapBuffer reads elements 2 to 7", |_, buffer| {
        // SAFETY: nothing else uses the buffer.
        unsafe { buffer.map().read().offset(2).enq() }.map(drop)
    })
}

#[test]
fn by_a_copy() -> Result<()> {
    needs_contents("contents.rs:", |pq, buffer| buffer.copy(&blank(pq, 8)?, None, None).enq())
}

#[test]
fn by_a_kernel() -> Result<()> {
    needs_contents("kernel `twice` reads `in`", |pq, buffer| {
        launch(pq.kernel_builder("twice").arg(buffer).arg(&blank::<f32>(pq, 1)?), 1).map(drop)
    })
}

#[test]
fn by_an_algorithm() -> Result<()> {
    needs_contents("algo::sum reads one of its buffers", |_, buffer| algo::sum(buffer).map(drop))
}

#[test]
fn after_a_kernel_that_wrote_nothing() -> Result<()> {
    let pq = build(SOURCE)?;
    twins([0, 8], &["reads elements 0 to 7 of a buffer, which nothing has written"], |len| {
        let out = blank::<f32>(&pq, 8)?;
        launch(pq.kernel_builder("clear").arg(&out).arg(len), 8)?;
        assert_eq!(out.to_vec()?, [0.0; 8]);
        Ok(())
    });
    Ok(())
}

#[test]
fn of_a_pools_buffer_whose_memory_was_written_before() -> Result<()> {
    let pool = Pool::new(build("")?.queue())?;
    twins([false, true], &["nothing has written"], |writes| {
        pool.buffer::<u8>(64)?.write(&[1; 64]).enq()?;
        let buffer = pool.buffer::<u8>(64)?;
        buffer.skip_zeros();
        if writes {
            buffer.write(&[2; 64]).enq()?;
        }
        buffer.to_vec().map(drop)
    });
    Ok(())
}

#[test]
fn a_sum_that_was_never_cleared_shows() -> Result<()> {
    let pq = build(SOURCE)?;
    let sum = blank::<f32>(&pq, 1)?;
    launch(pq.kernel_builder("add").arg(&sum), 1)?;
    // A GPU changes the bits of a NaN that it adds to, and a CPU doesn't.
    match sum.to_vec() {
        Ok(sum) => assert!(sum[0].is_nan()),
        found => crate::common::assert_err(found, &["nothing has written"]),
    }
    Ok(())
}
