//! Computing with graphs, whatever their types.

use super::graph::{Graph, Step};
use super::scalars::with_bits;
use crate::internal::Scalar;
use crate::lang::ir::{self, ExprKind, Op, Type};

impl Graph {
    /// A number, or a struct or an array of those.
    pub(super) fn constant(value: &ir::Expr) -> Graph {
        match (&value.kind, &value.ty) {
            (ExprKind::Bits(bits), Type::Number(ty)) => {
                Graph::leaf(value.ty.clone(), Step::Scalar(with_bits(*ty, *bits)), &[])
            }
            (ExprKind::Compose(parts), ty) => {
                let parts = Vec::from_iter(parts.iter().map(Graph::constant));
                Graph::node(ty.clone(), Step::Compose, &Vec::from_iter(&parts))
            }
            _ => unreachable!("an element is made of numbers"),
        }
    }

    /// A scalar of the float type `ty`.
    #[inline]
    pub fn real(ty: Scalar, value: f64) -> Graph {
        Graph::constant(&ir::Expr::real(&Type::Number(ty), value))
    }

    /// A scalar of any type. An integer wraps.
    #[inline]
    pub fn whole(ty: Scalar, value: i128) -> Graph {
        Graph::constant(&ir::Expr::number(&Type::Number(ty), value))
    }

    /// The operation, of this and the others.
    pub fn apply(&self, op: Op, others: &[&Graph]) -> Graph {
        use Op::*;
        // No other struct has operations.
        #[cfg(feature = "num-complex")]
        if self.ty().scalar().is_none() {
            return super::complex_math::operate(op, self, others);
        }
        let ty = match op {
            Lt | Le | Gt | Ge | Eq | Ne | IsNan | IsInfinite | IsFinite => Type::U32,
            Cast(to) | Reinterpret(to) => Type::Number(to),
            Select => others[0].ty().clone(),
            _ => self.ty().clone(),
        };
        let mut operands = [self; 3];
        operands[1..=others.len()].copy_from_slice(others);
        Graph::node(ty, Step::Apply(op), &operands[..=others.len()])
    }

    /// `self op other`.
    pub fn with(&self, op: Op, other: &Graph) -> Graph {
        self.apply(op, &[other])
    }

    /// `self op number`.
    pub fn with_number(&self, op: Op, number: i128) -> Graph {
        self.with(op, &Graph::whole(self.scalar(), number))
    }

    /// Chooses by this truth value.
    pub fn select(&self, if_true: &Graph, if_false: &Graph) -> Graph {
        self.apply(Op::Select, &[if_true, if_false])
    }

    /// The same value, but it fails where `holds` is false. A number of `shown`, of which there are at
    /// most two, follows each piece of the message.
    pub fn requiring(
        &self,
        holds: &Graph,
        message: &'static [&'static str],
        shown: &[&Graph],
    ) -> Graph {
        let operands = [&[holds], shown].concat();
        Graph::node(Type::U32, Step::Require(message), &operands).select(self, self)
    }

    /// A stored value as the type that it is computed with.
    #[inline]
    pub fn widened(self, ty: Scalar) -> Graph {
        match self.scalar() {
            stored if stored == ty => self,
            stored if stored.is_short_float() => self.cast(ty),
            _ => self.equals_zero().equals_zero(),
        }
    }

    /// The value as the type that it is stored as.
    #[inline]
    pub fn narrowed(self, ty: Scalar) -> Graph {
        match (&self.root.step, &self.root.operands) {
            // What is only moved keeps its bits.
            (Step::Apply(Op::Cast(_)), [Some(half), ..])
                if ty.is_short_float() && half.ty == Type::Number(ty) =>
            {
                Graph { root: half.clone(), shape: self.shape }
            }
            _ => self.cast(ty),
        }
    }

    /// The value `as` another type.
    #[inline]
    pub fn cast(self, ty: Scalar) -> Graph {
        if self.scalar() == ty { self } else { self.apply(Op::Cast(ty), &[]) }
    }

    /// Whether the value is 0.
    #[inline]
    pub(super) fn equals_zero(&self) -> Graph {
        Graph::node(Type::U32, Step::IsZero, &[self])
    }

    /// A product of integers, which fails if it overflows.
    #[inline]
    pub fn checked_mul(&self, other: &Graph) -> Graph {
        Graph::node(self.ty().clone(), Step::CheckedMul, &[self, other])
    }

    /// The value divided by a number of terms.
    #[inline]
    pub fn averaged(self, terms: usize) -> Graph {
        self.with(Op::Div, &Graph::real(self.scalar(), terms as f64))
    }
}
