//! The structure of an expression, without its data.
//!
//! A formula has no length and no scalar's value, and its parts go by position. So expressions that
//! differ only in their data have equal formulas, and share a program.

use std::sync::Arc;

use super::graph::{Listed, Node, Step};
use super::scalars::{MAX_ARGUMENTS, bits};
use crate::error::{Result, ensure};
use crate::internal::Scalar;
use crate::lang::ir::{Op, Type};
use crate::lang::translation::Translation;

/// A remainder of floats takes a turn for each bit between the exponents.
const REMAINDER_TURNS: usize = 300;
/// Nothing tells how long a user's loops are, so they count as all that llvmpipe allows.
const USERS_TURNS: usize = 65_535;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Formula {
    /// Each follows its operands.
    pub terms: Vec<Term>,
    pub buffers: Vec<Slot>,
    pub places: Vec<Scalar>,
    pub scalars: Vec<Scalar>,
    /// Whether it uses the index, and 32 bits are too few for that.
    pub is_long: bool,
    /// A place in `terms`.
    pub value: usize,
    /// A second result of the same shape, such as the element that a compaction keeps.
    pub kept: Option<usize>,
    /// Whether `kept` is discarded where `value` is 0.
    pub is_filter: bool,
}

/// A buffer of a formula.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    /// That of its elements.
    pub ty: Type,
    pub is_table: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Term {
    /// A truth value is a `uint`, 0 or 1.
    pub ty: Type,
    pub kind: Kind,
    /// Places in [`Formula::terms`].
    operands: [u32; 3],
    count: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// A place in [`Formula::buffers`]. A table's term has no value.
    Buffer(u32),
    /// The element of a table at a place.
    Load,
    /// A place in [`Formula::places`].
    Place(u32),
    /// A place in [`Formula::scalars`].
    Scalar(u32),
    Index,
    Apply(Op),
    /// An integer division that fails for a divisor of 0, or a product that fails if it overflows.
    Checked(Op),
    /// A truth value that fails where it is false, with these words around the other operands.
    Require(&'static [&'static str]),
    /// Its last operand may be `More`.
    Call(&'static Translation),
    /// A struct or an array of the operands. The last may be `More`.
    Compose,
    /// Further operands. It has no value.
    More,
    Part(usize),
    /// Whether the operand is 0.
    IsZero,
}

fn may_divide_by_zero(division: &Node) -> bool {
    let is_safe =
        |divisor: &Arc<Node>| matches!(divisor.step, Step::Scalar(value) if bits(value) != 0);
    division.ty.is_integer() && !division.operands().last().is_some_and(is_safe)
}

impl Term {
    /// `slot` is the node's place among the buffers, the places or the scalars, if it is one of those.
    pub fn new(call: &str, Listed { node, operands }: &Listed, slot: usize) -> Result<Term> {
        let kind = match node.step {
            Step::Buffer(_) | Step::Table(_) => Kind::Buffer(slot as u32),
            Step::Load => Kind::Load,
            Step::Place(_) => Kind::Place(slot as u32),
            Step::Scalar(_) => Kind::Scalar(slot as u32),
            Step::Require(message) => Kind::Require(message),
            Step::Compose => Kind::Compose,
            Step::Part(at) => Kind::Part(at),
            Step::Index => Kind::Index,
            Step::Apply(op @ (Op::Div | Op::Rem)) if may_divide_by_zero(node) => Kind::Checked(op),
            Step::Apply(op) => Kind::Apply(op),
            Step::CheckedMul => Kind::Checked(Op::Mul),
            Step::Call(callee) => {
                let function = Translation::of(call, callee)?;
                ensure!(function.result().is_some(), call, "`{}` never returns", function.name);
                Kind::Call(function)
            }
            Step::More => Kind::More,
            Step::IsZero => Kind::IsZero,
        };
        let count = node.operands().count() as u8;
        Ok(Term { ty: node.ty.clone(), kind, operands: *operands, count })
    }

    pub fn can_fail(&self) -> bool {
        match self.kind {
            Kind::Call(function) => function.can_fail(),
            _ => matches!(self.kind, Kind::Checked(_) | Kind::Require(_)),
        }
    }

    /// The first operand.
    pub fn first(&self) -> usize {
        self.operands[0] as usize
    }

    pub fn operands(&self) -> impl Iterator<Item = usize> {
        self.operands[..self.count.into()].iter().map(|&operand| operand as usize)
    }
}

impl Formula {
    pub fn can_fail(&self) -> bool {
        self.terms.iter().any(Term::can_fail)
    }

    /// The user's functions that it calls.
    pub fn functions(&self) -> impl Iterator<Item = &'static Translation> {
        self.terms.iter().filter_map(|term| match term.kind {
            Kind::Call(function) => Some(function),
            _ => None,
        })
    }

    /// Whether one of those has a loop, which some drivers cut short.
    pub fn has_users_loops(&self) -> bool {
        self.functions().any(|function| function.needs.has_loops)
    }

    pub fn has_index(&self) -> bool {
        self.terms.iter().any(|term| term.kind == Kind::Index)
    }

    /// The buffers that are tables, or those that aren't, each with its place.
    pub fn slots(&self, are_tables: bool) -> impl Iterator<Item = (usize, &Type)> {
        let slots = self.buffers.iter().enumerate();
        slots.filter(move |(_, slot)| slot.is_table == are_tables).map(|(at, slot)| (at, &slot.ty))
    }

    /// The most memory that the variables for one element take, besides lone numbers.
    pub fn private_bytes(&self) -> usize {
        let room = |at: usize| match &self.terms[at].ty {
            Type::Number(_) => 0,
            ty => ty.size_bytes(),
        };
        // A struct has a variable, and is copied once for each use, and twice as the result.
        let uses = self.terms.iter().flat_map(Term::operands).chain([self.value; 2]);
        let own: usize = (0..self.terms.len()).chain(uses).map(room).sum();
        own + self.functions().map(|function| function.needs.private_bytes).sum::<usize>()
    }

    /// The most for [`Formula::private_bytes`]. An algorithm may give each of 256 items several copies of
    /// that, on one thread's stack. A struct is only ever stored, by small groups.
    pub fn max_private_bytes(&self) -> usize {
        if self.terms[self.value].ty.scalar().is_some() { 2 << 10 } else { 16 << 10 }
    }

    /// Whether the scalars are the fields of one struct in memory, rather than arguments.
    pub fn has_spilled(&self) -> bool {
        self.scalars.len() > MAX_ARGUMENTS
    }

    /// How many operators and methods it applies. A shared part counts once.
    pub fn operators(&self) -> usize {
        self.terms.iter().filter(|term| term.count > 0).count()
    }

    /// The most turns that a driver's loops may take to compute one element.
    pub fn loop_turns(&self) -> usize {
        let is_remainder =
            |term: &&Term| term.kind == Kind::Apply(Op::Rem) && !term.ty.is_integer();
        let users = if self.has_users_loops() { USERS_TURNS } else { 0 };
        users + REMAINDER_TURNS * self.terms.iter().filter(is_remainder).count()
    }
}
