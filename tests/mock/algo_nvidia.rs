//! The kernels that only NVIDIA's GPUs get. The mock runs none, so `.ci/run nvidia-compiler`
//! compiles the programs that these tests build.

use std::{env, fs};

use mock_driver::{Device, Mock, Platform, Value};
use ocl::algo::{self, Number};
use ocl::array::Array;
use ocl::ffi::{CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_LOCAL_MEM_SIZE};
use ocl::{Buffer, Queue, Result};

use crate::harness::Machine;

const NVIDIA: &str = "NVIDIA CUDA";
/// Too many keys for a sort by ranking, and for one work-group.
const LEN: usize = 100_000;

fn machine(platform: &str, capability: u32, local_kib: u64) -> Machine {
    let device = Device::gpu("GPU")
        .extensions("cl_nv_device_attribute_query cl_khr_fp64 cl_khr_int64_base_atomics")
        .info(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, capability.to_ne_bytes())
        .info(CL_DEVICE_LOCAL_MEM_SIZE, (local_kib << 10).to_ne_bytes());
    Machine::new([Platform::new(platform, [device])])
}

fn zeros<T: Number>(queue: &Queue, len: usize) -> Result<Buffer<T>> {
    Buffer::from_slice(queue, &vec![T::default(); len])
}

/// One text argument of each call of `name` so far.
pub fn texts(mock: Mock, name: &str, argument: &str) -> Vec<String> {
    let calls = mock.log().into_iter().filter(|call| call.name == name);
    Vec::from_iter(calls.map(|call| match &call[argument] {
        Value::Text(text) => text.clone(),
        other => panic!("`{argument}` is {other:?}"),
    }))
}

/// Saves the programs as `.ci/systems/record.c` does.
fn record(mock: Mock) -> std::io::Result<()> {
    let Some(folder) = env::var_os("OCL_RECORD_DIR") else { return Ok(()) };
    let sources = texts(mock, "clCreateProgramWithSource", "strings");
    for (source, options) in sources.iter().zip(texts(mock, "clBuildProgram", "options")) {
        let file = tempfile::Builder::new().prefix("mock").suffix(".cl").tempfile_in(&folder)?;
        fs::write(file.keep()?.1, format!("// {options}\n{source}"))?;
    }
    Ok(())
}

#[test]
fn only_nvidias_own_driver_on_a_recent_gpu_is_given_ptx() {
    let cases = [
        (NVIDIA, 7, 48, true),
        (NVIDIA, 6, 48, false),
        (NVIDIA, 9, 32, false),
        ("Portable Computing Language", 9, 48, false),
    ];
    for (platform, capability, local_kib, expected) in cases {
        machine(platform, capability, local_kib).run(|mock| {
            let x = zeros::<f32>(&Queue::builder().build()?, LEN)?;
            algo::sum(&x)?;
            algo::sort(&algo::inclusive_scan(&x)?)?;
            let sources = texts(mock, "clCreateProgramWithSource", "strings");
            assert!(sources.len() >= 3);
            assert!(sources.iter().all(|source| source.contains("__asm__") == expected));
            Ok(x.default_queue().unwrap().finish()?)
        });
    }
}

fn check_launches<T: Number>() {
    machine(NVIDIA, 9, 48).run(|mock| {
        let queue = Queue::builder().build()?;
        let launches = |work: &dyn Fn() -> Result<()>| {
            let calls = mock.calls_during(|| work().unwrap());
            calls.iter().filter(|call| call.name == "clEnqueueNDRangeKernel").count()
        };
        let radix = 1 + size_of::<T>();
        // Sorts of these lengths rank the keys, use small tiles, and use large ones.
        for (len, sort) in [(100, 1), (10_000, radix), (LEN, radix)] {
            let (x, out) = (zeros::<T>(&queue, len)?, zeros(&queue, len)?);
            let (sums, indices) = (zeros(&queue, len)?, zeros::<u32>(&queue, len)?);
            assert_eq!(launches(&|| algo::sum_into(&x, &sums)), 1);
            assert_eq!(launches(&|| algo::max_into(&x, &out)), 1);
            assert_eq!(launches(&|| algo::inclusive_scan_into(&x, &sums)), 1);
            assert_eq!(launches(&|| algo::sort_into(&x, &out)), sort);
            algo::sort_by_key(&x, &indices)?;
            algo::scatter_add(&x, &indices, &out)?;
        }
        queue.finish()?;
        Ok(record(mock)?)
    });
}

#[test]
fn a_sum_or_scan_is_one_launch_and_a_sort_has_one_for_each_byte() {
    check_launches::<u8>();
    check_launches::<i32>();
    check_launches::<u64>();
    check_launches::<f32>();
    check_launches::<f64>();
}

#[test]
fn a_matrix_product_has_two_stages() {
    machine(NVIDIA, 9, 48).run(|mock| {
        let queue = Queue::builder().build()?;
        let x = Array::from_buffer(&zeros::<f32>(&queue, 1 << 20)?, [1024, 1024])?;
        x.matmul(&x)?;
        queue.finish()?;
        let sources = texts(mock, "clCreateProgramWithSource", "strings");
        assert!(sources.iter().any(|source| source.contains("#define STAGES 2\n")));
        Ok(record(mock)?)
    });
}
