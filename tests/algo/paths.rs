//! Runs this binary again on the kernels that the device wouldn't pick.

use std::env;
use std::process::Command;

use ocl::flags::DeviceType;

use crate::common::child;
use crate::support::*;

const VARIABLE: &str = "OCL_ALGO_PATH";

fn tests_on(path: &str, filter: &str) -> Command {
    let mut command = child::command(env::current_exe().unwrap());
    command.env(VARIABLE, path).env("POCL_PREGION_VALUE_REMAT", "0");
    command.args([filter, "--skip", "paths::"]);
    command.args(env::args().find(|arg| arg == "--include-ignored"));
    command
}

fn is_gpu() -> bool {
    queue().device().device_type().unwrap().contains(DeviceType::GPU)
}

#[test]
fn the_portable_gpu_kernels_pass() {
    child::run(&mut tests_on("gpu", if is_gpu() && is_thorough() { "" } else { "quick::" }));
}

#[test]
fn the_cpu_kernels_pass() {
    child::run(&mut tests_on("cpu", "quick::"));
}

#[test]
fn an_unknown_path_is_an_error() {
    let output = tests_on("fpga", "quick::sum").output().unwrap();
    let text = child::text(&output);
    child::assert_same_device(&text);
    assert!(!output.status.success());
    assert!(text.contains(r#"OCL_ALGO_PATH is "fpga", but must be `cpu` or `gpu`"#), "{text}");
}
