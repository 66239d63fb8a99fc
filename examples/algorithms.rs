//! Statistics of a million random numbers, with no kernel and no `unsafe`.

use ocl::algo::{self, expr};
use ocl::{Context, Queue};

fn main() -> ocl::Result<()> {
    const LEN: usize = 1 << 20;
    let context = Context::builder().build()?;
    let queue = Queue::new(&context, context.devices()[0], None)?;

    let noise = algo::normal::<f32>(&queue, LEN, 42)?;
    let heights = (170.0 + 8.0 * &noise).eval()?;

    // The subtraction is compiled into the reduction, so `deviations` takes no memory.
    let mean = algo::sum(&heights)? / LEN as f32;
    let deviations = &heights - mean;
    let spread = (algo::dot(&deviations, &deviations)? / LEN as f32).sqrt();
    println!("mean {mean:.2}, standard deviation {spread:.2}");

    let is_outlier = deviations.abs().gt(4.0 * spread);
    if let Some(outliers) = algo::compact(&heights, is_outlier)? {
        println!("{} outliers, the greatest {:.1}", outliers.len(), algo::max(&outliers)?);
    }

    let tall = algo::sum(expr(&heights).gt(190.0).cast::<u32>())?;
    println!("{tall} above 190");

    algo::sort(&heights)?;
    let mut median = [0.0];
    heights.read(&mut median[..]).offset(LEN / 2).enq()?;
    println!("median {:.2}", median[0]);
    Ok(())
}
