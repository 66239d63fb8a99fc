//! `ocl::algo` against host references. The tests in `quick` launch every kernel of a path, on
//! inputs small enough for Oclgrind.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[macro_use]
mod support;

mod accuracy;
mod arrays;
mod axes;
mod division;
mod errors;
mod exact;
mod expressions;
mod failures;
mod halves;
mod indices;
mod jobs;
mod keys;
mod large;
mod matmul;
mod paths;
mod queues;
mod quick;
mod random;
mod reductions;
mod repeats;
mod segments;
mod sorting;
mod views;
