//! Tests against `tests/mock-driver`: faults, and features that no real driver at hand has.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod algo;
mod algo_limits;
mod algo_nvidia;
mod algo_scratch;
mod allocator;
mod arrays;
mod awaiting;
mod builders;
mod closures;
mod discovery;
mod driver;
mod error_kinds;
mod ext;
mod faults;
mod harness;
mod hot_path;
mod images;
mod interop;
mod logging;
mod memory_pool;
mod memory_staging;
mod order;
mod profiles;
mod programs;
mod rare_calls;
mod replies;
mod rig;
mod shared_memory;
mod stress;
mod transfers;
mod versions;
