//! Times conjugate gradients on a small sparse system: a loop that is bound by its launches.
//! ../../gradients.py times CuPy.

use ocl::array::Array;
use ocl::{Buffer, Queue, algo};
use peers::{Result, race};

const SIDE: usize = 128;
const UNKNOWNS: usize = SIDE * SIDE;
const ITERATIONS: usize = 1000;
/// The right-hand side. It is large, so that the residual's square never underflows.
const HEAT: f32 = 1e9;

/// The columns and values in one row of Poisson's matrix for a square.
fn row(cell: usize) -> impl Iterator<Item = (u32, f32)> {
    let (y, x) = (cell / SIDE, cell % SIDE);
    let around = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
    let inside = around.into_iter().filter(|&(y, x)| y < SIDE && x < SIDE);
    inside.map(|(y, x)| ((y * SIDE + x) as u32, -1.0)).chain([(cell as u32, 4.0)])
}

fn main() -> Result<()> {
    let queue = &Queue::builder().device(peers::device()?).build()?;
    let (columns, values): (Vec<_>, Vec<_>) = (0..UNKNOWNS).flat_map(row).unzip();
    let lengths: Vec<_> = (0..=UNKNOWNS).map(|cell| row(cell).count() as u32).collect();
    let (columns, values) =
        (Buffer::from_slice(queue, &columns)?, Buffer::from_slice(queue, &values)?);
    let starts = algo::exclusive_scan(&Buffer::from_slice(queue, &lengths)?)?;

    let solve = || -> ocl::Result<Vec<f32>> {
        let x = Array::zeros(queue, [UNKNOWNS])?;
        let residual = Array::full(queue, [UNKNOWNS], HEAT)?;
        let direction = residual.to_array()?;
        let mut square = (&residual * &residual).sum()?;
        for _ in 0..ITERATIONS {
            let terms = algo::gather(&direction, &columns)?;
            let product =
                Array::from_buffer(&algo::sum_segments(&values * &terms, &starts)?, [UNKNOWNS])?;
            let step = &square / (&direction * &product).sum()?;
            x.add_assign(&step * &direction)?;
            residual.sub_assign(&step * &product)?;
            let next = (&residual * &residual).sum()?;
            direction.assign(&residual + &next / &square * &direction)?;
            square = next;
        }
        x.to_vec()
    };
    let mut x = Vec::new();
    let seconds = race(5, &mut [("ocl", &mut || x = solve().unwrap())])[0];
    let left = |cell| row(cell).map(|(column, value)| value * x[column as usize]).sum::<f32>();
    assert!((0..UNKNOWNS).all(|cell| (left(cell) / HEAT - 1.0).abs() < 0.02));
    println!("{ITERATIONS} iterations on {UNKNOWNS} unknowns: {:.1} ms", seconds * 1e3);
    Ok(())
}
