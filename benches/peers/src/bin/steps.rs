//! Long loops of small steps, with no read in between.

use std::fs;
use std::time::Instant;

use ocl::array::{Array, Expr};
use ocl::{Buffer, Kernel, Program, Queue, algo};
use peers::Result;

const LEN: u32 = 256;
const LAP: u32 = 10_000;

const SIDE: usize = 128;
const JACOBI: &str = "
    kernel void jacobi(global const float *from, global float *to) {
        const size_t n = get_global_size(0), x = get_global_id(0), y = get_global_id(1), i = y * n + x;
        if (x > 0 && y > 0 && x + 1 < n && y + 1 < n)
            to[i] = (from[i - n] + from[i + n] + from[i - 1] + from[i + 1]) * 0.25f;
    }";

/// The inside of `to`, and the mean of its neighbours in `from`.
fn jacobi(from: &Array<f32>, to: &Array<f32>) -> ocl::Result<(Array<f32>, Expr<f32>)> {
    let window = |grid: &Array<f32>, [down, right]: [usize; 2]| {
        grid.slice_axis(0, down..down + SIDE - 2)?.slice_axis(1, right..right + SIDE - 2)
    };
    let [up, down, left, right] = [[0, 1], [2, 1], [1, 0], [1, 2]].map(|by| window(from, by));
    Ok((window(to, [1, 1])?, (up? + down? + left? + right?) * 0.25))
}

/// Microseconds for a step: of kernels that have their arguments, of expressions that are kept, and of new ones.
fn beside_a_bare_launch(queue: &Queue) -> Result<()> {
    let grid = || Array::<f32>::uniform(queue, [SIDE, SIDE], 1);
    let (x, y) = (&grid()?, &grid()?);
    let program = Program::builder().src(JACOBI).build(&queue.context())?;
    let kernel = |from: &Array<f32>, to: &Array<f32>| {
        let mut kernel = Kernel::builder();
        kernel.program(&program).name("jacobi").queue(queue.clone()).arg(from).arg(to);
        kernel.global_work_size([SIDE, SIDE]).build()
    };
    let (kernels, kept) = ([kernel(x, y)?, kernel(y, x)?], [jacobi(x, y)?, jacobi(y, x)?]);
    let thousand = |step: &dyn Fn(usize) -> ocl::Result<()>| {
        (0..1000).try_for_each(|at| step(at % 2)).and_then(|()| queue.finish()).unwrap()
    };
    // SAFETY: the grids have an element for each work-item.
    let mut bare = || thousand(&|at| unsafe { kernels[at].enq() });
    let mut again = || thousand(&|at| kept[at].0.assign(&kept[at].1));
    let mut anew =
        || thousand(&|at| jacobi([x, y][at], [y, x][at]).and_then(|(to, mean)| to.assign(mean)));
    let contenders: &mut [peers::Contender] =
        &mut [("C", &mut bare), ("kept", &mut again), ("new", &mut anew)];
    peers::report("a Jacobi step", 1e3, 21, contenders);
    Ok(())
}

/// The time for each step, and the memory, must stay flat.
fn steps_that_can_fail(queue: &Queue) -> Result<()> {
    let next = Buffer::from_slice(queue, &Vec::from_iter((1..=LEN).map(|at| at % LEN)))?;
    let ones = Array::full(queue, [LEN as usize], 1u32)?;
    let mut x = Buffer::from_slice(queue, &Vec::from_iter(0..LEN))?;
    for lap in 1..=10 {
        let start = Instant::now();
        for _ in 0..LAP {
            x = (&algo::gather(&x, &next)? / &ones).eval()?;
        }
        queue.finish()?;
        let micros = start.elapsed().as_secs_f64() * 1e6 / f64::from(LAP);
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let memory = status.lines().find(|line| line.starts_with("VmRSS")).unwrap_or_default();
        println!("{:6} steps: {micros:5.1} us for each; {memory}", lap * LAP);
    }
    assert_eq!(x.to_vec()?, Vec::from_iter((0..LEN).map(|at| (at + 10 * LAP) % LEN)));
    Ok(())
}

fn main() -> Result<()> {
    let queue = &Queue::builder().device(peers::device()?).build()?;
    beside_a_bare_launch(queue).and_then(|()| steps_that_can_fail(queue))
}
