//! Times `ocl::algo` on the default device. ../../algo.py times PyOpenCL and CuPy in the same way.
//!
//! Usage: algo [LOG2_LEN]

use std::error::Error;

use ocl::algo::{self, expr};
use ocl::{Context, Queue};
use peers::{copy, until_idle};

/// Prints the median wall time of up to 101 runs of `work`, after a warm-up.
fn report<R>(
    queue: &Queue,
    name: &str,
    prepare: impl Fn() -> ocl::Result<()>,
    work: impl Fn() -> ocl::Result<R>,
) -> ocl::Result<()> {
    let seconds = until_idle(queue, 3..=101, 1.0, &prepare, &|| work().map(drop))?;
    println!("{name:<28}{:10.3} ms", seconds * 1e3);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let len = 1 << std::env::args().nth(1).map_or(Ok(26), |log2| log2.parse::<u32>())?;
    let context = Context::builder().build()?;
    let queue = &Queue::new(&context, context.devices()[0], None)?;
    println!("ocl::algo on {}", queue.device().name()?);

    let (x, out) = (&algo::uniform::<f32>(queue, len, 1)?, &algo::uniform::<f32>(queue, len, 2)?);
    let (u, keys) = (&algo::uniform::<u32>(queue, len, 3)?, &algo::uniform::<u32>(queue, len, 4)?);
    let (wide, wide_keys) = (&algo::uniform::<u64>(queue, len, 5)?, &algo::uniform(queue, len, 6)?);
    // Their sum fits.
    let counts = &(u % 16).eval()?;
    let nothing = || Ok(());

    report(queue, "f32 copy", nothing, || copy(x, out))?;
    report(queue, "f32 sum", nothing, || algo::sum(x))?;
    report(queue, "f32 sum, left on the device", nothing, || algo::sum_into(x, out))?;
    report(queue, "u32 sum", nothing, || algo::sum(counts))?;
    report(queue, "f32 x*x+x", nothing, || (x * x + x).eval_into(out))?;
    report(queue, "f32 x*x+x, to a new buffer", nothing, || (x * x + x).eval())?;
    report(queue, "u32 inclusive scan", nothing, || algo::inclusive_scan_into(counts, keys))?;
    report(queue, "u32 sort", || copy(u, keys), || algo::sort(keys))?;

    report(queue, "f32 inclusive scan", nothing, || algo::inclusive_scan_into(x, out))?;
    report(queue, "f32 compact, half kept", nothing, || {
        algo::compact_into(x, expr(x).lt(0.5), out)
    })?;
    report(queue, "f32 sort", || copy(x, out), || algo::sort(out))?;
    report(queue, "u64 sort", || copy(wide, wide_keys), || algo::sort(wide_keys))?;
    report(
        queue,
        "u32 sort by key, f32 values",
        || copy(u, keys),
        || algo::sort_by_key(keys, out),
    )?;
    report(queue, "f32 uniform", nothing, || algo::uniform_into(out, 7))?;
    report(queue, "f32 normal", nothing, || algo::normal_into(out, 7))?;
    Ok(())
}
