//! Times arrays on the default device. ../../arrays.py times CuPy on the same work.
//!
//! Usage: arrays [LOG2_LEN [PART_OF_A_NAME...]]

use ocl::algo;
use ocl::array::Array;
use peers::Bench;

fn argmin<'a>(values: impl Iterator<Item = &'a f32>) -> usize {
    let better =
        |best: (usize, f32), (k, &x): (usize, &f32)| if x < best.1 { (k, x) } else { best };
    values.enumerate().fold((0, f32::INFINITY), better).0
}

fn reductions(bench: &Bench, x: &Array<f32>, host: &[f32], columns: usize) -> ocl::Result<()> {
    let x = x.reshape([x.len() / columns, columns])?;
    let (name, rows) =
        (|what, axis| format!("{what} of {:?} along {axis}", x.shape()), || host.chunks(columns));
    let column_sums = || {
        let mut sums = vec![0.0; columns];
        rows().for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, x)| *sum += x));
        sums
    };
    let column_argmins = || {
        let (mut least, mut places) = (vec![f32::INFINITY; columns], vec![0u32; columns]);
        for (k, row) in (0..).zip(rows()) {
            for ((least, place), &x) in least.iter_mut().zip(&mut places).zip(row) {
                (*least, *place) = if x < *least { (x, k) } else { (*least, *place) };
            }
        }
        places
    };
    bench.time(&name("sum", 0), || x.sum_axis(0), column_sums);
    bench.time(
        &name("sum", 1),
        || x.sum_axis(1),
        || Vec::from_iter(rows().map(|row| row.iter().sum::<f32>())),
    );
    bench.time(&name("argmin", 0), || x.argmin_axis(0), column_argmins);
    bench.time(
        &name("argmin", 1),
        || x.argmin_axis(1),
        || Vec::from_iter(rows().map(|row| argmin(row.iter()))),
    );
    Ok(())
}

fn maps(bench: &Bench, x: &Array<f32>, host: &[f32], side: usize) -> ocl::Result<()> {
    let x = x.reshape([side, side])?;
    let (from, to, row) = (x.buffer()?, x.to_array()?.buffer()?, x.index_axis(0, 0)?);
    bench.time("copy", || from.copy(&to, None, None).enq(), || host.to_vec());
    let transpose =
        || Vec::from_iter((0..side).flat_map(|k| host[k..].iter().step_by(side).copied()));
    bench.time("transpose", || x.t().to_array(), transpose);
    let add_row = || {
        let mut sums = Vec::with_capacity(host.len());
        host.chunks(side).for_each(|row| sums.extend(row.iter().zip(host).map(|(x, y)| x + y)));
        sums
    };
    bench.time("add a row", || (&x + &row).to_array(), add_row);
    Ok(())
}

/// Labels each point with its nearest centre, and finds the new centres.
fn k_means(bench: &Bench, x: &Array<f32>, host: &[f32]) -> ocl::Result<()> {
    let (queue, n, k, d) = (&bench.queue, x.len() / 64, 64, 16);
    let points = x.slice_axis(0, ..n * d)?.reshape([n, d])?;
    let (p, c) = (points.insert_axis(1)?, points.slice_axis(0, ..k)?.insert_axis(0)?);
    let columns = Array::arange(queue, 0, d as u32, 1)?;
    let on_device = || {
        let gap = &p - &c;
        let labels = (&gap * &gap).sum_axis(2)?.argmin_axis(1)?.insert_axis(1)?;
        let sums = Array::zeros(queue, [k, d])?;
        algo::scatter_add(&points, &labels * d as u32 + &columns, &sums.buffer()?)?;
        let counts = Array::from_buffer(&algo::histogram(&labels, k)?, [k, 1])?;
        (&sums / algo::expr(&counts).cast::<f32>()).to_array()
    };
    let on_host = || {
        let (mut sums, mut counts) = (vec![0.0; k * d], vec![0.0; k]);
        for point in host[..n * d].chunks(d) {
            let distance =
                |centre: &[f32]| point.iter().zip(centre).map(|(p, c)| (p - c) * (p - c)).sum();
            let distances: [f32; 64] = std::array::from_fn(|k| distance(&host[k * d..][..d]));
            let label = argmin(distances.iter());
            sums[label * d..].iter_mut().zip(point).for_each(|(sum, x)| *sum += x);
            counts[label] += 1.0;
        }
        Vec::from_iter(sums.iter().enumerate().map(|(at, sum)| sum / counts[at / d]))
    };
    bench.time("k-means step", on_device, on_host);
    Ok(())
}

fn main() -> peers::Result<()> {
    let bench = &Bench::from_args()?;
    let side = bench.len.isqrt();
    let x = Array::<f32>::uniform(&bench.queue, [side * side], 1)?;
    let host = bench.host(&x.buffer()?)?;
    bench.time("flat sum", || x.sum(), || host.iter().sum::<f32>());
    reductions(bench, &x, &host, side)?;
    reductions(bench, &x, &host, 16)?;
    maps(bench, &x, &host, side)?;
    Ok(k_means(bench, &x, &host)?)
}
