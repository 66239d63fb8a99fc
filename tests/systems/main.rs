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
mod self_test;
mod sizes;
