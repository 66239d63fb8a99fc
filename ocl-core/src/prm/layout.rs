//! What a type is made of, from which `ocl` writes its declaration in OpenCL C.

use super::{OclPrm, PrmType};

/// The layout of an [`OclPrm`] type on the host.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Its size.
    pub size_bytes: usize,
    /// Its alignment.
    pub align_bytes: usize,
    /// Its parts.
    pub shape: Shape,
}

impl Layout {
    /// The layout of `T`.
    pub const fn of<T: OclPrm>() -> Layout {
        Layout { size_bytes: size_of::<T>(), align_bytes: align_of::<T>(), shape: T::OCL_SHAPE }
    }

    /// The size of an array's innermost element, or else the type's own.
    pub(crate) const fn unit_bytes(&self) -> usize {
        match self.shape {
            Shape::Array(element, _) => element.unit_bytes(),
            _ => self.size_bytes,
        }
    }
}

/// The parts of a type.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Unknown, since `OclPrm` was implemented by hand.
    Opaque,
    /// A scalar or vector.
    BuiltIn(PrmType),
    /// An array's element and length.
    Array(&'static Layout, usize),
    /// A struct's name and fields, which have no padding between them.
    Struct(&'static str, &'static [(&'static str, Layout)]),
}
