//! Checks a module before it is written as C. Memory safety rests on this, and not on whoever made
//! the module.
//!
//! In a valid module:
//! - Every variable has a value from its declaration on, and every operation gets operands that suit.
//! - An index is a constant in range, or an immutable variable that a `Bound` has checked on every
//!   way there, against the very array or view. Only expressions clamp one instead.
//!   Once that is sure, `prune` removes each `Bound` that would always pass.
//! - A reference can't outlive its target. It is only ever held by an immutable variable that was
//!   declared later, and is never part of other data or a result.
//! - Nothing is written through a reference that doesn't allow it.
//! - There is no recursion.
//! - All the items of a group reach the same phases. Nothing outside a phase can tell one item from
//!   another, and no phase writes what is read there, except shared memory before a barrier.

use std::cell::Cell;

use super::ir::*;
use super::prune::prune;

/// Says which rule is broken.
type Verdict<T = ()> = Result<T, &'static str>;

fn require(holds: bool, problem: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(problem) }
}

/// A module that has passed the checks.
#[derive(Debug)]
pub struct Valid {
    module: Module,
    /// For each function.
    effects: Vec<Effects>,
}

/// What a function does, with all that it calls.
#[derive(Clone, Copy, Debug, Default)]
struct Effects {
    /// Some are left after pruning.
    has_checks: bool,
    /// It has phases or shared memory, so all the items of a group must call it together.
    is_collective: bool,
    /// Outside any phase, it writes memory that others see, or looks at what is an item's own.
    is_individual: bool,
    /// Outside any phase, it reads shared memory.
    reads_shared: bool,
}

impl Valid {
    pub fn new(mut module: Module) -> Result<Valid, String> {
        let mut effects = Vec::new();
        let none = Function::default();
        for (name, value) in &module.tables {
            let verdict = require(value.is_constant(), "a table isn't constant")
                .and_then(|()| Checker::new(&module, &none, &[]).expr(value));
            verdict.map_err(|problem| format!("{problem}, in `{name}`"))?;
        }
        for function in &module.functions {
            let verdict = Checker::new(&module, function, &effects).function();
            effects.push(verdict.map_err(|problem| format!("{problem}, in `{}`", function.name))?);
        }
        if !module.shared.iter().all(Type::is_packed) {
            return Err("shared memory has something other than numbers".into());
        }
        for (at, function) in module.functions.iter_mut().enumerate() {
            prune(function);
            let has_checks = function.has(|statement| match statement {
                Statement::Bound(..) | Statement::Fail(..) | Statement::Raise(_) => true,
                Statement::Call(call) => {
                    effects[call.function.0].has_checks && !call.defers_failure
                }
                _ => false,
            });
            effects[at].has_checks = has_checks;
        }
        Ok(Valid { module, effects })
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn can_fail(&self, function: FunctionId) -> bool {
        self.effects[function.0].has_checks
    }

    /// Whether its C takes a `Fault`. A phase may leave a function on its group's behalf.
    pub fn takes_fault(&self, function: FunctionId) -> bool {
        self.can_fail(function) || self.is_collective(function)
    }

    /// Whether a group must stop when one of its items fails, since its own code depends on them.
    pub fn stops_together(&self) -> bool {
        self.is_watched() && self.effects.iter().any(|effects| effects.has_checks)
    }

    pub fn is_collective(&self, function: FunctionId) -> bool {
        self.effects[function.0].is_collective
    }

    /// Whether a group's own code reads shared memory, and so may depend on what its items have done.
    pub fn is_watched(&self) -> bool {
        self.effects.iter().any(|effects| effects.is_collective && effects.reads_shared)
    }

    /// The message for a failure that a kernel has reported, if the check is one of the module's.
    pub fn explain(&self, number: u32, values: [u64; Check::MAX_VALUES]) -> Option<String> {
        if number == CheckId::LOOPS_NUMBER {
            let problem = "this driver cut an item's loops short, after 65,535 turns in all; give each item less to do";
            return Some(problem.into());
        }
        Some(self.module.checks.get(CheckId::of_number(number)?.0)?.explain(values))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Undeclared,
    Visible,
    /// Visible, and the result of a call that defers its failure.
    Deferred,
    Gone,
}

/// What a place is.
struct Found<'m> {
    ty: &'m Type,
    space: Space,
    access: Access,
}

struct Checker<'m> {
    module: &'m Module,
    function: &'m Function,
    /// For each function that this one may call.
    callees: &'m [Effects],
    effects: Cell<Effects>,
    /// In a phase, whether each variable was declared before it.
    outer: Option<Vec<bool>>,
    states: Vec<State>,
    /// The visible variables, the latest last.
    declared: Vec<Var>,
    /// The `Bound`s that have passed, on every way here.
    bounds: Vec<(Var, Limit)>,
    /// The labels around here, and whether each is a loop's.
    labels: Vec<(Label, bool)>,
}

impl<'m> Checker<'m> {
    fn new(module: &'m Module, function: &'m Function, callees: &'m [Effects]) -> Self {
        let states = vec![State::Undeclared; function.variables.len()];
        let (effects, outer, declared, bounds, labels) = Default::default();
        Checker { module, function, callees, effects, outer, states, declared, bounds, labels }
    }

    fn note(&self, change: impl FnOnce(&mut Effects)) {
        let mut effects = self.effects.get();
        change(&mut effects);
        self.effects.set(effects);
    }

    fn note_individual(&self) {
        self.note(|effects| effects.is_individual |= self.outer.is_none());
    }

    fn note_collective(&self) -> Verdict {
        self.note(|effects| effects.is_collective = true);
        require(self.outer.is_none(), "a phase is inside another; move the call out of `each`")
    }

    fn phase(&mut self, body: &'m Block) -> Verdict {
        self.note_collective()?;
        self.outer = Some(self.states.iter().map(|&state| state != State::Undeclared).collect());
        let labels = std::mem::take(&mut self.labels);
        self.block(body)?;
        (self.outer, self.labels) = (None, labels);
        Ok(())
    }

    fn is_outer(&self, root: Root) -> bool {
        matches!((root, &self.outer), (Root::Var(var), Some(outer)) if outer[var.0])
    }

    /// Fails if a phase could change a variable of its group through this place.
    fn check_phase_may_write(&self, place: &Place, space: Space, ty: &Type) -> Verdict {
        let is_own = place.steps.contains(&Step::Own) || matches!(ty, Type::Own(_));
        let is_groups = self.is_outer(place.root) && space == Space::Private && !is_own;
        require(
            !is_groups,
            "a phase writes a variable of its group; make that with `own` or `shared`",
        )
    }

    fn function(mut self) -> Verdict<Effects> {
        require(self.function.result.iter().all(Type::is_data), "the result is a reference")?;
        for Variable { ty, is_mutable, .. } in &self.function.variables {
            let is_allowed = match ty {
                Type::Pointer(pointer) => !is_mutable && pointer.target.is_data(),
                Type::View(view) => !is_mutable && view.axes > 0 && view.element.is_data(),
                ty => ty.is_data(),
            };
            require(is_allowed, "a reference is mutable, or inside other data")?;
        }
        for var in (0..self.function.parameters).map(Var) {
            self.declare(var, &self.variable(var)?.ty)?;
        }
        let ends = matches!(self.function.body.last(), Some(Statement::Return(_)));
        require(ends || self.function.result.is_none(), "the function may end without a result")?;
        self.block(&self.function.body)?;
        let effects = self.effects.get();
        let problem =
            "in a group, only a phase can write shared memory, use an `Atomic` or index an `Own`";
        require(!(effects.is_collective && effects.is_individual), problem).map(|()| effects)
    }

    fn variable(&self, var: Var) -> Verdict<&'m Variable> {
        self.function.variables.get(var.0).ok_or("there is no such variable")
    }

    fn declare(&mut self, var: Var, ty: &Type) -> Verdict {
        require(self.variable(var)?.ty == *ty, "a variable's value has another type")?;
        require(self.states[var.0] == State::Undeclared, "a variable is declared twice")?;
        self.states[var.0] = State::Visible;
        self.declared.push(var);
        Ok(())
    }

    fn visible(&self, var: Var) -> Verdict<&'m Variable> {
        let is_visible = matches!(self.states.get(var.0), Some(State::Visible | State::Deferred));
        require(is_visible, "a variable is out of scope").and_then(|()| self.variable(var))
    }

    fn block(&mut self, block: &'m Block) -> Verdict {
        let (declared, bounds) = (self.declared.len(), self.bounds.len());
        block.iter().try_for_each(|statement| self.statement(statement))?;
        self.declared.drain(declared..).for_each(|var| self.states[var.0] = State::Gone);
        self.bounds.truncate(bounds);
        Ok(())
    }

    fn statement(&mut self, statement: &'m Statement) -> Verdict {
        match statement {
            Statement::Let(var, value) => {
                self.expr(value).and_then(|()| self.declare(*var, &value.ty))
            }
            Statement::Assign(place, value) => {
                let found = self.place(place)?;
                require(found.access == Access::Write, "a place that is read-only is written")?;
                self.check_phase_may_write(place, found.space, found.ty)?;
                if found.space != Space::Private {
                    self.note_individual();
                }
                self.typed(value, found.ty)
            }
            Statement::If(condition, yes, no) => {
                self.typed(condition, &Type::Bool)?;
                self.block(yes).and_then(|()| self.block(no))
            }
            Statement::Loop(label, body) | Statement::Scope(label, body) => {
                self.labels.push((*label, matches!(statement, Statement::Loop(..))));
                self.block(body)?;
                self.labels.pop();
                Ok(())
            }
            Statement::Phase(body) => self.phase(body),
            Statement::Break(label) => {
                require(self.labels.iter().any(|(known, _)| known == label), "a stray `break`")
            }
            Statement::Continue(label) => {
                require(self.labels.contains(&(*label, true)), "a stray `continue`")
            }
            Statement::Return(value) => {
                require(self.outer.is_none(), "a phase returns from its function")?;
                let ty = value.as_ref().map(|value| &value.ty);
                require(ty == self.function.result.as_ref(), "the result has another type")?;
                value.iter().try_for_each(|value| self.expr(value))
            }
            Statement::Call(call) => self.call(call),
            Statement::Atomic(op, pointer, operands, old) => {
                self.expr(pointer)?;
                self.note_individual();
                let Type::Pointer(Pointer { target, access: Access::Atomic, .. }) = &pointer.ty
                else {
                    return Err("an atomic operation isn't on an atomic number");
                };
                require(op.suits(target, operands.len()), "an atomic operation doesn't suit")?;
                operands.iter().try_for_each(|operand| self.typed(operand, target))?;
                self.declare(*old, target)
            }
            Statement::Bound(index, limit, check) => {
                let Variable { ty, is_mutable, .. } = self.visible(*index)?;
                require(*ty == Type::USIZE && !is_mutable, "an index isn't a constant `usize`")?;
                if let Limit::Axis(view, axis) = *limit {
                    self.axis(view, axis)?;
                }
                self.bounds.push((*index, *limit));
                self.failure(*check, &[ty, ty])
            }
            Statement::Fail(check, values) => {
                values.iter().try_for_each(|value| self.expr(value))?;
                self.failure(*check, &Vec::from_iter(values.iter().map(|value| &value.ty)))
            }
            Statement::Raise(var) => {
                require(self.states.get(var.0) == Some(&State::Deferred), "nothing was deferred")
            }
        }
    }

    fn failure(&mut self, check: CheckId, values: &[&Type]) -> Verdict {
        let check = self.module.checks.get(check.0).ok_or("there is no such check")?;
        let are_numbers = values.iter().all(|ty| matches!(ty, Type::Bool | Type::Number(_)));
        let fit = values.len() <= Check::MAX_VALUES && check.values.iter().eq(values.to_vec());
        require(are_numbers && fit, "a failure's values don't suit its check")
    }

    fn call(&mut self, Call { function, arguments, result, defers_failure }: &Call) -> Verdict {
        let its = *self.callees.get(function.0).ok_or("a call may be recursive")?;
        if its.is_collective {
            self.note_collective()?;
        }
        self.note(|effects| {
            effects.is_individual |= its.is_individual && self.outer.is_none();
            effects.reads_shared |= its.reads_shared && self.outer.is_none();
        });
        let callee = &self.module.functions[function.0];
        require(arguments.len() == callee.parameters, "a call has too few or too many arguments")?;
        for (argument, parameter) in arguments.iter().zip(&callee.variables) {
            self.typed(argument, &parameter.ty)?;
        }
        require(callee.indices.is_empty(), "a call could give a kernel any index")?;
        require(!defers_failure || result.is_some(), "there is nothing to defer")?;
        let Some(result) = *result else { return Ok(()) };
        self.declare(result, callee.result.as_ref().ok_or("the function has no result")?)?;
        if *defers_failure {
            self.states[result.0] = State::Deferred;
        }
        Ok(())
    }

    fn typed(&self, value: &Expr, ty: &Type) -> Verdict {
        require(value.ty == *ty, "a value has another type than is needed")?;
        self.expr(value)
    }

    fn expr(&self, Expr { ty, kind }: &Expr) -> Verdict {
        let has_type = match kind {
            ExprKind::Bits(_) => matches!(ty, Type::Bool | Type::Number(_)),
            ExprKind::Zero => ty.is_data(),
            ExprKind::Compose(parts) => {
                parts.iter().try_for_each(|part| self.expr(part))?;
                let mut types = parts.iter().map(|part| &part.ty);
                ty.is_data()
                    && match ty {
                        Type::Array(element, len) => {
                            parts.len() == *len && types.all(|ty| ty == &**element)
                        }
                        Type::Own(inner) => types.eq([&**inner]),
                        Type::Struct(of) => types.eq(of.fields.iter().map(|(_, ty)| ty)),
                        _ => false,
                    }
            }
            ExprKind::Load(place) => {
                let found = self.place(place)?;
                if let Type::Pointer(Pointer { target, space, access: Access::Write }) = ty {
                    self.check_phase_may_write(place, *space, target)?;
                }
                self.note(|effects| {
                    effects.reads_shared |= found.space == Space::Local && self.outer.is_none()
                });
                found.ty == ty && found.access != Access::Atomic
            }
            ExprKind::Address(place) => {
                let (found, Type::Pointer(to)) = (self.place(place)?, ty) else {
                    return Err("an address isn't a pointer");
                };
                if to.access == Access::Write {
                    self.check_phase_may_write(place, found.space, found.ty)?;
                }
                let is_allowed = to.access == found.access
                    || (to.access, found.access) == (Access::Read, Access::Write);
                is_allowed && (&*to.target, to.space) == (found.ty, found.space)
            }
            ExprKind::Lane => {
                self.note_individual();
                *ty == Type::U32
            }
            ExprKind::Shared(at) => {
                self.note_collective()?;
                matches!(ty, Type::Pointer(to) if to.space == Space::Local && self.module.shared.get(*at) == Some(&*to.target))
            }
            ExprKind::Extent(view, axis) => self.axis(*view, *axis).map(|()| *ty == Type::USIZE)?,
            ExprKind::Apply(op, operands) => {
                operands.iter().try_for_each(|operand| self.expr(operand))?;
                let types = Vec::from_iter(operands.iter().map(|operand| &operand.ty));
                op.result(&types).as_ref() == Some(ty)
            }
        };
        require(has_type, "an operation doesn't suit its operands")
    }

    fn axis(&self, view: Var, axis: usize) -> Verdict {
        let has_axis = matches!(&self.visible(view)?.ty, Type::View(view) if axis < view.axes);
        require(has_axis, "there is no such axis")
    }

    fn place(&self, Place { root, steps }: &Place) -> Verdict<Found<'m>> {
        let mut found = match *root {
            Root::Var(var) => {
                let Variable { ty, is_mutable, .. } = self.visible(var)?;
                let access = if *is_mutable { Access::Write } else { Access::Read };
                Found { ty, space: Space::Private, access }
            }
            Root::Table(table) => {
                let (_, value) = self.module.tables.get(table).ok_or("there is no such table")?;
                Found { ty: &value.ty, space: Space::Constant, access: Access::Read }
            }
        };
        let is_checked = |index, limit| self.bounds.contains(&(index, limit));
        for step in steps {
            found = match (step, found.ty, *root) {
                (Step::Target, Type::Pointer(Pointer { target, space, access }), _) => {
                    Found { ty: target, space: *space, access: *access }
                }
                (Step::Own, Type::Own(ty), _) => {
                    self.note_individual();
                    Found { ty, ..found }
                }
                (Step::Field(field), Type::Struct(of), _) => {
                    Found { ty: &of.fields.get(*field).ok_or("there is no such field")?.1, ..found }
                }
                (Step::Item(index), Type::Array(ty, len), _) => {
                    let is_inside = match *index {
                        Index::Fixed(index) => index < *len,
                        Index::Var(index) => is_checked(index, Limit::Fixed(*len)),
                    };
                    require(is_inside, "an index isn't checked")?;
                    Found { ty, ..found }
                }
                // No data has a view in it, so this one is the root.
                (Step::Element(indices), Type::View(view), Root::Var(var)) => {
                    let is_inside = |(axis, &index)| is_checked(index, Limit::Axis(var, axis));
                    let are_inside = indices.iter().enumerate().all(is_inside);
                    require(are_inside && indices.len() == view.axes, "an index isn't checked")?;
                    Found { ty: &view.element, space: Space::Global, access: view.access }
                }
                (Step::Clamped(index), Type::View(view), _) => {
                    let Variable { ty, is_mutable, .. } = self.visible(*index)?;
                    let suits = *ty == ty.unsigned() && !is_mutable && view.axes == 1;
                    require(suits, "a clamped index isn't a constant without a sign")?;
                    Found { ty: &view.element, space: Space::Global, access: view.access }
                }
                _ => return Err("a place has no such part"),
            };
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use Statement::*;

    use super::*;

    const VIEW: Var = Var(0);
    const OTHER_VIEW: Var = Var(1);
    const INDEX: Var = Var(2);
    const MUTABLE_INDEX: Var = Var(3);
    const ELEMENT: Var = Var(4);

    fn verdict(body: Block) -> Result<(), String> {
        let view = Type::View(View { element: Type::U32.into(), axes: 1, access: Access::Read });
        let mut function = Function { body, parameters: 4, ..Function::default() };
        for (at, ty) in
            [view.clone(), view, Type::USIZE, Type::USIZE, Type::U32].into_iter().enumerate()
        {
            function.add_variable("v", ty, Var(at) == MUTABLE_INDEX);
        }
        let checks = vec![Check { text: &[], values: vec![Type::USIZE; 2], at: None }];
        Valid::new(Module { functions: vec![function], checks, ..Module::default() }).map(drop)
    }

    #[test]
    fn whatever_could_leave_its_memory_is_refused() {
        let bound = |index, view| Bound(index, Limit::Axis(view, 0), CheckId(0));
        let element = |index| Place::from(VIEW).then(Step::Element(vec![index]));
        let read = |index| Let(ELEMENT, Expr::load(element(index), Type::U32));
        assert_eq!(verdict(vec![bound(INDEX, VIEW), read(INDEX)]), Ok(()));

        let sometimes = If(Expr::truth(true), vec![bound(INDEX, VIEW)], Vec::new());
        let write = Assign(element(INDEX), Expr::zero(Type::U32));
        let itself = crate::lang::ir::Call {
            function: FunctionId(0),
            arguments: Vec::new(),
            result: None,
            defers_failure: false,
        };
        let inner = Scope(Label(0), vec![Let(ELEMENT, Expr::zero(Type::U32))]);
        for (body, problem) in [
            (vec![read(INDEX)], "isn't checked"),
            (vec![bound(INDEX, OTHER_VIEW), read(INDEX)], "isn't checked"),
            (vec![sometimes, read(INDEX)], "isn't checked"),
            (vec![bound(MUTABLE_INDEX, VIEW), read(MUTABLE_INDEX)], "isn't a constant"),
            (vec![bound(INDEX, VIEW), Assign(INDEX.into(), Expr::zero(Type::USIZE))], "read-only"),
            (vec![bound(INDEX, VIEW), write], "read-only"),
            (vec![inner, Assign(ELEMENT.into(), Expr::zero(Type::U32))], "out of scope"),
            (vec![Let(ELEMENT, Expr::load(VIEW.into(), Type::U32))], "doesn't suit"),
            (vec![Call(itself)], "recursive"),
        ] {
            let said = verdict(body).unwrap_err();
            assert!(said.contains(problem), "{said}");
        }
    }
}
