//! Random functions, which build.rs writes. The workspace compiles this crate without overflow checks,
//! as in a release build.
//!
//! For a long run, set `OCL_TEST_BATCHES`, and perhaps `OCL_TEST_SEED`, when the tests are built.

use ocl::Buffer;

/// A kernel that runs one of [`FUNCTIONS`] functions, so that they share a program.
pub struct Batch {
    /// The name of its module.
    pub name: &'static str,
    /// Calls a function on the host.
    pub call: fn(u32, [u64; 3]) -> u64,
    /// Launches a function, for each three words of the first buffer.
    pub launch: fn(u32, &Buffer<u64>, &Buffer<u64>) -> ocl::Result<()>,
}

/// Where the functions are.
pub const FILE: &str = concat!(env!("OUT_DIR"), "/functions.rs");

include!(concat!(env!("OUT_DIR"), "/functions.rs"));
