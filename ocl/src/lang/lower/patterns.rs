//! Patterns: whether a value matches, and what that binds.

use super::places::Located;
use super::{Builder, Lowered, refused};
use crate::lang::describe::Fact;
use crate::lang::describe::syntax::{Comparand, Node, Pattern};
use crate::lang::ir::*;

/// The parts that a pattern names, each with its own pattern.
fn parts(pattern: &Pattern, whole: Located) -> Lowered<Vec<(&'static Pattern, Located)>> {
    let whole = whole.peeled();
    match *pattern {
        Pattern::Parts(first, last) => {
            let len = match &whole.ty {
                Type::Array(_, len) => *len,
                Type::Struct(of) => of.fields.len(),
                _ => return refused("only an array or a tuple has such parts"),
            };
            let all =
                first.iter().zip(0..).chain(last.iter().zip(len.saturating_sub(last.len())..));
            all.map(|(part, at)| Ok((part, whole.clone().nth(at)?))).collect()
        }
        Pattern::Fields(fields) => {
            fields.iter().map(|(name, part)| Ok((part, whole.clone().field(name)?))).collect()
        }
        _ => Ok(Vec::new()),
    }
}

impl Builder<'_> {
    pub fn bind_node(
        &mut self,
        pattern: &Pattern,
        value: &Node,
        otherwise: Option<&Node>,
    ) -> Lowered<()> {
        if let (Pattern::Bind(..), None) = (pattern, otherwise) {
            return self.value(value).and_then(|value| self.bind_value(pattern, value));
        }
        let subject = self.place(value)?;
        if let Some(otherwise) = otherwise {
            if let Some(test) = self.test(pattern, subject.clone())? {
                let otherwise = self.block(|this| this.value(otherwise).map(drop))?;
                self.push(Statement::If(test.negated(), otherwise, Vec::new()));
            }
        }
        self.bind(pattern, subject, None)
    }

    pub fn bind_value(&mut self, pattern: &Pattern, value: Expr) -> Lowered<()> {
        let (whole, inner) = match *pattern {
            Pattern::Any => return Ok(()),
            Pattern::Bind(local, is_mutable, inner) => {
                let var = self.declare(self.description.syntax.locals[local], value, is_mutable);
                self.locals[local] = Some(var);
                (var, inner)
            }
            _ => (self.hold(value), pattern),
        };
        self.bind(inner, self.variable(whole), None)
    }

    /// Once a pattern has gone through a reference, its names are references too. Then `through`
    /// says whether they are `&mut`.
    pub fn bind(
        &mut self,
        pattern: &Pattern,
        subject: Located,
        through: Option<bool>,
    ) -> Lowered<()> {
        match (pattern, through) {
            (Pattern::Bind(_, false, _), Some(is_unique)) => {
                self.bind_value(pattern, subject.borrow(is_unique))
            }
            (Pattern::Bind(..), _) => self.bind_value(pattern, subject.load()),
            (Pattern::Deref(inner), _) => self.bind(inner, subject.peeled(), None),
            _ => {
                let through = match &subject.ty {
                    Type::Pointer(pointer) => Some(pointer.access == Access::Write),
                    _ => through,
                };
                let parts = parts(pattern, subject)?;
                parts.into_iter().try_for_each(|(pattern, part)| self.bind(pattern, part, through))
            }
        }
    }

    /// Whether the subject matches, unless any would.
    pub fn test(&mut self, pattern: &Pattern, subject: Located) -> Lowered<Option<Expr>> {
        let (op, patterns) = match *pattern {
            Pattern::Bind(_, _, inner) | Pattern::Deref(inner) => return self.test(inner, subject),
            Pattern::Compare(op, ref operand) => {
                let subject = subject.peeled().load();
                let operand = match *operand {
                    Comparand::Literal(value) => Expr::number(&subject.ty, value),
                    Comparand::Constant(fact) => match self.fact(fact) {
                        Fact::Constant(value) => value.clone(),
                        _ => return refused("a constant is missing"),
                    },
                };
                return Ok(Some(subject.with(op, operand)));
            }
            Pattern::Both(a, b) => (Op::And, vec![(a, subject.clone()), (b, subject)]),
            Pattern::Either(all) => {
                (Op::Or, all.iter().map(|one| (one, subject.clone())).collect())
            }
            Pattern::Any | Pattern::Parts(..) | Pattern::Fields(_) => {
                (Op::And, parts(pattern, subject)?)
            }
        };
        let mut whole = None::<Expr>;
        for (pattern, subject) in patterns {
            whole = match (whole, self.test(pattern, subject)?) {
                (_, None) if op == Op::Or => return Ok(None),
                (Some(whole), Some(test)) => Some(self.shallow(whole.with(op, test))),
                (whole, test) => whole.or(test),
            };
        }
        Ok(whole)
    }
}
