//! Every kind of node, and the operators.

use super::{Builder, Lowered, refused};
use crate::internal::Scalar;
use crate::lang::describe::Fact;
use crate::lang::describe::syntax::{Line, Node};
use crate::lang::ir::*;

/// A longer array of equal elements is filled by a loop.
const MAX_REPEATED: usize = 16;

/// The value of arithmetic on constant `f64`s.
fn constant_double(value: &Expr) -> Option<f64> {
    let is_double = value.ty == Type::Number(Scalar::Double);
    let ExprKind::Apply(op, operands) = &value.kind else {
        return value.as_float().filter(|_| is_double);
    };
    let operands = operands.iter().map(constant_double).collect::<Option<Vec<_>>>()?;
    match (op, &operands[..]) {
        (Op::Neg, [a]) => Some(-a),
        (Op::Add, [a, b]) => Some(a + b),
        (Op::Sub, [a, b]) => Some(a - b),
        (Op::Mul, [a, b]) => Some(a * b),
        (Op::Div, [a, b]) => Some(a / b),
        _ => None,
    }
}

/// `value as ty`. A constant `f64` is converted here, since the device may have no such type.
pub fn converted(value: Expr, ty: &Type) -> Expr {
    match constant_double(&value) {
        Some(constant) if ty.is_float() => Expr::real(ty, constant),
        Some(constant) => {
            let [least, greatest] = ty.range();
            Expr::number(ty, (constant as i128).clamp(least, greatest))
        }
        None => value.cast(ty),
    }
}

impl Builder<'_> {
    pub fn values<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Lowered<Vec<Expr>> {
        self.in_order(nodes, |this, _, node| this.value(node))
    }

    /// Numbers, for which Rust's operators also take references.
    pub fn numbers(&mut self, nodes: &[Node]) -> Lowered<Vec<Expr>> {
        self.in_order(nodes, |this, _, node| this.number(node))
    }

    pub fn number(&mut self, node: &Node) -> Lowered<Expr> {
        let value = self.value(node)?;
        if value.ty.is_data() {
            return Ok(value);
        }
        let pointer = self.hold(value);
        Ok(self.variable(pointer).peeled().load())
    }

    pub fn value(&mut self, node: &Node) -> Lowered<Expr> {
        let unit = |()| Expr::unit();
        let value = match node {
            Node::Constant(fact) => match self.fact(*fact) {
                Fact::Constant(value) => Ok(value.clone()),
                _ => refused("a constant is missing"),
            },
            Node::Zero(ty) => self.type_fact(*ty).map(Expr::zero),
            Node::Local(_) | Node::Field(..) | Node::Index(..) | Node::Deref(_) => {
                Ok(self.place(node)?.load())
            }
            Node::Borrow(false, target) => Ok(self.readable(target)?.borrow(false)),
            Node::Borrow(true, target) => Ok(self.place(target)?.borrow(true)),
            Node::Arithmetic(op, fact, operands, line) => match self.fact(*fact) {
                Fact::Function(callee) => self.call(*callee, *operands),
                _ => self.numbers(operands).map(|operands| self.operate(*op, operands, *line)),
            },
            Node::Operator(op, operands, line) => {
                self.numbers(operands).map(|operands| self.operate(*op, operands, *line))
            }
            Node::And(left, right) => self.short_circuit(Op::And, left, right),
            Node::Or(left, right) => self.short_circuit(Op::Or, left, right),
            Node::Cast(value, ty) => Ok(converted(self.value(value)?, &self.type_fact(*ty)?)),

            Node::Tuple(parts) => self.values(*parts).map(Expr::tuple),
            Node::Array(parts) => self.values(*parts).map(Expr::array),
            Node::Repeat(element, ty) => self.repeat(element, self.type_fact(*ty)?),
            Node::Struct(ty, fields, rest) => self.structure(self.type_fact(*ty)?, fields, *rest),
            Node::Call(name, fact, arguments, line) => match self.fact(*fact) {
                Fact::Function(callee) => self.call(*callee, *arguments),
                Fact::Named(find) => match find(name) {
                    Some(callee) => self.call(callee, *arguments),
                    None => refused(format!("a kernel can't call `{name}` here")),
                },
                Fact::Method(owner) => self.method(name, owner, arguments, *line),
                _ => refused("a function is missing"),
            },

            Node::Let(pattern, value, otherwise) => {
                self.bind_node(pattern, value, *otherwise).map(unit)
            }
            Node::Assign(target, value) => {
                self.value(value).and_then(|value| self.assign(target, value)).map(unit)
            }
            Node::Nowhere => refused("`_` has no value"),
            Node::Update(op, fact, order, target, value, line) => {
                match fact.map(|fact| self.fact(fact)) {
                    Some(Fact::Function(callee)) => self.call(*callee, [*target, *value]),
                    _ => {
                        let (target, value) = match self.fact(*order) {
                            Fact::Order { is_target_first: true } => {
                                (self.place(target)?, self.number(value)?)
                            }
                            _ => self
                                .number(value)
                                .and_then(|value| self.target_after(value, target))?,
                        };
                        let value = self.operate(*op, vec![target.clone().load(), value], *line);
                        self.push(Statement::Assign(target.place, value));
                        Ok(Expr::unit())
                    }
                }
            }

            Node::Block(statements, value) => {
                statements.iter().try_for_each(|statement| self.value(statement).map(drop))?;
                value.map_or(Ok(Expr::unit()), |value| self.value(value))
            }
            Node::Labelled(label, body) => self.labelled(Label(*label), body),
            Node::If(condition, yes, no) => self.branch(condition, yes, *no),
            Node::Match(subject, arms) => self.arms(subject, arms),
            Node::Loop(label, body) => self.endless(Label(*label), body),
            Node::For(label, iteration, body) => self.iterate(Label(*label), iteration, body),
            Node::Phase(group, item, body) => self.phase(group, item, body),
            Node::Shared(group, local, fact) => match self.fact(*fact) {
                Fact::Form(form) => self.share(group, *local, form),
                _ => refused("a type is missing"),
            },
            Node::Own(value) => self.value(value).map(|value| Expr {
                ty: Type::Own(value.ty.clone().into()),
                kind: ExprKind::Compose(vec![value]),
            }),
            Node::Break(label, value) => {
                let value = value.map_or(Ok(Expr::unit()), |value| self.value(value))?;
                self.break_with(Label(*label), value)
            }
            Node::Continue(label) => self.jump(Statement::Continue(Label(*label))),
            Node::Return(value) => {
                let value = value.map_or(Ok(Expr::unit()), |value| self.value(value))?;
                self.leave(value)
            }
            Node::Panic(text, values, line) => {
                let values = self.numbers(values)?;
                let failure = self.failure(text, values, *line);
                self.jump(failure)
            }
        }?;
        Ok(self.shallow(value))
    }

    /// An operator, which fails where Rust's panics in a release build.
    pub fn operate(&mut self, op: Op, mut operands: Vec<Expr>, line: Line) -> Expr {
        if matches!(op, Op::Div | Op::Rem) && operands[0].ty.is_integer() {
            operands = operands.into_iter().map(|operand| self.settle(operand)).collect();
            self.check_divisor(op, &operands, line);
            self.check_quotient(&operands, line);
        }
        Expr::apply(op, operands)
    }

    /// The operands are settled.
    pub fn check_divisor(&mut self, op: Op, operands: &[Expr], line: Line) {
        if operands[1].as_integer().is_none_or(|divisor| divisor == 0) {
            let is_zero = operands[1].clone().with_number(Op::Eq, 0);
            self.fail_if(is_zero, Check::division_by_zero(op), operands[..1].to_vec(), line);
        }
    }

    /// The operands are settled.
    pub fn check_quotient(&mut self, operands: &[Expr], line: Line) {
        let (a, b) = (operands[0].clone(), operands[1].clone());
        if a.ty.is_signed() && b.as_integer().is_none_or(|divisor| divisor == -1) {
            let is_least = a.clone().with_number(Op::Eq, a.ty.range()[0]);
            let overflows = is_least.with(Op::And, b.with_number(Op::Eq, -1));
            self.fail_if(overflows, &["dividing ", " by -1 overflows"], vec![a], line);
        }
    }

    fn repeat(&mut self, element: &Node, ty: Type) -> Lowered<Expr> {
        let Type::Array(_, len) = ty else { return refused("an array has another type") };
        let element = self.value(element)?;
        if matches!(element.kind, ExprKind::Bits(0) | ExprKind::Zero) {
            return Ok(Expr::zero(ty));
        }
        let element = self.settle(element);
        if len <= MAX_REPEATED {
            return Ok(Expr::array(vec![element; len]));
        }
        let (array, label) = (self.temporary(Expr::zero(ty)), self.new_label());
        let ends = [0, len as i128].map(|end| Expr::number(&Type::USIZE, end));
        let fill = self.count_up(label, ends, |this, index| {
            let target = this.element(array.clone(), vec![index], 0)?;
            this.push(Statement::Assign(target.place, element));
            Ok(())
        })?;
        self.push(fill);
        Ok(array.load())
    }

    fn structure(
        &mut self,
        ty: Type,
        fields: &[(&str, Node)],
        rest: Option<&Node>,
    ) -> Lowered<Expr> {
        let Type::Struct(of) = &ty else { return refused("a struct has another type") };
        let mut values = self.values(fields.iter().map(|(_, value)| value).chain(rest))?;
        let rest = rest.and_then(|_| values.pop()).map(|rest| self.hold(rest));
        let part = |&(name, _): &(&str, Type)| match (
            fields.iter().position(|(given, _)| *given == name),
            rest,
        ) {
            (Some(at), _) => Ok(values[at].clone()),
            (None, Some(rest)) => Ok(self.variable(rest).field(name)?.load()),
            (None, None) => refused(format!("the field `{name}` has no value")),
        };
        let parts = of.fields.iter().map(part).collect::<Lowered<_>>()?;
        Ok(Expr { ty, kind: ExprKind::Compose(parts) })
    }
}
