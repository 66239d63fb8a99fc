//! The structure of an expression, without its data.
//!
//! A formula has no length and no scalar's value, and its parts go by position. So expressions that
//! differ only in their data have equal formulas, and share a program.

use super::graph::{Node, Step};
use super::scalars::{MAX_ARGUMENTS, bits};
use crate::error::{Result, ensure};
use crate::internal::Scalar;
use crate::lang::ir::Op;
use crate::lang::translation::Translation;

/// A remainder of floats takes a turn for each bit between the exponents.
const REMAINDER_TURNS: usize = 300;
/// Nothing tells how long a user's loops are, so they count as all that llvmpipe allows.
const USERS_TURNS: usize = 65_535;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Formula {
    /// Each follows its operands.
    pub terms: Vec<Term>,
    /// The type that each buffer holds.
    pub buffers: Vec<Scalar>,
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

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Term {
    /// A truth value is a `uint`, 0 or 1.
    pub ty: Scalar,
    pub kind: Kind,
    /// Places in [`Formula::terms`].
    operands: [u32; 3],
    count: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// A place in [`Formula::buffers`].
    Buffer(u32),
    /// A place in [`Formula::scalars`].
    Scalar(u32),
    Index,
    Apply(Op),
    /// An integer division that fails for a divisor of 0, or a product that fails if it overflows.
    Checked(Op),
    /// Its last operand may be `More`.
    Call(&'static Translation),
    /// Further arguments of a call. It has no value.
    More,
    /// Whether the operand is 0.
    IsZero,
}

/// Where a node is among nodes that are in order.
pub(super) fn position(nodes: &[&Node], node: &Node) -> usize {
    nodes.partition_point(|earlier| earlier.id < node.id)
}

fn may_divide_by_zero(division: &Node) -> bool {
    let is_safe = |divisor: &Node| matches!(divisor.step, Step::Scalar(value) if bits(value) != 0);
    division.ty.is_integer() && !division.operands().last().is_some_and(is_safe)
}

impl Term {
    /// `slot` is asked only if the node is a buffer or a scalar.
    pub fn new(
        call: &str,
        nodes: &[&Node],
        node: &Node,
        slot: impl FnOnce() -> usize,
    ) -> Result<Term> {
        let kind = match node.step {
            Step::Buffer { .. } => Kind::Buffer(slot() as u32),
            Step::Scalar(_) => Kind::Scalar(slot() as u32),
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
        let mut term = Term { ty: node.ty, kind, operands: [0; 3], count: 0 };
        for operand in node.operands() {
            term.operands[usize::from(term.count)] = position(nodes, operand) as u32;
            term.count += 1;
        }
        Ok(term)
    }

    pub fn can_fail(&self) -> bool {
        match self.kind {
            Kind::Call(function) => function.can_fail(),
            _ => matches!(self.kind, Kind::Checked(_)),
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

    /// Whether the scalars are the fields of one struct in memory, rather than arguments.
    pub fn has_table(&self) -> bool {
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
