//! A long loop of steps that can fail, with no read in between. Its time for each step, and its memory,
//! must stay flat.

use std::fs;
use std::time::Instant;

use ocl::array::Array;
use ocl::{Buffer, Queue, algo};
use peers::Result;

const LEN: u32 = 256;
const LAP: u32 = 10_000;

fn main() -> Result<()> {
    let queue = &Queue::builder().device(peers::device()?).build()?;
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
