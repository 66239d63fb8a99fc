//! Finds clusters among points, with arrays. The host then checks the result.
#![forbid(unsafe_code)]

use indicatif::ProgressIterator;
use ocl::array::Array;
use ocl::{Queue, Result, algo};

const POINTS: usize = 20_000;
const CLUSTERS: usize = 8;
const AXES: usize = 4;

/// The number of the centre that each point is nearest to.
fn nearest(points: &Array<f32>, centres: &Array<f32>) -> Result<Array<u32>> {
    // It has the shape [POINTS, CLUSTERS, AXES], but is never stored.
    let gap = points.insert_axis(1)? - centres;
    gap.square().sum_axis(-1)?.argmin_axis(-1)
}

/// The mean of the points that have each label.
fn means(points: &Array<f32>, labels: &Array<u32>) -> Result<Array<f32>> {
    let queue = points.queue();
    let sums = Array::zeros(queue, [CLUSTERS, AXES])?;
    let (rows, columns) = (labels.insert_axis(1)?, Array::arange(queue, 0, AXES as u32, 1)?);
    algo::scatter_add(points, &rows * AXES as u32 + &columns, &sums.buffer()?)?;
    let counts = Array::from_buffer(&algo::histogram(labels, CLUSTERS)?, [CLUSTERS, 1])?;
    (sums / counts.max(1).cast::<f32>()).to_array()
}

fn main() -> Result<()> {
    let queue = Queue::builder().build()?;
    let origins = Array::<f32>::uniform(&queue, [CLUSTERS, AXES], 1)?;
    let noise = Array::<f32>::normal(&queue, [POINTS / CLUSTERS, CLUSTERS, AXES], 2)?;
    let points = (20.0 * &origins + &noise).to_array()?.reshape([POINTS, AXES])?;

    let mut centres = points.slice_axis(0, 0..CLUSTERS)?;
    let mut labels = nearest(&points, &centres)?;
    let mut steps = 0;
    for _ in (0..100).progress() {
        centres = means(&points, &labels)?;
        let before = std::mem::replace(&mut labels, nearest(&points, &centres)?);
        let moved = algo::sum(labels.ne(&before))?;
        steps += 1;
        if moved == 0 {
            break;
        }
    }
    println!("The centres, after {steps} steps:\n{centres:6.2}");
    check(&points.to_vec()?, &centres.to_vec()?, &labels.to_vec()?);
    Ok(())
}

/// Each point has a nearest centre, and each centre is the mean of its points.
fn check(points: &[f32], centres: &[f32], labels: &[u32]) {
    let centres = Vec::from_iter(centres.chunks(AXES));
    let mut drifts = [[0.0; AXES]; CLUSTERS];
    for (point, &label) in points.chunks(AXES).zip(labels) {
        let distance =
            |centre: &[f32]| point.iter().zip(centre).map(|(p, c)| (p - c).powi(2)).sum::<f32>();
        let own = centres[label as usize];
        assert!(centres.iter().all(|other| distance(own) < distance(other) + 1e-3));
        for (axis, drift) in drifts[label as usize].iter_mut().enumerate() {
            *drift += point[axis] - own[axis];
        }
    }
    assert!(drifts.as_flattened().iter().all(|drift| drift.abs() < 1e-4 * POINTS as f32));
    println!("The host agrees.");
}
