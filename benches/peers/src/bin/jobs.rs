//! Times whole jobs with arrays. ../../jobs.py runs this, and compares it with CuPy, PyTorch and JAX.
//!
//! Usage: jobs KIND:SIZES..., as in `softmax:8192x8192`. For each it prints the milliseconds, and then samples
//! of the result.

use ocl::Queue;
use ocl::array::{Array, Expr, Float, Number};
use ocl::prm::f16;
use peers::{Result, until_idle};

const SAMPLES: usize = 64;

/// Bytes, the same as in jobs.py.
fn noise(queue: &Queue, shape: &[usize]) -> ocl::Result<Expr<u8>> {
    let len = shape.iter().product::<usize>() as u32;
    let places = Array::arange(queue, 0, len, 1)?.reshape(shape)? * 0x9e37_79b9;
    Ok((((&places ^ (&places >> 15)) * 0x85eb_ca6b) >> 24u32).cast())
}

fn floats<T: Float>(queue: &Queue, shape: &[usize]) -> ocl::Result<Array<T>> {
    (noise(queue, shape)?.cast::<f32>() / 256.0 - 0.5).cast().to_array()
}

fn report<T: Number>(queue: &Queue, work: impl Fn() -> ocl::Result<Array<T>>) -> Result<()> {
    let seconds = until_idle(queue, 3..=21, 1.0, &|| Ok(()), &|| work().map(drop))?;
    let result = work()?.flatten()?;
    let places = Vec::from_iter((0..SAMPLES).map(|at| at * (result.len() - 1) / (SAMPLES - 1)));
    let samples = result.take(Array::from_slice(queue, &places, [SAMPLES])?, 0)?.cast::<f32>();
    let samples = String::from_iter(samples.to_vec()?.iter().map(|sample| format!(" {sample}")));
    println!("{}{samples}", seconds * 1e3);
    Ok(())
}

fn product<T: Float>(queue: &Queue, kind: &str, sizes: [usize; 4]) -> Result<()> {
    let [count, rows, inner, columns] = sizes;
    let a = floats::<T>(queue, &[count, rows, inner])?;
    let b = match kind.starts_with("transposed") {
        true => floats(queue, &[count, columns, inner])?.swap_axes(1, 2)?,
        false => floats(queue, &[count, inner, columns])?,
    };
    report(queue, || a.matmul(&b))
}

/// All but the border, moved by so much along each axis from the corner.
fn window(x: &Array<f32>, [down, right]: [usize; 2]) -> ocl::Result<Array<f32>> {
    let [rows, columns] = [0, 1].map(|axis| x.shape()[axis] - 2);
    x.slice_axis(0, down..down + rows)?.slice_axis(1, right..right + columns)
}

fn mean_around(x: &Array<f32>) -> ocl::Result<Expr<f32>> {
    let [up, down, left, right] = [[0, 1], [2, 1], [1, 0], [1, 2]].map(|by| window(x, by));
    Ok((up? + down? + left? + right?) * 0.25)
}

fn thousand_steps(x: &Array<f32>) -> ocl::Result<Array<f32>> {
    let grids = [x.to_array()?, x.to_array()?];
    let step = |from: usize| Ok((window(&grids[1 - from], [1, 1])?, mean_around(&grids[from])?));
    let steps: [ocl::Result<_>; 2] = [0, 1].map(step);
    let steps = steps.into_iter().collect::<ocl::Result<Vec<_>>>()?;
    steps.iter().cycle().take(1000).try_for_each(|(inside, mean)| inside.assign(mean))?;
    Ok(grids[0].view())
}

fn on_matrix(kind: &str, x: &Array<f32>) -> ocl::Result<Array<f32>> {
    let column = |each_row: Array<f32>| each_row.insert_axis(-1);
    match kind {
        "copy" => x.to_array(),
        "running-sums" => x.cumsum_axis(-1),
        "running-sums-down" => x.cumsum_axis(0),
        "softmax" => x.softmax(-1),
        "softmax-in-steps" => {
            let e = (x - column(x.max_axis(-1)?)?).exp();
            (&e / column(e.sum_axis(-1)?)?).to_array()
        }
        "layer-norm" => x.layer_norm(-1, 1e-5),
        "jacobi" => mean_around(x)?.to_array(),
        "thousand-steps" => thousand_steps(x),
        _ => Err(format!("there is no job `{kind}`").into()),
    }
}

fn run(queue: &Queue, kind: &str, sizes: &[usize]) -> Result<()> {
    match (kind.rsplit('-').next(), sizes) {
        (Some("f16"), _) => product::<f16>(queue, kind, sizes.try_into()?),
        (Some("f32"), _) => product::<f32>(queue, kind, sizes.try_into()?),
        (Some("f64"), _) => product::<f64>(queue, kind, sizes.try_into()?),
        (Some("grey"), &[rows, columns]) => {
            let pixels = noise(queue, &[rows, columns, 3])?.to_array()?;
            let weights = Array::from_slice(queue, &[0.299f32, 0.587, 0.114], [3])?;
            report(queue, || (pixels.cast::<f32>() * &weights).sum_axis(-1))
        }
        (Some("centre"), &[count, axes, centres]) => {
            let points = floats::<f32>(queue, &[count, 1, axes])?;
            let centres = floats(queue, &[centres, axes])?;
            report(queue, || (&points - &centres).square().sum_axis(-1)?.argmin_axis(-1))
        }
        _ => {
            let x = floats(queue, sizes)?;
            report(queue, || on_matrix(kind, &x))
        }
    }
}

fn main() -> Result<()> {
    let queue = Queue::builder().device(peers::device()?).build()?;
    std::env::args().skip(1).try_for_each(|job| {
        let (kind, sizes) = job.split_once(':').ok_or("a job is written as KIND:SIZES")?;
        let sizes = sizes.split('x').map(|size| Ok(size.parse()?)).collect::<Result<Vec<_>>>()?;
        run(&queue, kind, &sizes)
    })
}
