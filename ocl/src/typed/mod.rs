//! Structs and kernels that the compiler checks: what [`kernels!`](crate::kernels) and
//! [`#[derive(OclPrm)]`](macro@crate::OclPrm) work with.

mod arg;
mod declaration;
mod padding;

pub use arg::Local;
pub(crate) use declaration::declarations;

use crate::OclPrm;

/// A struct that can be declared in OpenCL C. `#[derive(OclPrm)]` implements it.
///
/// [`ProgramBuilder::declare`](crate::builders::ProgramBuilder::declare) adds the declaration to a
/// program.
///
/// ```
/// use ocl::typed::OclStruct;
///
/// #[derive(Clone, Copy, Debug, Default, PartialEq, ocl::OclPrm)]
/// #[repr(C)]
/// struct Edge {
///     ends: [u32; 2],
///     weight: f32,
/// }
///
/// let expected = "typedef struct Edge {\n    uint ends[2];\n    float weight;\n} Edge;\n";
/// assert_eq!(Edge::c_declaration(), expected);
/// ```
pub trait OclStruct: OclPrm + private::Derived {
    /// The `typedef`s of the structs inside this one, and then its own.
    fn c_declaration() -> String {
        declarations::<Self>().concat()
    }
}

impl<T: OclPrm + private::Derived> OclStruct for T {}

/// What the macros' output calls.
#[doc(hidden)]
pub mod private {
    pub use ocl_core::prm::layout::{Layout, Shape};

    pub use super::arg::KernelArg;
    pub use super::padding::refuse_padding;
    use crate::{Kernel, Program, Queue, Result};

    #[diagnostic::on_unimplemented(
        message = "`{Self}` needs `#[derive(ocl::OclPrm)]` to be declared in OpenCL C"
    )]
    pub trait Derived {}

    pub fn create(
        program: &Program,
        queue: &Queue,
        name: &str,
        declared: &[ocl_core::__private::DeclaredParam],
    ) -> Result<Kernel> {
        let mut kernel = Kernel::try_from(ocl_core::create_kernel(program, name)?)?;
        ocl_core::__private::check_declaration(&kernel, declared)?;
        kernel.set_default_queue(queue.clone());
        Ok(kernel)
    }
}
