//! What the algorithms' kernels check, and the words for each failure of checks.cl.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use crate::internal::Scalar;

use crate::array::element::is_signed;
use crate::array::expr::Input;
use crate::exec::{Launcher, Note};

/// What becomes of an index or an offset that is out of range.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::array) enum OutOfRange {
    Fails,
    /// Each algorithm says how.
    Tolerated,
    /// The library made them itself. They are treated as if tolerated.
    Impossible,
}

/// The types of what a kernel checks.
#[derive(Clone, Copy, Default)]
pub(in crate::array) struct Checks {
    pub sums: Option<Scalar>,
    pub indices: Option<Scalar>,
    /// Whether the call has no `wrapping_` form to advise.
    pub never_wraps: bool,
}

impl Checks {
    /// The input for a kernel that makes these checks.
    #[inline]
    pub fn on<'b, 'a>(self, launcher: &Launcher, input: &'b Input<'a>) -> Cow<'b, Input<'a>> {
        if self.sums.is_none() && self.indices.is_none() {
            return Cow::Borrowed(input);
        }
        let word_bits = if launcher.capabilities().has_longs { 64 } else { 32 };
        Cow::Owned(input.clone().reporting(Arc::new(move |note| self.explain(note, word_bits))))
    }

    #[cold]
    fn explain(self, Note { check, values: [a, b, c] }: Note, word_bits: u32) -> String {
        let read = |bits: u128, width: u32, ty: Option<Scalar>| match ty.is_some_and(is_signed) {
            true => ((bits << (128 - width)) as i128 >> (128 - width)).to_string(),
            false => (bits << (128 - width) >> (128 - width)).to_string(),
        };
        let index = |word: u64| read(word.into(), word_bits, self.indices);
        let overflow =
            |what: String| overflow(what, self.sums.unwrap_or(Scalar::Uint), !self.never_wraps);
        match check {
            1 => {
                let low = a << (64 - word_bits) >> (64 - word_bits);
                let both = u128::from(b) << word_bits | u128::from(low);
                overflow(format!("the sum {}", read(both, 2 * word_bits, self.sums)))
            }
            2 => overflow(format!("the running sum at position {a}")),
            3 => overflow(format!("a sum at index {a}")),
            4 => format!("index {} at position {b} is out of range for {c} elements", index(a)),
            _ => format!("the offsets {}..{} are not a range of {c} elements", index(a), index(b)),
        }
    }
}

/// The words for a sum that doesn't fit in `ty`.
#[cold]
pub(in crate::array) fn overflow(what: impl Display, ty: Scalar, can_wrap: bool) -> String {
    let (letter, bits) = (if is_signed(ty) { 'i' } else { 'u' }, 8 * ty.size_bytes());
    let or_wrap = if can_wrap { ", or the call's `wrapping_` form" } else { "" };
    format!("{what} doesn't fit in `{letter}{bits}`; use a wider type{or_wrap}")
}
