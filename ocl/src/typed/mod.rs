//! Structs and kernels that the compiler checks: what [`kernels!`](crate::kernels) and
//! [`#[derive(OclPrm)]`](macro@crate::OclPrm) work with.

pub(crate) mod arg;
pub(crate) mod padding;

pub use arg::Local;

pub use crate::objects::program::OclStruct;
