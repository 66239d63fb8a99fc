//! Times `array::linalg` on `f32`s. ../../linalg.py times CuPy, PyTorch and JAX on the same work.
//!
//! Usage: linalg [COUNTxSIDE...] [CALL...], for batches of so many matrices of that side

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
    let (mut batches, calls): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|it| it.contains('x'));
    if batches.is_empty() {
        batches = ["1x4096", "65536x16"].map(String::from).into();
    }
    for (count, side) in batches.iter().filter_map(|batch| batch.split_once('x')) {
        let (count, side): (usize, usize) = (count.parse()?, side.parse()?);
        // Symmetric, and far from singular.
        let half = Array::<f32>::normal(&queue, [count, side, side], 1)?;
        let shift = Array::<f32>::eye(&queue, side)? * (6.0 * (side as f32).sqrt());
        let a = (&half + half.swap_axes(1, 2)? + shift).to_array()?;
        let b = Array::normal(&queue, [count, side, 1], 2)?;
        let rest = (a.matmul(linalg::solve(&a, &b)?)? - &b).abs().max_all()?.to_scalar()?;
        assert!(rest < 1e-3, "a solution leaves {rest}");

        let time = |call: &str, work: &dyn Fn() -> ocl::Result<Array<f32>>| {
            let is_wanted = calls.is_empty() || calls.iter().any(|it| it == call);
            let name = format!("{call}, {count} of side {side}");
            if is_wanted { report(&queue, &name, work) } else { Ok(()) }
        };
        time("solve", &|| linalg::solve(&a, &b))?;
        time("inv", &|| linalg::inv(&a))?;
        time("cholesky", &|| linalg::cholesky(&a))?;
        time("qr", &|| Ok(linalg::qr(&a)?.0))?;
    }
    Ok(())
}
