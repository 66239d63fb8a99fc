//! The kernels that only NVIDIA's GPUs get. The mock runs none, so `.ci/run nvidia-compiler`
//! compiles the programs that these tests build.

use std::{env, fs};

use mock_driver::{Device, Mock, Platform, Value};
use ocl::algo::{self, Float, Number};
use ocl::array::Array;
use ocl::ffi::{
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV,
    CL_DEVICE_LOCAL_MEM_SIZE,
};
use ocl::prm::{bf16, f16};
use ocl::{Buffer, Queue, Result};

use crate::harness::Machine;

const NVIDIA: &str = "NVIDIA CUDA";
/// Too many keys for a sort by ranking, and for one work-group.
const LEN: usize = 100_000;

fn machine(platform: &str, capability: u32, local_kib: u64) -> Machine {
    let device = Device::gpu("GPU")
        .extensions("cl_nv_device_attribute_query cl_khr_fp64 cl_khr_int64_base_atomics")
        .info(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, capability.to_ne_bytes())
        .info(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, 0u32.to_ne_bytes())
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
            assert!(sources.iter().all(|source| source.contains("%0") == expected));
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
    machine(NVIDIA, 7, 48).run(|mock| {
        let queue = Queue::builder().build()?;
        let x = Array::from_buffer(&zeros::<f32>(&queue, 1 << 20)?, [1024, 1024])?;
        x.matmul(&x)?;
        queue.finish()?;
        let sources = texts(mock, "clCreateProgramWithSource", "strings");
        assert!(sources.iter().any(|source| source.contains("#define STAGES 2\n")));
        Ok(record(mock)?)
    });
}

/// The instructions of the tensor cores in each program that a product builds.
fn routes<T: Float>(mock: Mock, queue: &Queue, [m, k, n]: [usize; 3]) -> Result<Vec<&'static str>> {
    let one = Array::from_buffer(&zeros::<T>(queue, 1)?, [])?;
    let before = mock.count("clCreateProgramWithSource");
    one.broadcast([m, k])?.matmul(one.broadcast([k, n])?)?;
    queue.finish()?;
    let sources = texts(mock, "clCreateProgramWithSource", "strings");
    let route = |text: &String| ["wgmma", "mma.sync"].into_iter().find(|name| text.contains(name));
    Ok(sources[before..].iter().filter_map(route).collect())
}

#[test]
fn tensor_cores_are_chosen_by_capability() {
    const LARGE: [usize; 3] = [1024; 3];
    let (none, warps): (&[&str], &[&str]) = (&[], &["mma.sync"]);
    // The mock's binaries are not PTX, so it refuses `wgmma` as a driver might.
    let cases =
        [(7, [none; 3]), (8, [warps, warps, none]), (9, [&["wgmma", "mma.sync"], warps, warps])];
    for (capability, [halves, doubles, floats]) in cases {
        machine(NVIDIA, capability, 48).run(|mock| {
            let queue = &Queue::builder().build()?;
            assert_eq!(routes::<f16>(mock, queue, LARGE)?, halves);
            assert_eq!(routes::<f16>(mock, queue, LARGE)?, none, "a refusal is remembered");
            assert_eq!(routes::<bf16>(mock, queue, [128, 1 << 14, 256])?, halves);
            assert_eq!(routes::<bf16>(mock, queue, [2048, 256, 2048])?, halves);
            assert_eq!(routes::<f64>(mock, queue, LARGE)?, doubles);
            assert_eq!(routes::<f32>(mock, queue, LARGE)?, floats);
            Ok(record(mock)?)
        });
    }
}

#[test]
fn factors_that_are_too_large_to_pack_are_multiplied_as_they_are() {
    machine(NVIDIA, 9, 48).run(|mock| {
        // As doubles they would take 512 MiB, which is twice the mock's limit.
        assert_eq!(routes::<f32>(mock, &Queue::builder().build()?, [512, 1 << 16, 512])?, [""; 0]);
        Ok(())
    });
}

#[test]
fn a_product_falls_back_if_the_driver_refuses_a_build_or_a_launch() {
    let faults = [
        ("clBuildProgram", ocl::ffi::CL_BUILD_PROGRAM_FAILURE),
        ("clEnqueueNDRangeKernel", ocl::ffi::CL_OUT_OF_RESOURCES),
        ("clEnqueueNDRangeKernel", ocl::ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE),
    ];
    for (call, code) in faults {
        machine(NVIDIA, 8, 48).run(|mock| {
            let queue = Queue::builder().build()?;
            let x = Array::from_buffer(&zeros::<f64>(&queue, 1 << 20)?, [1024, 1024])?;
            mock.fail_once(call, code);
            x.matmul(&x)?.to_vec()?;
            let sources = texts(mock, "clCreateProgramWithSource", "strings");
            assert!(sources[0].contains("mma.sync") && sources[1].contains("#define SUMS"));
            assert_eq!(mock.unreleased()["memory object"], 2, "the packed factors are not kept");
            Ok(())
        });
    }
}
