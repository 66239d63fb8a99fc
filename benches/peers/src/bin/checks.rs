//! Times each algorithm that checks its indices or its sums, and then its form that doesn't.
//!
//! Usage: checks [LOG2_LEN [PART_OF_A_NAME...]]

use ocl::algo::{self, Integer, expr};
use ocl::{Buffer, Result};
use peers::Bench;

fn pair<A, B>(
    bench: &Bench,
    name: &str,
    checked: impl Fn() -> Result<A>,
    unchecked: impl Fn() -> Result<B>,
) {
    bench.time(name, checked, || ());
    bench.time(&format!("{name}, unchecked"), unchecked, || ());
}

fn sums<T: Integer>(bench: &Bench, ty: &str, words: &Buffer<u32>) -> Result<()> {
    let x = &(words % 2).cast::<T>().eval()?;
    pair(bench, &format!("{ty} sum"), || algo::sum(x), || algo::wrapping_sum(x));
    let (exact, wrapping) = (|| algo::inclusive_scan(x), || algo::wrapping_inclusive_scan(x));
    pair(bench, &format!("{ty} scan"), exact, wrapping);
    for len in [256, 100_000] {
        let (at, out) = (&(words / 2 % len).eval()?, &expr(x).eval()?);
        let out = &out.create_sub_buffer(None, 0, len as usize)?;
        let (exact, wrapping) =
            (|| algo::scatter_add(x, at, out), || algo::wrapping_scatter_add(x, at, out));
        pair(bench, &format!("{ty} scatter_add to {len}"), exact, wrapping);
    }
    Ok(())
}

fn main() -> peers::Result<()> {
    let bench = &Bench::from_args()?;
    let words = &algo::uniform::<u32>(&bench.queue, bench.len, 1)?;
    let (near, bins) = (&(words % 4096).eval()?, &(words % 256).eval()?);
    pair(bench, "gather", || algo::gather(words, near), || algo::gather_or(words, near, 0));
    let (checked, dropping) =
        (|| algo::histogram(bins, 256), || algo::histogram_in_range(bins, 256));
    pair(bench, "histogram", checked, dropping);
    sums::<u8>(bench, "u8", words)?;
    sums::<i32>(bench, "i32", words)?;
    Ok(sums::<u64>(bench, "u64", words)?)
}
