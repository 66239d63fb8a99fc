//! The `self_test` example, on devices that fail, crash and hang.

use std::{env, io, process, thread};

use mock_driver::{Device, Mock, Platform, cl};

use crate::harness::{Machine, eventually};

#[allow(dead_code, reason = "its `main`")]
#[path = "../../examples/self_test/main.rs"]
mod example;

/// The task of this process if it is a worker, such as `0 1 0 Name` for all checks of device 0:1.
fn task() -> Option<String> {
    env::var("OCL_SELF_TEST_TASK").ok()
}

fn platforms() -> Vec<Platform> {
    vec![
        Platform::new("Cards", [Device::gpu("Faulty"), Device::gpu("Twin")]),
        Platform::new("Empty", []),
        Platform::new("Chips", [Device::cpu("Sound")]),
    ]
}

/// Runs the self-test, whose workers are this test again. `prepare` gets each worker's driver and
/// task, and `check` the exit status and the report, with its white space made single spaces.
fn self_test(
    platforms: Vec<Platform>,
    arguments: &[&str],
    prepare: impl FnOnce(Mock, &str),
    check: impl FnOnce(u8, &str),
) {
    Machine::new(platforms).run(|mock| {
        if let Some(task) = task() {
            prepare(mock, &task);
            process::exit(example::run([].into_iter(), &mut io::sink()).into());
        }
        let mut report = Vec::new();
        let status = example::run(arguments.iter().map(|&text| text.to_owned()), &mut report);
        assert!(mock.log().is_empty(), "a loader could change what the workers inherit");
        check(status, &Vec::from_iter(String::from_utf8(report)?.split_whitespace()).join(" "));
        Ok(())
    });
}

#[track_caller]
fn assert_in_order(report: &str, parts: &[&str]) {
    parts.iter().fold(report, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in its place: {report}")).1
    });
}

/// What a device with no prepared fault gives. The mock runs no kernels, so their results are wrong.
const SOUND: [&str; 5] = [
    "Device 2:0: Sound (Chips) ok opening the device",
    "ok transfers: write and read",
    "ok futures: owned transfers",
    "FAILED kernels: a launch element 0 is",
    "ok ending the process",
];

#[test]
fn a_device_that_fails_or_crashes_stops_nothing_else() {
    let prepare = |mock: Mock, task: &str| {
        if task.starts_with("0 0 0 ") {
            mock.hold();
            thread::spawn(move || {
                eventually(|| mock.pending() > 0);
                eprintln!("the driver's last words");
                process::abort();
            });
        } else if task.starts_with("0 1 ") {
            mock.fail("clCreateContext", cl::OUT_OF_RESOURCES);
        }
    };
    self_test(platforms(), &[], prepare, |status, report| {
        let faults = [
            "Device 0:0: Faulty (Cards)",
            "CRASHED transfers: write and read the process ended with",
            "the driver's last words ok transfers: fill and copy",
            "Device 0:1: Twin (Cards) FAILED opening the device",
            "CL_OUT_OF_RESOURCES",
            "checks were not run",
        ];
        assert_in_order(report, &[&faults[..], &SOUND].concat());
        assert_eq!(status, 1);
    });
}

#[test]
fn a_device_that_hangs_is_given_up() {
    thorough!();
    let prepare = |mock: Mock, task: &str| {
        if task.starts_with("0 0 ") {
            mock.hold();
        }
    };
    self_test(platforms(), &["--timeout", "5", "0:0", "SOUND"], prepare, |status, report| {
        let faults = [
            "HUNG transfers: write and read no answer in 5 s HUNG transfers: fill and copy",
            "checks were not run",
        ];
        assert_in_order(report, &[&faults[..], &SOUND[..2]].concat());
        assert!(status == 1 && !report.contains("Twin"), "{report}");
    });
}

#[test]
fn a_driver_that_crashes_while_it_is_listed_hides_no_other() {
    let prepare = |_, task: &str| assert_ne!(task, "devices 0");
    self_test(platforms(), &[], prepare, |_, report| {
        let faults = ["CRASHED listing the devices of platform 0"];
        assert_in_order(report, &[&faults[..], &SOUND].concat());
    });
}

#[test]
fn a_worker_that_sees_other_drivers_tests_nothing() {
    let mut platforms = platforms();
    if task().is_some_and(|task| task.starts_with("0 0 ")) {
        platforms.reverse();
    }
    let check = |status, report: &str| {
        assert_in_order(report, &["FAILED opening", "taken its place", "Sound", "not run"]);
        assert!(status == 1 && !report.contains("transfers"), "{report}");
    };
    self_test(platforms, &["faulty"], |_, _| (), check);
}

#[test]
fn having_no_device_is_a_fault() {
    for (platforms, advice) in
        [(vec![], crate::common::DRIVER_TO_INSTALL), (vec![Platform::new("Empty", [])], "docs/")]
    {
        let check = |status, report: &str| assert!(status == 1 && report.contains(advice));
        self_test(platforms, &[], |_, _| (), check);
    }
}

#[test]
fn wrong_arguments_give_no_report() {
    for arguments in [&["--timeout"][..], &["--timeout", "0"], &["--help"], &["Radeon"]] {
        let check = |status, report: &str| assert_eq!((status, report), (2, ""));
        self_test(platforms(), arguments, |_, _| (), check);
    }
}
