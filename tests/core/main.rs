//! The core layer on a real driver.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod audit;
mod prm;
mod tables_clinfo;
mod tables_decode;
mod tables_walk;
