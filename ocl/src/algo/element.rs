//! The types that the algorithms work on.

use ocl_core::__private::Scalar;
use ocl_core::{ArgVal, OclScl};

/// What an [`Expr`](super::Expr) can yield: a [`Number`], or `bool`.
pub trait Element: sealed::Typed {}

/// A primitive integer of up to 64 bits, `f32` or `f64`.
pub trait Number: Element + OclScl + sealed::Passed {}

/// A primitive integer of up to 64 bits.
pub trait Integer: Number {}

/// `f32` or `f64`.
pub trait Float: Number {}

pub(super) use sealed::Value;

mod sealed {
    pub trait Typed: Copy {
        const C_TYPE: super::Scalar;
    }

    pub trait Passed {
        fn into_value(self) -> Value;
    }

    /// A number of any type, on its way to a kernel.
    #[derive(Clone, Copy, Debug)]
    pub enum Value {
        Char(i8),
        Uchar(u8),
        Short(i16),
        Ushort(u16),
        Int(i32),
        Uint(u32),
        Long(i64),
        Ulong(u64),
        Float(f32),
        Double(f64),
    }
}

impl Value {
    #[inline]
    pub(super) fn as_arg(&self) -> ArgVal<'_> {
        match self {
            Value::Char(value) => ArgVal::scalar(value),
            Value::Uchar(value) => ArgVal::scalar(value),
            Value::Short(value) => ArgVal::scalar(value),
            Value::Ushort(value) => ArgVal::scalar(value),
            Value::Int(value) => ArgVal::scalar(value),
            Value::Uint(value) => ArgVal::scalar(value),
            Value::Long(value) => ArgVal::scalar(value),
            Value::Ulong(value) => ArgVal::scalar(value),
            Value::Float(value) => ArgVal::scalar(value),
            Value::Double(value) => ArgVal::scalar(value),
        }
    }
}

impl Element for bool {}

impl sealed::Typed for bool {
    const C_TYPE: Scalar = Scalar::Uint;
}

macro_rules! numbers {
    ($class:ident: $($rust:ty => $c:ident),*) => {$(
        impl Element for $rust {}
        impl Number for $rust {}
        impl $class for $rust {}

        impl sealed::Typed for $rust {
            const C_TYPE: Scalar = Scalar::$c;
        }

        impl sealed::Passed for $rust {
            fn into_value(self) -> Value {
                Value::$c(self as _)
            }
        }
    )*};
}

numbers!(Integer: i8 => Char, i16 => Short, i32 => Int, i64 => Long);
numbers!(Integer: u8 => Uchar, u16 => Ushort, u32 => Uint, u64 => Ulong);
#[cfg(target_pointer_width = "64")]
numbers!(Integer: isize => Long, usize => Ulong);
#[cfg(target_pointer_width = "32")]
numbers!(Integer: isize => Int, usize => Uint);
numbers!(Float: f32 => Float, f64 => Double);

/// The name of the unsigned C type of this size.
pub(super) fn unsigned(size_bytes: usize) -> &'static str {
    match size_bytes {
        1 => "uchar",
        2 => "ushort",
        4 => "uint",
        _ => "ulong",
    }
}

/// The `U` that the macros of operators.cl take with `ty`.
pub(super) fn wide(ty: Scalar) -> &'static str {
    unsigned(ty.size_bytes().max(4))
}

/// The prefix of the macros of operators.cl for `ty`.
pub(super) fn family(ty: Scalar) -> &'static str {
    if ty.is_integer() { "INT" } else { "REAL" }
}
