//! Times `ocl::algo` at each size, as CSV in microseconds. ../../sizes.cu times CUB in the same
//! way, and ../../sizes.py plots both.
//!
//! Usage: sizes [PART_OF_A_NAME...]

use std::env;

use ocl::{ProQue, algo};
use peers::{Result, Step, copy, until_idle};

fn main() -> Result<()> {
    let filters: Vec<_> = env::args().skip(1).collect();
    let pq =
        ProQue::builder().device(peers::device()?).src("kernel void idle() {}").dims(1).build()?;
    let (queue, idle) = (pq.queue(), pq.kernel_builder("idle").local_work_size(1).build()?);
    for log2 in 10..=26 {
        let row = |name: &str, prepare: Step, work: Step| -> ocl::Result<()> {
            if filters.is_empty() || filters.iter().any(|part| name.contains(part)) {
                println!(
                    "{name},{log2},{:.1}",
                    until_idle(queue, 11..=201, 0.02, prepare, work)? * 1e6
                );
            }
            Ok(())
        };
        let (len, nothing) = (1 << log2, &|| Ok(()));
        let (x, y) = (&algo::uniform::<f32>(queue, len, 1)?, &algo::uniform(queue, len, 2)?);
        let (u, v) = (&algo::uniform::<u32>(queue, len, 3)?, &algo::uniform(queue, len, 4)?);
        let (wide, long) = (&algo::uniform::<u64>(queue, len, 5)?, &algo::uniform(queue, len, 6)?);

        // Their sum fits.
        let counts = &(u % 16).eval()?;

        // SAFETY: the kernel does nothing.
        row("empty kernel", nothing, &|| unsafe { idle.enq() })?;
        row("f32 sum", nothing, &|| algo::sum_into(x, y))?;
        row("u32 scan", nothing, &|| algo::inclusive_scan_into(counts, v))?;
        row("f32 scan", nothing, &|| algo::inclusive_scan_into(x, y))?;
        row("u32 sort", nothing, &|| algo::sort_into(u, v))?;
        row("u64 sort", nothing, &|| algo::sort_into(wide, long))?;
        row("sort by key", nothing, &|| algo::sort_by_key_into(u, x, v, y))?;
        row("u32 sort in place", &|| copy(u, v), &|| algo::sort(v))?;
        row("u64 sort in place", &|| copy(wide, long), &|| algo::sort(long))?;
        row("sort by key in place", &|| copy(u, v), &|| algo::sort_by_key(v, y))?;
        row("eval_into", nothing, &|| (x * x + x).eval_into(y))?;
        row("eval", nothing, &|| (x * x + x).eval().map(drop))?;
    }
    Ok(())
}
