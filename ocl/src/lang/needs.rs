//! What a function asks of a device, and of its launch.

use super::Valid;
use super::ir::*;
use crate::error::Result;
use crate::exec::Launcher;
use crate::internal::Scalar;

/// The most memory that the variables and temporaries of one item may take. A CPU has them on a thread's stack.
const MAX_PRIVATE_BYTES: usize = 64 << 10;
/// The local memory that OpenCL promises a work-group.
const MAX_SHARED_BYTES: usize = 32 << 10;
/// Data is copied and cleared in loops. Less than this takes far fewer turns than any driver allows.
const LONG_COPY_BYTES: usize = 4 << 10;
/// A function of up to so many statements takes hardly longer than its loads.
const LIGHT_STATEMENTS: usize = 128;

#[derive(Default)]
pub(crate) struct Needs {
    /// The types that it computes with.
    scalars: Vec<Scalar>,
    has_long_atomics: bool,
    /// A remainder of floats is one too, as are some atomic updates, and a copy of much data.
    pub has_loops: bool,
    /// For one item, if every call is inlined and no memory is shared.
    pub private_bytes: usize,
    /// Whether it is short, with all that it calls, and has no loop.
    pub is_light: bool,
}

impl Needs {
    pub fn of(valid: &Valid, root: FunctionId) -> std::result::Result<Needs, String> {
        let module = valid.module();
        let (mut needs, mut private_bytes) = (Needs::default(), Vec::<usize>::new());
        let mut lengths = Vec::<usize>::new();
        for function in &module.functions {
            let mut length = 0usize;
            let mut bytes = function.result.as_ref().map_or(0, room);
            for Variable { ty, .. } in &function.variables {
                needs.add_type(ty);
                bytes = bytes.saturating_add(room(ty));
            }
            walk(&function.body, &mut |statement| {
                bytes = bytes.saturating_add(temporaries(statement));
                length = length.saturating_add(1);
                match statement {
                    Statement::Loop(..) => needs.has_loops = true,
                    Statement::Atomic(.., old) => {
                        let ty = &function.variables[old.0].ty;
                        needs.has_long_atomics |= ty.bits() == 64;
                        needs.has_loops |= ty.bits() == 64 || ty.is_float();
                    }
                    Statement::Call(call) => {
                        bytes = bytes.saturating_add(private_bytes[call.function.0]);
                        length = length.saturating_add(lengths[call.function.0]);
                    }
                    _ => {}
                }
                statement.each_value(&mut |value| {
                    needs.add_type(&value.ty);
                    needs.has_loops |=
                        value.ty.is_float() && matches!(value.kind, ExprKind::Apply(Op::Rem, _));
                });
            });
            private_bytes.push(bytes);
            lengths.push(length);
        }
        let flag = valid.is_watched().then_some(Type::U32);
        let shared_bytes = Type::tuple(module.shared.iter().cloned().chain(flag)).c_size_bytes();
        if shared_bytes > MAX_SHARED_BYTES {
            return Err(format!(
                "a group shares {shared_bytes} bytes, but the limit is {MAX_SHARED_BYTES}; \
                 padding counts, and so do 4 bytes if the group's own code reads shared memory"
            ));
        }
        // A kernel has its own copy of each parameter, or of its target.
        let function = &module.functions[root.0];
        let copies =
            function.variables[..function.parameters].iter().map(|parameter| match &parameter.ty {
                Type::Pointer(to) if to.space == Space::Private => room(&to.target),
                ty => room(ty),
            });
        needs.private_bytes = copies.fold(private_bytes[root.0], usize::saturating_add);
        if needs.private_bytes > MAX_PRIVATE_BYTES {
            return Err(format!(
                "the variables of `{}` and their copies take {} bytes for each item, but the limit is {MAX_PRIVATE_BYTES}; \
                 keep large data in a row of an array, as `#[each] row: &mut [T]`",
                function.name, needs.private_bytes
            ));
        }
        needs.has_loops |= needs.private_bytes >= LONG_COPY_BYTES;
        needs.is_light = !needs.has_loops && lengths[root.0] <= LIGHT_STATEMENTS;
        Ok(needs)
    }

    fn add_type(&mut self, ty: &Type) {
        ty.each_scalar(&mut |scalar| {
            if !self.scalars.contains(&scalar) {
                self.scalars.push(scalar);
            }
        });
    }

    /// Fails if the device can't run the function.
    pub fn check(&self, launcher: &Launcher) -> Result<()> {
        self.scalars.iter().try_for_each(|&ty| launcher.check_type(ty))?;
        if self.has_long_atomics && !launcher.has_long_atomics() {
            let problem = "an `Atomic` of 64 bits needs a device with cl_khr_int64_base_atomics";
            return Err(
                ocl_core::Error::Unsupported(format!("{}: {problem}", launcher.call)).into()
            );
        }
        Ok(())
    }
}

/// A lone number or a reference is in a register, or shares its room with others.
fn room(ty: &Type) -> usize {
    if matches!(ty, Type::Array(..) | Type::Struct(_) | Type::Own(_)) {
        ty.c_size_bytes()
    } else {
        0
    }
}

/// The most room that a compiler needs for a statement's values, beside the variables.
fn temporaries(statement: &Statement) -> usize {
    fn of(value: &Expr, has_place: bool) -> usize {
        let own = if has_place { 0 } else { room(&value.ty) };
        let (parts, have_places) = match &value.kind {
            ExprKind::Compose(parts) => (parts, true),
            ExprKind::Apply(_, operands) => (operands, false),
            _ => return own,
        };
        parts.iter().map(|part| of(part, have_places)).fold(own, usize::saturating_add)
    }
    // A variable's first value is made in its place.
    let has_place = matches!(statement, Statement::Let(..));
    statement.values().map(|value| of(value, has_place)).fold(0, usize::saturating_add)
}

/// Whether the function assigns all of a parameter's target before it uses that in any other way, and
/// before it returns.
pub(super) fn overwrites(function: &Function, parameter: usize) -> bool {
    Overwriting { pointer: Var(parameter), open: Vec::new() }.block(&function.body, true)
        == Some(false)
}

struct Overwriting {
    pointer: Var,
    /// The labels that a `Break` has named while the target still had its old value.
    open: Vec<Label>,
}

impl Overwriting {
    /// Takes and returns whether the target may still have its old value. `None` if that is used.
    fn block(&mut self, block: &[Statement], mut is_old: bool) -> Option<bool> {
        for statement in block {
            if !is_old {
                break;
            }
            let (root, mut is_used) = (Root::Var(self.pointer), false);
            statement.each_value(&mut |value| {
                is_used |= matches!(&value.kind, ExprKind::Load(place) | ExprKind::Address(place) if place.root == root);
            });
            is_old = match statement {
                _ if is_used => return None,
                Statement::Return(_) => return None,
                Statement::Assign(place, _) => {
                    place.root != root
                        || !matches!(place.steps[..], [Step::Target] | [Step::Target, Step::Own])
                }
                Statement::Phase(body) => self.block(body, true)?,
                Statement::If(_, yes, no) => self.block(yes, true)? | self.block(no, true)?,
                Statement::Loop(label, body) => {
                    self.block(body, true).map(|_| self.open.contains(label))?
                }
                Statement::Scope(label, body) => {
                    self.block(body, true)? | self.open.contains(label)
                }
                Statement::Break(label) => {
                    self.open.push(*label);
                    false
                }
                Statement::Continue(_) | Statement::Fail(..) => false,
                _ => true,
            };
        }
        Some(is_old)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_loops(function: Function) -> bool {
        let module = Valid::new(Module { functions: vec![function], ..Module::default() });
        Needs::of(&module.unwrap(), FunctionId(0)).unwrap().has_loops
    }

    fn taking(target: Type, space: Space, access: Access) -> Function {
        let mut function = Function::default();
        function
            .add_parameter("p", Type::Pointer(Pointer { target: target.into(), space, access }));
        function
    }

    #[test]
    fn long_copies_and_atomic_retries_are_loops() {
        let chunk = |len| taking(Type::Array(Type::U32.into(), len), Space::Private, Access::Write);
        assert_eq!([4, 10_000].map(chunk).map(has_loops), [false, true]);

        let addition = |ty: Type| {
            let mut function = taking(ty.clone(), Space::Global, Access::Atomic);
            let (pointer, old) =
                (function.load(Var(0)), function.add_variable("old", ty.clone(), false));
            function.body.push(Statement::Atomic(
                AtomicOp::Add,
                pointer,
                vec![Expr::zero(ty)],
                old,
            ));
            function
        };
        let types = [Type::U32, Type::Number(Scalar::Float)];
        assert_eq!(types.map(addition).map(has_loops), [false, true]);
    }
}
