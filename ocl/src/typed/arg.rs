//! The types that a declared kernel's parameters can have.

use std::marker::PhantomData;

use crate::internal::DeclaredParam;
use ocl_core::ArgVal;

use crate::error::Result;
use crate::memory::svm::SvmVec;
use crate::objects::pipe::Pipe;
use crate::objects::{Buffer, Image, Kernel, Sampler};
use ocl_core::OclPrm;

/// Room in each work-group's local memory: the argument for a `local T*`.
///
/// ```no_run
/// use ocl::{Buffer, typed::Local};
///
/// ocl::kernels! {
///     struct Kernels {
///         fn reverse(data: &Buffer<f32>, room: Local<f32>);
///     }
/// }
///
/// fn reverse(kernels: &mut Kernels, data: &Buffer<f32>) -> ocl::Result<()> {
///     let launch = kernels.reverse(data, Local::new(64))?.local_work_size(64);
///     unsafe { launch.global_work_size(data.len()).enq() }
/// }
/// ```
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
    note = "use an `OclPrm` value, `&Buffer<T>`, `&Array<T>`, `Local<T>`, `&Image<T>`, `&Sampler`, `&SvmVec<T>`, `&UsmVec<T>` or `&Pipe<T>`"
)]
pub trait KernelArg<Class> {
    /// A parameter of this type, to compare with the kernel's.
    fn declared(name: &'static str) -> DeclaredParam;

    /// Sets the kernel's argument.
    fn set(self, kernel: &Kernel, index: u32) -> Result<()>;
}

/// Implements [`KernelArg`]. Higher floors do so for their own types.
macro_rules! kernel_args {
    ($($class:ident [$($generic:tt)*] $arg:ty => $kind:ident of $element:ty, |$value:ident| $converted:expr;)*) => {$(
        impl<$($generic)*> $crate::typed::arg::KernelArg<$crate::typed::arg::$class> for $arg {
            fn declared(name: &'static str) -> $crate::internal::DeclaredParam {
                use $crate::internal::{ArgKind, DeclaredParam};
                DeclaredParam::new::<$element>(name, ArgKind::$kind)
            }

            #[inline]
            fn set(self, kernel: &$crate::objects::Kernel, index: u32) -> $crate::error::Result<()> {
                let $value = self;
                kernel.set_arg(index, $converted)
            }
        }
    )*};
}
pub(crate) use kernel_args;

kernel_args! {
    ByValue [T: OclPrm] T => Value of T, |value| ArgVal::primitive(&value);
    Object [T: OclPrm] &Buffer<T> => Pointer of T, |buffer| buffer;
    Object [T: OclPrm] &mut Buffer<T> => Pointer of T, |buffer| buffer;
    Object [T: OclPrm] Option<&Buffer<T>> => Pointer of T, |buffer| buffer;
    Object [T: OclPrm] &SvmVec<T> => Pointer of T, |svm| svm;
    Object [T: OclPrm] Local<T> => Local of T, |local| ArgVal::local::<T>(&local.len);
    Object [T: OclPrm] &Image<T> => Image of T, |image| image;
    Object [T: OclPrm] &Pipe<T> => Pipe of T, |pipe| pipe;
    Object [] &Sampler => Sampler of u8, |sampler| sampler;
}
