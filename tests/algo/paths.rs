//! Runs this binary again on the kernels that the device wouldn't pick.

use std::env;
use std::process::{Command, Output};

use ocl::flags::DeviceType;

use crate::support::*;

const VARIABLE: &str = "OCL_ALGO_PATH";

fn run_on(path: &str, filter: &str) -> (Output, String) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.envs(ENVIRONMENT.clone()).env("OCL_DEVICE", queue().device().name().unwrap());
    command
        .env(VARIABLE, path)
        .env("POCL_PREGION_VALUE_REMAT", "0")
        .args([filter, "--skip", "paths::"]);
    let output = command.args(env::args().find(|arg| arg == "--include-ignored")).output().unwrap();
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    (output, text)
}

#[track_caller]
fn assert_passes_on(path: &str, filter: &str) {
    let (output, text) = run_on(path, filter);
    assert!(output.status.success() && !text.contains(" 0 passed"), "{VARIABLE}={path}\n{text}");
}

fn is_gpu() -> bool {
    queue().device().device_type().unwrap().contains(DeviceType::GPU)
}

#[test]
fn the_portable_gpu_kernels_pass() {
    assert_passes_on("gpu", if is_gpu() && is_thorough() { "" } else { "quick::" });
}

#[test]
fn the_cpu_kernels_pass() {
    assert_passes_on("cpu", "quick::");
}

#[test]
fn an_unknown_path_is_an_error() {
    let (output, text) = run_on("fpga", "quick::sum");
    assert!(!output.status.success());
    assert!(text.contains(r#"OCL_ALGO_PATH is "fpga", but must be `cpu` or `gpu`"#), "{text}");
}
