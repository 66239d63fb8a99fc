//! What a kernel in Rust can be launched with.

use std::ops::Range;

use ocl_core::OclPrm;

use crate::array::expr::Operand;
use crate::array::{Array, Storable};
use crate::internal::Scalar;
use crate::lang::Integer;
use crate::lang::describe::{Data, bytes_of};
use crate::objects::Buffer;

/// An argument of any type.
pub struct Argument<'a> {
    pub(super) content: Content<'a>,
    pub(super) element_bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Value(&'a [u8]),
    /// A buffer's operand counts bytes, since its elements may be structs.
    Memory(Operand<'a>),
    Range {
        start: u64,
        len: u64,
    },
}

mod sealed {
    pub trait Sealed {}
}

/// An [`Array`] or a [`Buffer`] of `T`, or a reference to one, as the argument of a
/// [kernel](crate::lang).
#[diagnostic::on_unimplemented(
    message = "the kernel needs an `Array<{T}>` or a `Buffer<{T}>` here, not a `{Self}`",
    note = "`Array::from_slice` uploads a slice, and `to_array` computes an expression"
)]
pub trait Elements<T>: sealed::Sealed {
    #[doc(hidden)]
    fn argument(&self) -> Argument<'_>;
}

/// What an `#[each] x: T` of a [kernel](crate::lang) takes: any [`Elements`], or a range of integers.
#[diagnostic::on_unimplemented(
    message = "the kernel needs an `Array<{T}>`, a `Buffer<{T}>` or a range here, not a `{Self}`",
    note = "`Array::from_slice` uploads a slice, and `to_array` computes an expression"
)]
pub trait Values<T>: sealed::Sealed {
    #[doc(hidden)]
    fn argument(&self) -> Argument<'_>;
}

macro_rules! memory {
    ($([$($bounds:tt)*] $holder:ty, |$it:ident| $operand:expr;)*) => {$(
        memory!(@each [$($bounds)*] $holder, |$it| $operand);
        memory!(@each [$($bounds)*] &$holder, |$it| $operand);
    )*};
    (@each [$($bounds:tt)*] $holder:ty, |$it:ident| $operand:expr) => {
        impl<T: $($bounds)*> sealed::Sealed for $holder {}

        impl<T: $($bounds)*> Elements<T> for $holder {
            fn argument(&self) -> Argument<'_> {
                let $it = self;
                Argument { content: Content::Memory($operand), element_bytes: size_of::<T>() }
            }
        }

        impl<T: $($bounds)*> Values<T> for $holder {
            fn argument(&self) -> Argument<'_> {
                Elements::argument(self)
            }
        }
    };
}

memory! {
    [Storable] Array<T>, |array| array.operand();
    [OclPrm] Buffer<T>, |buffer| Operand {
        queue: buffer.default_queue(),
        ..Operand::new(buffer.as_core(), Scalar::Uchar, buffer.len() * size_of::<T>())
    };
}

impl<T: Integer> sealed::Sealed for Range<T> {}

impl<T: Integer> Values<T> for Range<T> {
    fn argument(&self) -> Argument<'_> {
        let [start, end] =
            [self.start, self.end].map(|end| end.to_constant().as_integer().unwrap_or(0));
        let content = Content::Range { start: start as u64, len: (end - start).max(0) as u64 };
        Argument { content, element_bytes: size_of::<T>() }
    }
}

impl Argument<'_> {
    /// What all items get. `bool` isn't `OclPrm`, and has [`Argument::truth`].
    pub fn value<T: Data + OclPrm>(value: &T) -> Argument<'_> {
        Argument { content: Content::Value(bytes_of(value)), element_bytes: size_of::<T>() }
    }

    /// A `bool` that all items get.
    pub fn truth(value: &bool) -> Argument<'static> {
        Argument::value::<u8>(if *value { &1 } else { &0 })
    }
}
