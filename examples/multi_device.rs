//! Counts primes on every device of every platform at once, and awaits them together.

use std::time::Instant;

use futures::future::try_join_all;
use ocl::{Device, Platform, ProQue};

const LIMIT: usize = 1_000_000;
const PRIMES_BELOW_LIMIT: usize = 78_498;

const SOURCE: &str = "
    kernel void test(global uchar* is_prime, uint first) {
        uint n = first + get_global_id(0), divisor = 2;
        while (divisor * divisor <= n && n % divisor != 0) divisor++;
        is_prime[get_global_id(0)] = n >= 2 && divisor * divisor > n;
    }";

/// How many of the `len` numbers from `first` on are prime.
async fn count(pq: &ProQue, first: usize, len: usize) -> ocl::Result<usize> {
    let start = Instant::now();
    let is_prime = pq.buffer_builder::<u8>().len(len).build()?;
    let kernel = pq.kernel_builder("test").arg(&is_prime).arg(first as u32).build()?;
    // SAFETY: the buffer has an element for each work-item.
    unsafe { kernel.cmd().global_work_size(len).enq()? };

    // While this waits, the other devices get their work.
    let is_prime = is_prime.read_owned(vec![0; len]).enq()?.await?;
    let primes = is_prime.into_iter().map(usize::from).sum();
    println!("{primes} from {first} on, in {:.0?}: {}", start.elapsed(), pq.device().name()?);
    Ok(primes)
}

fn main() -> ocl::Result<()> {
    // A context can't span platforms, so each device gets its own.
    let mut workers = Vec::new();
    for platform in Platform::list() {
        for device in Device::list_all(platform)? {
            workers.push(ProQue::builder().device(device).src(SOURCE).build()?);
        }
    }
    if workers.is_empty() {
        // Its error says what to install.
        Device::best()?;
    }

    let boundary = |index| LIMIT * index / workers.len();
    let shares = workers.iter().enumerate();
    let counts = shares.map(|(i, pq)| count(pq, boundary(i), boundary(i + 1) - boundary(i)));
    let primes: usize = futures::executor::block_on(try_join_all(counts))?.into_iter().sum();

    assert_eq!(primes, PRIMES_BELOW_LIMIT);
    println!("checked: there are {primes} primes below {LIMIT}");
    Ok(())
}
