//! Times `array::linalg` on `f32`s. ../../linalg.py times CuPy, PyTorch and JAX on the same work.
//!
//! Usage: linalg [SIDE [COUNT]], for one matrix of that side, and a batch of so many of side 16

use std::env;
use std::time::Instant;

use ocl::Queue;
use ocl::array::{Array, linalg};

fn cpu_ms() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes to `now`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 * 1e3 + now.tv_nsec as f64 / 1e6
}

/// Prints the least time of seven runs, from the call until the queue is idle, after a warm-up.
fn report<R>(queue: &Queue, name: &str, work: impl Fn() -> ocl::Result<R>) -> ocl::Result<()> {
    let (mut wall, mut cpu) = (f64::MAX, f64::MAX);
    work().and_then(|_result| queue.finish())?;
    for _ in 0..7 {
        let (start, used) = (Instant::now(), cpu_ms());
        work().and_then(|_result| queue.finish())?;
        (wall, cpu) = (wall.min(start.elapsed().as_secs_f64() * 1e3), cpu.min(cpu_ms() - used));
    }
    println!("{name:<36}{wall:10.3} ms ({cpu:.3} of CPU time)");
    Ok(())
}

fn main() -> peers::Result<()> {
    let queue = Queue::builder().device(peers::device()?).build()?;
    let argument = |at, default| env::args().nth(at).map_or(Ok(default), |text| text.parse());
    for (count, side) in [(1, argument(1, 4096usize)?), (argument(2, 65_536)?, 16)] {
        // Symmetric, and far from singular.
        let half = Array::<f32>::normal(&queue, [count, side, side], 1)?;
        let shift = Array::<f32>::eye(&queue, side)? * (6.0 * (side as f32).sqrt());
        let a = (&half + half.swap_axes(1, 2)? + shift).to_array()?;
        let b = Array::normal(&queue, [count, side, 1], 2)?;
        let rest = (a.matmul(linalg::solve(&a, &b)?)? - &b).abs().max_all()?.to_scalar()?;
        assert!(rest < 1e-3, "a solution leaves {rest}");

        let name = |call| format!("{call}, {count} of side {side}");
        report(&queue, &name("solve"), || linalg::solve(&a, &b))?;
        report(&queue, &name("inv"), || linalg::inv(&a))?;
        report(&queue, &name("cholesky"), || linalg::cholesky(&a))?;
        report(&queue, &name("qr"), || linalg::qr(&a))?;
    }
    Ok(())
}
