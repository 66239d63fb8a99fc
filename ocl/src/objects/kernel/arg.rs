//! What `arg` and `set_arg` accept.

use std::borrow::Cow;

use ocl_core::{self as core, ArgVal, Mem};

use crate::objects::pipe::Pipe;
use crate::objects::{Buffer, Image, Queue, Sampler};
use ocl_core::OclPrm;

/// A parameter of a kernel. Numbers and strings convert to it. See [an example](crate::Kernel).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ArgIdxSpecifier {
    /// Its position.
    Uint(u32),
    /// The name given to `arg_named`, or else its name in the kernel's source.
    Name(Cow<'static, str>),
}

macro_rules! specifiers {
    ($($value:ident: $source:ty => $variant:ident($inner:expr);)*) => {$(
        impl From<$source> for ArgIdxSpecifier {
            #[inline]
            fn from($value: $source) -> ArgIdxSpecifier {
                ArgIdxSpecifier::$variant($inner)
            }
        }
    )*};
}
specifiers! {
    index: u32 => Uint(index);
    index: i32 => Uint(index.try_into().unwrap_or(u32::MAX));
    index: usize => Uint(index.try_into().unwrap_or(u32::MAX));
    name: &'static str => Name(name.into());
    name: String => Name(name.into());
}

/// A kernel argument whose value or elements are `T`.
///
/// These convert to it: a value or a reference to one; a [`Buffer`], [`Image`], [`Pipe`],
/// [`SvmVec`](crate::svm::SvmVec) or [`UsmVec`](crate::ext::UsmVec) by reference; likewise an
/// [`Array`](crate::array::Array) that [has a buffer](crate::array::Array::buffer); `None::<&Buffer<T>>` or
/// `None::<&Image<T>>`, to fill in later; a
/// [`Sampler`] or an on-device [`Queue`] by reference; and the core's `&Mem` and [`ArgVal`].
#[derive(Clone, Debug)]
pub struct ArgValConverter<'b, T: OclPrm>(Source<'b, T>);

#[derive(Clone, Debug)]
enum Source<'b, T> {
    Value(T),
    Other(ArgVal<'b>),
    /// Why the value can't be an argument.
    Refused(String),
}

impl<'b, T: OclPrm> ArgValConverter<'b, T> {
    /// An argument whose elements are `T`.
    pub(crate) fn typed(arg: ArgVal<'b>) -> Self {
        ArgValConverter(Source::Other(arg))
    }

    /// Stands for a value that can't be an argument, until a call can return the error.
    #[cfg_attr(not(feature = "array"), expect(dead_code, reason = "only arrays can be refused"))]
    pub(crate) fn refused(error: crate::error::Error) -> Self {
        ArgValConverter(Source::Refused(error.to_string()))
    }

    #[inline(always)]
    pub(super) fn set(self, kernel: &core::Kernel, index: u32) -> core::Result<()> {
        match self.0 {
            Source::Value(value) => core::set_kernel_arg(kernel, index, ArgVal::primitive(&value)),
            Source::Other(arg) => core::set_kernel_arg(kernel, index, arg),
            Source::Refused(why) => Err(core::Error::InvalidInput(why)),
        }
    }

    pub(crate) fn into_owned(self) -> Result<ArgVal<'static>, String> {
        match self.0 {
            Source::Value(value) => Ok(ArgVal::primitive(&value).into_owned()),
            Source::Other(arg) => Ok(arg.into_owned()),
            Source::Refused(why) => Err(why),
        }
    }
}

impl<T: OclPrm> From<T> for ArgValConverter<'_, T> {
    #[inline]
    fn from(value: T) -> Self {
        ArgValConverter(Source::Value(value))
    }
}

macro_rules! arguments {
    ($([$($generics:tt)*] $element:ty, $value:ident: $source:ty => $arg:expr;)*) => {$(
        impl<'b, $($generics)*> From<$source> for ArgValConverter<'b, $element> {
            #[inline]
            fn from($value: $source) -> Self {
                ArgValConverter(Source::Other($arg))
            }
        }
    )*};
}
arguments! {
    [T: OclPrm] T, value: &'b T => ArgVal::primitive(value);
    [T: OclPrm] T, buffer: &'b Buffer<T> => ArgVal::mem_of::<T>(buffer);
    [T: OclPrm] T, buffer: &'b mut Buffer<T> => ArgVal::mem_of::<T>(buffer);
    [T: OclPrm] T, buffer: Buffer<T> => ArgVal::mem_of::<T>(&buffer).into_owned();
    [T: OclPrm] T, buffer: Option<&'b Buffer<T>> => buffer.map_or(ArgVal::mem_null(), |b| ArgVal::mem_of::<T>(b));
    [T: OclPrm] T, image: &'b Image<T> => ArgVal::mem(image);
    [T: OclPrm] T, image: &'b mut Image<T> => ArgVal::mem(image);
    [T: OclPrm] T, image: Image<T> => ArgVal::mem(&image).into_owned();
    [T: OclPrm] T, image: Option<&'b Image<T>> => image.map_or(ArgVal::mem_null(), |i| ArgVal::mem(i));
    [T: OclPrm] T, pipe: &'b Pipe<T> => ArgVal::mem_of::<T>(pipe);
    [] u8, sampler: &'b Sampler => ArgVal::sampler(sampler);
    [] u8, queue: &'b Queue => ArgVal::queue(queue);
    [] u8, mem: &'b Mem => ArgVal::mem(mem);
    [] u8, arg: ArgVal<'b> => arg;
}

pub(super) fn sampler_arg(sampler: Option<&Sampler>) -> ArgVal<'_> {
    sampler.map_or(ArgVal::sampler_null(), |sampler| ArgVal::sampler(sampler))
}
