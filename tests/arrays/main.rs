//! `ocl::array` against `ndarray` and plain Rust. Tests with `quick` in their names launch every kernel,
//! on inputs small enough for Oclgrind.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
mod support;

mod complex;
mod fft;
mod folds;
mod functions;
mod linalg;
mod linalg_products;
mod linalg_support;
mod moves;
mod npy;
mod order;
mod paths;
mod sets;
mod statistics;
mod structs;
mod surface;
