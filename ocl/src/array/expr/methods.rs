//! Comparisons, selection, casts and maths functions.

use super::Expr;
use super::graph::Operation::{Arithmetic, Function, Macro};
use crate::array::{Element, Float, Number};

macro_rules! methods {
    ($($(#[$doc:meta])* $method:ident($($other:ident),*) -> $result:ty = $operation:expr;)*) => {$(
        $(#[$doc])*
        pub fn $method(self $(, $other: impl Into<Expr<'a, T>>)*) -> Expr<'a, $result> {
            self.apply($operation, [$($other.into().graph),*])
        }
    )*};
}

impl<'a, T: Element> Expr<'a, T> {
    /// Converts as `as` does: integers wrap, floats saturate, NaN becomes 0 and `true` becomes 1.
    pub fn cast<R: Number>(self) -> Expr<'a, R> {
        let saturates = R::C_TYPE.is_integer() && !T::C_TYPE.is_integer();
        let cast: Expr<R> = self.apply(Macro(if saturates { "SATURATE" } else { "CAST" }), []);
        Expr::of(cast.stored().widened(R::C_TYPE))
    }
}

impl<'a> Expr<'a, bool> {
    /// `if_true` where this is true, and `if_false` elsewhere.
    pub fn select<T: Element>(
        self,
        if_true: impl Into<Expr<'a, T>>,
        if_false: impl Into<Expr<'a, T>>,
    ) -> Expr<'a, T> {
        self.apply(Macro("SELECT"), [if_true.into().graph, if_false.into().graph])
    }
}

impl<'a, T: Number> Expr<'a, T> {
    methods! {
        /// `self < other`.
        lt(other) -> bool = Macro("LT");
        /// `self <= other`.
        le(other) -> bool = Macro("LE");
        /// `self > other`.
        gt(other) -> bool = Macro("GT");
        /// `self >= other`.
        ge(other) -> bool = Macro("GE");
        /// `self == other`.
        eq(other) -> bool = Macro("EQ");
        /// `self != other`.
        ne(other) -> bool = Macro("NE");
        /// The lesser of the two. If one is NaN, the other.
        min(other) -> T = Arithmetic("MIN_OF");
        /// The greater of the two. If one is NaN, the other.
        max(other) -> T = Arithmetic("MAX_OF");
        /// The absolute value. The lowest signed integer wraps to itself.
        abs() -> T = Arithmetic("ABS");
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
        sqrt() -> T = Function("sqrt");
        /// The cube root.
        cbrt() -> T = Function("cbrt");
        /// `self` to the power of `exponent`.
        powf(exponent) -> T = Function("pow");
        /// The length of the vector (`self`, `other`).
        hypot(other) -> T = Function("hypot");
        /// `self * factor + term`, rounded once.
        mul_add(factor, term) -> T = Function("fma");
        /// `self` with the sign of `sign`.
        copysign(sign) -> T = Function("copysign");

        /// e to the power of `self`.
        exp() -> T = Function("exp");
        /// 2 to the power of `self`.
        exp2() -> T = Function("exp2");
        /// `exp() - 1`, accurate near 0.
        exp_m1() -> T = Function("expm1");
        /// The natural logarithm.
        ln() -> T = Function("log");
        /// The natural logarithm of `1 + self`, accurate near 0.
        ln_1p() -> T = Function("log1p");
        /// The logarithm to base 2.
        log2() -> T = Function("log2");
        /// The logarithm to base 10.
        log10() -> T = Function("log10");

        /// The sine of an angle in radians.
        sin() -> T = Function("sin");
        /// The cosine of an angle in radians.
        cos() -> T = Function("cos");
        /// The tangent of an angle in radians.
        tan() -> T = Function("tan");
        /// The inverse sine.
        asin() -> T = Function("asin");
        /// The inverse cosine.
        acos() -> T = Function("acos");
        /// The inverse tangent.
        atan() -> T = Function("atan");
        /// The angle of the point (`x`, `self`).
        atan2(x) -> T = Function("atan2");
        /// The hyperbolic sine.
        sinh() -> T = Function("sinh");
        /// The hyperbolic cosine.
        cosh() -> T = Function("cosh");
        /// The hyperbolic tangent.
        tanh() -> T = Function("tanh");
        /// The inverse hyperbolic sine.
        asinh() -> T = Function("asinh");
        /// The inverse hyperbolic cosine.
        acosh() -> T = Function("acosh");
        /// The inverse hyperbolic tangent.
        atanh() -> T = Function("atanh");

        /// Rounds down.
        floor() -> T = Function("floor");
        /// Rounds up.
        ceil() -> T = Function("ceil");
        /// Rounds to the nearest integer, and halves away from 0.
        round() -> T = Function("round");
        /// Rounds toward 0.
        trunc() -> T = Function("trunc");

        /// Whether it is NaN.
        is_nan() -> bool = Function("isnan");
        /// Whether it is an infinity.
        is_infinite() -> bool = Function("isinf");
        /// Whether it is neither NaN nor an infinity.
        is_finite() -> bool = Function("isfinite");
    }
}
