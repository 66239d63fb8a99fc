//! Comparisons, selection, casts and maths functions.

use super::Expr;
use crate::array::{Element, Float, Number};
use crate::internal::Scalar;
use crate::lang::ir::{Math, Op};

macro_rules! methods {
    ($($(#[$doc:meta])* $method:ident($($other:ident),*) -> $result:ty = $op:expr;)*) => {$(
        $(#[$doc])*
        pub fn $method(self $(, $other: impl Into<Expr<'a, T>>)*) -> Expr<'a, $result> {
            self.apply($op, [$($other.into().graph),*])
        }
    )*};
}

impl<'a, T: Element> Expr<'a, T> {
    /// Converts as `as` does: integers wrap, floats saturate, NaN becomes 0 and `true` becomes 1.
    pub fn cast<R: Number>(self) -> Expr<'a, R> {
        // A float goes straight to an `f16`, so that it is rounded once.
        let graph = if T::C_TYPE.is_integer() { self.graph.cast(R::C_TYPE) } else { self.graph };
        let graph = match R::STORED_C_TYPE {
            Scalar::Half => graph.narrowed(Scalar::Half),
            ty => graph.cast(ty),
        };
        Expr::of(graph.widened(R::C_TYPE))
    }
}

impl<'a> Expr<'a, bool> {
    /// `if_true` where this is true, and `if_false` elsewhere. What it discards doesn't fail.
    pub fn select<T: Element>(
        self,
        if_true: impl Into<Expr<'a, T>>,
        if_false: impl Into<Expr<'a, T>>,
    ) -> Expr<'a, T> {
        self.apply(Op::Select, [if_true.into().graph, if_false.into().graph])
    }
}

impl<'a, T: Number> Expr<'a, T> {
    methods! {
        /// `self < other`.
        lt(other) -> bool = Op::Lt;
        /// `self <= other`.
        le(other) -> bool = Op::Le;
        /// `self > other`.
        gt(other) -> bool = Op::Gt;
        /// `self >= other`.
        ge(other) -> bool = Op::Ge;
        /// `self == other`.
        eq(other) -> bool = Op::Eq;
        /// `self != other`.
        ne(other) -> bool = Op::Ne;
        /// The lesser of the two. If one is NaN, the other.
        min(other) -> T = Op::Min;
        /// The greater of the two. If one is NaN, the other.
        max(other) -> T = Op::Max;
        /// The absolute value. The lowest signed integer wraps to itself.
        abs() -> T = Op::Abs;
    }

    /// `low` where this is less, else `high` where this is greater, else this, NaN included.
    pub fn clamp(self, low: impl Into<Expr<'a, T>>, high: impl Into<Expr<'a, T>>) -> Expr<'a, T> {
        let (low, high) = (low.into(), high.into());
        let capped: Expr<T> = self.clone().gt(&high).select(high, &self);
        self.lt(&low).select(low, capped)
    }
}

/// These are as accurate as the device's built-in functions, which OpenCL allows to be off by a few
/// units in the last place.
impl<'a, T: Float> Expr<'a, T> {
    methods! {
        /// The square root.
        sqrt() -> T = Op::Math(Math::Sqrt);
        /// The cube root.
        cbrt() -> T = Op::Math(Math::Cbrt);
        /// `self` to the power of `exponent`.
        powf(exponent) -> T = Op::Math(Math::Pow);
        /// The length of the vector (`self`, `other`).
        hypot(other) -> T = Op::Math(Math::Hypot);
        /// `self * factor + term`, rounded once.
        mul_add(factor, term) -> T = Op::Math(Math::MulAdd);
        /// `self` with the sign of `sign`.
        copysign(sign) -> T = Op::Math(Math::CopySign);

        /// e to the power of `self`.
        exp() -> T = Op::Math(Math::Exp);
        /// 2 to the power of `self`.
        exp2() -> T = Op::Math(Math::Exp2);
        /// `exp() - 1`, accurate near 0.
        exp_m1() -> T = Op::Math(Math::ExpM1);
        /// The natural logarithm.
        ln() -> T = Op::Math(Math::Ln);
        /// The natural logarithm of `1 + self`, accurate near 0.
        ln_1p() -> T = Op::Math(Math::Ln1p);
        /// The logarithm to base 2.
        log2() -> T = Op::Math(Math::Log2);
        /// The logarithm to base 10.
        log10() -> T = Op::Math(Math::Log10);

        /// The sine of an angle in radians.
        sin() -> T = Op::Math(Math::Sin);
        /// The cosine of an angle in radians.
        cos() -> T = Op::Math(Math::Cos);
        /// The tangent of an angle in radians.
        tan() -> T = Op::Math(Math::Tan);
        /// The inverse sine.
        asin() -> T = Op::Math(Math::Asin);
        /// The inverse cosine.
        acos() -> T = Op::Math(Math::Acos);
        /// The inverse tangent.
        atan() -> T = Op::Math(Math::Atan);
        /// The angle of the point (`x`, `self`).
        atan2(x) -> T = Op::Math(Math::Atan2);
        /// The hyperbolic sine.
        sinh() -> T = Op::Math(Math::Sinh);
        /// The hyperbolic cosine.
        cosh() -> T = Op::Math(Math::Cosh);
        /// The hyperbolic tangent.
        tanh() -> T = Op::Math(Math::Tanh);
        /// The inverse hyperbolic sine.
        asinh() -> T = Op::Math(Math::Asinh);
        /// The inverse hyperbolic cosine.
        acosh() -> T = Op::Math(Math::Acosh);
        /// The inverse hyperbolic tangent.
        atanh() -> T = Op::Math(Math::Atanh);

        /// Rounds down.
        floor() -> T = Op::Math(Math::Floor);
        /// Rounds up.
        ceil() -> T = Op::Math(Math::Ceil);
        /// Rounds to the nearest integer, and halves away from 0.
        round() -> T = Op::Math(Math::Round);
        /// Rounds toward 0.
        trunc() -> T = Op::Math(Math::Trunc);

        /// Whether it is NaN.
        is_nan() -> bool = Op::IsNan;
        /// Whether it is an infinity.
        is_infinite() -> bool = Op::IsInfinite;
        /// Whether it is neither NaN nor an infinity.
        is_finite() -> bool = Op::IsFinite;
    }
}
