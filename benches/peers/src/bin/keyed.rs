//! Times the algorithms that follow indices and keys, on the default device. ../../keyed.py times
//! CuPy on the same work.
//!
//! Usage: keyed [LOG2_LEN [PART_OF_A_NAME...]]

use ocl::Buffer;
use ocl::algo::{self, expr, index};
use peers::Bench;

/// Random numbers in `0..limit`.
fn below(bench: &Bench, limit: usize, seed: u64) -> ocl::Result<Buffer<u32>> {
    (&algo::uniform::<u32>(&bench.queue, bench.len, seed)? % limit as u32).eval()
}

fn by_index(bench: &Bench, x: &Buffer<f32>) -> ocl::Result<()> {
    let (at, out) = (&below(bench, bench.len, 2)?, &expr(x).eval()?);
    let (host_x, host_at) = (bench.host(x)?, bench.host(at)?);
    let gather = || Vec::from_iter(host_at.iter().map(|&at| host_x[at as usize]));
    bench.time("gather", || algo::gather(x, at), gather);

    let host_out = std::cell::RefCell::new(host_x.clone());
    let pairs = || host_at.iter().map(|&at| at as usize).zip(&host_x);
    let scatter = || {
        let out = &mut host_out.borrow_mut()[..];
        pairs().for_each(|(at, x)| out[at] = *x);
    };
    bench.time("scatter", || algo::scatter(x, at, out), scatter);

    for len in [1, 256, 100_000, bench.len] {
        let bins = &below(bench, len, 3)?;
        let (host_bins, sums) =
            (bench.host(bins)?, &Buffer::from_slice(&bench.queue, &vec![0.0; len])?);
        let count = || {
            let mut counts = vec![0u32; len];
            host_bins.iter().for_each(|&bin| counts[bin as usize] += 1);
            counts
        };
        let add = || {
            let out = &mut host_out.borrow_mut()[..];
            host_bins.iter().zip(&host_x).for_each(|(&bin, x)| out[bin as usize] += x);
        };
        bench.time(&format!("histogram of {len}"), || algo::histogram(bins, len), count);
        bench.time(&format!("scatter_add to {len}"), || algo::scatter_add(x, bins, sums), add);
    }
    Ok(())
}

fn by_order(bench: &Bench, x: &Buffer<f32>) -> ocl::Result<()> {
    let (few, host_x) = (&below(bench, 100_000, 4)?, bench.host(x)?);
    let host_few = bench.host(few)?;
    let unique = || {
        let mut values = host_few.clone();
        values.sort_unstable();
        values.dedup();
        values
    };
    bench.time("unique of 100000", || algo::unique(few), unique);

    let argsort = || {
        let mut order = Vec::from_iter(0..bench.len as u32);
        order.sort_by(|&a, &b| host_x[a as usize].total_cmp(&host_x[b as usize]));
        order
    };
    bench.time("argsort", || algo::argsort(x), argsort);

    for len in [256, 100_000, bench.len] {
        let table = &algo::uniform::<f32>(&bench.queue, len, 5)?;
        algo::sort(table)?;
        let sorted = bench.host(table)?;
        let place = |x: &f32| sorted.partition_point(|element| element < x) as u32;
        let search = || Vec::from_iter(host_x.iter().map(place));
        bench.time(&format!("searchsorted in {len}"), || algo::searchsorted(table, x), search);
    }
    Ok(())
}

fn by_segment(bench: &Bench, x: &Buffer<f32>) -> ocl::Result<()> {
    let host_x = bench.host(x)?;
    for mean in [4, 30, 100, 1000, bench.len / 4] {
        // The segments end at random places.
        let offsets = &algo::uniform::<u32>(&bench.queue, bench.len / mean + 1, 6)?;
        (offsets % bench.len as u32).eval_into(offsets)?;
        algo::sort(offsets)?;
        let positions = &below(bench, 1, 0)?;
        index().eval_into(positions)?;
        let keys = &algo::searchsorted(offsets, positions)?;
        let (host_offsets, host_keys) = (bench.host(offsets)?, bench.host(keys)?);

        let sum = |ends: &[u32]| host_x[ends[0] as usize..ends[1] as usize].iter().sum::<f32>();
        let sums = || Vec::from_iter(host_offsets.windows(2).map(sum));
        bench.time(&format!("sum_segments of {mean}"), || algo::sum_segments(x, offsets), sums);

        let by_key = || {
            let (mut keys, mut sums, mut values) = (Vec::new(), Vec::new(), host_x.iter());
            for run in host_keys.chunk_by(u32::eq) {
                keys.push(run[0]);
                sums.push(values.by_ref().take(run.len()).sum::<f32>());
            }
            (keys, sums)
        };
        bench.time(&format!("sum_by_key of {mean}"), || algo::sum_by_key(keys, x), by_key);
    }
    Ok(())
}

fn main() -> peers::Result<()> {
    let bench = &Bench::from_args()?;
    let x = algo::uniform(&bench.queue, bench.len, 1)?;
    by_index(bench, &x)?;
    by_order(bench, &x)?;
    Ok(by_segment(bench, &x)?)
}
