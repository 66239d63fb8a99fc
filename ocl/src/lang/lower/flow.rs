//! Branches, and blocks that can be left.

use std::mem;

use super::builder::Join;
use super::{Builder, Lowered, refused};
use crate::lang::describe::syntax::{Arm, Node};
use crate::lang::ir::*;

impl Builder<'_> {
    /// A block that takes a node's value to a join.
    fn way(&mut self, join: &mut Join, node: Option<&Node>) -> Lowered<Block> {
        self.block(|this| {
            let value = node.map_or(Ok(Expr::unit()), |node| this.value(node))?;
            this.arrive(join, value);
            Ok(())
        })
    }

    pub fn branch(&mut self, condition: &Node, yes: &Node, no: Option<&Node>) -> Lowered<Expr> {
        let (condition, mut join) = (self.value(condition)?, Join::default());
        let (yes, no) = (self.way(&mut join, Some(yes))?, self.way(&mut join, no)?);
        self.join(join, Statement::If(condition, yes, no))
    }

    /// `&&` for `Op::And`, and `||` for `Op::Or`.
    pub fn short_circuit(&mut self, op: Op, left: &Node, right: &Node) -> Lowered<Expr> {
        let (left, mut second) = (self.value(left)?, None);
        let mut rest = self.block(|this| this.value(right).map(|value| second = Some(value)))?;
        if let (Some(right), []) = (&second, &rest[..]) {
            // It has no effect and can't fail, so it may as well be computed.
            return Ok(left.with(op, right.clone()));
        }
        let result = self.declare("t", left, true);
        rest.extend(second.map(|right| Statement::Assign(result.into(), right)));
        let so_far = self.function.load(result);
        let is_open = if op == Op::And { so_far.clone() } else { so_far.clone().negated() };
        self.push(Statement::If(is_open, rest, Vec::new()));
        Ok(so_far)
    }

    /// Collects the statements of a body that `break` can leave.
    pub fn breakable(
        &mut self,
        label: Label,
        add: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<(Join, Block)> {
        self.targets.push((label, Join::default()));
        let body = self.block(add)?;
        Ok((self.targets.pop().map(|(_, join)| join).unwrap_or_default(), body))
    }

    pub fn break_with<T>(&mut self, label: Label, value: Expr) -> Lowered<T> {
        self.arrive_at(label, value)?;
        self.jump(Statement::Break(label))
    }

    fn arrive_at(&mut self, label: Label, value: Expr) -> Lowered<()> {
        let Some(at) = self.targets.iter().rposition(|(known, _)| *known == label) else {
            return refused("a `break` has nothing to leave");
        };
        let mut join = mem::take(&mut self.targets[at].1);
        self.arrive(&mut join, value);
        self.targets[at].1 = join;
        Ok(())
    }

    pub fn labelled(&mut self, label: Label, body: &Node) -> Lowered<Expr> {
        let (join, body) = self.breakable(label, |this| {
            this.value(body).and_then(|value| this.arrive_at(label, value))
        })?;
        self.join(join, Statement::Scope(label, body))
    }

    pub fn endless(&mut self, label: Label, body: &Node) -> Lowered<Expr> {
        let (join, body) = self.breakable(label, |this| this.value(body).map(drop))?;
        self.join(join, Statement::Loop(label, body))
    }

    pub fn arms(&mut self, subject: &Node, arms: &[Arm]) -> Lowered<Expr> {
        let (subject, label) = (self.place(subject)?, self.new_label());
        let (join, body) = self.breakable(label, |this| {
            for (at, Arm { pattern, guard, value }) in arms.iter().enumerate() {
                let take = |this: &mut Self| {
                    this.value(value).and_then(|value| this.break_with(label, value))
                };
                let matched = |this: &mut Self| {
                    this.bind(pattern, subject.clone(), None)?;
                    let Some(guard) = guard else { return take(this) };
                    let (guard, taken) = (this.value(guard)?, this.block(take)?);
                    this.push(Statement::If(guard, taken, Vec::new()));
                    Ok(())
                };
                // rustc has seen that the arms without a guard cover every value.
                let is_last = at + 1 == arms.len() && guard.is_none();
                match this.test(pattern, subject.clone())?.filter(|_| !is_last) {
                    None => matched(this)?,
                    Some(test) => {
                        let matched = this.block(matched)?;
                        this.push(Statement::If(test, matched, Vec::new()));
                    }
                }
            }
            Ok(())
        })?;
        self.join(join, Statement::Scope(label, body))
    }
}
