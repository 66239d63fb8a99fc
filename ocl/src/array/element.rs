//! The types that the algorithms work on.

use std::borrow::Cow;

use ocl_core::{OclPrm, OclScl};

use crate::internal::Scalar;
use crate::lang::ir::{self, Type};
use crate::lang::{self, Data};
use crate::objects::program::Derived;

/// What an [`Array`](super::Array) can hold: an [`Element`], a struct with `derive(OclPrm)`, or with
/// the feature `num-complex`, a `Complex32` or a `Complex64`.
#[diagnostic::on_unimplemented(
    message = "an array can't hold a `{Self}`",
    note = "use a number, a `bool`, or a struct with `#[derive(ocl::OclPrm)]`"
)]
pub trait Storable: sealed::Held {}

/// A [`Number`], or `bool`. It is a bound for generic code, as in [this example](Float).
pub trait Element: Storable + sealed::Typed {
    /// The type of its sums: `u64` for `bool`, `u8` and `u16`, `i64` for `i8` and `i16`, and
    /// otherwise the type itself.
    type Sum: Number;
}

/// What has `+`, `-`, `*` and `/`: a [`Number`], or a complex number.
/// It is a bound for generic code, as in [this example](Float).
pub trait Arithmetic: Storable {}

/// A primitive integer of up to 64 bits, or a [`Float`].
/// It is a bound for generic code, as in [this example](Float).
pub trait Number: Element + Arithmetic + OclScl + sealed::Computed {}

/// A primitive integer of up to 64 bits. It is a bound for generic code, as in [this example](Float).
pub trait Integer: Number {}

/// `f32` or `f64`, and with the `half` feature, `f16` and `bf16`. Those two are computed with as
/// `f32`s, and rounded when they are stored, so they work on every device.
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// use ocl::array::{Array, Float};
///
/// fn halved<T: Float>(x: &Array<T>) -> ocl::Result<Array<T>> {
///     (x / (T::one() + T::one())).to_array()
/// }
///
/// assert_eq!(halved(&Array::full(&queue, [], 3.0f32)?)?.to_scalar()?, 1.5);
/// # Ok::<(), ocl::Error>(())
/// ```
pub trait Float: Number<Sum = Self> {}

/// `f32` or `f64`. It is a bound for generic code, as in [this example](Float).
pub trait Real: Float + lang::Float {}

impl Real for f32 {}
impl Real for f64 {}

pub(super) mod sealed {
    use super::{Cow, OclPrm, Scalar, Type, ir, lang};

    pub trait Held: Copy + Send + Sync + 'static {
        /// The numbers that buffers hold. A struct counts as its bytes.
        const STORED_C_TYPE: Scalar;
        /// How many of those make one element.
        const WIDTH: usize = size_of::<Self::Stored>() / Self::STORED_C_TYPE.size_bytes();
        type Stored: OclPrm;

        /// What buffers hold.
        fn stored_type() -> Type {
            Type::Number(Self::STORED_C_TYPE)
        }

        /// What kernels compute with.
        fn computed_type() -> Type {
            Self::stored_type()
        }

        /// As it is computed with.
        fn to_computed(self) -> ir::Expr;
        fn to_stored(values: &[Self]) -> Cow<'_, [Self::Stored]>;
        fn from_stored(values: Vec<Self::Stored>) -> Vec<Self>;
    }

    pub trait Typed {
        /// What kernels compute with.
        const C_TYPE: Scalar;
    }

    pub trait Computed {
        /// The type of [`Typed::C_TYPE`], for kernels in Rust.
        type InKernels: super::Number + lang::Number;
    }
}

impl Storable for bool {}

impl Element for bool {
    type Sum = u64;
}

impl sealed::Typed for bool {
    const C_TYPE: Scalar = Scalar::Uint;
}

impl sealed::Held for bool {
    const STORED_C_TYPE: Scalar = Scalar::Uchar;
    type Stored = u8;

    fn computed_type() -> Type {
        Type::U32
    }

    fn to_computed(self) -> ir::Expr {
        u32::from(self).to_constant()
    }

    #[inline]
    fn to_stored(values: &[bool]) -> Cow<'_, [u8]> {
        values.iter().map(|&value| value.into()).collect()
    }

    #[inline]
    fn from_stored(values: Vec<u8>) -> Vec<bool> {
        values.into_iter().map(|value| value != 0).collect()
    }
}

/// The part of `Held` for a type that buffers hold as it is.
macro_rules! stored_as_itself {
    () => {
        type Stored = Self;

        #[inline]
        fn to_stored(values: &[Self]) -> Cow<'_, [Self]> {
            values.into()
        }

        #[inline]
        fn from_stored(values: Vec<Self>) -> Vec<Self> {
            values
        }
    };
}

#[diagnostic::do_not_recommend]
impl<T: Derived + OclPrm> Storable for T {}

impl<T: Derived + OclPrm> sealed::Held for T {
    const STORED_C_TYPE: Scalar = Scalar::Uchar;
    stored_as_itself!();

    fn stored_type() -> Type {
        T::device_type()
    }

    fn to_computed(self) -> ir::Expr {
        self.to_constant()
    }
}

macro_rules! numbers {
    ($class:ident, Sum = $sum:ty: $($rust:ty => $c:ident),*) => {
        $(numbers!(@one $class, $sum, $rust => $c, computed as $rust => $c);)*
    };
    (@one $class:ident, $sum:ty, $rust:ty => $stored:ident, computed as $computed:ty => $c:ident) => {
        impl Storable for $rust {}
        impl Element for $rust {
            type Sum = $sum;
        }
        impl Arithmetic for $rust {}
        impl Number for $rust {}
        impl $class for $rust {}

        impl sealed::Typed for $rust {
            const C_TYPE: Scalar = Scalar::$c;
        }

        impl sealed::Computed for $rust {
            type InKernels = $computed;
        }

        impl sealed::Held for $rust {
            const STORED_C_TYPE: Scalar = Scalar::$stored;
            stored_as_itself!();

            #[inline]
            fn computed_type() -> Type {
                Type::Number(Scalar::$c)
            }

            #[inline]
            fn to_computed(self) -> ir::Expr {
                <$computed>::from(self).to_constant()
            }
        }
    };
}

numbers!(Integer, Sum = i64: i8 => Char, i16 => Short);
numbers!(Integer, Sum = u64: u8 => Uchar, u16 => Ushort);
numbers!(Integer, Sum = Self: i32 => Int, i64 => Long, u32 => Uint, u64 => Ulong);
#[cfg(target_pointer_width = "64")]
numbers!(Integer, Sum = Self: isize => Long, usize => Ulong);
#[cfg(target_pointer_width = "32")]
numbers!(Integer, Sum = Self: isize => Int, usize => Uint);
numbers!(Float, Sum = Self: f32 => Float, f64 => Double);
#[cfg(feature = "half")]
numbers!(@one Float, Self, ocl_core::prm::f16 => Half, computed as f32 => Float);
#[cfg(feature = "half")]
numbers!(@one Float, Self, ocl_core::prm::bf16 => Bfloat, computed as f32 => Float);

/// The unsigned integer of this size.
pub(super) fn unsigned(size_bytes: usize) -> Scalar {
    match size_bytes {
        1 => Scalar::Uchar,
        2 => Scalar::Ushort,
        4 => Scalar::Uint,
        _ => Scalar::Ulong,
    }
}

pub(super) fn is_signed(ty: Scalar) -> bool {
    ty != unsigned(ty.size_bytes())
}
