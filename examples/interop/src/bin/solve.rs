//! Solves a triangular system of equations with CLBlast, on our buffers and our queue.
//!
//! `cargo run --bin solve`

use std::ffi::c_int;

use indicatif::ProgressBar;
use ocl::ffi::{cl_command_queue, cl_event, cl_mem};
use ocl::{Buffer, Event, Queue, algo};

const N: usize = 200;

// From clblast_c.h.
const ROW_MAJOR: c_int = 101;
const NOT_TRANSPOSED: c_int = 111;
const LOWER: c_int = 122;
const NON_UNIT_DIAGONAL: c_int = 131;

#[link(name = "clblast")]
unsafe extern "C" {
    fn CLBlastStrsv(
        layout: c_int,
        triangle: c_int,
        transpose: c_int,
        diagonal: c_int,
        n: usize,
        a: cl_mem,
        a_offset: usize,
        a_row_len: usize,
        x: cl_mem,
        x_offset: usize,
        x_step: usize,
        queue: *mut cl_command_queue,
        event: *mut cl_event,
    ) -> c_int;
}

/// Starts replacing `b` with the `x` for which `lower * x = b`.
fn solve(queue: &Queue, lower: &Buffer<f32>, b: &Buffer<f32>) -> ocl::Result<Event> {
    let n = b.len();
    assert_eq!(lower.len(), n * n);
    let mut event = std::ptr::null_mut();
    // SAFETY: the handles are live, and the buffers have the sizes that CLBlast is told.
    let status = unsafe {
        let (lower, b, queue) = (lower.as_ptr(), b.as_ptr(), &mut queue.as_ptr());
        CLBlastStrsv(
            ROW_MAJOR, LOWER, NOT_TRANSPOSED, NON_UNIT_DIAGONAL, n, lower, 0, n, b, 0, 1, queue,
            &mut event,
        )
    };
    if status != 0 {
        return Err(format!("CLBlastStrsv failed with status {status}").into());
    }
    // SAFETY: CLBlast leaves it to its caller to release the event.
    Ok(unsafe { Event::from_raw(event) })
}

fn solve_on_host(lower: &[f32], b: &[f32]) -> Vec<f64> {
    let mut x = Vec::new();
    for (i, row) in lower.chunks(b.len()).enumerate() {
        let known: f64 = row.iter().zip(&x).map(|(&a, x)| f64::from(a) * x).sum();
        x.push((f64::from(b[i]) - known) / f64::from(row[i]));
    }
    x
}

async fn run() -> ocl::Result<()> {
    let entry = |row: usize, column| row.checked_sub(column).map_or(0.0, |d| 1.0 / (1 + d) as f32);
    let lower_on_host: Vec<_> = (0..N * N).map(|i| entry(i / N, i % N)).collect();

    // Each step compiles kernels, which takes seconds on some drivers.
    let progress = ProgressBar::new(2);
    progress.tick();
    let queue = Queue::builder().build()?;
    let b = algo::normal::<f32>(&queue, N, 1)?;
    let expected = solve_on_host(&lower_on_host, &b.to_vec()?);
    progress.inc(1);

    // CLBlast takes no wait list. To wait for another queue, put a barrier before its commands.
    let uploads = Queue::builder().context(&queue.context()).device(queue.device()).build()?;
    let lower = Buffer::builder().queue(uploads).len(N * N).build()?;
    let upload = lower.write_owned(lower_on_host).enq()?;
    queue.enqueue_barrier(Some(upload.event()))?;
    solve(&queue, &lower, &b)?.await?;
    progress.finish_and_clear();

    for (i, (x, expected)) in b.to_vec()?.into_iter().zip(expected).enumerate() {
        assert!((f64::from(x) - expected).abs() < 1e-4, "unknown {i} is {x}, not {expected}");
    }
    println!("checked {N} unknowns against the host, on {}", queue.device().name()?);
    Ok(())
}

fn main() -> ocl::Result<()> {
    futures::executor::block_on(run())
}
