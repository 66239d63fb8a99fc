//! What differs between operating systems: linking, loading and unloading, paths and the width of
//! `usize`. Also the self-test, with which users check the systems that we can't reach.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "the mock suite uses the rest")]
#[path = "../mock/harness.rs"]
mod harness;

#[cfg(unix)]
mod linking;
mod loading;
mod paths;
mod self_test;
mod sizes;

use std::env::{self, consts};
use std::path::PathBuf;

/// A dynamic library from `fixtures/`. Cargo builds those as examples.
fn fixture(name: &str) -> PathBuf {
    let file = format!("{}{name}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(file)
}
