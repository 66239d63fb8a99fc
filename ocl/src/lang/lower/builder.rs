//! The function that is being lowered, and the ways to add to it.

use std::mem;

use super::{Lowered, Lowering, Stop, refused};
use crate::lang::describe::syntax::{FactId, Line, Node};
use crate::lang::describe::{Description, Fact};
use crate::lang::ir::*;

/// A deeper value gets a variable. C compilers limit how deep brackets go.
const MAX_DEPTH: usize = 8;

pub(super) struct Builder<'a> {
    pub lowering: &'a mut Lowering,
    pub description: &'a Description,
    /// Its body is the block that statements are added to.
    pub function: Function,
    /// The variable of each binding that has been reached.
    pub locals: Vec<Option<Var>>,
    /// The loops and labelled blocks around here, each with what its `break`s give.
    pub targets: Vec<(Label, Join)>,
    pub returns: bool,
    /// The syntax counts its labels up from 0, and these count down.
    last_label: usize,
}

/// Where several ways meet again.
#[derive(Default)]
pub(super) struct Join {
    is_reached: bool,
    /// Takes each way's value, unless that is `()`.
    value: Option<Var>,
}

impl<'a> Builder<'a> {
    pub fn new(lowering: &'a mut Lowering, description: &'a Description) -> Self {
        Builder {
            lowering,
            description,
            function: Function { name: description.syntax.name, ..Function::default() },
            locals: vec![None; description.syntax.locals.len()],
            targets: Vec::new(),
            returns: false,
            last_label: usize::MAX,
        }
    }

    /// The function, and whether it can return.
    pub fn finish(mut self) -> (Function, bool) {
        match (self.function.body.last(), self.function.result.clone()) {
            (Some(Statement::Return(None)), _) => drop(self.function.body.pop()),
            (Some(Statement::Return(_)), _) | (_, None) => {}
            // Nothing gets here, but C doesn't know.
            (_, Some(ty)) => self.push(Statement::Return(Some(Expr::zero(ty)))),
        }
        (self.function, self.returns)
    }

    pub fn fact(&self, id: FactId) -> &'a Fact {
        &self.description.facts[id]
    }

    pub fn type_fact(&self, id: FactId) -> Lowered<Type> {
        if let Fact::Type(ty) = self.fact(id) {
            Ok(ty.clone())
        } else {
            refused("a type is missing")
        }
    }

    pub fn new_label(&mut self) -> Label {
        self.last_label -= 1;
        Label(self.last_label)
    }

    pub fn push(&mut self, statement: Statement) {
        self.function.body.push(statement);
    }

    pub fn jump<T>(&mut self, statement: Statement) -> Lowered<T> {
        self.push(statement);
        Err(Stop::Jumped)
    }

    /// Collects the statements that `add` adds.
    pub fn block(&mut self, add: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Block> {
        let outer = mem::take(&mut self.function.body);
        let added = add(self);
        let inner = mem::replace(&mut self.function.body, outer);
        match added {
            Ok(()) | Err(Stop::Jumped) => Ok(inner),
            Err(refusal) => Err(refusal),
        }
    }

    pub fn declare(&mut self, name: &'static str, value: Expr, is_mutable: bool) -> Var {
        let var =
            self.function.add_variable(name, value.ty.clone(), is_mutable && value.ty.is_data());
        self.push(Statement::Let(var, value));
        var
    }

    /// The immutable variable that the value is, if it is just that.
    fn as_constant_variable(&self, value: &Expr) -> Option<Var> {
        let ExprKind::Load(Place { root: Root::Var(var), steps }) = &value.kind else {
            return None;
        };
        (steps.is_empty() && !self.function.variables[var.0].is_mutable).then_some(*var)
    }

    /// An immutable variable that has the value.
    pub fn hold(&mut self, value: Expr) -> Var {
        self.as_constant_variable(&value).unwrap_or_else(|| self.declare("t", value, false))
    }

    fn is_settled(&self, value: &Expr) -> bool {
        matches!(value.kind, ExprKind::Bits(_)) || self.as_constant_variable(value).is_some()
    }

    /// The value as it is now, in a form that is cheap to repeat.
    pub fn settle(&mut self, value: Expr) -> Expr {
        if self.is_settled(&value) {
            return value;
        }
        let var = self.hold(value);
        self.function.load(var)
    }

    pub fn shallow(&mut self, value: Expr) -> Expr {
        fn depth(value: &Expr) -> usize {
            match &value.kind {
                ExprKind::Apply(_, parts) => 1 + parts.iter().map(depth).max().unwrap_or(0),
                _ => 0,
            }
        }
        if depth(&value) > MAX_DEPTH { self.settle(value) } else { value }
    }

    /// Lowers operands from left to right. One that a later one could change is settled first.
    pub fn in_order<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
        mut lower: impl FnMut(&mut Self, usize, &'n Node) -> Lowered<Expr>,
    ) -> Lowered<Vec<Expr>> {
        let mut values = Vec::new();
        for (at, node) in nodes.into_iter().enumerate() {
            values.push((lower(self, at, node)?, self.function.body.len()));
        }
        let last_write =
            self.function.body.iter().rposition(|statement| {
                !matches!(statement, Statement::Let(..) | Statement::Bound(..))
            });
        for (value, end) in values.iter_mut().rev() {
            if last_write.is_some_and(|write| write >= *end) && !self.is_settled(value) {
                let var = self.function.add_variable("t", value.ty.clone(), false);
                let value = mem::replace(value, self.function.load(var));
                self.function.body.insert(*end, Statement::Let(var, value));
            }
        }
        Ok(values.into_iter().map(|(value, _)| value).collect())
    }

    pub fn check(
        &mut self,
        text: &'static [&'static str],
        values: Vec<Type>,
        line: Line,
    ) -> CheckId {
        let at = Some((self.description.syntax.file, line));
        self.lowering.module.add_check(Check { text, values, at })
    }

    pub fn failure(
        &mut self,
        text: &'static [&'static str],
        values: Vec<Expr>,
        line: Line,
    ) -> Statement {
        let types = values.iter().map(|value| value.ty.clone()).collect();
        Statement::Fail(self.check(text, types, line), values)
    }

    pub fn fail_if(
        &mut self,
        condition: Expr,
        text: &'static [&'static str],
        values: Vec<Expr>,
        line: Line,
    ) {
        let failure = self.failure(text, values, line);
        self.push(Statement::If(condition, vec![failure], Vec::new()));
    }

    /// Ends one of the ways to a join.
    pub fn arrive(&mut self, join: &mut Join, value: Expr) {
        join.is_reached = true;
        if !value.ty.is_unit() {
            let new = || self.function.add_variable("t", value.ty.clone(), true);
            let var = *join.value.get_or_insert_with(new);
            self.push(Statement::Assign(var.into(), value));
        }
    }

    /// Adds the statement that has the ways, and goes on after it.
    pub fn join(&mut self, join: Join, statement: Statement) -> Lowered<Expr> {
        if let Some(var) = join.value {
            self.push(Statement::Let(var, Expr::zero(self.function.variables[var.0].ty.clone())));
        }
        self.push(statement);
        match join.value {
            Some(var) => Ok(self.function.load(var)),
            None if join.is_reached => Ok(Expr::unit()),
            None => Err(Stop::Jumped),
        }
    }
}
