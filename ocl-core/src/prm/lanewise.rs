//! What vectors do, written once for all of them.
//!
//! The vector types have some 2,600 trait impls, and the compiler checks each body in every clean
//! build. So a body there is one call of a method here, which is checked once.

use super::lane::{IntegerLane, Lane};
use std::hash::{Hash, Hasher};
use std::{cmp, fmt, ops};

/// Defines `a.op(b)` and `a.op_assign(b)` from what `op` does to one lane of `a`.
macro_rules! operators {
    ($($op:ident $assign:ident($other:ty) => $apply:ident($lane_op:expr);)*) => {$(
        #[inline]
        fn $assign(&mut self, other: $other) {
            self.$apply(other, $lane_op);
        }

        #[inline]
        fn $op(mut self, other: $other) -> Self {
            self.$assign(other);
            self
        }
    )*};
}

pub(super) trait Lanewise: Copy + Default + ops::DerefMut<Target = [Self::Lane]> {
    type Lane: Lane;

    /// Replaces each lane with `op` of it and the same lane of `other`.
    #[inline]
    fn pairwise(&mut self, other: Self, op: impl Fn(Self::Lane, Self::Lane) -> Self::Lane) {
        self.iter_mut().zip(&*other).for_each(|(a, &b)| *a = op(*a, b));
    }

    /// Replaces each lane with `op` of it and `value`.
    #[inline]
    fn each<T: Copy>(&mut self, value: T, op: impl Fn(Self::Lane, T) -> Self::Lane) {
        self.iter_mut().for_each(|lane| *lane = op(*lane, value));
    }

    operators! {
        add add_assign(Self) => pairwise(Lane::add);
        sub sub_assign(Self) => pairwise(Lane::sub);
        mul mul_assign(Self) => pairwise(Lane::mul);
        div div_assign(Self) => pairwise(Lane::div);
        rem rem_assign(Self) => pairwise(Lane::rem);
    }

    #[inline]
    fn neg(self) -> Self {
        let mut negated = Self::default();
        negated.pairwise(self, |_, lane| lane.neg());
        negated
    }

    #[inline]
    fn sum(terms: impl Iterator<Item = Self>) -> Self {
        terms.fold(Self::default(), Self::add)
    }

    #[inline]
    fn product(factors: impl Iterator<Item = Self>) -> Self {
        let mut one = Self::default();
        one.fill(Lane::ONE);
        factors.fold(one, Self::mul)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.equals(&Self::default())
    }

    #[inline]
    fn equals(&self, other: &Self) -> bool {
        **self == **other
    }

    #[inline]
    fn compare(&self, other: &Self) -> Option<cmp::Ordering> {
        (**self).partial_cmp(other)
    }

    fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(name)?;
        show(self, f, fmt::Debug::fmt)
    }

    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self, f, fmt::Display::fmt)
    }
}

pub(super) trait Bitwise: Lanewise<Lane: IntegerLane> {
    operators! {
        bitand bitand_assign(Self) => pairwise(ops::BitAnd::bitand);
        bitor bitor_assign(Self) => pairwise(ops::BitOr::bitor);
        bitxor bitxor_assign(Self) => pairwise(ops::BitXor::bitxor);
        shl shl_assign(Self) => pairwise(|lane, count| lane.shl(count.as_count()));
        shr shr_assign(Self) => pairwise(|lane, count| lane.shr(count.as_count()));
        shl_by shl_assign_by(usize) => each(IntegerLane::shl);
        shr_by shr_assign_by(usize) => each(IntegerLane::shr);
    }

    #[inline]
    fn not(mut self) -> Self {
        self.each((), |lane, ()| !lane);
        self
    }

    #[inline]
    fn hash(&self, state: &mut impl Hasher) {
        (**self).hash(state);
    }
}

/// Writes `(a, b, c)`, passing the formatter's options on to each element.
fn show<T>(
    lanes: &[T],
    f: &mut fmt::Formatter<'_>,
    one: fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    for (index, lane) in lanes.iter().enumerate() {
        f.write_str(if index == 0 { "(" } else { ", " })?;
        one(lane, f)?;
    }
    f.write_str(")")
}
