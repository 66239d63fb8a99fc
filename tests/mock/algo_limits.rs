//! The algorithms on drivers that misreport themselves, or that limit a launch.

use mock_driver::{Device, Mock, Platform, Value};
use ocl::algo;
use ocl::ffi::{CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_OPENCL_C_FEATURES};

use crate::algo::{BUILD, every_algorithm, ones};
use crate::algo_nvidia::texts;
use crate::common::assert_err;
use crate::harness::Machine;

fn machine(platform: &str, device: Device) -> Machine {
    Machine::new([Platform::new(platform, [device])])
}

/// The number of work-groups in each launch that `work` makes.
fn launches<R>(mock: Mock, work: impl FnOnce() -> ocl::Result<R>) -> Vec<u64> {
    let calls = mock.calls_during(|| drop(work().unwrap()));
    let launches = calls.iter().filter(|call| call.name == "clEnqueueNDRangeKernel");
    Vec::from_iter(launches.map(|call| match (&call["global"], &call["local"]) {
        (Value::List(global), Value::List(local)) => global[0] / local[0],
        other => panic!("the sizes are {other:?}"),
    }))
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
