//! The types that a declared kernel's parameters can have.

use std::marker::PhantomData;

use crate::internal::{ArgKind, DeclaredParam};
use ocl_core::ArgVal;

use crate::error::Result;
use crate::memory::svm::SvmVec;
use crate::objects::pipe::Pipe;
use crate::objects::{Buffer, Image, Kernel, Sampler};
use ocl_core::OclPrm;

/// Room in each work-group's local memory: the argument for a `local T*`.
#[derive(Clone, Copy, Debug)]
pub struct Local<T> {
    len: usize,
    element: PhantomData<T>,
}

impl<T: OclPrm> Local<T> {
    /// Room for `len` elements.
    pub const fn new(len: usize) -> Local<T> {
        Local { len, element: PhantomData }
    }
}

pub enum ByValue {}
pub enum Object {}

/// A type that a parameter can have in [`kernels!`](crate::kernels).
///
/// `Class` is always inferred. It keeps the impl for values apart from the others.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be a kernel's argument",
    note = "use an `OclPrm` value, `&Buffer<T>`, `Local<T>`, `&Image<T>`, `&Sampler`, `&SvmVec<T>` or `&Pipe<T>`"
)]
pub trait KernelArg<Class> {
    /// A parameter of this type, to compare with the kernel's.
    fn declared(name: &'static str) -> DeclaredParam;

    /// Sets the kernel's argument.
    fn set(self, kernel: &Kernel, index: u32) -> Result<()>;
}

macro_rules! kernel_args {
    ($($class:ident [$($generic:ident)?] $arg:ty => $kind:ident of $element:ty, |$value:ident| $converted:expr;)*) => {$(
        impl<$($generic: OclPrm)?> KernelArg<$class> for $arg {
            fn declared(name: &'static str) -> DeclaredParam {
                DeclaredParam::new::<$element>(name, ArgKind::$kind)
            }

            #[inline]
            fn set(self, kernel: &Kernel, index: u32) -> Result<()> {
                let $value = self;
                kernel.set_arg(index, $converted)
            }
        }
    )*};
}

kernel_args! {
    ByValue [T] T => Value of T, |value| ArgVal::primitive(&value);
    Object [T] &Buffer<T> => Pointer of T, |buffer| buffer;
    Object [T] &mut Buffer<T> => Pointer of T, |buffer| buffer;
    Object [T] Option<&Buffer<T>> => Pointer of T, |buffer| buffer;
    Object [T] &SvmVec<T> => Pointer of T, |svm| svm;
    Object [T] Local<T> => Local of T, |local| ArgVal::local::<T>(&local.len);
    Object [T] &Image<T> => Image of T, |image| image;
    Object [T] &Pipe<T> => Pipe of T, |pipe| pipe;
    Object [] &Sampler => Sampler of u8, |sampler| sampler;
}
