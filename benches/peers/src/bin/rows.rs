//! Times sorts and other work along the axes of a matrix. ../../rows.py times CuPy, PyTorch and JAX on the same.
//!
//! Usage: rows [LOG2_LEN [PART_OF_A_NAME...]]

use ndarray::{Array2, ArrayView2, Axis, s};
use ocl::array::{Array, Padding};
use peers::Bench;

/// One pass, which keeps the best so far in order.
fn top(row: &[f32], k: usize) -> Vec<(f32, usize)> {
    let (mut best, mut worst) = (vec![(f32::NEG_INFINITY, 0); k], f32::NEG_INFINITY);
    for (at, &x) in row.iter().enumerate() {
        if x > worst {
            best.insert(best.partition_point(|other| other.0 >= x), (x, at));
            best.pop();
            worst = best[k - 1].0;
        }
    }
    best
}

fn sorts(bench: &Bench, x: &Array<f32>, host: &[f32], len: usize) -> ocl::Result<()> {
    let (count, host) = (x.len() / len, &host[..host.len() / len * len]);
    let x = x.slice_axis(0, ..count * len)?.reshape([count, len])?;
    let sort = || {
        let mut sorted = host.to_vec();
        sorted.chunks_mut(len).for_each(|row| row.sort_by(f32::total_cmp));
        sorted
    };
    bench.time(&format!("sort rows of {len}"), || x.sort_axis(-1), sort);
    let argsort = || {
        let mut places = Vec::with_capacity(host.len());
        for (number, row) in host.chunks(len).enumerate() {
            places.extend(0..len as u32);
            places[number * len..].sort_by(|&a, &b| row[a as usize].total_cmp(&row[b as usize]));
        }
        places
    };
    bench.time(&format!("argsort rows of {len}"), || x.argsort_axis(-1), argsort);
    let tops = || Vec::from_iter(host.chunks(len).map(|row| top(row, 10)));
    bench.time(&format!("top 10 of rows of {len}"), || x.top_k(10, -1), tops);
    let median = |row: &[f32]| {
        let mut row = row.to_vec();
        let (lower, high, _) = row.select_nth_unstable_by(len / 2, f32::total_cmp);
        (lower.iter().copied().fold(f32::MIN, f32::max) + *high) / 2.0
    };
    let medians = || Vec::from_iter(host.chunks(len).map(median));
    bench.time(&format!("median of rows of {len}"), || x.median_axis(-1), medians);
    Ok(())
}

fn sets(bench: &Bench, x: &Array<f32>, host: &[f32]) -> ocl::Result<()> {
    let filter = || Vec::from_iter(host.iter().copied().filter(|&x| x > 0.5));
    bench.time("filter half", || x.filter(x.gt(0.5)), filter);
    let unique = || {
        let mut values = host.to_vec();
        values.sort_unstable_by(f32::total_cmp);
        values.dedup();
        values
    };
    bench.time("unique", || x.unique_values(), unique);
    let permutation = || {
        let mut order = Vec::from_iter(0..host.len() as u32);
        fastrand::Rng::with_seed(1).shuffle(&mut order);
        order
    };
    bench.time("permutation", || Array::permutation(&bench.queue, x.len(), 1), permutation);
    Ok(())
}

fn axes(bench: &Bench, x: &Array<f32>, host: ArrayView2<f32>) {
    bench.time("copy", || x.to_array(), || host.to_owned());
    for axis in [0, 1] {
        let (name, along) = (|what| format!("{what} along {axis}"), Axis(axis));
        bench.time(&name("sum"), || x.sum_axis(axis), || host.sum_axis(along));
        bench.time(&name("variance"), || x.var_axis(axis, 0.0), || host.var_axis(along, 0.0));
        let roll = || {
            let mut out = Array2::zeros(host.raw_dim());
            let (rest, last) = host.split_at(along, host.len_of(along) - 1);
            let (mut first, mut later) = out.view_mut().split_at(along, 1);
            first.assign(&last);
            later.assign(&rest);
            out
        };
        bench.time(&name("roll"), || x.roll(1, axis)?.to_array(), roll);
    }
    let pad = || {
        let mut out = Array2::zeros([host.nrows() + 2, host.ncols() + 2]);
        out.slice_mut(s![1..=host.nrows(), 1..=host.ncols()]).assign(&host);
        out
    };
    bench.time("pad", || x.pad([[1, 1]; 2], Padding::Constant(0.0))?.to_array(), pad);
}

fn main() -> peers::Result<()> {
    let bench = &Bench::from_args()?;
    let x = Array::<f32>::uniform(&bench.queue, [bench.len], 1)?;
    let host = bench.host(&x.buffer()?)?;
    for len in [10, 64, 300, 1024, 5000, 8192, 65_536, bench.len] {
        sorts(bench, &x, &host, len.min(bench.len))?;
    }
    sets(bench, &x, &host)?;
    let side = 1 << (bench.len.ilog2() / 2);
    let matrix = ArrayView2::from_shape([host.len() / side, side], &host)?;
    axes(bench, &x.reshape([bench.len / side, side])?, matrix);
    Ok(())
}
