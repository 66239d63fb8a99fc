//! How long a process's first step of training a perceptron takes, most of which is compiling.
//!
//! Usage: first [ROUNDS]. It moves the user's folder for caches, and so works only on Linux.

use std::time::Instant;
use std::{env, fs, process};

use ocl::Queue;
use ocl::array::Array;
use peers::{Children, Result, median};

/// Returns the loss after one step.
fn step(queue: &Queue) -> ocl::Result<f32> {
    let random = |shape, seed| Array::<f32>::normal(queue, shape, seed);
    let (x, first, second) = (random([256, 64], 1)?, random([64, 32], 2)?, random([32, 10], 3)?);
    let classes = Array::arange(queue, 0, 10, 1)?;
    let is_label = (Array::<u32>::uniform(queue, [256, 1], 4)? % 10).eq(&classes);
    let forward = || -> ocl::Result<_> {
        let hidden = (x.matmul(&first)? * 0.1).maximum(0.0).to_array()?;
        let scores = hidden.matmul(&second)?;
        let e = (&scores - scores.max_axis(-1)?.insert_axis(-1)?).exp();
        Ok((hidden, (&e / e.sum_axis(-1)?.insert_axis(-1)?).to_array()?))
    };
    let (hidden, chances) = forward()?;
    let errors = (chances - is_label.cast::<f32>()) / 256.0;
    let back = hidden.gt(0.0).select(errors.matmul(second.t())?, 0.0);
    second.sub_assign(hidden.t().matmul(&errors)? * 0.1)?;
    first.sub_assign(x.t().matmul(&back)? * 0.01)?;
    is_label.select(-forward()?.1.ln(), 0.0).mean()?.to_scalar()
}

fn main() -> Result<()> {
    if env::args().any(|arg| arg == "sample") {
        let queue = Queue::builder().device(peers::device()?).build()?;
        let start = Instant::now();
        let loss = step(&queue)?;
        println!("{} {loss}", start.elapsed().as_secs_f64() * 1e3);
        return Ok(());
    }
    let rounds = env::args().nth(1).map_or(Ok(3), |text| text.parse::<usize>())?.max(1);
    let children = Children::new()?;
    println!("medians of {rounds} processes each, all on {}", children.device());

    // The drivers' own caches are in there too.
    let folder = env::temp_dir().join(format!("ocl-first-bench-{}", process::id()));
    let name = folder.to_str().ok_or("the temporary folder has an odd name")?;
    let everywhere =
        [("XDG_CACHE_HOME", name), ("CUDA_CACHE_PATH", name), ("POCL_CACHE_DIR", name)];
    let mut losses = Vec::new();
    for (title, ours) in [("off", Some("0")), ("by default", None), ("OCL_CACHE_DIR", Some(name))] {
        let variables =
            [&everywhere[..], ours.map(|dir| ("OCL_CACHE_DIR", dir)).as_slice()].concat();
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..rounds {
            fs::create_dir(&folder)?;
            for times in &mut times {
                let numbers = children.run(&variables, &["sample".as_ref()])?;
                times.push(numbers[0]);
                losses.push(numbers[1]);
            }
            fs::remove_dir_all(&folder)?;
        }
        let [first, second] = times.map(median);
        println!("the cache {title:<14} | first run {first:.0} ms | second run {second:.0} ms");
    }
    assert!(losses.iter().all(|&loss| loss > 0.0 && loss == losses[0]), "{losses:?}");
    Ok(())
}
