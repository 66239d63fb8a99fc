//! Maths functions of floats.

use super::{Expr, IntoExpr, expr, operations};
use crate::array::{Float, Inexact, Real};
use crate::lang::ir::{Math, Op};

/// These are as accurate as the device's built-in functions, which OpenCL allows to be off by a few
/// units in the last place. For complex numbers, they have the branches of NumPy's, and where an operand is
/// infinite or NaN, or a part of the result overflows, both parts may be NaN.
impl<T: Inexact> Expr<T> {
    operations! {
        like powi:
        /// The square root.
        sqrt() -> T = Op::Math(Math::Sqrt);
        /// e to the power of `self`.
        exp() -> T = Op::Math(Math::Exp);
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
        /// Rounds to the nearest integer, and halves to an even one, as NumPy's `round` does.
        round_ties_even() -> T = Op::Math(Math::RoundTiesEven);
        /// Whether it is NaN.
        is_nan() -> bool = Op::IsNan;
        /// Whether it is an infinity.
        is_infinite() -> bool = Op::IsInfinite;
        /// Whether it is neither NaN nor an infinity.
        is_finite() -> bool = Op::IsFinite;
    }
}

impl<T: Float> Expr<T> {
    operations! {
        like powi:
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

        /// 2 to the power of `self`.
        exp2() -> T = Op::Math(Math::Exp2);

        /// The angle of the point (`x`, `self`).
        atan2(x) -> T = Op::Math(Math::Atan2);
        /// The error function.
        erf() -> T = Op::Math(Math::Erf);
        /// `1 - erf()`, accurate for great values.
        erfc() -> T = Op::Math(Math::Erfc);

        /// Rounds down.
        floor() -> T = Op::Math(Math::Floor);
        /// Rounds up.
        ceil() -> T = Op::Math(Math::Ceil);
        /// Rounds to the nearest integer, and halves away from 0.
        round() -> T = Op::Math(Math::Round);
        /// Rounds toward 0.
        trunc() -> T = Op::Math(Math::Trunc);
    }

    /// `1 / self`. See [an example](Expr::powi).
    pub fn recip(&self) -> Expr<T> {
        expr(T::one()) / self
    }

    /// `self` to a whole power, by multiplying. Each exponent has its own kernel.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[0.0f32, 4.0], [2])?;
    /// assert_eq!((x.sqrt() + x.powi(2)).to_vec()?, [0.0, 18.0]);
    /// assert_eq!(x.copysign(-1.0).is_sign_negative().to_vec()?, [true, true]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn powi(&self, exponent: i32) -> Expr<T> {
        let Some(first) = exponent.unsigned_abs().checked_ilog2() else {
            return self.is_nan().select(T::one(), T::one());
        };
        let power = (0..first).rev().fold(self.clone(), |power, bit| {
            if exponent.unsigned_abs() >> bit & 1 == 1 {
                power.square() * self
            } else {
                power.square()
            }
        });
        if exponent < 0 { power.recip() } else { power }
    }

    /// `(self.exp() + other.exp()).ln()`, without overflow. See [an example](Expr::powi).
    pub fn ln_add_exp(&self, other: impl IntoExpr<T>) -> Expr<T> {
        let other = other.into_expr();
        // Equal infinities have no difference.
        let gap = self.eq(&other).select(T::zero(), self - &other);
        self.max(other) + (-gap.abs()).exp().ln_1p()
    }

    /// Whether the sign bit is set, as it is in -0.0. See [an example](Expr::powi).
    pub fn is_sign_negative(&self) -> Expr<bool> {
        expr(T::one()).copysign(self).lt(T::zero())
    }
}

impl<T: Real> Expr<T> {
    operations! {
        like powi:
        /// The neighbouring float in the direction of `toward`.
        next_after(toward) -> T = Op::Math(Math::NextAfter);
    }
}
