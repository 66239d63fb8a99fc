//! Functions and their statements.

use super::values::{bare, is_shared, var_name};
use super::{Writer, copy_fault};
use crate::internal::Scalar;
use crate::lang::ir::*;

/// Writes one function.
struct Body<'w, 'm> {
    writer: &'w mut Writer<'m>,
    function: &'m Function,
    depth: usize,
    /// The loops and scopes around here, the innermost last.
    targets: Vec<Target>,
    /// How many loops and scopes have begun.
    begun: usize,
    /// The number of the phase that this is in.
    phase: Option<usize>,
}

/// What a `Break` or a `Continue` can name.
struct Target {
    label: Label,
    /// Tells its labels in C from the others.
    number: usize,
    is_loop: bool,
    needs_end: bool,
    needs_next: bool,
}

impl Writer<'_> {
    pub(super) fn write_function(&mut self, id: FunctionId) {
        let function = &self.valid.module().functions[id.0];
        self.harmless.push(is_harmless(function, &function.body, &self.harmless));
        let mut parameters =
            Vec::from_iter(self.valid.takes_fault(id).then(|| "Fault *fault".into()));
        let is_collective = self.valid.is_collective(id);
        parameters.extend(is_collective.then(|| "Fault *lapse, local Shared *shared".into()));
        let mut body =
            Body { writer: self, function, depth: 0, targets: Vec::new(), begun: 0, phase: None };
        parameters.extend((0..function.parameters).map(|var| body.declaration(Var(var))));
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        let result = function.result.as_ref().map_or("void".into(), |ty| body.writer.type_name(ty));
        let name = body.writer.function_name(id);
        body.line("");
        // Once it is inlined, what its references point to can stay in registers, and strides of 1 vanish.
        let has_references =
            function.variables[..function.parameters].iter().any(|p| !p.ty.is_data());
        let linkage = if has_references || is_collective { "INLINE" } else { "static inline" };
        body.line(&format!("{linkage} {result} {name}({parameters}) {{"));
        if function.has(|statement| matches!(statement, Statement::Loop(..))) {
            body.line("    MAY_NOT_END;");
        }
        body.indented(&function.body);
        body.line("}");
    }
}

/// Whether a float that is not in a view is assigned, and so may be carried to the next turn.
fn accumulates_floats(body: &[Statement]) -> bool {
    let mut does = false;
    walk(body, &mut |statement| {
        if let Statement::Assign(place, value) = statement {
            let is_own = !place.steps.iter().any(|step| matches!(step, Step::Element(_)));
            value.ty.each_scalar(&mut |scalar| does |= is_own && !scalar.is_integer());
        }
    });
    does
}

/// Whether an item that has failed may as well run the block: it can't fail again, and stale values keep
/// none of its loops from ending. `callees` says the same of each function.
fn is_harmless(function: &Function, block: &[Statement], callees: &[bool]) -> bool {
    let mut is = true;
    walk(block, &mut |statement| {
        is &= match statement {
            Statement::Bound(..)
            | Statement::Fail(..)
            | Statement::Raise(_)
            | Statement::Atomic(..) => false,
            Statement::Call(call) => callees[call.function.0],
            Statement::Loop(label, _) => function.short_loops.contains(label),
            _ => true,
        }
    });
    is
}

impl Body<'_, '_> {
    fn line(&mut self, text: &str) {
        self.writer.functions.extend(std::iter::repeat_n("    ", self.depth).chain([text, "\n"]));
    }

    fn indented(&mut self, block: &[Statement]) {
        self.depth += 1;
        block.iter().for_each(|statement| self.statement(statement));
        self.depth -= 1;
    }

    fn declaration(&mut self, var: Var) -> String {
        let Variable { ty, is_mutable, .. } = &self.function.variables[var.0];
        let (c_type, name) = (self.writer.type_name(ty), var_name(self.function, var));
        match ty {
            Type::Pointer(_) => format!("{c_type}{name}"),
            _ if *is_mutable => format!("{c_type} {name}"),
            _ => format!("const {c_type} {name}"),
        }
    }

    fn expr(&mut self, value: &Expr) -> String {
        bare(&self.writer.expr(self.function, value)).into()
    }

    fn statement(&mut self, statement: &Statement) {
        let line = match statement {
            // Without `const`, clang doesn't take what is made of it for a constant. See `braced`.
            Statement::Let(var, value) if value.is_constant() => {
                let (ty, name) = (self.writer.type_name(&value.ty), var_name(self.function, *var));
                format!("{ty} {name} = {};", self.writer.initial(self.function, value))
            }
            Statement::Let(var, value) => {
                let value = self.writer.initial(self.function, value);
                format!("{} = {value};", self.declaration(*var))
            }
            Statement::Assign(place, value) => {
                let place = self.writer.place(self.function, place);
                format!("{} = {};", bare(&place), self.expr(value))
            }
            Statement::If(condition, yes, no) => return self.branch(condition, yes, no),
            Statement::Loop(label, body) => return self.target(*label, true, body),
            Statement::Scope(label, body) => return self.target(*label, false, body),
            Statement::Phase(body) => return self.phase(body),
            Statement::Break(label) => self.jump(*label, true),
            Statement::Continue(label) => self.jump(*label, false),
            Statement::Return(None) => "return;".into(),
            Statement::Return(Some(value)) => format!("return {};", self.expr(value)),
            Statement::Call(call) => return self.call(call),
            Statement::Atomic(op, pointer, operands, old) => {
                let Type::Pointer(Pointer { target, space, .. }) = &pointer.ty else {
                    unreachable!("the module is valid")
                };
                let function = self.writer.atomic(*op, target, *space);
                let texts = Vec::from_iter(
                    [pointer].into_iter().chain(operands).map(|value| self.expr(value)),
                );
                format!("{} = {function}({});", self.declaration(*old), texts.join(", "))
            }
            Statement::Bound(index, limit, check) => {
                let values = [self.function.load(*index), limit.to_expr()];
                let is_outside = self.expr(&Expr::apply(Op::Ge, values.clone()));
                format!("if ({is_outside}) {{ {} }}", self.failure(*check, &values))
            }
            Statement::Fail(check, values) => self.failure(*check, values),
            Statement::Raise(var) => {
                let fault = format!("{}_fault", var_name(self.function, *var));
                format!(
                    "if ({fault}.check) {{ {} {} }}",
                    copy_fault("fault", &fault),
                    self.give_up()
                )
            }
        };
        self.line(&line);
    }

    fn branch(&mut self, condition: &Expr, yes: &[Statement], no: &[Statement]) {
        let condition = self.expr(condition);
        self.line(&format!("if ({condition}) {{"));
        self.indented(yes);
        if !no.is_empty() {
            self.line("} else {");
            self.indented(no);
        }
        self.line("}");
    }

    /// No loop has a condition in its head. C lets a compiler assume that such a loop ends, and so
    /// drop a check after one that doesn't.
    fn target(&mut self, label: Label, is_loop: bool, body: &[Statement]) {
        let number = self.begun;
        self.begun += 1;
        self.targets.push(Target { label, number, is_loop, needs_end: false, needs_next: false });
        if is_loop && accumulates_floats(body) {
            // Intel's CPU driver would change the order of the terms.
            self.line("#pragma clang loop vectorize(disable)");
        }
        self.line(if is_loop { "for (;;) {" } else { "{" });
        self.indented(body);
        let Some(target) = self.targets.pop() else { return };
        if target.needs_next {
            self.line(&format!("    next_{number}:;"));
        }
        self.line("}");
        if target.needs_end {
            self.line(&format!("end_{number}:;"));
        }
    }

    fn phase(&mut self, body: &[Statement]) {
        let (number, is_watched) = (self.begun, self.writer.valid.is_watched());
        self.begun += 1;
        if is_watched {
            // Slower items may still be reading what this phase writes.
            self.line("SYNC();");
        }
        // A phase that writes no shared memory has no race.
        let mut may_write = false;
        walk(body, &mut |statement| {
            may_write |=
                matches!(statement, Statement::Assign(place, _) if is_shared(self.function, place));
            if let Statement::Call(_) | Statement::Atomic(..) = statement {
                may_write |= statement.values().any(|argument| {
                    matches!(&argument.ty, Type::Pointer(to) if to.space == Space::Local && to.access != Access::Read)
                });
            }
        });
        // PoCL runs a loop for several items at once only if all of them are sure to reach it.
        let is_skipped = !is_harmless(self.function, body, &self.writer.harmless);
        self.line(if is_skipped { "if (!lapse->check) {" } else { "{" });
        self.line("    Fault *fault = lapse;");
        (self.phase, self.writer.is_quiet) = (Some(number), !may_write);
        self.indented(body);
        (self.phase, self.writer.is_quiet) = (None, false);
        self.line(&format!("    end_{number}:;"));
        self.line("}");
        // After a phase that can't fail, the group is as sound as it was before.
        let stops = is_skipped && self.writer.valid.stops_together();
        if stops {
            self.line("if (lapse->check) atomic_or(&shared->has_failed, 1);");
        }
        self.line(self.writer.barrier);
        if stops {
            let give_up = self.give_up();
            self.line(&format!(
                "if (shared->has_failed) {{ fault->check = ANOTHER_FAILED; {give_up} }}"
            ));
        }
    }

    fn jump(&mut self, label: Label, leaves: bool) -> String {
        let at = self.targets.iter().rposition(|target| target.label == label);
        let is_innermost_loop = at == self.targets.iter().rposition(|target| target.is_loop);
        let target = &mut self.targets[at.expect("the module is valid")];
        match (leaves, is_innermost_loop) {
            (true, true) => "break;".into(),
            (false, true) => "continue;".into(),
            (true, false) => {
                target.needs_end = true;
                format!("goto end_{};", target.number)
            }
            (false, false) => {
                target.needs_next = true;
                format!("goto next_{};", target.number)
            }
        }
    }

    fn call(&mut self, Call { function, arguments, result, defers_failure }: &Call) {
        let can_fail = self.writer.valid.takes_fault(*function);
        let mut texts = Vec::new();
        match result {
            Some(result) if *defers_failure => {
                let fault = format!("{}_fault", var_name(self.function, *result));
                self.line(&format!("Fault {fault} = {{0}};"));
                texts.extend(can_fail.then(|| format!("&{fault}")));
            }
            _ => texts.extend(can_fail.then(|| "fault".into())),
        }
        texts.extend(self.writer.valid.is_collective(*function).then(|| "lapse, shared".into()));
        texts.extend(arguments.iter().map(|argument| self.expr(argument)));
        let call = format!("{}({});", self.writer.function_name(*function), texts.join(", "));
        let result = result.map_or(String::new(), |result| self.declaration(result) + " = ");
        self.line(&(result + &call));
        if can_fail && !defers_failure {
            let give_up = self.give_up();
            self.line(&format!("if (fault->check) {give_up}"));
        }
    }

    fn failure(&mut self, check: CheckId, values: &[Expr]) -> String {
        let mut as_len = |value: &Expr| {
            let text = self.writer.expr(self.function, value);
            match value.ty {
                Type::Number(Scalar::Float) => format!("as_uint({})", bare(&text)),
                Type::Number(Scalar::Double) => format!("as_ulong({})", bare(&text)),
                _ => bare(&text).into(),
            }
        };
        let mut values = Vec::from_iter(values.iter().map(&mut as_len));
        values.resize(Check::MAX_VALUES, "0".into());
        let (number, values) = (check.number(), values.join(", "));
        format!("fail(fault, {number}, {values}); {}", self.give_up())
    }

    /// Leaves the phase or the function that has failed.
    fn give_up(&mut self) -> String {
        if let Some(phase) = self.phase {
            return format!("goto end_{phase};");
        }
        match self.function.result.clone() {
            Some(ty) => format!("return {};", self.expr(&Expr::zero(ty))),
            None => "return;".into(),
        }
    }
}
