//! The operations on numbers and truth values.
#![allow(missing_docs, reason = "only the macros name them in public")]

use super::Type;
use crate::internal::Scalar;

/// An operation. Each has a value for all operands: that of Rust's wrapping form, where it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// An integer divided by 0 has an arbitrary value.
    Div,
    /// As `Div`.
    Rem,
    /// The high half of a product of integers.
    MulHigh,
    SaturatingAdd,
    SaturatingSub,
    Neg,
    Abs,
    /// If one operand is NaN, the other.
    Min,
    /// As `Min`.
    Max,
    Not,
    And,
    Or,
    Xor,
    /// The count is any integer, and is taken modulo the width.
    Shl,
    /// As `Shl`.
    Shr,
    /// The count has the type of the value, and is taken modulo the width.
    RotateLeft,
    CountOnes,
    LeadingZeros,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    /// A truth value, the result if it is true, and the result if it is false.
    Select,
    /// Rust's `as`.
    Cast(Scalar),
    /// The same bits as another type.
    Reinterpret(Scalar),
    Math(Math),
    IsNan,
    IsInfinite,
    IsFinite,
}

macro_rules! math {
    ($($variant:ident = $rust:ident $(as $c:ident)? / $operands:literal),* $(,)?) => {
        /// A function from floats to a float of the same type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math { $($variant),* }

        impl Math {
            /// The one that is the method of this name in Rust.
            pub fn named(name: &str) -> Option<Math> {
                match name { $(stringify!($rust) => Some(Math::$variant),)* _ => None }
            }

            /// Its name in OpenCL C.
            pub fn c_name(self) -> &'static str {
                match self { $(Math::$variant => [$(stringify!($c),)? stringify!($rust)][0]),* }
            }

            fn operands(self) -> usize {
                match self { $(Math::$variant => $operands),* }
            }
        }
    };
}

math! {
    Sqrt = sqrt / 1, Cbrt = cbrt / 1, Pow = powf as pow / 2, Hypot = hypot / 2,
    MulAdd = mul_add as fma / 3, CopySign = copysign / 2, Exp = exp / 1, Exp2 = exp2 / 1,
    ExpM1 = exp_m1 as expm1 / 1, Ln = ln as log / 1, Ln1p = ln_1p as log1p / 1, Log2 = log2 / 1,
    Log10 = log10 / 1, Sin = sin / 1, Cos = cos / 1, Tan = tan / 1, Asin = asin / 1, Acos = acos / 1,
    Atan = atan / 1, Atan2 = atan2 / 2, Sinh = sinh / 1, Cosh = cosh / 1, Tanh = tanh / 1,
    Asinh = asinh / 1, Acosh = acosh / 1, Atanh = atanh / 1, Floor = floor / 1, Ceil = ceil / 1,
    Round = round / 1, Trunc = trunc / 1, RoundTiesEven = round_ties_even as rint / 1,
    Erf = erf / 1, Erfc = erfc / 1, NextAfter = next_after as nextafter / 2,
}

impl Op {
    /// The type of its value, if it takes such operands.
    pub fn result(self, operands: &[&Type]) -> Option<Type> {
        use Op::*;
        let first = *operands.first()?;
        let are = |count: usize| operands.len() == count && operands.iter().all(|&ty| ty == first);
        let is_number = first.is_integer() || first.is_float();
        let has_bits = first.is_integer() || *first == Type::Bool;
        let (fits, result) = match self {
            Add | Sub | Mul | Div | Rem | Min | Max => (are(2) && is_number, first.clone()),
            Neg | Abs => (are(1) && is_number, first.clone()),
            MulHigh | SaturatingAdd | SaturatingSub | RotateLeft => {
                (are(2) && first.is_integer(), first.clone())
            }
            CountOnes | LeadingZeros => (are(1) && first.is_integer(), first.clone()),
            Reinterpret(to) => {
                let to = Type::Number(to);
                (are(1) && is_number && to.bits() == first.bits(), to)
            }
            Not => (are(1) && has_bits, first.clone()),
            And | Or | Xor => (are(2) && has_bits, first.clone()),
            Shl | Shr => {
                (operands.len() == 2 && operands.iter().all(|ty| ty.is_integer()), first.clone())
            }
            Lt | Le | Gt | Ge | Eq | Ne => (are(2) && (is_number || has_bits), Type::Bool),
            Select => match operands {
                [Type::Bool, a @ (Type::Bool | Type::Number(_)), b] => (a == b, (*a).clone()),
                _ => return None,
            },
            Cast(to) => {
                let fits = match (first, Type::Number(to)) {
                    (Type::Number(from), _) if from.is_short_float() => to == Scalar::Float,
                    _ if to.is_short_float() => first.is_float(),
                    _ => is_number || has_bits,
                };
                (are(1) && fits, Type::Number(to))
            }
            Math(function) => (are(function.operands()) && first.is_float(), first.clone()),
            IsNan | IsInfinite | IsFinite => (are(1) && first.is_float(), Type::Bool),
        };
        fits.then_some(result)
    }
}

/// An operation on a number in memory, which gives the value from before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Load,
    Swap,
    /// It takes the expected value, and the new one.
    CompareAndSwap,
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl AtomicOp {
    /// Whether it works on such a number, with so many operands.
    pub fn suits(self, ty: &Type, operands: usize) -> bool {
        let (count, takes_floats) = match self {
            AtomicOp::Load => (0, true),
            AtomicOp::Swap | AtomicOp::Add => (1, true),
            AtomicOp::CompareAndSwap => (2, false),
            _ => (1, false),
        };
        operands == count && ty.bits() >= 32 && (ty.is_integer() || takes_floats && ty.is_float())
    }
}
