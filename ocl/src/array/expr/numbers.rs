//! Casts, choices, comparisons, and the functions that all numbers have.

use super::{Expr, IntoExpr, expr, operations};
use crate::array::{Arithmetic, Element, Number, Numeric, Storable};
use crate::lang::ir::{Math, Op};

impl<T: Element> Expr<T> {
    /// Converts as `as` does: integers wrap, floats saturate, NaN becomes 0 and `true` becomes 1.
    /// See [an example](Expr).
    pub fn cast<R: Number>(&self) -> Expr<R> {
        // A float goes straight to a short one, so that it is rounded once.
        let graph = self.graph.clone();
        let graph = if T::C_TYPE.is_integer() { graph.cast(R::C_TYPE) } else { graph };
        let graph = match R::STORED_C_TYPE {
            ty if ty.is_short_float() => graph.narrowed(ty),
            ty => graph.cast(ty),
        };
        Expr::of(graph.widened(R::C_TYPE))
    }
}

impl<T: Arithmetic> Expr<T> {
    /// `self * self`. See [an example](Expr::clamp).
    pub fn square(&self) -> Expr<T> {
        self * self
    }
}

impl<T: Numeric> Expr<T> {
    operations! {
        like clamp:
        /// `self == other`.
        eq(other) -> bool = Op::Eq;
        /// `self != other`.
        ne(other) -> bool = Op::Ne;
    }
}

impl Expr<bool> {
    /// `if_true` where this is true, and `if_false` elsewhere. What it discards doesn't fail.
    /// See [an example](Expr).
    pub fn select<T: Storable>(
        &self,
        if_true: impl IntoExpr<T>,
        if_false: impl IntoExpr<T>,
    ) -> Expr<T> {
        Expr::of(self.graph.select(&if_true.into_expr().graph, &if_false.into_expr().graph))
    }
}

impl<T: Number> Expr<T> {
    operations! {
        like clamp:
        /// `self < other`.
        lt(other) -> bool = Op::Lt;
        /// `self <= other`.
        le(other) -> bool = Op::Le;
        /// `self > other`.
        gt(other) -> bool = Op::Gt;
        /// `self >= other`.
        ge(other) -> bool = Op::Ge;
        /// The lesser of the two. If one is NaN, the other, as in Rust.
        min(other) -> T = Op::Min;
        /// The greater of the two. If one is NaN, the other, as in Rust.
        max(other) -> T = Op::Max;
        /// The absolute value. The lowest signed integer wraps to itself.
        abs() -> T = Op::Abs;
    }

    /// The lesser of the two. If one is NaN, that, as in NumPy. See [an example](Expr::clamp).
    pub fn minimum(&self, other: impl IntoExpr<T>) -> Expr<T> {
        let other = other.into_expr();
        (self.lt(&other) | self.ne(self)).select(self, other)
    }

    /// The greater of the two. If one is NaN, that, as in NumPy. See [an example](Expr::clamp).
    pub fn maximum(&self, other: impl IntoExpr<T>) -> Expr<T> {
        let other = other.into_expr();
        (self.gt(&other) | self.ne(self)).select(self, other)
    }

    /// `low` where this is less, else `high` where this is greater, else this, NaN included.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[-7, 2, 9], [3])?;
    /// assert_eq!((x.gt(0) & x.ne(9)).to_vec()?, [false, true, false]);
    /// assert_eq!(x.div_floor(2).clamp(-3, 3).to_vec()?, [-3, 1, 3]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn clamp(&self, low: impl IntoExpr<T>, high: impl IntoExpr<T>) -> Expr<T> {
        let (low, high) = (low.into_expr(), high.into_expr());
        let capped: Expr<T> = self.gt(&high).select(high, self);
        self.lt(&low).select(low, capped)
    }

    /// -1, 0 or 1, or NaN for NaN. Rust's `signum` of floats differs in never giving 0.
    /// See [an example](Expr::clamp).
    pub fn sign(&self) -> Expr<T> {
        let sign = self.gt(T::zero()).cast::<T>() - self.lt(T::zero()).cast::<T>();
        self.eq(self).select(sign, self)
    }

    /// The quotient, rounded down, which is Python's `//`. Rust's `/` rounds integers toward 0.
    /// See [an example](Expr::clamp).
    pub fn div_floor(&self, divisor: impl IntoExpr<T>) -> Expr<T> {
        let divisor = divisor.into_expr();
        let (rest, is_short) = self.rest(&divisor);
        if T::C_TYPE.is_integer() {
            return self / divisor - is_short.cast::<T>();
        }
        // The quotient itself may be rounded up to a whole number, and so can't simply be rounded down.
        let whole = ((self - rest) / &divisor - is_short.cast::<T>()).math(Math::Round, []);
        let plain = self / &divisor;
        divisor.eq(T::zero()).select(&plain, whole.math(Math::CopySign, [plain.clone()]))
    }

    /// What [`div_floor`](Self::div_floor) leaves, which is Python's `%`. It has the sign of the divisor, and
    /// Rust's `%` that of the dividend. See [an example](Expr::clamp).
    pub fn rem_floor(&self, divisor: impl IntoExpr<T>) -> Expr<T> {
        let divisor = divisor.into_expr();
        let (rest, is_short) = self.rest(&divisor);
        let rest = is_short.select(&rest + &divisor, &rest);
        if T::C_TYPE.is_integer() { rest } else { rest.math(Math::CopySign, [divisor]) }
    }

    /// Rust's remainder, and whether its sign is the opposite of the divisor's.
    fn rest(&self, divisor: &Expr<T>) -> (Expr<T>, Expr<bool>) {
        let (rest, zero) = (self % divisor, expr(T::zero()));
        let is_short = rest.lt(&zero) & divisor.gt(&zero) | rest.gt(&zero) & divisor.lt(&zero);
        (rest, is_short)
    }

    /// `T` is a float.
    fn math<const N: usize>(&self, function: Math, others: [Expr<T>; N]) -> Expr<T> {
        self.apply(Op::Math(function), others)
    }
}
