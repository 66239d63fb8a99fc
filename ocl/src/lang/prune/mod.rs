//! Removes the checks that can't fail from a function that is valid.
//!
//! It follows the statements once, and gives each value a number. [`Known`] has what holds of those
//! values on every way to the statement at hand. Whatever isn't understood is an unknown value, and a
//! check of that stays.

mod known;

use known::{Known, Value};

use super::ir::*;

pub(super) fn prune(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    let mut is_lent = vec![false; function.variables.len()];
    walk(&body, &mut |statement| {
        statement.each_value(&mut |value| {
            if let (ExprKind::Address(Place { root: Root::Var(var), .. }), Type::Pointer(to)) =
                (&value.kind, &value.ty)
            {
                is_lent[var.0] |= to.access != Access::Read;
            }
        })
    });
    let values = vec![None; function.variables.len()];
    let mut pruner = Pruner { function, known: Known::default(), values, is_lent };
    for &index in &function.indices {
        let (whole, ty) = (pruner.variable(index), &function.variables[index.0].ty);
        let parts = match ty {
            Type::Array(element, len) => {
                Vec::from_iter((0..*len).map(|at| pruner.known.part(whole, at, element)))
            }
            _ => vec![whole],
        };
        parts.into_iter().for_each(|part| pruner.known.is_small(part));
    }
    pruner.block(&mut body);
    function.body = body;
}

struct Pruner<'f> {
    function: &'f Function,
    known: Known,
    /// What each variable holds now, unless nothing is known of that.
    values: Vec<Option<Value>>,
    /// Whether a reference may change the variable.
    is_lent: Vec<bool>,
}

/// Whether the statement after the block is never reached from it.
fn leaves(block: &[Statement]) -> bool {
    use Statement::{Break, Continue, Fail, Return};
    matches!(block.last(), Some(Break(_) | Continue(_) | Return(_) | Fail(..)))
}

impl Pruner<'_> {
    fn block(&mut self, block: &mut Block) {
        block.retain_mut(|statement| self.is_needed(statement));
    }

    /// A block that may be left anywhere, or not run at all. So nothing is learnt from it.
    fn inner(&mut self, block: &mut Block, condition: Option<(Value, bool)>) {
        let mark = self.known.mark();
        if let Some((condition, truth)) = condition {
            self.known.assume(condition, truth);
        }
        self.block(block);
        self.known.return_to(mark);
        self.forget_assigned(block);
    }

    /// Writing through a reference or a view leaves the variable itself as it is.
    fn assign(&mut self, var: Var, value: Option<Value>) {
        if self.function.variables[var.0].is_mutable {
            self.values[var.0] = value;
        }
    }

    fn forget_assigned(&mut self, block: &[Statement]) {
        walk(block, &mut |statement| {
            if let Statement::Assign(Place { root: Root::Var(var), .. }, _) = statement {
                self.assign(*var, None);
            }
        });
    }

    fn is_needed(&mut self, statement: &mut Statement) -> bool {
        match statement {
            Statement::Let(var, value) => self.values[var.0] = Some(self.value(value)),
            Statement::Assign(Place { root: Root::Var(var), steps }, value) => {
                let value = steps.is_empty().then(|| self.value(value));
                self.assign(*var, value);
            }
            Statement::If(condition, yes, no) => {
                let condition = self.value(condition);
                let is_check = matches!((&yes[..], &no[..]), ([Statement::Fail(..)], []));
                if is_check && self.known.proves(condition, false) {
                    return false;
                }
                for (block, truth) in [(&mut *yes, true), (&mut *no, false)] {
                    self.inner(block, Some((condition, truth)));
                }
                for (block, truth) in [(yes, true), (no, false)] {
                    if leaves(block) {
                        self.known.assume(condition, !truth);
                    }
                }
            }
            Statement::Loop(_, body) => {
                // An earlier turn may have changed them.
                self.forget_assigned(body);
                self.inner(body, None);
            }
            Statement::Scope(_, body) | Statement::Phase(body) => self.inner(body, None),
            Statement::Bound(index, limit, _) => {
                let (index, limit) = (self.variable(*index), self.value(&limit.to_expr()));
                let is_inside = self.known.apply(Op::Lt, &[index, limit], &Type::Bool);
                let is_needed = !self.known.proves(is_inside, true);
                self.known.assume(is_inside, true);
                return is_needed;
            }
            _ => {}
        }
        true
    }

    fn variable(&mut self, var: Var) -> Value {
        let Variable { ty, is_mutable, .. } = &self.function.variables[var.0];
        if *is_mutable && self.is_lent[var.0] {
            return self.known.unknown(ty);
        }
        *self.values[var.0].get_or_insert_with(|| self.known.unknown(ty))
    }

    fn value(&mut self, value @ Expr { ty, kind }: &Expr) -> Value {
        let mut all = |parts: &[Expr]| Vec::from_iter(parts.iter().map(|part| self.value(part)));
        match kind {
            ExprKind::Bits(_) if ty.is_integer() || *ty == Type::Bool => self
                .known
                .constant(value.as_integer().unwrap_or((*kind != ExprKind::Bits(0)).into())),
            ExprKind::Compose(parts) => {
                let parts = all(parts);
                self.known.compose(parts, ty)
            }
            ExprKind::Apply(op, operands) => {
                let is_exact = |operand: &Expr| operand.ty.is_integer() || operand.ty == Type::Bool;
                if !operands.iter().chain([value]).all(is_exact) {
                    return self.known.unknown(ty);
                }
                let operands = all(operands);
                self.known.apply(*op, &operands, ty)
            }
            ExprKind::Extent(view, axis) => {
                let view = self.variable(*view);
                let len = self.known.part(view, *axis, ty);
                self.known.is_small(len);
                len
            }
            ExprKind::Load(place) => self.load(place).unwrap_or_else(|| self.known.unknown(ty)),
            _ => self.known.unknown(ty),
        }
    }

    /// A variable, or a fixed part of one.
    fn load(&mut self, Place { root, steps }: &Place) -> Option<Value> {
        let Root::Var(var) = *root else { return None };
        let (mut value, mut ty) = (self.variable(var), &self.function.variables[var.0].ty);
        for step in steps {
            let at;
            (at, ty) = match (step, ty) {
                (Step::Field(at), Type::Struct(of)) => (*at, &of.fields[*at].1),
                (Step::Item(Index::Fixed(at)), Type::Array(element, _)) => (*at, &**element),
                _ => return None,
            };
            value = self.known.part(value, at, ty);
        }
        Some(value)
    }
}
