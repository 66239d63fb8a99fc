//! The core layer on a real driver.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
