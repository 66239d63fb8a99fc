//! Runs this binary again on the kernels for GPUs.

use std::env;

use crate::common::child;
use crate::support::*;

#[test]
fn the_portable_gpu_kernels_pass() {
    thorough!();
    let mut command = child::command(env::current_exe().unwrap());
    command.env("OCL_ALGO_PATH", "gpu").env("POCL_PREGION_VALUE_REMAT", "0");
    command
        .args(["--skip", "paths::", "--skip", "many_"])
        .args((!is_exhaustive()).then_some("quick"));
    child::run(&mut command);
}
