//! Multiplies matrices of any shape in tiles of shared memory, with a kernel in Rust.
#![forbid(unsafe_code)]

use ocl::Queue;
use ocl::array::Array;
use ocl::lang::View;
use ocl::lang::group::{Group, Own};

const TILE: usize = 16;

#[ocl::function]
fn or_zero(matrix: View<f32, 2>, [row, column]: [usize; 2]) -> f32 {
    let [rows, columns] = matrix.shape();
    if row < rows && column < columns { matrix[[row, column]] } else { 0.0 }
}

#[ocl::kernel]
fn product(group: Group<TILE, TILE>, a: View<f32, 2>, b: View<f32, 2>, #[each] out: &mut Own<f32>) {
    assert_eq!(a.shape()[1], b.shape()[0]);
    let mut left: [[f32; TILE]; TILE] = group.shared();
    let mut right: [[f32; TILE]; TILE] = group.shared();
    group.each(|item| out[item] = 0.0);
    for start in (0..b.shape()[0]).step_by(TILE) {
        // Each item loads one element of each tile, and then uses a whole row and a whole column.
        group.each(|item| {
            let ([y, x], [row, column]) = (item.local, item.index);
            left[y][x] = or_zero(a, [row, start + x]);
            right[y][x] = or_zero(b, [start + y, column]);
        });
        group.each(|item| {
            let [y, x] = item.local;
            for k in 0..TILE {
                out[item] += left[y][k] * right[k][x];
            }
        });
    }
}

fn main() -> ocl::Result<()> {
    let queue = Queue::builder().build()?;
    // Small whole numbers, so that every sum is exact.
    let matrix = |[rows, columns]: [usize; 2]| {
        let elements = Vec::from_iter((0..rows * columns).map(|_| f32::from(fastrand::i8(-8..8))));
        Array::from_slice(&queue, &elements, [rows, columns])
    };
    let (a, b) = (matrix([100, 70])?, matrix([90, 70])?.t());
    let out = Array::full(&queue, [100, 90], 0.0)?;
    product::launch(&a, &b, &out)?;
    assert!(out.to_vec()? == a.matmul(&b)?.to_vec()?);
    println!("checked the product of {:?} and {:?} against `matmul`", a.shape(), b.shape());
    Ok(())
}
