//! Runs this binary again on the kernels for GPUs.

use std::env;

use crate::common::child;
use crate::support::*;

#[test]
fn the_portable_gpu_kernels_pass() {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let mut command = child::command(env::current_exe().unwrap());
    // What the child skips has run here.
    command.env_remove("OCL_SKIP_LOG");
    child::run(command.env("OCL_ALGO_PATH", "gpu").args(["--skip", "paths::", "--skip", "many_"]));
}
