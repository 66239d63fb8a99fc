//! The algorithms' limits and costs, and the kernels that they pick on small devices. The mock runs
//! no kernel, so tests/algo checks the results.

use std::env;

use mock_driver::{Device, Habits, Mock, Platform, Value, profiles};
use ocl::algo::{self, Expr, expr};
use ocl::ffi::CL_DEVICE_LOCAL_MEM_SIZE;
use ocl::{Buffer, Queue, Result};

use crate::allocator::bytes_during;
use crate::common::assert_err;
use crate::harness::{Machine, run};

pub const BUILD: &str = "clCreateProgramWithSource";

pub fn ones(len: usize) -> Result<Buffer<u32>> {
    Buffer::from_slice(&Queue::builder().build()?, &vec![1; len])
}

/// A different shape for each `count`.
fn chain(x: &Buffer<u32>, count: usize) -> Expr<u32> {
    (0..count).fold(expr(x), |e, _| x + e)
}

pub fn every_algorithm(x: &Buffer<u32>) -> Result<()> {
    let floats = expr(x).cast::<f32>().eval()?;
    algo::normal_into(&floats, 1)?;
    algo::inclusive_scan_into(&floats, &floats)?;
    algo::sum_into(x, x)?;
    algo::sort_by_key(&floats, x)?;
    algo::scatter_add(1.0, x, &floats)?;
    algo::searchsorted(x, &algo::gather(x, &algo::histogram(x, 10)?)?)?;
    algo::sum_segments(&floats, x)?;
    let rows = ocl::array::Array::from_buffer(&floats, [x.len() / 100, 100])?;
    rows.t().to_array()?.matmul(&rows)?.argmin_axis(0)?;
    // The count is whatever the scratch memory held.
    drop(algo::compact_into(x, expr(x).gt(0), &expr(x).eval()?));
    x.default_queue().unwrap().finish()
}

/// The work-group sizes of all launches so far.
fn groups(mock: Mock) -> Vec<u64> {
    let launches = mock.log().into_iter().filter(|call| call.name == "clEnqueueNDRangeKernel");
    let mut sizes = Vec::from_iter(launches.map(|call| match &call["local"] {
        Value::List(local) => local[0],
        other => panic!("the local size is {other:?}"),
    }));
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

#[test]
fn a_kernel_with_a_low_limit_gets_a_smaller_group_or_the_cpu_path() {
    // A matrix product's group is a square.
    let cases: [(usize, &[u64]); 5] =
        [(256, &[256]), (192, &[64, 128]), (64, &[64]), (48, &[1, 48]), (1, &[1])];
    for (max_kernel_group, expected) in cases {
        let habits = Habits { max_kernel_group, ..Habits::default() };
        Machine::new([Platform::new("mock", [Device::gpu("gpu")]).habits(habits)]).run(|mock| {
            let x = ones(10_000)?;
            every_algorithm(&x)?;
            assert_eq!(groups(mock), expected);

            let asked = || [BUILD, "clGetKernelWorkGroupInfo"].map(|name| mock.count(name));
            let before = asked();
            every_algorithm(&x)?;
            assert_eq!(asked(), before);
            Ok(())
        });
    }
}

#[test]
fn little_local_memory_gets_a_smaller_group_or_the_cpu_path() {
    for (bytes, expected) in [(16u64 << 10, &[64, 128][..]), (1 << 10, &[1, 256])] {
        let device = Device::gpu("gpu").info(CL_DEVICE_LOCAL_MEM_SIZE, bytes.to_ne_bytes());
        Machine::new([Platform::new("mock", [device])]).run(|mock| {
            every_algorithm(&ones(10_000)?)?;
            assert_eq!(groups(mock), expected);
            Ok(())
        });
    }
}

#[test]
fn every_profile_runs_every_algorithm() {
    for (machine, group) in crate::profiles::all().into_iter().zip([256, 256, 256, 64, 256]) {
        machine.run(|mock| {
            every_algorithm(&ones(10_000)?)?;
            assert_eq!(groups(mock), [group]);
            Ok(())
        });
    }
}

#[test]
fn wide_elements_on_a_phone_need_the_extension() {
    Machine::new([profiles::phone()]).run(|_| {
        let x = ones(4)?;
        let queue = x.default_queue().unwrap();
        let (longs, doubles) =
            (Buffer::from_slice(queue, &[1i64; 4])?, Buffer::from_slice(queue, &[1f64; 4])?);
        for result in [
            algo::sum(&longs).map(drop),
            expr(&x).cast::<u64>().cast::<u32>().eval_into(&x),
            algo::uniform_into(&longs, 1),
            algo::sort(&doubles),
            algo::sort_by_key(&x, &longs),
        ] {
            let is_unsupported =
                matches!(result, Err(ocl::Error::OclCore(ocl::core::Error::Unsupported(_))));
            assert!(is_unsupported, "{result:?}");
            assert_err(result, &["cles_khr_int64"]);
        }
        Ok(())
    });
    Machine::new([profiles::phone().extensions("cles_khr_int64")])
        .run(|_| Ok(algo::wrapping_sum(expr(&ones(4)?).cast::<u64>()).map(drop)?));
}

#[test]
fn the_cost_of_an_expression_grows_as_its_length() {
    type Grow = fn(Expr<u32>, &Buffer<u32>) -> Expr<u32>;
    let ways: [Grow; 4] = [|e, x| x + e, |e, x| e + x, |e, x| &e + x, |e, _| &e * &e];
    run(|mock| {
        let x = ones(4)?;
        mock.stop_logging();
        for (way, grow) in ways.into_iter().enumerate() {
            let [short, long] = [1000, 10_000].map(|count| {
                let build = || (0..count).fold(expr(&x), |e, _| grow(e, &x));
                bytes_during(|| build().eval_into(&x).unwrap())
            });
            assert!(long < 15 * short, "way {way}: {short} bytes, then {long}");
        }
        Ok(())
    });
}

#[test]
fn too_many_operators_never_reach_the_compiler_or_overflow_the_stack() {
    run(|mock| {
        let x = ones(4)?;
        let longest = chain(&x, 65_536);
        let limit = "has 65537 operators, but the limit is 65536";
        assert_err((!&longest).eval(), &["algo::Expr::eval", limit]);
        assert_err(algo::wrapping_dot(&longest, &x), &[limit]);
        assert_err(algo::compact(&longest, expr(&x).gt(&x)), &[limit]);
        assert_err(algo::inclusive_scan(chain(&x, 100_000)), &["has 100000 operators"]);
        assert_eq!(format!("{longest:?}").matches("Add").count(), 65_536);
        assert_eq!(mock.count(BUILD), 0);
        Ok(longest.eval_into(&x)?)
    });
}

#[test]
fn new_scalars_and_lengths_build_nothing() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        for (len, factor, term) in [(1, 2, 2), (5, 0, 1), (9000, 3, -7)] {
            algo::wrapping_sum(&Buffer::from_slice(&queue, &vec![1i32; len])? * factor + term)?;
        }
        assert_eq!(mock.count(BUILD), 1);
        Ok(())
    });
}

#[test]
fn the_programs_that_were_used_last_are_kept() {
    run(|mock| {
        let x = ones(4)?;
        for count in 1..300 {
            chain(&x, 0).eval_into(&x)?;
            chain(&x, count).eval_into(&x)?;
        }
        x.default_queue().unwrap().finish()?;
        assert_eq!((mock.count(BUILD), mock.unreleased()["program"]), (300, 256));
        chain(&x, 45).eval_into(&x)?;
        assert_eq!(mock.count(BUILD), 300);
        chain(&x, 44).eval_into(&x)?;
        assert_eq!(mock.count(BUILD), 301);
        Ok(())
    });
}

#[test]
fn another_context_compiles_nothing_that_the_cache_on_disk_has() {
    let dir = tempfile::tempdir().unwrap();
    Machine::new([Platform::default()]).env("OCL_CACHE_DIR", dir.path()).run(|mock| {
        every_algorithm(&ones(10_000)?)?;
        let compiled = mock.count(BUILD);
        assert_eq!(std::fs::read_dir(env::var_os("OCL_CACHE_DIR").unwrap())?.count(), compiled);
        every_algorithm(&ones(10_000)?)?;
        assert_eq!(
            [BUILD, "clCreateProgramWithBinary"].map(|name| mock.count(name)),
            [compiled; 2]
        );
        Ok(())
    });
}
