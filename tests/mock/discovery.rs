//! Loading the library, and choosing the default device.

use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use mock_driver::{Device, Platform, cl};
use ocl::core;

use crate::common::{DRIVER_TO_INSTALL, assert_err};
use crate::harness::Machine;

/// Checks that the error comes at once, and again for a second try.
fn assert_no_opencl(machine: Machine, parts: &[&str]) {
    machine.run(|_| {
        let start = Instant::now();
        assert_err(core::default_device(), parts);
        assert_err(core::default_platform(), parts);
        assert!(start.elapsed() < Duration::from_secs(1));
        Ok(())
    });
}

#[test]
fn a_wrong_library_path_is_an_error_with_no_fallback() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("text.so"), "not a library").unwrap();
    for name in ["absent.so", "text.so"] {
        let machine = Machine::version((3, 0)).env("LIBOPENCL_SO", folder.path().join(name));
        assert_no_opencl(machine, &["LIBOPENCL_SO", name, "unset it"]);
    }
}

#[test]
fn a_library_that_is_not_opencl_is_an_error() {
    let machine = Machine::version((3, 0)).without_symbols(&["clGetPlatformIDs"]);
    assert_no_opencl(machine, &["LIBOPENCL_SO", "not an OpenCL library"]);
}

#[test]
fn having_no_platform_or_device_says_what_to_install() {
    assert_no_opencl(Machine::new([]), &["no platform", DRIVER_TO_INSTALL]);
    let empty = Machine::new([Platform::new("Clover", [])]);
    assert_no_opencl(empty, &["no OpenCL platform has a device", DRIVER_TO_INSTALL]);
}

/// Devices in the order opposite to their rank, after a platform that has none.
pub fn workstation() -> Machine {
    let every_type = cl::DEVICE_TYPE_CPU | cl::DEVICE_TYPE_GPU | cl::DEVICE_TYPE_ACCELERATOR;
    Machine::new([
        Platform::new("Empty", []),
        Platform::new("Portable", [Device::cpu("Ryzen"), Device::new("Simulator", every_type)]),
        Platform::new("Cards", [Device::new("Alveo", cl::DEVICE_TYPE_ACCELERATOR)]),
        Platform::new("Graphics", [Device::integrated_gpu("Iris Xe"), Device::gpu("Arc A770")]),
        Platform::new("Old", [Device::gpu("Tesla")]).version((1, 0)),
    ])
}

fn assert_default(machine: Machine, name: &str) {
    machine.run(|_| {
        let device = core::default_device()?;
        assert_eq!(device.name()?, name);
        assert_eq!(core::default_platform()?, device.platform()?);
        assert_eq!(core::get_platform_ids()?[core::default_platform_idx()], device.platform()?);
        Ok(())
    });
}

#[test]
fn devices_are_ranked_across_platforms() {
    workstation().run(|_| {
        let names: Result<Vec<_>, _> = core::ranked_devices()?.iter().map(|d| d.name()).collect();
        assert_eq!(names?, ["Arc A770", "Tesla", "Iris Xe", "Alveo", "Ryzen", "Simulator"]);
        assert_eq!(core::get_platform_ids()?[0].name()?, "Empty");
        Ok(())
    });
    assert_default(workstation(), "Arc A770");
}

#[test]
fn an_unusable_device_is_passed_over() {
    for broken in [
        Device::gpu("Busy").info(cl::DEVICE_AVAILABLE, 0u32.to_ne_bytes()),
        Device::gpu("Garbled").info(cl::DEVICE_TYPE, [4]),
        Device::gpu("Ageless").info(cl::DEVICE_VERSION, *b"unknown\0"),
    ] {
        let platforms = [Platform::new("A", [broken]), Platform::new("B", [Device::cpu("Sound")])];
        assert_default(Machine::new(platforms), "Sound");
    }
}

#[test]
fn ocl_device_takes_a_type_a_position_or_part_of_a_name() {
    for (setting, name) in [
        ("gpu", "Arc A770"),
        ("CPU", "Ryzen"),
        ("Accelerator", "Alveo"),
        ("3:0", "Iris Xe"),
        ("1:1", "Simulator"),
        ("iRIS x", "Iris Xe"),
        ("portable", "Ryzen"),
        (" tesla ", "Tesla"),
        ("", "Arc A770"),
    ] {
        assert_default(workstation().env("OCL_DEVICE", setting), name);
    }
}

#[test]
fn the_variables_of_ocl_0_19_work_and_yield_to_ocl_device() {
    const INDEX: &str = "OCL_DEFAULT_PLATFORM_IDX";
    const TYPE: &str = "OCL_DEFAULT_DEVICE_TYPE";
    assert_default(workstation().env(INDEX, "1"), "Ryzen");
    assert_default(workstation().env(INDEX, "3"), "Arc A770");
    assert_default(workstation().env(TYPE, "CPU"), "Ryzen");
    assert_default(workstation().env(TYPE, "cpu|ACCELERATOR"), "Alveo");
    assert_default(workstation().env(TYPE, "DEFAULT"), "Arc A770");
    assert_default(workstation().env(INDEX, "1").env(TYPE, "GPU"), "Simulator");
    assert_default(
        workstation().env(INDEX, "1").env(TYPE, "CPU").env("OCL_DEVICE", "xe"),
        "Iris Xe",
    );
}

#[test]
fn a_setting_that_matches_nothing_lists_the_devices() {
    for (variable, value) in [
        ("OCL_DEVICE", "Radeon"),
        ("OCL_DEVICE", "0:0"),
        ("OCL_DEVICE", "3:2"),
        ("OCL_DEFAULT_PLATFORM_IDX", "5"),
        ("OCL_DEFAULT_DEVICE_TYPE", "CUSTOM"),
    ] {
        let parts = [&format!("{variable}={value}"), "1:0  Ryzen (cpu", "3:1  Arc A770 (gpu"];
        assert_no_opencl(workstation().env(variable, value), &parts);
    }
    for (variable, value) in
        [("OCL_DEFAULT_PLATFORM_IDX", "-1"), ("OCL_DEFAULT_DEVICE_TYPE", "TPU")]
    {
        assert_no_opencl(workstation().env(variable, value), &[variable, value]);
    }
}

#[test]
fn threads_that_start_together_agree() {
    workstation().run(|_| {
        let start = Barrier::new(8);
        let find = || {
            start.wait();
            assert_eq!(core::default_device().unwrap().name().unwrap(), "Arc A770");
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(find))));
        Ok(())
    });
}
