//! Structs and kernels that the compiler checks: what [`kernels!`](crate::kernels) and
//! [`#[derive(OclPrm)]`](macro@crate::OclPrm) work with.

pub(crate) mod arg;
mod declaration;
pub(crate) mod padding;

pub use arg::Local;
pub(crate) use declaration::declarations;

use crate::{__private, OclPrm};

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
pub trait OclStruct: OclPrm + __private::Derived {
    /// The `typedef`s of the structs inside this one, and then its own.
    fn c_declaration() -> String {
        declarations::<Self>().concat()
    }
}

impl<T: OclPrm + __private::Derived> OclStruct for T {}
