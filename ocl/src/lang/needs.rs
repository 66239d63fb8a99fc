//! What a function asks of a device, and of its launch.

use super::ir::*;
use crate::error::Result;
use crate::exec::Launcher;
use crate::internal::Scalar;

/// The most memory that the variables of one item may take. A CPU has them on a thread's stack.
const MAX_PRIVATE_BYTES: usize = 64 << 10;
/// The local memory that OpenCL promises a work-group.
const MAX_SHARED_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Needs {
    /// The types that it computes with.
    scalars: Vec<Scalar>,
    has_long_atomics: bool,
    /// A remainder of floats is one too.
    pub has_loops: bool,
    /// For one item, if every call is inlined and no memory is shared.
    pub private_bytes: usize,
}

impl Needs {
    pub fn of(module: &Module, root: FunctionId) -> std::result::Result<Needs, String> {
        let (mut needs, mut private_bytes) = (Needs::default(), Vec::<usize>::new());
        for function in &module.functions {
            let mut bytes = 0usize;
            for Variable { ty, .. } in &function.variables {
                needs.add_type(ty);
                // A lone number is in a register, or shares its room with others.
                if matches!(ty, Type::Array(..) | Type::Struct(_) | Type::Own(_)) {
                    bytes = bytes.saturating_add(ty.size_bytes());
                }
            }
            walk(&function.body, &mut |statement| {
                match statement {
                    Statement::Loop(..) => needs.has_loops = true,
                    Statement::Atomic(.., old) => {
                        needs.has_long_atomics |= function.variables[old.0].ty.bits() == 64;
                    }
                    Statement::Call(call) => {
                        bytes = bytes.saturating_add(private_bytes[call.function.0])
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
        }
        let shared_bytes =
            module.shared.iter().map(Type::size_bytes).fold(0, usize::saturating_add);
        if shared_bytes > MAX_SHARED_BYTES {
            return Err(format!(
                "a group shares {shared_bytes} bytes, but the limit is {MAX_SHARED_BYTES}"
            ));
        }
        // A kernel has its own copy of each parameter's target.
        let function = &module.functions[root.0];
        let copies =
            function.variables[..function.parameters].iter().map(|parameter| match &parameter.ty {
                Type::Pointer(pointer) => pointer.target.size_bytes(),
                _ => 0,
            });
        needs.private_bytes = copies.fold(private_bytes[root.0], usize::saturating_add);
        if needs.private_bytes > MAX_PRIVATE_BYTES {
            return Err(format!(
                "the variables of `{}` take {} bytes for each item, but the limit is {MAX_PRIVATE_BYTES}; \
                 keep large data in a row of an array, as `#[each] row: &mut [T]`",
                function.name, needs.private_bytes
            ));
        }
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
