//! The algorithms on drivers that misreport themselves, or that limit a launch.

use mock_driver::{Device, Mock, Platform, Value};
use ocl::algo;
use ocl::array::Array;
use ocl::ffi::{CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_OPENCL_C_FEATURES};
use ocl::{Queue, Result};

use crate::algo::{BUILD, every_algorithm, ones};
use crate::algo_nvidia::texts;
use crate::common::assert_err;
use crate::harness::Machine;

fn machine(platform: &str, device: Device) -> Machine {
    Machine::new([Platform::new(platform, [device])])
}

/// The number of work-groups in each launch that `work` makes.
fn launches<R>(mock: Mock, work: impl FnOnce() -> Result<R>) -> Vec<u64> {
    let calls = mock.calls_during(|| drop(work().unwrap()));
    let launches = calls.iter().filter(|call| call.name == "clEnqueueNDRangeKernel");
    Vec::from_iter(launches.map(|call| match (&call["global"], &call["local"]) {
        (Value::List(global), Value::List(local)) => global[0] / local[0],
        other => panic!("the sizes are {other:?}"),
    }))
}

/// The bytes of all buffers that were ever made.
fn allocated(mock: Mock) -> u64 {
    let made = mock.log().into_iter().filter(|call| call.name == "clCreateBuffer");
    made.map(|call| match call["size"] {
        Value::Number(bytes) => bytes,
        ref other => panic!("the size is {other:?}"),
    })
    .sum()
}

#[test]
fn a_gpu_that_says_it_has_one_compute_unit_is_kept_busy() {
    let device = Device::gpu("GPU").info(CL_DEVICE_MAX_COMPUTE_UNITS, 1u32.to_ne_bytes());
    machine("OpenCLOn12", device).run(|mock| {
        let x = ones(1 << 21)?;
        assert_eq!(launches(mock, || algo::max(&x)), [512, 1]);
        Ok(())
    });
}

#[test]
fn opencl_3_has_64_bit_integers_only_if_it_lists_them() {
    machine("clvk", Device::gpu("GPU").info(CL_DEVICE_OPENCL_C_FEATURES, [])).run(|mock| {
        let x = ones(10_000)?;
        every_algorithm(&x)?;
        assert!(texts(mock, BUILD, "strings").iter().all(|text| !text.contains("#define U64")));
        assert_err(algo::max(algo::expr(&x).cast::<u64>()), &["__opencl_c_int64"]);
        Ok(())
    });
}

/// `[rows, columns]` elements, of which only one row and one column are stored.
fn pairs(queue: &Queue, rows: usize, columns: usize) -> Result<algo::Expr<f32>> {
    Ok(algo::expr(Array::zeros(queue, [rows, 1])?) - Array::zeros(queue, [columns])?)
}

#[test]
fn a_gpu_gets_long_work_in_launches_that_its_watchdog_allows() {
    machine("mock", Device::gpu("GPU")).run(|mock| {
        let queue = Queue::builder().build()?;
        let tall = Array::<f32>::zeros(&queue, [1, 8192])?.broadcast([1024, 8192])?;
        // Each of the 8 units gets 2^28 multiplications: two tiles of 128 x 128 x 8192.
        assert_eq!(launches(mock, || tall.matmul(tall.t())), [16; 4]);
        let offsets = mock.log().into_iter().filter(|call| call.name == "clEnqueueNDRangeKernel");
        let offsets = Vec::from_iter(offsets.map(|call| call["offset"].clone()));
        assert_eq!(offsets[1..], [16, 32, 48].map(|first| Value::List(vec![first])));

        let sums = launches(mock, || pairs(&queue, 1 << 15, 1 << 15)?.sum_axis(1));
        assert!(sums.len() >= 4 && sums[0] >= 64, "{sums:?}");
        assert_eq!(launches(mock, || pairs(&queue, 1 << 10, 1 << 10)?.sum_axis(1)).len(), 1);
        Ok(())
    });
}

#[test]
#[cfg(target_pointer_width = "64")]
fn no_launch_has_more_items_than_amd_takes() {
    let device = Device::gpu("GPU").info(CL_DEVICE_MAX_COMPUTE_UNITS, 304u32.to_ne_bytes());
    machine("AMD Accelerated Parallel Processing", device).run(|mock| {
        let queue = Queue::builder().build()?;
        let groups = launches(mock, || pairs(&queue, 1 << 20, 1 << 20)?.sum());
        assert!(groups.len() > 1 && groups.iter().all(|groups| groups * 256 < 1 << 32));
        Ok(())
    });
}

#[test]
fn the_memory_of_a_reduction_does_not_grow_with_the_pairs() {
    for device in [Device::cpu("CPU"), Device::gpu("GPU")] {
        machine("mock", device).run(|mock| {
            let points = Array::<f32>::zeros(&Queue::builder().build()?, [16_000, 3])?;
            let gaps = algo::expr(points.insert_axis(1)?) - points.insert_axis(0)?;
            gaps.clone().sum()?;
            gaps.clone().argmin()?;
            gaps.sum_axis(1)?;
            let bytes = allocated(mock);
            assert!(bytes < 2 << 20, "{bytes} bytes");
            Ok(())
        });
    }
}

#[test]
fn the_memory_of_a_matrix_product_does_not_grow_with_its_inner_axis() {
    for device in [Device::cpu("CPU"), Device::gpu("GPU")] {
        machine("mock", device).run(|mock| {
            let one = Array::<f32>::zeros(&Queue::builder().build()?, [1, 1])?;
            let wide = one.broadcast([1024, 1 << 20])?;
            wide.matmul(wide.t())?;
            // The result, as much again, and what a CPU packs.
            let bytes = allocated(mock);
            assert!(bytes < 16 << 20, "{bytes} bytes");
            Ok(())
        });
    }
}

#[test]
fn narrow_elements_are_scattered_through_whole_words_where_stores_can_mix() {
    for (platform, expected) in [("OpenCLOn12", 2), ("clvk", 2), ("mock", 1)] {
        machine(platform, Device::gpu("GPU")).run(|mock| {
            let at = ones(100)?;
            let bytes = algo::expr(&at).cast::<u8>().eval()?;
            assert_eq!(launches(mock, || algo::scatter(1, &at, &bytes)).len(), expected);
            Ok(())
        });
    }
}
