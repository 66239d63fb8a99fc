//! Solves a sparse linear system. Every number of an iteration stays on the device, so the host only
//! enqueues, and never waits.
#![forbid(unsafe_code)]

use indicatif::ProgressIterator;
use ocl::array::Array;
use ocl::{Buffer, Queue, Result, algo};

const SIDE: usize = 64;
const UNKNOWNS: usize = SIDE * SIDE;
const ITERATIONS: usize = 60;

/// The columns and values in one row of the matrix: how heat spreads on a square plate that cools.
fn row(cell: usize) -> impl Iterator<Item = (usize, f32)> {
    let (y, x) = (cell / SIDE, cell % SIDE);
    let around = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
    let inside = around.into_iter().filter(|&(y, x)| y < SIDE && x < SIDE);
    inside.map(|(y, x)| (y * SIDE + x, -1.0)).chain([(cell, 4.1)])
}

/// A matrix without its zeros, row after row.
struct Sparse {
    values: Buffer<f32>,
    columns: Buffer<u32>,
    row_starts: Buffer<u32>,
}

impl Sparse {
    fn new(queue: &Queue) -> Result<Sparse> {
        let (mut values, mut columns, mut row_starts) = (Vec::new(), Vec::new(), vec![0]);
        for cell in 0..UNKNOWNS {
            for (column, value) in row(cell) {
                columns.push(column as u32);
                values.push(value);
            }
            row_starts.push(values.len() as u32);
        }
        Ok(Sparse {
            values: Buffer::from_slice(queue, &values)?,
            columns: Buffer::from_slice(queue, &columns)?,
            row_starts: Buffer::from_slice(queue, &row_starts)?,
        })
    }

    fn times(&self, x: &Array<f32>) -> Result<Array<f32>> {
        let picked = algo::gather(x, &self.columns)?;
        Array::from_buffer(
            &algo::sum_segments(&self.values * &picked, &self.row_starts)?,
            [UNKNOWNS],
        )
    }
}

fn solve(matrix: &Sparse, b: &Array<f32>) -> Result<Array<f32>> {
    let x = Array::zeros(b.queue(), b.shape())?;
    let (residual, direction) = (b.to_array()?, b.to_array()?);
    // An array with no axes is a number on the device.
    let mut square = (&residual * &residual).sum()?;
    for _ in (0..ITERATIONS).progress() {
        let product = matrix.times(&direction)?;
        let step = &square / (&direction * &product).sum()?;
        x.add_assign(&step * &direction)?;
        residual.sub_assign(&step * &product)?;
        let next = (&residual * &residual).sum()?;
        direction.assign(&residual + &next / &square * &direction)?;
        square = next;
    }
    Ok(x)
}

fn main() -> Result<()> {
    let queue = Queue::builder().build()?;
    let b = Array::uniform(&queue, [UNKNOWNS], 1)?;
    let (x, b) = (solve(&Sparse::new(&queue)?, &b)?.to_vec()?, b.to_vec()?);

    let error =
        |cell: usize| row(cell).map(|(column, value)| value * x[column]).sum::<f32>() - b[cell];
    let worst = (0..UNKNOWNS).map(|cell| error(cell).abs()).max_by(f32::total_cmp).unwrap();
    println!(
        "After {ITERATIONS} iterations, the host finds no equation off by more than {worst:.1e}."
    );
    assert!(worst < 1e-3);
    Ok(())
}
