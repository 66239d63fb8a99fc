//! What the code from `kernels!` and `#[derive(OclPrm)]` calls. Any release may change it, which is
//! why the crates pin each other's exact version.

use crate::internal::{DeclaredParam, check_declaration};
pub use crate::internal::{Layout, Shape};

use crate::error::Result;
pub use crate::objects::program::Derived;
use crate::objects::{Kernel, Program, Queue};
pub use crate::typed::arg::KernelArg;
pub use crate::typed::padding::refuse_padding;

/// Creates a kernel, and fails unless its parameters are the declared ones.
#[inline]
pub fn create_declared(
    program: &Program,
    queue: &Queue,
    name: &str,
    declared: &[DeclaredParam],
) -> Result<Kernel> {
    let mut kernel = Kernel::try_from(ocl_core::create_kernel(program, name)?)?;
    check_declaration(&kernel, declared)?;
    kernel.set_default_queue(queue.clone());
    Ok(kernel)
}

/// What the code from `#[kernel]` and `#[function]` calls.
#[cfg(feature = "array")]
pub mod lang {
    pub use Option::{None, Some};

    pub use crate::array::expr::{Mapped, map};
    pub use crate::array::kernel::{Argument, launch};
    pub use crate::lang::describe::syntax::*;
    pub use crate::lang::describe::*;
    pub use crate::lang::translation::source;
}
