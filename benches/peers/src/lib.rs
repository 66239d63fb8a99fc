//! Timing for the benchmarks in `src/bin`, which run on the default device (see `OCL_DEVICE`).

mod bench;
mod child;

use std::ops::RangeInclusive;
use std::time::Instant;

pub use bench::Bench;
pub use child::Children;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A name, and one sample of the work.
pub type Contender<'a> = (&'a str, &'a mut dyn FnMut());

/// The median seconds that each contender takes.
///
/// They take turns, starting one further each round, so that drift and order affect all alike.
pub fn race(rounds: usize, contenders: &mut [Contender<'_>]) -> Vec<f64> {
    contenders.iter_mut().for_each(|(_, warm_up)| warm_up());
    let mut samples = vec![Vec::with_capacity(rounds); contenders.len()];
    for round in 0..rounds {
        for turn in 0..contenders.len() {
            let index = (round + turn) % contenders.len();
            let start = Instant::now();
            contenders[index].1();
            samples[index].push(start.elapsed().as_secs_f64());
        }
    }
    samples.into_iter().map(median).collect()
}

/// Some commands on a queue.
pub type Step<'a> = &'a dyn Fn() -> ocl::Result<()>;

/// The median seconds from calling `work` until the queue is idle, after a warm-up. Within `runs`, it
/// goes on until they add up to `budget_seconds`. `prepare` comes before each, and isn't timed.
pub fn until_idle(
    queue: &ocl::Queue,
    runs: RangeInclusive<usize>,
    budget_seconds: f64,
    prepare: Step,
    work: Step,
) -> ocl::Result<f64> {
    let run = || -> ocl::Result<f64> {
        prepare().and_then(|()| queue.finish())?;
        let start = Instant::now();
        work().and_then(|()| queue.finish())?;
        Ok(start.elapsed().as_secs_f64())
    };
    run()?;
    let mut times = Vec::new();
    while times.len() < *runs.start()
        || (times.len() < *runs.end() && times.iter().sum::<f64>() < budget_seconds)
    {
        times.push(run()?);
    }
    Ok(median(times))
}

pub fn copy<T: ocl::OclPrm>(from: &ocl::Buffer<T>, to: &ocl::Buffer<T>) -> ocl::Result<()> {
    from.copy(to, None, None).enq()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Races the contenders and prints a row: each one's seconds times `scale`, and its ratio to the
/// first.
pub fn report(title: &str, scale: f64, rounds: usize, contenders: &mut [Contender<'_>]) {
    let medians = race(rounds, contenders);
    print!("{title:<28}");
    for ((name, _), median) in contenders.iter().zip(&medians) {
        print!(" | {name} {:.2} ({:.3}x)", median * scale, median / medians[0]);
    }
    println!();
}

/// The default device, after printing which it is.
pub fn device() -> Result<ocl::Device> {
    let device = ocl::Device::best()?;
    println!("{}", describe(device)?);
    Ok(device)
}

fn describe(device: ocl::Device) -> Result<String> {
    let (platform, driver) = (device.platform()?.version()?, device.driver_version()?);
    Ok(format!("{}, {platform}, driver {driver}", device.name()?))
}

/// The same device, for the published `ocl`.
pub fn device_019(device: ocl::Device) -> Result<(ocl019::Platform, ocl019::Device)> {
    // SAFETY: both libraries talk to the same loader, whose handles these are.
    Ok(unsafe {
        (
            ocl019::core::PlatformId::from_raw(device.platform()?.as_ptr()).into(),
            ocl019::core::DeviceId::from_raw(device.as_raw()).into(),
        )
    })
}
