//! Random functions give the same bits on the device as on the host, and fail for the same inputs.

use std::panic::catch_unwind;
use std::thread;

use fastrand::Rng;
use random_kernels::{BATCHES, Batch, FUNCTIONS};

use crate::*;

const EDGES: [u64; 10] = [0, 1, 2, 7, 127, 128, 0x8000, 1 << 31, 1 << 63, u64::MAX];

fn check(batch: &Batch, rng: &mut Rng) -> ocl::Result<()> {
    let mut word = || if rng.bool() { rng.u64(..) } else { EDGES[rng.usize(..EDGES.len())] };
    let inputs = Vec::from_iter((0..100).map(|_| [word(), word(), word()]));
    for which in 0..FUNCTIONS {
        let on_host = |input| catch_unwind(move || (batch.call)(which, input)).ok();
        let (good, bad): (Vec<_>, Vec<_>) = inputs
            .iter()
            .map(|&input| (input, on_host(input)))
            .partition(|(_, result)| result.is_some());
        let on_device = |cases: &[([u64; 3], Option<u64>)]| {
            let out = upload(&vec![0; cases.len()]);
            (batch.launch)(
                which,
                &upload(&Vec::from_iter(cases.iter().flat_map(|case| case.0))),
                &out,
            )?;
            Ok::<_, ocl::Error>(out.to_vec())
        };
        let name = format!("function {which} of {} in {}", batch.name, random_kernels::FILE);
        if !good.is_empty() {
            let results = on_device(&good)?.unwrap_or_else(|error| panic!("{name}: {error}"));
            for ((input, expected), got) in good.iter().zip(results) {
                assert_eq!(Some(got), *expected, "{name}, for {input:?}");
            }
        }
        for case in bad.chunks(1).take(3) {
            assert!(on_device(case)?.is_err(), "{name} panics for {case:?}, but not on the device");
        }
    }
    println!("{} agrees", batch.name);
    Ok(())
}

#[test]
fn random_functions_agree_with_the_host() -> ocl::Result<()> {
    need!(!common::platform_is("Oclgrind"), "a driver that runs all that its own compiler emits");
    check(&BATCHES[0], &mut Rng::with_seed(1))
}

#[test]
fn more_of_them() -> ocl::Result<()> {
    thorough!();
    need!(!common::platform_is("Oclgrind"), "a driver that runs all that its own compiler emits");
    // A long run is mostly the driver's compiler, which can use every core.
    let share = (BATCHES.len() - 1).div_ceil(thread::available_parallelism()?.get());
    let run = |some: &[Batch]| {
        let mut rng = Rng::with_seed(2);
        some.iter().try_for_each(|batch| check(batch, &mut rng))
    };
    thread::scope(|scope| {
        let threads =
            Vec::from_iter(BATCHES[1..].chunks(share).map(|some| scope.spawn(move || run(some))));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}
