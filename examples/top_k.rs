//! A search service: many tokio tasks each want the vectors that best match their query.
#![forbid(unsafe_code)]

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use ocl::algo::Job;
use ocl::array::Array;
use ocl::{Queue, Result};

const VECTORS: usize = 10_000;
const AXES: usize = 32;
const TASKS: usize = 64;
const K: usize = 5;

/// The numbers of the `K` rows that have the largest dot product with the query, best first.
async fn search(rows: Array<f32>, query: Vec<f32>) -> Result<Vec<u32>> {
    // The closure runs on a thread of the library, which does the compiling and the waiting.
    Job::on(rows.queue())
        .run_async(move || {
            let scores = rows.matmul(&Array::from_slice(rows.queue(), &query, [AXES])?)?;
            let (_, places) = scores.top_k(K, 0)?;
            places.to_vec()
        })
        .await
}

// With one thread, any blocking would show as a late tick.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let queue = Queue::builder().build()?;
    let rows = Array::<f32>::normal(&queue, [VECTORS, AXES], 1)?;
    let queries = Array::<f32>::normal(&queue, [TASKS, AXES], 2)?.to_vec()?;

    let start = |query: &[f32]| tokio::spawn(search(rows.view(), query.to_vec()));
    let tasks = Vec::from_iter(queries.chunks(AXES).map(start));
    let mut longest_tick = Duration::ZERO;
    let progress = ProgressBar::new(TASKS as u64);
    while progress.position() < TASKS as u64 {
        progress.set_position(tasks.iter().filter(|task| task.is_finished()).count() as u64);
        let before = Instant::now();
        tokio::time::sleep(Duration::from_millis(1)).await;
        longest_tick = longest_tick.max(before.elapsed());
    }
    progress.finish_and_clear();
    println!(
        "While {TASKS} searches ran, the longest tick of a 1 ms timer took {longest_tick:.1?}."
    );

    let rows = rows.to_vec()?;
    for (task, query) in tasks.into_iter().zip(queries.chunks(AXES)) {
        let score = |row: &[f32]| row.iter().zip(query).map(|(x, y)| x * y).sum::<f32>();
        let scores = Vec::from_iter(rows.chunks(AXES).map(score));
        let mut best = scores.clone();
        best.sort_unstable_by(|a, b| b.total_cmp(a));
        let found = task.await.expect("the task doesn't panic")?;
        assert!((0..K).all(|k| (scores[found[k] as usize] - best[k]).abs() < 1e-3));
    }
    println!("The host agrees with every answer.");
    Ok(())
}
