//! Statistics of a million random numbers, with no kernel and no `unsafe`.

use indicatif::ProgressBar;
use ocl::algo::{self, expr};
use ocl::{Context, Queue};

fn main() -> ocl::Result<()> {
    const LEN: usize = 1 << 20;
    let context = Context::builder().build()?;
    let queue = Queue::new(&context, context.devices()[0], None)?;

    // Each step compiles kernels, which takes seconds on some drivers.
    let progress = ProgressBar::new(4);
    progress.tick();
    let step = |result: String| {
        progress.inc(1);
        progress.suspend(|| println!("{result}"));
    };

    let noise = algo::normal::<f32>(&queue, LEN, 42)?;
    let heights = (170.0 + 8.0 * &noise).eval()?;

    // The subtraction is compiled into the reduction, so `deviations` takes no memory.
    let mean = algo::sum(&heights)? / LEN as f32;
    let deviations = &heights - mean;
    let spread = (algo::dot(&deviations, &deviations)? / LEN as f32).sqrt();
    step(format!("mean {mean:.2}, standard deviation {spread:.2}"));

    let is_outlier = deviations.abs().gt(4.0 * spread);
    step(match algo::compact(&heights, is_outlier)? {
        Some(found) => format!("{} outliers, the greatest {:.1}", found.len(), algo::max(&found)?),
        None => "no outliers".into(),
    });

    let tall = algo::sum(expr(&heights).gt(190.0))?;
    step(format!("{tall} above 190"));

    algo::sort(&heights)?;
    let mut median = [0.0];
    heights.read(&mut median[..]).offset(LEN / 2).enq()?;
    step(format!("median {:.2}", median[0]));
    Ok(())
}
